//! Who works next, on which thread.

mod count;
mod incremental;
mod list;
mod portfolio;
mod race;
mod shard;
mod solver;
mod steps;
pub(crate) mod threads;

pub(crate) use incremental::{Incremental, solutions};
pub use solver::{Outcome, Solutions, Solver};
pub(crate) use steps::{Event, Run};
