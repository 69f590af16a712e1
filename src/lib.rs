//! A constraint solver for puzzles.

mod alphametic;
pub mod cli;
mod compile;
pub mod constraints;
mod data;
mod diagnostic;
mod engine;
mod error;
mod limits;
mod model;
mod presolve;
mod search;
mod symbolic;
mod syntax;
pub mod testkit;

pub use compile::{Arguments, Loader, Program, Registry};
pub use diagnostic::Report;
pub use engine::{
    Added, Assignment, Atom, Cell, Conflict, Constraint, Domains, IntSet, Priority, Propagator,
    Relation, Setup, Status, Structure, Var, Wake, Why, whole_scope,
};
pub use error::{Count, Error};
pub use model::{Model, ValueRule, VarRule};
pub use search::{Learning, Order, Outcome, Solutions, Solver, Statistics};
