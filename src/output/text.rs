//! Solutions as text.

use super::layout::{Look, Printed};
use crate::language::compile::{Dimension, Kind, Program, Text, Value, cell_name};
use crate::solver::engine::{Assignment, IntSet};
use crate::solver::model::Evaluator;

impl Program {
    /// A solution as the command line prints it: by the model's `show` statements if it has any,
    /// and otherwise every `var`.
    pub fn text(&self, values: &Assignment) -> String {
        self.text_with(values, &Look::default())
    }

    pub(crate) fn text_with(&self, values: &Assignment, look: &Look) -> String {
        if self.shows.is_empty() {
            return self.variables_text(look, |var, kind| {
                look.cell(var, values.plain[var], kind, &self.enums)
            });
        }
        let (mut text, mut evaluator) = (String::new(), Evaluator::new(&self.graph, values));
        for shown in
            self.shows.iter().filter(|shown| Evaluator::new(&self.graph, values).holds(shown.guard))
        {
            for (label, value) in &shown.items {
                let printed = look.drawn(self.printed(value, values, &mut evaluator, look));
                // A string, or a list that is built on the spot, has no name to go by.
                if matches!(value, Value::Text(_) | Value::String(_)) || label.starts_with('[') {
                    printed.write(&mut text, &self.enums);
                    text.push('\n');
                } else {
                    printed.write_named(&mut text, label, &self.enums);
                }
            }
        }
        text
    }

    /// Every `var`, with `cell` for each variable.
    pub(crate) fn variables_text(
        &self,
        look: &Look,
        cell: impl Fn(usize, Kind) -> Printed,
    ) -> String {
        let mut text = String::with_capacity(256);
        for (name, output) in &self.outputs {
            let printed = Printed::array(
                &output.dimensions,
                &mut output.cells().map(|var| cell(var, output.kind)),
            );
            look.drawn(printed).write_named(&mut text, name, &self.enums);
        }
        text
    }

    fn printed(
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
                Some((top, bottom)) if !bottom.is_one() => format!("{top}/{bottom}"),
                Some((top, _)) => i64::try_from(&top)
                    .map_or(top.to_string(), |it| number.kind.show(it, &self.enums)),
                None => "undefined".into(),
            },
            Value::Set(set, kind) => self.set_text(set, *kind),
            Value::String(text) => text.to_string(),
            Value::Cell(cell) => cell_name(*cell),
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
