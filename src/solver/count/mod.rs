//! Ways to count solutions without visiting each.

pub(crate) mod parts;
pub(crate) mod sweep;
pub(crate) mod symmetry;
