//! A sweep that first looks for a good order, for as long as that seems likely to pay.

use std::sync::{Arc, Mutex};

use super::plan::SweepPlan;
use super::walk::Sweep;
use crate::solver::count::walker::{Tally, Walker};
use crate::solver::engine::Assignment;
use crate::solver::model::Model;
use crate::solver::search::{Goal, Plan};
use crate::solver::threads::lock;

/// The most work to spend on the order: about a second, or for one solution a hundredth of that.
const MAX_PLANNING: f64 = 400_000_000.0;
const MAX_PLANNING_FOR_ONE: f64 = 2_500_000.0;

/// The order of the latest sweep, which is likely to suit the other branches of the same count.
pub(crate) type OrderHint = Arc<Mutex<Vec<usize>>>;

enum Phase {
    Planning(Box<SweepPlan>),
    Sweeping(Box<Sweep>),
}

pub(crate) struct PlannedSweep {
    phase: Phase,
    hint: OrderHint,
    /// Planning gets one part in this many of the sweep's expected work, up to the most.
    trial: f64,
    max_planning: f64,
    /// What planning has taken, and how many solutions it leads one to expect.
    planning: f64,
    solutions: f64,
}

impl PlannedSweep {
    /// `None` if a sweep cannot count this model.
    pub fn new(model: &Model, plan: &Plan, hint: &OrderHint) -> Option<PlannedSweep> {
        // Which branch gives a hint first depends on the threads, as the order of a listing must not.
        let hint = if plan.goal == Goal::Count { hint.clone() } else { OrderHint::default() };
        let order = lock(&hint).clone();
        let first = SweepPlan::new(model, plan.goal != Goal::Count, &order)?;
        Some(PlannedSweep {
            hint,
            trial: plan.tuning.sweep_trial,
            max_planning: if plan.goal == Goal::One { MAX_PLANNING_FOR_ONE } else { MAX_PLANNING },
            planning: first.spent(),
            solutions: first.solutions(),
            phase: Phase::Planning(Box::new(first)),
        })
    }
}

impl Walker for PlannedSweep {
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool {
        match &mut self.phase {
            Phase::Sweeping(sweep) => return sweep.run(work, listed),
            Phase::Planning(plan)
                if self.planning < (plan.work() / self.trial).min(self.max_planning) =>
            {
                plan.improve();
                self.planning = plan.spent();
                self.solutions = plan.solutions();
            }
            Phase::Planning(plan) => {
                *lock(&self.hint) = plan.order();
                self.phase = Phase::Sweeping(Box::new(Sweep::new(plan)));
            }
        }
        false
    }

    fn tally(&self) -> Tally {
        let own = match &self.phase {
            Phase::Planning(_) => Tally::default(),
            Phase::Sweeping(sweep) => sweep.tally(),
        };
        Tally { work: own.work + self.planning, ..own }
    }

    /// Planning will end somewhere between its best order so far and one that would end it now.
    fn remaining(&self) -> f64 {
        match &self.phase {
            Phase::Planning(plan) if self.planning < self.max_planning => {
                let enough = plan.work().min(self.trial * self.planning);
                (plan.work() * enough).sqrt()
            }
            Phase::Planning(plan) => plan.work(),
            Phase::Sweeping(sweep) => sweep.remaining(),
        }
    }

    fn expected_solutions(&self) -> f64 {
        self.solutions
    }

    fn split(&mut self) -> Option<Box<dyn Walker>> {
        match &mut self.phase {
            Phase::Planning(_) => None,
            Phase::Sweeping(sweep) => sweep.split(),
        }
    }
}
