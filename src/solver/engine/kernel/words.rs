//! The kernel's domains: one word each.

use std::hint::select_unpredictable;

use crate::solver::engine::var::Var;

pub(super) const MAX_VARS: usize = 512;

/// The place of a variable's word.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slot(u16);

impl Slot {
    #[inline(always)]
    pub fn new(index: usize) -> Slot {
        Slot(index as u16)
    }

    pub fn of(x: Var) -> Slot {
        Slot::new(x.index())
    }

    /// The remainder changes nothing, but spares a bounds check.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_VARS
    }
}

/// A set of variables.
pub(super) type VarSet = [u64; MAX_VARS / 64];

/// What has yet to be done about changes: the rules to run, and the length of `Words::fixed`.
#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    pub rules: u128,
    pub fixed: usize,
}

pub(super) struct Words {
    pub bits: [u64; MAX_VARS],
    /// The variables that have not yet passed their values on to their neighbours.
    pub open: VarSet,
    /// The rules that each variable is in.
    pub watchers: [u128; MAX_VARS],
    /// Variables that have just been left with one value, or with none.
    pub fixed: [Slot; 2 * MAX_VARS],
    pub pending: Pending,
    /// Scratch space for sieves.
    pub sifted: [u64; 64],
    /// Words that rules keep, and that are restored with the domains.
    pub state: Vec<u64>,
}

impl Words {
    /// Keeps the values in `mask`. It has no branch, and a domain that runs out is noticed later.
    #[inline(always)]
    pub fn keep(&mut self, var: Slot, mask: u64) {
        let mut pending = self.pending;
        self.keep_with(&mut pending, var, mask);
        self.pending = pending;
    }

    /// For a loop that holds `pending` in registers.
    #[inline(always)]
    pub fn keep_with(&mut self, pending: &mut Pending, var: Slot, mask: u64) {
        let old = self.bits[var.index()];
        let new = old & mask;
        self.bits[var.index()] = new;
        // Variable 0 is the constant, which no rule watches.
        pending.rules |= self.watchers[select_unpredictable(new != old, var.index(), 0)];
        self.fixed[pending.fixed % (2 * MAX_VARS)] = var;
        pending.fixed += usize::from((new != old) & (new & new.wrapping_sub(1) == 0));
    }
}
