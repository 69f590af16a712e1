//! Strengthens the indexing of a two-dimensional array.
//!
//! MiniZinc turns `a[x, y]` into an equation for one flat index, and an element constraint. Bounds
//! alone say little through that equation, so a table says it again. Without it, tdtsp in the MiniZinc
//! benchmark suite takes nearly 4 times the work.

use rustc_hash::FxHashSet;

use crate::solver::constraints::Table;
use crate::solver::engine::{Relation, Structure};
use crate::solver::model::Model;

const MAX_ROWS: u128 = 4_096;
/// The most rows in all the tables together.
const BUDGET: u128 = 500_000;

/// `indices` are the variables that element constraints are indexed by.
pub(super) fn tabulate(model: &mut Model, indices: &FxHashSet<usize>) {
    let (mut tables, mut spent) = (Vec::new(), 0);
    for constraint in model.constraints.iter().filter(|_| !indices.is_empty()) {
        let Structure::Linear(terms, Relation::Equal, total) = constraint.structure() else {
            continue;
        };
        let Ok(mut terms) = <[_; 3]>::try_from(terms) else { continue };
        terms.sort_by_key(|term| model.domain(term.1).len());
        let [(a, x), (b, y), (sign @ (1 | -1), flat)] = terms else { continue };
        let (xs, ys) = (model.domain(x), model.domain(y));
        let size = xs.len().saturating_mul(ys.len());
        if indices.contains(&flat.index()) && size <= MAX_ROWS && spent < BUDGET {
            let row = |i: i64, j: i64| {
                let sum = i128::from(a) * i128::from(i) + i128::from(b) * i128::from(j);
                Some(vec![i, j, (i128::from(sign) * (i128::from(total) - sum)).try_into().ok()?])
            };
            let rows = xs.iter().flat_map(|i| ys.iter().filter_map(move |j| row(i, j)));
            tables.push(Table::unchecked(vec![x, y, flat], rows.collect()));
            spent += size;
        }
    }
    tables.into_iter().for_each(|table| model.post(table));
}
