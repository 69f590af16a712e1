//! Other ways to state a model: FlatZinc, word sums, and the links that setters share.

pub(crate) mod alphametic;
pub(crate) mod flatzinc;
pub(crate) mod links;
