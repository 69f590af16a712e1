//! What a search is asked to do.

use crate::model::Phase;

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

/// How many solutions are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    One,
    /// All of them, each once and in order.
    List,
    /// Their number.
    Count,
}

/// The instructions that every method of one run gets.
#[derive(Clone)]
pub(super) struct Plan {
    pub phases: Vec<Phase>,
    pub seed: Option<u64>,
    /// Whether the search goes on after a solution without a better one being asked for.
    pub enumerates: bool,
    /// The variables that tell the enumerated solutions apart.
    pub separates: Vec<bool>,
}

impl Plan {
    pub fn separates(&self, var: usize) -> bool {
        self.separates.get(var).copied().unwrap_or(false)
    }
}
