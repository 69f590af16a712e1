//! From a syntax tree, parameters and a registry to a model.
//!
//! The compiler is an interpreter. Constants are worked out, loops are unrolled and defs are
//! expanded; whatever holds variables becomes a node of a `Graph`, and each statement that is a
//! condition is then required of the graph's model.

mod arguments;
mod arithmetic;
mod blanks;
mod board;
mod calls;
mod cells;
mod claims;
mod clues;
mod coerce;
mod comparison;
mod compiler;
mod convert;
mod data_enums;
mod data_file;
mod declarations;
mod defaults;
mod domains;
mod drawing;
mod expression;
mod figure;
mod functions;
mod given;
mod groups;
mod indexing;
mod inputs;
mod libraries;
mod lists;
mod loader;
mod logic;
mod loops;
mod membership;
mod memo;
mod parameters;
mod program;
mod registry;
mod request;
mod rounding;
mod scope;
mod slips;
mod spellings;
mod standard;
mod statement;
mod strings;
mod turning;
mod value;
mod vocabulary;

pub use arguments::{Arguments, Part};
pub(crate) use board::Board;
pub(crate) use cells::{cell_name, cell_named};
pub(crate) use clues::{Clues, OpenClues};
pub(crate) use figure::{Colour, Figure, Shape};
pub(crate) use loader::PARSER_STACK;
pub use loader::{Loader, Template};
pub use program::Program;
pub(crate) use program::{Declared, Dimension};
pub use registry::Registry;
pub(crate) use request::{ClueSource, Request};
pub(crate) use statement::SEARCH_RULES;
pub(crate) use value::{Enum, Kind, Text, Value};
pub(crate) use vocabulary::{name_in, takes};
