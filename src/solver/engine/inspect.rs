//! Looks inside the engine on behalf of the test kit.

use super::propagation::Engine;
use super::propagator::Status;
use super::space::Space;
use super::trail::Reason;
use super::var::{Atom, Comparison};

/// A claim that `premises`, with the constraints, force `conclusion`.
pub(crate) struct Inference {
    pub premises: Vec<Atom>,
    pub conclusion: Atom,
    /// A premise that was not true at the time, if there is one.
    pub premature: Option<Atom>,
}

impl Engine {
    /// The inferences of the current level in the learning mode, and of its conflict if `failed`.
    pub fn inferences(&mut self, failed: bool) -> Vec<Inference> {
        let (level, end) = (self.level() as u32, self.domains.trail.entries.len());
        let logged = self.domains.trail.entries.iter().enumerate();
        let logged =
            logged.filter(|(_, entry)| entry.level == level && entry.reason != Reason::Decision);
        let mut steps: Vec<_> =
            logged.map(|(at, entry)| (at, (entry.atom, entry.reason))).collect();
        if failed && level > 0 {
            steps.push((end, self.domains.failure));
        }
        let infer = |(position, (conclusion, reason)): (usize, (Atom, Reason))| {
            let mut premises = Vec::new();
            let in_step = self.explain(reason, conclusion, position as u32, &mut premises);
            let (store, trail) = (&self.domains.store, &self.domains.trail);
            let was_true = |atom: Atom| {
                store.is_true(atom)
                    && (trail.position(store, trail.canonical(store, atom)) as usize) < position
            };
            let premature = premises.iter().copied().find(|&atom| !was_true(atom));
            // A reason that is in step also claims to hold when both bounds are moved.
            let moved = |by: i64| {
                let (mut premises, mut conclusion) = (premises.clone(), conclusion);
                let bound = &mut premises[in_step?];
                let is_bound = |atom: Atom| atom.test == Comparison::AtLeast && atom.index() > 0;
                if !is_bound(*bound) || !is_bound(conclusion) {
                    return None;
                }
                bound.value = bound.value.checked_add(by)?;
                conclusion.value = conclusion.value.checked_add(by)?;
                Some(Inference { premises, conclusion, premature: None })
            };
            let others = [moved(-1), moved(2)].into_iter().flatten();
            [Inference { premises, conclusion, premature }].into_iter().chain(others)
        };
        steps.into_iter().flat_map(infer).collect()
    }

    /// At a fixpoint: runs each propagator once more, and says whether all left the domains alone.
    /// One that does not has claimed a fixpoint too soon, or misses a change that it should watch.
    pub fn is_stable(&mut self) -> bool {
        let domains = &mut self.domains;
        self.slots.iter_mut().enumerate().all(|(id, slot)| {
            let Some(slot) = slot.as_mut().filter(|slot| slot.pacing.is_none()) else {
                return true;
            };
            if !domains.is_true(slot.guard) {
                return true;
            }
            (domains.running, domains.guard) = (id as u32, slot.guard);
            let status: Result<Status, _> = slot.propagator.propagate(domains);
            status.is_ok() && domains.store.reported == domains.store.undo.len()
        })
    }
}
