//! From a model to its solutions. Nothing here knows of text, files, signals or terminals.

pub mod constraints;
pub(crate) mod count;
pub(crate) mod engine;
pub(crate) mod lattice;
pub(crate) mod model;
pub(crate) mod partition;
pub(crate) mod presolve;
pub(crate) mod random;
pub(crate) mod relaxation;
pub(crate) mod run;
pub(crate) mod search;
pub mod testkit;
pub(crate) mod threads;
pub(crate) mod tuning;
