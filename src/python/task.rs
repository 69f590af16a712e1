//! A model with its data and options, as Python gives them.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pyo3::prelude::*;

use super::functions::registry;
use super::watch::Watch;
use crate::language::compile::{Loader, Template};
use crate::language::data::{Disk, Files};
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
    /// The clock starts now.
    pub fn open(self) -> (Template, Options, Arc<Watch>) {
        let watch = Arc::new(Watch::default());
        let options = self.options(&watch);
        let registry = registry(self.functions, self.constraints, &watch);
        let mut loader = Loader::new().registry(registry).stop(options.stop.clone());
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
        (loader.open_text(self.path, self.text), options, watch)
    }

    fn options(&self, watch: &Arc<Watch>) -> Options {
        // Threads that call Python would only wait for each other.
        let calls_python = !self.functions.is_empty() || !self.constraints.is_empty();
        let time_limit = self.time_limit.and_then(|it| Duration::try_from_secs_f64(it).ok());
        Options {
            stop: watch.stop().started(time_limit),
            threads: self.threads.unwrap_or(if calls_python { 1 } else { *CORES }),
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
