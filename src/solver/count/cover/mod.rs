//! Exact cover, for a model whose rows each say "exactly one of these" or "at most one".
//!
//! Each variable is an *option*, and each row an *item*. This is Knuth's Algorithm X on bit sets:
//! a node holds the list of the options that still fit, and branches on the item that has fewest.

mod matrix;
mod search;

use std::sync::Arc;

use matrix::Matrix;
use search::Search;

use super::walker::Walker;
use crate::solver::model::Model;

/// The most bytes that the lists of one branch could come to.
const MAX_BYTES: usize = 1 << 29;

/// `None` if the model is not of this kind, or is too large.
pub(crate) fn exact_cover(model: &Model, lists: bool) -> Option<Box<dyn Walker>> {
    let matrix = Arc::new(Matrix::new(model)?);
    let words = matrix.items.div_ceil(64);
    let bytes = matrix.options.len().saturating_mul(4 * (words + 1) * matrix.primary.len());
    (bytes <= MAX_BYTES).then_some(())?;
    Some(match words {
        0..=1 => Box::new(Search::<1>::new(matrix, lists)),
        2 => Box::new(Search::<2>::new(matrix, lists)),
        3..=4 => Box::new(Search::<4>::new(matrix, lists)),
        5..=8 => Box::new(Search::<8>::new(matrix, lists)),
        9..=16 => Box::new(Search::<16>::new(matrix, lists)),
        _ => return None,
    })
}
