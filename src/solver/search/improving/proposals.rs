//! Completes and checks values that come from elsewhere: the caller's start, or the tours of a local
//! search that knows only some of the constraints.

use std::sync::Arc;

use super::arcs::Arcs;
use super::resources::Resources;
use super::routes::Routes;
use super::tour::Tour;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::Model;
use crate::solver::search::depth_first::depth_first_search;
use crate::solver::search::plan::Plan;
use crate::solver::search::statistics::Statistics;
use crate::solver::search::worker::{Aim, Step, Worker};
use crate::solver::tuning::{Route, Tuning};

/// After so many tours in a row are refused, the circuit is taken to have other constraints.
const MAX_REFUSALS: u32 = 3;

/// The local searches for a model's circuit.
struct Circuit {
    arcs: Arc<Arcs>,
    /// It goes first, while the arcs' costs seem to be all that matters.
    tour: Option<Tour>,
    refusals: u32,
    routes: Routes,
    /// Of the best solution, by its arcs.
    length: i64,
}

impl Circuit {
    fn new(model: &Model, seed: u64) -> Option<Circuit> {
        let arcs = Arc::new(Arcs::new(model)?);
        let resources = Resources::new(model, &arcs);
        let tour = if resources.is_empty() { Some(Tour::new(arcs.clone(), seed)) } else { None };
        if tour.is_none() {
            model.tuning.take(Route::Resources);
        }
        let routes = Routes::new(arcs.clone(), resources, seed);
        Some(Circuit { arcs, tour, refusals: 0, routes, length: i64::MAX })
    }

    fn work(&self) -> u64 {
        self.routes.work + self.tour.as_ref().map_or(0, |tour| tour.work)
    }

    fn improve(&mut self, work: u64) {
        match &mut self.tour {
            Some(tour) => tour.improve(work),
            None => self.routes.improve(work),
        }
    }

    fn proposal(&mut self) -> Option<Vec<Atom>> {
        let successors = match &mut self.tour {
            Some(tour) => tour.take()?,
            None => self.routes.take()?.to_vec(),
        };
        if self.arcs.length(&successors) >= self.length {
            return None;
        }
        Some(successors.iter().enumerate().map(|(from, &to)| self.arcs.atom(from, to)).collect())
    }

    fn hear(&mut self, is_taken: bool) {
        if self.tour.is_none() {
            return self.routes.hear(is_taken);
        }
        self.refusals = if is_taken { 0 } else { self.refusals + 1 };
        if let Some(tour) = self.tour.take_if(|_| self.refusals >= MAX_REFUSALS) {
            self.routes.work += tour.work;
        }
    }
}

/// Values that the search is completing.
struct Trial {
    is_tour: bool,
    /// The failure count at which it gives them up.
    deadline: u64,
}

pub(crate) struct Proposals {
    search: Box<dyn Worker>,
    trial: Option<Trial>,
    circuit: Option<Circuit>,
    cost: Var,
    /// That a solution is better than the best.
    better: Atom,
    tuning: &'static Tuning,
}

impl Proposals {
    /// `None` if there is nothing to propose.
    pub fn new(model: &Model, plan: &Plan) -> Option<Proposals> {
        let (cost, start, tuning) = (model.objective?.cost, &plan.options.start, model.tuning);
        let is_free = plan.phases.is_empty();
        let circuit = if is_free { Circuit::new(model, plan.any_seed()) } else { None };
        if circuit.is_none() && start.is_empty() {
            return None;
        }
        let mut search = depth_first_search(model, plan.clone());
        search.restart_under(&Vec::from_iter(start.iter().map(|&(x, value)| x.equals(value))));
        let trial = Trial { is_tour: false, deadline: 100 * tuning.neighbourhood_failures };
        let trial = if start.is_empty() { None } else { Some(trial) };
        Some(Proposals { search, trial, circuit, cost, better: Atom::TRUE, tuning })
    }

    fn conclude(&mut self, is_taken: bool) {
        let was_tour = self.trial.take().is_some_and(|trial| trial.is_tour);
        let Some(circuit) = self.circuit.as_mut().filter(|_| was_tour) else { return };
        if is_taken && circuit.tour.is_none() {
            self.tuning.take(Route::Annealing { is_careful: circuit.routes.is_careful() });
        }
        circuit.hear(is_taken);
    }
}

impl Worker for Proposals {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            let left = limit - self.work();
            if let Some(Trial { deadline, .. }) = self.trial {
                let step = self.search.run(self.search.work() + left);
                if step != Step::Paused || self.search.statistics().failures >= deadline {
                    self.conclude(step == Step::Solution);
                }
                if step == Step::Solution {
                    self.tuning.take(Route::Proposal);
                    return step;
                }
                continue;
            }
            let Some(circuit) = &mut self.circuit else { return Step::GaveUp };
            circuit.improve(left);
            // Checking a tour may take far longer than finding it. It gets half of the work at most, unless
            // only a check can tell which moves are allowed.
            let is_due = circuit.work() >= self.search.work() || circuit.routes.is_careful();
            if is_due && let Some(mut atoms) = circuit.proposal() {
                atoms.push(self.better);
                self.search.restart_under(&atoms);
                let deadline =
                    self.search.statistics().failures + self.tuning.neighbourhood_failures;
                self.trial = Some(Trial { is_tour: true, deadline });
            }
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work() + self.circuit.as_ref().map_or(0, Circuit::work)
    }

    /// A start is always tried to its end. A longer tour takes longer to improve, and annealing gains
    /// only near the end of each fall.
    fn patience(&self) -> f64 {
        let Some(circuit) = &self.circuit else { return 1e12 };
        let count = circuit.arcs.len() as f64;
        if circuit.tour.is_some() { 4e3 * count.powf(1.5) } else { 2e4 * count * count }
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
        if let Some(circuit) = &mut self.circuit {
            let successors = circuit.arcs.successors(aim.best);
            circuit.length = circuit.arcs.length(&successors);
            circuit.routes.adopt(successors);
        }
    }
}
