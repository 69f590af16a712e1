//! The methods of searching, each of which can be paused and resumed: depth-first search, clause
//! learning with or without a relaxation or cores, rapid restarts, local search, and the methods
//! that only improve a solution.

mod brancher;
mod cores;
mod depth_first;
mod improving;
mod learning;
mod local;
mod method;
mod optimiser;
mod options;
mod plan;
mod rapid_restarts;
mod trace;

pub(crate) use cores::CoreGuided;
pub(crate) use depth_first::depth_first_search;
pub(crate) use improving::{Neighbourhood, Proposals};
pub(crate) use learning::ClauseLearning;
pub(crate) use local::LocalSearch;
pub use method::Statistics;
pub(crate) use method::{Choice, Method, Step, Technique, decisions, shares};
pub(crate) use optimiser::Optimiser;
pub use options::{Learning, Options, Order, Shard};
pub(crate) use plan::{Goal, Plan};
pub(crate) use rapid_restarts::RapidRestarts;
pub(crate) use trace::{DeadEnd, Trace, TraceNode, Traced};
