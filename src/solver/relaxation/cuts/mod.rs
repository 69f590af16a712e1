//! Rows that every solution satisfies and the simplex's point does not.

mod cliques;
mod rounding;
mod subtours;

pub(super) use cliques::Conflicts;
pub(super) use rounding::Rounding;
pub(super) use subtours::Network;

/// Whether a value is far enough from a whole number to tell.
pub(super) fn is_fractional(value: f64) -> bool {
    (value - value.round()).abs() > 1e-5 + 1e-12 * value.abs()
}
