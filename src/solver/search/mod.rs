//! From a model to its solutions, their number, or an optimum.
//!
//! There are four *methods*: plain depth-first search, search with clause learning, a `scout` that
//! tries simple rules, and an incomplete search, which is local search for one solution and
//! large-neighbourhood search for an optimum. A [`Run`] presolves the model, and then has them
//! `race` for one solution or an optimum, or has a `portfolio` of the first two `list` or `count`.

mod activity;
mod brancher;
mod heap;
pub(super) mod learner;
pub(super) mod local;
pub(super) mod method;
pub(super) mod neighbourhood;
pub(super) mod optimiser;
pub(super) mod plain;
pub(super) mod plan;
pub(super) mod scout;
pub(super) mod trace;

pub use method::Statistics;
pub(crate) use plan::{Goal, Options};
pub use plan::{Learning, Order};
pub(crate) use trace::{Entry, Failure, Trace, Traced};
