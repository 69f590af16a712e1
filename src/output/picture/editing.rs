//! What a picture needs to be played in, or set in.

use smallvec::smallvec;

use super::scene::{Emphasis, Known, Mark, Picture};
use crate::language::compile::{Colour, Shape, spot, widened};
use crate::output::page::MARGIN;

/// Pale enough for a clue to be read on them.
const WASHES: [&str; 7] =
    ["#fde2c8", "#d5ecd5", "#d8e7f8", "#ecdcf5", "#fbf3c0", "#d2f0ee", "#e6e2da"];

impl Picture {
    /// Where a spot is, as shares of the document's width and height.
    pub(crate) fn share(&self, spot: [i64; 2]) -> [f64; 2] {
        let (point, far) = (self.point(spot), self.point(self.extent[1].map(|it| 2 * it + 1)));
        [0, 1].map(|axis| (point[axis] + MARGIN) / (far[axis] + 2.0 * MARGIN))
    }

    /// Makes room for a cell outside the grid.
    pub(crate) fn reach(&mut self, cell: [i64; 2]) {
        self.extent = widened(Some(self.extent), cell);
    }

    /// Colours a cell, alike for the same number.
    pub(crate) fn wash(&mut self, cell: [i64; 2], number: i64) {
        let css = WASHES[number.rem_euclid(WASHES.len() as i64) as usize];
        let wash = Mark {
            shape: Shape::Shade,
            cells: smallvec![cell],
            text: String::new(),
            colour: Some(Colour { name: "white", css }),
            known: Known::Found,
        };
        self.marks.insert(0, wash);
    }

    /// Marks some cells as a part of what is broken.
    pub(crate) fn blame(&mut self, cells: impl IntoIterator<Item = [i64; 2]>) {
        for cell in cells {
            if self.is_in_grid(cell) {
                self.stressed.retain(|(place, _)| *place != spot(&[cell]));
                self.stressed.push((spot(&[cell]), Emphasis::Broken));
            }
        }
    }

    pub(crate) fn has_clue_in(&self, cell: [i64; 2]) -> bool {
        self.marks.iter().any(|mark| {
            mark.known == Known::Always && mark.shape != Shape::Border && mark.cells.contains(&cell)
        })
    }
}
