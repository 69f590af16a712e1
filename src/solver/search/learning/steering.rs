//! How the learning search follows a relaxation. From one restart to the next it either rounds or
//! dives for a solution, splits on what raises the bound, or goes by its conflicts as it would without.

use crate::solver::engine::{Atom, Engine, Space};
use crate::solver::model::Model;
use crate::solver::relaxation::{Relaxation, trust};
use crate::solver::tuning::Route;

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// It keeps each column where the root's point has it, in order of reduced cost, and then dives. So
    /// its conflicts are about the doubtful ones: the *core* of Balas and Zemel (1980).
    Round,
    Dive,
    /// The same, toward the best solution.
    GuidedDive,
    Split,
    Conflicts,
}

/// Each with its length, in units of the search's restarts.
const MANNERS: [(Manner, f64); 5] = [
    (Manner::Round, 0.2),
    (Manner::Split, 2.0),
    (Manner::GuidedDive, 0.1),
    (Manner::Conflicts, 0.5),
    (Manner::Dive, 0.1),
];

/// The level before a rounding was decided, and its place among them all.
struct Taken {
    level: usize,
    place: usize,
}

pub(super) struct Steering {
    pub relaxation: Relaxation,
    pub trust: f64,
    /// To build it again from, until that fails.
    model: Option<Model>,
    restarts: usize,
    /// While it rounds: the atoms to take, and those that it has taken.
    pub roundings: Vec<Atom>,
    taken: Vec<Taken>,
}

impl Steering {
    /// For an engine at a fixpoint of the root. `None` if the model has no relaxation.
    pub fn new(model: &Model, engine: &mut Engine) -> Option<Steering> {
        Some(Steering {
            relaxation: Relaxation::new(model, engine)?,
            trust: trust(model),
            model: Some(model.clone()),
            restarts: 0,
            roundings: Vec::new(),
            taken: Vec::new(),
        })
    }

    /// At a fixpoint of the root: leaves out the columns that are fixed, once those are most.
    pub fn compact(&mut self, engine: &mut Engine) {
        if let Some(model) = self.model.take_if(|_| self.relaxation.is_hollow())
            && let Some(mut relaxation) = Relaxation::new(&model, engine)
        {
            model.tuning.take(Route::Rebuilt);
            relaxation.conflicts = self.relaxation.conflicts;
            (self.relaxation, self.model) = (relaxation, Some(model));
        }
    }

    pub fn restart(&mut self) {
        self.restarts += 1;
        self.taken.clear();
        if self.restarts.is_multiple_of(MANNERS.len()) {
            self.relaxation.renew();
        }
    }

    /// As a multiple of the usual. The first solves decide much, and so does the first rounding, and a
    /// larger relaxation takes longer over them. After that it has to have found a solution.
    pub fn patience(&self, has_found: bool) -> f64 {
        let thousands = (self.relaxation.columns() as f64 / 1_000.0).max(1.0);
        let multiple = match (self.restarts, has_found) {
            (0, true) => 10.0 * thousands,
            (0, false) => 10.0 * thousands * self.trust,
            (_, true) => thousands,
            (_, false) => self.trust,
        };
        multiple.max(0.3)
    }

    /// The conflicts until the next restart. They grow by half with each round of the manners.
    pub fn length(&self, unit: u64) -> u64 {
        let (round, at) = (self.restarts / MANNERS.len(), self.restarts % MANNERS.len());
        (unit as f64 * MANNERS[at].1 * 1.5f64.powi(round.min(60) as i32)).ceil() as u64
    }

    fn round(&mut self, engine: &mut Engine) -> Option<Atom> {
        while self.taken.pop_if(|taken| taken.level >= engine.level()).is_some() {}
        if self.taken.is_empty() {
            self.roundings = self.relaxation.roundings(engine);
        }
        let start = self.taken.last().map_or(0, |taken| taken.place + 1);
        let is_open =
            |&atom: &Atom| !engine.domains.is_true(atom) && !engine.domains.is_false(atom);
        let passed = self.roundings[start..].iter().take_while(|atom| !is_open(atom)).count();
        engine.spend(passed);
        let place = (start + passed).min(self.roundings.len().checked_sub(1)?);
        self.taken.push(Taken { level: engine.level(), place });
        self.roundings.get(start + passed).copied()
    }

    pub fn choose(&mut self, engine: &mut Engine, guide: &[i64]) -> Option<Atom> {
        let fractional = match MANNERS[self.restarts % MANNERS.len()].0 {
            Manner::Round => self.round(engine).or_else(|| self.relaxation.dive(engine, &[])),
            Manner::Dive => self.relaxation.dive(engine, &[]),
            Manner::GuidedDive => self.relaxation.dive(engine, guide),
            Manner::Split => self.relaxation.split(engine),
            Manner::Conflicts => return None,
        };
        let atom = fractional.or_else(|| self.relaxation.completion(engine))?;
        let is_decided = engine.domains.is_true(atom) || engine.domains.is_false(atom);
        if is_decided { None } else { Some(atom) }
    }
}
