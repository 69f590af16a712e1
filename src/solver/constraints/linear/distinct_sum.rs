//! A sieve for a sum of small variables with coefficients of 1 or -1, which knows the *groups* of
//! its terms that all differ.
//!
//! One group is a *cage*: each set of values that makes its total is tried, so three different digits
//! that make 23 are 6, 8 and 9. With several groups, each has bounds that come from distinct values.
//! Once few terms are open, or the bounds are tight, it finds the totals that each group can have, and
//! treats the groups as cages.

use super::group::{Group, keep_sets};
use super::subsets;
use crate::solver::engine::bits::{Ones, span};
use crate::solver::engine::{Knowledge, Relation, Sieve, Var};

/// A longer sum seldom comes near enough to its bounds. Most are short, and need less room.
const MAX_TERMS: usize = 32;
const MAX_GROUPS: usize = 12;
const SHORT: usize = 8;
/// Over more values it seldom gets to sets, and a plain sum's bounds are several times as fast.
const NARROW: u32 = 10;
/// With more open terms, nearly every total between the bounds can be made.
const FEW_OPEN: usize = 4;
/// A group that can have more totals has too many sets for them to prune much.
const FEW_TOTALS: u32 = 2;

/// The terms come in groups. A term that is subtracted has its word reversed, so that all add up.
struct DistinctSum {
    ends: Vec<usize>,
    first_negative: usize,
    /// The bounds of the sum of the bits' places.
    least: i64,
    most: i64,
}

pub(super) fn sieve(
    terms: &[(i64, Var)],
    relation: Relation,
    total: i64,
    knowledge: &Knowledge<'_>,
) -> Option<Sieve> {
    if !(2..=MAX_TERMS).contains(&terms.len())
        || terms.iter().any(|term| term.0.unsigned_abs() != 1)
        || relation == Relation::NotEqual
        || total.unsigned_abs() > 1 << 50
    {
        return None;
    }
    let with_sign = |sign| Vec::from_iter(terms.iter().filter(|it| it.0 == sign).map(|it| it.1));
    let (positive, negative) = (with_sign(1), with_sign(-1));
    let origin = knowledge.origin(&[&positive[..], &negative].concat())?;
    let groups = [knowledge.groups(&positive), knowledge.groups(&negative)].concat();
    let is_short_equation = relation == Relation::Equal && (3..=SHORT).contains(&terms.len());
    let has_holes = |term: &(i64, Var)| knowledge.word(term.1, origin).count_ones() > 2;
    if groups.len() > MAX_GROUPS
        || (groups.len() == terms.len() && !(is_short_equation && terms.iter().all(has_holes)))
    {
        return None;
    }
    let most = total - origin * positive.len() as i64 + (origin + 63) * negative.len() as i64;
    let ends = groups.iter().scan(0, |end, group| {
        *end += group.len();
        Some(*end)
    });
    let sum = DistinctSum {
        ends: ends.collect(),
        first_negative: positive.len(),
        least: if relation == Relation::Equal { most } else { -1 << 52 },
        most,
    };
    let xs = groups.concat();
    let values = xs.iter().fold(0, |all, &x| all | knowledge.word(x, origin));
    let is_cage = groups.len() == 1 && negative.is_empty() && relation == Relation::Equal;
    let is_narrow = values.ilog2() < NARROW;
    let sieve = if is_cage && is_narrow && terms.len() <= subsets::MAX_SIZE {
        Sieve::new(xs, origin, move |words| sift_cage(words, most))
    } else if terms.len() <= SHORT {
        Sieve::new(xs, origin, move |words| sum.sift::<SHORT, SHORT>(words))
    } else {
        Sieve::new(xs, origin, move |words| sum.sift::<MAX_TERMS, MAX_GROUPS>(words))
    };
    let sieve = sieve.spending(8 * terms.len());
    Some(if is_narrow { sieve } else { sieve.optional() })
}

/// The terms that are not fixed, and their places among all.
struct OpenTerms<const N: usize> {
    words: [u64; N],
    places: [u8; N],
    count: usize,
}

impl<const N: usize> OpenTerms<N> {
    #[inline]
    fn new() -> Self {
        OpenTerms { words: [0; N], places: [0; N], count: 0 }
    }

    /// Takes in a group's terms, without the values of its fixed ones. Returns the sum of those, and
    /// the values of the rest.
    #[inline]
    fn add(&mut self, terms: impl Iterator<Item = (usize, u64)>) -> Option<(i64, u64)> {
        let (first, mut taken, mut sum) = (self.count, 0, 0);
        for (place, word) in terms {
            let is_fixed = word & (word - 1) == 0;
            taken |= if is_fixed { word } else { 0 };
            sum += if is_fixed { word.trailing_zeros() } else { 0 };
            (self.words[self.count % N], self.places[self.count % N]) = (word, place as u8);
            self.count += usize::from(!is_fixed);
        }
        let (mut values, mut has_empty) = (0, false);
        for word in &mut self.words[first..self.count] {
            *word &= !taken;
            values |= *word;
            has_empty |= *word == 0;
        }
        if has_empty { None } else { Some((sum.into(), values)) }
    }
}

fn sift_cage(words: &mut [u64], total: i64) -> Option<u64> {
    let mut open = OpenTerms::<{ subsets::MAX_SIZE }>::new();
    let (fixed, values) = open.add(words.iter().copied().enumerate())?;
    let rest = usize::try_from(total - fixed).ok()?;
    if open.count == 0 {
        return if rest == 0 { Some(0) } else { None };
    }
    let required = keep_sets(&mut open.words[..open.count], values, [rest])?;
    for (&word, &place) in open.words[..open.count].iter().zip(&open.places) {
        words[usize::from(place)] = word;
    }
    Some(required)
}

impl DistinctSum {
    #[inline]
    fn upright(&self, place: usize, word: u64) -> u64 {
        if place < self.first_negative { word } else { word.reverse_bits() }
    }

    fn sift<const TERMS: usize, const GROUPS: usize>(&self, words: &mut [u64]) -> Option<u64> {
        let mut open = OpenTerms::<TERMS>::new();
        let (mut groups, mut group_count, mut start) = ([Group::default(); GROUPS], 0, 0);
        // How far the sum may rise above its least, and fall below its greatest.
        let (mut rise, mut fall) = (self.most, -self.least);
        for &end in &self.ends {
            let first = open.count;
            let (fixed, values) =
                open.add((start..end).map(|at| (at, self.upright(at, words[at]))))?;
            let group = Group::new(first..open.count, values, &open.words)?;
            rise -= fixed + group.least();
            fall += fixed + group.least() + group.range();
            groups[group_count] = group;
            group_count += usize::from(open.count > first);
            start = end;
        }
        if rise < 0 || fall < 0 {
            return None;
        }
        let (groups, mut allowed) = (&groups[..group_count], [0; GROUPS]);
        let is_exact = self.least == self.most && rise < 64 && open.count <= FEW_OPEN;
        if is_exact {
            allowed_totals(&open.words, groups, rise, &mut allowed)?;
        }
        let mut required = 0;
        for (group, &exact) in groups.iter().zip(&allowed) {
            let totals =
                if is_exact { exact } else { span(group.range() - fall, rise.min(group.range())) };
            let own = &mut open.words[group.places()];
            let has_few = totals.count_ones() <= FEW_TOTALS || is_exact && own.len() == 2;
            if is_exact && own.len() == 1 {
                own[0] &= totals << group.least();
            } else if own.len() > 1 && has_few && group.has_sets() {
                let first = open.places[group.places().start];
                required |= self.upright(first.into(), group.keep_totals(own, totals)?);
            } else {
                group.keep_within(own, rise, fall);
            }
        }
        for (&word, &place) in open.words[..open.count].iter().zip(&open.places) {
            words[usize::from(place)] = self.upright(place.into(), word);
        }
        Some(required)
    }
}

/// For each group, those of its totals with which the others can make the sum rise by `rise` in all.
#[inline]
fn allowed_totals<const GROUPS: usize>(
    words: &[u64],
    groups: &[Group],
    rise: i64,
    allowed: &mut [u64; GROUPS],
) -> Option<()> {
    let (mut before, mut reached) = ([0; GROUPS], 1u64);
    for (at, group) in groups.iter().enumerate() {
        (before[at], allowed[at]) = (reached, group.totals(&words[group.places()]));
        reached = Ones(allowed[at]).fold(0, |next, total| next | reached << total);
    }
    reached &= 1 << rise;
    if reached == 0 {
        return None;
    }
    for at in (0..groups.len()).rev() {
        let mut earlier = 0;
        for total in Ones(allowed[at]) {
            let sums = reached >> total & before[at];
            allowed[at] ^= u64::from(sums == 0) << total;
            earlier |= sums;
        }
        reached = earlier;
    }
    Some(())
}
