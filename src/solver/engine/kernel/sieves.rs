//! Runs a constraint's own [`Sieve`] on the kernel's words.

use std::sync::Arc;

use super::exclusions::Exclusions;
use super::words::{Slot, Words};
use crate::solver::engine::bits::Ones;
use crate::solver::engine::sieve::Sieve;
use crate::solver::engine::store::Store;
use crate::solver::tuning::Route;

pub(super) struct KernelSieve {
    pub sieve: Arc<Sieve>,
    pub members: Vec<Slot>,
    /// The bit of the members' words at which the sieve's start.
    shift: u32,
    exclusions: Exclusions,
}

impl KernelSieve {
    /// `None` unless bit 0 means the same for all the members. It adds what it needs to the `state`.
    pub fn new(sieve: &Arc<Sieve>, store: &Store, state: &mut Vec<u64>) -> Option<KernelSieve> {
        let base = |var: usize| store.states[var].base;
        let start = sieve.xs.first().map(|x| x.apply(base(x.index())))?;
        let shift = u32::try_from(sieve.origin.checked_sub(start)?).ok().filter(|&it| it < 64)?;
        if sieve.xs.iter().any(|x| x.is_flipped() || x.apply(base(x.index())) != start) {
            return None;
        }
        let members = Vec::from_iter(sieve.xs.iter().map(|&x| Slot::of(x)));
        let width = members.iter().map(|&var| store.states[var.index()].bits.ilog2() + 1).max()?;
        let exclusions =
            Exclusions::new(&sieve.overlaps, &members, width, |var| base(var) == start, state);
        store.tuning.take(Route::KernelSieve);
        Some(KernelSieve { sieve: sieve.clone(), members, shift, exclusions })
    }

    /// `None` on a conflict, and otherwise whether it has removed anything. `own` is its bit among the
    /// rules that wait.
    #[inline]
    pub fn apply(&self, words: &mut Words, own: u128) -> Option<bool> {
        for (word, &var) in words.sifted.iter_mut().zip(&self.members) {
            *word = words.bits[var.index()] >> self.shift;
        }
        let required = (self.sieve.sift)(&mut words.sifted[..self.members.len()])?;
        let mut changed = 0u64;
        for (at, (word, &var)) in words.sifted.iter().zip(&self.members).enumerate() {
            changed |= u64::from(words.bits[var.index()] != word << self.shift) << at;
        }
        for at in Ones(changed) {
            words.keep(self.members[at], words.sifted[at % 64] << self.shift);
        }
        // It may prune more on its own result, but that is worth a run only if it fixed something.
        if words.pending.fixed == 0 {
            words.pending.rules &= !own;
        }
        let has_excluded = required != 0 && self.exclusions.apply(required << self.shift, words);
        Some(changed != 0 || has_excluded)
    }

    /// The same for a permutation of these values, which is too common to call a function for.
    #[inline(always)]
    pub fn apply_to_permutation(&self, words: &mut Words, values: u64) -> Option<bool> {
        let (mut once, mut twice, mut placed) = (0u64, 0, 0);
        for &var in &self.members {
            let word = words.bits[var.index()];
            twice |= once & word;
            once |= word;
            placed |= if word & word.wrapping_sub(1) == 0 { word } else { 0 };
        }
        let singles = once & !twice & !placed;
        if once != values {
            return None;
        } else if singles == 0 {
            return Some(self.exclusions.apply(twice, words));
        }
        let has_single = |&var: &Slot| u64::from(words.bits[var.index()] & singles != 0);
        for at in Ones(self.members.iter().rev().fold(0, |all, var| all << 1 | has_single(var))) {
            if !(words.bits[self.members[at].index()] & singles).is_power_of_two() {
                return None;
            }
            words.keep(self.members[at], singles);
        }
        Some(true)
    }
}
