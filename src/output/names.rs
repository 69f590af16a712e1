//! What a puzzle's solver calls its variables: `r3c5`, and not `grid[3, 5]`.

use crate::language::compile::{Figure, Kind, Program, Shape, cell_name};

pub(crate) struct Names<'a> {
    program: &'a Program,
    figures: Vec<Option<&'a Figure>>,
    /// Whether a cell's name is enough for a number in it.
    has_one_grid: bool,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program) -> Names<'a> {
        let grids =
            program.outputs.values().filter(|it| it.kind != Kind::Bool && it.dimensions.len() == 2);
        Names { program, figures: program.figures_of_vars(), has_one_grid: grids.count() == 1 }
    }

    /// What a variable is called and, if it is a condition with a place, what that place then is.
    pub fn of(&self, var: usize) -> (String, Option<&'a str>) {
        let place = self
            .program
            .output_of(var)
            .and_then(|(name, it)| Some((name, it.kind, it.cell_of(var)?)));
        let grid = self.program.drawing.as_ref().and_then(|drawing| drawing.grid);
        match (self.figures[var].map(|it| (it.shape, &it.cells[..])), place) {
            (Some((Shape::Link, &[a, b])), _) => {
                (format!("{}-{}", cell_name(a), cell_name(b)), Some("on the line"))
            }
            (Some((Shape::Fence, &[a, b])), _) => {
                let is_last = grid.is_some_and(|[_, last]| b[0] > last[0] || b[1] > last[1]);
                let side = [["left", "right"], ["top", "bottom"]][usize::from(a[0] < b[0])]
                    [usize::from(is_last)];
                (
                    format!("the {side} of {}", cell_name(if is_last { a } else { b })),
                    Some("on the line"),
                )
            }
            (Some((Shape::Bridge(_), &[a, b])), _) => {
                (format!("{}-{}", cell_name(a), cell_name(b)), None)
            }
            (_, Some((name, Kind::Bool, cell))) => (cell_name(cell), Some(name)),
            (_, Some((_, _, cell))) if self.has_one_grid => (cell_name(cell), None),
            _ => (self.program.name_of(var).0, None),
        }
    }
}
