//! Short equations that the model's equations imply, found by Gaussian elimination.
//!
//! Every row of a reduced matrix is minimal: no implied equation uses only some of its variables.
//! Changing pivots walks from one such row to another, and the shortest are kept. That is how the
//! centre of a 3×3 magic square is known to be 5 before any search.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::row::{Infeasible, Row, gcd};
use crate::solver::engine::Var;
use crate::solver::random::Rng;

/// Entries stay below this, so that a product of two fits.
const MAX_ENTRY: i128 = 1 << 62;

/// Each row is its coefficients and then its total.
struct Matrix {
    columns: IndexSet<Var, FxBuildHasher>,
    rows: Vec<Vec<i128>>,
}

/// Equations to post beside those in `rows`. `implied` are more that hold but are not posted.
pub(super) fn short_rows(
    rows: &[Row],
    implied: &[Row],
    max_steps: usize,
) -> Result<Vec<Row>, Infeasible> {
    let mut stated: Vec<&Row> = rows.iter().filter(|row| row.is_equation).collect();
    // A row that shares no variable implies nothing together with the others.
    let mut uses = FxHashMap::<Var, usize>::default();
    for term in stated.iter().copied().chain(implied).flat_map(|row| &row.terms) {
        *uses.entry(term.1).or_default() += 1;
    }
    stated.retain(|row| row.terms.iter().any(|term| uses[&term.1] > 1));
    let all = || stated.iter().copied().chain(implied);
    let mut columns: IndexSet<Var, _> =
        all().flat_map(|row| row.terms.iter().map(|term| term.1)).collect();
    columns.sort_unstable();
    let size = all().count() * (columns.len() + 1);
    if stated.is_empty() || size * all().count() > 20 * max_steps {
        return Ok(Vec::new());
    }
    let dense = |row: &Row| {
        let mut entries = vec![0; columns.len()];
        for (a, x) in &row.terms {
            entries[columns.get_index_of(x).expect("every variable has a column")] = i128::from(*a);
        }
        entries.into_iter().chain([row.total.into()]).collect()
    };
    let mut matrix = Matrix { rows: all().map(dense).collect(), columns };
    let mut found = IndexSet::<Row, FxBuildHasher>::default();
    let mut random = Rng::with_seed(0);
    let height = matrix.rows.len();
    let walk = (max_steps / size).min(40 * (height - 1));
    let longest = stated.iter().map(|row| row.terms.len()).max().unwrap_or(0).min(MAX_LENGTH);
    for step in 0..height + walk {
        let row = if step < height { step } else { random.usize(..height) };
        let options: Vec<usize> =
            (0..matrix.columns.len()).filter(|&column| matrix.rows[row][column] != 0).collect();
        if let Some(column) = random.choice(options)
            && !matrix.pivot(row, column)
        {
            break;
        }
        for row in matrix.rows.iter().filter(|_| step + 1 >= height) {
            let (total, entries) = row.split_last().expect("a row has a total");
            if step + 1 == height || entries.iter().filter(|&&a| a != 0).count() <= longest {
                let terms = entries.iter().copied().zip(matrix.columns.iter().copied());
                found.extend(Row::reduced(terms, true, *total)?);
            }
        }
    }
    let weight =
        |row: &Row| row.terms.iter().map(|term| u128::from(term.0.unsigned_abs())).sum::<u128>();
    let is_useful = |row: &Row| {
        row.terms.len() <= 2 || (row.terms.len() <= longest && weight(row) <= longest as u128)
    };
    let mut found: Vec<Row> =
        found.into_iter().filter(|row| is_useful(row) && !stated.contains(&row)).collect();
    found.sort_by_cached_key(|row| (row.terms.len(), weight(row)));
    found.truncate(2 * stated.len());
    // A row as short as the stated ones is no gain where each of those defines a variable of its
    // own.
    let is_in_one_row =
        |x: Var| stated.iter().filter(|row| row.terms.iter().any(|term| term.1 == x)).count() == 1;
    if stated.iter().all(|row| row.terms.iter().any(|term| is_in_one_row(term.1))) {
        found.retain(|row| row.terms.len() <= 2);
    }
    Ok(found)
}

/// No implied row with more terms prunes enough to pay for itself.
const MAX_LENGTH: usize = 6;

impl Matrix {
    /// Clears a column in all other rows. Returns false if the numbers have grown too large.
    fn pivot(&mut self, row: usize, column: usize) -> bool {
        let pivot = self.rows[row].clone();
        for (_, other) in self
            .rows
            .iter_mut()
            .enumerate()
            .filter(|(index, other)| *index != row && other[column] != 0)
        {
            if pivot.iter().chain(other.iter()).any(|entry| entry.abs() >= MAX_ENTRY) {
                return false;
            }
            let scale = other[column];
            other
                .iter_mut()
                .zip(&pivot)
                .for_each(|(entry, p)| *entry = *entry * pivot[column] - p * scale);
            let factor = other
                .iter()
                .fold(0, |factor, &entry| if factor == 1 { 1 } else { gcd(factor, entry) });
            if factor > 1 {
                other.iter_mut().for_each(|entry| *entry /= factor);
            }
        }
        true
    }
}
