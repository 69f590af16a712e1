//! The data file for some values, in the form of the one that it replaces where that can be.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

use crate::language::compile::{Parameter, Program};
use crate::language::data::{self, Data, Datum};
use crate::playground::project::{File, Project};
use crate::report::Error;
use crate::tools::{grid_text, json_text};

/// The keys of a JSON file stay unless their values are `changed`. A grid keeps its comments.
pub(super) fn data_file(
    project: &Project,
    program: &Program,
    values: &Data,
    changed: &[&String],
) -> Result<File, Error> {
    let old = project.data_file();
    let refusal =
        |cause: &str| Error::Invalid(format!("the puzzle cannot be changed here, because {cause}"));
    if old.name.to_lowercase().ends_with(".dzn") {
        return Err(refusal("it is in a .dzn file"));
    } else if let Some(name) = changed.iter().find(|name| project.sets(name)) {
        return Err(refusal(&format!("`{name}` is set among the parameters")));
    }
    let arrays = program
        .parameters
        .keys()
        .filter(|name| matches!(program.parameter(name), Some(Datum::List(_))));
    let mut fields = Map::new();
    if data::is_json(Path::new(&old.name), &old.text) {
        if old.text.trim_start().starts_with('{') {
            fields = serde_json::from_str(&old.text)
                .map_err(|_| refusal("the data is not plain JSON"))?;
        }
    } else if let (Some((name, grid)), 1, 1) = (values.first(), values.len(), arrays.count())
        && let Some(text) = grid_text(grid, program.parameters[name].allowed.is_some())
    {
        return Ok(File { text: comments_of(&old.text) + &text, ..old });
    }
    for (name, value) in values {
        if changed.contains(&name) || !fields.contains_key(name) {
            fields.insert(name.clone(), json_of(value, &program.parameters[name]));
        }
    }
    Ok(File { text: json_text(&fields.into()), ..old })
}

/// A grid of single letters or digits has a string for each row, which needs a domain to be read.
pub(super) fn json_of(value: &Datum, parameter: &Parameter) -> Value {
    let letter = |cell: &Datum| match cell.text() {
        None => Some('.'),
        Some(text) => text.parse().ok().filter(char::is_ascii_alphanumeric),
    };
    let row = |row: &Datum| match row.items() {
        [] => None,
        cells => cells.iter().map(letter).collect::<Option<String>>(),
    };
    match value.items().iter().map(row).collect::<Option<Vec<_>>>() {
        Some(rows) if parameter.allowed.is_some() && !rows.is_empty() => rows.into(),
        _ => with_blanks(value, parameter.number_for_blank()),
    }
}

fn with_blanks(value: &Datum, blank: Option<i64>) -> Value {
    match value {
        Datum::List(items) => items.iter().map(|item| with_blanks(item, blank)).collect(),
        Datum::Blank => blank.into(),
        _ => value.json(),
    }
}

/// A row of the grid may start with `#` too.
fn comments_of(text: &str) -> String {
    let has_word = |line: &str| line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    let comments = text.lines().filter(|line| line.starts_with('#') && has_word(line));
    comments.map(|line| format!("{line}\n")).collect()
}

/// Whether a text has something that the same data, written plainly, has not.
pub(super) fn has_more(text: &str, plain: &str) -> bool {
    fn words(text: &str) -> BTreeSet<&str> {
        text.split(|c: char| c.is_whitespace() || ",[]".contains(c))
            .filter(|it| !it.is_empty())
            .collect()
    }
    !words(text).is_subset(&words(plain))
}
