//! Variables, constraints and an objective, and the expressions that become them.

mod claims;
mod expression;
mod objective;
mod problem;

pub(crate) use claims::Auditor;
pub(crate) use expression::{
    Condition, Conjunct, Evaluator, Graph, Numeric, Operation, Sum, Term, Test, TooWide, abridged,
    bits, floor_div_mod,
};
pub use expression::{Expr, Formula};
pub(crate) use objective::Objective;
pub use problem::{Model, ValueRule, VarRule};
pub(crate) use problem::{Phase, Restarts};
