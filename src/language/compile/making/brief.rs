//! What is asked of a random layout.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Regions,
    Rectangles,
    Lines,
}

/// What a layout is to be like.
#[derive(Clone, PartialEq)]
pub(super) struct Brief {
    pub form: Form,
    pub grid: Grid,
    /// How many cells a piece may have.
    pub sizes: RangeInclusive<usize>,
    pub count: Option<usize>,
}

/// The cells of a grid, numbered row by row from 0.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    /// The nearest cell to a row and a column, which count from 1.
    pub fn nearest(self, [row, column]: [i64; 2]) -> usize {
        let within = |index: i64, length: usize| index.clamp(1, length as i64) as usize - 1;
        within(row, self.rows) * self.columns + within(column, self.columns)
    }

    pub fn cell(self, at: usize) -> [i64; 2] {
        [at / self.columns, at % self.columns].map(|it| it as i64 + 1)
    }

    /// The cells that share a side with this one.
    pub fn beside(self, at: usize) -> impl Iterator<Item = usize> {
        let (row, column) = (at / self.columns, at % self.columns);
        let sides = [
            (row > 0, at.wrapping_sub(self.columns)),
            (column > 0, at.wrapping_sub(1)),
            (column + 1 < self.columns, at + 1),
            (row + 1 < self.rows, at + self.columns),
        ];
        sides.into_iter().filter(|(is_there, _)| *is_there).map(|(_, cell)| cell)
    }
}
