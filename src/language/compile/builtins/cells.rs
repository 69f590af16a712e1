//! Cells as values: places in a grid, and steps from one to another.

use std::sync::Arc;

use crate::language::compile::compiler::{Call, Compiler, Function, Result, try_map};
use crate::language::compile::expressions::optional::varying_length;
use crate::language::compile::program::output_of;
use crate::language::compile::value::{List, Value};
use crate::report::{Diagnostic, Span, error, limits};
use crate::solver::model::Condition;

pub(crate) const FUNCTIONS: &[Function] = &[
    ("cell(row, column?)", &|compiler, call| {
        compiler.cell_of(&call.values, call.span).map(Value::Cell)
    }),
    ("cells(grid)", &cells),
    ("inside(grid, cell)", &|compiler, call| Ok(Value::Bool(look_up(compiler, &call)?.is_some()))),
    ("at(grid, cell, otherwise)", &|compiler, mut call| {
        Ok(look_up(compiler, &call)?.unwrap_or_else(|| call.values.remove(2)))
    }),
    ("ray(grid, cell, direction)", &|compiler, call| ray(compiler, call, false)),
    ("sight(open, cell, direction)", &|compiler, call| ray(compiler, call, true)),
    ("rectangle(corner, height, width)", &rectangle),
    ("exits(line, cell)", &exits),
    ("position(array, index)", &position),
    ("neighbours(grid, row, column?)", &|compiler, call| adjacent(compiler, call, false)),
    ("around(grid, row, column?)", &|compiler, call| adjacent(compiler, call, true)),
];

/// As setters write it.
pub(crate) fn cell_name([row, column]: [i64; 2]) -> String {
    format!("r{row}c{column}")
}

pub(crate) fn cell_named(text: &str) -> Option<[i64; 2]> {
    let (row, column) = text.trim().strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some([row.parse().ok()?, column.parse().ok()?])
}

/// `a + factor * b`.
pub(crate) fn stepped(a: [i64; 2], factor: i64, b: [i64; 2]) -> Option<[i64; 2]> {
    let step = |at: usize| a[at].checked_add(factor.checked_mul(b[at])?);
    Some([step(0)?, step(1)?])
}

impl Compiler<'_> {
    /// A cell; or a row and a column, by themselves, in a list or as in `"r2c3"`.
    pub fn cell_of(&mut self, values: &[Value], span: Span) -> Result<[i64; 2]> {
        match values {
            [Value::Cell(cell)] => Ok(*cell),
            [row, column] => Ok([self.constant(row, span)?.0, self.constant(column, span)?.0]),
            [Value::List(list)] if list.items.len() == 2 => self.cell_of(&list.items, span),
            [Value::String(text)] => cell_named(text).ok_or_else(|| {
                error!(span, "{text:?} is not a cell").note("row 2, column 3 is \"r2c3\"")
            }),
            _ => Err(self
                .mismatch("a cell", &values[0], span)
                .hint("`cell(2, 3)` is the one in row 2, column 3")),
        }
    }

    /// If this is a variable of a grid, its cell.
    pub fn cell_held(&self, value: &Value) -> Option<[i64; 2]> {
        let Value::Variable(var, _) = *value else { return None };
        output_of(&self.outputs, var as usize)?.1.cell_of(var as usize)
    }

    /// A list whose first item, if any, is a list too.
    #[inline]
    pub fn rows_of(&mut self, grid: &Value, span: Span) -> Result<Arc<List>> {
        let rows = self.list(grid, span)?;
        match rows.items.first() {
            _ if rows.has_optional_in_rows => Err(varying_length(span)),
            None | Some(Value::List(_)) => Ok(rows),
            Some(row) if row.is_sequence() => {
                let row = |row: &Value| self.list(row, span).map(Value::List);
                let items = rows.items.iter().map(row).collect::<Result<_>>()?;
                Ok(Arc::new(List::new(items, rows.first, rows.index_kind)))
            }
            Some(_) => {
                Err(error!(span, "expected a grid, which is a list of rows, found a plain list"))
            }
        }
    }

    /// The two grids of `[across, down]`.
    #[inline]
    pub fn line(&mut self, line: &Value, span: Span) -> Result<[Arc<List>; 2]> {
        let [across, down] = self
            .pair(line, span)
            .map_err(|_| error!(span, "a line is two grids of conditions: `[across, down]`"))?;
        Ok([self.rows_of(&across, span)?, self.rows_of(&down, span)?])
    }

    pub fn outside(&self, cell: [i64; 2], span: Span) -> Diagnostic {
        error!(span, "the cell {} is outside the grid", cell_name(cell))
            .hint("test for that with `inside(grid, p)`, or write `at(grid, p, otherwise)`")
    }

    /// Where an index of a list, or a cell of a grid, comes among its items, from 0.
    fn place(&mut self, array: &Value, index: &Value, span: Span) -> Result<usize> {
        let list = self.list(array, span)?;
        if list.depth < 2 {
            let mut own = index.clone();
            if self.keys_of(&list).is_some() {
                own = self
                    .keyed(&list, index, span)?
                    .ok_or_else(|| self.not_a_key(&list, index, span))?;
            }
            let (number, _) = self.constant(&own, span)?;
            self.pick_strictly(array, &[(Some(index.clone()), span)])?;
            return Ok((number - list.first) as usize);
        }
        let cell @ [row, column] = self.cell_of(std::slice::from_ref(index), span)?;
        match list.at(row) {
            Some(Value::List(line)) if line.at(column).is_some() => {
                if list.size != 1 + list.items.len() * (1 + line.items.len()) {
                    return Err(error!(span, "expected a grid, but these rows differ in length"));
                }
                Ok((row - list.first) as usize * line.items.len() + (column - line.first) as usize)
            }
            _ => Err(self.outside(cell, span)),
        }
    }

    /// A list of pairs, with each end turned into a number.
    pub fn edges(
        &mut self,
        edges: &Value,
        span: Span,
        mut number: impl FnMut(&mut Self, &Value) -> Result<usize>,
    ) -> Result<Vec<[usize; 2]>> {
        let edges = self.list(edges, span)?;
        self.tick(edges.items.len() as u64, span)?;
        let edge = |edge: &Value| {
            let [a, b] = self.pair(edge, span)?;
            Ok([number(self, &a)?, number(self, &b)?])
        };
        edges.items.iter().map(edge).collect()
    }

    /// Edges between indices or cells of `nodes`, as places among its items.
    pub fn edges_in(
        &mut self,
        nodes: &Value,
        edges: &Value,
        span: Span,
    ) -> Result<Vec<[usize; 2]>> {
        if nodes.extent().1 > 1 {
            self.grid(nodes, span)?;
        }
        self.edges(edges, span, |compiler, end| compiler.place(nodes, end, span))
    }
}

/// For one index, or for each of a list of cells.
fn position(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let mut position = |index: &Value| {
        Ok(Value::Integer((compiler.place(&call.values[0], index, call.spans[1])? + 1).into()))
    };
    match &call.values[1] {
        Value::List(list)
            if list.depth > 1
                || !matches!(list.items[..], [Value::Integer(_), _])
                || call.values[0].extent().1 < 2 =>
        {
            Ok(Value::list(try_map(&list.items, position)?))
        }
        index => position(index),
    }
}

/// Whether a line leaves a cell to the north, east, south and west.
fn exits(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let cell = compiler.cell_of(&call.values[1..], call.spans[1])?;
    let [across, down] = compiler.line(&call.values[0], call.spans[0])?;
    let edge = |(grid, step): (&List, [i64; 2])| {
        stepped(cell, 1, step).and_then(|it| grid.cell(it)).cloned().unwrap_or(Value::Bool(false))
    };
    Ok(Value::list(
        [(&*down, [-1, 0]), (&across, [0, 0]), (&down, [0, 0]), (&across, [0, -1])]
            .map(edge)
            .into(),
    ))
}

fn cells(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (rows, mut cells) = (compiler.rows_of(&call.values[0], call.spans[0])?, Vec::new());
    for (row, line) in (rows.first..=rows.last()).zip(&rows.items) {
        let line = compiler.list(line, call.spans[0])?;
        cells.extend((line.first..=line.last()).map(|column| Value::Cell([row, column])));
    }
    compiler.tick(cells.len() as u64 / 4, call.span)?;
    Ok(Value::list(cells))
}

fn look_up(compiler: &mut Compiler<'_>, call: &Call) -> Result<Option<Value>> {
    let cell = compiler.cell_of(&call.values[1..2], call.spans[1])?;
    Ok(compiler.rows_of(&call.values[0], call.spans[0])?.cell(cell).cloned())
}

/// The cells beyond one, up to the edge of the grid or, if `is_sight`, the first that is false.
fn ray(compiler: &mut Compiler<'_>, call: Call, is_sight: bool) -> Result<Value> {
    let rows = compiler.rows_of(&call.values[0], call.spans[0])?;
    let start = compiler.cell_of(&call.values[1..2], call.spans[1])?;
    let step = compiler.cell_of(&call.values[2..], call.spans[2])?;
    if step == [0, 0] {
        return Err(error!(call.spans[2], "this direction leads nowhere"));
    }
    let onward = std::iter::successors(Some(start), |&cell| stepped(cell, 1, step)).skip(1);
    let (mut cells, mut is_clear) = (Vec::new(), Condition::TRUE);
    for (cell, item) in onward.map_while(|cell| Some((cell, rows.cell(cell)?))) {
        match item.filled() {
            Value::Bool(false) if is_sight => break,
            Value::Bool(_) => {}
            Value::Condition(is_open) if is_sight && compiler.puzzle.turning.is_some() => {
                is_clear = compiler.graph.both(is_clear, *is_open)
            }
            _ if is_sight => {
                return Err(compiler
                    .mismatch("a constant condition", item, call.spans[0])
                    .hint("`seen_from` and `leading` count how far variables can be seen"));
            }
            _ => {}
        }
        cells.push(Value::Cell(cell).only_if(is_clear));
    }
    compiler.tick(cells.len() as u64 / 4, call.span)?;
    Ok(Value::list(cells))
}

fn rectangle(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let corner = compiler.cell_of(&call.values[..1], call.spans[0])?;
    let [height, width] = compiler.cell_of(&call.values[1..], call.span)?.map(|size| size.max(0));
    let area = height.checked_mul(width).filter(|&area| area <= limits::LIST_LENGTH as i64);
    let area = area
        .filter(|_| stepped(corner, 1, [height, width]).is_some())
        .ok_or_else(|| limits::too_long(call.span))?;
    compiler.tick(area as u64 / 4, call.span)?;
    Ok(Value::list(
        (0..area).map(|at| Value::Cell([corner[0] + at / width, corner[1] + at % width])).collect(),
    ))
}

fn adjacent(compiler: &mut Compiler<'_>, call: Call, with_corners: bool) -> Result<Value> {
    let centre =
        compiler.cell_of(&call.values[1..], call.spans[1].to(call.spans[call.spans.len() - 1]))?;
    let indices = (1..call.values.len()).map(|at| match call.values.len() {
        2 => (Some(Value::Cell(centre)), call.spans[at]),
        _ => (Some(call.values[at].clone()), call.spans[at]),
    });
    compiler.pick_strictly(&call.values[0], &Vec::from_iter(indices))?;
    let (rows, mut cells) = (compiler.list(&call.values[0], call.spans[0])?, Vec::new());
    for down in -1..=1 {
        let Some(line) = centre[0].checked_add(down).and_then(|row| rows.at(row)) else { continue };
        let line = compiler.list(line, call.spans[0])?;
        let steps = (-1..=1)
            .filter(|&right| (down, right) != (0, 0) && (with_corners || down * right == 0));
        cells.extend(steps.filter_map(|right| line.at(centre[1].checked_add(right)?).cloned()));
    }
    Ok(Value::list(cells))
}
