//! Solutions as text, JSON and SVG, and a search as a tree.

mod gantt;
mod json;
mod layout;
mod lets;
mod names;
mod page;
mod picture;
mod printing;
pub(crate) mod progress;
mod reading;
pub(crate) mod scores;
mod stencil;
mod svg;
mod text;
mod tree;
mod wishes;

pub use json::Verdict;
pub(crate) use json::{Json, ShardRecord, SolutionRecord, Spaced, SummaryRecord};
pub(crate) use layout::{Look, Printed};
pub(crate) use names::Names;
pub(crate) use page::printable;
pub use picture::Picture;
pub(crate) use picture::{Candidate, Emphasis, Known};
pub(crate) use stencil::Stencil;
pub(crate) use tree::Tree;
