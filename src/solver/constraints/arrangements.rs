//! What variables that all differ can be, given the sets of values that they may take between them.
//!
//! For up to five variables it is exact. It hands out a set's values one by one, and keeps each set of
//! variables that could have taken them so far, as one bit of a number. A pass in each direction shows
//! which variable can take which value. For more variables it only asks that each has some value.

use std::array::from_fn;

const MAX_EXACT: usize = 5;
const MAX_SETS: usize = 64;

/// For each variable, the sets of variables that do not have it.
const WITHOUT: [u32; MAX_EXACT] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

/// So many sets of values go side by side, which the compiler turns into vector instructions.
const LANES: usize = 4;
type Lanes = [u32; LANES];

#[inline(always)]
fn each(a: Lanes, b: Lanes, operation: impl Fn(u32, u32) -> u32) -> Lanes {
    [operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])]
}

#[inline(always)]
fn and(a: Lanes, b: Lanes) -> Lanes {
    each(a, b, |a, b| a & b)
}

#[inline(always)]
fn or(a: Lanes, b: Lanes) -> Lanes {
    each(a, b, |a, b| a | b)
}

/// `values` in the lanes where `test` is not 0.
#[inline(always)]
fn when(test: Lanes, values: Lanes) -> Lanes {
    each(test, values, |test, value| if test == 0 { 0 } else { value })
}

/// Up to 64 sets of values, each with a value for every variable.
///
/// Bit `i` of a set is bit `lowest + i` of a word.
pub(super) struct Sets {
    lowest: u32,
    /// Those after the first `count` are empty, and so have no arrangement.
    sets: [u32; MAX_SETS + LANES],
    count: usize,
}

impl Sets {
    #[inline]
    pub fn new(lowest: u32) -> Sets {
        Sets { lowest, sets: [0; _], count: 0 }
    }

    /// It has no branch, since which sets fit is hard to predict.
    #[inline]
    pub fn add_if(&mut self, fits: bool, set: u32) {
        self.sets[self.count] = if fits { set } else { 0 };
        self.count += usize::from(fits);
    }

    /// Keeps the values that each word has in some arrangement of some set. Returns the values that are in
    /// all of those, or `None` if there is none.
    #[inline]
    pub fn keep_arranged(&self, words: &mut [u64]) -> Option<u64> {
        let required = match words.len() {
            2 => self.keep_exactly::<2>(words),
            3 => self.keep_exactly::<3>(words),
            4 => self.keep_exactly::<4>(words),
            5 => self.keep_exactly::<5>(words),
            _ => self.keep_roughly(words),
        };
        if words.first() == Some(&0) { None } else { Some(u64::from(required) << self.lowest) }
    }

    fn keep_roughly(&self, words: &mut [u64]) -> u32 {
        let (mut supported, mut required) = (0, u32::MAX);
        for &set in &self.sets[..self.count] {
            let fits = words
                .iter()
                .fold(true, |all, word| all & ((word >> self.lowest) as u32 & set != 0));
            supported |= if fits { set } else { 0 };
            required &= if fits { set } else { u32::MAX };
        }
        words.iter_mut().for_each(|word| *word &= u64::from(supported) << self.lowest);
        required
    }

    /// With `N` known, the loops unroll and have no branches.
    #[inline(never)]
    fn keep_exactly<const N: usize>(&self, words: &mut [u64]) -> u32 {
        let domains: [Lanes; N] = from_fn(|at| [(words[at] >> self.lowest) as u32; LANES]);
        let (mut supported, mut lacking) = ([[0; LANES]; N], [0; LANES]);
        for &sets in &self.sets.as_chunks().0[..self.count.div_ceil(LANES)] {
            let (mut values, mut before) = ([[0; LANES]; N], [[0; LANES]; N]);
            // The sets of variables that one can join by taking a value.
            let joins =
                |at: usize, value: Lanes| when(and(domains[at], value), [WITHOUT[at]; LANES]);
            let (mut rest, mut reached) = (sets, [1; LANES]);
            for turn in 0..N {
                values[turn] = each(rest, rest, |rest, _| rest & rest.wrapping_neg());
                rest = each(rest, values[turn], |rest, value| rest ^ value);
                before[turn] = std::mem::take(&mut reached);
                for at in 0..N {
                    let joined = and(before[turn], joins(at, values[turn]));
                    reached = each(reached, joined, |all, joined| all | joined << (1 << at));
                }
            }
            lacking = or(lacking, when(reached, each(sets, sets, |set, _| !set)));
            for turn in (0..N).rev() {
                let after = std::mem::take(&mut reached);
                for (at, supported) in supported.iter_mut().enumerate() {
                    let joined = and(before[turn], joins(at, values[turn]));
                    let used = each(after, joined, |after, joined| after >> (1 << at) & joined);
                    *supported = or(*supported, when(used, values[turn]));
                    reached = or(reached, used);
                }
            }
        }
        let any = |lanes: Lanes| lanes.into_iter().fold(0, |all, lane| all | lane);
        for (word, supported) in words.iter_mut().zip(supported) {
            *word = u64::from(any(supported)) << self.lowest;
        }
        !any(lacking)
    }
}
