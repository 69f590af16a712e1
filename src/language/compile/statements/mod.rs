//! Runs statements: declarations, loops, constraints and pictures.

pub(super) mod declarations;
pub(super) mod drawing;
pub(super) mod figure;
pub(super) mod idle;
mod libraries;
pub(super) mod loops;
mod objectives;
pub(super) mod slips;
pub(super) mod statement;
