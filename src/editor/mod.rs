//! What an editor needs to know of a model: its mistakes, and the meaning of its names.
//!
//! The language server and the playground are both built on a [`Document`].

mod answers;
mod document;
mod manual;
mod names;
mod problems;

pub use answers::{Meaning, Signature};
pub use document::{Document, Place, Position};
pub use names::Role;
pub use problems::Problem;
