//! A table that allows nearly everything is a clause for each combination of values that it lacks.
//! Clauses cost nothing until all but one of their variables are fixed.

use crate::solver::engine::{Setup, Var};

/// With no more, a value seldom loses all its rows before that.
const MAX_FORBIDDEN: usize = 8;

/// The rows are sorted, and within the domains.
pub(super) fn try_post(xs: &[Var], rows: &[Vec<i64>], setup: &mut Setup<'_>) -> bool {
    let domains = setup.domains();
    let combinations = xs.iter().map(|&x| domains.size(x)).fold(1, u64::saturating_mul);
    let most = setup.threshold(MAX_FORBIDDEN).min(rows.len() / 2);
    if combinations > (rows.len() + most) as u64 {
        return false;
    }
    let values: Vec<Vec<i64>> = xs.iter().map(|&x| domains.values(x).collect()).collect();
    for mut number in 0..values.iter().map(Vec::len).product() {
        let mut row = Vec::new();
        for column in &values {
            row.push(column[number % column.len()]);
            number /= column.len();
        }
        if rows.binary_search(&row).is_err() {
            setup.clause(xs.iter().zip(row).map(|(x, value)| x.differs(value)));
        }
    }
    true
}
