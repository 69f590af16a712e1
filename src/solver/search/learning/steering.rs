//! How the learning search follows a relaxation. From one restart to the next it either dives for a
//! solution, splits on what raises the bound, or goes by its conflicts as it would without.

use crate::solver::engine::{Atom, Engine, Space, Var};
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
    /// The first bound on the cost, and how far above that the optimum is guessed to be at most.
    guess: Option<(i64, u64)>,
}

impl Steering {
    pub fn new(relaxation: Relaxation) -> Steering {
        Steering { relaxation, restarts: 0, guess: None }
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

    /// Under a ceiling that is far too high, splitting wanders where no good solution is. So it
    /// guesses a low one, whose distance doubles each time that it is refuted.
    pub fn aspiration(&mut self, engine: &Engine, cost: Var) -> Option<Atom> {
        (MANNERS[self.restarts % MANNERS.len()].0 == Manner::Split).then_some(())?;
        let (low, high) = engine.bounds(cost);
        let first = (low.unsigned_abs() / 500).min(high.abs_diff(low) / 16).max(1);
        let (origin, distance) = self.guess.get_or_insert((low, first));
        while origin.checked_add_unsigned(*distance)? < low {
            *distance = distance.checked_mul(2)? + 1;
        }
        let is_low = (*distance as f64) < 0.5 * (high as f64 - *origin as f64);
        Some(origin.checked_add_unsigned(*distance)?)
            .filter(|&it| is_low && it < high)
            .map(|it| cost.at_most(it))
    }

    pub fn choose(&mut self, engine: &mut Engine, guide: &[i64]) -> Option<Atom> {
        let fractional = match MANNERS[self.restarts % MANNERS.len()].0 {
            Manner::Dive => self.relaxation.dive(engine, &[]),
            Manner::GuidedDive => self.relaxation.dive(engine, guide),
            Manner::Split => self.relaxation.split(engine),
            Manner::Conflicts => return None,
        };
        let atom = fractional.or_else(|| self.relaxation.completion(engine))?;
        (!engine.domains.is_true(atom) && !engine.domains.is_false(atom)).then_some(atom)
    }
}
