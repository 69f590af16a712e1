//! `given(grid, clues)`, and what the tools for puzzle setters need to know of each call.

use std::sync::Arc;

use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Result};
use crate::language::compile::program::output_of;
use crate::language::compile::setting::clues::{Given, GivenCell};
use crate::language::compile::value::{Kind, List, StandIn, Value, verdict};
use crate::language::syntax::tree::Operator;
use crate::report::{Span, error};
use crate::solver::engine::Var;
use crate::solver::model::Condition;

pub(crate) fn given(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let clues = compiler.list(&call.values[1], call.spans[1])?;
    let blank = compiler.stand_in_for(&clues, &call)?;
    let mut given = Given { cells: Vec::new(), clues, blank, span: call.span, is_required: false };
    given.pair(compiler, [&call.values[0], &call.values[1]], [call.spans[0], call.spans[1]])?;
    if compiler.puzzle.clues.as_ref().is_some_and(|it| Arc::ptr_eq(&it.list, &given.clues)) {
        given.cells.iter_mut().for_each(|cell| cell.var = compiler.plain_var(&cell.value));
    }
    let equations = given.cells.iter().filter_map(|cell| Some(cell.clue.as_ref()?.1));
    let all = compiler.graph.all(equations.collect());
    let is_constant =
        given.cells.iter().all(|cell| cell.clue.is_none() || compiler.brief(&cell.value).is_some());
    compiler.puzzle.givens.push(given);
    Ok(verdict(all, is_constant))
}

impl Compiler<'_> {
    /// The value that stands for no clue. Unless the model names one, it is a 0 that no cell can hold.
    fn stand_in_for(&mut self, clues: &List, call: &Call) -> Result<Option<(i64, Kind)>> {
        let named = call.values.get(2).map(|it| self.constant(it, call.spans[2])).transpose()?;
        match (named, clues.stand_in) {
            (Some((named, _)), StandIn::Value(declared, _)) if named != declared => {
                return Err(error!(
                    call.span,
                    "these clues are declared with the blank {declared}, but `given` takes {named} for it"
                )
                .hint("leave out the third argument"));
            }
            (Some(named), _) => return Ok(Some(named)),
            (None, StandIn::Value(declared, kind)) => return Ok(Some((declared, kind))),
            (None, _) => {}
        }
        let cells = self.flatten(&call.values[..1], call.span)?;
        if !cells.iter().any(|cell| self.may_be_zero(cell)) {
            return Ok(Some((0, Kind::Integer)));
        }
        let is_zero = |clue: &Value| matches!(clue, Value::Integer(clue) if clue.is_zero());
        let shows_blanks = clues.has_blanks || clues.stand_in == StandIn::Nothing;
        if !shows_blanks && self.flatten(&clues.items, call.span)?.iter().any(is_zero) {
            return Err(error!(call.spans[1], "a 0 among these clues could be a clue or a blank")
                .hint(
                    "write `given(…, …, 0)` if it is a blank, or `given(…, …, -1)` if it is a clue",
                ));
        }
        Ok(None)
    }

    pub fn may_be_zero(&self, cell: &Value) -> bool {
        match cell {
            Value::Variable(var, _) => match output_of(&self.outputs, *var as usize) {
                Some((_, declared)) => declared.domain.contains(0),
                None => self.graph.model.domains[*var as usize].contains(0),
            },
            Value::Number(number) => {
                let (low, high) = self.graph.range(&number.top);
                (low..=high).contains(&IBig::ZERO)
            }
            _ => cell.is_condition() || cell.is_zero(),
        }
    }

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
            compiler.note_no_clue(clues);
            let is_blank = match clues {
                _ if clues.is_blank() => true,
                Value::String(_) => false,
                Value::Number(number) if number.is_constant && number.is_decimal => false,
                _ => Some(compiler.constant(clues, spans[1])?) == self.blank,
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
    pub(crate) fn note_required(&mut self, span: Span) {
        self.is_required |= self.span == span;
    }
}
