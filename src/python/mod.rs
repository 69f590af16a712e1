//! `cpsolve._core`, which the package in `python/` wraps. Values cross as the JSON that the command
//! reads and prints. `python/cpsolve/_core.pyi` has the types.

mod functions;
mod memory;
mod search;
mod task;
mod tools;
mod watch;

#[global_allocator]
static ALLOCATOR: crate::cli::Allocator = crate::cli::Allocator;

#[pyo3::pymodule(name = "_core")]
mod native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    use crate::language::compile::Registry;
    #[pymodule_export]
    use crate::python::memory::Memory;
    #[pymodule_export]
    use crate::python::search::{Found, Search};
    #[pymodule_export]
    use crate::python::tools::{candidates, draw, explain, generate, grade, hints, parameters};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The command. `program` is the script that starts it, since the executable is Python.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
        py.detach(|| crate::cli::run_as(program, Registry::new(), arguments))
    }
}
