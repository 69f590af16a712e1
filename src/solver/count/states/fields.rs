//! Shares out the bits of a state. Those that are not in use are always 0.

use std::ops::Range;

/// Some bits within one word. The default has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    /// In place.
    pub mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn of(self, state: &[u64]) -> u64 {
        (state[self.word] & self.mask) >> self.shift
    }
}

/// The bits that are in use.
#[derive(Clone)]
pub(super) struct Fields(pub Vec<u64>);

impl Fields {
    /// The first room for up to 32 bits.
    pub fn take(&mut self, bits: u32) -> Field {
        let fit = |(word, &used): (usize, &u64)| {
            let starts = (0..bits).fold(!0, |starts, by| starts & !used >> by);
            (starts != 0).then(|| (word, starts.trailing_zeros()))
        };
        let (word, shift) = self.0.iter().enumerate().find_map(fit).unwrap_or((self.0.len(), 0));
        self.0.resize(self.0.len().max(word + 1), 0);
        let mask = ((1 << bits) - 1) << shift;
        self.0[word] |= mask;
        Field { word, shift, mask }
    }

    pub fn give_back(&mut self, field: Field) {
        self.0[field.word] &= !field.mask;
    }

    pub fn take_words(&mut self, count: usize) -> Range<usize> {
        let is_free = |&start: &usize| self.0[start..].iter().take(count).all(|&used| used == 0);
        let start = (0..self.0.len()).find(is_free).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(start + count), 0);
        self.0[start..][..count].fill(!0);
        start..start + count
    }
}
