//! Conflict analysis: from a failure to a minimised first-UIP nogood.

use super::link::Link;
use super::nogood::{Analysis, BLANK, Nogood, Premise, Redundancy};
use super::propagation::Engine;
use super::space::Space;
use super::trail::{CHECKS_REASONS, Reason};
use super::var::{Atom, Comparison, Var};
use super::why::{Deferred, Why};
use crate::solver::tuning::Route;

impl Engine {
    /// Appends the atoms that made `goal` true for `reason`, at the trail entry `position`.
    #[inline]
    pub(super) fn explain(
        &mut self,
        reason: Reason,
        goal: Atom,
        position: u32,
        atoms: &mut Vec<Atom>,
    ) {
        self.explain_to(reason, goal, position, atoms, None);
    }

    /// The same, or if there is a place for it, the inequality behind those atoms.
    pub(super) fn explain_to(
        &mut self,
        reason: Reason,
        goal: Atom,
        position: u32,
        atoms: &mut Vec<Atom>,
        link: Option<&mut Option<Link>>,
    ) {
        let (store, trail) = (&self.domains.store, &self.domains.trail);
        let literals = &self.clauses.literals;
        let before = atoms.len();
        match reason {
            Reason::Decision => {}
            Reason::Listed { start, end } => {
                atoms.extend(&self.domains.reasons[start as usize..end as usize]);
            }
            Reason::Clause(clause) => {
                atoms.extend(
                    self.clauses.literals_of(clause).skip(1).map(|other| literals.atom(!other)),
                );
            }
            Reason::Inequality(at) => self.inequalities.explain(at as usize, goal, atoms),
            Reason::Precedence(edge) => {
                self.precedences.explain_bound(edge, goal, atoms);
                if let Some(link) = link {
                    *link = self.precedences.link(edge);
                }
            }
            Reason::Refusal(edge) => {
                self.precedences.explain_refusal(edge, (store, trail), position, atoms);
            }
            Reason::Implied(literal) => atoms.push(literals.atom(literal)),
            Reason::ValueOf(var) => atoms.push(Var::new(var as usize).equals(store.bound(2 * var))),
            Reason::BoundsMet => {
                let (x, value) = (goal.var(), store.bound(goal.side & !1));
                atoms.extend([x.at_least(value), x.at_most(value)]);
            }
            Reason::Skip => {
                let x = Var { side: goal.side, ..Var::constant(0) };
                let from = trail.entries[position as usize].old[goal.side as usize & 1];
                atoms.push(x.at_least(from));
                atoms.extend((from..goal.value).map(|hole| x.differs(hole)));
            }
            Reason::Later { propagator, .. } | Reason::Scope { propagator } => {
                let slot = self.slots[propagator as usize].as_mut().expect("it ran");
                let mut why = Why {
                    store,
                    trail,
                    position,
                    atoms,
                    deferred: None,
                    in_step: None,
                    link,
                    work: 0,
                };
                match reason {
                    Reason::Later { hint, .. } => slot.propagator.explain(hint, goal, &mut why),
                    _ => why.deferred = Some(Deferred::Scope),
                }
                if why.deferred.is_some() {
                    slot.scope().into_iter().for_each(|x| why.domain(x));
                }
                why.add(slot.guard);
                why.finish_link(goal, slot.guard);
                self.domains.work += why.work;
                self.domains.work +=
                    if slot.is_tracking { 0 } else { 2 * slot.watched.len() as u64 };
            }
        }
        self.domains.work += 8 + 7 * (atoms.len() - before) as u64;
    }

    /// Appends the reason for the part `needed` of the entry at `position`.
    pub(super) fn explain_entry(&mut self, position: u32, needed: Atom, atoms: &mut Vec<Atom>) {
        let entry = self.domains.trail.entries[position as usize];
        let goal = if entry.atom.test == Comparison::AtLeast {
            as_bound(needed, entry.atom)
        } else {
            entry.atom
        };
        let is_built = matches!(entry.reason, Reason::Later { .. } | Reason::Scope { .. });
        // The conflict's own level is about to be undone.
        if !is_built || entry.level as usize == self.level() {
            return self.explain(entry.reason, goal, position, atoms);
        }
        if let Some(reason) = self.domains.trail.kept.get(position, goal) {
            self.domains.store.tuning.take(Route::KeptReason);
            atoms.extend(reason);
            self.domains.work += 8 + 7 * reason.len() as u64;
        } else {
            let start = atoms.len();
            self.explain(entry.reason, goal, position, atoms);
            self.domains.trail.kept.keep(position, goal, &atoms[start..]);
        }
    }

    /// Appends true atoms that the last conflict showed cannot all hold.
    pub(super) fn explain_failure(&mut self, atoms: &mut Vec<Atom>) {
        let (atom, reason) = self.domains.failure;
        self.explain(reason, atom, self.domains.trail.entries.len() as u32, atoms);
        atoms.push(!atom);
    }

    /// The place on the trail of the entry that made an atom true, or 0 if it needs no reason.
    #[inline]
    pub(super) fn position(&self, atom: Atom) -> u32 {
        let (_, position) = self.locate(atom);
        position
    }

    /// The same, with the atom in the form that the trail has.
    #[inline]
    pub(super) fn locate(&self, atom: Atom) -> (Atom, u32) {
        let (store, trail) = (&self.domains.store, &self.domains.trail);
        let atom = trail.canonical(store, atom);
        let position = trail.position(store, atom);
        (atom, if position < self.premises_end { 0 } else { position })
    }

    fn level_of(&self, position: u32) -> u32 {
        self.domains.trail.entries[position as usize].level
    }

    /// Analyses the last conflict into `nogood`, and returns the level at which it arose. If that
    /// is at most `floor`, the nogood is left as it was.
    pub fn analyse(&mut self, floor: usize, nogood: &mut Nogood) -> usize {
        if self.level() == 0 {
            return 0;
        }
        let mut scratch = std::mem::take(&mut self.analysis);
        self.explain_failure(&mut scratch.atoms);
        let latest = scratch.atoms.iter().map(|&atom| self.position(atom)).max().unwrap_or(0);
        let level = self.level_of(latest);
        if level as usize > floor {
            scratch.notes.resize(scratch.notes.len().max(latest as usize + 1), BLANK);
            let first = self.resolve(&mut scratch, latest, level, &mut nogood.involved);
            self.minimise(&mut scratch, first, nogood);
            for position in scratch.touched.drain(..) {
                scratch.notes[position as usize] = BLANK;
            }
        }
        scratch.atoms.clear();
        self.analysis = scratch;
        level as usize
    }

    /// Replaces atoms of the conflict's level by their reasons until one is left, and returns it:
    /// the first unique implication point.
    /// The entries needed from earlier levels are left in `scratch.earlier`.
    fn resolve(
        &mut self,
        scratch: &mut Analysis,
        latest: u32,
        level: u32,
        involved: &mut Vec<Atom>,
    ) -> Premise {
        involved.clear();
        scratch.earlier.clear();
        let (mut position, mut open) = (latest + 1, 0);
        let mut used_clause = None;
        loop {
            let mut levels = [0u64; 4];
            for atom in scratch.atoms.drain(..) {
                let (atom, at) = self.locate(atom);
                if at == 0 {
                    continue;
                }
                assert!(
                    !CHECKS_REASONS || at < position,
                    "a reason cites {atom:?}, which came later"
                );
                let entry = &self.domains.trail.entries[at as usize];
                levels[entry.level as usize / 64 % 4] |= 1 << (entry.level % 64);
                let needed = &mut scratch.notes[at as usize].needed;
                if let Some(other) = needed {
                    *other = both(*other, atom, entry.atom);
                    continue;
                }
                *needed = Some(atom);
                scratch.touched.push(at);
                involved.push(atom);
                if entry.level == level { open += 1 } else { scratch.earlier.push(at) }
            }
            if let Some(clause) = used_clause.take() {
                self.clauses.mark_used(clause, levels.iter().map(|word| word.count_ones()).sum());
            }
            let needed = loop {
                position -= 1;
                if let Some(needed) = scratch.notes[position as usize].needed {
                    break needed;
                }
            };
            open -= 1;
            if open == 0 {
                return Premise { atom: needed, level };
            }
            if let Reason::Clause(clause) = self.domains.trail.entries[position as usize].reason {
                used_clause = Some(clause);
            }
            self.explain_entry(position, needed, &mut scratch.atoms);
        }
    }

    /// Writes the nogood without the atoms that follow from the rest.
    fn minimise(&mut self, scratch: &mut Analysis, first_uip: Premise, nogood: &mut Nogood) {
        scratch.earliest.clear();
        scratch.earliest.resize(first_uip.level as usize, u32::MAX);
        for &position in &scratch.earlier {
            let earliest = &mut scratch.earliest[self.level_of(position) as usize];
            *earliest = position.min(*earliest);
        }
        let premises = &mut nogood.premises;
        premises.clear();
        for index in 0..scratch.earlier.len() {
            let position = scratch.earlier[index];
            let needed = scratch.notes[position as usize].needed.expect("set by resolve");
            if !first_uip.atom.implies(needed) && !self.follows(scratch, position, needed, 0) {
                premises.push(Premise { atom: needed, level: self.level_of(position) });
            }
        }
        drop_weaker(premises);
        premises.push(first_uip);
        premises.sort_by_key(|premise| std::cmp::Reverse(premise.level));
        nogood.lbd = premises.chunk_by(|a, b| a.level == b.level).count() as u32;
    }

    /// Whether the part `needed` of an entry follows from earlier atoms of the nogood.
    fn follows(
        &mut self,
        scratch: &mut Analysis,
        position: u32,
        needed: Atom,
        depth: usize,
    ) -> bool {
        let entry = &self.domains.trail.entries[position as usize];
        let is_costly = matches!(entry.reason, Reason::Scope { .. });
        // Its reason nearly always has an earlier atom of its own level, which the nogood must have too.
        let is_first = position <= scratch.earliest[entry.level as usize];
        if entry.reason == Reason::Decision
            || is_costly
            || is_first
            || depth > self.domains.store.tuning.minimisation_depth
        {
            return false;
        }
        let start = scratch.atoms.len();
        self.explain_entry(position, needed, &mut scratch.atoms);
        let follows = (start..scratch.atoms.len()).all(|index| {
            let (atom, at) = self.locate(scratch.atoms[index]);
            let note = scratch.notes[at as usize];
            if at == 0 || note.needed.is_some_and(|needed| needed.implies(atom)) {
                return true;
            } else if note.verdict != Redundancy::Unknown {
                return note.verdict == Redundancy::Redundant;
            }
            let entry = self.domains.trail.entries[at as usize];
            let follows = self.follows(scratch, at, entry.atom, depth + 1);
            scratch.notes[at as usize].verdict =
                if follows { Redundancy::Redundant } else { Redundancy::Essential };
            scratch.touched.push(at);
            follows
        });
        scratch.atoms.truncate(start);
        follows
    }
}

/// Atoms of one variable may imply each other without being each other's reasons.
fn drop_weaker(premises: &mut Vec<Premise>) {
    premises.sort_unstable();
    for same_var in premises.chunk_by_mut(|a, b| a.atom.index() == b.atom.index()) {
        for at in (0..same_var.len()).rev() {
            let strong = same_var[at].atom;
            if strong.test == Comparison::NotEqual {
                continue;
            }
            for other in same_var.iter_mut() {
                if other.atom != strong && strong.implies(other.atom) {
                    other.atom = Atom::TRUE;
                }
            }
        }
    }
    premises.retain(|premise| premise.atom != Atom::TRUE);
}

/// The weakest bound on the same side as `bound` that implies `needed`, as `bound` does.
fn as_bound(needed: Atom, bound: Atom) -> Atom {
    match needed.test {
        Comparison::NotEqual => {
            Atom::bound(bound.side, (needed.value ^ -i64::from(bound.side & 1)) + 1)
        }
        _ => needed,
    }
}

/// One atom that implies `a` and `b`, and follows from `entry`.
pub(super) fn both(a: Atom, b: Atom, entry: Atom) -> Atom {
    if a.implies(b) {
        a
    } else if b.implies(a) {
        b
    } else if entry.test == Comparison::AtLeast {
        as_bound(a, entry).max(as_bound(b, entry))
    } else {
        entry
    }
}
