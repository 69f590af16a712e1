//! Solutions as text.

use super::layout::{Look, Printed};
use crate::language::compile::{Kind, Program, Value};
use crate::solver::engine::Assignment;
use crate::solver::model::Evaluator;

impl Program {
    /// A solution as the command line prints it: by the model's `draw` and `show` statements if it
    /// has any, and otherwise every `var`. Then come the wishes that it breaks.
    pub fn text(&self, values: &Assignment) -> String {
        self.text_with(values, &Look::default())
    }

    pub(crate) fn text_with(&self, values: &Assignment, look: &Look) -> String {
        let text = match self.solved_picture(values, look.bold.iter().copied()) {
            Some(picture) => picture.styled_text(true) + &self.shown_text(values, look),
            None if self.shows.is_empty() => self.variables_text(look, |var, kind| {
                look.cell(var, values.plain[var], kind, &self.enums)
            }),
            None => self.shown_text(values, look),
        };
        text + &self.wishes_text(values)
    }

    pub(super) fn shown_text(&self, values: &Assignment, look: &Look) -> String {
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
}
