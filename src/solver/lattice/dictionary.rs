//! The simplex method in exact arithmetic, for a bounded polytope of a few dimensions.
//!
//! A *dictionary* stands at one corner. It gives each inequality's slack, and each coordinate, in
//! terms of the slacks that are 0 there. Its entries share one denominator, so that they stay whole
//! (Edmonds, 1967). Ties go to the first inequality, so that it cannot cycle (Bland, 1977).

use dashu_base::{Abs, DivEuclid};
use dashu_int::IBig;

use super::vector::{Vector, unit};

/// The weighted sum of the coordinates is at most the total.
#[derive(Clone)]
pub(crate) struct Inequality {
    pub factors: Vector,
    pub total: IBig,
}

#[derive(Clone)]
pub(crate) struct Dictionary {
    /// Each row is how it changes with each tight slack, and then its value at the corner.
    slacks: Vec<Vector>,
    pub(super) coordinates: Vec<Vector>,
    pub(super) denominator: IBig,
    /// For each column, the inequality that is tight.
    pub(super) tight: Vec<usize>,
}

/// Puts the rows in terms of `entering`, in place of the slack of this column, and returns their new
/// denominator.
pub(super) fn exchange<'a>(
    rows: impl Iterator<Item = &'a mut Vector>,
    entering: &[IBig],
    column: usize,
    denominator: &IBig,
) -> IBig {
    let (pivot, sign) = (&entering[column], entering[column].sign());
    for row in rows {
        let own = row[column].clone();
        for (entry, other) in row.iter_mut().zip(entering) {
            *entry = (&*entry * pivot - &own * other) / denominator * sign;
        }
        row[column] = own * sign;
    }
    pivot.clone().abs()
}

impl Dictionary {
    /// At some corner, or `None` if the polytope is empty.
    pub fn new(dimensions: usize, inequalities: &[Inequality]) -> Option<Dictionary> {
        let slack =
            |it: &Inequality| it.factors.iter().map(|a| -a).chain([it.total.clone()]).collect();
        let mut dictionary = Dictionary {
            slacks: inequalities.iter().map(slack).collect(),
            coordinates: (0..dimensions).map(|at| unit(dimensions + 1, at)).collect(),
            denominator: IBig::ONE,
            tight: vec![0; dimensions],
        };
        for column in 0..dimensions {
            let row = dictionary.slacks.iter().position(|row| !row[column].is_zero());
            dictionary.pivot(row.expect("the polytope is bounded"), column);
        }
        while let Some(row) = dictionary.slacks.iter().position(|row| row[dimensions] < IBig::ZERO)
        {
            let column =
                dictionary.first_column(|column| dictionary.slacks[row][column] > IBig::ZERO)?;
            dictionary.pivot(row, column);
        }
        Some(dictionary)
    }

    fn first_column(&self, suits: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.tight.len())
            .filter(|&column| suits(column))
            .min_by_key(|&column| self.tight[column])
    }

    pub(super) fn pivot(&mut self, row: usize, column: usize) {
        let entering = self.slacks[row].clone();
        let rows = self.slacks.iter_mut().chain(&mut self.coordinates);
        self.denominator = exchange(rows, &entering, column, &self.denominator);
        self.tight[column] = row;
    }

    /// The inequality that is met first along the edge on which this column's slack grows.
    pub(super) fn next_along(&self, column: usize) -> usize {
        let (rows, value) = (&self.slacks, self.tight.len());
        let falling = (0..rows.len()).filter(|&row| rows[row][column] < IBig::ZERO);
        let nearer = |&a: &usize, &b: &usize| {
            (&rows[b][value] * &rows[a][column]).cmp(&(&rows[a][value] * &rows[b][column]))
        };
        falling.min_by(nearer).expect("the polytope is bounded")
    }

    /// Whether just as many inequalities are tight as there are dimensions.
    pub(super) fn is_simple(&self) -> bool {
        let value = self.tight.len();
        self.slacks.iter().filter(|row| row[value].is_zero()).count() == value
    }

    /// The least and greatest whole values of a coordinate. They cross if it has none.
    pub fn range(&mut self, coordinate: usize) -> (IBig, IBig) {
        let mut greatest = |sign: i8| {
            while let Some(column) = self
                .first_column(|column| &self.coordinates[coordinate][column] * sign > IBig::ZERO)
            {
                self.pivot(self.next_along(column), column);
            }
            (&self.coordinates[coordinate][self.tight.len()] * sign).div_euclid(&self.denominator)
        };
        (-greatest(-1), greatest(1))
    }
}
