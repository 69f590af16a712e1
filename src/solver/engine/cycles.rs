//! Bounds that chase each other round a cycle, as in `x < y` and `y < x`, *creep* across a wide domain
//! one step at a time.
//!
//! Each step has an inequality behind it, and those are the edges of a graph of differences, with the
//! conditions that switch them on. Once a propagation has gone on for long, this follows the edges
//! back along the trail, and adds them up so that each bound on the way cancels. A negative cycle
//! leaves `0 < 0`, with the conditions as its reason (Feydy, Schutt and Stuckey, 2008). A cycle with
//! unequal coefficients leaves the bound at which the creeping would end. The graph is never built, so
//! it costs nothing where nothing creeps.

use super::domains::Conflict;
use super::link::Link;
use super::propagation::{Culprit, Engine};
use super::space::Propagation;
use super::trail::Trail;
use super::var::{Atom, Comparison};
use crate::solver::tuning::Route;

/// How many of the latest changes are followed back, and how far apart they are.
const TRIES: usize = 4;
const STRIDE: usize = 7;

/// A sum that has grown longer is spreading out, and not coming round.
const MAX_TERMS: usize = 40;

/// A wide variable may be creeping once its bounds have moved this often.
const REPEATS: usize = 4;

impl Engine {
    /// After this much work on one propagation: ends any creeping that it can, and says whether it has.
    pub(super) fn cut_cycles(&mut self, work: u64) -> Result<bool, Conflict> {
        let steps = work as usize / 16;
        if !self.may_be_creeping(steps) {
            return Ok(false);
        } else if self.domains.learning && self.domains.store.level() > 0 {
            return self.follow_latest(steps);
        }
        let size = self.var_count() + self.domains.store.undo_holes.len();
        if !self.domains.learning && steps < size {
            return Ok(false);
        }
        // The root and the plain mode keep no reasons, so it goes on for a little with them.
        let is_plain = !std::mem::replace(&mut self.domains.learning, true);
        if is_plain {
            self.domains.trail = Trail::starting_from(&self.domains.store);
            self.domains.spend(4 * size);
        }
        self.domains.trail.covers_root = true;
        let result = match self.propagate_until(self.domains.work + work / 2) {
            Propagation::Fixpoint => Ok(false),
            Propagation::Conflict => Err(Conflict(())),
            Propagation::Paused => self.follow_latest(steps),
        };
        if is_plain {
            (self.domains.learning, self.domains.trail) = (false, Trail::new());
        } else {
            self.domains.trail.settle_root(&self.domains.store);
        }
        self.domains.reasons.clear();
        result
    }

    /// Whether a wide variable that has changed lately has had its bounds moved again and again.
    fn may_be_creeping(&self, steps: usize) -> bool {
        let store = &self.domains.store;
        let latest = || store.undo.iter().rev().take(steps);
        let wide = latest().filter(|saved| store.size(saved.var as usize) > store.tuning.max_creep);
        wide.step_by(STRIDE).take(TRIES).any(|suspect| {
            let mut bounds =
                Vec::from_iter(latest().filter(|it| it.var == suspect.var).map(|it| it.bounds));
            bounds.dedup();
            bounds.len() >= REPEATS
        })
    }

    fn follow_latest(&mut self, steps: usize) -> Result<bool, Conflict> {
        let end = self.domains.trail.entries.len() as u32;
        for position in (1..end).rev().step_by(STRIDE).take(TRIES) {
            if let Some(sum) = self.sum_behind(position, steps)
                && self.enforce_link(&sum)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Starts from the inequality behind an entry, and always cancels the bound that moved last.
    fn sum_behind(&mut self, mut position: u32, steps: usize) -> Option<Link> {
        let first = self.domains.trail.entries[position as usize];
        let mut sum = self.link(position)?;
        for _ in 0..steps {
            let sides = sum.sides().filter(|&side| side != first.atom.side ^ 1);
            let moves = sides.map(|side| self.domains.trail.move_before(side, position));
            position = moves.max().unwrap_or(0);
            let entry = self.domains.trail.entries[position as usize];
            let is_long = sum.sides().count() > MAX_TERMS;
            if position == 0
                || is_long
                || entry.level < first.level
                || sum.slack(&self.domains.store)? < 0
            {
                break;
            } else if let Some(link) = self.link(position) {
                self.domains.spend(10 + 4 * sum.sides().count());
                sum = sum.cancelled(entry.atom.index(), link)?;
            }
        }
        Some(sum)
    }

    /// The inequality behind an entry, if its propagator gives one.
    pub(super) fn link(&mut self, position: u32) -> Option<Link> {
        let entry = self.domains.trail.entries[position as usize];
        if entry.atom.test != Comparison::AtLeast {
            return None;
        }
        let mut link = None;
        self.explain_to(entry.reason, entry.atom, position, &mut Vec::new(), Some(&mut link));
        link
    }

    /// Prunes by an inequality, and says whether that has saved many steps.
    fn enforce_link(&mut self, link: &Link) -> Result<bool, Conflict> {
        let (domains, mut has_leapt) = (&mut self.domains, false);
        let Some(slack) = link.slack(&domains.store) else { return Ok(false) };
        let lows = link.sides().map(|side| Atom::bound(side, domains.store.bound(side)));
        let lows = Vec::from_iter(lows.filter(|low| low.value != i64::MIN));
        let premises = |except: u32| {
            link.premises.iter().chain(lows.iter().filter(move |low| low.side != except)).copied()
        };
        domains.guard = Atom::TRUE;
        self.culprit = Culprit::Pair([lows.first().map_or(0, |low| low.index() as u32), 0]);
        let route = Route::Cycle { is_learning: !domains.trail.covers_root };
        if slack < 0 {
            domains.store.tuning.take(route);
            return Err(domains.fail(|why| why.all(premises(u32::MAX))));
        }
        for (side, factor) in link.terms() {
            let (low, high) = (domains.store.bound(side), !domains.store.bound(side ^ 1));
            let most = i128::from(low).saturating_add(slack / factor);
            if most < high.into() {
                has_leapt |= i128::from(high) - most > i128::from(high.abs_diff(low) / 16);
                domains.enforce(Atom::bound(side ^ 1, !(most as i64)), |why| {
                    why.all(premises(side))
                })?;
            }
        }
        Ok(has_leapt)
    }
}
