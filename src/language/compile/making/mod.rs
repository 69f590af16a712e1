//! The `make` statements, by which a model tells `generate` how its cages, regions and lines come
//! about. Every other command passes over them.
//!
//! What they leave to *chance* is remembered, so that a later compilation can make the same puzzle
//! again, but for a small change near one cell.

mod brief;
pub(super) mod chance;
mod lines;
mod rectangles;
mod regions;
pub(super) mod state;
mod statements;
