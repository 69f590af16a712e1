//! Puzzles that are pasted in and copied out: as digits, or as an address.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::draft::{Draft, plain_value};
use super::tools::{Purpose, Tool};
use super::writing::{data_file, json_of};
use crate::formats::links::Link;
use crate::language::compile::Request;
use crate::language::data::{Data, Datum};
use crate::playground::project::{File, Project};
use crate::report::Error;
use crate::tools::json_text;

/// For a grid of digits that the model on show has no place for.
const SUDOKU: &str = include_str!("../../../examples/sudoku.cp");

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::playground) enum Form {
    Digits,
    Link,
}

#[derive(Serialize)]
pub(in crate::playground) struct Pasted {
    /// Its genre, if it comes with a model of its own.
    title: Option<String>,
    project: Project,
    has_rules_in_words: bool,
}

fn project_of(model: &str) -> Project {
    Project { model: model.into(), files: Vec::new(), parameters: String::new() }
}

pub(in crate::playground) fn paste(project: &Project, text: &str) -> Result<Pasted, Error> {
    if Link::is_address(text) {
        return from_link(&Link::read(text)?);
    }
    let square = as_square(text);
    let grid = square.as_deref().unwrap_or(text);
    let old = Draft::new(project.clone()).ok();
    let own = if square.is_some() && !old.as_ref().is_some_and(has_given_clues) {
        Err(lacks_grid())
    } else {
        with_clues(project, old.map(|old| old.supplied()).unwrap_or_default(), grid)
    };
    let (title, project) = match own {
        Ok(project) => (None, project),
        Err(error) if square.is_none() => (Some("Sudoku".into()), as_sudoku(grid).or(Err(error))?),
        Err(_) => (Some("Sudoku".into()), as_sudoku(grid)?),
    };
    Ok(Pasted { title, project, has_rules_in_words: false })
}

/// One string with a sign for each cell of a square, as sudokus are passed round, cut into rows.
fn as_square(text: &str) -> Option<String> {
    let cells = Vec::from_iter(text.trim().chars());
    let side = cells.len().isqrt();
    let is_one_string = cells.iter().all(|it| it.is_alphanumeric() || ".-_*".contains(*it));
    if side < 2 || side * side != cells.len() || !is_one_string {
        return None;
    }
    Some(Vec::from_iter(cells.chunks(side).map(String::from_iter)).join("\n"))
}

fn has_given_clues(Draft { program, .. }: &Draft) -> bool {
    let mut given = program.parameters.values().filter_map(|it| program.vars_given(it));
    given.any(|vars| vars.iter().all(|&var| program.model().is_visible[var]))
}

fn as_sudoku(text: &str) -> Result<Project, Error> {
    let mut project = project_of(SUDOKU);
    if let side @ (2 | 4 | 5) = text.trim().lines().count().isqrt() {
        project.parameters = format!("box = {side}");
    }
    with_clues(&project, Data::new(), text)
}

fn from_link(link: &Link) -> Result<Pasted, Error> {
    let mut project = project_of(&link.model);
    let template = link.open(project.loader()?)?;
    let program = template.compile_for(Request { keeps_claims: true, ..Request::default() })?;
    if !link.data.is_empty() {
        let field = |(name, value): (&String, &Datum)| {
            (name.clone(), json_of(value, &program.parameters[name]))
        };
        let text = json_text(&link.data.iter().map(field).collect());
        project.files.push(File { name: "data.json".into(), text });
    }
    let title = template.introduction().0.unwrap_or("Puzzle".into());
    Ok(Pasted { title: Some(title), project, has_rules_in_words: link.has_rules_in_words })
}

/// The text is read as a data file for the first grid of clues. The `others` keep their values.
fn with_clues(project: &Project, mut others: Data, text: &str) -> Result<Project, Error> {
    let name = project.template()?.clue_parameter()?.ok_or_else(lacks_grid)?;
    others.shift_remove(&name);
    let bare = project.without_data();
    let template = bare.open(bare.loader()?.param_json(&name, json!(text).to_string()))?;
    let request = Request { data: others.clone(), keeps_claims: true, ..Request::default() };
    let program = template.compile_for(request).map_err(|error| match error {
        Error::Source(report) => Error::Invalid(format!(
            "this is neither a link nor a grid of this puzzle's clues: {}",
            report.diagnostic.0.message
        )),
        other => other,
    })?;
    others.insert(name.clone(), plain_value(&program, &name).ok_or_else(lacks_grid)?);
    let file = data_file(&bare, &program, &others, &[&name])?;
    Ok(project.with_file(&file))
}

fn lacks_grid() -> Error {
    Error::Invalid("this puzzle has no grid of clues".into())
}

pub(in crate::playground) fn copy(project: Project, form: Form) -> Result<String, Error> {
    match form {
        Form::Link => project.template()?.link(),
        Form::Digits => digits(&Draft::new(project)?),
    }
}

/// A square of single digits that are `given` is on one line, and any other grid has a line for each row.
fn digits(draft: &Draft) -> Result<String, Error> {
    let tools = draft.tools();
    let is_used =
        |tool: &&Tool| draft.data[&tool.parameter].cells().iter().any(|it| !it.is_blank());
    let clues =
        tools.iter().find(|tool| matches!(tool.purpose, Purpose::Clues)).ok_or_else(lacks_grid)?;
    let others = tools.iter().filter(is_used).map(|tool| &tool.parameter);
    let sides =
        clues.slots.iter().filter(|slot| !draft.item(slot).is_blank()).map(|slot| &slot.parameter);
    if let Some(other) = others.chain(sides).find(|name| **name != clues.parameter) {
        return Err(Error::Invalid(format!(
            "digits cannot say its `{other}`; copy an address, or save the data"
        )));
    }
    let text = |cell: &Datum| cell.text().unwrap_or(".".into());
    let grid = &draft.data[&clues.parameter];
    let rows =
        Vec::from_iter(grid.items().iter().map(|row| Vec::from_iter(row.items().iter().map(text))));
    let are_single = rows.iter().flatten().all(|cell| cell.chars().count() == 1);
    if are_single && has_given_clues(draft) && rows.iter().all(|row| row.len() == rows.len()) {
        return Ok(rows.concat().concat());
    }
    Ok(Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("\n"))
}
