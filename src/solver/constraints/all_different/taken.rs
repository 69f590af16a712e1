//! All-different's reader. Its residue is the values that are taken, of those that a later variable
//! could still have.

use rustc_hash::FxHashMap;

use crate::solver::engine::{Reader, Reading, Tie};

/// With more values than this, a count is better off keeping each variable's own.
const MAX_VALUES: usize = 1_024;

/// A bit for each value of the first `count` places.
fn bits(count: usize, reading: &Reading) -> Option<FxHashMap<i64, usize>> {
    let mut bits = FxHashMap::default();
    for value in (0..count).flat_map(|place| reading.domain(place).iter()) {
        let next = bits.len();
        bits.entry(value).or_insert(next);
        (next <= MAX_VALUES).then_some(())?;
    }
    Some(bits)
}

/// For the first `count` places, among which only `except` may repeat.
pub(super) fn reader(count: usize, except: Option<i64>, reading: &Reading) -> Option<Reader> {
    let bits = bits(count, reading)?;
    let words = bits.len().div_ceil(64);
    // For each turn, the values of the later ones, and how many of those they need.
    let (mut futures, mut future, mut needed) = (Vec::new(), vec![0u64; words], 0);
    for &place in reading.order().iter().rev() {
        futures.push((place < count).then(|| (future.clone(), needed)));
        let values = || reading.domain(place).iter().filter(|_| place < count);
        values().for_each(|value| future[bits[&value] / 64] |= 1 << (bits[&value] % 64));
        needed += u32::from(place < count && values().all(|value| Some(value) != except));
    }
    futures.reverse();
    Some(Reader::new(words, move |turn, value, taken| {
        let Some((future, needed)) = &futures[turn] else { return true };
        let (word, bit) =
            (bits[&value] / 64, u64::from(Some(value) != except) << (bits[&value] % 64));
        if taken[word] & bit != 0 {
            return false;
        }
        taken[word] |= bit;
        let mut free = 0;
        for (taken, future) in taken.iter_mut().zip(future) {
            *taken &= future;
            free += (future ^ *taken).count_ones();
        }
        free >= *needed
    }))
}

/// Each value ties the places that may have it. Values of the same places are one tie.
pub(super) fn ties(count: usize, reading: &Reading) -> Vec<Tie> {
    let Some(bits) = bits(count, reading) else { return vec![Tie::new(0..count, f64::INFINITY)] };
    let mut owners = vec![Vec::new(); bits.len()];
    for place in (0..count).filter(|&place| reading.value(place).is_none()) {
        reading.domain(place).iter().for_each(|value| owners[bits[&value]].push(place));
    }
    owners.sort_unstable();
    let tie =
        |alike: &[Vec<usize>]| Tie::new(alike[0].iter().copied(), (alike.len() as f64).exp2());
    owners.chunk_by(|a, b| a == b).map(tie).collect()
}
