//! The trait behind which every way of searching or counting works.
//!
//! A heuristic for one solution needs the four methods that have no default, and a row in
//! `run/table.rs`. `Role` there says what more any other worker must do.

use std::sync::Arc;

use dashu_int::UBig;

use super::statistics::Statistics;
use crate::solver::engine::{Assignment, Atom};

/// Why a worker handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Solution,
    /// A proof that no solution is left in its branch, under the ceiling if there is one.
    Exhausted,
    Paused,
    /// It is of no more use, and has proved nothing.
    GaveUp,
}

/// What an optimising worker is to look for.
#[derive(Clone, Copy)]
pub(crate) struct Aim<'a> {
    pub best: &'a Assignment,
    /// No solution that costs more will ever be wanted.
    pub limit: i64,
    /// None that costs more than this is wanted for now. It is at most the limit.
    pub ceiling: i64,
}

/// A clause that holds in every solution that is still wanted. With one atom it is a *fact*.
#[derive(Clone)]
pub(crate) struct Lemma {
    pub atoms: Arc<[Atom]>,
    /// Its literal block distance, or 0 if it must never be forgotten.
    pub lbd: u32,
}

impl Lemma {
    pub fn is_fact(&self) -> bool {
        self.atoms.len() == 1
    }
}

/// A part of a worker's branch that it has given up.
pub(crate) struct Donation {
    pub part: Part,
    /// About how much of the work that the donor had left.
    pub share: f64,
}

pub(crate) enum Part {
    /// The solutions in which these atoms hold, for another worker of the same kind.
    Branch(Vec<Atom>),
    Worker(Box<dyn Worker>),
}

/// A search that can be paused and resumed. Its time is measured in work, so that runs repeat.
pub(crate) trait Worker: Send {
    /// Searches until something happens or [`work`](Self::work) reaches `limit`.
    fn run(&mut self, limit: u64) -> Step;

    /// The solution that `run` has just reported.
    fn solution(&mut self) -> Assignment;

    fn work(&self) -> u64;

    fn statistics(&self) -> Statistics;

    // What the scheduler goes by.

    /// Its own estimate of the work that its branch still needs.
    fn remaining(&self) -> f64 {
        f64::INFINITY
    }

    /// About how much work it may fairly take to have something to show, whatever its estimate.
    fn patience(&self) -> f64 {
        1e6
    }

    /// The memory of its current branch, unless it gives up by itself when that grows too large.
    fn bytes(&self) -> usize {
        0
    }

    // Optimising.

    fn aim(&mut self, _aim: Aim<'_>) {}

    /// No solution that it is still looking for costs less.
    fn bound(&self) -> i64 {
        i64::MIN
    }

    /// Whether it has come some way without a failure, which a new aim would undo.
    fn is_descending(&self) -> bool {
        false
    }

    // Sharing what is learned.

    /// What it has learned since the last call that is worth passing on.
    fn export(&mut self) -> Vec<Lemma> {
        Vec::new()
    }

    /// It need not use the lemma.
    fn import(&mut self, _lemma: &Lemma) {}

    // Sharing the work.

    /// Gives up a large part of what it has left, if that is worth while.
    fn donate(&mut self) -> Option<Donation> {
        None
    }

    /// Takes another branch, and keeps what it has learned.
    fn restart_under(&mut self, _branch: &[Atom]) {
        unreachable!(
            "a worker that donates branches or answers questions must be able to take one"
        );
    }

    /// Offers it this many threads of its own, and says whether it can use them.
    fn offer_threads(&mut self, _threads: usize) -> bool {
        false
    }

    // Listing and counting.

    /// Whether a solution that another worker has found is no longer ahead of this one.
    fn has_passed(&self, _values: &Assignment) -> bool {
        false
    }

    /// How many there seem to be in all, if it can tell without going through them.
    fn expected_solutions(&self) -> f64 {
        0.0
    }

    /// The solutions that it has counted without reporting each.
    fn counted(&self) -> UBig {
        UBig::ZERO
    }

    /// What it is trying, for the progress line.
    fn decisions(&self) -> Vec<Atom> {
        Vec::new()
    }
}
