//! Bounds that chase each other round a cycle, as in `x < y` and `y < x`, cross a wide domain one
//! step at a time. Their reasons show the cycle after one lap.

use rustc_hash::FxHashMap;

use super::domains::Conflict;
use super::propagation::{Culprit, Engine};
use super::space::{Propagation, Space};
use super::var::{Atom, Comparison};

/// How many of the latest changes are followed back.
const TRIES: usize = 8;

impl Engine {
    /// In the learning mode, while propagation has paused: fails if it is creeping.
    pub fn check_creeping(&mut self) -> Result<(), Conflict> {
        if self.level() > 0 {
            return self.find_cycle();
        }
        // The root keeps no reasons, so it goes on for a little with them.
        self.domains.trail.covers_root = true;
        let result = match self.propagate(self.work() + self.domains.store.tuning.creeping_work / 4)
        {
            Propagation::Fixpoint => Ok(()),
            Propagation::Conflict => Err(Conflict(())),
            Propagation::Paused => self.find_cycle(),
        };
        self.domains.trail.settle_root(&self.domains.store);
        self.domains.reasons.clear();
        result
    }

    fn find_cycle(&mut self) -> Result<(), Conflict> {
        let end = self.domains.trail.entries.len();
        for mut at in (1..end).rev().step_by(7).take(TRIES) {
            let (mut goal, mut premises) = (self.domains.trail.entries[at].atom, Vec::new());
            // For each bound on the way, its value and where its premises start.
            let mut met = FxHashMap::default();
            while at > 0 && goal.test == Comparison::AtLeast {
                if let Some((value, start)) = met.insert(goal.side, (goal.value, premises.len()))
                    && value > goal.value
                {
                    self.culprit = Culprit::Pair([goal.index() as u32, 0]);
                    self.domains.guard = Atom::TRUE;
                    return Err(self.domains.fail(|why| why.all(premises.drain(start..))));
                }
                let entry = self.domains.trail.entries[at];
                let is_own = entry.atom.test == Comparison::AtLeast && entry.atom.side == goal.side;
                let found =
                    is_own.then(|| self.explain(entry.reason, goal, at as u32, &mut premises));
                let Some(place) = found.flatten() else { break };
                goal = premises.swap_remove(place);
                at = self.position(goal) as usize;
            }
        }
        Ok(())
    }
}
