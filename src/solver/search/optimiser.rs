//! Steers one method toward the least cost. Each solution sets a ceiling for the next. Without an
//! objective every solution costs 0, and so the first is the last.
//!
//! Usually the ceiling is one below the best. While improvements come cheaply it drops by doubling
//! strides, at most half way to the proven lower bound, so that a wide objective does not creep.

use super::method::{Method, Step};
use crate::solver::engine::{Assignment, Var};
use crate::solver::model::Model;
use crate::solver::tuning::{Route, Tuning};

#[derive(Clone)]
pub(crate) struct Optimiser {
    cost: Var,
    length: usize,
    pub best: Option<Assignment>,
    /// No solution costs less.
    pub lower: i64,
    has_no_solution: bool,
    /// The best cost when the method was last aimed, and the ceiling that it was given.
    told: Option<(i64, i64)>,
    /// Whether it has stopped since, and so cannot go on without a new aim.
    is_due: bool,
    stride: u64,
    streak: u32,
    /// The method's work at the time.
    since: u64,
    tuning: &'static Tuning,
}

impl Optimiser {
    pub fn new(model: &Model) -> Optimiser {
        let cost = model.objective.map_or(Var::constant(0), |objective| objective.cost);
        Optimiser {
            cost,
            length: model.domains.len(),
            best: None,
            lower: model.domain(cost).bounds().map_or(i64::MIN, |bounds| bounds.0),
            has_no_solution: false,
            told: None,
            is_due: false,
            stride: 0,
            streak: 0,
            since: 0,
            tuning: model.tuning,
        }
    }

    pub fn best_cost(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.value(self.cost))
    }

    /// Whether `best` is the last word.
    pub fn is_settled(&self) -> bool {
        self.has_no_solution || self.best_cost().is_some_and(|cost| cost <= self.lower)
    }

    pub fn learn_from(&mut self, other: &Optimiser) {
        if other.best_cost().is_some_and(|theirs| self.best_cost().is_none_or(|ours| theirs < ours))
        {
            self.best.clone_from(&other.best);
        }
        self.lower = self.lower.max(other.lower);
        self.has_no_solution |= other.has_no_solution;
    }

    /// Runs the method once. It must not be settled.
    pub fn step(&mut self, method: &mut dyn Method, limit: u64) -> Step {
        let patience = self.tuning.cheap_improvement + self.since / 4;
        if let Some(best) = &self.best {
            let cost = best.value(self.cost);
            if self.stride > 1 && method.work() - self.since > 8 * patience {
                (self.stride, self.told, self.is_due) = (self.stride / 16, None, true);
            }
            let may_wait = !self.is_due && method.is_descending();
            if !may_wait && self.told.is_none_or(|(known, _)| known != cost) {
                self.is_due = false;
                self.stride = self.stride.min(cost.abs_diff(self.lower) / 2).max(1);
                if self.stride > 1 {
                    self.tuning.take(Route::Strides);
                }
                let ceiling = cost.wrapping_sub_unsigned(self.stride);
                (self.told, self.since) = (Some((cost, ceiling)), method.work());
                method.aim(best, ceiling);
            }
        }
        let step = method.run(limit);
        self.is_due |= step != Step::Paused;
        match (step, self.told) {
            (Step::Solution, told) => {
                let mut found = Assignment::new(vec![0; self.length]);
                method.read(&mut found);
                let cost = found.value(self.cost);
                if self.best_cost().is_none_or(|best| cost < best) {
                    self.best = Some(found);
                }
                let is_cheap = method.work() - self.since <= patience;
                let gain = told.map_or(0, |(known, _)| known.abs_diff(cost));
                self.streak = if is_cheap || self.stride > 1 { self.streak + 1 } else { 0 };
                self.stride = if self.streak >= self.tuning.cheap_streak {
                    gain.saturating_mul(2)
                } else {
                    1
                };
            }
            (Step::Exhausted, Some((_, ceiling))) => {
                (self.lower, self.told) = (self.lower.max(ceiling + 1), None);
                self.stride /= 2;
            }
            (Step::Exhausted, None) => self.has_no_solution = true,
            (Step::Paused, _) => {}
        }
        self.lower = self.lower.max(method.bound().min(self.best_cost().unwrap_or(i64::MAX)));
        step
    }
}
