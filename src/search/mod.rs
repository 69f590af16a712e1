//! From a model to its solutions, their number, or an optimum.
//!
//! A [`Run`] presolves the model and hands it to a portfolio, in which up to three methods take
//! turns: plain depth-first search, search with clause learning, and an incomplete search, which
//! is local search for one solution and large-neighbourhood search for an optimum.

mod activity;
mod brancher;
mod learner;
mod local;
mod method;
mod neighbourhood;
mod optimiser;
mod plain;
mod plan;
mod portfolio;
mod run;
mod solver;

pub use method::Statistics;
pub(crate) use method::{Traced, Tracer};
pub(crate) use plan::Goal;
pub use plan::{Learning, Order};
pub(crate) use run::{Event, Options, Run};
pub use solver::{Outcome, Solutions, Solver};
