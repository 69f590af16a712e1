//! Helpers for sets of up to 64 values held in one word, as [`Domains::window`] gives them.
//!
//! [`Domains::window`]: crate::Domains::window

/// The positions of the set bits, lowest first.
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let position = self.0.trailing_zeros();
            self.0 &= self.0 - 1;
            position as usize
        })
    }
}

/// Moves bits up by `distance`, or down if it is negative. Bits that leave the word are lost.
#[inline]
pub fn shifted(bits: u64, distance: i64) -> u64 {
    // One of the two shifts is out of range and gives 0, which saves a branch.
    let distance = distance.clamp(-64, 64);
    bits.unbounded_shl(distance as u32) | bits.unbounded_shr(-distance as u32)
}

/// The bits from `low` to `high` inclusive, as far as they lie in the word.
#[inline]
pub fn span(low: i64, high: i64) -> u64 {
    shifted(!0, low.max(0)) & shifted(!0, high.clamp(-1, 63) - 63)
}
