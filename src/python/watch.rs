//! Lets go of the interpreter while the solver works, and brings its exceptions back.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::report::{Error, Report, Stop};
use crate::solver::threads::lock;

pyo3::import_exception!(cpsolve.errors, ModelError);
pyo3::import_exception!(cpsolve.errors, Stopped);

/// Between two looks for Ctrl-C. Each may wait 5 ms for another thread of Python's.
const PERIOD: Duration = Duration::from_millis(50);

thread_local! {
    /// When to look next, on a thread that Python has called from.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// For one call from Python, with the runs and solutions that come of it.
#[derive(Default)]
pub(super) struct Watch {
    /// From a signal's handler or a user's function, until it is raised.
    exception: Mutex<Option<PyErr>>,
    has_failed: AtomicBool,
}

impl Watch {
    /// It comes with the first exception.
    pub fn stop(self: &Arc<Watch>) -> Stop {
        let watch = self.clone();
        Stop::when(move || {
            watch.look_for_signals();
            watch.has_failed.load(Relaxed)
        })
    }

    fn look_for_signals(&self) {
        if NEXT_LOOK.get().is_some_and(|next| Instant::now() >= next) {
            self.attached(|py| py.check_signals());
            NEXT_LOOK.set(Some(Instant::now() + PERIOD));
        }
    }

    /// Runs Python code, unless an exception waits. After `None`, whatever the solver finds is dropped.
    pub fn attached<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if lock(&self.exception).is_some() {
            return None;
        }
        let result = Python::attach(code);
        if result.is_err() {
            self.has_failed.store(true, Relaxed);
        }
        result.map_err(|exception| _ = lock(&self.exception).get_or_insert(exception)).ok()
    }

    pub fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let outer = NEXT_LOOK.replace(Some(Instant::now() + PERIOD));
        let result = py.detach(work);
        NEXT_LOOK.set(outer);
        if let Some(exception) = lock(&self.exception).take() {
            return Err(exception);
        }
        result.map_err(|error| match error {
            Error::Stopped { .. } => Stopped::new_err(()),
            other => ModelError::new_err(parts(&other.report())),
        })
    }
}

/// Its whole text, its cause, and its file, line and column.
fn parts(report: &Report) -> (String, String, Option<(String, usize, usize)>) {
    let place = report.location().map(|(file, line, column)| (file.to_string(), line, column));
    (report.to_string(), report.message().into(), place)
}

pub(super) fn warn(py: Python<'_>, warnings: &[Report]) -> PyResult<()> {
    for warning in warnings {
        py.import("cpsolve.errors")?.call_method1("_warn", parts(warning))?;
    }
    Ok(())
}
