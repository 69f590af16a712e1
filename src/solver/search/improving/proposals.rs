//! Completes and checks values that come from elsewhere: the caller's start, or tours that are short
//! by their arcs alone.

use super::tour::Tour;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::Model;
use crate::solver::search::depth_first::depth_first_search;
use crate::solver::search::plan::Plan;
use crate::solver::search::statistics::Statistics;
use crate::solver::search::worker::{Aim, Step, Worker};
use crate::solver::tuning::{Route, Tuning};

pub(crate) struct Proposals {
    search: Box<dyn Worker>,
    /// Whether the search has a proposal, and the failure count at which it gives that up.
    deadline: Option<u64>,
    tour: Option<Tour>,
    cost: Var,
    /// That a solution is better than the best.
    better: Atom,
    tuning: &'static Tuning,
}

impl Proposals {
    /// `None` if there is nothing to propose.
    pub fn new(model: &Model, plan: &Plan) -> Option<Proposals> {
        let (cost, start) = (model.objective?.cost, &plan.options.start);
        let tour = if plan.phases.is_empty() { Tour::new(model, plan.any_seed()) } else { None };
        if tour.is_none() && start.is_empty() {
            return None;
        }
        let mut search = depth_first_search(model, plan.clone());
        search.restart_under(&Vec::from_iter(start.iter().map(|&(x, value)| x.equals(value))));
        let deadline = (!start.is_empty()).then_some(100 * model.tuning.neighbourhood_failures);
        Some(Proposals { search, deadline, tour, cost, better: Atom::TRUE, tuning: model.tuning })
    }
}

impl Worker for Proposals {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            let (left, failures) = (limit - self.work(), self.search.statistics().failures);
            if self.deadline.is_some_and(|deadline| failures < deadline) {
                let step = self.search.run(self.search.work() + left);
                self.deadline = self.deadline.filter(|_| step == Step::Paused);
                if step == Step::Solution {
                    self.tuning.take(Route::Proposal);
                    return step;
                }
                continue;
            }
            self.deadline = None;
            let Some(tour) = &mut self.tour else { return Step::GaveUp };
            // Checking a tour may take far longer than finding it, and gets half of the work at most.
            tour.improve(left);
            if tour.work >= self.search.work()
                && let Some(mut atoms) = tour.take()
            {
                atoms.push(self.better);
                self.search.restart_under(&atoms);
                self.deadline = Some(failures + self.tuning.neighbourhood_failures);
            }
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work() + self.tour.as_ref().map_or(0, |tour| tour.work)
    }

    /// A start is always tried to its end. A longer tour takes longer to improve.
    fn patience(&self) -> f64 {
        match &self.tour {
            Some(tour) => 4e3 * (tour.len() as f64).powf(1.5),
            None => 1e12,
        }
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn solution(&mut self) -> Assignment {
        self.search.solution()
    }

    fn aim(&mut self, aim: Aim<'_>) {
        let ceiling = aim.best.value(self.cost) - 1;
        self.better = self.cost.at_most(ceiling);
        self.search.aim(Aim { ceiling, ..aim });
    }
}
