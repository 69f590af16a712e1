//! Looks inside the engine on behalf of the test kit.

use super::link::Link;
use super::propagation::Engine;
use super::propagator::Status;
use super::space::Space;
use super::trail::Reason;
use super::var::Atom;

/// A claim that `premises`, with the constraints, force `conclusion`.
pub(crate) struct Inference {
    pub premises: Vec<Atom>,
    pub conclusion: Atom,
    /// A premise that was not true at the time, if there is one.
    pub premature: Option<Atom>,
    /// The inequality that it is said to come of.
    pub link: Option<Link>,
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
            self.explain(reason, conclusion, position as u32, &mut premises);
            let link = if position < end { self.link(position as u32) } else { None };
            let (store, trail) = (&self.domains.store, &self.domains.trail);
            let was_true = |atom: Atom| {
                store.is_true(atom)
                    && (trail.position(store, trail.canonical(store, atom)) as usize) < position
            };
            let cited = premises.iter().chain(link.iter().flat_map(|link| &link.premises));
            let premature = cited.copied().find(|&atom| !was_true(atom));
            Inference { premises, conclusion, premature, link }
        };
        steps.into_iter().map(infer).collect()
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
