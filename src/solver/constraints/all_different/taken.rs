//! All-different's reader. Its residue is the values that are taken, of those that a later variable
//! could still have.

use rustc_hash::FxHashSet;

use crate::solver::engine::{Reader, Reading, Tie};

/// With more values than this, a count is better off keeping each variable's own.
const MAX_VALUES: usize = 1_024;

/// The values of the first `count` places, in order. Each has a bit.
struct Bits(Vec<i64>);

impl Bits {
    fn new(count: usize, reading: &Reading) -> Option<Bits> {
        let mut values = FxHashSet::default();
        for value in (0..count).flat_map(|place| reading.domain(place).iter()) {
            values.insert(value);
            if values.len() > MAX_VALUES {
                return None;
            }
        }
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        Some(Bits(values))
    }

    /// Most often the values have no gaps.
    #[inline]
    fn of(&self, value: i64) -> usize {
        match value.abs_diff(self.0[0]) as usize {
            bit if self.0.get(bit) == Some(&value) => bit,
            _ => self.0.partition_point(|&other| other < value),
        }
    }
}

/// For the first `count` places, among which only `except` may repeat.
pub(super) fn reader(count: usize, except: Option<i64>, reading: &Reading) -> Option<Reader> {
    let bits = Bits::new(count, reading)?;
    let words = bits.0.len().div_ceil(64);
    // For each turn, the values of the later ones, and how many of those they can do without. That
    // needs no check while they have all the values that there are.
    let (mut futures, mut future, mut needed) = (Vec::new(), vec![0u64; words], 0);
    for &place in reading.order().iter().rev() {
        let size: usize = future.iter().map(|word| word.count_ones() as usize).sum();
        let spare = (size < bits.0.len()).then_some(size as i64 - needed);
        futures.push((place < count).then(|| (future.clone(), spare)));
        let values = || reading.domain(place).iter().filter(|_| place < count);
        values().map(|value| bits.of(value)).for_each(|bit| future[bit / 64] |= 1 << (bit % 64));
        needed += i64::from(place < count && values().all(|value| Some(value) != except));
    }
    futures.reverse();
    Some(Reader::new(words, move |turn, value, taken| {
        let Some((future, spare)) = &futures[turn] else { return true };
        let bit = bits.of(value);
        if taken[bit / 64] >> (bit % 64) & 1 == 1 {
            return false;
        }
        taken[bit / 64] |= u64::from(Some(value) != except) << (bit % 64);
        spare.is_none_or(|spare| {
            taken.iter_mut().zip(future).for_each(|(taken, future)| *taken &= future);
            taken.iter().map(|word| i64::from(word.count_ones())).sum::<i64>() <= spare
        })
    }))
}

/// Each value ties the places that may have it. Values of the same places are one tie.
pub(super) fn ties(count: usize, reading: &Reading) -> Vec<Tie> {
    let Some(bits) = Bits::new(count, reading) else {
        return vec![Tie::new(0..count, f64::INFINITY)];
    };
    let mut owners = vec![Vec::new(); bits.0.len()];
    for place in (0..count).filter(|&place| reading.value(place).is_none()) {
        reading.domain(place).iter().for_each(|value| owners[bits.of(value)].push(place));
    }
    owners.sort_unstable();
    let tie =
        |alike: &[Vec<usize>]| Tie::new(alike[0].iter().copied(), (alike.len() as f64).exp2());
    owners.chunk_by(|a, b| a == b).map(tie).collect()
}
