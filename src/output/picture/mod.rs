//! What a model's `draw` statements make of a puzzle, a solution or anything between.

mod scene;
mod terminal;
mod vector;

pub use scene::Picture;
pub(crate) use scene::{Emphasis, Known};
