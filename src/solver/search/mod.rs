//! The methods of searching, each of which can be paused and resumed: depth-first search, clause
//! learning, rapid restarts, local search and large-neighbourhood search.

mod activity;
mod brancher;
mod clause_learning;
mod depth_first;
mod heap;
mod local;
mod method;
mod neighbourhood;
mod optimiser;
mod options;
mod plan;
mod rapid_restarts;
mod trace;

pub(crate) use clause_learning::ClauseLearning;
pub(crate) use depth_first::depth_first_search;
pub(crate) use local::LocalSearch;
pub use method::Statistics;
pub(crate) use method::{Choice, Method, Step, Technique, decisions, shares};
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use optimiser::Optimiser;
pub use options::{Learning, Options, Order, Shard};
pub(crate) use plan::{Goal, Plan};
pub(crate) use rapid_restarts::RapidRestarts;
pub(crate) use trace::{DeadEnd, Trace, TraceNode, Traced};
