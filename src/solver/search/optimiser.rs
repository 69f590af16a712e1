//! Steers one worker toward the least cost. Each solution sets a ceiling for the next.
//!
//! Usually the ceiling is one below the best. While improvements come cheaply it drops by doubling
//! strides, at most half way to the proven bound, so that a wide objective does not creep.

use super::worker::{Aim, Step, Worker};
use crate::solver::engine::{Assignment, Var};
use crate::solver::tuning::{Route, Tuning};

/// The best solution and the bound.
#[derive(Clone)]
pub(crate) struct Incumbent {
    pub cost: Var,
    pub best: Option<Assignment>,
    /// No solution costs less.
    pub bound: i64,
}

impl Incumbent {
    pub fn best_cost(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.value(self.cost))
    }

    pub fn is_optimal(&self) -> bool {
        self.best_cost().is_some_and(|cost| cost <= self.bound)
    }

    /// Keeps a solution if it is the best so far, and says whether it is.
    pub fn offer(&mut self, solution: &Assignment) -> bool {
        let is_better = self.best_cost().is_none_or(|best| solution.value(self.cost) < best);
        if is_better {
            self.best = Some(solution.clone());
        }
        is_better
    }
}

/// What a worker was last told.
#[derive(Clone, Copy)]
struct Told {
    best_cost: i64,
    ceiling: i64,
}

pub(crate) struct Optimiser {
    /// What the workers knew at the start of the round, and what this one has found since.
    pub incumbent: Incumbent,
    /// The bound that this worker has proved by itself.
    pub own_bound: i64,
    /// Whether other solutions that are as good as the best will be wanted later. If so, only the
    /// ceiling rules them out, and all that the worker learns holds for them too.
    keeps_ties: bool,
    told: Option<Told>,
    /// Whether the worker has stopped since, and so cannot go on without a new aim.
    has_stopped: bool,
    /// Its work at the time.
    told_at: u64,
    stride: u64,
    cheap_streak: u32,
    tuning: &'static Tuning,
}

impl Optimiser {
    pub fn new(incumbent: Incumbent, keeps_ties: bool, tuning: &'static Tuning) -> Optimiser {
        Optimiser {
            incumbent,
            own_bound: i64::MIN,
            keeps_ties,
            told: None,
            has_stopped: false,
            told_at: 0,
            stride: 0,
            cheap_streak: 0,
            tuning,
        }
    }

    /// Takes in what the other workers have found.
    pub fn hear(&mut self, shared: &Incumbent) {
        if let Some(best) = &shared.best {
            self.incumbent.offer(best);
        }
        self.incumbent.bound = self.incumbent.bound.max(shared.bound);
    }

    /// Runs the worker once. It is exhausted when no better solution is left.
    pub fn run(&mut self, worker: &mut dyn Worker, limit: u64) -> Step {
        self.aim(worker);
        let step = worker.run(limit);
        self.has_stopped |= step != Step::Paused;
        match (step, self.told) {
            (Step::Solution, _) => self.take_solution(worker),
            (Step::Exhausted, Some(told)) => {
                self.own_bound = self.own_bound.max(told.ceiling + 1);
                self.told = None;
                self.stride /= 2;
            }
            (Step::Exhausted, None) | (Step::GaveUp, _) => return step,
            (Step::Paused, _) => {}
        }
        let best_cost = self.incumbent.best_cost().unwrap_or(i64::MAX);
        self.own_bound = self.own_bound.max(worker.bound()).min(best_cost);
        self.incumbent.bound = self.incumbent.bound.max(self.own_bound);
        if self.incumbent.is_optimal() { Step::Exhausted } else { Step::Paused }
    }

    /// The most work for an improvement that counts as cheap.
    fn cheap_work(&self) -> u64 {
        self.tuning.cheap_improvement + self.told_at / 4
    }

    fn aim(&mut self, worker: &mut dyn Worker) {
        let Some(best) = &self.incumbent.best else { return };
        let best_cost = best.value(self.incumbent.cost);
        let is_too_bold = self.stride > 1 && worker.work() - self.told_at > 8 * self.cheap_work();
        let is_up_to_date = self.told.is_some_and(|told| told.best_cost == best_cost);
        if is_too_bold {
            self.stride /= 16;
        } else if !self.has_stopped && (is_up_to_date || worker.is_descending()) {
            return;
        }
        self.stride = self.stride.min(best_cost.abs_diff(self.incumbent.bound) / 2).max(1);
        if self.stride > 1 {
            self.tuning.take(Route::Strides);
        }
        let ceiling = best_cost.wrapping_sub_unsigned(self.stride);
        let limit = if self.keeps_ties { best_cost } else { best_cost - 1 };
        self.told = Some(Told { best_cost, ceiling });
        self.told_at = worker.work();
        self.has_stopped = false;
        worker.aim(Aim { best, limit, ceiling });
    }

    fn take_solution(&mut self, worker: &mut dyn Worker) {
        let solution = worker.solution();
        self.incumbent.offer(&solution);
        let is_cheap = worker.work() - self.told_at <= self.cheap_work();
        self.cheap_streak = if is_cheap || self.stride > 1 { self.cheap_streak + 1 } else { 0 };
        self.stride = match self.told {
            Some(told) if self.cheap_streak >= self.tuning.cheap_streak => {
                told.best_cost.abs_diff(solution.value(self.incumbent.cost)).saturating_mul(2)
            }
            _ => 1,
        };
    }
}
