//! Pictures of a solution, and of a search.

mod solution;
mod tree;

pub(crate) use solution::svg;
pub(crate) use tree::Tree;
