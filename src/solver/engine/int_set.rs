//! Constant sets of integers, kept as ranges.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A set of integers, such as a variable's first domain. Cloning is cheap.
///
/// Make one from a range (`(1..=9).into()`) or by collecting values.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct IntSet {
    /// Inclusive, ascending, and neither overlapping nor adjacent.
    ranges: Arc<[(i64, i64)]>,
}

impl IntSet {
    /// The value with `rank` others below it. There must be more than `rank` values.
    pub(crate) fn nth(&self, mut rank: u128) -> i64 {
        for &(low, high) in self.ranges() {
            match rank.checked_sub(u128::from(high.abs_diff(low)) + 1) {
                Some(rest) => rank = rest,
                None => return low.wrapping_add_unsigned(rank as u64),
            }
        }
        unreachable!("the rank is below the length")
    }

    pub(crate) fn from_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> IntSet {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        IntSet { ranges: ranges.into() }
    }

    /// The set as ascending inclusive ranges, with a gap between each and the next.
    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.ranges
    }

    /// Whether `value` is in the set.
    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        match *self.ranges() {
            [(low, high)] => low <= value && value <= high,
            _ => self.at_or_above(value) == Some(value),
        }
    }

    /// The members in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = i64> + '_ {
        self.ranges.iter().flat_map(|&(low, high)| low..=high)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub(crate) fn len(&self) -> u128 {
        self.ranges.iter().map(|&(low, high)| u128::from(high.abs_diff(low)) + 1).sum()
    }

    /// The least and greatest members.
    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.ranges.first()?.0, self.ranges.last()?.1))
    }

    pub(crate) fn at_or_above(&self, value: i64) -> Option<i64> {
        let next = self.ranges.partition_point(|range| range.1 < value);
        self.ranges.get(next).map(|range| range.0.max(value))
    }

    /// The stretches of non-members between the least and greatest members.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.ranges.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1))
    }

    pub(crate) fn complement(&self) -> IntSet {
        let Some((low, high)) = self.bounds() else { return (i64::MIN..=i64::MAX).into() };
        let below = low.checked_sub(1).map(|end| (i64::MIN, end));
        let above = high.checked_add(1).map(|start| (start, i64::MAX));
        IntSet::from_ranges(below.into_iter().chain(self.gaps()).chain(above))
    }

    pub(crate) fn intersection(&self, other: &IntSet) -> IntSet {
        IntSet::from_ranges(self.ranges.iter().flat_map(|&(low, high)| {
            let first = other.ranges.partition_point(|range| range.1 < low);
            let overlapping = other.ranges[first..].iter().take_while(move |range| range.0 <= high);
            overlapping.map(move |range| (range.0.max(low), range.1.min(high)))
        }))
    }

    /// The values `sign * v + shift` that fit in 64 bits, for a `sign` of 1 or -1.
    pub(crate) fn mapped(&self, sign: i64, shift: i128) -> IntSet {
        if (sign, shift) == (1, 0) {
            return self.clone();
        }
        IntSet::from_ranges(self.ranges.iter().filter_map(|&(low, high)| {
            let [a, b] = [low, high].map(|end| i128::from(sign) * i128::from(end) + shift);
            let low = i64::try_from(a.min(b).max(i64::MIN.into())).ok()?;
            let high = i64::try_from(a.max(b).min(i64::MAX.into())).ok()?;
            Some((low, high))
        }))
    }
}

impl From<RangeInclusive<i64>> for IntSet {
    fn from(range: RangeInclusive<i64>) -> IntSet {
        let (low, high) = range.into_inner();
        IntSet { ranges: if low <= high { [(low, high)].into() } else { [].into() } }
    }
}

impl<const N: usize> From<[i64; N]> for IntSet {
    fn from(values: [i64; N]) -> IntSet {
        values.into_iter().collect()
    }
}

impl FromIterator<i64> for IntSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> IntSet {
        IntSet::from_ranges(values.into_iter().map(|value| (value, value)))
    }
}

impl fmt::Debug for IntSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.ranges.iter().map(|&(low, high)| {
            if low == high { low.to_string() } else { format!("{low}..{high}") }
        });
        write!(f, "{{{}}}", parts.collect::<Vec<_>>().join(", "))
    }
}
