//! The cells that a puzzle gives clues for.

use std::sync::Arc;

use super::clues::{Given, GivenCell};
use super::program::Program;
use super::value::{Kind, Value};
use crate::language::data::Datum;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::expression::Evaluator;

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
