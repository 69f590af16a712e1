//! Failed-literal probing: now and then, tries the least and the greatest value of each variable at
//! the root. What fails is learned as any conflict is.

use crate::solver::engine::{Atom, Engine, Space, Var};
use crate::solver::tuning::{Route, Tuning};

#[derive(Default)]
pub(super) struct Probing {
    pub is_on: bool,
    /// Twice the next variable, and 1 more for its greatest value. It goes round them all in turn.
    next: usize,
    /// The work at which this spell ends, and before which the next does not start.
    end: u64,
    pause_end: u64,
}

impl Probing {
    /// It gets a tenth of the work so far, each time that has trebled.
    pub fn start(&mut self, engine: &Engine, tuning: &Tuning) {
        let work = engine.work();
        if work >= self.pause_end.max(tuning.probing_start) {
            tuning.take(Route::Probing);
            (self.is_on, self.end, self.pause_end) = (true, work + work / 10, 3 * work);
        }
    }

    /// At the root: the next atom to try, if the spell is not over.
    pub fn next(&mut self, engine: &mut Engine) -> Option<Atom> {
        while engine.work() < self.end && self.next < 2 * engine.var_count() {
            let (x, is_greatest) = (Var::new(self.next / 2), self.next % 2 == 1);
            let (min, max) = engine.bounds(x);
            self.next += 1;
            engine.spend(1);
            if min < max {
                return Some(if is_greatest { x.at_least(max) } else { x.at_most(min) });
            }
        }
        (self.is_on, self.next) = (false, self.next % (2 * engine.var_count()));
        None
    }
}
