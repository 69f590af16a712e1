//! What the ways of searching have in common, so that they can take turns.

use std::ops::AddAssign;

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Assignment, Atom};

/// Why a method handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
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
}

impl Statistics {
    /// The techniques that have counted or listed some part of the solutions to its end: `search`,
    /// `symmetry`, `sweep`, `exact cover` or `states`. Which they are may depend on the threads.
    pub fn techniques(&self) -> Vec<&'static str> {
        let names = ["search", "symmetry", "sweep", "exact cover", "states"];
        Ones(self.techniques.into()).map(|bit| names[bit]).collect()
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

/// One decision on the way from the root of the search tree.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    /// The atom that was tried first.
    pub atom: Atom,
    /// Whether that branch is finished, and the search is in the opposite one.
    pub is_flipped: bool,
    /// Whether the opposite branch has been given to another search.
    pub is_donated: bool,
    /// Whether the two branches hold different solutions, as they do not for a helper.
    pub separates: bool,
    /// About what part of the variable's values the first branch has.
    pub share: f32,
    /// The brancher's cursor at the time.
    pub cursor: u32,
}

impl Choice {
    pub fn new(atom: Atom, separates: bool, share: f32, cursor: u32) -> Choice {
        Choice { atom, is_flipped: false, is_donated: false, separates, share, cursor }
    }

    /// Whether this search has no more to do in the other branch.
    pub fn is_last(&self) -> bool {
        self.is_flipped || self.is_donated
    }

    pub fn current(&self) -> Atom {
        if self.is_flipped { !self.atom } else { self.atom }
    }
}

/// Whether a solution lies in a finished branch beside `path`, or `None` if it lies below the path.
pub(crate) fn is_left_of(path: &[Choice], values: &Assignment) -> Option<bool> {
    let mut choices = path.iter().take_while(|choice| choice.separates);
    choices.find(|choice| !values.satisfies(choice.current())).map(Choice::is_last)
}

/// The share of the tree in the finished branches beside `path`, and the share below it, if each
/// value of a variable had an equal subtree.
pub(crate) fn shares(path: &[Choice]) -> (f64, f64) {
    path.iter().fold((0.0, 1.0), |(done, here), choice| {
        let first = here * f64::from(choice.share);
        let own = if choice.is_flipped { here - first } else { first };
        (if choice.is_last() { done + here - own } else { done }, own)
    })
}

/// The atoms of a branch and a path, without those that only rule out other branches.
pub(crate) fn decisions(assumed: &[Atom], path: &[Choice]) -> Vec<Atom> {
    let chosen = path.iter().filter(|choice| !choice.is_flipped).map(|choice| choice.atom);
    assumed.iter().copied().filter(|atom| atom.is_equation()).chain(chosen).collect()
}

/// A search that can be paused and resumed. Its time is measured in work, so that runs repeat.
pub(crate) trait Method: Send {
    /// Searches until something happens or [`work`](Self::work) reaches `limit`.
    fn run(&mut self, limit: u64) -> Step;

    fn work(&self) -> u64;

    /// No solution that it is still looking for costs less.
    fn bound(&self) -> i64 {
        i64::MIN
    }

    /// How much its turns should count against it: less than 1 if it seems near its end, and more
    /// if it seems to be getting nowhere. It is asked after each turn.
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

    /// Whether a solution that another method has found is one that this has reported or donated.
    fn has_reported(&self, _values: &Assignment) -> bool {
        false
    }

    /// From now on, wants only solutions that cost less than `best`, and for the moment only those
    /// that cost at most `ceiling`.
    fn aim(&mut self, _best: &Assignment, _ceiling: i64) {}

    /// Whether it has come some way without a failure, which a new aim would undo.
    fn is_descending(&self) -> bool {
        false
    }

    /// For a plain search: starts again from the root, for solutions in which the atoms hold.
    fn restart_under(&mut self, _assumptions: &[Atom]) {
        unreachable!("only depth-first search and clause learning are restarted");
    }

    /// Gives up the largest branch that it has yet to start: the atoms that describe it, and its
    /// share of the tree. From then on it counts as reported.
    fn donate(&mut self) -> Option<(Vec<Atom>, f64)> {
        None
    }

    /// The current decisions, first to last.
    fn path(&self) -> &[Choice] {
        &[]
    }
}
