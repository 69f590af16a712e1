//! Variables, constraints and an objective, and the expressions that become them.

pub(crate) mod expression;
mod problem;

pub use problem::{Model, ValueRule, VarRule};
pub(crate) use problem::{Objective, Phase, Restarts};
