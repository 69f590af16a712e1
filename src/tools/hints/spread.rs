//! That enough of some flags are true, where some groups of them may hold only one each: a region
//! needs room for its stars, which do not touch.
//!
//! It searches for an independent set of that size, so it prunes exactly, for small sizes.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Assignment, Constraint, Knowledge, Sieve, Var};

/// A larger set takes too long to search for.
const MAX_NEEDED: i64 = 5;
const MAX_FLAGS: usize = 32;
/// A flag's word in a sieve.
const FALSE: u64 = 1;
const TRUE: u64 = 2;

/// Of the `chosen` flags, at least `least` more are true than of the `others`.
#[derive(Clone, Debug)]
pub(super) struct Spread {
    chosen: Vec<Var>,
    others: Vec<Var>,
    least: i64,
    /// Where its switch is 1, at most one of the chosen flags at these bits is true.
    groups: Vec<(Var, u64)>,
}

impl Spread {
    /// `None` if it would say no more than a sum does, or is too large.
    pub fn new<'a>(
        chosen: &[usize],
        others: &[usize],
        least: i64,
        groups: impl Iterator<Item = (Var, &'a [usize])>,
    ) -> Option<Spread> {
        let count = chosen.len() + others.len();
        if count > MAX_FLAGS || least > MAX_NEEDED || least + (others.len() as i64) < 2 {
            return None;
        }
        let bits = |vars: &[usize]| {
            (0..chosen.len()).filter(|&at| vars.contains(&chosen[at])).map(|at| 1 << at).sum()
        };
        let groups =
            Vec::from_iter(groups.map(|(switch, vars)| (switch, bits(vars))).take(64 - count));
        let vars = |indices: &[usize]| indices.iter().copied().map(Var::new).collect();
        if groups.is_empty() {
            return None;
        }
        Some(Spread { chosen: vars(chosen), others: vars(others), least, groups })
    }

    fn sift(&self, words: &mut [u64]) -> Option<u64> {
        let (switches, flags) = words.split_at_mut(self.groups.len());
        let (chosen, others) = flags.split_at_mut(self.chosen.len());
        // For each flag, itself and those that it rules out.
        let mut rivals: [u64; MAX_FLAGS] = std::array::from_fn(|at| 1 << at);
        for (&(_, bits), _) in self.groups.iter().zip(&*switches).filter(|it| *it.1 == TRUE) {
            Ones(bits).for_each(|at| rivals[at] |= bits);
        }
        let count_true = |flags: &[u64]| flags.iter().filter(|&&word| word == TRUE).count() as i64;
        let needed = self.least + count_true(others) - count_true(chosen);
        let mut open: u64 =
            (0..chosen.len()).filter(|&at| chosen[at] != FALSE).map(|at| 1 << at).sum();
        for at in (0..chosen.len()).filter(|&at| chosen[at] == TRUE) {
            if open >> at & 1 == 0 {
                return None;
            }
            open &= !rivals[at];
        }
        if !has_room(open, needed, &rivals) {
            return None;
        }
        for at in Ones(open) {
            if !has_room(open & !rivals[at], needed - 1, &rivals) {
                chosen[at] = FALSE;
            } else if !has_room(open & !(1 << at), needed, &rivals) {
                chosen[at] = TRUE;
            }
        }
        if !has_room(open, needed + 1, &rivals) {
            others.iter_mut().filter(|word| **word != TRUE).for_each(|word| *word = FALSE);
        }
        Some(0)
    }
}

/// Whether so many of the open flags can be true at once, as far as it is quick to tell.
fn has_room(mut open: u64, needed: i64, rivals: &[u64]) -> bool {
    if needed <= 0 || needed > MAX_NEEDED {
        return needed <= open.count_ones().into();
    }
    while i64::from(open.count_ones()) >= needed {
        let first = open.trailing_zeros() as usize;
        if has_room(open & !rivals[first], needed - 1, rivals) {
            return true;
        }
        open &= open - 1;
    }
    false
}

impl Constraint for Spread {
    fn scope(&self) -> Vec<Var> {
        let switches = self.groups.iter().map(|&(switch, _)| switch);
        switches.chain(self.chosen.iter().chain(&self.others).copied()).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let count = |flags: &[Var]| values.values(flags).into_iter().sum::<i64>();
        let has_at_most_one = |&(switch, bits): &(Var, u64)| {
            values.value(switch) == 0
                || Ones(bits).filter(|&at| values.value(self.chosen[at]) == 1).count() <= 1
        };
        count(&self.chosen) - count(&self.others) >= self.least
            && self.groups.iter().all(has_at_most_one)
    }

    fn sieve(&self, _: &Knowledge<'_>) -> Option<Sieve> {
        let own = self.clone();
        Some(Sieve::new(self.scope(), 0, move |words| own.sift(words)))
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let (chosen, others) = (case.vars(2..=5, 0..=1), case.vars(0..=2, 0..=1));
        let switches = case.vars(1..=2, 0..=1);
        let groups = switches
            .into_iter()
            .map(|it| (it, case.size(1..=(1 << chosen.len()) - 1) as u64))
            .collect();
        Spread { least: case.size(0..=3) as i64, chosen, others, groups }
    });
}
