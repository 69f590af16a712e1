//! Ways to count solutions without visiting each, and to list them faster than search does.

mod components;
mod cover;
mod polytopes;
mod states;
mod sweep;
mod symmetry;
mod walker;

pub(crate) use components::{Component, components};
pub(crate) use cover::Cover;
pub(crate) use polytopes::Polytopes;
pub(crate) use states::{Diagram, Progress, StateCount, StatePlan, States};
pub(crate) use sweep::{OrderHint, PlannedSweep};
pub(crate) use symmetry::{Branch, Symmetries};
pub(crate) use walker::Walk;
