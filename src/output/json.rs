//! Solutions as JSON.

use std::fmt::Write;

use crate::language::compile::program::{Dimension, Program};
use crate::language::compile::value::Kind;
use crate::solver::engine::Assignment;

impl Program {
    /// A solution as a JSON object with every `var`, whatever `show` says.
    pub fn json(&self, values: &Assignment) -> String {
        self.variables_json(|var, kind| match (kind, kind.show(values.plain[var], &self.enums)) {
            (Kind::Enum(_), name) => format!("\"{name}\""),
            (_, text) => text,
        })
    }

    /// Every `var`, with `cell` for the JSON of each variable.
    pub(crate) fn variables_json(&self, cell: impl Fn(usize, Kind) -> String) -> String {
        let mut json = String::from("{");
        for (place, (name, output)) in self.outputs.iter().enumerate() {
            // Names are letters, digits and `_`, so none needs escaping.
            _ = write!(json, "{}\"{name}\": ", if place > 0 { ", " } else { "" });
            let mut cells = output.cells().map(|var| cell(var, output.kind));
            self.write_json(&mut json, &output.dimensions, &mut cells);
        }
        json + "}"
    }

    fn write_json(
        &self,
        json: &mut String,
        dimensions: &[Dimension],
        cells: &mut impl Iterator<Item = String>,
    ) {
        let [dimension, inner @ ..] = dimensions else { return json.extend(cells.next()) };
        let is_object = dimension.kind != Kind::Integer;
        json.push(if is_object { '{' } else { '[' });
        for position in 0..dimension.length {
            json.push_str(if position > 0 { ", " } else { "" });
            if is_object {
                _ = write!(json, "\"{}\": ", dimension.label(position, &self.enums));
            }
            self.write_json(json, inner, cells);
        }
        json.push(if is_object { '}' } else { ']' });
    }
}
