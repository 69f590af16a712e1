//! From a model to its solutions, their number, or an optimum.
//!
//! There are four *methods*: plain depth-first search, search with clause learning, a `scout` that
//! tries simple rules, and an incomplete search, which is local search for one solution and
//! large-neighbourhood search for an optimum. A [`Run`] presolves the model, and then has them
//! `race` for one solution or an optimum, or has a `portfolio` of the first two `list` or `count`.

mod activity;
mod brancher;
pub(super) mod clause_learning;
pub(super) mod depth_first;
mod heap;
pub(super) mod local;
pub(super) mod method;
pub(super) mod neighbourhood;
pub(super) mod optimiser;
pub(super) mod plan;
pub(super) mod rapid_restarts;
pub(super) mod trace;

pub use method::Statistics;
pub(crate) use plan::{Goal, Options, Shard};
pub use plan::{Learning, Order};
pub(crate) use trace::{DeadEnd, Trace, TraceNode, Traced};
