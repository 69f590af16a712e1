//! How much searching a run took, and what each worker contributed.

use std::ops::AddAssign;

use crate::solver::engine::bits::Ones;

/// How much searching a run took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// Branches tried.
    pub nodes: u64,
    /// Branches that ended in a contradiction.
    pub failures: u64,
    /// Clauses learned.
    pub learned: u64,
    /// Restarts of the learning search.
    pub restarts: u64,
    /// Moves tried by local search.
    pub moves: u64,
    /// Different states met while counting by states.
    pub states: u64,
    /// How often those have filled their memory. Each time makes the rest of the count slower.
    pub overflows: u64,
    /// A bit for each technique.
    pub(crate) techniques: u8,
}

/// A way to count or to list solutions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Technique {
    Search,
    Symmetry,
    Sweep,
    Cover,
    States,
    Polytopes,
}

impl Statistics {
    /// The techniques that have counted or listed some part of the solutions to its end: `search`,
    /// `symmetry`, `sweep`, `exact cover`, `states` or `polytopes`. Which they are may depend on the threads.
    pub fn techniques(&self) -> Vec<&'static str> {
        let names = ["search", "symmetry", "sweep", "exact cover", "states", "polytopes"];
        Ones(self.techniques.into()).map(|bit| names[bit]).collect()
    }

    /// Whether any technique but search has had a part.
    pub(crate) fn has_shortcut(&self) -> bool {
        self.techniques & !(1 << Technique::Search as u8) != 0
    }

    pub(crate) fn by(self, technique: Technique) -> Statistics {
        Statistics { techniques: self.techniques | 1 << technique as u8, ..self }
    }
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Statistics) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.learned += other.learned;
        self.restarts += other.restarts;
        self.moves += other.moves;
        self.states += other.states;
        self.overflows += other.overflows;
        self.techniques |= other.techniques;
    }
}

impl std::iter::Sum for Statistics {
    fn sum<I: Iterator<Item = Statistics>>(parts: I) -> Statistics {
        let mut total = Statistics::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// What one worker did in a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contribution {
    pub name: &'static str,
    pub work: u64,
    /// The solutions that it was the first to find.
    pub solutions: u64,
    /// How often it improved on the best solution, and raised the bound.
    pub improvements: u64,
    pub bounds: u64,
    /// What it told the others.
    pub facts: u64,
    pub clauses: u64,
    /// How many problems, or branches of one, it was the first to finish.
    pub finishes: u64,
}
