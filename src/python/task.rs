//! A model with its data and options, as Python gives them.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pyo3::prelude::*;

use super::functions::registry;
use super::memory::{Memory, Question};
use super::watch::Watch;
use crate::language::compile::{Loader, Program, Template};
use crate::language::data::{Disk, Files};
use crate::report::{Error, Stop};
use crate::solver::run::{Query, Run};
use crate::solver::search::{Learning, Options, Order};

/// What messages call data that is not in a file.
const DATA: &str = "<data>";

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The fields of `cpsolve._task.Task`.
#[derive(FromPyObject)]
pub(super) struct Task {
    path: PathBuf,
    text: String,
    memory: Py<Memory>,
    /// Each with its signature.
    functions: Vec<(String, Py<PyAny>)>,
    constraints: Vec<(String, Py<PyAny>)>,
    data_file: Option<PathBuf>,
    data_json: Option<String>,
    /// By parameter.
    files: Vec<(String, PathBuf)>,
    values: Vec<(String, String)>,
    time_limit: Option<f64>,
    threads: Option<usize>,
    seed: Option<u64>,
    ordered: bool,
    learning: Option<bool>,
}

/// The disk, with one more file.
struct WithData(Arc<[u8]>);

impl Files for WithData {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        if path == DATA { Ok(Box::new(Cursor::new(self.0.clone()))) } else { Disk.open(path) }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }
}

impl Task {
    /// A run on the model as an earlier call compiled it, if that will do.
    pub fn recall(&self, query: Query, stop: &Stop) -> Result<Option<(Arc<Program>, Run)>, Error> {
        let has_files =
            self.data_file.is_some() || self.data_json.is_some() || !self.files.is_empty();
        if has_files || self.calls_python() || self.learning.is_some() {
            return Ok(None);
        }
        let question = Question { path: &self.path, text: &self.text, values: &self.values, stop };
        self.memory.get().answer(&question, query)
    }

    fn calls_python(&self) -> bool {
        !self.functions.is_empty() || !self.constraints.is_empty()
    }

    pub fn template(self, watch: &Arc<Watch>, stop: &Stop) -> Template {
        let registry = registry(self.functions, self.constraints, watch);
        let mut loader = Loader::new().registry(registry).stop(stop.clone());
        if let Some(path) = self.data_file {
            loader = loader.data(path);
        }
        if let Some(json) = self.data_json {
            loader = loader.files(WithData(json.into_bytes().into())).data(DATA);
        }
        for (name, path) in self.files {
            loader = loader.param_file(&name, path);
        }
        for (name, json) in self.values {
            loader = loader.param_json(&name, json);
        }
        loader.open_text(self.path, self.text)
    }

    /// The clock starts now.
    pub fn options(&self, watch: &Arc<Watch>) -> Options {
        let time_limit = self.time_limit.and_then(|it| Duration::try_from_secs_f64(it).ok());
        Options {
            stop: watch.stop().started(time_limit),
            // Threads that call Python would only wait for each other.
            threads: self.threads.unwrap_or(if self.calls_python() { 1 } else { *CORES }),
            seed: self.seed.unwrap_or(0),
            order: match self.seed {
                Some(seed) => Order::Random(seed),
                None if self.ordered => Order::Dictionary,
                None => Order::Model,
            },
            learning: match self.learning {
                Some(true) => Learning::On,
                Some(false) => Learning::Off,
                None => Learning::Auto,
            },
            ..Options::default()
        }
    }
}
