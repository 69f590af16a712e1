//! What a `make` leaves to chance: a random layout, or any solution of some rules.

use super::brief::{Brief, Form, Grid};
use super::state::Chance;
use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::program::Declared;
use crate::language::compile::scope::{Block, Meaning, Namespace, Scope};
use crate::language::compile::value::Value;
use crate::language::syntax::tree::{Name, Node, Statement};
use crate::report::{Diagnostic, error, limits};
use crate::solver::engine::Var;
use crate::solver::model::{Graph, Model};
use crate::solver::run::{Query, Run};
use crate::solver::search::{Options, Order};

pub(crate) const FUNCTIONS: &[Function] = &[
    ("random_regions(rows, columns, sizes, count?)", &|it, call| layout(it, call, Form::Regions)),
    ("random_rectangles(rows, columns, areas)", &|it, call| layout(it, call, Form::Rectangles)),
    ("random_lines(rows, columns, lengths, count)", &|it, call| layout(it, call, Form::Lines)),
];

/// How far from a change, in rows and columns, a solution is drawn again: each in turn, until the
/// rules can be kept.
const REACHES: [u64; 4] = [0, 1, 2, u64::MAX];

fn brief(compiler: &mut Compiler<'_>, call: &Call, form: Form) -> Result<Brief> {
    let mut positive = |at: usize| match compiler.constant(&call.values[at], call.spans[at])?.0 {
        number @ 1.. => Ok(number as usize),
        number => Err(error!(call.spans[at], "expected 1 or more, and this is {number}")),
    };
    let grid = Grid { rows: positive(0)?, columns: positive(1)? };
    let count = if call.values.len() > 3 { Some(positive(3)?) } else { None };
    let sizes = match &call.values[2] {
        Value::Set(set, _) => match *set.ranges() {
            [(least @ 1.., most)] => least as usize..=most as usize,
            _ => return Err(error!(call.spans[2], "expected a range of sizes, such as `2..5`")),
        },
        _ => positive(2)?..=positive(2)?,
    };
    let area = grid.rows as u128 * grid.columns as u128;
    limits::check(area, limits::LAYOUT_CELLS, "cells in a random layout", call.span)?;
    let sizes = *sizes.start()..=grid.area().min(*sizes.end());
    Ok(Brief { form, grid, sizes, count })
}

/// A map that numbers the pieces in reading order, or else the cells of each line.
fn layout(compiler: &mut Compiler<'_>, call: Call, form: Form) -> Result<Value> {
    if compiler.puzzle.making.is_none() {
        return Err(error!(call.span, "only a `make` may leave something to chance")
            .hint("declare a parameter, and write `make NAME = …` for `generate` to fill it in"));
    }
    let brief = brief(compiler, &call, form)?;
    let grid @ Grid { rows, columns } = brief.grid;
    let found = if brief.sizes.is_empty() { None } else { compiler.making().pieces(&brief) };
    let mut pieces = found
        .ok_or_else(|| error!(call.span, "found no such layout of a {rows}x{columns} grid"))?;
    compiler.making().remember(Chance::Layout(brief, pieces.clone()));
    if form == Form::Lines {
        let line = |cells: &Vec<usize>| {
            Value::list(cells.iter().map(|&at| Value::Cell(grid.cell(at))).collect())
        };
        return Ok(Value::list(pieces.iter().map(line).collect()));
    }
    pieces.sort_by_cached_key(|piece| piece.iter().min().copied());
    let mut labels = vec![Value::Bool(false); grid.area()];
    for (label, piece) in (1..).zip(&pieces) {
        piece.iter().for_each(|&at| labels[at] = Value::Integer(label.into()));
    }
    Ok(Value::list(labels.chunks(columns).map(|row| Value::list(row.into())).collect()))
}

impl Compiler<'_> {
    /// Values for some variables that keep some rules, which are a small model by themselves.
    pub(super) fn any_solution(
        &mut self,
        array @ (name, _): &(Name, Vec<Node>),
        domain: &Node,
        rules: &[Statement],
        scope: &Scope,
    ) -> Result<Value> {
        let outer_graph = std::mem::replace(&mut self.graph, Graph::new(Model::new()));
        let outer_outputs = std::mem::take(&mut self.outputs);
        let (mut inner, block) = (scope.inner(), &mut Block::required());
        let stated = self
            .declare_variables(std::slice::from_ref(array), domain, false, &mut inner, block)
            .and_then(|()| self.run(rules, &mut inner.inner(), block));
        let model = std::mem::replace(&mut self.graph, outer_graph).model;
        let outputs = std::mem::replace(&mut self.outputs, outer_outputs);
        stated?;
        let declared = &outputs[0];
        let values = self.solve_near_last(model, declared)?.ok_or_else(|| {
            error!(name.span, "no value of `{}` keeps the rules of its `make`", name.text)
        })?;
        self.making().remember(Chance::Solution(values.clone()));
        let Some(Meaning::Value(array)) = self.modules.find(&inner, Namespace::Values, &name.text)
        else {
            unreachable!("it has just been declared")
        };
        let mut values = values.into_iter();
        Ok(array.refilled(&mut || Value::of_kind(values.next().unwrap_or(0), declared.kind)))
    }

    /// A random solution, which is the last one as far from the change as the rules allow.
    fn solve_near_last(&mut self, model: Model, declared: &Declared) -> Result<Option<Vec<i64>>> {
        let stop = self.budget.stop();
        let making = self.puzzle.making.as_mut().expect("parameters are being made");
        let (last, is_to_change) = match making.recall() {
            (Some(Chance::Solution(last)), change) if last.len() == declared.cells().len() => {
                (last, change)
            }
            _ => (Vec::new(), false),
        };
        let centre = making.change.map_or([1, 1], |change| change.cell);
        let distance = |var: usize| {
            let cell = declared.cell_of(var).unwrap_or(centre);
            cell[0].abs_diff(centre[0]).max(cell[1].abs_diff(centre[1]))
        };
        let kept = |reach: Option<u64>| {
            let far = declared.cells().zip(&last).filter(|&(var, _)| Some(distance(var)) > reach);
            Vec::from_iter(far.map(|(var, &value)| Var::new(var).equals(value)))
        };
        let first_reach = if is_to_change { Some(making.random.u64(..2)) } else { None };
        let mut attempts = vec![kept(first_reach)];
        attempts.extend(REACHES.map(|reach| kept(Some(reach))));
        attempts.dedup();
        for assumptions in attempts {
            let order = Order::Random(making.random.u64(..));
            let options = Options { assumptions, order, stop: stop.clone(), ..Options::default() };
            let found = Run::new(model.clone(), &options, Query::ONE).and_then(Run::collect);
            self.budget.check(declared.span)?;
            let found = found.map_err(|error| Diagnostic::new(declared.span, error.to_string()))?;
            if let Some(solution) = found.first() {
                return Ok(Some(solution.plain[declared.cells()].into()));
            }
        }
        Ok(None)
    }
}
