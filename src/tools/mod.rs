//! Tools for puzzle setters and teachers. Each asks the solver many questions about one model.

mod batch;
mod candidates;
mod census;
mod explain;
mod generate;
mod merge;

pub use batch::{Batch, BatchEntry};
pub use candidates::{Candidates, candidates};
pub use census::Census;
pub use explain::{Blamed, Caller, Explanation, explain};
pub use generate::{Generator, Puzzle};
pub use merge::merge;

pub use crate::output::Verdict;
