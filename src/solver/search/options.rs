//! What a caller may choose about a search.

use std::sync::Arc;
use std::time::Duration;

use super::trace::Trace;
use crate::report::Stop;
use crate::solver::engine::{Atom, Var};

/// Whether the search learns clauses from its failures. This never changes the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Learning {
    /// Start without, and let both ways take turns if that does not finish at once.
    #[default]
    Auto,
    /// Always.
    On,
    /// Never.
    Off,
}

/// Where the order of the search comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The model's `search` statements, and then the solver's own choice.
    #[default]
    Model,
    /// The solver's own choice.
    Free,
    /// Dictionary order of the variables as they were declared.
    Dictionary,
    /// The solver's own choice, shuffled by this seed.
    Random(u64),
}

/// One share of a count or a listing. It is the same share on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) number: u32,
    pub(crate) total: u32,
}

impl Shard {
    /// `None` unless `number` is from 1 to `total`.
    pub fn new(number: u32, total: u32) -> Option<Shard> {
        (1..=total).contains(&number).then_some(Shard { number, total })
    }
}

/// How to search. Start from the default, and set the fields that you want.
#[derive(Clone)]
pub struct Options {
    /// Whether to learn clauses.
    pub learning: Learning,
    /// The order in which solutions are found.
    pub order: Order,
    /// For the choices that are random even if the order is not.
    pub seed: u64,
    /// Whether a count looks for symmetries, as it does by default.
    pub symmetry: bool,
    /// The most threads to use. With the default of 1, none is started.
    pub threads: usize,
    /// About how many bytes a count by states, or a listing that sorts, may take: 1 GiB by default.
    /// With less it may be slower, and with 0 neither is tried. This never changes a count.
    pub memory: usize,
    /// Keeps a count or a listing to one share of the solutions.
    pub shard: Option<Shard>,
    /// When to give up.
    pub stop: Stop,
    /// How long each run, or each call of a tool, may take by the system's clock.
    pub time_limit: Option<Duration>,
    /// With an objective: values to try first, such as those of an earlier solution.
    pub start: Vec<(Var, i64)>,
    /// With an objective: a run for one solution ends once its [`gap`](crate::Summary::gap) is at
    /// most this. With the default of 0, it goes on until the optimum is proved.
    pub gap: f64,
    pub(crate) assumptions: Vec<Atom>,
    pub(crate) trace: Option<Arc<Trace>>,
}

impl Default for Options {
    fn default() -> Options {
        let (learning, order, shard, stop, time_limit, assumptions, trace) = Default::default();
        Options {
            learning,
            order,
            seed: 0,
            symmetry: true,
            threads: 1,
            memory: 1 << 30,
            shard,
            stop,
            time_limit,
            start: Vec::new(),
            gap: 0.0,
            assumptions,
            trace,
        }
    }
}

impl Options {
    /// The options for work that starts now, with the time limit made part of the stop.
    pub(crate) fn started(&self) -> Options {
        let (stop, threads) = (self.stop.started(self.time_limit), self.threads.max(1));
        Options { stop, threads, time_limit: None, ..self.clone() }
    }
}
