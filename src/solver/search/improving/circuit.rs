//! Chooses between the two local searches for a model's circuit.

use std::sync::Arc;

use super::arcs::Arcs;
use super::resources::Resources;
use super::routes::Routes;
use super::tour::Tour;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::tuning::{Route, Tuning};

/// After so many tours in a row are refused, the circuit is taken to have other constraints.
const MAX_REFUSALS: u32 = 3;

pub(super) struct Circuit {
    arcs: Arc<Arcs>,
    /// It goes first, while the arcs' costs seem to be all that matters.
    tour: Option<Tour>,
    refusals: u32,
    routes: Routes,
    /// Of the best solution, by its arcs.
    length: i64,
    tuning: &'static Tuning,
}

impl Circuit {
    pub fn new(model: &Model, seed: u64) -> Option<Circuit> {
        let arcs = Arc::new(Arcs::new(model)?);
        let resources = Resources::new(model, &arcs);
        let tour = if resources.is_empty() { Some(Tour::new(arcs.clone(), seed)) } else { None };
        if tour.is_none() {
            model.tuning.take(Route::Resources);
        }
        let routes = Routes::new(arcs.clone(), resources, model.tuning.trusted_refusals, seed);
        Some(Circuit { arcs, tour, refusals: 0, routes, length: i64::MAX, tuning: model.tuning })
    }

    pub fn work(&self) -> u64 {
        self.routes.work + self.tour.as_ref().map_or(0, |tour| tour.work)
    }

    pub fn improve(&mut self, work: u64) {
        match &mut self.tour {
            Some(tour) => tour.improve(work),
            None => self.routes.improve(work),
        }
    }

    pub fn proposal(&mut self) -> Option<Vec<Atom>> {
        let successors = match &mut self.tour {
            Some(tour) => tour.take()?,
            None => self.routes.take()?.to_vec(),
        };
        if self.arcs.length(&successors) >= self.length {
            return None;
        }
        Some(successors.iter().enumerate().map(|(from, &to)| self.arcs.atom(from, to)).collect())
    }

    pub fn hear(&mut self, is_taken: bool) {
        if self.tour.is_none() {
            if is_taken {
                self.tuning.take(Route::Annealing { is_careful: self.routes.is_careful() });
            }
            return self.routes.hear(is_taken);
        }
        self.refusals = if is_taken { 0 } else { self.refusals + 1 };
        if let Some(tour) = self.tour.take_if(|_| self.refusals >= MAX_REFUSALS) {
            self.routes.work += tour.work;
        }
    }

    pub fn needs_check(&self) -> bool {
        self.routes.needs_check()
    }

    pub fn adopt(&mut self, best: &Assignment) {
        let successors = self.arcs.successors(best);
        self.length = self.arcs.length(&successors);
        self.routes.adopt(successors);
    }

    /// A longer tour takes longer to improve, and annealing gains only near the end of each fall.
    pub fn patience(&self) -> f64 {
        let count = self.arcs.len() as f64;
        if self.tour.is_some() { 4e3 * count.powf(1.5) } else { 2e4 * count * count }
    }
}
