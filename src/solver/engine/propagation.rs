//! The loop that runs propagators and clauses to a fixpoint.

use smallvec::SmallVec;

use super::clauses::Clauses;
use super::differences::Differences;
use super::domains::{Conflict, Domains};
use super::inequality::{Inequalities, Quantity};
use super::nogood::{Analysis, Nogood};
use super::pacing::Pacing;
use super::precedences::Precedences;
use super::propagator::{Propagator, Status};
use super::queue::{Queue, change};
use super::space::{Propagation, Space};
use super::trail::Reason;
use super::var::{Atom, Var};
use crate::solver::tuning::Tuning;

/// The most work between two searches for cycles, which is about what each may take.
const MAX_INTERVAL: u64 = 16_000_000;

/// A propagator and what the engine knows about it.
pub(super) struct Slot {
    pub(super) propagator: Box<dyn Propagator>,
    /// Gives the scope of its constraint.
    pub(super) declared: Box<dyn Fn() -> Vec<Var> + Send>,
    pub(super) guard: Atom,
    pub(super) watched: Vec<u32>,
    /// With a variable twice in its scope, a propagator can undo its own fixpoint unawares.
    pub(super) has_repeats: bool,
    pub(super) pacing: Option<Pacing>,
    /// Whether it looks only at what has changed.
    pub(super) is_tracking: bool,
    /// Whether it has been added since the engine was last finished.
    pub(super) is_new: bool,
}

impl Slot {
    /// Every variable that the propagator may have read.
    pub fn scope(&self) -> Vec<Var> {
        let declared = (self.declared)().into_iter().map(Var::index);
        let mut scope: Vec<Var> =
            declared.chain(self.watched.iter().map(|&var| var as usize)).map(Var::new).collect();
        scope.sort_unstable();
        scope.dedup();
        scope
    }
}

/// What ran into the last conflict.
#[derive(Clone, Copy)]
pub(super) enum Culprit {
    Propagator(usize),
    Pair([u32; 2]),
    Precedence([u32; 3]),
}

/// The work at which it comes, and how long after the last that is.
#[derive(Clone, Copy)]
struct CycleSearch {
    at: u64,
    interval: u64,
}

pub(crate) struct Engine {
    pub domains: Domains,
    pub(super) slots: Vec<Option<Slot>>,
    pub(super) queue: Queue,
    pub(super) differences: Differences,
    /// Newly fixed variables whose differences have not been propagated.
    pub(super) fixed: Vec<u32>,
    pub(super) precedences: Precedences,
    pub(super) clauses: Clauses,
    pub(super) analysis: Analysis,
    pub(super) inequalities: Inequalities,
    /// No nogood mentions the trail entries before this one.
    pub(super) premises_end: u32,
    pub(super) degrees: Vec<f32>,
    /// The clause that is being posted.
    pub(super) scratch: Vec<Atom>,
    pub(super) failed_at_setup: bool,
    /// Whether some constraints were never posted. It then never gets anywhere.
    pub is_abandoned: bool,
    pub(super) culprit: Culprit,
    last_fixed: Atom,
    /// While a propagation has paused: when it is next to be searched for cycles.
    next_search: Option<CycleSearch>,
}

impl Engine {
    /// Variable `i` gets `bounds[i]`, where variable 0 must be fixed at 0. Constraints are posted
    /// next, and then it must be [`finish`](Self::finish)ed.
    pub(super) fn empty(
        bounds: impl IntoIterator<Item = (i64, i64)>,
        learning: bool,
        tuning: &'static Tuning,
    ) -> Engine {
        let mut engine = Engine {
            domains: Domains::new(learning, tuning),
            slots: Vec::new(),
            queue: Queue::default(),
            differences: Default::default(),
            fixed: Vec::new(),
            precedences: Default::default(),
            clauses: Default::default(),
            analysis: Default::default(),
            inequalities: Default::default(),
            premises_end: 1,
            degrees: Vec::new(),
            scratch: Vec::new(),
            failed_at_setup: false,
            is_abandoned: false,
            culprit: Culprit::Pair([0; 2]),
            last_fixed: Atom::TRUE,
            next_search: None,
        };
        for (min, max) in bounds {
            engine.add_var(min, max);
        }
        engine.domains.model_vars = engine.var_count();
        engine
    }

    pub(super) fn finish(&mut self) {
        for slot in self.slots.iter_mut().flatten().filter(|slot| slot.is_new) {
            slot.is_new = false;
            let count = slot.watched.len();
            slot.watched.sort_unstable();
            slot.watched.dedup();
            slot.has_repeats = slot.watched.len() < count;
            if slot.pacing.is_none() {
                slot.watched.iter().for_each(|&var| self.degrees[var as usize] += 1.0);
            }
        }
        let store = &self.domains.store;
        self.queue.finish(store.states.len());
        self.precedences.finish(store.states.len());
        self.differences.drop_edges_to_fixed(store);
        self.differences.finish(store);
        self.fixed = (0..store.states.len() as u32)
            .filter(|&var| store.states[var as usize].is_fixed())
            .collect();
    }

    pub fn add_var(&mut self, min: i64, max: i64) -> Var {
        self.degrees.push(0.0);
        self.domains.add_var(min, max)
    }

    /// The number of variables, those that constraints made for themselves included.
    pub fn var_count(&self) -> usize {
        self.degrees.len()
    }

    /// Makes true an atom that holds in every solution still wanted.
    pub fn assert_fact(&mut self, atom: Atom) -> Result<(), Conflict> {
        self.domains.apply(atom, Reason::Listed { start: 0, end: 0 })
    }

    /// At the root: requires one of `atoms` to hold. Unless `lbd` is 0, the clause counts as learned,
    /// and may be dropped again.
    pub fn add_clause(&mut self, atoms: impl IntoIterator<Item = Atom>, lbd: u32) {
        let Engine { domains, scratch, .. } = self;
        scratch.clear();
        for atom in atoms {
            if domains.is_true(atom) {
                return;
            } else if domains.is_false(atom) {
                continue;
            }
            scratch.push(if domains.learning {
                domains.trail.canonical(&domains.store, atom)
            } else {
                atom
            });
        }
        self.add_open_clause(lbd);
    }

    /// Its atoms are in the scratch space.
    fn add_open_clause(&mut self, lbd: u32) {
        let Engine { domains, clauses, degrees, scratch: open, .. } = self;
        open.sort_unstable();
        open.dedup();
        let has_opposites = |same_var: &[Atom]| {
            same_var.len() > 1
                && same_var.iter().any(|&atom| same_var.binary_search(&!atom).is_ok())
        };
        if open.chunk_by(|a, b| a.index() == b.index()).any(has_opposites) {
            return;
        }
        match open[..] {
            [] => self.failed_at_setup = true,
            [atom] => _ = domains.apply(atom, Reason::Decision),
            _ => {
                let share = 1.0 / open.len() as f32;
                open.iter().for_each(|atom| degrees[atom.index()] += share);
                let literals =
                    open.iter().map(|&atom| clauses.literals.intern(&domains.store, atom));
                let literals: SmallVec<[_; 8]> = literals.collect();
                clauses.add(&literals, lbd);
            }
        }
    }

    /// In the learning mode: the least and greatest values of a plain variable before any decision.
    pub fn root_bounds(&self, x: Var) -> (i64, i64) {
        (self.domains.trail.root_bound(x.side), !self.domains.trail.root_bound(x.side ^ 1))
    }

    /// Adds the clause that forbids `nogood`, and makes its consequence true. The search must be
    /// back between the nogood's backjump level and the conflict's.
    pub fn learn(&mut self, nogood: &Nogood) -> Result<(), Conflict> {
        if nogood.premises.len() == 1 {
            return self.assert_fact(nogood.consequence());
        }
        self.clauses.reduce(&mut self.domains);
        let (store, table) = (&self.domains.store, &mut self.clauses.literals);
        let mut literals = vec![table.intern(store, nogood.consequence())];
        literals.extend(
            nogood.premises[1..].iter().map(|it| !table.intern_true(store, it.atom, it.level)),
        );
        let reason = self.clauses.add(&literals, nogood.lbd);
        self.domains.apply(nogood.consequence(), reason)
    }

    /// Takes all that is true now for granted, so that nogoods are short, but hold only until the
    /// search is next at the root. It must then [`forget`](Self::forget) them.
    pub fn presume(&mut self) {
        self.premises_end = self.domains.trail.entries.len() as u32;
    }

    /// At the root: drops the clauses that were learned since the last call.
    pub fn forget(&mut self) {
        self.premises_end = 1;
        self.clauses.forget(&mut self.domains);
    }

    /// The variables that changed above `level`, perhaps repeated.
    pub fn changed_above(&self, level: usize) -> impl Iterator<Item = usize> + '_ {
        self.domains.store.changed_above(level)
    }

    #[inline]
    fn run(&mut self, id: usize) -> Result<(), Conflict> {
        let (domains, Some(slot)) = (&mut self.domains, &mut self.slots[id]) else { return Ok(()) };
        if slot.guard != Atom::TRUE && !domains.is_true(slot.guard) {
            return Ok(());
        }
        (domains.running, domains.guard) = (id as u32, slot.guard);
        domains.work += 6 + if slot.is_tracking { 0 } else { slot.watched.len() as u64 };
        let result = slot.propagator.propagate(domains);
        let changed = domains.store.reported < domains.store.undo.len();
        if let Some(pacing) = &mut slot.pacing {
            let nodes = pacing.note(changed || result.is_err());
            if nodes > 0 {
                self.queue.sleep(id, nodes);
            }
        }
        let status = result?;
        let is_settled = status == Status::Fixpoint && !slot.has_repeats;
        if status == Status::Done {
            self.queue.retire(id, &mut domains.store);
        }
        if changed {
            self.report();
            if is_settled {
                self.queue.cancel(id);
            }
        }
        Ok(())
    }

    /// Tells propagators, literals and differences of the changes since the last call.
    #[inline(always)]
    fn report(&mut self) {
        let store = &mut self.domains.store;
        let literals = &mut self.clauses.literals;
        let has_literals = literals.len() > 0;
        for index in store.reported..store.undo.len() {
            let old = store.undo[index];
            let (var, state) = (old.var as usize, &store.states[old.var as usize]);
            let has_risen = [0, 1].map(|side| state.bounds[side] != old.bounds[side]);
            self.precedences.report(var, has_risen);
            let changes = change::ANY
                | (change::MIN * usize::from(has_risen[0]))
                | (change::MAX * usize::from(has_risen[1]))
                | (change::FIXED * usize::from(state.is_fixed()));
            if state.is_fixed() {
                self.fixed.push(old.var);
            }
            store.dirty[var] = false;
            self.queue.wake(var, changes, &store.cells);
            self.domains.changes.report(var, &store.cells);
            if has_literals {
                literals.report(store, &old);
            }
        }
        self.domains.work += 3 * (store.undo.len() - store.reported) as u64;
        store.reported = store.undo.len();
        if has_literals {
            for &(var, value) in &store.undo_holes[store.holes_reported..] {
                literals.report_hole(var, value);
            }
        }
        store.holes_reported = store.undo_holes.len();
    }

    #[inline]
    pub(super) fn propagate_until(&mut self, limit: u64) -> Propagation {
        self.report();
        loop {
            if self.domains.work >= limit {
                return Propagation::Paused;
            } else if let Some(var) = self.fixed.pop() {
                self.last_fixed = Var::new(var as usize).equals(self.domains.store.bound(2 * var));
                if let Err((other, _)) = self.differences.propagate(&mut self.domains, var as usize)
                {
                    self.culprit = Culprit::Pair([var, other as u32]);
                    return Propagation::Conflict;
                }
                self.report();
            } else if self.clauses.has_work() {
                if self.clauses.propagate(&mut self.domains).is_err() {
                    let (atom, _) = self.domains.failure;
                    self.culprit = Culprit::Pair([atom.index() as u32, 0]);
                    return Propagation::Conflict;
                }
                self.report();
            } else if let Some(trigger) = self.precedences.next() {
                if let Err(vars) = self.precedences.propagate(trigger, &mut self.domains) {
                    self.culprit = Culprit::Precedence(vars);
                    return Propagation::Conflict;
                }
                self.report();
            } else if let Some(id) = self.queue.pop() {
                if self.run(id).is_err() {
                    self.culprit = Culprit::Propagator(id);
                    return Propagation::Conflict;
                }
            } else {
                return Propagation::Fixpoint;
            }
        }
    }

    /// Prunes by `terms <= total`, which must hold in every solution that is still wanted, in the
    /// learning mode. No part of the sum may come near the limits of 128 bits.
    pub fn impose(&mut self, terms: &[(i128, Quantity)], total: i128) -> Result<(), Conflict> {
        let level = self.level();
        self.culprit = Culprit::Pair([0; 2]);
        self.inequalities.impose(&mut self.domains, level, terms, total)
    }
}

impl Space for Engine {
    fn degrees(&self) -> &[f32] {
        &self.degrees
    }

    #[inline]
    fn bounds(&self, x: Var) -> (i64, i64) {
        (self.domains.min(x), self.domains.max(x))
    }

    #[inline]
    fn size(&self, x: Var) -> u64 {
        self.domains.size(x)
    }

    fn contains(&self, x: Var, value: i64) -> bool {
        self.domains.contains(x, value)
    }

    #[inline]
    fn word(&self, var: usize) -> u64 {
        self.domains.store.states[var].bits
    }

    fn base(&self, var: usize) -> i64 {
        self.domains.store.states[var].base
    }

    #[inline]
    fn spend(&mut self, work: usize) {
        self.domains.spend(work);
    }

    fn work(&self) -> u64 {
        self.domains.work
    }

    fn level(&self) -> usize {
        self.domains.store.level()
    }

    fn bytes(&self) -> usize {
        let Domains { store, trail, reasons, .. } = &self.domains;
        store.undo_bytes()
            + size_of_val(&trail.entries[..])
            + size_of_val(&reasons[..])
            + self.inequalities.bytes()
    }

    #[inline]
    fn push_level(&mut self) {
        self.queue.tick();
        self.domains.push_level();
        self.clauses.literals.push_level();
    }

    #[inline]
    fn assume(&mut self, atom: Atom) -> Result<(), Conflict> {
        self.domains.apply(atom, Reason::Decision)
    }

    #[inline]
    fn backtrack(&mut self, level: usize) {
        if level < self.level() {
            self.domains.backtrack(level);
            self.clauses.backtrack(level);
            self.inequalities.backtrack(level);
            self.queue.clear();
            self.precedences.clear();
            self.fixed.clear();
            self.next_search = None;
        }
    }

    fn last_fixed(&self) -> Atom {
        self.last_fixed
    }

    #[inline]
    fn culprits(&self) -> &[u32] {
        match &self.culprit {
            Culprit::Propagator(id) => self.slots[*id].as_ref().map_or(&[], |slot| &slot.watched),
            Culprit::Pair(pair) => pair,
            Culprit::Precedence(vars) => vars,
        }
    }

    #[inline]
    fn propagate(&mut self, limit: u64) -> Propagation {
        if self.failed_at_setup {
            return Propagation::Conflict;
        } else if self.is_abandoned {
            self.domains.work = self.domains.work.max(limit);
        }
        let interval = self.domains.store.tuning.creeping_work;
        let mut search =
            self.next_search.take().unwrap_or(CycleSearch { at: self.work() + interval, interval });
        loop {
            let outcome = self.propagate_until(limit.min(search.at));
            if outcome != Propagation::Paused {
                return outcome;
            } else if self.work() >= limit {
                self.domains.store.compact();
                self.next_search = Some(search);
                return outcome;
            }
            match self.cut_cycles(search.interval) {
                Ok(true) => {}
                Ok(false) => search.interval = (2 * search.interval).min(MAX_INTERVAL),
                Err(_) => return Propagation::Conflict,
            }
            search.at = self.work() + search.interval;
        }
    }
}
