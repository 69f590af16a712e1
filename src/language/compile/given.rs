//! `given(grid, clues)`, and what the tools for puzzle setters need to know of each call.

use std::sync::Arc;

use super::clues::{Given, GivenCell};
use super::compiler::{Call, Compiler, Result};
use super::value::{Kind, Value};
use crate::language::syntax::tree::Operator;
use crate::report::{Diagnostic, Span, error};
use crate::solver::engine::Var;
use crate::solver::model::Condition;

pub(super) fn given(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let blank = match call.values.get(2) {
        Some(value) => compiler.constant(value, call.spans[2])?,
        None => (0, Kind::Integer),
    };
    let clues = compiler.list(&call.values[1], call.spans[1])?;
    if let Some(declared) = clues.blank.filter(|&declared| declared != blank.0) {
        let message = format!(
            "these clues are declared with the blank {declared}, but `given` takes {} for it",
            blank.0
        );
        return Err(Diagnostic::new(call.span, message).hint(format!(
            "write `given(…, …, {declared})`, or declare the parameter with `blank {}`",
            blank.0
        )));
    }
    let mut given = Given { cells: Vec::new(), clues, blank, span: call.span, is_required: false };
    given.pair(compiler, [&call.values[0], &call.values[1]], [call.spans[0], call.spans[1]])?;
    if compiler.clues.as_ref().is_some_and(|it| Arc::ptr_eq(&it.list, &given.clues)) {
        given.cells.iter_mut().for_each(|cell| cell.var = compiler.plain_var(&cell.value));
    }
    let may_be_zero = |cell: &GivenCell| match cell.value {
        Value::Variable(index, _) => compiler.graph.model.domains[index as usize].contains(0),
        _ => false,
    };
    if given.clues.has_blanks_and_zeros && given.cells.iter().any(may_be_zero) {
        let warning = error!(call.span, "a 0 among these clues is taken for a blank");
        compiler.warn(warning.hint("declare them with `blank -1`, and write `given(…, …, -1)`"));
    }
    let equations = given.cells.iter().filter_map(|cell| Some(cell.clue.as_ref()?.1));
    let all = compiler.graph.all(equations.collect());
    let is_constant =
        given.cells.iter().all(|cell| cell.clue.is_none() || compiler.brief(&cell.value).is_some());
    compiler.givens.push(given);
    Ok(crate::language::compile::value::verdict(all, is_constant))
}

impl Compiler<'_> {
    fn plain_var(&mut self, value: &Value) -> Option<Var> {
        match value {
            Value::Variable(var, Kind::Integer) => Some(Var::new(*var as usize)),
            Value::Number(it)
                if it.kind == Kind::Integer
                    && it.bottom.is_one()
                    && it.defined == Condition::TRUE =>
            {
                self.graph.var(&it.top).ok()
            }
            _ => None,
        }
    }
}

impl Given {
    fn pair(
        &mut self,
        compiler: &mut Compiler<'_>,
        [cells, clues]: [&Value; 2],
        spans: [Span; 2],
    ) -> Result<()> {
        if !cells.is_list() && !clues.is_list() {
            let mut cell = GivenCell { value: cells.clone(), var: None, clue: None };
            let is_blank = match clues {
                Value::String(text) => text.is_empty(),
                _ => compiler.constant(clues, spans[1])? == self.blank,
            };
            if !is_blank {
                let equation = compiler.compare(Operator::Equal, cells, clues, spans)?;
                cell.clue = Some((clues.clone(), compiler.condition(&equation, spans[0])?));
            }
            self.cells.push(cell);
            return Ok(());
        }
        let differ =
            |how: String| error!(spans[0].to(spans[1]), "the grid and the clues differ in {how}");
        if cells.is_list() != clues.is_list() {
            return Err(differ("their number of dimensions".into()));
        }
        let (cells, clues) = (compiler.list(cells, spans[0])?, compiler.list(clues, spans[1])?);
        if cells.items.len() != clues.items.len() {
            return Err(differ(format!(
                "length: {} against {}",
                cells.items.len(),
                clues.items.len()
            )));
        }
        let mut pairs = cells.items.iter().zip(&clues.items);
        pairs.try_for_each(|(cell, clue)| self.pair(compiler, [cell, clue], spans))
    }

    /// Notes that the statement at `span` is required.
    pub(super) fn note_required(&mut self, span: Span) {
        self.is_required |= self.span == span;
    }
}
