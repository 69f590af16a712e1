//! What the sweep and exact cover have in common, and the worker that either becomes.

use std::collections::VecDeque;

use dashu_int::UBig;

use crate::solver::engine::Assignment;
use crate::solver::search::{Donation, Goal, Part, Plan, Statistics, Step, Technique, Worker};
use crate::solver::tuning::Route;

/// A listing pauses once about this many solutions are waiting.
pub(super) const LISTED: usize = 256;
/// The most work for which a listing that sorts may fall silent: about a second.
const MAX_SILENCE: f64 = 400_000_000.0;

/// Goes through all the solutions of one kind of model, far faster than search.
pub(crate) trait Walker: Send {
    /// Does about this much more work, and says whether it has come to the end. If it was made to
    /// list, it appends the solutions to `listed`.
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool;

    fn tally(&self) -> Tally;

    /// The work that seems to be left.
    fn remaining(&self) -> f64;

    /// How many solutions there seem to be in all. It may well be 0 if they are rare.
    fn expected_solutions(&self) -> f64 {
        0.0
    }

    /// Hands over half of the branches nearest the root.
    fn split(&mut self) -> Option<Box<dyn Walker>>;
}

/// What a walker has done so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub solutions: u128,
    pub nodes: u64,
    pub work: f64,
}

pub(crate) struct Walk {
    walker: Box<dyn Walker>,
    technique: Technique,
    plan: Plan,
    /// The solutions that it has yet to report.
    ready: VecDeque<Assignment>,
    /// A listing with an order keeps all its solutions here until the end, and then sorts them.
    unsorted: Vec<Assignment>,
    is_over: bool,
}

impl Walk {
    pub fn new(walker: Box<dyn Walker>, technique: Technique, plan: &Plan) -> Walk {
        let (ready, unsorted) = (VecDeque::new(), Vec::new());
        Walk { walker, technique, plan: plan.clone(), ready, unsorted, is_over: false }
    }

    fn sorts(&self) -> bool {
        self.plan.goal == Goal::List && !self.plan.phases.is_empty()
    }

    /// Whether that many solutions may be kept in order to sort them.
    fn has_room_for(&self, solutions: f64) -> bool {
        let room = self.plan.tuning.max_sorted.min(self.plan.options.memory / size_of::<i64>());
        solutions * (self.plan.separates.len() + 8) as f64 <= room as f64
    }
}

impl Worker for Walk {
    fn run(&mut self, limit: u64) -> Step {
        while self.ready.is_empty() && !self.is_over && self.work() < limit {
            let mut listed = Vec::new();
            self.is_over = self.walker.run(limit - self.work(), &mut listed);
            if !self.sorts() {
                self.ready = listed.into();
                continue;
            }
            self.unsorted.append(&mut listed);
            if !self.has_room_for(self.unsorted.len() as f64) {
                self.plan.tuning.take(Route::TooManyToSort);
                return Step::GaveUp;
            } else if self.is_over {
                self.plan.tuning.take(Route::SortedListing);
                self.unsorted.sort_by(|a, b| self.plan.compare(a, b));
                self.ready = std::mem::take(&mut self.unsorted).into();
            }
        }
        if !self.ready.is_empty() {
            Step::Solution
        } else if self.is_over {
            Step::Exhausted
        } else {
            Step::Paused
        }
    }

    fn solution(&mut self) -> Assignment {
        self.ready.pop_front().expect("`run` has reported one")
    }

    fn work(&self) -> u64 {
        self.walker.tally().work as u64
    }

    fn statistics(&self) -> Statistics {
        Statistics { nodes: self.walker.tally().nodes, ..Statistics::default() }.by(self.technique)
    }

    fn remaining(&self) -> f64 {
        let (work, solutions) = (self.walker.remaining(), self.walker.expected_solutions());
        if self.sorts() && (work > MAX_SILENCE || !self.has_room_for(solutions)) {
            f64::INFINITY
        } else if self.plan.enumerates() {
            work
        } else {
            work / (solutions + 1.0)
        }
    }

    /// It may find a better order, or a first solution long before its end.
    fn patience(&self) -> f64 {
        let tuning = self.plan.tuning;
        if self.plan.goal == Goal::One { tuning.walking_patience } else { tuning.planning_patience }
    }

    fn donate(&mut self) -> Option<Donation> {
        let before = self.walker.remaining();
        let is_long = before.max(self.walker.tally().work) > 4.0 * self.plan.tuning.job_work;
        if !is_long || self.sorts() || self.is_over {
            return None;
        }
        let other = self.walker.split()?;
        let share = (other.remaining() / before.max(1.0)).min(1.0);
        let other = Walk::new(other, self.technique, &self.plan);
        Some(Donation { part: Part::Worker(Box::new(other)), share })
    }

    fn expected_solutions(&self) -> f64 {
        self.walker.expected_solutions()
    }

    fn counted(&self) -> UBig {
        if self.plan.goal == Goal::Count {
            self.walker.tally().solutions.into()
        } else {
            UBig::ZERO
        }
    }
}
