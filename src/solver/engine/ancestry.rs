//! Follows reasons all the way back, to the decisions that an atom or a conflict rests on.

use std::collections::BTreeMap;

use super::analysis::both;
use super::domains::Domains;
use super::propagation::Engine;
use super::space::Space;
use super::trail::Reason;
use super::var::Atom;

/// A true atom that is met on the way.
#[derive(Clone, Copy)]
pub(crate) struct Ancestor {
    pub atom: Atom,
    pub level: usize,
    pub is_decision: bool,
}

impl Engine {
    /// Visits an atom, or with `None` the last conflict, and what is behind it above the root, from
    /// the last to the first. `visit` says whether to go on to the reason for each.
    pub fn ancestors(
        &mut self,
        of: Option<Atom>,
        mut visit: impl FnMut(&Domains, Ancestor) -> bool,
    ) {
        let (mut atoms, mut waiting) = (Vec::from_iter(of), BTreeMap::<u32, Atom>::new());
        if of.is_none() {
            self.explain_failure(&mut atoms);
        }
        loop {
            for (atom, at) in
                atoms.drain(..).map(|atom| self.locate(atom)).filter(|&(_, at)| at > 0)
            {
                let entry = self.domains.trail.entries[at as usize].atom;
                waiting.entry(at).and_modify(|it| *it = both(*it, atom, entry)).or_insert(atom);
            }
            let Some((at, atom)) = waiting.pop_last() else { return };
            let entry = &self.domains.trail.entries[at as usize];
            let (level, is_decision) = (entry.level as usize, entry.reason == Reason::Decision);
            if visit(&self.domains, Ancestor { atom, level, is_decision }) {
                self.explain_entry(at, atom, &mut atoms);
            }
        }
    }

    /// The levels whose decisions have made an atom true, from the last to the first.
    pub fn levels_behind(&mut self, atom: Atom) -> Vec<usize> {
        let mut levels = Vec::new();
        self.ancestors(Some(atom), |_, ancestor| {
            levels.extend(ancestor.is_decision.then_some(ancestor.level));
            true
        });
        levels
    }

    /// The place on the trail where the last level starts.
    pub fn level_start(&self) -> usize {
        self.domains.trail.entries.partition_point(|entry| (entry.level as usize) < self.level())
    }

    /// What has become true at the last level, in order, but for bounds that only skip holes.
    pub fn news(&self) -> impl Iterator<Item = Atom> {
        let entries = &self.domains.trail.entries[self.level_start()..];
        entries.iter().filter(|entry| entry.reason != Reason::Skip).map(|entry| entry.atom)
    }

    /// From now on, optional propagators always run.
    pub fn keep_awake(&mut self) {
        self.slots.iter_mut().flatten().for_each(|slot| slot.pacing = None);
    }
}
