//! The kernel's propagation, in terms of bit positions rather than values.
//!
//! No domain is empty when a rule starts.

use super::sieves::KernelSieve;
use super::words::{Slot, Words};
use crate::solver::engine::bits::{Ones, shifted};

#[derive(Clone, Copy)]
pub(super) struct KernelTerm {
    pub var: Slot,
    pub factor: i64,
}

pub(super) enum KernelRule {
    /// The sum of at most 64 terms lies between two bounds.
    Between {
        terms: Vec<KernelTerm>,
        least: i64,
        most: i64,
    },
    Avoids {
        terms: Vec<KernelTerm>,
        total: i64,
    },
    /// Different variables, each with the shift that lines its bits up with the others', need as
    /// many values as there are variables. If there are no more than that, each must be used.
    Spread(Vec<(Slot, u32)>),
    Sieve(KernelSieve),
    /// The sieve of an all-different that must take each of these values.
    Permutation {
        sieve: KernelSieve,
        values: u64,
    },
}

#[inline(always)]
fn ends(word: u64) -> (i64, i64) {
    ((word | 1 << 63).trailing_zeros().into(), (word | 1).ilog2().into())
}

impl KernelRule {
    /// `None` on a conflict, and otherwise whether it has made headway. `own` is the rule's bit among
    /// those waiting.
    #[inline(always)]
    pub fn apply(&self, words: &mut Words, own: u128) -> Option<bool> {
        let holds = match self {
            KernelRule::Between { terms, least, most } => between(words, terms, *least, *most, own),
            KernelRule::Avoids { terms, total } => avoids(words, terms, *total),
            KernelRule::Spread(members) => spread(words, members),
            KernelRule::Sieve(sieve) => return sieve.apply(words, own),
            KernelRule::Permutation { sieve, values } => {
                return sieve.apply_to_permutation(words, *values);
            }
        };
        if holds { Some(words.pending.fixed > 0) } else { None }
    }
}

#[inline(always)]
fn between(words: &mut Words, terms: &[KernelTerm], least: i64, most: i64, own: u128) -> bool {
    // How far the sum may rise above its least value, and fall below its greatest.
    let (mut rise, mut fall) = (most, -least);
    let (mut open, mut widest) = (0u64, 0);
    for term in terms.iter().rev() {
        let (min, max) = ends(words.bits[term.var.index()]);
        let (a, b) = (term.factor * min, term.factor * max);
        (rise, fall) = (rise - a.min(b), fall + a.max(b));
        widest = widest.max(a.max(b) - a.min(b));
        open = open << 1 | u64::from(min != max);
    }
    if rise | fall < 0 {
        return false;
    }
    let second = open & open.wrapping_sub(1);
    if least == most && second.is_power_of_two() {
        let (x, y) =
            (terms[open.trailing_zeros() as usize], terms[second.trailing_zeros() as usize]);
        if x.factor.abs() | y.factor.abs() == 1 {
            pair(words, x, y, rise);
            words.pending.rules &= !own;
            return true;
        }
    }
    if widest > rise.min(fall) {
        for term in Ones(open).map(|at| terms[at]) {
            let (min, max) = ends(words.bits[term.var.index()]);
            let (up, down) = if term.factor > 0 { (rise, fall) } else { (fall, rise) };
            let size = term.factor.abs();
            let (up, down) = if size == 1 { (up, down) } else { (up / size, down / size) };
            words.keep(term.var, !0 >> (63 - (min + up).min(63)) & !0 << (max - down).max(0));
        }
    }
    true
}

/// Two unit terms must rise by `rise` between them, so each one's values are the other's, shifted
/// and perhaps reversed.
#[inline(always)]
fn pair(words: &mut Words, x: KernelTerm, y: KernelTerm, rise: i64) {
    let (x_bits, y_bits) = (words.bits[x.var.index()], words.bits[y.var.index()]);
    let start =
        |term: KernelTerm, bits: u64| if term.factor > 0 { ends(bits).0 } else { -ends(bits).1 };
    // x + y = total if the signs are alike, and otherwise x - y = total.
    let total = x.factor * (rise + start(x, x_bits) + start(y, y_bits));
    let (for_x, for_y) = if x.factor == y.factor {
        (shifted(y_bits.reverse_bits(), total - 63), shifted(x_bits.reverse_bits(), total - 63))
    } else {
        (shifted(y_bits, total), shifted(x_bits, -total))
    };
    words.keep(x.var, for_x);
    words.keep(y.var, for_y);
}

fn avoids(words: &mut Words, terms: &[KernelTerm], mut rest: i64) -> bool {
    let mut open = None;
    for term in terms {
        let (min, max) = ends(words.bits[term.var.index()]);
        if min == max {
            rest -= term.factor * min;
        } else if open.replace(term).is_some() {
            return true;
        }
    }
    let Some(term) = open else { return rest != 0 };
    if rest % term.factor == 0 {
        words.keep(term.var, !shifted(1, rest / term.factor));
    }
    true
}

#[inline(always)]
fn spread(words: &mut Words, members: &[(Slot, u32)]) -> bool {
    let (mut once, mut twice, mut placed) = (0u64, 0, 0);
    for &(var, shift) in members {
        let values = words.bits[var.index()] << (shift & 63);
        twice |= once & values;
        once |= values;
        placed |= if values & values.wrapping_sub(1) == 0 { values } else { 0 };
    }
    let (count, singles) = (once.count_ones() as usize, once & !twice & !placed);
    if count == members.len() && singles != 0 {
        for &(var, shift) in members {
            let own = words.bits[var.index()] & singles >> (shift & 63);
            if own & own.wrapping_sub(1) != 0 {
                return false;
            }
            words.keep(var, if own == 0 { !0 } else { own });
        }
    }
    count >= members.len()
}
