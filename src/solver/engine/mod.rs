//! The propagation engine: domains, propagators, clauses and conflict analysis.
//!
//! One engine serves both ways to search. In the *plain* mode it only changes domains. In the
//! *learning* mode it also puts each change on a trail with its reason, and can turn a failure into a clause.
//! It makes no decisions of its own, and never reads a clock: it pauses after a given amount of
//! work, so that its caller can.

mod analysis;
mod ancestry;
mod assignment;
mod audit;
pub mod bits;
mod changes;
mod clauses;
mod constraint;
mod cycles;
mod differences;
mod domains;
mod fence;
mod filter;
mod fingerprint;
mod inequality;
mod inspect;
mod int_set;
mod kernel;
mod knowledge;
mod link;
mod literals;
mod model_id;
mod nogood;
mod outside;
mod pacing;
mod precedences;
mod propagation;
mod propagator;
mod queue;
mod reader;
mod reasons;
mod sieve;
mod sifted;
mod sifting;
mod space;
mod store;
mod structure;
mod trail;
mod var;
mod why;
mod within;

pub use assignment::Assignment;
pub(crate) use audit::Point;
pub use constraint::{Added, Constraint, Setup};
pub use domains::{Cell, Conflict, Domains};
pub use fingerprint::Fingerprint;
pub(crate) use inequality::Quantity;
pub use int_set::IntSet;
pub(crate) use kernel::Kernel;
pub(crate) use knowledge::Differing;
pub use knowledge::Knowledge;
pub(crate) use model_id::ModelId;
pub(crate) use nogood::Nogood;
pub(crate) use outside::Outside;
pub(crate) use propagation::Engine;
pub use propagator::{Priority, Propagator, Status, Wake};
pub use reader::{Reader, Reading, Tie};
pub use sieve::Sieve;
pub(crate) use sifted::Sifted;
pub(crate) use space::{Propagation, Space};
pub use structure::{Relation, Structure};
pub use var::{Atom, Var};
pub use why::{Why, whole_scope};
