//! The built-in constraints. Each uses only the interface that other crates have.

mod all_different;
mod cardinality;
mod circuit;
mod clause;
mod conditional;
mod connected;
mod element;
mod inverse;
mod lex;
mod linear;
mod maximum;
mod member;
mod power;
mod product;
mod regular;
mod scheduling;
mod subcircuit;
mod table;

pub use all_different::{AllDifferent, AllDifferentExcept};
pub use cardinality::Cardinality;
pub use circuit::Circuit;
pub use clause::Clause;
pub(crate) use conditional::{Conditional, Negation};
pub use connected::Connected;
pub use element::Element;
pub use inverse::Inverse;
pub use lex::Lex;
pub use linear::Linear;
pub use maximum::Maximum;
pub use member::Member;
pub(crate) use power::Power;
pub use product::Product;
pub use regular::Regular;
pub(crate) use scheduling::OneAtATime;
pub use scheduling::{Cumulative, NoOverlap, NoOverlap2d};
pub(crate) use subcircuit::Subcircuit;
pub use table::Table;

use super::engine::IntSet;
use crate::report::error::Error;

/// Each side is a description of a list, and its length.
fn same_length(a: (&str, usize), b: (&str, usize)) -> Result<(), Error> {
    if a.1 == b.1 {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{} and {} must have the same length, not {} and {}",
        a.0, b.0, a.1, b.1
    )))
}

/// The `length` indices from `first`.
fn indices(first: i64, length: usize) -> IntSet {
    (0..length as i64).filter_map(|position| first.checked_add(position)).collect()
}

/// Where an index lies among the `length` from `first`.
fn position(index: i64, first: i64, length: usize) -> Option<usize> {
    usize::try_from(index.checked_sub(first)?).ok().filter(|&position| position < length)
}
