//! Tools for puzzle setters and teachers. Each asks the solver many questions about one model.

pub(crate) mod candidates;
pub(crate) mod explain;
pub(crate) mod generate;
