//! The command line, for programs that add constraint types or functions to it.

mod allocator;
mod check;
mod commands;
mod each;
mod examples;
mod flags;
mod flatzinc;
mod hints;
mod inputs;
mod install;
mod lsp;
mod printer;
mod setting;
mod sheet;
mod solve;
mod terminal;
mod values;
mod watchdog;

pub use allocator::Allocator;
pub use commands::run;
#[cfg(feature = "python")]
pub(crate) use commands::run_as;
