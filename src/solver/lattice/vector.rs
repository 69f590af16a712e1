//! Vectors of integers of any size.

use dashu_base::DivEuclid;
use dashu_int::IBig;

pub(crate) type Vector = Vec<IBig>;

pub(super) fn unit(length: usize, at: usize) -> Vector {
    (0..length).map(|place| IBig::from(u8::from(place == at))).collect()
}

pub(super) fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `target -= times * other`.
pub(super) fn subtract(target: &mut [IBig], times: &IBig, other: &[IBig]) {
    for (own, other) in target.iter_mut().zip(other) {
        *own -= times * other;
    }
}

/// The whole number nearest to `a / b`, for a positive `b`.
pub(super) fn nearest(a: &IBig, b: &IBig) -> IBig {
    (a * 2u8 + b).div_euclid(b * 2u8)
}
