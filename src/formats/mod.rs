//! Other ways to state a model: FlatZinc and word sums.

pub(crate) mod alphametic;
pub(crate) mod flatzinc;
