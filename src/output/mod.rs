//! Solutions as text, JSON and SVG, and a search as a tree.

mod json;
mod svg;
mod text;
mod tree;

pub(crate) use svg::svg;
pub(crate) use text::Look;
pub(crate) use tree::Tree;
