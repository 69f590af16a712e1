//! Who works next, on which thread.
//!
//! A [`Run`] is advanced by its caller. It gives a `task` to a `portfolio`, in which a `team` for
//! each row of the `table` races the others. The `schedule` says how much work each gets. Time is
//! measured in work, never by a clock, so what is found does not depend on the machine or on the
//! number of threads.

mod counter;
mod division;
mod incremental;
mod lanes;
mod ledger;
mod member;
mod portfolio;
mod prober;
mod query;
mod refuter;
mod schedule;
mod shard;
mod shared;
mod solver;
mod steps;
mod table;
mod task;
mod team;

pub(crate) use incremental::Incremental;
pub(crate) use prober::{Argument, Prober};
pub use query::{Ending, Query, Score, Summary};
pub(crate) use refuter::{Answer, Refuter};
pub use solver::{Outcome, Solutions, Solver};
pub use steps::{Event, Run};
