//! The functions that are written in Rust, and how a constraint type becomes one.

mod absent;
pub(super) mod arguments;
pub(super) mod cells;
pub(super) mod functions;
pub(super) mod given;
pub(super) mod groups;
pub(super) mod lists;
mod numbers;
pub(super) mod registry;
pub(super) mod rounding;
pub(super) mod strings;
pub(super) mod vocabulary;
