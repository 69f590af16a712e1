//! Reads FlatZinc, the language in which MiniZinc hands a model to a solver.
//!
//! The `parser` turns each constraint into items by the table in `builtins`. Then `bounds` gives
//! every variable a range, `aliases` merges those that say the same thing, `polarity` drops what
//! nothing needs, and `lower` makes expressions of the rest.

mod aliases;
mod annotations;
mod bounds;
mod builtins;
mod draft;
mod grids;
mod instance;
mod library;
mod lower;
mod output;
mod parser;
mod polarity;
mod tokens;
mod value;

pub use instance::FlatZinc;
pub(crate) use library::library_files;
