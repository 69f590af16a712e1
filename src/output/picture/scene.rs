//! The figures of a drawing, with their variables filled in.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::language::compile::{
    Colour, Declared, Dimension, Figure, Kind, Program, Request, Shape, Template, Text, Value, spot,
};
use crate::output::layout::Look;
use crate::output::page::printable;
use crate::report::{Error, Report};
use crate::solver::engine::Assignment;
use crate::solver::model::{Condition, Evaluator};

/// How a variable's value is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Known {
    /// No variable is needed.
    Always,
    Given,
    Found,
    Not,
}

/// The part that a variable has in a hint, or in what is wrong.
#[cfg_attr(not(feature = "playground"), expect(dead_code))]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Emphasis {
    Rule,
    Reason,
    Target,
    /// It is under one of some rules that cannot all hold.
    Conflicting,
    /// It breaks a rule.
    Broken,
}

#[derive(Clone)]
pub(super) struct Mark {
    pub shape: Shape,
    pub cells: SmallVec<[[i64; 2]; 2]>,
    pub text: String,
    pub colour: Option<Colour>,
    pub known: Known,
}

#[derive(Clone)]
pub(super) struct PencilMark {
    /// In its square, row by row.
    pub place: usize,
    pub text: String,
    pub is_deciding: bool,
}

/// The marks at one spot, in a square with so many to a side.
#[derive(Clone)]
pub(super) struct Pencilled {
    pub spot: [i64; 2],
    pub side: usize,
    pub marks: Vec<PencilMark>,
}

/// A grid as the model's `draw` statements lay it out.
///
/// ```
/// let model = "var x[1, 2] in 1..2\ngiven(x, [[2, 0]])\nall_different(x)\ndraw text(x)";
/// let template = cpsolve::Loader::new().open_text("model.cp", model);
/// assert_eq!(template.picture()?.text(), "┌─────┐\n│ 2 · │\n└─────┘\n");
/// # Ok::<(), cpsolve::Error>(())
/// ```
#[derive(Clone)]
pub struct Picture {
    /// The top left and bottom right cells: of the grid, and of that with the text round it.
    pub(crate) grid: [[i64; 2]; 2],
    pub(super) extent: [[i64; 2]; 2],
    pub(super) marks: Vec<Mark>,
    /// By their [spots](spot).
    pub(super) ruled_out: Vec<[i64; 2]>,
    pub(super) stressed: Vec<([i64; 2], Emphasis)>,
    pub(super) pencilled: Vec<Pencilled>,
    /// How much wider than high a cell is in SVG.
    pub(super) stretch: f64,
    /// The shapes that the model draws, whether or not this picture has any.
    shapes: Vec<Shape>,
    /// What the compiler warned of, if it ran for this picture.
    pub(crate) warnings: Vec<Report>,
}

impl Picture {
    fn empty(grid: [[i64; 2]; 2], extent: [[i64; 2]; 2]) -> Picture {
        Picture {
            grid,
            extent,
            marks: Vec::new(),
            ruled_out: Vec::new(),
            stressed: Vec::new(),
            pencilled: Vec::new(),
            stretch: 0.0,
            shapes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn mark(&mut self, shape: Shape, cell: [i64; 2], text: String, known: Known) {
        self.marks.push(Mark { shape, cells: smallvec![cell], text, colour: None, known });
    }

    /// Both its forms, as `text` and `svg`.
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::json!({"text": self.text(), "svg": self.svg()})
    }

    pub(crate) fn missing() -> Error {
        Error::Invalid("the model has no picture; add one, as in `draw text(grid)`".into())
    }

    pub(super) fn has(&self, shape: Shape) -> bool {
        self.shapes.contains(&shape)
    }

    /// Marks some variables, and the clues in some cells as reasons.
    pub(crate) fn stress(
        &mut self,
        program: &Program,
        vars: &[(usize, Emphasis)],
        cells: impl Iterator<Item = [i64; 2]>,
    ) {
        let spots = program.spots(self);
        let place = move |&(var, emphasis): &(usize, Emphasis)| {
            let here = spots(var)?.0;
            (emphasis > Emphasis::Rule || here.iter().all(|it| it % 2 == 0))
                .then_some((here, emphasis))
        };
        let is_clue = |cell: &[i64; 2]| {
            self.marks.iter().any(|it| it.known == Known::Always && it.cells[..] == [*cell])
        };
        let clues = cells.filter(is_clue).map(|cell| (spot(&[cell]), Emphasis::Reason));
        let mut stressed = Vec::from_iter(vars.iter().filter_map(place).chain(clues));
        stressed.sort_by_cached_key(|&(spot, emphasis)| (spot, std::cmp::Reverse(emphasis)));
        stressed.dedup_by_key(|it| it.0);
        self.stressed = stressed;
    }

    pub(super) fn is_in_grid(&self, cell: [i64; 2]) -> bool {
        (0..2).all(|axis| (self.grid[0][axis]..=self.grid[1][axis]).contains(&cell[axis]))
    }
}

impl Template {
    /// The puzzle without its solution: what the model draws of constants, and of variables that a
    /// `given`, or a statement such as `x = 3` with no label, sets outright.
    pub fn picture(&self) -> Result<Picture, Error> {
        // With no constraint required, none can settle a figure and so give it away.
        let program = self.compile_for(Request { keeps_claims: true, ..Request::default() })?;
        let (values, known) = program.clue_values();
        let picture = program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
        Ok(Picture { warnings: program.warnings, ..picture })
    }
}

impl Program {
    /// The values that its clues state, and which variables those are.
    pub(crate) fn clue_values(&self) -> (Assignment, Vec<Known>) {
        let (mut values, mut known) =
            (self.model().lowest(), vec![Known::Not; self.model().domains.len()]);
        let stated = self.claims.iter().filter(|claim| claim.is_outright);
        for (var, set) in stated.filter_map(|claim| self.as_clue(claim)) {
            if set.len() == 1 {
                (values.plain[var], known[var]) = (set.nth(0), Known::Given);
            }
        }
        (values, known)
    }

    /// The spot of each variable, and whether that is by a figure of its own and not just by its indices.
    pub(crate) fn spots<'a>(
        &'a self,
        picture: &'a Picture,
    ) -> impl Fn(usize) -> Option<([i64; 2], bool)> + 'a {
        let shown = self.figures_of_vars();
        move |var| {
            let cell = || self.output_of(var)?.1.cell_of(var).filter(|&it| picture.is_in_grid(it));
            shown[var]
                .map(|figure| (figure.spot(), true))
                .or_else(|| Some((spot(&[cell()?]), false)))
        }
    }

    /// A solution's picture, if the model draws.
    pub fn picture(&self, values: &Assignment) -> Option<Picture> {
        self.solved_picture(values, self.given_vars())
    }

    pub(crate) fn solved_picture(
        &self,
        values: &Assignment,
        given: impl Iterator<Item = usize>,
    ) -> Option<Picture> {
        self.drawing.as_ref()?;
        let mut known = vec![Known::Found; self.model().domains.len()];
        given.for_each(|var| known[var] = Known::Given);
        self.picture_of(values, &known)
    }

    /// Only the figures whose variables are all known.
    pub(crate) fn picture_of(&self, values: &Assignment, known: &[Known]) -> Option<Picture> {
        let drawing = self.drawing.as_ref()?;
        let mut picture = Picture::empty(drawing.grid?, drawing.extent()?);
        let layers = drawing.figures.chunk_by(|a, b| a.shape == b.shape);
        picture.shapes = layers.map(|figures| figures[0].shape).collect();
        let is_partial = self.model().visible().any(|x| known[x.index()] == Known::Not);
        let mut evaluator = Evaluator::new(&self.graph, values);
        let (mut seen, mut unseen) = (FxHashSet::default(), Vec::new());
        for figure in &drawing.figures {
            let unless_shown = if figure.is_constant { Known::Always } else { Known::Found };
            let mut latest = figure.var.map_or(unless_shown, |var| known[var]);
            self.each_var(figure, &mut |var| latest = latest.max(known[var]));
            if latest == Known::Not {
                continue;
            } else if !evaluator.holds(figure.guard) {
                if is_partial && latest == Known::Found {
                    unseen.extend(figure.var.map(|var| (var, figure.spot())));
                }
                continue;
            }
            seen.extend(figure.var);
            let mut text = String::new();
            if let Some(value) = &figure.text {
                self.printed(value, values, &mut evaluator, &Look::default())
                    .write(&mut text, &self.enums);
            }
            let Figure { shape, colour, .. } = *figure;
            let (cells, text) = (figure.cells.clone(), printable(&text));
            picture.marks.push(Mark { shape, cells, text, colour, known: latest });
        }
        // A value that draws nothing gets a cross, to tell it from one that is not known.
        picture.ruled_out.extend(unseen.iter().filter(|it| seen.insert(it.0)).map(|it| it.1));
        Some(picture)
    }

    /// For a model that does not draw: the variables in one plane of an array, with the names of any
    /// enum values that index them. `clues` are the variables that are given.
    pub(crate) fn plane_picture(
        &self,
        array: &Declared,
        plane: Range<usize>,
        values: &Assignment,
        clues: &FxHashSet<usize>,
    ) -> Picture {
        let mut dimensions = array.dimensions.iter().rev();
        let (columns, rows) = (dimensions.next(), dimensions.next());
        let width = columns.map_or(1, |columns| columns.length);
        let grid = [[1, 1], [(plane.len() / width) as i64, width as i64]];
        let mut picture = Picture::empty(grid, grid);
        for (at, var) in plane.enumerate() {
            let cell = [at / width, at % width].map(|it| it as i64 + 1);
            let known = if clues.contains(&var) { Known::Given } else { Known::Found };
            match (array.kind, values.plain[var]) {
                (Kind::Bool, 0) => {}
                (Kind::Bool, _) => picture.mark(Shape::Shade, cell, String::new(), known),
                (kind, value) => {
                    picture.mark(Shape::Text, cell, kind.show(value, &self.enums), known)
                }
            }
        }
        for (axis, dimension) in [rows, columns].into_iter().enumerate() {
            let Some(named @ Dimension { kind: Kind::Enum(_), .. }) = dimension else { continue };
            picture.extent[0][1 - axis] = 0;
            for (at, name) in (1..).zip(named.labels(&self.enums)) {
                picture.mark(
                    Shape::Text,
                    if axis == 0 { [at, 0] } else { [0, at] },
                    name,
                    Known::Always,
                );
            }
        }
        picture
    }

    /// For each variable, a figure that shows it.
    pub(crate) fn figures_of_vars(&self) -> Vec<Option<&Figure>> {
        let mut shown = vec![None; self.model().domains.len()];
        for figure in self.drawing.iter().flat_map(|drawing| &drawing.figures) {
            figure.var.into_iter().for_each(|var| shown[var] = Some(figure));
        }
        shown
    }

    fn each_var(&self, figure: &Figure, visit: &mut dyn FnMut(usize)) {
        if figure.guard != Condition::TRUE {
            self.each_var_in(&Value::Condition(figure.guard), visit);
        }
        figure.text.iter().for_each(|text| self.each_var_in(text, visit));
    }

    fn each_var_in(&self, value: &Value, visit: &mut dyn FnMut(usize)) {
        let (own, parts) = match value {
            Value::Variable(var, _) => return visit(*var as usize),
            Value::Condition(it) => (self.graph.vars_under(&[*it], &[]), &[][..]),
            Value::Number(it) => {
                (self.graph.vars_under(&[it.defined], &[&it.top, &it.bottom]), &[][..])
            }
            Value::Optional(it, item) => {
                (self.graph.vars_under(&[*it], &[]), std::slice::from_ref(&**item))
            }
            Value::MaybeBlank(it) => {
                let picks = Vec::from_iter(it.cells.iter().map(|cell| cell.is_picked));
                (self.graph.vars_under(&picks, &[]), std::slice::from_ref(&it.filled))
            }
            Value::List(list) => (Vec::new(), &list.items[..]),
            Value::Text(text) => match &**text {
                Text::Joined(parts) => (Vec::new(), &parts[..]),
                Text::OneOf(at, defined, parts) => {
                    (self.graph.vars_under(&[*defined], &[at]), &parts[..])
                }
            },
            _ => return,
        };
        own.into_iter().for_each(&mut *visit);
        parts.iter().for_each(|part| self.each_var_in(part, visit));
    }
}
