//! The variables equal one of some rows. It prunes every value that it can.

mod binary;
mod compact;
mod forbidden;
mod sieve;

use crate::report::Error;
use crate::solver::engine::{
    Assignment, Constraint, Knowledge, Reader, Reading, Setup, Sieve, Structure, Tie, Var,
};

/// The variables take the values of one of the rows.
#[derive(Clone, Debug)]
pub struct Table {
    xs: Vec<Var>,
    /// Sorted, with no repeats.
    rows: Vec<Vec<i64>>,
}

impl Table {
    /// Each row must be as long as `xs`.
    pub fn new(xs: Vec<Var>, rows: Vec<Vec<i64>>) -> Result<Table, Error> {
        for row in &rows {
            crate::solver::constraints::lists::same_length(
                ("the variables", xs.len()),
                ("a row", row.len()),
            )?;
        }
        Ok(Table::unchecked(xs, rows))
    }

    pub(crate) fn unchecked(xs: Vec<Var>, mut rows: Vec<Vec<i64>>) -> Table {
        rows.sort_unstable();
        rows.dedup();
        Table { xs, rows }
    }
}

impl Constraint for Table {
    fn scope(&self) -> Vec<Var> {
        self.xs.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.rows.binary_search(&values.values(&self.xs)).is_ok()
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let is_possible = |row: &&Vec<i64>| {
            self.xs.iter().zip(*row).all(|(&x, &value)| setup.domains().contains(x, value))
        };
        let rows: Vec<&Vec<i64>> = self.rows.iter().filter(is_possible).collect();
        if rows.is_empty() {
            return setup.clause([]);
        }
        let is_open = |&column: &usize| !setup.domains().is_fixed(self.xs[column]);
        let columns: Vec<usize> = (0..self.xs.len()).filter(is_open).collect();
        let xs: Vec<Var> = columns.iter().map(|&column| self.xs[column]).collect();
        let rows: Vec<Vec<i64>> =
            rows.iter().map(|row| columns.iter().map(|&column| row[column]).collect()).collect();
        for (column, &x) in xs.iter().enumerate() {
            setup.restrict(x, &rows.iter().map(|row| row[column]).collect());
        }
        let is_posted = xs.len() <= 1
            || setup.is_learning() && forbidden::try_post(&xs, &rows, setup)
            || binary::try_post(&xs, &rows, setup);
        if !is_posted {
            compact::post(xs, rows, setup);
        }
    }

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        sieve::sieve(&self.xs, &self.rows, knowledge)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Table(&self.xs, &self.rows)
    }

    /// With the rows sorted as they are read, those that still fit stand together. The residue is
    /// where the first is, and how many there are.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let as_read = |row: &Vec<i64>| reading.order().iter().map(|&place| row[place]).collect();
        let mut rows: Vec<Vec<i64>> = self.rows.iter().map(as_read).collect();
        u32::try_from(rows.len()).ok()?;
        rows.sort_unstable();
        Some(Reader::new(1, move |turn, value, residue| {
            let (first, count) = ((residue[0] >> 32) as usize, residue[0] as u32 as usize);
            let fitting = if turn == 0 { &rows[..] } else { &rows[first..][..count] };
            let skipped = fitting.partition_point(|row| row[turn] < value);
            let count = fitting[skipped..].partition_point(|row| row[turn] == value);
            residue[0] = ((first + skipped) as u64) << 32 | count as u64;
            count > 0
        }))
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        vec![Tie::new(0..self.xs.len(), self.rows.len() as f64)]
    }
}

#[test]
fn agrees_with_its_definition() {
    for (range, most) in [(0..=3, 12), (0..=3, 150), (62..=66, 30)] {
        crate::solver::testkit::check(|case| {
            let xs = case.vars(0..=4, range.clone());
            let rows =
                (0..case.size(0..=most)).map(|_| case.ints(xs.len()..=xs.len(), range.clone()));
            Table::new(xs.clone(), rows.collect()).unwrap()
        });
    }
}
