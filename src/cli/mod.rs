//! The command line, for programs that add constraint types or functions to it.

mod allocator;
mod commands;
mod flags;
mod flatzinc;
mod inputs;
mod install;
mod printer;
mod progress;
mod solve;
mod terminal;
mod watchdog;

pub use allocator::Allocator;
pub use commands::run;
