//! A run that Python advances, and its solutions.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::prelude::*;

use super::task::Task;
use super::watch::{Stopped, Watch, warn};
use crate::language::compile::{Program, Template};
use crate::output::Spaced;
use crate::report::Error;
use crate::solver::engine::Assignment;
use crate::solver::run::{Ending, Event, Query, Run, Solver};
use crate::solver::search::Options;
use crate::solver::threads::lock;
use crate::tools::{Least, Sought};

#[pyclass(module = "cpsolve._core")]
pub(super) struct Search {
    /// There is none if no value of a `least` parameter has a solution, or after an exception.
    run: Mutex<Option<(Arc<Program>, Run)>>,
    has_failed: bool,
    watch: Arc<Watch>,
    start: Instant,
    /// The value of the `least` parameter.
    #[pyo3(get)]
    least: Option<i64>,
}

/// What only some searches are given.
struct Extras {
    gap: f64,
    least: Option<String>,
    start: Option<String>,
}

/// A run with its program, and the value of any `least` parameter.
type Begun = ((Arc<Program>, Run), Option<i64>);

fn begin(
    task: Task,
    watch: &Arc<Watch>,
    query: Query,
    extras: Extras,
) -> Result<Option<Begun>, Error> {
    let mut options = Options { gap: extras.gap, ..task.options(watch) };
    if let Some(sought) = extras.least {
        return seek(task.template(watch, &options.stop), &sought, &options, query);
    }
    if extras.start.is_none()
        && let Some(recalled) = task.recall(query, &options.stop)?
    {
        return Ok(Some((recalled, None)));
    }
    let program = task.template(watch, &options.stop).compile()?;
    if let Some(json) = extras.start {
        options.start = program.read_json(&json)?;
    }
    let run = Solver::new(program.model()).options(options).start(query)?;
    Ok(Some(((Arc::new(program), run), None)))
}

fn seek(
    template: Template,
    sought: &str,
    options: &Options,
    query: Query,
) -> Result<Option<Begun>, Error> {
    let (name, values) = Least::parse(sought).map_err(|cause| Error::Invalid(cause.into()))?;
    let mut least = Least::new(template, &name, values, options);
    loop {
        match least.step(u64::MAX)? {
            Sought::Paused => {}
            Sought::Exhausted => return Ok(None),
            Sought::Found(reached) => {
                let run = reached.start(options, query)?;
                return Ok(Some(((Arc::new(reached.program), run), Some(least.value()))));
            }
        }
    }
}

#[pymethods]
impl Search {
    /// It reports at most so many solutions. With 0, it counts them.
    #[new]
    fn new(
        py: Python<'_>,
        task: Task,
        most: Option<u64>,
        gap: f64,
        least: Option<String>,
        start: Option<String>,
    ) -> PyResult<Search> {
        let (extras, start) = (Extras { gap, least, start }, Instant::now());
        let query = match most {
            Some(0) => Query::COUNT,
            Some(most) => Query::first(most),
            None => Query::ALL,
        };
        let watch = Arc::<Watch>::default();
        let (run, least) = watch.detached(py, || begin(task, &watch, query, extras))?.unzip();
        if let Some((program, _)) = &run {
            warn(py, program.warnings())?;
        }
        let least = least.flatten();
        Ok(Search { run: Mutex::new(run), has_failed: false, watch, start, least })
    }

    /// The next solution or, if `improving`, the next that is better. `None` once the run is over.
    fn next(&mut self, py: Python<'_>, improving: bool) -> PyResult<Option<Found>> {
        self.advance(py, |run| {
            let is_improving = improving && !run.summary().objectives.is_empty();
            let wanted = if is_improving { Event::Improved } else { Event::Solution };
            loop {
                match run.step(u64::MAX)? {
                    Event::Over => return Ok(false),
                    event if event == wanted => return Ok(true),
                    _ => {}
                }
            }
        })
    }

    /// Runs to the end, and gives the last or best solution.
    fn finish(&mut self, py: Python<'_>) -> PyResult<Option<Found>> {
        self.advance(py, |run| {
            while run.step(u64::MAX)? != Event::Over {}
            Ok(true)
        })
    }

    /// The summary in JSON, if there is a run, and whether that has been cut short.
    fn summary(&self) -> (Option<String>, bool) {
        match &*lock(&self.run) {
            Some((_, run)) => {
                let summary = run.summary();
                (Some(summary.json(self.start.elapsed())), summary.ending == Ending::CutShort)
            }
            None => (None, self.has_failed),
        }
    }
}

impl Search {
    /// `step` says whether the run's solution is wanted. An exception ends the run for good.
    fn advance(
        &mut self,
        py: Python<'_>,
        step: impl FnOnce(&mut Run) -> Result<bool, Error> + Send,
    ) -> PyResult<Option<Found>> {
        let Some((program, run)) = &mut *self.run.get_mut().expect("it is only locked to be read")
        else {
            return if self.has_failed { Err(Stopped::new_err(())) } else { Ok(None) };
        };
        let values = self
            .watch
            .detached(py, || Ok(if step(run)? { run.solution()?.cloned() } else { None }));
        let (program, watch) = (program.clone(), self.watch.clone());
        let assumed = run.options.assumptions.iter().map(|atom| atom.index()).collect();
        if values.is_err() {
            (self.run, self.has_failed) = (Mutex::new(None), true);
        }
        Ok(values?.map(|values| Found { program, values, assumed, watch }))
    }
}

#[pyclass(frozen, module = "cpsolve._core")]
pub(super) struct Found {
    program: Arc<Program>,
    values: Assignment,
    /// The clues that the program does not know of.
    assumed: Vec<usize>,
    watch: Arc<Watch>,
}

#[pymethods]
impl Found {
    /// Its line of `--json`.
    fn json(&self, py: Python<'_>) -> PyResult<String> {
        self.watch.detached(py, || Ok(Spaced::text(&self.program.solution_record(&self.values))))
    }

    /// Those of the `let`s.
    fn names(&self) -> Vec<&String> {
        self.program.lets.keys().collect()
    }

    /// The value of a `let` in JSON, if the model has it.
    fn named(&self, py: Python<'_>, name: &str) -> PyResult<Option<String>> {
        self.watch.detached(py, || Ok(self.program.let_json(name, &self.values)))
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.watch.detached(py, || Ok(self.program.text(&self.values)))
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        self.watch.detached(py, || Ok(self.program.svg_with(&self.values, &self.assumed)))
    }
}
