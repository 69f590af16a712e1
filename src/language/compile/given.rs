//! `given(grid, clues)`, and what the tools for puzzle setters need to know of each call.

use std::sync::Arc;

use super::calls::Call;
use super::program::Program;
use super::value::{Kind, List, Value};
use super::{Compiler, Result};
use crate::language::data::Datum;
use crate::language::syntax::tree::Operator;
use crate::report::diagnostic::{Diagnostic, Span};
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::expression::{Condition, Evaluator};

#[derive(Clone)]
pub(crate) struct GivenCell {
    pub(super) value: Value,
    /// Unless it is blank: the clue, and the condition that the cell equals it.
    pub(super) clue: Option<(Value, Condition)>,
}

/// One call.
pub(crate) struct Given {
    /// Row by row.
    pub(super) cells: Vec<GivenCell>,
    clues: Arc<List>,
    pub(super) blank: (i64, Kind),
    span: Span,
    /// Whether the call is a whole statement that no condition on variables guards.
    is_required: bool,
}

/// The parameter that holds the clues, and how the model uses it.
pub(crate) struct Clues {
    pub name: String,
    pub(super) list: Arc<List>,
    /// How often the model has named it.
    pub(super) reads: usize,
    /// What its blank cells are read as.
    pub(super) blank: (i64, Kind),
}

impl Clues {
    /// The length of each dimension.
    pub fn shape(&self) -> Vec<usize> {
        let mut shape = Vec::new();
        let mut list = Some(&self.list);
        while let Some(outer) = list {
            shape.push(outer.items.len());
            list =
                if let Some(Value::List(inner)) = outer.items.first() { Some(inner) } else { None };
        }
        shape
    }
}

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
    let may_be_zero = |cell: &GivenCell| match cell.value {
        Value::Variable(index, _) => compiler.graph.model.domains[index as usize].contains(0),
        _ => false,
    };
    if given.clues.has_blanks_and_zeros && given.cells.iter().any(may_be_zero) {
        let warning = Diagnostic::new(call.span, "a 0 among these clues is taken for a blank");
        compiler.warn(warning.hint("declare them with `blank -1`, and write `given(…, …, -1)`"));
    }
    let equations = given.cells.iter().filter_map(|cell| Some(cell.clue.as_ref()?.1));
    let all = compiler.graph.all(equations.collect());
    let is_constant =
        given.cells.iter().all(|cell| cell.clue.is_none() || compiler.brief(&cell.value).is_some());
    compiler.givens.push(given);
    Ok(super::logic::verdict(all, is_constant))
}

impl Given {
    fn pair(
        &mut self,
        compiler: &mut Compiler<'_>,
        [cells, clues]: [&Value; 2],
        spans: [Span; 2],
    ) -> Result<()> {
        if !cells.is_list() && !clues.is_list() {
            let mut cell = GivenCell { value: cells.clone(), clue: None };
            if compiler.constant(clues, spans[1])? != self.blank {
                let equation = compiler.compare(Operator::Equal, cells, clues, spans)?;
                cell.clue = Some((clues.clone(), compiler.condition(&equation, spans[0])?));
            }
            self.cells.push(cell);
            return Ok(());
        }
        let differ = |how: String| {
            Diagnostic::new(
                spans[0].to(spans[1]),
                format!("the grid and the clues differ in {how}"),
            )
        };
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

/// The cells that the clue parameter is given for.
pub(crate) struct Board<'a> {
    program: &'a Program,
    given: &'a Given,
    /// The lengths of the parameter's dimensions.
    pub shape: Vec<usize>,
    /// The cells, if each is a variable and a clue does nothing but fix its cell. The program then
    /// serves for any clues, as assumptions.
    pub vars: Option<Vec<Var>>,
}

impl Program {
    /// The variables that clues fix.
    pub(crate) fn given_vars(&self) -> impl Iterator<Item = usize> + '_ {
        let cells = self.givens.iter().flat_map(|given| &given.cells);
        cells.filter_map(|cell| match cell {
            GivenCell { value: Value::Variable(var, _), clue: Some(_) } => Some(*var as usize),
            _ => None,
        })
    }

    /// `None` if no `given` takes the clue parameter.
    pub(crate) fn board(&self) -> Option<Board<'_>> {
        let clues = self.clues.as_ref()?;
        let given = self.givens.iter().find(|given| Arc::ptr_eq(&given.clues, &clues.list))?;
        let shape = clues.shape();
        let var = |cell: &GivenCell| match cell.value {
            Value::Variable(var, Kind::Integer) => Some(Var::new(var as usize)),
            _ => None,
        };
        let is_plain = given.is_required && clues.reads == 1 && clues.blank == given.blank;
        let vars = given.cells.iter().map(var).collect::<Option<_>>().filter(|_| is_plain);
        (shape.iter().product::<usize>() == given.cells.len()).then_some(Board {
            program: self,
            given,
            shape,
            vars,
        })
    }
}

impl Board<'_> {
    /// The clue that each cell would be, in this solution. One that equals the blank is blank.
    pub fn clues(&self, values: &Assignment) -> Vec<Datum> {
        let mut evaluator = Evaluator::new(&self.program.graph, values);
        let clue = |cell: &GivenCell| {
            let text = self.program.value_text(&cell.value, values, &mut evaluator);
            let is_blank = text == self.given.blank.1.show(self.given.blank.0, &self.program.enums);
            match (text.parse(), text.parse::<bool>()) {
                _ if is_blank || text.contains('/') || text == "undefined" => Datum::Blank,
                (Ok(number), _) => Datum::Integer(number),
                (_, Ok(holds)) if self.given.blank.1 == Kind::Bool => Datum::Bool(holds),
                (_, Ok(holds)) if i64::from(holds) == self.given.blank.0 => Datum::Blank,
                (_, Ok(holds)) => Datum::Integer(u8::from(holds).into()),
                _ => Datum::Word(text),
            }
        };
        self.given.cells.iter().map(clue).collect()
    }

    /// What the clues say, if the program serves for them.
    pub fn assumptions(&self, clues: &[Datum]) -> Option<Vec<Atom>> {
        let mut atoms = Vec::with_capacity(clues.len());
        for (x, clue) in self.vars.as_ref()?.iter().zip(clues) {
            let value = match clue {
                Datum::Blank => continue,
                Datum::Integer(number) => i64::try_from(number).ok()?,
                _ => return None,
            };
            atoms.extend((value != self.given.blank.0).then(|| x.equals(value)));
        }
        Some(atoms)
    }
}
