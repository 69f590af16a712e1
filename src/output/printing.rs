//! What a shown value comes to in a solution.

use super::layout::{Look, Printed};
use crate::language::compile::{Dimension, Kind, Program, Text, Value, cell_name};
use crate::solver::engine::{Assignment, IntSet};
use crate::solver::model::Evaluator;

impl Program {
    pub(super) fn printed(
        &self,
        value: &Value,
        values: &Assignment,
        evaluator: &mut Evaluator<'_>,
        look: &Look,
    ) -> Printed {
        Printed::Cell(match value {
            Value::Integer(number) => number.to_string(),
            Value::Bool(holds) => holds.to_string(),
            Value::Variable(var, kind) => {
                return look.cell(*var as usize, values.plain[*var as usize], *kind, &self.enums);
            }
            Value::Condition(condition) => evaluator.holds(*condition).to_string(),
            Value::Number(number) => match number.evaluate(evaluator) {
                Some((top, bottom)) if !bottom.is_one() => number.fraction_text(&top, &bottom),
                Some((top, _)) => i64::try_from(&top)
                    .map_or(top.to_string(), |it| number.kind.show(it, &self.enums)),
                None => "undefined".into(),
            },
            Value::Set(set, kind) => self.set_text(set, *kind),
            Value::String(text) => text.to_string(),
            Value::Cell(cell) => cell_name(*cell),
            Value::MaybeBlank(it) if it.cells.iter().any(|it| evaluator.holds(it.is_picked)) => {
                ".".into()
            }
            Value::MaybeBlank(it) => return self.printed(&it.filled, values, evaluator, look),
            Value::Optional(_, item) => return self.printed(item, values, evaluator, look),
            Value::List(list) => {
                let is_there = |item: &&Value| !matches!(item, Value::Optional(it, _) if !evaluator.holds(*it));
                let items = Vec::from_iter(list.items.iter().filter(is_there));
                let dimension =
                    Dimension { first: list.first, length: items.len(), kind: list.index_kind };
                let items =
                    items.into_iter().map(|item| self.printed(item, values, evaluator, look));
                return Printed::List(dimension, items.collect());
            }
            Value::Text(text) => match &**text {
                Text::Joined(pieces) => pieces.iter().fold(String::new(), |mut text, piece| {
                    self.printed(piece, values, evaluator, look).write(&mut text, &self.enums);
                    text
                }),
                Text::OneOf(position, defined, options) => {
                    let option = usize::try_from(evaluator.sum(position))
                        .ok()
                        .and_then(|at| options.get(at));
                    match option.filter(|_| evaluator.holds(*defined)) {
                        Some(option) => return self.printed(option, values, evaluator, look),
                        None => "undefined".into(),
                    }
                }
            },
        })
    }

    pub(crate) fn set_text(&self, set: &IntSet, kind: Kind) -> String {
        let names = || Vec::from_iter(set.iter().map(|value| kind.show(value, &self.enums)));
        if kind == Kind::Integer {
            format!("{set:?}")
        } else {
            format!("{{{}}}", names().join(", "))
        }
    }
}
