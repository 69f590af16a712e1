//! What a propagator sees: the current domains, and ways to shrink them for a reason.

use std::sync::Arc;

use super::bits::Ones;
use super::changes::Changes;
use super::fence::{Fence, trespass};
use super::store::Store;
use super::trail::{Reason, Trail};
use super::var::{Atom, Var};
use super::why::{Deferred, Why};
use crate::solver::tuning::Tuning;

/// No solution is left in the current domains. Pass it up with `?`.
#[derive(Debug)]
pub struct Conflict(pub(super) ());

/// A word of a propagator's own state that is restored on backtracking.
#[derive(Clone, Copy, Debug)]
pub struct Cell(pub(super) usize);

/// The values that each variable can still take.
///
/// Each update takes a *reason*: a closure that cites the facts that force it, or
/// [`whole_scope`](super::whole_scope). It runs only in the learning mode, and only if the update
/// changes something.
pub struct Domains {
    pub(super) store: Store,
    pub(super) learning: bool,
    pub(super) trail: Trail,
    /// The atoms of every `Reason::Listed`, and how many there were when each level opened.
    pub(super) reasons: Vec<Atom>,
    reason_marks: Vec<usize>,
    /// The propagator that is running, and the atom under which it applies.
    pub(super) running: u32,
    pub(super) guard: Atom,
    /// After a conflict in the learning mode: a false atom, and why it had to be true.
    pub(super) failure: (Atom, Reason),
    /// A machine-independent measure of time spent, about a few nanoseconds a unit.
    pub(super) work: u64,
    /// Set while code from another crate runs.
    pub(super) fence: Option<Arc<Fence>>,
    /// The later variables are those that constraints made for themselves.
    pub(super) model_vars: usize,
    pub(super) changes: Changes,
}

impl Domains {
    pub(super) fn new(learning: bool, tuning: &'static Tuning) -> Domains {
        Domains {
            store: Store::new(tuning),
            learning,
            trail: Trail::new(),
            reasons: Vec::new(),
            reason_marks: Vec::new(),
            running: 0,
            guard: Atom::TRUE,
            failure: (Atom::FALSE, Reason::Decision),
            work: 0,
            fence: None,
            model_vars: 0,
            changes: Changes::default(),
        }
    }

    /// Every way in to a variable calls this.
    #[inline(always)]
    pub(super) fn touch(&self, var: usize) {
        if let Some(fence) = &self.fence {
            self.touch_fenced(fence, var);
        }
    }

    #[cold]
    #[inline(never)]
    fn touch_fenced(&self, fence: &Fence, var: usize) {
        let is_own = (self.model_vars..self.store.states.len()).contains(&var);
        if fence.vars.binary_search(&var).is_err() && !is_own && var != self.guard.index() {
            trespass(var);
        }
    }

    /// The least value of `x`.
    #[inline]
    pub fn min(&self, x: Var) -> i64 {
        self.touch(x.index());
        self.store.bound(x.side).wrapping_add(x.offset)
    }

    /// The greatest value of `x`.
    #[inline]
    pub fn max(&self, x: Var) -> i64 {
        self.touch(x.index());
        (!self.store.bound(x.side ^ 1)).wrapping_add(x.offset)
    }

    /// The value of `x`, if it has only one left.
    #[inline]
    pub fn value(&self, x: Var) -> Option<i64> {
        self.is_fixed(x).then(|| self.min(x))
    }

    /// Whether `x` has only one value left.
    #[inline]
    pub fn is_fixed(&self, x: Var) -> bool {
        self.touch(x.index());
        self.store.states[x.index()].is_fixed()
    }

    /// Whether `x` can still be `value`.
    #[inline]
    pub fn contains(&self, x: Var, value: i64) -> bool {
        self.touch(x.index());
        value.checked_sub(x.offset).is_some() && self.store.contains(x.index(), x.invert(value))
    }

    /// How many values `x` has. For a domain that spans thousands this may count holes too.
    #[inline]
    pub fn size(&self, x: Var) -> u64 {
        self.touch(x.index());
        self.store.size(x.index())
    }

    /// The values of `x` in ascending order. Check [`size`](Self::size) first: there may be 2⁶⁴.
    pub fn values(&self, x: Var) -> impl Iterator<Item = i64> + '_ {
        (self.min(x)..=self.max(x))
            .step_by(64)
            .flat_map(move |from| Ones(self.window(x, from)).map(move |bit| from + bit as i64))
    }

    /// 64 values at once: bit `i` says whether `x` can be `from + i`.
    #[inline]
    pub fn window(&self, x: Var, from: i64) -> u64 {
        self.touch(x.index());
        self.store.window(x, from)
    }

    /// Whether `atom` holds for every value left.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        self.touch(atom.index());
        self.store.is_true(atom)
    }

    /// Whether `atom` holds for no value left.
    #[inline]
    pub fn is_false(&self, atom: Atom) -> bool {
        self.touch(atom.index());
        self.store.is_true(!atom)
    }

    /// Removes the values of `x` below `min`.
    #[inline]
    pub fn set_min(
        &mut self,
        x: Var,
        min: i64,
        why: impl FnOnce(&mut Why<'_>),
    ) -> Result<(), Conflict> {
        if min <= self.min(x) {
            return Ok(());
        } else if self.learning {
            return self.explained(x.at_least(min), why);
        } else if min > self.max(x) {
            return Err(Conflict(()));
        }
        self.store.raise(x.side, min.wrapping_sub(x.offset));
        Ok(())
    }

    /// Removes the values of `x` above `max`.
    #[inline]
    pub fn set_max(
        &mut self,
        x: Var,
        max: i64,
        why: impl FnOnce(&mut Why<'_>),
    ) -> Result<(), Conflict> {
        if max >= self.max(x) {
            return Ok(());
        } else if self.learning {
            return self.explained(x.at_most(max), why);
        } else if max < self.min(x) {
            return Err(Conflict(()));
        }
        self.store.raise(x.side ^ 1, !max.wrapping_sub(x.offset));
        Ok(())
    }

    /// Removes `value` from `x`.
    #[inline]
    pub fn remove(
        &mut self,
        x: Var,
        value: i64,
        why: impl FnOnce(&mut Why<'_>),
    ) -> Result<(), Conflict> {
        self.enforce(x.differs(value), why)
    }

    /// Removes every value of `x` but `value`.
    #[inline]
    pub fn fix(
        &mut self,
        x: Var,
        value: i64,
        why: impl FnOnce(&mut Why<'_>),
    ) -> Result<(), Conflict> {
        self.enforce(x.equals(value), why)
    }

    /// Removes `from + i` from `x` for each bit `i` of `mask`. `why` is told each value.
    #[inline]
    pub fn remove_window(
        &mut self,
        x: Var,
        from: i64,
        mask: u64,
        why: impl Fn(&mut Why<'_>, i64),
    ) -> Result<(), Conflict> {
        let gone = self.window(x, from) & mask;
        if gone == 0 {
            return Ok(());
        }
        let state = self.store.states[x.index()];
        if self.learning || state.bits == 0 {
            return Ones(gone)
                .map(|bit| from + bit as i64)
                .try_for_each(|value| self.remove(x, value, |reason| why(reason, value)));
        }
        let start = x.invert(from).wrapping_sub(state.base);
        let gone = if !x.is_flipped() {
            super::bits::shifted(gone, start)
        } else {
            super::bits::shifted(gone.reverse_bits(), start - 63)
        };
        if gone == state.bits {
            return Err(Conflict(()));
        }
        self.store.set_bits(x.index(), state.bits ^ gone);
        Ok(())
    }

    /// Makes `atom` true.
    #[inline]
    pub fn enforce(&mut self, atom: Atom, why: impl FnOnce(&mut Why<'_>)) -> Result<(), Conflict> {
        self.touch(atom.index());
        if self.store.is_true(atom) {
            return Ok(());
        } else if self.learning {
            return self.explained(atom, why);
        } else if self.store.is_true(!atom) {
            return Err(Conflict(()));
        }
        self.store.enforce(atom);
        Ok(())
    }

    /// Reports that the constraint cannot hold: `return Err(domains.fail(reason))`.
    #[inline]
    pub fn fail(&mut self, why: impl FnOnce(&mut Why<'_>)) -> Conflict {
        if self.learning {
            self.failure = (Atom::FALSE, self.reason(why));
        }
        Conflict(())
    }

    /// The word in `cell`.
    #[inline]
    pub fn get(&self, cell: Cell) -> u64 {
        self.store.cells[cell.0]
    }

    /// Changes the word in `cell` until the search backtracks past this point.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: u64) {
        self.store.set_cell(cell.0, value);
    }

    /// For a propagator that is [`tracking`](super::Added::tracking) some variables: fills `places`
    /// with the places of those that have changed since its last call, its own changes included. A
    /// place may come twice. The first call gives them all.
    pub fn take_changes(&mut self, places: &mut Vec<usize>) {
        if let Some(cell) = self.changes.take(self.running as usize, &self.store.cells, places) {
            self.store.set_cell(cell, 1);
        }
        self.work += 2 * places.len() as u64;
    }

    /// Reports about how many simple steps a run took beyond one look at each variable. The
    /// solver shares out its time, and notices limits, by this count.
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.work += steps as u64;
    }

    #[inline(never)]
    fn explained(&mut self, atom: Atom, why: impl FnOnce(&mut Why<'_>)) -> Result<(), Conflict> {
        let reason = self.reason(why);
        self.apply(atom, reason)
    }

    fn reason(&mut self, give: impl FnOnce(&mut Why<'_>)) -> Reason {
        let (start, propagator) = (self.reasons.len() as u32, self.running);
        if self.store.level() == 0 && !self.trail.covers_root {
            // What holds at the root needs no reason.
            return Reason::Listed { start, end: start };
        }
        let (store, trail, atoms) = (&self.store, &self.trail, &mut self.reasons);
        let mut why = Why {
            store,
            trail,
            position: u32::MAX,
            atoms,
            deferred: None,
            in_step: None,
            link: None,
            work: 0,
        };
        give(&mut why);
        match why.deferred {
            Some(Deferred::Scope) => Reason::Scope { propagator },
            Some(Deferred::Later(hint)) => Reason::Later { propagator, hint },
            None => {
                if self.guard != Atom::TRUE {
                    self.reasons.push(self.guard);
                }
                self.work += (self.reasons.len() - start as usize) as u64;
                Reason::Listed { start, end: self.reasons.len() as u32 }
            }
        }
    }

    /// Makes `atom` true for a reason that the engine knows how to explain.
    #[inline]
    pub(super) fn apply(&mut self, atom: Atom, reason: Reason) -> Result<(), Conflict> {
        if self.store.is_true(atom) {
            Ok(())
        } else if self.store.is_true(!atom) {
            self.failure = (atom, reason);
            Err(Conflict(()))
        } else if self.learning {
            let old = self.store.states[atom.index()].bounds;
            let atom = self.trail.canonical(&self.store, atom);
            self.store.enforce(atom);
            self.trail.record(&self.store, atom, reason, old);
            self.work += 12;
            Ok(())
        } else {
            self.store.enforce(atom);
            Ok(())
        }
    }

    pub(super) fn add_var(&mut self, low: i64, high: i64) -> Var {
        let x = self.store.add(low, high);
        if self.learning {
            self.trail.add(&self.store);
        }
        x
    }

    #[inline]
    pub(super) fn push_level(&mut self) {
        self.store.push_level();
        if self.learning {
            self.reason_marks.push(self.reasons.len());
        }
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        self.store.backtrack(level);
        self.changes.clear();
        if self.learning {
            self.trail.backtrack(&self.store, level);
            self.reasons.truncate(self.reason_marks[level]);
            self.reason_marks.truncate(level);
        }
    }
}
