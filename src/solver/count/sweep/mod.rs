//! Counts or lists the solutions of sums and all-differents over small domains, with vector
//! instructions.
//!
//! A sweep places the variables in one fixed order, so every node at a given depth does the same
//! work, and hundreds can do it side by side. It prunes less than propagation does, but a node
//! costs about a nanosecond. A count never visits a solution: the last candidates are just counted.
//!
//! A model becomes a `shape`. An order then gives a `schedule`, a `dataflow` and a `program`, which
//! a `machine` runs. A `plan` finds a good order, and says what the count would cost.

mod dataflow;
mod machine;
mod op;
mod plan;
mod planner;
mod program;
mod schedule;
mod shape;
#[cfg(test)]
mod tests;
mod vectors;
mod walk;

pub(crate) use planner::{OrderHint, PlannedSweep};
pub(super) use vectors::{Vectorised, Vectors};
