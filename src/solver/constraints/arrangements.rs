//! What variables that all differ can be, given the sets of values that they may take between them.
//!
//! For up to six variables it is exact. It hands out a set's values one by one, and keeps each set of
//! variables that could have taken them so far, as one bit of a word. A pass in each direction shows
//! which variable can take which value. For more variables it only asks that each has some value.

use crate::solver::engine::bits::Ones;

const MAX_EXACT: usize = 6;

/// For each variable, the sets of variables that do not have it.
const WITHOUT: [u64; MAX_EXACT] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

pub(super) struct Arrangements<'a> {
    words: &'a [u64],
    /// For each variable, the values that it has in some arrangement so far.
    supported: &'a mut [u64],
    /// The values that are in all of them.
    required: u64,
}

impl<'a> Arrangements<'a> {
    /// `supported` has a 0 for each word, and gets the result.
    #[inline]
    pub fn new(words: &'a [u64], supported: &'a mut [u64]) -> Arrangements<'a> {
        Arrangements { words, supported, required: u64::MAX }
    }

    /// The values that every arrangement has, or `None` if there was no arrangement.
    #[inline]
    pub fn required(&self) -> Option<u64> {
        if self.supported.first() == Some(&0) { None } else { Some(self.required) }
    }

    /// Takes in the arrangements of a set that has a value for each variable.
    #[inline]
    pub fn add(&mut self, set: u64) {
        let (mut has_empty, mut news, mut lacking) = (false, self.required & !set, 0);
        for (word, supported) in self.words.iter().zip(&*self.supported) {
            has_empty |= word & set == 0;
            news |= word & set & !supported;
            lacking |= set & !word;
        }
        if has_empty || news == 0 {
            return;
        }
        let is_possible = match self.words.len() {
            _ if lacking == 0 => self.add_roughly(set),
            2 => self.add_exactly::<2>(set),
            3 => self.add_exactly::<3>(set),
            4 => self.add_exactly::<4>(set),
            5 => self.add_exactly::<5>(set),
            6 => self.add_exactly::<6>(set),
            _ => self.add_roughly(set),
        };
        if is_possible {
            self.required &= set;
        }
    }

    fn add_roughly(&mut self, set: u64) -> bool {
        for (word, supported) in self.words.iter().zip(&mut *self.supported) {
            *supported |= word & set;
        }
        true
    }

    /// With `N` known, the loops unroll and have no branches.
    fn add_exactly<const N: usize>(&mut self, set: u64) -> bool {
        let (words, supported) = (&self.words[..N], &mut self.supported[..N]);
        let mut values = Ones(set);
        let values: [usize; N] = std::array::from_fn(|_| values.next().unwrap_or(0));
        // The sets that a variable can join by taking a value.
        let joins = |at: usize, value: usize| WITHOUT[at] & (words[at] >> value & 1).wrapping_neg();
        let (mut before, mut reached) = ([0; N], 1);
        for (turn, &value) in values.iter().enumerate() {
            before[turn] = reached;
            reached = (0..N).fold(0, |next, at| next | (reached & joins(at, value)) << (1 << at));
        }
        if reached == 0 {
            return false;
        }
        for (turn, &value) in values.iter().enumerate().rev() {
            let mut earlier = 0;
            for (at, supported) in supported.iter_mut().enumerate() {
                let sets = reached >> (1 << at) & joins(at, value) & before[turn];
                *supported |= u64::from(sets != 0) << value;
                earlier |= sets;
            }
            reached = earlier;
        }
        true
    }
}
