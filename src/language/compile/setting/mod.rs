//! What the tools for setters need of a model: its clues, and its rules kept apart.

pub(super) mod board;
pub(super) mod claims;
pub(super) mod clues;
pub(super) mod turning;
