//! Clues that are typed into the picture, or generated, and the data file that they make.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::play::keys;
use super::project::{File, Project, options, printed};
use crate::language::compile::{ClueSource, Kind, Program, Request, cell_name};
use crate::language::data::{self, Datum};
use crate::output::{Picture, Spaced};
use crate::report::Error;
use crate::solver::search::Options;
use crate::tools::{Generator, Level, Puzzle};

/// With the clues that there are, or else with blanks, and whether it was those.
fn compile(project: &Project) -> Result<(Program, bool), Error> {
    let template = project.template()?;
    let compile = |source| {
        template.compile_for(Request {
            keeps_claims: true,
            clues: Some((None, source)),
            ..Request::default()
        })
    };
    let program = match compile(ClueSource::Supplied) {
        Err(Error::Source(report)) if report.diagnostic.0.lacks_data => {
            return Ok((compile(ClueSource::Blank).or(Err(Error::Source(report)))?, true));
        }
        // No parameter holds the clues.
        Err(Error::Source(report)) if report.location().is_none() => {
            template.compile_for(Request { keeps_claims: true, ..Request::default() })
        }
        compiled => compiled,
    };
    Ok((program?, false))
}

/// The variable that each clue is `given` for, if that is what the clues are.
fn given_vars(program: &Program) -> Vec<usize> {
    program.board().and_then(|board| board.variables()).unwrap_or_default()
}

/// The bare puzzle, with a field for each cell if the clues are a grid of the picture's size.
/// If there is no data yet, it comes with a blank file.
pub(super) fn grid(project: &Project) -> Result<Value, Error> {
    let (program, is_blank) = compile(project)?;
    let (values, known) = program.clue_values();
    let picture = program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
    let [[top, left], [bottom, right]] = picture.grid;
    let shape = [bottom - top + 1, right - left + 1].map(|length| length as usize);
    let cells = (top..=bottom).flat_map(|row| (left..=right).map(move |column| [row, column]));
    let clues = program.clue_data();
    let vars = given_vars(&program);
    let fields = cells.zip(Puzzle::cells(&clues)).enumerate().map(|(at, ([row, column], text))| {
        let (name, spot) = (cell_name([row, column]), [2 * row, 2 * column]);
        let keys = vars.get(at).map_or("text", |&var| keys(&program, var));
        json!({"name": name, "spot": spot, "area": picture.area(spot), "text": text, "keys": keys})
    });
    let fits = program.clues.as_ref().is_some_and(|clues| clues.shape() == shape);
    let blank = program
        .clues
        .as_ref()
        .filter(|_| is_blank)
        .map(|it| Puzzle::new(&it.name, &it.shape(), clues.clone(), false));
    let blank = blank.and_then(|puzzle| written(project, &puzzle).ok());
    Ok(json!({
        "svg": picture.svg(),
        "fields": Vec::from_iter(fields.take_while(|_| fits)),
        "blank": blank,
        "warnings": printed(program.warnings()),
    }))
}

/// The data file with one clue changed.
pub(super) fn set(project: &Project, cell: usize, text: &str) -> Result<Value, Error> {
    let (program, _) = compile(project)?;
    let mut all = program.clue_data();
    let (Some(clues), Some(clue)) = (&program.clues, all.get_mut(cell)) else {
        return Err(Error::Invalid("the model has no clue for this cell".into()));
    };
    *clue = match text.trim() {
        "" | "." => Datum::Blank,
        word => word.parse().map_or_else(|_| Datum::Word(word.into()), Datum::Integer),
    };
    // `given` takes any number, and one that its cell cannot hold is not even drawn.
    if let Some(&var) = given_vars(&program).get(cell)
        && let (domain, Kind::Integer) = (&program.model().domains[var], program.name_of(var).1)
        && *clue != Datum::Blank
        && !text.trim().parse().is_ok_and(|value| domain.contains(value))
    {
        return Err(Error::Invalid(format!(
            "a clue here is in {}",
            program.set_text(domain, Kind::Integer)
        )));
    }
    let puzzle = Puzzle::new(&clues.name, &clues.shape(), all, clues.allowed.is_some());
    written(project, &puzzle).map_err(|error| match error {
        // Its place is in a text that is being dropped.
        Error::Source(report) => {
            let details = &report.diagnostic.0;
            let parts = [details.message.clone()].into_iter().chain(details.notes.clone());
            Error::Invalid(Vec::from_iter(parts).join("; "))
        }
        other => other,
    })
}

/// The data file for a new puzzle.
pub(super) fn generate(
    project: &Project,
    level: Option<Level>,
    size: Option<[usize; 2]>,
    seed: u64,
) -> Result<Value, Error> {
    let loader = size
        .into_iter()
        .fold(project.loader()?, |it, [rows, columns]| it.puzzle_size(rows, columns));
    let template = project.open(loader)?;
    let generator = Generator::new(&template, None, &Options { seed, ..options() })?;
    let grades = level.map(|level| level.grades().start..=level.grades().end.next_down());
    let puzzle = grades.into_iter().fold(generator, Generator::grades).next();
    written(project, &puzzle.ok_or(Error::Invalid("no solution, even with no clues".into()))??)
}

/// The data file with these clues in place of its own, once the model has been seen to accept it.
fn written(project: &Project, puzzle: &Puzzle) -> Result<Value, Error> {
    let old = project.data().min_by_key(|file| file.text.trim().is_empty()).cloned();
    let old = old.unwrap_or(File { name: "data.txt".into(), text: String::new() });
    let new = puzzle.data.as_object().cloned().unwrap_or_default();
    let refusal = |cause: &str| {
        Err(Error::Invalid(format!("the clues cannot be changed here, because {cause}")))
    };
    if project.settings().flatten().any(|setting| new.contains_key(setting.0)) {
        return refusal("they are set among the parameters");
    } else if old.name.to_lowercase().ends_with(".dzn") {
        return refusal("they are in a .dzn file");
    }
    let tried = |text: String| {
        let (mut project, file) = (project.clone(), File { text, name: old.name.clone() });
        project.files.retain(|other| other.name != file.name);
        project.files.push(file.clone());
        compile(&project).map(|_| json!(file))
    };
    let grid = puzzle.to_string();
    if data::is_json(Path::new(&old.name), &old.text) || grid.starts_with('{') {
        let mut fields: Map<String, Value> = serde_json::from_str(&old.text).unwrap_or_default();
        let is_read = !fields.is_empty() || !old.text.trim_start().starts_with('{');
        fields.extend(new);
        return if is_read {
            tried(object_text(&fields))
        } else {
            refusal("the data is not plain JSON")
        };
    }
    // A row of the grid may start with `#` too.
    let has_word = |line: &str| line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    let comments = old.text.lines().filter(|line| line.starts_with('#') && has_word(line));
    let text = String::from_iter(comments.map(|line| format!("{line}\n"))) + &grid;
    // A bare grid does not say which of several arrays it is for.
    tried(text).or_else(|error| tried(object_text(&new)).or(Err(error)))
}

/// With a line for each row of a grid.
fn object_text(fields: &Map<String, Value>) -> String {
    let field = |(name, value): (&String, &Value)| match value.as_array() {
        Some(rows) if rows.first().is_some_and(|row| row.is_array() || row.is_string()) => {
            let rows = Vec::from_iter(rows.iter().map(Spaced::text)).join(",\n    ");
            format!("  {}: [\n    {rows}\n  ]", json!(name))
        }
        _ => format!("  {}: {}", json!(name), Spaced::text(value)),
    };
    format!("{{\n{}\n}}\n", Vec::from_iter(fields.iter().map(field)).join(",\n"))
}
