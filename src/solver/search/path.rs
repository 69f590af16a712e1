//! The decisions from the root of a search tree to a node. They also say what is finished.

use crate::solver::engine::{Assignment, Atom};

/// One decision, and how far the search has come with its two branches.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    /// The atom that was tried first.
    pub atom: Atom,
    /// Whether that branch is finished, and the search is in the opposite one.
    pub is_flipped: bool,
    /// Whether the opposite branch has been given to another worker.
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

/// Whether a solution lies in a finished or donated branch beside `path`, or `None` if it lies
/// below the path.
pub(super) fn is_left_of(path: &[Choice], values: &Assignment) -> Option<bool> {
    let mut choices = path.iter().take_while(|choice| choice.separates);
    choices.find(|choice| !values.satisfies(choice.current())).map(Choice::is_last)
}

/// The parts of a tree, if each value of a variable had an equal subtree (Knuth, 1975). The rest of
/// it has been donated.
pub(super) struct TreeShares {
    pub finished: f64,
    pub left: f64,
}

impl TreeShares {
    pub fn of(path: &[Choice]) -> TreeShares {
        let (mut finished, mut untried, mut below) = (0.0, 0.0, 1.0);
        for choice in path {
            let first = below * f64::from(choice.share);
            let second = below - first;
            if choice.is_flipped {
                finished += first;
                below = second;
            } else {
                untried += if choice.is_donated { 0.0 } else { second };
                below = first;
            }
        }
        TreeShares { finished, left: untried + below }
    }
}

/// The decisions of a path, without those that only rule out other branches.
pub(super) fn decisions(path: &[Choice]) -> Vec<Atom> {
    path.iter().filter(|choice| !choice.is_flipped).map(|choice| choice.atom).collect()
}
