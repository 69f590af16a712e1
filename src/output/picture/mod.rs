//! What a model's `draw` statements make of a puzzle, a solution or anything between.

#[cfg(feature = "playground")]
mod editing;
mod pencil;
mod scene;
mod terminal;
mod vector;

pub(crate) use pencil::Candidate;
pub use scene::Picture;
pub(crate) use scene::{Emphasis, Known};
