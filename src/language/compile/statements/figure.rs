//! What a model's `draw` statements lay out, before any variable has a value.

use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::language::compile::value::Value;
use crate::report::{Diagnostic, Span, limits};
use crate::solver::model::Condition;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Colour {
    pub name: &'static str,
    pub css: &'static str,
}

impl Colour {
    pub const BLACK: Colour = Colour { name: "black", css: "#111" };
    pub const ALL: [Colour; 9] = [
        Colour::BLACK,
        Colour { name: "grey", css: "#c9c9c9" },
        Colour { name: "white", css: "#fff" },
        Colour { name: "red", css: "#f08c8c" },
        Colour { name: "orange", css: "#f9bd7d" },
        Colour { name: "yellow", css: "#fbe98a" },
        Colour { name: "green", css: "#93d693" },
        Colour { name: "blue", css: "#9cc8f0" },
        Colour { name: "purple", css: "#d2a6e8" },
    ];
}

/// They are painted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Shade,
    /// The half of a cell whose right angle lies in this direction.
    Triangle([i64; 2]),
    /// A cell with a diagonal, and a text below that or above it.
    Below,
    Above,
    /// These three run through their cells in order.
    Stroke,
    Thermometer,
    Arrow,
    Cage,
    /// These four are between two cells. A link joins them, and a fence parts them.
    Border,
    Link,
    Fence,
    Dot,
    /// The diagonal of a cell that runs in this direction.
    Slant([i64; 2]),
    /// So many straight lines, from one cell to another.
    Bridge(u8),
    Square,
    Circle,
    /// These two stand where their cells meet: text in a circle, and bare text.
    Badge,
    Between,
    /// Text with a small arrow in this direction. Its cell may lie outside the grid.
    Pointer([i64; 2]),
    Text,
    Corner,
    /// Until the size of the grid is known: text on the side that lies in this direction. Its cell
    /// counts from that side.
    Outside([i64; 2]),
}

pub(crate) struct Figure {
    pub shape: Shape,
    pub cells: SmallVec<[[i64; 2]; 2]>,
    /// It is drawn only if this holds.
    pub guard: Condition,
    pub text: Option<Value>,
    pub colour: Option<Colour>,
    /// The variable whose value it shows, if there is just one.
    pub var: Option<usize>,
    /// Whether no variable went into it, not even one that the constraints have settled.
    pub is_constant: bool,
}

impl Figure {
    /// Where it is chosen and marked. Bridges may cross at their middles, so each has its first edge.
    pub fn spot(&self) -> [i64; 2] {
        match (self.shape, &self.cells[..]) {
            (Shape::Bridge(_), [from, to]) => {
                [0, 1].map(|axis| 2 * from[axis] + (to[axis] - from[axis]).signum())
            }
            _ => spot(&self.cells),
        }
    }
}

/// The middle of some cells, in half cells: both numbers are even for a cell, one for an edge, and
/// neither for a corner.
pub(crate) fn spot(cells: &[[i64; 2]]) -> [i64; 2] {
    let corners = cells.iter().fold(None, |corners, &cell| Some(widened(corners, cell)));
    let [first, last] = corners.unwrap_or_default();
    [first[0] + last[0], first[1] + last[1]]
}

#[derive(Default)]
pub(crate) struct Drawing {
    pub figures: Vec<Figure>,
    /// The top left and bottom right cells of the grid.
    pub grid: Option<[[i64; 2]; 2]>,
    /// The names that a layer has been given whole, each with the name of the layer.
    pub layers_of_names: IndexMap<String, String>,
    /// The last layer.
    pub(crate) span: Option<Span>,
}

/// The corners of the least rectangle that holds another, if any, and a cell.
pub(crate) fn widened(corners: Option<[[i64; 2]; 2]>, [row, column]: [i64; 2]) -> [[i64; 2]; 2] {
    let [[top, left], [bottom, right]] = corners.unwrap_or([[row, column]; 2]);
    [[top.min(row), left.min(column)], [bottom.max(row), right.max(column)]]
}

impl Drawing {
    pub(crate) fn include(&mut self, cell: [i64; 2]) {
        self.grid = Some(widened(self.grid, cell));
    }

    /// The corners of the grid with the text round it.
    pub fn extent(&self) -> Option<[[i64; 2]; 2]> {
        let texts =
            self.figures.iter().filter(|it| matches!(it.shape, Shape::Text | Shape::Pointer(_)));
        texts.fold(self.grid, |corners, figure| Some(widened(corners, figure.cells[0])))
    }

    pub(crate) fn finish(&mut self) -> Result<(), Diagnostic> {
        let corners = self.grid.unwrap_or([[1, 1]; 2]);
        for figure in &mut self.figures {
            let Shape::Outside(side) = figure.shape else { continue };
            let axis = usize::from(side[0] == 0);
            figure.cells[0][axis] += corners[usize::from(side[axis] > 0)][axis];
            figure.shape = Shape::Text;
        }
        self.figures.sort_by_cached_key(|figure| figure.shape);
        let (Some([first, last]), Some(span)) = (self.extent(), self.span) else { return Ok(()) };
        let cells = (0..2).map(|axis| (last[axis] - first[axis] + 1) as u128).product();
        limits::check(cells, limits::PICTURE_CELLS, "cells in a picture", span)
    }
}
