//! Solutions as text and as JSON.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::program::{Dimension, Output, Program};
use super::value::{Kind, Number, Text, Value};
use crate::engine::Assignment;
use crate::symbolic::Evaluator;

/// A value that is ready to be laid out.
enum Printed {
    Cell(String),
    List(Dimension, Vec<Printed>),
}

impl Printed {
    fn depth(&self) -> usize {
        match self {
            Printed::Cell(_) => 0,
            Printed::List(_, items) => 1 + items.iter().map(Printed::depth).max().unwrap_or(0),
        }
    }

    fn items(&self) -> &[Printed] {
        match self {
            Printed::Cell(_) => std::slice::from_ref(self),
            Printed::List(_, items) => items,
        }
    }
}

fn array(dimensions: &[Dimension], cells: &mut impl Iterator<Item = String>) -> Printed {
    match dimensions {
        [] => Printed::Cell(cells.next().unwrap_or_default()),
        [outer, inner @ ..] => {
            Printed::List(*outer, (0..outer.length).map(|_| array(inner, cells)).collect())
        }
    }
}

impl Program {
    /// A solution as the command line prints it: by the model's `show` statements if it has any,
    /// and otherwise every `var`.
    pub fn text(&self, values: &Assignment) -> String {
        if self.shows.is_empty() {
            return self.variables_text(|var, kind| kind.show(values.plain[var], &self.enums));
        }
        let (mut text, mut evaluator) = (String::new(), Evaluator::new(&self.graph, values));
        for shown in &self.shows {
            for (label, value) in shown
                .items
                .iter()
                .filter(|_| Evaluator::new(&self.graph, values).holds(shown.guard))
            {
                let printed = self.printed(value, values, &mut evaluator);
                // A string, or a list that is built on the spot, has no name to go by.
                match matches!(value, Value::Text(_)) || label.starts_with('[') {
                    true => text += &(self.inline(&printed) + "\n"),
                    false => self.write_named(&mut text, label, &printed),
                }
            }
        }
        text
    }

    /// Every `var`, with `cell` for the text of each variable.
    pub(crate) fn variables_text(&self, cell: impl Fn(usize, Kind) -> String) -> String {
        let mut text = String::new();
        for (name, output) in &self.outputs {
            let printed =
                array(&output.dimensions, &mut output.cells().map(|var| cell(var, output.kind)));
            self.write_named(&mut text, name, &printed);
        }
        text
    }

    fn printed(
        &self,
        value: &Value,
        values: &Assignment,
        evaluator: &mut Evaluator<'_>,
    ) -> Printed {
        Printed::Cell(match value {
            Value::Integer(number) => number.to_string(),
            Value::Bool(holds) => holds.to_string(),
            Value::Variable(var, kind) => kind.show(values.plain[*var as usize], &self.enums),
            Value::Condition(condition) => evaluator.holds(*condition).to_string(),
            Value::Number(number) => self.number_text(number, evaluator),
            Value::Set(set, Kind::Integer) => format!("{set:?}"),
            Value::Set(set, kind) => format!(
                "{{{}}}",
                set.iter()
                    .map(|value| kind.show(value, &self.enums))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Value::List(list) => {
                let dimension = Dimension {
                    first: list.first,
                    length: list.items.len(),
                    kind: list.index_kind,
                };
                return Printed::List(
                    dimension,
                    list.items.iter().map(|item| self.printed(item, values, evaluator)).collect(),
                );
            }
            Value::Text(text) => match &**text {
                Text::Characters(text) => text.clone(),
                Text::Joined(pieces) => pieces
                    .iter()
                    .map(|piece| self.inline(&self.printed(piece, values, evaluator)))
                    .collect(),
                Text::OneOf(position, defined, options) => {
                    let option = usize::try_from(evaluator.sum(position))
                        .ok()
                        .and_then(|at| options.get(at));
                    match option.filter(|_| evaluator.holds(*defined)) {
                        Some(option) => return self.printed(option, values, evaluator),
                        None => "undefined".into(),
                    }
                }
            },
        })
    }

    fn number_text(&self, number: &Number, evaluator: &mut Evaluator<'_>) -> String {
        if !evaluator.holds(number.defined) {
            return "undefined".into();
        }
        let (top, bottom) = (evaluator.sum(&number.top), evaluator.sum(&number.bottom));
        let common = dashu_int::IBig::from(dashu_base::Gcd::gcd(&top, &bottom));
        let (top, bottom) = (top / &common, bottom / common);
        match i64::try_from(&top) {
            _ if !bottom.is_one() => format!("{top}/{bottom}"),
            Ok(value) => number.kind.show(value, &self.enums),
            Err(_) => top.to_string(),
        }
    }

    /// A list is its items with spaces between, and a grid its rows on lines of their own.
    fn inline(&self, printed: &Printed) -> String {
        match printed {
            Printed::Cell(text) => text.clone(),
            Printed::List(_, items) if printed.depth() == 1 => {
                items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(" ")
            }
            Printed::List(..) => self.grid(printed).join("\n"),
        }
    }

    fn write_named(&self, text: &mut String, name: &str, printed: &Printed) {
        match (printed, printed.depth()) {
            (Printed::List(dimension, planes), 3..) => {
                for (position, plane) in planes.iter().enumerate() {
                    self.write_named(
                        text,
                        &format!("{name}[{}]", dimension.label(position, &self.enums)),
                        plane,
                    );
                }
            }
            (Printed::List(dimension, _), depth)
                if depth == 2 || dimension.kind != Kind::Integer =>
            {
                _ = writeln!(text, "{name} =");
                self.grid(printed).iter().for_each(|line| _ = writeln!(text, "  {line}"));
            }
            (Printed::List(_, items), _) => {
                _ = writeln!(
                    text,
                    "{name} = [{}]",
                    items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(", ")
                );
            }
            (Printed::Cell(cell), _) => _ = writeln!(text, "{name} = {cell}"),
        }
    }

    /// The lines of an aligned grid. Indices that are enum values label its rows and columns.
    fn grid(&self, printed: &Printed) -> Vec<String> {
        let labels = |printed: &Printed| match printed {
            Printed::List(dimension, _) if dimension.kind != Kind::Integer => {
                Some(dimension.labels(&self.enums).collect::<Vec<_>>())
            }
            _ => None,
        };
        let heading = printed.items().first().and_then(labels);
        let row_labels = labels(printed).unwrap_or_default();
        let cells =
            |row: &Printed| row.items().iter().map(|cell| self.inline(cell)).collect::<Vec<_>>();
        let rows: Vec<Vec<String>> =
            heading.iter().cloned().chain(printed.items().iter().map(cells)).collect();
        let width = rows.iter().flatten().map(|cell| cell.width()).max().unwrap_or(0);
        let is_numeric = rows
            .iter()
            .skip(heading.iter().len())
            .flatten()
            .any(|cell| cell.ends_with(|c: char| c.is_ascii_digit()));
        let label_width = row_labels.iter().map(|label| label.width() + 2).max().unwrap_or(0);
        let row_labels = heading
            .iter()
            .map(|_| "")
            .chain(row_labels.iter().map(String::as_str))
            .chain(std::iter::repeat(""));
        let line = |(row, label): (&Vec<String>, &str)| {
            let mut line =
                label.to_string() + &" ".repeat(label_width.saturating_sub(label.width()));
            for cell in row {
                let padding = " ".repeat(width - cell.width());
                line.extend(if is_numeric { [&padding, cell, " "] } else { [cell, &padding, " "] });
            }
            line.trim_end().to_string()
        };
        rows.iter().zip(row_labels).map(line).collect()
    }

    /// A solution as a JSON object with every `var`, whatever `show` says.
    pub fn json(&self, values: &Assignment) -> String {
        let mut json = String::from("{");
        for (place, (name, output)) in self.outputs.iter().enumerate() {
            // Names are letters, digits and `_`, so none needs escaping.
            _ = write!(json, "{}\"{name}\": ", if place > 0 { ", " } else { "" });
            self.write_json(&mut json, output, 0, &mut values.plain[output.cells()].iter());
        }
        json + "}"
    }

    fn write_json(
        &self,
        json: &mut String,
        output: &Output,
        depth: usize,
        cells: &mut std::slice::Iter<'_, i64>,
    ) {
        let Some(dimension) = output.dimensions.get(depth) else {
            let value = *cells.next().expect("there is a cell for each index");
            _ = match output.kind {
                Kind::Integer => write!(json, "{value}"),
                Kind::Bool => write!(json, "{}", value != 0),
                kind => write!(json, "\"{}\"", kind.show(value, &self.enums)),
            };
            return;
        };
        let is_object = dimension.kind != Kind::Integer;
        json.push(if is_object { '{' } else { '[' });
        for position in 0..dimension.length {
            json.push_str(if position > 0 { ", " } else { "" });
            if is_object {
                _ = write!(json, "\"{}\": ", dimension.label(position, &self.enums));
            }
            self.write_json(json, output, depth + 1, cells);
        }
        json.push(if is_object { '}' } else { ']' });
    }
}
