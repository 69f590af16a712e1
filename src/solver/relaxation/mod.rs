//! A linear relaxation of the model, which bounds the cost, prunes by reduced costs and steers the
//! learning search.
//!
//! Floating point only suggests multiples of the rows. They are rounded, and the rows are added up
//! exactly, into an inequality that prunes and explains like any other. A numerical slip can cost
//! time, and never an answer.

mod bounding;
mod branching;
mod cuts;
mod encoding;
mod programme;
mod row;
mod separation;
mod simplex;
mod translation;
mod trust;

pub(crate) use bounding::Relaxation;
pub(crate) use trust::trust;
