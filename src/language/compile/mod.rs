//! From a syntax tree, parameters and a registry to a model.
//!
//! The compiler is an interpreter. Constants are worked out, loops are unrolled and defs are
//! expanded; whatever holds variables becomes a node of a `Graph`, and each statement that is a
//! condition is then required of the graph's model.

mod budget;
mod builtins;
mod compiler;
mod expressions;
mod inputs;
mod loader;
mod making;
mod mentions;
mod origins;
mod program;
mod request;
mod scope;
mod setting;
mod signature;
mod statements;
mod value;
mod wishes;

pub use builtins::arguments::{Arguments, Part};
pub(crate) use builtins::cells::{cell_name, cell_named};
pub use builtins::registry::Registry;
pub(crate) use builtins::vocabulary::{name_in, takes};
pub(crate) use loader::PARSER_STACK;
pub use loader::{Loader, Template};
pub(crate) use making::state::{Change, Making, Planted, Stage};
pub use program::Program;
pub(crate) use program::{Declared, Dimension};
pub(crate) use request::{ClueSource, Request};
pub(crate) use setting::board::Board;
#[cfg(feature = "playground")]
pub(crate) use setting::clues::Parameter;
pub(crate) use setting::clues::{Claim, Clues, LibraryCall, OpenClues};
#[cfg(feature = "playground")]
pub(crate) use statements::figure::widened;
pub(crate) use statements::figure::{Colour, Figure, Shape, spot};
pub(crate) use statements::statement::SEARCH_RULES;
pub(crate) use value::{Enum, Kind, List, Text, Value};
pub(crate) use wishes::Wish;
