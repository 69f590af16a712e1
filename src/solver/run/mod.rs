//! Who works next, on which thread.
//!
//! A [`Run`] is advanced by its caller. A `portfolio` has several methods take turns on one part of
//! the search space, and is all that one solution or an optimum needs. To list or count, a `pool`
//! holds `job`s, each a portfolio on a branch of its own, and a count has a `rival` that goes by
//! states. Time is measured in work, never by a clock, so what is found does not depend on the
//! machine or on the number of threads.

mod contender;
mod context;
mod counter;
mod incremental;
mod job;
mod pool;
mod portfolio;
mod prober;
mod query;
mod refuter;
mod rival;
mod scout;
mod shard;
mod shortcuts;
mod solver;
mod steps;
mod walk;

pub(crate) use incremental::Incremental;
pub(crate) use prober::{Argument, Prober};
pub use query::{Ending, Query, Summary};
pub(crate) use refuter::{Answer, Refuter};
pub use solver::{Outcome, Solutions, Solver};
pub use steps::{Event, Run};
