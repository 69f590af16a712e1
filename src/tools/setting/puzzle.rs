//! A puzzle that has been made, as a data file.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::language::compile::{Dimension, Kind};
use crate::language::data::{self, Datum};
use crate::output::Printed;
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
    pub(super) clues: Vec<Datum>,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn json_of(datum: &Datum) -> Value {
    match datum {
        Datum::List(items) => items.iter().map(json_of).collect(),
        Datum::Word(word) => word.as_str().into(),
        Datum::Bool(holds) => (*holds).into(),
        Datum::Integer(_) | Datum::Decimal(_) => {
            datum.text().and_then(|digits| digits.parse().ok()).unwrap_or_default()
        }
        _ => Value::Null,
    }
}

pub(super) fn text_of(clue: &Datum) -> String {
    match clue {
        Datum::Word(word) => word.clone(),
        Datum::Blank => ".".into(),
        _ => json_of(clue).to_string(),
    }
}

impl Puzzle {
    /// The text of each cell, row by row.
    #[cfg(feature = "playground")]
    pub(crate) fn cells(clues: &[Datum]) -> impl Iterator<Item = String> {
        clues.iter().map(|clue| if clue.is_blank() { String::new() } else { text_of(clue) })
    }

    /// It is a grid if that can hold the words among its clues, and otherwise JSON.
    pub(crate) fn new(name: &str, shape: &[usize], clues: Vec<Datum>, has_symbols: bool) -> Puzzle {
        let data = json!({ name: json_of(&data::nest(&mut clues.iter().cloned(), shape)) });
        let fits = |clue: &Datum| match clue {
            Datum::Word(word) => has_symbols && word.chars().all(char::is_alphanumeric),
            _ => true,
        };
        let mut text = String::new();
        if clues.iter().all(fits) {
            let width = shape.last().map_or(1, |&width| width.max(1));
            let shape = [clues.len() / width, width].map(|length| Dimension {
                first: 1,
                length,
                kind: Kind::Integer,
            });
            let mut cells = clues.iter().map(|clue| Printed::Cell(text_of(clue)));
            Printed::array(&shape, &mut cells).write_grid(&mut text, "", &[]);
        } else {
            text = format!("{data}\n");
        }
        Puzzle { data, text, has_spare_clue: false, grade: None, clues }
    }
}
