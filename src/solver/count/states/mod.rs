//! Counts by states: dynamic programming over the variables, one layer at a time.
//!
//! Once some variables have values, the rest of the problem depends only on the residues of the
//! constraints that are part read. Those residues are a *state*. Equal states are merged, and their
//! counts added. Where the unread variables fall into independent parts, each is counted by itself
//! and cached, as in AND/OR search (Dechter and Mateescu, 2007).
//!
//! Helpers are handled by the subset construction: a state is the set of all the residues that some
//! values of them could leave, so they never tell two solutions apart.
//!
//! A model becomes a `network`. A `plan` takes the best of some `orders`, as a `tree` of parts, and
//! becomes a `program`. A `pass` runs that on each `layer`, and may keep a `diagram` of all the
//! solutions.

mod automaton;
mod definitions;
mod diagram;
mod expansion;
mod fields;
mod layer;
mod network;
mod orders;
mod pass;
mod plan;
mod program;
mod rewriting;
mod step;
mod tree;
mod union;
mod worker;

pub(crate) use diagram::Diagram;
pub(crate) use pass::{Progress, States};
pub(crate) use plan::StatePlan;
pub(crate) use worker::StateCount;
