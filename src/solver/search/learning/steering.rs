//! How the learning search follows a relaxation. From one restart to the next it either dives for a
//! solution, splits on what raises the bound, or goes by its conflicts as it would without.

use crate::solver::engine::{Atom, Engine};
use crate::solver::relaxation::Relaxation;

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Dive,
    /// The same, toward the best solution.
    GuidedDive,
    Split,
    Conflicts,
}

/// Each with its length, in units of the search's restarts.
const MANNERS: [(Manner, f64); 4] = [
    (Manner::Dive, 0.1),
    (Manner::Split, 2.0),
    (Manner::GuidedDive, 0.1),
    (Manner::Conflicts, 0.5),
];

pub(super) struct Steering {
    pub relaxation: Relaxation,
    restarts: usize,
}

impl Steering {
    pub fn new(relaxation: Relaxation) -> Steering {
        Steering { relaxation, restarts: 0 }
    }

    pub fn restart(&mut self) {
        self.restarts += 1;
        if self.restarts.is_multiple_of(MANNERS.len()) {
            self.relaxation.renew();
        }
    }

    /// The conflicts until the next restart. They grow by half with each round of the manners.
    pub fn length(&self, unit: u64) -> u64 {
        let (round, at) = (self.restarts / MANNERS.len(), self.restarts % MANNERS.len());
        (unit as f64 * MANNERS[at].1 * 1.5f64.powi(round.min(60) as i32)).ceil() as u64
    }

    pub fn choose(&mut self, engine: &mut Engine, guide: &[i64]) -> Option<Atom> {
        let fractional = match MANNERS[self.restarts % MANNERS.len()].0 {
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
