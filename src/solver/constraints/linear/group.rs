//! Open terms of a sum that all differ, as words. Their bounds come from distinct values (Beldiceanu,
//! Carlsson, Petit and Régin, 2012), and a value is the place of its bit.

use std::ops::Range;

use super::subsets;
use crate::solver::constraints::arrangements::Sets;
use crate::solver::engine::bits::{Ones, shifted, span};

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    start: u8,
    end: u8,
    least: u16,
    most: u16,
    /// The values that they have between them, and those that make their least and greatest sums.
    values: u64,
    lowest: u64,
    highest: u64,
}

impl Group {
    /// Gives each term the least value that is not below its own and that no other has taken, and the
    /// same from the top. `None` if there are too few.
    #[inline]
    pub fn new(places: Range<usize>, values: u64, words: &[u64]) -> Option<Group> {
        let (start, end) = (places.start as u8, places.end as u8);
        let mut group = Group { start, end, values, ..Group::default() };
        for &word in &words[places] {
            let (above, below) = (group.free_above(word), group.free_below(word));
            if above == 0 || below == 0 {
                return None;
            }
            group.lowest |= 1 << above.trailing_zeros();
            group.highest |= 1 << below.ilog2();
            group.least += above.trailing_zeros() as u16;
            group.most += below.ilog2() as u16;
        }
        Some(group)
    }

    /// The values from a term's least upward that are not among the lowest.
    #[inline]
    fn free_above(&self, word: u64) -> u64 {
        self.values & !self.lowest & (word | word.wrapping_neg())
    }

    #[inline]
    fn free_below(&self, word: u64) -> u64 {
        self.values & !self.highest & u64::MAX >> word.leading_zeros()
    }

    #[inline]
    pub fn places(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    #[inline]
    pub fn least(&self) -> i64 {
        self.least.into()
    }

    /// How far its greatest sum is above its least.
    #[inline]
    pub fn range(&self) -> i64 {
        i64::from(self.most) - i64::from(self.least)
    }

    /// Keeps the values with which the whole sum rises and falls no further than this. Without a term,
    /// the least sum loses at most the end of the run of lowest values that its own least is in.
    #[inline]
    pub fn keep_within(&self, words: &mut [u64], rise: i64, fall: i64) {
        if i64::from(self.values.ilog2() - self.values.trailing_zeros()) <= rise.min(fall) {
            return;
        }
        for word in words {
            let (above, below) = (self.free_above(*word), self.free_below(*word));
            let top = (self.lowest & above.wrapping_sub(1) & !above | 1).ilog2();
            let bottom = self.highest & !u64::MAX.unbounded_shr(below.leading_zeros());
            *word &= span(i64::from(bottom.trailing_zeros()) - fall, i64::from(top) + rise);
        }
    }

    /// Bit `i` says whether it may come to `i` more than its least sum.
    #[inline]
    pub fn totals(&self, words: &[u64]) -> u64 {
        match *words {
            [word] => word >> self.least,
            [first, second] => Ones(first).fold(0, |totals, bit| {
                totals | shifted(second & !(1 << bit), bit as i64 - self.least())
            }),
            _ => span(0, self.range()),
        }
    }

    /// Whether [`keep_totals`](Self::keep_totals) can take it.
    #[inline]
    pub fn has_sets(&self) -> bool {
        self.range() < 64 && subsets::suits(self.values)
    }

    /// As [`keep_sets`], for totals like those of [`totals`](Self::totals).
    #[inline]
    pub fn keep_totals(&self, words: &mut [u64], totals: u64) -> Option<u64> {
        keep_sets(words, self.values, Ones(totals).map(|above| usize::from(self.least) + above))
    }
}

/// Keeps the values that are in some set with one of the totals, and returns those that are in all.
/// The words have these `values` between them, which must suit [`subsets`].
#[inline]
pub(super) fn keep_sets(
    words: &mut [u64],
    values: u64,
    totals: impl IntoIterator<Item = usize>,
) -> Option<u64> {
    let mut sets = Sets::new(values.trailing_zeros());
    for total in totals {
        subsets::add_all(values, words.len(), total, &mut sets);
    }
    sets.keep_arranged(words)
}
