//! What a model keeps between calls. If they differ only in their clues, it is not compiled again.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;

use crate::language::compile::{ClueSource, Loader, Program, Request};
use crate::language::data::{self, Datum, Entry};
use crate::report::{Error, Stop};
use crate::solver::run::{Query, Run};
use crate::solver::search::Options;
use crate::solver::threads::lock;
use crate::tools::Reusable;

/// The search that is kept has no stop, so it must be quick to set up.
const MAX_CONSTRAINTS: usize = 10_000;

/// A call whose data is all in JSON, by parameter.
pub(super) struct Question<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub values: &'a [(String, String)],
    pub stop: &'a Stop,
}

#[derive(Default)]
struct Last {
    /// The values, with nothing for the clues.
    others: Vec<(String, String)>,
    /// From the second such call on: the model, if it can be used again.
    compiled: Option<Option<Arc<Reusable>>>,
}

#[pyclass(frozen, module = "cpsolve._core")]
#[derive(Default)]
pub(super) struct Memory {
    last: Mutex<Last>,
    answers: AtomicUsize,
}

#[pymethods]
impl Memory {
    #[new]
    fn new() -> Memory {
        Memory::default()
    }

    /// How many calls it has answered.
    #[getter]
    fn answers(&self) -> usize {
        self.answers.load(Relaxed)
    }
}

impl Memory {
    /// The longest value is taken for the clues.
    pub fn answer(
        &self,
        question: &Question<'_>,
        query: Query,
    ) -> Result<Option<(Arc<Program>, Run)>, Error> {
        let values = question.values;
        let Some(at) = (0..values.len()).max_by_key(|&at| values[at].1.len()) else {
            return Ok(None);
        };
        let mut others = values.to_vec();
        let clues = std::mem::take(&mut others[at].1);
        let mut last = lock(&self.last);
        if last.others != others {
            *last = Last { others, compiled: None };
            return Ok(None);
        }
        let known = last.compiled.clone();
        drop(last);
        let reusable = match known {
            Some(known) => known,
            None => {
                let compiled = compile(question, &values[at].0)?;
                *lock(&self.last) = Last { others, compiled: Some(compiled.clone()) };
                compiled
            }
        };
        let Some(reusable) = reusable else { return Ok(None) };
        let Some(cells) = cells_of(&clues, reusable.shape()) else { return Ok(None) };
        let answer = reusable.start(&cells, query)?;
        self.answers.fetch_add(answer.is_some().into(), Relaxed);
        Ok(answer)
    }
}

fn compile(question: &Question<'_>, clues: &str) -> Result<Option<Arc<Reusable>>, Error> {
    // A file that the model uses may change between calls.
    let mut loader = Loader::new().files(|_: &Path| Err(io::ErrorKind::NotFound.into()));
    for (name, json) in question.values {
        loader = loader.param_json(name, json);
    }
    let request = Request::clues(Some(clues), ClueSource::Blank, question.stop);
    match loader.open_text(question.path, question.text).compile_for(request) {
        Ok(blank) if blank.model().constraints.len() <= MAX_CONSTRAINTS => {
            Ok(Reusable::new(Arc::new(blank), &Options::default()).map(Arc::new))
        }
        Err(stopped @ Error::Stopped { .. }) => Err(stopped),
        _ => Ok(None),
    }
}

/// Row by row, if they have this shape.
fn cells_of(json: &str, shape: &[usize]) -> Option<Vec<Datum>> {
    fn fits(datum: &Datum, shape: &[usize]) -> bool {
        match (datum.bare(), shape) {
            (Datum::List(items), [length, inner @ ..]) => {
                items.len() == *length && items.iter().all(|item| fits(item, inner))
            }
            (Datum::Integer(_) | Datum::Blank, []) => true,
            _ => false,
        }
    }
    match data::read_json(0, json).ok()?.into_bare() {
        Datum::Word(text) if shape.len() > 1 => {
            Entry { text: data::read_text(text.as_bytes()).ok()?, line: 1 }.cells(shape)
        }
        list if fits(&list, shape) => Some(list.cells()),
        _ => None,
    }
}
