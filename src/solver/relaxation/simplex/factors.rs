//! The inverse of a sparse square matrix, as LU factors with Markowitz's pivoting, and after them
//! one *eta* vector for each column that has been replaced since (the product form of the inverse).

/// A place and a number.
pub(super) type Entry = (u32, f64);

/// Anything smaller counts as zero.
pub(super) const TINY: f64 = 1e-12;
/// A pivot must be this share of the largest entry in its column.
const STABILITY: f64 = 0.1;

/// Lists of entries, end to end.
#[derive(Default)]
struct Lists {
    entries: Vec<Entry>,
    ends: Vec<u32>,
}

impl Lists {
    fn close(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline]
    fn get(&self, list: usize) -> &[Entry] {
        let start = list.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[list] as usize]
    }

    fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        self.entries.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }
}

#[derive(Default)]
pub(super) struct Factors {
    /// The row, the column and the inverse of the value of each pivot, in order.
    pivots: Vec<(u32, u32, f64)>,
    /// For the pivots that had any: the pivot's row, and its multiples to take from other rows.
    lower_rows: Vec<u32>,
    lower: Lists,
    /// For each pivot the rest of its row, and for each column the same entries by row.
    upper: Lists,
    upper_columns: Vec<Vec<Entry>>,
    /// The column and the inverse of the pivot of each eta vector.
    eta_pivots: Vec<Entry>,
    etas: Lists,
    /// What is left to eliminate: the rows, and where each column has entries.
    rows: Vec<Vec<Entry>>,
    columns: Vec<Vec<u32>>,
    scratch: Vec<f64>,
    /// The entries visited.
    pub steps: usize,
}

fn reset<T>(lists: &mut Vec<Vec<T>>, count: usize) {
    lists.resize_with(count, Vec::new);
    lists.iter_mut().for_each(Vec::clear);
}

#[inline]
fn subtract(vector: &mut [f64], entries: &[Entry], times: f64) -> usize {
    entries.iter().for_each(|&(at, value)| vector[at as usize] -= value * times);
    entries.len()
}

#[inline]
fn dot(vector: &[f64], entries: &[Entry]) -> f64 {
    entries.iter().map(|&(at, value)| vector[at as usize] * value).sum()
}

impl Factors {
    /// Factors the matrix. If it is singular, returns columns that depend on the others, each with
    /// a row that got no pivot.
    pub fn factor<'a>(
        &mut self,
        matrix: impl ExactSizeIterator<Item = &'a [Entry]>,
    ) -> Vec<(usize, usize)> {
        let size = matrix.len();
        reset(&mut self.rows, size);
        reset(&mut self.columns, size);
        reset(&mut self.upper_columns, size);
        self.scratch.clear();
        self.scratch.resize(size, 0.0);
        self.pivots.clear();
        self.lower_rows.clear();
        [&mut self.lower, &mut self.upper].into_iter().for_each(|lists| lists.truncate(0));
        self.keep_updates(0);
        for (column, entries) in (0..).zip(matrix) {
            self.steps += 8 + 6 * entries.len();
            for &(row, value) in entries {
                self.rows[row as usize].push((column, value));
                self.columns[column as usize].push(row);
            }
        }
        let mut left = Vec::from_iter(0..size);
        let mut single_columns =
            Vec::from_iter((0..size).filter(|&at| self.columns[at].len() == 1));
        let mut single_rows = Vec::from_iter((0..size).filter(|&at| self.rows[at].len() == 1));
        loop {
            let column = if let Some(column) = single_columns.pop() {
                column
            } else if let Some(row) = single_rows.pop() {
                let [(column, _)] = self.rows[row][..] else { continue };
                column as usize
            } else {
                self.steps += left.len();
                left.retain(|&column| !self.columns[column].is_empty());
                let sparsest = left.iter().min_by_key(|&&column| self.columns[column].len());
                let Some(&column) = sparsest else { break };
                column
            };
            self.eliminate(column, &mut single_columns, &mut single_rows);
        }
        let mut is_left = vec![[true; 2]; size];
        for &(row, column, _) in &self.pivots {
            (is_left[column as usize][0], is_left[row as usize][1]) = (false, false);
        }
        (0..size).filter(|&at| is_left[at][0]).zip((0..size).filter(|&at| is_left[at][1])).collect()
    }

    /// Pivots on the column's entry in the shortest row that is stable enough, if it has one.
    fn eliminate(&mut self, column: usize, columns: &mut Vec<usize>, rows: &mut Vec<usize>) {
        let start = self.lower.entries.len();
        for row in self.columns[column].drain(..) {
            let entries = &mut self.rows[row as usize];
            let at = entries.iter().position(|entry| entry.0 as usize == column);
            self.steps += 2 + entries.len() / 2;
            self.lower.entries.push((row, entries.swap_remove(at.expect("the lists agree")).1));
        }
        let found = &self.lower.entries[start..];
        let largest = found.iter().fold(1e-8, |most: f64, entry| most.max(entry.1.abs()));
        let stable = (0..found.len()).filter(|&at| found[at].1.abs() >= STABILITY * largest);
        let Some(at) = stable.min_by_key(|&at| self.rows[found[at].0 as usize].len()) else {
            return self.lower.entries.truncate(start);
        };
        let (row, pivot) = self.lower.entries.swap_remove(start + at);
        self.pivots.push((row, column as u32, 1.0 / pivot));
        self.upper.entries.append(&mut self.rows[row as usize]);
        self.upper.close();
        let rest = self.upper.get(self.pivots.len() - 1);
        for (other, multiple) in &mut self.lower.entries[start..] {
            *multiple /= pivot;
            let entries = &mut self.rows[*other as usize];
            if !rest.is_empty() {
                self.steps += entries.len() + 2 * subtract(&mut self.scratch, rest, *multiple);
                for (at, value) in entries.iter_mut() {
                    *value += std::mem::take(&mut self.scratch[*at as usize]);
                }
                for &(at, _) in rest {
                    let fill = std::mem::take(&mut self.scratch[at as usize]);
                    if fill.abs() > TINY {
                        entries.push((at, fill));
                        self.columns[at as usize].push(*other);
                    }
                }
            }
            rows.extend((entries.len() == 1).then_some(*other as usize));
        }
        for &(at, value) in rest {
            let places = &mut self.columns[at as usize];
            self.steps += 4 + places.len() / 4;
            places.swap_remove(places.iter().position(|&it| it == row).expect("the lists agree"));
            columns.extend((places.len() == 1).then_some(at as usize));
            self.upper_columns[at as usize].push((row, value));
        }
        if self.lower.entries.len() > start {
            self.lower.close();
            self.lower_rows.push(row);
        }
    }

    /// Multiplies a vector by row by the inverse, which gives one by column.
    pub fn solve(&mut self, vector: &mut Vec<f64>) {
        let mut steps = self.pivots.len() + self.lower_rows.len();
        for (list, &row) in self.lower_rows.iter().enumerate() {
            let value = vector[row as usize];
            if value.abs() > TINY {
                steps += subtract(vector, self.lower.get(list), value);
            }
        }
        for &(row, column, inverse) in self.pivots.iter().rev() {
            let value = std::mem::take(&mut vector[row as usize]) * inverse;
            if value.abs() > TINY {
                self.scratch[column as usize] = value;
                steps += 2 + subtract(vector, &self.upper_columns[column as usize], value);
            }
        }
        std::mem::swap(vector, &mut self.scratch);
        for (list, &(column, inverse)) in self.eta_pivots.iter().enumerate() {
            let value = vector[column as usize] * inverse;
            vector[column as usize] = value;
            if value.abs() > TINY {
                steps += subtract(vector, self.etas.get(list), value);
            }
        }
        self.steps += steps;
    }

    /// The same for the transposed matrix.
    pub fn solve_transposed(&mut self, vector: &mut Vec<f64>) {
        self.steps += self.pivots.len() + self.etas.entries.len() + self.lower.entries.len();
        for (list, &(column, inverse)) in self.eta_pivots.iter().enumerate().rev() {
            let column = column as usize;
            vector[column] = (vector[column] - dot(vector, self.etas.get(list))) * inverse;
        }
        for (list, &(row, column, inverse)) in self.pivots.iter().enumerate() {
            let value = std::mem::take(&mut vector[column as usize]) * inverse;
            if value.abs() > TINY {
                self.scratch[row as usize] = value;
                self.steps += 2 + subtract(vector, self.upper.get(list), value);
            }
        }
        std::mem::swap(vector, &mut self.scratch);
        for (list, &row) in self.lower_rows.iter().enumerate().rev() {
            vector[row as usize] -= dot(vector, self.lower.get(list));
        }
    }

    /// Replaces a column by the one that `solve` has turned into `solved`.
    pub fn update(&mut self, column: usize, solved: &[f64]) {
        let entries = (0..).zip(solved.iter().copied());
        self.etas.entries.extend(entries.filter(|it| it.1.abs() > TINY && it.0 as usize != column));
        self.etas.close();
        self.eta_pivots.push((column as u32, 1.0 / solved[column]));
    }

    pub fn updates(&self) -> usize {
        self.eta_pivots.len()
    }

    /// Undoes all the replacements but the first few.
    pub fn keep_updates(&mut self, count: usize) {
        self.eta_pivots.truncate(count);
        self.etas.truncate(count);
    }

    /// Whether the eta vectors have come to cost more than new factors would. What they have cost
    /// grows as their number times their size, and new factors cost about twenty passes.
    pub fn is_worn(&self, max_updates: usize) -> bool {
        let size = self.pivots.len() + self.lower.entries.len() + self.upper.entries.len();
        self.updates() >= max_updates
            || self.updates() * self.etas.entries.len() > 60 * size + 2_000
    }
}
