//! Who works next, on which thread.

mod count;
mod list;
mod portfolio;
mod prober;
mod race;
mod shard;
mod solver;
mod steps;
pub(crate) mod threads;

pub(crate) use prober::{Prober, solutions};
pub(crate) use shard::Shard;
pub use solver::{Outcome, Solutions, Solver};
pub(crate) use steps::{Event, Run};
