//! Compiles the built-in constraints as part of another crate, so they can use only the public API.
#![allow(unused, missing_docs)]

#[path = "../src/solver/constraints/mod.rs"]
pub mod constraints;

mod solver {
    pub use cpsolve as engine;
    pub use cpsolve::testkit;

    pub use crate::constraints;
}

use cpsolve as report;

fn main() {}
