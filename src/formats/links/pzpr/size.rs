//! The places in a grid, in the order that an address goes through them.

use crate::language::data::{self, Datum};

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    pub fn area(self) -> usize {
        self.rows * self.columns
    }

    pub fn along(self, axis: usize) -> usize {
        [self.rows, self.columns][axis]
    }

    pub fn grown(self) -> Size {
        Size { rows: self.rows + 1, columns: self.columns + 1 }
    }

    pub fn grid(self, cells: impl IntoIterator<Item = Datum>) -> Datum {
        data::nest(&mut cells.into_iter(), &[self.rows, self.columns])
    }

    /// The two cells of each border between columns, and of each between rows.
    pub fn borders(self) -> [Vec<[usize; 2]>; 2] {
        let upright = (0..self.area()).filter(|at| (at + 1) % self.columns != 0);
        let level = 0..self.area() - self.columns;
        [
            upright.map(|at| [at, at + 1]).collect(),
            level.map(|at| [at, at + self.columns]).collect(),
        ]
    }

    /// For each place of a dot: the cell that it is in, or right of or below, and which of those.
    pub fn dots(self) -> impl Iterator<Item = (usize, usize)> {
        let row = move |row: usize| {
            (0..2 * self.columns - 1).map(move |column| {
                (row / 2 * self.columns + column / 2, 2 * (row % 2) + column % 2)
            })
        };
        (0..2 * self.rows - 1).flat_map(row)
    }

    /// The cells of a Kakuro's first row and first column that have a white cell after them, with the
    /// parameter for their sums. The size and the cells are those of the model's grid.
    pub fn kakuro_edges(self, is_white: impl Fn(usize) -> bool) -> Vec<(&'static str, usize)> {
        let top = (1..self.columns).filter(|at| is_white(at + self.columns)).map(|at| ("down", at));
        let left = (1..self.rows).map(|row| row * self.columns).filter(|at| is_white(at + 1));
        top.chain(left.map(|at| ("across", at))).collect()
    }

    pub fn kakuro_cells(self) -> impl Iterator<Item = usize> {
        (self.columns..self.area()).filter(move |at| at % self.columns != 0)
    }
}

/// The first cell of each region, in reading order.
pub(super) fn first_cells(regions: &[Datum]) -> Vec<usize> {
    let mut seen = rustc_hash::FxHashSet::default();
    (0..regions.len()).filter(|&at| seen.insert(regions[at].text())).collect()
}
