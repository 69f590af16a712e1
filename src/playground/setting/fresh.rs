//! The data for a new puzzle: a blank one, or a generated one.

use super::draft::Draft;
use super::writing::data_file;
use crate::language::compile::{Request, Template};
use crate::language::data::{Data, Datum};
use crate::language::syntax::tree::{NodeKind, Param, StatementKind};
use crate::playground::project::{File, Project, options};
use crate::report::{Error, limits};
use crate::solver::search::Options;
use crate::tools::{Generator, Level};

pub(super) const USUAL_SIZE: [usize; 2] = [6, 6];

/// The data with every array blank, in a grid of this size. Unless `is_exact`, the model's own size
/// will do.
pub(in crate::playground) fn blank(
    project: &Project,
    size: [usize; 2],
    is_exact: bool,
) -> Result<File, Error> {
    let draft = blank_draft(project, size, is_exact)?;
    let values = draft.supplied();
    data_file(&project.without_data(), &draft.program, &values, &Vec::from_iter(values.keys()))
}

pub(super) fn blank_draft(
    project: &Project,
    size: [usize; 2],
    is_exact: bool,
) -> Result<Draft, Error> {
    let [rows, columns] = size;
    if rows.saturating_mul(columns) > limits::PICTURE_CELLS {
        return Err(Error::Invalid(format!(
            "a picture has {} cells at most",
            limits::PICTURE_CELLS
        )));
    }
    let single = Draft::new(project.clone()).map(|old| old.single_values()).unwrap_or_default();
    let attempt = |size| {
        let mut data = single.clone();
        if is_exact {
            data.extend(
                size_parameters(&project.template()?, size)?
                    .into_iter()
                    .filter(|(name, _)| !project.sets(name)),
            );
        }
        Draft::compiled(
            project.without_data(),
            Request { data, blank_size: Some(size), ..Request::default() },
        )
    };
    let mut draft = attempt(size)?;
    // The grid of clues is of corners.
    if draft.size() == size.map(|it| it - 1) {
        draft = attempt(size.map(|it| it + 1))?;
    }
    if is_exact && draft.size() != size {
        let [own_rows, own_columns] = draft.size();
        let single =
            draft.data.iter().filter(|(name, _)| !draft.program.parameters[*name].is_supplied);
        let advice = match Vec::from_iter(
            single.filter_map(|(name, value)| Some(format!("{name} = {}", value.text()?))),
        )[..]
        {
            [] => String::new(),
            ref defaults => {
                format!(", with `{}`; set that among the parameters", defaults.join("; "))
            }
        };
        return Err(Error::Invalid(format!(
            "this model's grid is {own_rows}×{own_columns}, not {rows}×{columns}{advice}"
        )));
    }
    Ok(draft)
}

/// Values for the parameters that are the lengths of the first grid, as `n` is in `cage[n, n]`.
fn size_parameters(template: &Template, size: [usize; 2]) -> Result<Data, Error> {
    template.with_statements(|statements| {
        let params: Vec<&Param> =
            Vec::from_iter(statements.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Param(param) => Some(param),
                _ => None,
            }));
        let mut data = Data::new();
        let lengths =
            params.iter().find(|param| param.shape.len() == 2).map_or(&[][..], |grid| &grid.shape);
        for (length, value) in lengths.iter().zip(size) {
            if let NodeKind::Name(name) = &length.kind
                && params.iter().any(|it| it.name.text == *name)
            {
                data.entry(name.to_string()).or_insert(Datum::Integer(value.into()));
            }
        }
        data
    })
}

/// The model, to make puzzles of the size of the one on show or of another.
fn to_generate(project: &Project, size: [usize; 2]) -> Result<(Draft, Template), Error> {
    let draft = blank_draft(project, size, true)?;
    let mut loader = draft.project.loader()?;
    for (name, value) in draft.single_values() {
        loader = loader.param_json(&name, value.json().to_string());
    }
    let grid = draft
        .data
        .values()
        .find(|it| it.items().first().is_some_and(|row| !row.items().is_empty()));
    if let Some(grid) = grid {
        loader = loader.puzzle_size(grid.items().len(), grid.items()[0].items().len());
    }
    let template = project.open(loader)?;
    Ok((draft, template))
}

pub(in crate::playground) fn generate(
    project: &Project,
    level: Option<Level>,
    size: [usize; 2],
    seed: u64,
) -> Result<File, Error> {
    let (draft, template) = to_generate(project, size)?;
    let mut generator = Generator::new(&template, None, &Options { seed, ..options() })?;
    if let Some(level) = level {
        generator = generator.grades(level.grades().start..=level.grades().end.next_down());
    }
    let puzzle =
        generator.next().ok_or(Error::Invalid("no solution, even with no clues".into()))??;
    let mut values = draft.single_values();
    values.extend(puzzle.values.into_iter().filter(|(name, _)| !project.sets(name)));
    data_file(&draft.project, &draft.program, &values, &Vec::from_iter(values.keys()))
}
