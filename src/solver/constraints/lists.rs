//! What constraints on lists have in common.

use crate::report::Error;
use crate::solver::engine::IntSet;

/// Each side is a description of a list, and its length.
pub(super) fn same_length(a: (&str, usize), b: (&str, usize)) -> Result<(), Error> {
    if a.1 == b.1 {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{} and {} must have the same length, not {} and {}",
        a.0, b.0, a.1, b.1
    )))
}

/// The `length` indices from `first`.
pub(super) fn indices(first: i64, length: usize) -> IntSet {
    (0..length as i64).filter_map(|position| first.checked_add(position)).collect()
}

/// Where an index lies among the `length` from `first`.
pub(super) fn position(index: i64, first: i64, length: usize) -> Option<usize> {
    usize::try_from(index.checked_sub(first)?).ok().filter(|&position| position < length)
}
