//! What the ways of searching have in common, so that they can take turns.

use std::ops::AddAssign;

use crate::engine::{Assignment, Atom, Space};

/// Why a method handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Solution,
    /// No solution is left, under the ceiling if there is one.
    Exhausted,
    Paused,
}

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
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Statistics) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.learned += other.learned;
        self.restarts += other.restarts;
        self.moves += other.moves;
    }
}

/// What `--trace` is told.
#[derive(Clone, Copy)]
pub(crate) enum Traced {
    /// A decision, or the opposite of an earlier one, has been propagated.
    Branch(Atom),
    /// So has the consequence of a learned clause.
    Learned(Atom),
    /// The constraints have been propagated before any decision.
    Start,
}

/// Takes what happened, the depth, and the domains afterwards: `None` if it failed.
pub(crate) type Tracer<'a> = &'a dyn Fn(Traced, usize, Option<&dyn Space>);

/// One decision on the way from the root of the search tree.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The atom that was tried first.
    pub atom: Atom,
    /// Whether that branch is finished, and the search is in the opposite one.
    pub is_flipped: bool,
    /// Whether the two branches hold different solutions, as they do not for a helper.
    pub separates: bool,
    /// About what part of the variable's values the first branch has.
    pub share: f32,
    /// The brancher's cursor at the time.
    pub cursor: u32,
}

impl Choice {
    pub fn current(&self) -> Atom {
        if self.is_flipped { !self.atom } else { self.atom }
    }
}

/// Whether a solution lies in a finished branch beside `path`, or `None` if it lies below the path.
pub(super) fn is_left_of(path: &[Choice], values: &Assignment) -> Option<bool> {
    let mut choices = path.iter().take_while(|choice| choice.separates);
    choices.find(|choice| !values.satisfies(choice.current())).map(|choice| choice.is_flipped)
}

/// A search that can be paused and resumed. Its time is measured in work, so that runs repeat.
pub(super) trait Method {
    /// Searches until something happens or [`work`](Self::work) reaches `limit`.
    fn run(&mut self, limit: u64) -> Step;

    fn work(&self) -> u64;

    /// How much its turns should count against it: less than 1 if it seems on course, and more if it
    /// seems to be getting nowhere. It is asked after each turn.
    fn handicap(&mut self) -> f64 {
        1.0
    }

    /// Roughly how much memory the current branch holds.
    fn bytes(&self) -> usize {
        0
    }

    fn statistics(&self) -> Statistics;

    /// Copies out the solution that `run` has just reported.
    fn read(&self, values: &mut Assignment);

    /// Whether this method has already reported a solution that another has found.
    fn has_reported(&self, _values: &Assignment) -> bool {
        false
    }

    /// From now on, wants only solutions that cost less than `best`, and for the moment only those
    /// that cost at most `ceiling`.
    fn aim(&mut self, _best: &Assignment, _ceiling: i64) {}

    /// The current decisions, first to last.
    fn path(&self) -> &[Choice] {
        &[]
    }
}
