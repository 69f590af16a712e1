//! The cells that a puzzle gives clues for.

use std::sync::Arc;

use dashu_int::IBig;

use super::clues::{Clues, Given, GivenCell};
use crate::language::compile::builtins::cells::cell_name;
use crate::language::compile::program::Program;
use crate::language::compile::value::{Enum, Kind, StandIn, Value};
use crate::language::data::Datum;
use crate::solver::engine::{Assignment, Atom, IntSet, Var};
use crate::solver::model::Evaluator;

/// The cells that the clue parameter is given for.
pub(crate) struct Board {
    cells: Vec<Value>,
    /// The number that stands for no clue.
    blank: Option<i64>,
    /// What the parameter says that its cells may be.
    allowed: Option<IntSet>,
    /// The lengths of the parameter's dimensions.
    pub shape: Vec<usize>,
    /// The cells, if each is a whole number and a clue does nothing but fix its cell. The program then
    /// serves for any clues, as assumptions.
    pub vars: Option<Vec<Var>>,
}

impl Board {
    /// The clue that each cell would be, in this solution. One that equals the blank is blank.
    pub fn clues(&self, program: &Program, values: &Assignment) -> Vec<Datum> {
        let mut evaluator = Evaluator::new(&program.graph, values);
        let mut clue = |cell: &Value| {
            let (value, kind): (IBig, _) = match cell {
                Value::Integer(number) => (number.clone(), Kind::Integer),
                Value::Bool(holds) => (u8::from(*holds).into(), Kind::Bool),
                Value::Condition(condition) => {
                    (u8::from(evaluator.holds(*condition)).into(), Kind::Bool)
                }
                Value::Variable(var, kind) => (values.plain[*var as usize].into(), *kind),
                Value::Number(it) => {
                    (it.evaluate(&mut evaluator).filter(|it| it.1.is_one())?.0, it.kind)
                }
                _ => return None,
            };
            match kind {
                _ if self.blank.is_some_and(|blank| value == blank.into()) => None,
                Kind::Enum(_) => {
                    Some(Datum::Word(kind.show(value.try_into().ok()?, &program.enums)))
                }
                _ => Some(Datum::Integer(value)),
            }
        };
        self.cells.iter().map(|cell| clue(cell).unwrap_or(Datum::Blank)).collect()
    }

    /// Whether `given` may have to ask what a 0 among these clues is.
    pub fn doubts(&self, clues: &[Datum]) -> bool {
        self.blank.is_none() && !clues.contains(&Datum::Blank)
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
            if Some(value) == self.blank {
                continue;
            } else if self.allowed.as_ref().is_some_and(|allowed| !allowed.contains(value)) {
                return None;
            }
            atoms.push(x.equals(value));
        }
        Some(atoms)
    }
}

impl Program {
    /// The variables that clues fix.
    pub(crate) fn given_vars(&self) -> impl Iterator<Item = usize> + '_ {
        let cells = self.givens.iter().flat_map(|given| &given.cells);
        cells.filter_map(|cell| match cell {
            GivenCell { value: Value::Variable(var, _), clue: Some(_), .. } => Some(*var as usize),
            _ => None,
        })
    }

    /// The cells of the clue parameter, row by row.
    pub(crate) fn clue_data(&self) -> Vec<Datum> {
        let Some(Clues { list, .. }) = &self.clues else { return Vec::new() };
        let blank = match self.given_of_clues() {
            Some(given) => given.blank.map(|(number, _)| number),
            None => list.blank_number(),
        };
        datum_of(&Value::List(list.clone()), blank, &self.enums).cells()
    }

    /// A parameter's value, as a data file would have it.
    pub(crate) fn parameter(&self, name: &str) -> Option<Datum> {
        Some(self.datum_of(&self.parameters.get(name)?.value))
    }

    pub(crate) fn datum_of(&self, value: &Value) -> Datum {
        let blank = match value {
            Value::List(list) if let StandIn::Value(number, _) = list.stand_in => Some(number),
            _ => None,
        };
        datum_of(value, blank, &self.enums)
    }

    /// The variables that a parameter is `given` for, if each of its cells simply has one.
    #[cfg(feature = "playground")]
    pub(crate) fn vars_given(&self, parameter: &super::clues::Parameter) -> Option<Vec<usize>> {
        let Value::List(list) = &parameter.value else { return None };
        let given = self.givens.iter().find(|given| Arc::ptr_eq(&given.clues, list))?;
        let var = |cell: &GivenCell| match cell.value {
            Value::Variable(var, _) => Some(var as usize),
            _ => None,
        };
        given.cells.iter().map(var).collect()
    }

    fn given_of_clues(&self) -> Option<&Given> {
        let clues = self.clues.as_ref()?;
        self.givens.iter().find(|given| Arc::ptr_eq(&given.clues, &clues.list))
    }

    /// `None` if no `given` takes the clue parameter.
    pub(crate) fn board(&self) -> Option<Board> {
        let (clues, given) = (self.clues.as_ref()?, self.given_of_clues()?);
        let shape = clues.shape();
        let is_plain = given.is_required && clues.reads == 1;
        let vars =
            given.cells.iter().map(|cell| cell.var).collect::<Option<_>>().filter(|_| is_plain);
        (shape.iter().product::<usize>() == given.cells.len()).then_some(Board {
            cells: given.cells.iter().map(|cell| cell.value.clone()).collect(),
            blank: given.blank.map(|(number, _)| number),
            allowed: clues.allowed.clone(),
            shape,
            vars,
        })
    }
}

/// A constant as data. `blank` is the number that stands for a blank, and a list of cells is one
/// string, as in `"r1c1 r1c2"`.
pub(crate) fn datum_of(value: &Value, blank: Option<i64>, enums: &[Enum]) -> Datum {
    let name = |item: &Value| if let Value::Cell(it) = item { Some(cell_name(*it)) } else { None };
    match value {
        Value::List(list) => match list.items.iter().map(name).collect::<Option<Vec<_>>>() {
            Some(names) if !names.is_empty() => Datum::Word(names.join(" ")),
            _ => Datum::List(list.items.iter().map(|it| datum_of(it, blank, enums)).collect()),
        },
        Value::Set(set, kind) => Datum::List(
            set.iter().map(|it| datum_of(&Value::of_kind(it, *kind), blank, enums)).collect(),
        ),
        Value::Cell(cell) => Datum::Word(cell_name(*cell)),
        Value::Integer(it) if blank.is_none_or(|blank| *it != blank.into()) => {
            Datum::Integer(it.clone())
        }
        Value::Bool(it) if blank != Some(i64::from(*it)) => Datum::Bool(*it),
        Value::String(text) if !text.is_empty() => Datum::Word(text.to_string()),
        Value::Number(it) if it.is_decimal => it.as_ratio().into(),
        Value::Number(it)
            if let Ok(code) = (&it.top.constant).try_into()
                && blank != Some(code) =>
        {
            Datum::Word(it.kind.show(code, enums))
        }
        _ => Datum::Blank,
    }
}
