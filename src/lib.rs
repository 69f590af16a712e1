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

mod alphametic;
pub mod cli;
mod compile;
pub mod constraints;
mod data;
mod diagnostic;
mod engine;
mod error;
mod flatzinc;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod limits;
mod model;
mod partition;
mod pasted;
mod picture;
mod presolve;
mod search;
mod sweep;
mod symbolic;
mod symmetry;
mod syntax;
pub mod testkit;
mod tools;
mod tuning;

pub use compile::{Arguments, Loader, Part, Program, Registry};
pub use diagnostic::Report;
pub use engine::{
    Added, Assignment, Atom, Cell, Conflict, Constraint, Domains, IntSet, Priority, Propagator,
    Relation, Setup, Status, Structure, Var, Wake, Why, whole_scope,
};
pub use error::{Count, Error};
pub use model::{Model, ValueRule, VarRule};
pub use search::{Learning, Order, Outcome, Solutions, Solver, Statistics};

// These shrink the tuning, which other crates cannot reach.
#[cfg(test)]
#[path = "../tests/random/mod.rs"]
mod random;

#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Guide;
