//! From the text of a model and its data to a program.

pub(crate) mod compile;
pub(crate) mod data;
pub(crate) mod library;
pub(crate) mod pasted;
pub(crate) mod syntax;
