//! A constraint solver for puzzles.
//!
//! Build a [`Model`] in code or load one with a [`Loader`], and hand it to a [`Solver`].
//!
//! ```
//! let program = cpsolve::Loader::new().load_text("var x, y in 1..9; x * y = 12")?;
//! assert_eq!(cpsolve::Solver::new(program.model()).count()?, 4);
//! # Ok::<(), cpsolve::Error>(())
//! ```
//!
//! To add a constraint type, implement [`Constraint`], name it in a [`Registry`], and check it with
//! the [`testkit`].

pub mod cli;
mod formats;
#[cfg(any(test, fuzzing))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzzing;
mod language;
mod output;
mod report;
mod solver;
mod tools;

pub use language::compile::{Arguments, Loader, Part, Program, Registry};
pub use report::diagnostic::Report;
pub use report::error::{Count, Error};
pub use solver::engine::{
    Added, Assignment, Atom, Cell, Conflict, Constraint, Domains, IntSet, Priority, Propagator,
    Relation, Setup, Status, Structure, Var, Wake, Why, whole_scope,
};
pub use solver::model::expression::{Expr, Formula};
pub use solver::model::{Model, ValueRule, VarRule};
pub use solver::run::{Outcome, Solutions, Solver};
pub use solver::search::{Learning, Order, Statistics};
pub use solver::{constraints, testkit};

// These shrink the tuning, which other crates cannot reach.
#[cfg(test)]
#[path = "../tests/random/mod.rs"]
mod random;

#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Guide;
