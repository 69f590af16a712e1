//! Expressions over variables, and their one lowering into a model. The language, FlatZinc and
//! Rust programs all build them.
//!
//! A [`Graph`] holds each distinct subexpression once, simplified by the ranges of its parts. Every
//! operation in it is total: the compiler keeps track of undefined values beside it. A node becomes
//! a variable or a constraint only when something that is required needs it, so an expression that
//! is merely shown costs the solver nothing and may be of any size.

mod conditions;
mod conjuncts;
mod digits;
mod directness;
mod evaluate;
mod expr;
mod graph;
mod lower_conditions;
mod lower_numbers;
mod numbers;
mod numeric;
mod saturation;
mod sum;
mod tabulate;

pub(crate) use conjuncts::Conjunct;
pub(crate) use evaluate::Evaluator;
pub use expr::{Expr, Formula};
pub(crate) use graph::{Condition, Graph, Numeric, Operation, Test, TooWide};
pub(crate) use sum::{Sum, Term, abridged, bits, floor_div_mod};
