//! The layers of a `draw` statement.

use super::figure::{Colour, Drawing, Figure, Shape};
use crate::language::compile::compiler::{Call, Compiler, Result, Signature};
use crate::language::compile::scope::Scope;
use crate::language::compile::value::{Kind, StandIn, Value};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::{did_you_mean, error, limits};
use crate::solver::model::Condition;

type Cell = [i64; 2];
type Layer = fn(&mut Pen<'_, '_>) -> Result<()>;

const MOST_BRIDGES: u8 = 3;

pub(crate) const LAYERS: [(&str, Layer); 27] = [
    ("text(grid)", |pen| pen.items()),
    ("text(places, text)", |pen| pen.at_each(Shape::Text)),
    ("corner(places, text)", |pen| pen.at_each(Shape::Corner)),
    ("shade(places, colour?)", |pen| pen.coloured()?.at_each(Shape::Shade)),
    ("circle(places, colour?)", |pen| pen.coloured()?.at_each(Shape::Circle)),
    ("square(places, colour?)", |pen| pen.coloured()?.at_each(Shape::Square)),
    ("triangle(places, direction)", |pen| pen.turned(Shape::Triangle)),
    ("slant(places, direction)", |pen| pen.turned(Shape::Slant)),
    ("borders(map)", |pen| pen.borders()),
    ("cage(places, text?)", |pen| pen.through(Shape::Cage)),
    ("line(line)", |pen| pen.line(Shape::Link)),
    ("fence(line)", |pen| pen.line(Shape::Fence)),
    ("stroke(places, colour?)", |pen| pen.coloured()?.through(Shape::Stroke)),
    ("thermometer(places)", |pen| pen.through(Shape::Thermometer)),
    ("arrow(places)", |pen| pen.through(Shape::Arrow)),
    ("dots(places, colour?)", |pen| pen.coloured()?.dots()),
    ("bridge(places, count)", |pen| pen.bridge()),
    ("between(places, text)", |pen| pen.amid(Shape::Between)),
    ("badge(places, text?)", |pen| pen.amid(Shape::Badge)),
    ("corners(grid)", |pen| pen.corners()),
    ("split(places, down, across)", |pen| pen.split()),
    ("left(clues)", |pen| pen.outside([0, -1])),
    ("right(clues)", |pen| pen.outside([0, 1])),
    ("above(clues)", |pen| pen.outside([-1, 0])),
    ("below(clues)", |pen| pen.outside([1, 0])),
    ("before(places, text)", |pen| pen.before()),
    ("pointer(cell, direction, text)", |pen| pen.pointer()),
];

/// Draws one layer.
pub(crate) struct Pen<'b, 'a> {
    compiler: &'b mut Compiler<'a>,
    call: Call,
    guard: Condition,
    colour: Option<Colour>,
    text: Option<Value>,
}

/// A cell, and the condition for drawing something there.
struct Place {
    cell: Cell,
    holds: Value,
}

impl Compiler<'_> {
    pub fn draw(&mut self, layer: &Node, scope: &Scope, guard: Condition) -> Result<()> {
        let (span, names) = (layer.span, LAYERS.map(|it| Signature::name_in(it.0)));
        let NodeKind::Call(name, arguments) = &layer.kind else {
            let error = error!(span, "expected a layer of the picture");
            return Err(error.hint("write `draw text(grid)` for numbers, or `draw shade(grid)`"));
        };
        let named = || LAYERS.iter().filter(|it| Signature::name_in(it.0) == &*name.text);
        let Some((_, draw)) = named().find(|it| Signature::new(it.0).takes(arguments.len())) else {
            let ways = Vec::from_iter(named().map(|it| it.0)).join("` or `");
            return Err(if ways.is_empty() {
                error!(name.span, "unknown layer `{}`", name.text)
                    .maybe_hint(did_you_mean(&name.text, names.into_iter()))
                    .note(format!("the layers are {}", names[1..].join(", ")))
            } else {
                error!(span, "this layer is written `{ways}`")
            });
        };
        let values = self.eval_shown(arguments, scope)?;
        if let ([Node { kind: NodeKind::Name(drawn), .. }], Some(drawing)) =
            (&arguments[..], &mut self.showing.drawing)
        {
            drawing.layers_of_names.insert(drawn.to_string(), name.text.to_string());
        }
        let spans = arguments.iter().map(|argument| argument.span).collect();
        let call = Call { values: values.into(), spans, span };
        let text = call.values.get(1).cloned();
        draw(&mut Pen { compiler: self, call, guard, colour: None, text })
    }
}

/// Whether an item is a blank, or the number that stands for one.
fn is_blank(item: &Value, blank: Option<i64>) -> bool {
    item.is_blank()
        || matches!(item, Value::Integer(it) if blank.is_some_and(|blank| *it == blank.into()))
}

impl Pen<'_, '_> {
    fn drawing(&mut self) -> &mut Drawing {
        self.compiler.showing.drawing.as_mut().expect("the model draws")
    }

    /// Takes any second argument for a colour, and not for text.
    fn coloured(&mut self) -> Result<&mut Self> {
        let (Some(value), span) = (self.text.take(), self.call.span) else { return Ok(self) };
        let name = self.compiler.spelt(&value);
        let name = name.ok_or_else(|| self.compiler.mismatch("a colour's name", &value, span))?;
        let plain = name.to_lowercase().replace("gray", "grey");
        self.colour = Colour::ALL.into_iter().find(|colour| colour.name == plain);
        if self.colour.is_none() {
            let names = Colour::ALL.map(|colour| colour.name).join(", ");
            return Err(
                error!(span, "unknown colour {name:?}").note(format!("the colours are {names}"))
            );
        }
        Ok(self)
    }

    fn within_reach(&self, cell: Cell) -> Result<Cell> {
        let far = cell.map(i64::unsigned_abs).into_iter().max().unwrap_or(0);
        limits::check(far.into(), limits::PICTURE_CELLS, "cells in a picture", self.call.span)?;
        Ok(cell)
    }

    /// Makes a cell part of the grid.
    fn include(&mut self, cell: Cell) -> Result<Cell> {
        self.within_reach(cell)?;
        self.drawing().include(cell);
        Ok(cell)
    }

    fn add(&mut self, shape: Shape, cells: &[Cell], holds: &Value) -> Result<()> {
        let (span, text) = (self.call.span, self.text.clone().filter(|text| !text.is_blank()));
        let condition = self.compiler.condition(holds, span)?;
        let guard = self.compiler.graph.both(self.guard, condition);
        let var = match (holds, &text) {
            (Value::Variable(var, _), _) | (_, Some(Value::Variable(var, _))) => {
                Some(*var as usize)
            }
            // A hint says of the variable of an edge that it is on the line, so it must be just that.
            _ if matches!(shape, Shape::Link | Shape::Fence) => None,
            _ => self.only_var_in(guard),
        };
        let is_constant = holds.is_constant() && text.as_ref().is_none_or(Value::is_constant);
        let figure = Figure {
            shape,
            cells: cells.into(),
            guard,
            text,
            colour: self.colour,
            var,
            is_constant,
        };
        self.drawing().figures.extend((guard != Condition::FALSE).then_some(figure));
        self.drawing().span = Some(span);
        self.compiler.tick(8 + cells.len() as u64, span)
    }

    fn only_var_in(&self, condition: Condition) -> Option<usize> {
        if condition.as_constant().is_some() {
            return None;
        }
        let graph = &self.compiler.graph;
        match graph.vars_under(&[condition], &[])[..] {
            [var] if graph.model.is_visible[var] => Some(var),
            _ => None,
        }
    }

    fn grid(&mut self, value: &Value) -> Result<Vec<(Cell, Value)>> {
        let span = self.call.spans[0];
        let (rows, mut items) = (self.compiler.rows_of(value, span)?, Vec::new());
        for (row, line) in (rows.first..=rows.last()).zip(&rows.items) {
            let line = self.compiler.list(line, span)?;
            let cells = (line.first..=line.last()).map(|column| [row, column]);
            items.extend(cells.zip(line.items.iter().cloned()));
        }
        Ok(items)
    }

    /// The first argument: a grid of conditions; or cells, which may be written in a string or
    /// stood for by the variables in them.
    fn places(&mut self) -> Result<Vec<Place>> {
        let (value, span) = (self.call.values[0].clone(), self.call.spans[0]);
        let items = match &value {
            Value::String(text) => Vec::from_iter(
                text.split([' ', ','])
                    .filter(|it| !it.is_empty())
                    .map(|it| Value::String(it.into())),
            ),
            _ => self.compiler.flatten(std::slice::from_ref(&value), span)?,
        };
        let mut places = Vec::new();
        if value.extent().1 == 2 && items.iter().all(Value::is_condition) {
            places
                .extend(self.grid(&value)?.into_iter().map(|(cell, holds)| Place { cell, holds }));
        } else {
            for item in items {
                let (item, holds) = match item {
                    Value::Optional(it, item) => (Value::clone(&item), Value::Condition(it)),
                    item => (item, Value::Bool(true)),
                };
                let held = self.compiler.cell_held(&item);
                let cell = held.map_or_else(|| self.compiler.cell_of(&[item], span), Ok);
                let note = "places are cells, or a grid of conditions such as `mask(clues, 1)`";
                places.push(Place { cell: cell.map_err(|error| error.note(note))?, holds });
            }
        }
        places.iter().try_for_each(|place| self.include(place.cell).map(drop))?;
        Ok(places)
    }

    /// The same, if they are constant.
    fn cells(&mut self) -> Result<Vec<Cell>> {
        let places = self.places()?;
        if places.iter().any(|place| !place.holds.is_constant()) {
            return Err(self.compiler.not_constant(self.call.spans[0]));
        }
        let chosen = places.iter().filter(|place| matches!(place.holds, Value::Bool(true)));
        Ok(chosen.map(|place| place.cell).collect())
    }

    fn at_each(&mut self, shape: Shape) -> Result<()> {
        self.places()?.iter().try_for_each(|place| self.add(shape, &[place.cell], &place.holds))
    }

    fn through(&mut self, shape: Shape) -> Result<()> {
        let cells = self.cells()?;
        if let (Some(first), Some(_)) = (cells.iter().min(), &self.text) {
            self.add(Shape::Corner, &[*first], &Value::Bool(true))?;
        }
        self.text = None;
        self.add(shape, &cells, &Value::Bool(!cells.is_empty()))
    }

    /// The second argument: one step, in any of the eight directions.
    fn direction(&mut self) -> Result<Cell> {
        let span = self.call.spans[1];
        match self.compiler.cell_of(&self.call.values[1..2], span)? {
            step @ [-1..=1, -1..=1] if step != [0, 0] => Ok(step),
            _ => Err(error!(span, "expected a direction, such as `east` or `north + east`")),
        }
    }

    fn turned(&mut self, shape: fn(Cell) -> Shape) -> Result<()> {
        let direction = self.direction()?;
        if direction.contains(&0) {
            return Err(error!(self.call.spans[1], "expected a diagonal, such as `north + east`"));
        }
        self.text = None;
        self.at_each(shape(direction))
    }

    fn amid(&mut self, shape: Shape) -> Result<()> {
        let cells = self.cells()?;
        self.add(shape, &cells, &Value::Bool(!cells.is_empty()))
    }

    fn bridge(&mut self) -> Result<()> {
        let [from, to] = self.cells()?[..] else {
            return Err(error!(self.call.spans[0], "a bridge joins two cells"));
        };
        let (count, span) = (self.call.values[1].clone(), self.call.spans[1]);
        self.text = None;
        for lines in 1..=MOST_BRIDGES {
            let number = Value::Integer(lines.into());
            let has_so_many = self.compiler.compare(Operator::Equal, &count, &number, [span; 2])?;
            self.add(Shape::Bridge(lines), &[from, to], &has_so_many)?;
        }
        Ok(())
    }

    fn pointer(&mut self) -> Result<()> {
        let cell = self.compiler.cell_of(&self.call.values[..1], self.call.spans[0])?;
        let shape = Shape::Pointer(self.direction()?);
        self.text = Some(self.call.values[2].clone());
        self.add(shape, &[self.within_reach(cell)?], &Value::Bool(true))
    }

    fn items(&mut self) -> Result<()> {
        self.each_item(|pen, cell, is_clue| {
            pen.include(cell)?;
            pen.add(Shape::Text, &[cell], is_clue)
        })
    }

    /// Each item stands at the top left corner of the cell that has its indices.
    fn corners(&mut self) -> Result<()> {
        let mut ends = Drawing::default();
        self.each_item(|pen, cell, is_clue| {
            ends.include(pen.within_reach(cell)?);
            pen.add(Shape::Badge, &[cell.map(|it| it - 1), cell], is_clue)
        })?;
        let Some([first, last]) = ends.grid else { return Ok(()) };
        self.include(first)?;
        self.include(last.map(|it| it - 1)).map(drop)
    }

    /// Takes each item of a grid as the text, and says whether it is more than a blank.
    fn each_item(
        &mut self,
        mut draw: impl FnMut(&mut Self, Cell, &Value) -> Result<()>,
    ) -> Result<()> {
        let grid = self.call.values[0].clone();
        let rows = self.compiler.rows_of(&grid, self.call.spans[0])?;
        for (cell, item) in self.grid(&grid)? {
            if item.kind() == Kind::Bool {
                let error = error!(self.call.spans[0], "these are conditions, which have no text");
                return Err(
                    error.hint("write `shade(grid)`, `circle(grid)` or `text(grid, \"*\")`")
                );
            }
            let is_clue = Value::Bool(!is_blank(&item, rows.blank_number()));
            self.text = Some(item);
            draw(self, cell, &is_clue)?;
        }
        Ok(())
    }

    fn borders(&mut self) -> Result<()> {
        let (map, span) = (self.call.values[0].clone(), self.call.spans[0]);
        let rows = self.compiler.rows_of(&map, span)?;
        for (cell, label) in self.grid(&map)? {
            let [row, column] = self.include(cell)?;
            for next in [[row, column + 1], [row + 1, column]] {
                let Some(other) = rows.cell(next) else { continue };
                let differ = self.compiler.compare(Operator::NotEqual, &label, other, [span; 2])?;
                self.add(Shape::Border, &[cell, next], &differ)?;
            }
        }
        Ok(())
    }

    /// The two cells of a fence's edge are those on its sides, and may lie outside the grid.
    fn line(&mut self, shape: Shape) -> Result<()> {
        let grids = self.compiler.line(&self.call.values[0], self.call.spans[0])?;
        let mut ends = Drawing::default();
        for (grid, [down, right]) in grids.into_iter().zip([[0, 1], [1, 0]]) {
            for (cell, holds) in self.grid(&Value::List(grid))? {
                let [row, column] = cell.map(|it| it.clamp(i32::MIN.into(), i32::MAX.into()));
                let next = [row + down, column + right];
                let other = if shape == Shape::Link { next } else { [row - right, column - down] };
                [cell, next].into_iter().for_each(|end| ends.include(end));
                self.add(shape, &[cell.min(other), cell.max(other)], &holds)?;
            }
        }
        let Some([first, last]) = ends.grid else { return Ok(()) };
        self.include(first)?;
        self.include(last.map(|it| it - i64::from(shape == Shape::Fence))).map(drop)
    }

    fn dots(&mut self) -> Result<()> {
        self.cells()?.windows(2).try_for_each(|two| self.add(Shape::Dot, two, &Value::Bool(true)))
    }

    fn split(&mut self) -> Result<()> {
        for (shape, at) in [(Shape::Below, 1), (Shape::Above, 2)] {
            let is_sum = |sum: &Value| !is_blank(sum, Some(0));
            self.text = Some(self.call.values[at].clone()).filter(is_sum);
            self.at_each(shape)?;
        }
        Ok(())
    }

    /// A list of several clues for one line is read towards the grid from the left or above.
    fn outside(&mut self, side: Cell) -> Result<()> {
        let span = self.call.spans[0];
        let lines = self.compiler.list(&self.call.values[0], span)?;
        let blank = lines.blank_number().filter(|_| lines.stand_in != StandIn::Unstated);
        for (index, clues) in (lines.first..=lines.last()).zip(&lines.items) {
            let mut clues = self.compiler.flatten(std::slice::from_ref(clues), span)?;
            if side[0] + side[1] < 0 {
                clues.reverse();
            }
            let index = index.clamp(i32::MIN.into(), i32::MAX.into());
            for (depth, clue) in (1..).zip(clues) {
                let is_clue = Value::Bool(!is_blank(&clue, blank));
                self.text = Some(clue);
                let cell = side.map(|step| if step == 0 { index } else { step * depth });
                self.add(Shape::Outside(side), &[cell], &is_clue)?;
            }
        }
        Ok(())
    }

    fn before(&mut self) -> Result<()> {
        let [first, second, ..] = self.cells()?[..] else {
            return Err(error!(self.call.spans[0], "it takes two cells to give a direction"));
        };
        let cell = [0, 1].map(|axis| 2 * first[axis] - second[axis]);
        self.add(Shape::Text, &[cell], &Value::Bool(true))
    }
}
