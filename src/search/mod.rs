//! From a model to its solutions, their number, or an optimum.
//!
//! There are four *methods*: plain depth-first search, search with clause learning, a `scout` that
//! tries simple rules, and an incomplete search, which is local search for one solution and
//! large-neighbourhood search for an optimum. A [`Run`] presolves the model, and then has them
//! `race` for one solution or an optimum, or has a `portfolio` of the first two `list` or `count`.

mod activity;
mod brancher;
mod count;
mod heap;
mod learner;
mod list;
mod local;
mod method;
mod neighbourhood;
mod optimiser;
mod plain;
mod plan;
mod portfolio;
mod prober;
mod race;
mod run;
mod scout;
mod shard;
mod solver;
pub(crate) mod threads;
mod trace;

pub use method::Statistics;
pub(crate) use plan::{Goal, Options};
pub use plan::{Learning, Order};
pub(crate) use prober::{Prober, solutions};
pub(crate) use run::{Event, Run};
pub(crate) use shard::Shard;
pub use solver::{Outcome, Solutions, Solver};
pub(crate) use trace::{Entry, Failure, Trace, Traced};
