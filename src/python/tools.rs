//! The tools, each of which answers in JSON.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::task::Task;
use super::watch::{Watch, warn};
use crate::language::compile::{Loader, Template};
use crate::output::Picture;
use crate::report::{Error, Report};
use crate::solver::search::Options;
use crate::tools::{self, Generator, Level, Tutor};

/// `tool` gives its answer, and the compiler's warnings.
fn answer(
    py: Python<'_>,
    task: Task,
    tool: impl FnOnce(Template, Options) -> Result<(Value, Vec<Report>), Error> + Send,
) -> PyResult<String> {
    let watch = Arc::default();
    let options = task.options(&watch);
    let template = task.template(&watch, &options.stop);
    let (answer, warnings) = watch.detached(py, || tool(template, options))?;
    warn(py, &warnings)?;
    Ok(answer.to_string())
}

/// Its JSON, with one more field for the words that it displays as.
fn with_words(item: impl Serialize + ToString) -> Value {
    let mut fields = json!(item);
    fields["words"] = item.to_string().into();
    fields
}

/// The text of a model, which is read from `path` if none is given, and the names of its parameters.
#[pyfunction]
pub(super) fn parameters(
    py: Python<'_>,
    path: PathBuf,
    text: Option<String>,
) -> PyResult<(String, Vec<String>)> {
    Watch::default().detached(py, || {
        let template = match text {
            Some(text) => Loader::new().open_text(path, text),
            None => Loader::new().open(path)?,
        };
        let names = template.parameters()?;
        Ok((template.text, names))
    })
}

#[pyfunction]
pub(super) fn candidates(py: Python<'_>, task: Task) -> PyResult<String> {
    answer(py, task, |template, options| {
        let program = template.compile()?;
        let found = tools::candidates(program.model(), &options)?;
        Ok((json!(found.record(&program)), program.warnings().into()))
    })
}

#[pyfunction]
pub(super) fn explain(py: Python<'_>, task: Task) -> PyResult<String> {
    answer(py, task, |template, options| {
        let explanation = tools::explain(&template, &options)?;
        let mut fields = json!(explanation);
        fields["words"] = format!("{}\n{explanation}", explanation.headline()).into();
        Ok((fields, explanation.warnings))
    })
}

#[pyfunction]
pub(super) fn hints(
    py: Python<'_>,
    task: Task,
    entries: Option<String>,
    most: Option<usize>,
) -> PyResult<String> {
    answer(py, task, |template, options| {
        let tutor = Tutor::new(&template, &options)?;
        let entries = entries
            .map(|json| tutor.program().read_marks(None, "the entries".as_ref(), &json))
            .transpose()?;
        let (mut path, mut hints) = (tutor.hints_from(&entries.unwrap_or_default())?, Vec::new());
        while most.is_none_or(|most| hints.len() < most)
            && let Some(hint) = path.next().transpose()?
        {
            let picture = path.picture(Some(&hint)).as_ref().map(Picture::json);
            hints.push(json!({"hint": with_words(hint), "picture": picture}));
        }
        let fields = json!({"standing": with_words(path.standing), "hints": hints});
        Ok((fields, tutor.program().warnings().into()))
    })
}

#[pyfunction]
pub(super) fn grade(py: Python<'_>, task: Task) -> PyResult<String> {
    answer(py, task, |template, options| {
        let tutor = Tutor::new(&template, &options)?;
        Ok((json!(tutor.grade()?.map(with_words)), tutor.program().warnings().into()))
    })
}

#[pyfunction]
pub(super) fn draw(py: Python<'_>, task: Task) -> PyResult<String> {
    answer(py, task, |template, _| {
        let picture = template.picture()?;
        Ok((picture.json(), picture.warnings))
    })
}

#[pyfunction]
pub(super) fn generate(
    py: Python<'_>,
    task: Task,
    count: usize,
    parameter: Option<String>,
    size: Option<(usize, usize)>,
    grades: Option<String>,
    symmetric: bool,
) -> PyResult<String> {
    answer(py, task, |mut template, options| {
        if let Some((rows, columns)) = size {
            template.loader = template.loader.puzzle_size(rows, columns);
        }
        let options = Options { order: Default::default(), ..options };
        let mut generator =
            Generator::new(&template, parameter.as_deref(), &options)?.symmetric(symmetric);
        if let Some(text) = grades {
            generator = generator.grades(Level::parse_grades(&text).map_err(Error::Invalid)?);
        }
        let warnings = generator.warnings().into();
        Ok((json!(generator.take(count).collect::<Result<Vec<_>, _>>()?), warnings))
    })
}
