//! The built-in constraints. Each uses only the interface that other crates have.

mod all_different;
mod clause;
mod conditional;
mod element;
mod linear;
mod maximum;
mod member;
mod product;
mod table;

pub use all_different::AllDifferent;
pub use clause::Clause;
pub(crate) use conditional::{Conditional, Negation};
pub use element::Element;
pub use linear::Linear;
pub use maximum::Maximum;
pub use member::Member;
pub use product::Product;
pub use table::Table;

use crate::Error;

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
