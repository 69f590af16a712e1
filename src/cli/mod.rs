//! The command line, for programs that add constraint types or functions to it.

mod allocator;
mod commands;
mod each;
mod flags;
mod flatzinc;
mod hints;
mod inputs;
mod install;
mod lsp;
mod printer;
mod setting;
mod solve;
mod terminal;
mod values;
mod watchdog;

pub use allocator::Allocator;
pub use commands::run;
