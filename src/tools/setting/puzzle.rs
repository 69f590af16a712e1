//! A puzzle that has been made, as a data file.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::language::compile::{Dimension, Kind};
use crate::language::data::{Data, Datum};
use crate::output::{Printed, Spaced};
use crate::tools::hints::Grade;

/// A puzzle with exactly one solution. It displays as a data file.
#[derive(Clone, Debug, Serialize)]
pub struct Puzzle {
    /// The same file in JSON.
    pub(crate) data: Value,
    pub(super) text: String,
    /// Whether one clue could go, though not together with its image under the half turn.
    #[serde(skip)]
    pub has_spare_clue: bool,
    /// Its difficulty, if the generator was given a range for that.
    #[serde(flatten)]
    pub grade: Option<Grade>,
    #[serde(skip)]
    pub(crate) values: Data,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn text_of(clue: &Datum) -> String {
    if clue.is_blank() { ".".into() } else { clue.text().unwrap_or_default() }
}

impl Puzzle {
    /// Its text is a grid if it has one parameter, and a grid can hold the words in that. Otherwise it
    /// is JSON.
    pub(super) fn new(values: Data, has_symbols: bool) -> Puzzle {
        let data =
            Value::from_iter(values.iter().map(|(name, datum)| (name.clone(), datum.json())));
        let grid = values.values().next().filter(|_| values.len() == 1);
        let text = match grid.map(|grid| grid_text(grid, has_symbols)) {
            Some(Some(text)) => text,
            Some(None) => format!("{data}\n"),
            None => json_text(&data),
        };
        Puzzle { data, text, has_spare_clue: false, grade: None, values }
    }
}

/// `None` if it has words that a grid file cannot hold.
pub(crate) fn grid_text(grid: &Datum, has_symbols: bool) -> Option<String> {
    let cells = grid.cells();
    let fits = |clue: &Datum| match clue {
        Datum::Word(word) => has_symbols && word.chars().all(char::is_alphanumeric),
        _ => true,
    };
    if !cells.iter().all(fits) {
        return None;
    }
    let mut row = grid;
    while let [inner @ Datum::List(_), ..] = row.items() {
        row = inner;
    }
    let width = row.items().len().max(1);
    let shape = [cells.len() / width, width].map(|length| Dimension {
        first: 1,
        length,
        kind: Kind::Integer,
    });
    let mut printed = cells.iter().map(|clue| Printed::Cell(text_of(clue)));
    let mut text = String::new();
    Printed::array(&shape, &mut printed).write_grid(&mut text, "", &[]);
    Some(text)
}

/// An object, with a line for each row of a grid.
pub(crate) fn json_text(object: &Value) -> String {
    let is_row = |row: &Value| row.is_array() || row.as_str().is_some_and(|it| it.len() > 5);
    let field = |(name, value): (&String, &Value)| match value.as_array() {
        Some(rows) if rows.first().is_some_and(is_row) => {
            let rows = Vec::from_iter(rows.iter().map(Spaced::text)).join(",\n    ");
            format!("  {}: [\n    {rows}\n  ]", json!(name))
        }
        _ => format!("  {}: {}", json!(name), Spaced::text(value)),
    };
    let fields = Vec::from_iter(object.as_object().into_iter().flatten().map(field));
    format!("{{\n{}\n}}\n", fields.join(",\n"))
}
