//! Exact cover, for a model whose rows each say "exactly one of these" or "at most one", or which
//! is one tiling.
//!
//! Each variable is an *option*, and each row an *item*. This is Knuth's Algorithm X on bit sets:
//! a node holds the set of the options that still fit, and branches on the item that has fewest.

mod matrix;
mod search;

use std::sync::Arc;

use matrix::{Matrix, Piece};
use search::Search;

use super::walker::Walker;
use crate::solver::model::Model;

/// A node looks at every item, so with more of them propagation is the cheaper.
const MAX_ITEMS: usize = 1_024;
const MAX_OPTIONS: usize = 1 << 18;

/// A model that is an exact cover.
pub(crate) struct Cover {
    pub walker: Box<dyn Walker>,
    matrix: Arc<Matrix>,
}

impl Cover {
    /// `None` if the model is not of this kind, or is too large.
    pub fn new(model: &Model, lists: bool) -> Option<Cover> {
        let matrix = Arc::new(Matrix::new(model)?);
        if matrix.items > MAX_ITEMS || matrix.options.len() > MAX_OPTIONS {
            return None;
        }
        Some(Cover { walker: Box::new(Search::new(matrix.clone(), lists)), matrix })
    }

    /// Lists of a variable and a value, of each of which every solution has exactly one.
    pub fn choices(&self) -> Vec<Vec<(usize, i64)>> {
        let Matrix { options, items, primary, .. } = &*self.matrix;
        let mut takers = vec![Vec::new(); *items];
        for Piece { values, items } in options {
            // Another piece may give the same cell the same label.
            let taken = values.first().copied().filter(|_| values.len() == 1);
            items.iter().for_each(|&item| takers[item].push(taken));
        }
        primary.iter().filter_map(|&item| takers[item].iter().copied().collect()).collect()
    }
}
