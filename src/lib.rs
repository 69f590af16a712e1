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
//! To add a constraint type or a function, name it in a [`Registry`]. A constraint type implements
//! [`Constraint`], and is checked with the [`testkit`]. The [`tools`] explain and make puzzles,
//! and the [`editor`] answers questions about a half-typed model.
//!
//! Without its default feature `cli`, the crate has no command line, and compiles for WebAssembly.

// Traces and some of the printing serve the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
pub mod cli;
pub mod editor;
mod formats;
#[cfg(any(test, fuzzing))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzzing;
mod language;
mod output;
#[cfg(feature = "playground")]
mod playground;
#[cfg(feature = "python")]
mod python;
mod report;
mod solver;
pub mod tools;

pub use formats::flatzinc::FlatZinc;
pub use formats::links::Link;
pub use language::compile::{Arguments, Loader, Part, Program, Registry, Template};
pub use language::data::{Disk, Files};
pub use output::Picture;
pub use report::{Count, Error, Report, Stop};
pub use solver::engine::{
    Added, Assignment, Atom, Cell, Conflict, Constraint, Domains, Fingerprint, IntSet, Knowledge,
    Priority, Propagator, Reader, Reading, Relation, Setup, Sieve, Status, Structure, Tie, Var,
    Wake, Why, bits, whole_scope,
};
pub use solver::model::{Expr, Formula, Model, ValueRule, VarRule};
pub use solver::run::{Ending, Event, Outcome, Query, Run, Score, Solutions, Solver, Summary};
pub use solver::search::{Learning, Options, Order, Shard, Statistics};
pub use solver::{constraints, testkit};

// These shrink the tuning, which other crates cannot reach.
#[cfg(test)]
#[path = "../tests/random/mod.rs"]
mod random;

#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Guide;
