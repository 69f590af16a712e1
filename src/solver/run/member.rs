//! One worker at work on one branch, and what it has found since the last round.

use std::collections::VecDeque;

use dashu_int::UBig;

use super::task::Problem;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Goal, Incumbent, Optimiser, Step, Worker};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Working,
    Finished,
    GaveUp,
}

/// The parts of its team's tree that a member seems to have finished, and to have left.
pub(super) struct Progress {
    pub done: f64,
    pub left: f64,
}

pub(super) struct Member {
    pub worker: Box<dyn Worker>,
    pub state: State,
    /// The atoms of a branch that was donated to it.
    pub branch: Vec<Atom>,
    /// About how much of its team's tree that is.
    pub share: f64,
    /// The worker's work when it started on the branch.
    started_at: u64,
    /// It steers the worker while the optimum is not known.
    pub optimiser: Option<Optimiser>,
    /// The solutions that have yet to be heard, and how many it has visited in all.
    pub found: VecDeque<Assignment>,
    visited: u64,
}

impl Member {
    pub fn new(worker: Box<dyn Worker>, share: f64) -> Member {
        Member {
            started_at: worker.work(),
            worker,
            state: State::Working,
            branch: Vec::new(),
            share,
            optimiser: None,
            found: VecDeque::new(),
            visited: 0,
        }
    }

    /// Whether it can go on without being heard first.
    pub fn is_ready(&self, problem: &Problem) -> bool {
        let plan = &problem.plan;
        let room = if plan.goal == Goal::List && plan.options.trace.is_none() {
            plan.tuning.max_kept / plan.separates.len()
        } else {
            0
        };
        self.state == State::Working && self.found.len() <= room
    }

    /// Works for about the allowance, or until it has something to be heard. Returns the work.
    pub fn take_turn(
        &mut self,
        allowance: u64,
        problem: &Problem,
        shared: Option<&Incumbent>,
    ) -> u64 {
        if let (Some(optimiser), Some(shared)) = (&mut self.optimiser, shared) {
            optimiser.hear(shared);
        }
        let start = self.worker.work();
        let end = start + allowance;
        let mut limit = start;
        while self.worker.work() < end && self.is_ready(problem) {
            let before = self.worker.work();
            if before >= limit {
                if problem.plan.options.stop.is_due() {
                    break;
                }
                limit = end.min(before + problem.plan.tuning.turn);
            }
            if self.run(limit, problem) == Step::Paused && self.worker.work() == before {
                break;
            }
        }
        self.worker.work() - start
    }

    fn run(&mut self, limit: u64, problem: &Problem) -> Step {
        let step = match &mut self.optimiser {
            Some(optimiser) => optimiser.run(&mut *self.worker, limit),
            None => self.worker.run(limit),
        };
        match step {
            Step::Solution if problem.plan.goal == Goal::Count => {
                self.visited += 1;
                for outsider in &problem.outsiders {
                    outsider.confirm(&self.worker.solution());
                }
            }
            Step::Solution => {
                self.visited += 1;
                self.found.push_back(self.worker.solution());
            }
            Step::Exhausted => self.state = State::Finished,
            Step::GaveUp => self.state = State::GaveUp,
            Step::Paused => {}
        }
        step
    }

    /// Its work on its branch.
    pub fn work(&self) -> u64 {
        self.worker.work() - self.started_at
    }

    pub fn count(&self) -> UBig {
        self.worker.counted() + self.visited
    }

    pub fn progress(&self) -> Progress {
        if self.state == State::Finished {
            return Progress { done: self.share, left: 0.0 };
        }
        let work = self.work() as f64 + 1.0;
        let done = work / (work + self.worker.remaining());
        Progress { done: self.share * done, left: self.share * (1.0 - done) }
    }
}
