//! Linear arithmetic over the integers, in time that grows with the digits of the numbers.
//!
//! The integer solutions of some equations are a *lattice*: one point, plus any whole multiples of
//! some vectors. Inequalities cut a *polytope* out of it. All numbers here are exact.

mod barvinok;
mod dictionary;
mod equations;
mod reduction;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use barvinok::PointCount;
pub(crate) use dictionary::Dictionary;
pub(crate) use equations::Lattice;
pub(crate) use vector::Vector;
