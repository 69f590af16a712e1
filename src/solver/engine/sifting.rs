//! The propagator that runs a [`Sieve`], and finds its reasons.
//!
//! To explain why a value went, it supposes the value, so that the sieve fails. It then gives each
//! variable back as many values as it can while the sieve still fails, and cites the rest. That is
//! the deletion filter for a minimal conflict (Bakker, Dikker, Tempelman and Wognum, 1993).

use std::sync::Arc;

use super::bits::{Ones, span};
use super::domains::{Conflict, Domains};
use super::propagator::{Priority, Propagator, Status};
use super::sieve::Sieve;
use super::var::{Atom, Var};
use super::why::Why;
use crate::solver::tuning::Route;

/// A hint is this, or else 64 times a subject plus the bit that it lost. The subjects are the
/// members, and then the overlaps.
const FAILURE: u32 = u32::MAX;

pub(super) struct Sifting {
    sieve: Arc<Sieve>,
    priority: Priority,
    /// The members' words when it was posted, and scratch space for two more sets of them.
    first: Vec<u64>,
    words: Vec<u64>,
    trial: Vec<u64>,
}

impl Sifting {
    pub fn new(sieve: Arc<Sieve>, priority: Priority, domains: &Domains) -> Sifting {
        let first: Vec<u64> = sieve.xs.iter().map(|&x| domains.window(x, sieve.origin)).collect();
        Sifting { words: first.clone(), trial: first.clone(), first, sieve, priority }
    }

    /// Whether the sieve fails on `words`, if each member keeps only the values in its `supposed`.
    fn fails(&mut self, supposed: &impl Fn(usize) -> u64, why: &mut Why<'_>) -> bool {
        why.work += self.sieve.work as u64;
        for (at, (trial, word)) in self.trial.iter_mut().zip(&self.words).enumerate() {
            *trial = word & supposed(at);
        }
        self.trial.contains(&0)
            || (self.sieve.sift)(&mut self.trial).is_none()
            || self.trial.contains(&0)
    }

    /// Gives a member back some values, and says whether the sieve still fails. If not, it loses
    /// them again.
    fn can_widen(
        &mut self,
        at: usize,
        values: u64,
        supposed: &impl Fn(usize) -> u64,
        why: &mut Why<'_>,
    ) -> bool {
        let narrow = self.words[at];
        self.words[at] |= values;
        let still_fails = values & supposed(at) == 0 || self.fails(supposed, why);
        if !still_fails {
            self.words[at] = narrow;
        }
        still_fails
    }

    /// Widens `words`, on which the sieve fails, as far as it can.
    fn widen(&mut self, supposed: &impl Fn(usize) -> u64, why: &mut Why<'_>) {
        for at in 0..self.words.len() {
            let gone = self.first[at] & !self.words[at];
            if !self.can_widen(at, gone, supposed, why) && !gone.is_power_of_two() {
                for bit in Ones(gone) {
                    self.can_widen(at, 1 << bit, supposed, why);
                }
            }
        }
    }

    /// Cites that each member lies within its word.
    fn cite(&self, why: &mut Why<'_>) {
        let value = |bit: u32| self.sieve.origin + i64::from(bit);
        for ((&x, &word), &first) in self.sieve.xs.iter().zip(&self.words).zip(&self.first) {
            let (low, high) = (word.trailing_zeros(), word.ilog2());
            let mut gone = first & !word;
            if gone != 0 && low == high && why.is_true(x.equals(value(low))) {
                why.add(x.equals(value(low)));
                continue;
            }
            let below = (x.at_least(value(low)), span(0, i64::from(low) - 1));
            let above = (x.at_most(value(high)), span(i64::from(high) + 1, 63));
            for (bound, beyond) in [below, above] {
                if (gone & beyond).count_ones() > 1 && why.is_true(bound) {
                    why.add(bound);
                    gone &= !beyond;
                }
            }
            why.all(Ones(gone).map(|bit| x.differs(value(bit as u32))));
        }
    }

    /// Removes some values from a variable, which is the `subject` of their hints.
    fn remove(
        &self,
        domains: &mut Domains,
        x: Var,
        values: u64,
        subject: usize,
    ) -> Result<(), Conflict> {
        let origin = self.sieve.origin;
        domains.remove_window(x, origin, values, |why, value| {
            why.later(64 * subject as u32 + (value - origin) as u32)
        })
    }
}

impl Propagator for Sifting {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Sieve { xs, origin, sift, work, overlaps, .. } = &*self.sieve;
        for (word, &x) in self.words.iter_mut().zip(xs) {
            *word = domains.window(x, *origin);
        }
        domains.spend(*work);
        self.trial.copy_from_slice(&self.words);
        let outcome = sift(&mut self.trial);
        let Some(required) = outcome.filter(|_| !self.trial.contains(&0)) else {
            return Err(domains.fail(|why| why.later(FAILURE)));
        };
        for (at, &x) in xs.iter().enumerate() {
            if self.trial[at] != self.words[at] {
                self.remove(domains, x, self.words[at] & !self.trial[at], at)?;
            }
        }
        for (at, overlap) in overlaps.iter().enumerate() {
            let lost = overlap.lost(&self.trial, required);
            if lost != 0 {
                domains.store.tuning.take(Route::RequiredValues);
                for &x in &overlap.outsiders {
                    self.remove(domains, x, lost, xs.len() + at)?;
                }
            }
        }
        Ok(Status::Again)
    }

    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        why.store.tuning.take(Route::SieveReason);
        let sieve = self.sieve.clone();
        let (subject, value) = (hint as usize / 64, 1u64 << (hint % 64));
        let overlap = subject.checked_sub(sieve.xs.len()).and_then(|at| sieve.overlaps.get(at));
        let supposed = |at: usize| match overlap {
            Some(overlap) if overlap.elsewhere >> at & 1 == 0 => !value,
            None if hint != FAILURE && at == subject => value,
            _ => u64::MAX,
        };
        let word_of = |at: usize, among: u64| {
            let is_gone = |&bit: &usize| !why.contains(sieve.xs[at], sieve.origin + bit as i64);
            Ones(self.first[at] & among)
                .filter(is_gone)
                .fold(self.first[at], |all, bit| all ^ 1 << bit)
        };
        // Most often an outsider's reason is only where else its value could not go.
        if let Some(overlap) = overlap {
            for at in 0..sieve.xs.len() {
                let is_elsewhere = overlap.elsewhere >> at & 1 == 1;
                self.words[at] = word_of(at, if is_elsewhere { value } else { 0 });
            }
            if self.fails(&supposed, why) {
                return self.cite(why);
            }
        }
        for (at, &x) in sieve.xs.iter().enumerate() {
            let is_left = |&bit: &usize| why.contains(x, sieve.origin + bit as i64);
            self.words[at] =
                Ones(self.first[at]).filter(is_left).fold(0, |all, bit| all | 1 << bit);
        }
        if self.fails(&supposed, why) {
            self.widen(&supposed, why);
        }
        self.cite(why);
    }

    fn priority(&self) -> Priority {
        self.priority
    }
}
