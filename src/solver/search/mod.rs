//! The workers that search: depth-first search, lazy clause generation with or without a relaxation
//! or cores, rapid restarts, local search, and those that only improve a solution.

mod brancher;
mod cores;
mod depth_first;
mod improving;
mod learning;
mod local;
mod optimiser;
mod options;
mod path;
mod permutations;
mod plan;
mod rapid_restarts;
mod statistics;
mod trace;
mod worker;

pub(crate) use cores::CoreGuided;
pub(crate) use depth_first::depth_first_search;
pub(crate) use improving::{Neighbourhood, Proposals};
pub(crate) use learning::ClauseLearning;
pub(crate) use local::LocalSearch;
pub(crate) use optimiser::{Incumbent, Optimiser};
pub use options::{Learning, Options, Order, Shard};
pub(crate) use plan::{Goal, Plan};
pub(crate) use rapid_restarts::RapidRestarts;
pub use statistics::Statistics;
pub(crate) use statistics::{Contribution, Technique};
pub(crate) use trace::{DeadEnd, Trace, TraceNode, Traced};
pub(crate) use worker::{Aim, Donation, Lemma, Part, Step, Worker};
