//! The operations on columns. A column holds one word for each node of a batch.
//!
//! Each is a plain loop without branches, which the compiler turns into vector instructions. The
//! lanes of nodes that have already failed hold garbage, so all arithmetic wraps.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

/// What to compute from up to three columns `a`, `b` and `c`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// The same word in every lane.
    Constant(u64),
    /// The lowest bit of `a`.
    Lowest,
    /// `a` without its lowest bit.
    Rest,
    /// The position of the one bit of `a`.
    Position,
    /// `a + factor * b`.
    AddScaled(i64),
    /// `a | b << shift`.
    Mark(u32),
    /// `a & !(b >> shift)`.
    Exclude(u32),
    /// `a`, or nothing where `b` is empty.
    Gate,
    /// The bits of `a` in the opposite order.
    Reverse,
    /// The bits of `a` that are in `b` once that is moved up by `offset ± c`. If `b` was reversed,
    /// its top bit counts as bit 0.
    Pair { offset: i64, is_negated: bool, is_reversed: bool },
    /// The bits of `a` whose position times `scale` lies from `least ± b` to `most ± b`, or the
    /// other bits.
    Window { scale: i64, least: i64, most: i64, is_negated: bool, is_inverted: bool },
}

/// A word of 32 or 64 bits, which is a set of positions or a signed number.
pub(super) trait Lane:
    bytemuck::Pod
    + Eq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    const BITS: i64;
    fn of(number: i64) -> Self;
    fn bits(self) -> u64;
    /// Shifts give 0 if the distance is negative or too far.
    fn up(self, distance: Self) -> Self;
    fn down(self, distance: Self) -> Self;
    /// All ones if the number is negative, and otherwise 0.
    fn sign(self) -> Self;
    fn reverse(self) -> Self;
    fn position(self) -> Self;
    fn ones(self) -> u32;
}

macro_rules! lane {
    ($word:ty, $signed:ty, $position:expr) => {
        impl Lane for Wrapping<$word> {
            const BITS: i64 = <$word>::BITS as i64;
            #[inline(always)]
            fn of(number: i64) -> Self {
                Wrapping(number as $word)
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                self.0 as u64
            }
            #[inline(always)]
            fn up(self, distance: Self) -> Self {
                Wrapping(if distance.0 < <$word>::BITS.into() { self.0 << distance.0 } else { 0 })
            }
            #[inline(always)]
            fn down(self, distance: Self) -> Self {
                Wrapping(if distance.0 < <$word>::BITS.into() { self.0 >> distance.0 } else { 0 })
            }
            #[inline(always)]
            fn sign(self) -> Self {
                Wrapping((self.0 as $signed >> (<$word>::BITS - 1)) as $word)
            }
            #[inline(always)]
            fn reverse(self) -> Self {
                self.reverse_bits()
            }
            #[inline(always)]
            fn position(self) -> Self {
                Wrapping($position(self.0))
            }
            #[inline(always)]
            fn ones(self) -> u32 {
                self.0.count_ones()
            }
        }
    };
}

// Every vector unit can convert to a float, whose exponent is the bit's position.
lane!(u32, i32, |bit: u32| ((bit as i32 as f32).to_bits() >> 23 & 0xff).wrapping_sub(127));
lane!(u64, i64, |bit: u64| u64::from(bit.leading_zeros() ^ 63));

/// The positions up to `limit`.
#[inline(always)]
fn up_to<L: Lane>(limit: L) -> L {
    !(L::of(!1).up(limit) | limit.sign())
}

/// The positions whose multiple by `scale` is at most `limit`, by long division.
#[inline(always)]
fn multiples_up_to<L: Lane>(limit: L, scale: L) -> L {
    let (mut rest, mut quotient) = (limit, limit.sign());
    for digit in [32, 16, 8, 4, 2, 1] {
        let step = scale * L::of(digit);
        let fits = !(rest - step).sign();
        (rest, quotient) = (rest - (step & fits), quotient | (L::of(digit) & fits));
    }
    up_to(quotient)
}

#[inline(always)]
fn each<L: Lane>(out: &mut [L], [a, b, c]: [&[L]; 3], f: impl Fn(L, L, L) -> L) {
    for (((out, &a), &b), &c) in out.iter_mut().zip(a).zip(b).zip(c) {
        *out = f(a, b, c);
    }
}

impl Op {
    #[inline(always)]
    pub fn apply<L: Lane>(self, out: &mut [L], from: [&[L]; 3]) {
        let (zero, one) = (L::of(0), L::of(1));
        // `(n ^ flip) - flip` is `n` or `-n`.
        let flip = |is_set: bool| L::of(-i64::from(is_set));
        match self {
            Op::Constant(word) => out.fill(L::of(word as i64)),
            Op::Lowest => each(out, from, |a, _, _| a & -a),
            Op::Rest => each(out, from, |a, _, _| a & (a - one)),
            Op::Position => each(out, from, |a, _, _| a.position()),
            Op::AddScaled(1) => each(out, from, |a, b, _| a + b),
            Op::AddScaled(-1) => each(out, from, |a, b, _| a - b),
            Op::AddScaled(factor) => each(out, from, |a, b, _| a + b * L::of(factor)),
            Op::Mark(shift) => {
                let shift = L::of(i64::from(shift) % L::BITS);
                each(out, from, |a, b, _| a | b.up(shift))
            }
            Op::Exclude(shift) => {
                let shift = L::of(i64::from(shift) % L::BITS);
                each(out, from, |a, b, _| a & !b.down(shift))
            }
            Op::Gate => each(out, from, |a, b, _| if b == zero { zero } else { a }),
            Op::Reverse => each(out, from, |a, _, _| a.reverse()),
            Op::Pair { offset, is_negated, is_reversed } => {
                let flip = flip(is_negated);
                let offset = L::of(offset - i64::from(is_reversed) * (L::BITS - 1)) - flip;
                each(out, from, |a, b, c| {
                    let distance = (c ^ flip) + offset;
                    a & (b.up(distance) | b.down(-distance))
                })
            }
            Op::Window { scale, least, most, is_negated, is_inverted } => {
                let (flip, invert) = (flip(is_negated), flip(is_inverted));
                let (under, top) = (L::of(least - 1) - flip, L::of(most) - flip);
                match scale {
                    1 if least == most => {
                        each(out, from, |a, b, _| a & (one.up((b ^ flip) + top) ^ invert))
                    }
                    1 => each(out, from, |a, b, _| {
                        a & ((up_to((b ^ flip) + top) & !up_to((b ^ flip) + under)) ^ invert)
                    }),
                    _ => each(out, from, |a, b, _| {
                        let inside = multiples_up_to((b ^ flip) + top, L::of(scale))
                            & !multiples_up_to((b ^ flip) + under, L::of(scale));
                        a & (inside ^ invert)
                    }),
                }
            }
        }
    }
}
