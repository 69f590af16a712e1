//! Rows that every solution satisfies and the simplex's point does not.

mod cliques;
mod rounding;
mod subtours;

pub(super) use cliques::Conflicts;
pub(super) use rounding::Rounding;
pub(super) use subtours::Network;
