//! Ways to count solutions without visiting each.

mod components;
mod sweep;
mod symmetry;

pub(crate) use components::{Component, components};
pub(crate) use sweep::{Sweep, SweepPlan};
pub(crate) use symmetry::{Branch, Symmetries};
