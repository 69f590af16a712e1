//! Completes and checks values that come from elsewhere: the caller's start, or tours that are short
//! by their arcs alone.

use super::tour::Tour;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::Model;
use crate::solver::search::depth_first::depth_first_search;
use crate::solver::search::method::{Method, Statistics, Step};
use crate::solver::search::plan::Plan;
use crate::solver::tuning::{Route, Tuning};

pub(crate) struct Proposals {
    search: Box<dyn Method>,
    /// Whether the search has a proposal, and the failure count at which it gives that up.
    deadline: Option<u64>,
    tour: Option<Tour>,
    cost: Var,
    /// That a solution is better than the best.
    better: Atom,
    /// The work at the last improvement.
    improved_at: u64,
    tuning: &'static Tuning,
}

impl Proposals {
    /// `None` if there is nothing to propose.
    pub fn new(model: &Model, plan: &Plan) -> Option<Proposals> {
        let (cost, start) = (model.objective?.cost, &plan.options.start);
        let tour = plan.phases.is_empty().then(|| Tour::new(model, plan.any_seed())).flatten();
        (tour.is_some() || !start.is_empty()).then_some(())?;
        let mut search = depth_first_search(model, plan.clone());
        search.restart_under(&Vec::from_iter(start.iter().map(|&(x, value)| x.equals(value))));
        let deadline = (!start.is_empty()).then_some(100 * model.tuning.neighbourhood_failures);
        Some(Proposals {
            search,
            deadline,
            tour,
            cost,
            better: Atom::TRUE,
            improved_at: 0,
            tuning: model.tuning,
        })
    }
}

impl Method for Proposals {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            let (left, failures) = (limit - self.work(), self.search.statistics().failures);
            if self.deadline.is_some_and(|deadline| failures < deadline) {
                let step = self.search.run(self.search.work() + left);
                self.deadline = self.deadline.filter(|_| step == Step::Paused);
                if step == Step::Solution {
                    self.tuning.take(Route::Proposal);
                    self.improved_at = self.work();
                    return step;
                }
                continue;
            }
            self.deadline = None;
            let Some(tour) = &mut self.tour else { break };
            // Checking a tour may take far longer than finding it, and gets half of the work at most.
            tour.improve(left);
            if let Some(mut atoms) =
                (tour.work >= self.search.work()).then(|| tour.take()).flatten()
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

    fn handicap(&mut self) -> f64 {
        match (&self.tour, self.deadline) {
            (None, None) => f64::INFINITY,
            (None, Some(_)) => 0.1,
            (Some(tour), _) => {
                let fair = 2e3 * (tour.len() as f64).powf(1.5) + self.improved_at as f64;
                0.1 + ((self.work() - self.improved_at) as f64 / fair).powi(2)
            }
        }
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn read(&self, values: &mut Assignment) {
        self.search.read(values);
    }

    fn aim(&mut self, best: &Assignment, _: i64) {
        self.better = !self.cost.at_least(best.value(self.cost));
        self.search.aim(best, best.value(self.cost) - 1);
    }
}
