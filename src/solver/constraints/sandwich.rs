//! The digits between two *crusts* have a given total, as in sandwich sudoku.
//!
//! It tries each two places for the crusts. If the row is known to hold each of its digits once, it
//! then tries each set of digits for the filling, with the other digits outside, as a person would.
//! Otherwise it goes by the bounds of the filling. Over wide domains, or with a variable for its total,
//! it is a conditional sum for each two places.

use smallvec::SmallVec;

use super::linear::Linear;
use crate::solver::engine::bits::{Ones, shifted, span};
use crate::solver::engine::{
    Assignment, Constraint, Fingerprint, Knowledge, Relation, Setup, Sieve, Var,
};

/// A longer row has too many sets of digits.
const MAX_DIGITS: usize = 16;

type Words = SmallVec<[u64; MAX_DIGITS]>;

/// Each of two values occurs once in a row, and the values between those places have a total.
#[derive(Clone, Debug)]
pub struct Sandwich {
    row: Vec<Var>,
    crusts: [i64; 2],
    total: Var,
}

impl Sandwich {
    /// The crusts may come in either order. If they are the same, it never holds.
    pub fn new(row: Vec<Var>, crusts: [i64; 2], total: Var) -> Sandwich {
        Sandwich { row, crusts, total }
    }
}

impl Constraint for Sandwich {
    fn scope(&self) -> Vec<Var> {
        [&self.row[..], &[self.total]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let row = values.values(&self.row);
        let places = Vec::from_iter((0..row.len()).filter(|&at| self.crusts.contains(&row[at])));
        let [first, last] = places[..] else { return false };
        let filling: i128 = row[first + 1..last].iter().map(|&value| i128::from(value)).sum();
        row[first] != row[last] && filling == i128::from(values.value(self.total))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if setup.try_sieve(|knowledge| self.sieve(knowledge)) {
            return;
        }
        let [a, b] = self.crusts;
        if a == b {
            return setup.clause([]);
        }
        for crust in self.crusts {
            setup.clause(self.row.iter().map(|x| x.equals(crust)));
        }
        for (last, &y) in self.row.iter().enumerate() {
            for (first, &x) in self.row[..last].iter().enumerate() {
                let are_crusts = setup.new_var(0, 1).at_least(1);
                for [own, other] in [[a, b], [b, a]] {
                    setup.clause([x.differs(own), y.differs(own)]);
                    setup.clause([x.differs(own), y.differs(other), are_crusts]);
                }
                for end in [x, y] {
                    setup.clause([!are_crusts, end.equals(a), end.equals(b)]);
                }
                let filling = self.row[first + 1..last].iter().map(|&x| (1, x));
                let sum = Linear::new(filling.chain([(-1, self.total)]), Relation::Equal, 0);
                sum.only_if(are_crusts).post(setup);
            }
        }
    }

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        let (plain, _, total) = self.total.parts();
        if plain != Var::constant(0) {
            return None;
        }
        let origin = knowledge.origin(&self.row)?;
        let digits = self.row.iter().fold(0, |all, &x| all | knowledge.word(x, origin));
        let crusts = self.crusts.map(|crust| shifted(1, crust.saturating_sub(origin)));
        // A filling of each length has its own total, in steps above the origin.
        let totals = (0..).map(|length| total.clamp(-1 << 50, 1 << 50) as i64 - length * origin);
        let mut rule = Rule { crusts, totals: totals.take(self.row.len()).collect(), sets: None };
        if digits.count_ones() as usize == self.row.len()
            && self.row.len() <= MAX_DIGITS
            && knowledge.all_differ(&self.row)
        {
            rule.list_sets(digits);
        }
        let sieve = Sieve::new(self.row.clone(), origin, move |words| rule.sift(words));
        Some(sieve.spending(self.row.len().pow(2)))
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("sandwich");
        fingerprint.numbers(self.crusts);
    }
}

struct Rule {
    crusts: [u64; 2],
    /// By the length of the filling: its total, and the ways to share out the digits.
    totals: Vec<i64>,
    sets: Option<Vec<Vec<Split>>>,
}

#[derive(Clone, Copy, Default)]
struct Split {
    filling: u64,
    outside: u64,
}

impl Rule {
    fn list_sets(&mut self, digits: u64) {
        let others = digits & !(self.crusts[0] | self.crusts[1]);
        let mut sets = vec![Vec::new(); self.totals.len() + 1];
        let smaller = |&set: &u64| set.checked_sub(1).map(|less| less & others);
        for filling in std::iter::successors(Some(others), smaller) {
            let length = filling.count_ones() as usize;
            if self.totals.get(length) == Some(&(Ones(filling).sum::<usize>() as i64)) {
                sets[length].push(Split { filling, outside: others ^ filling });
            }
        }
        self.sets = Some(sets);
    }

    fn sift(&self, words: &mut [u64]) -> Option<u64> {
        let [low, high] = self.crusts;
        let places = |test: &dyn Fn(u64) -> bool| {
            words.iter().rev().fold(0u64, |places, &word| places << 1 | u64::from(test(word)))
        };
        let (lows, highs) = (places(&|word| word & low != 0), places(&|word| word & high != 0));
        let only_crusts = places(&|word| word & !(low | high) == 0);
        let others: Words = words.iter().map(|word| word & !(low | high)).collect();
        let mut supported: Words = SmallVec::from_elem(0, words.len());
        for first in Ones(lows | highs) {
            let after_low = if lows >> first & 1 == 1 { highs } else { 0 };
            let after_high = if highs >> first & 1 == 1 { lows } else { 0 };
            for last in Ones((after_low | after_high) & !1 << first) {
                let is_possible = low != high
                    && only_crusts & !(1 << first | 1 << last) == 0
                    && self.fill(&others, [first, last], &mut supported);
                for (partners, [own, other]) in
                    [(after_low, [low, high]), (after_high, [high, low])]
                {
                    if is_possible && partners >> last & 1 == 1 {
                        supported[first] |= own;
                        supported[last] |= other;
                    }
                }
            }
        }
        words.copy_from_slice(&supported);
        if words[0] == 0 { None } else { Some(0) }
    }

    /// Adds what the other places can be with the crusts at these two, or returns false.
    fn fill(&self, words: &[u64], [first, last]: [usize; 2], supported: &mut [u64]) -> bool {
        let filling = &words[first + 1..last];
        let outside = || (0..first).chain(last + 1..words.len());
        let Some(sets) = &self.sets else {
            let least: i64 = filling.iter().map(|word| i64::from(word.trailing_zeros())).sum();
            let most: i64 = filling.iter().map(|word| i64::from(word.ilog2())).sum();
            let (rise, fall) =
                (self.totals[filling.len()] - least, most - self.totals[filling.len()]);
            if rise < 0 || fall < 0 {
                return false;
            }
            for (word, supported) in filling.iter().zip(&mut supported[first + 1..]) {
                let (min, max) = (i64::from(word.trailing_zeros()), i64::from(word.ilog2()));
                *supported |= word & span(max - fall, min + rise);
            }
            outside().for_each(|at| supported[at] |= words[at]);
            return true;
        };
        let mut all: Option<Split> = None;
        for set in &sets[filling.len()] {
            if can_hold(filling.iter().copied(), set.filling)
                && can_hold(outside().map(|at| words[at]), set.outside)
            {
                let all = all.get_or_insert_default();
                all.filling |= set.filling;
                all.outside |= set.outside;
            }
        }
        let Some(all) = all else { return false };
        (first + 1..last).for_each(|at| supported[at] |= words[at] & all.filling);
        outside().for_each(|at| supported[at] |= words[at] & all.outside);
        true
    }
}

/// Whether each place can take a value of the set, and each value has a place.
#[inline]
fn can_hold(words: impl Iterator<Item = u64>, set: u64) -> bool {
    let (mut covered, mut has_empty) = (0, false);
    for word in words {
        covered |= word;
        has_empty |= word & set == 0;
    }
    !has_empty && set & !covered == 0
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let length = case.size(0..=5);
        let row = case.vars(length..=length, 1..=length.max(2) as i64);
        let total = Var::constant(case.int(0..=5));
        Sandwich::new(row, [1, case.int(length as i64 - 1..=length as i64)], total)
    });
    crate::solver::testkit::check(|case| {
        Sandwich::new(case.vars(0..=4, 1..=3), [1, case.int(1..=3)], case.var(0..=4))
    });
}
