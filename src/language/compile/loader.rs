//! The public way to load a model from text.

use std::path::{Path, PathBuf};

use super::inputs::Setting;
use super::program::Program;
use super::registry::Registry;
use super::{Ask, Compiler};
use crate::language::data::{self, Datum};
use crate::report::diagnostic::{Diagnostic, Sources};
use crate::report::error::Error;
use crate::report::limits::Stop;
use crate::solver::tuning::Tuning;

/// Enough for the deepest nesting that the limits allow. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Loads models from text, with values for their parameters.
#[derive(Default)]
pub struct Loader {
    pub(super) registry: Registry,
    pub(super) settings: Vec<(String, Setting)>,
    pub(super) data: Option<PathBuf>,
    pub(crate) stop: Stop,
    pub(crate) ask: Option<Ask>,
    pub(crate) tuning: Option<&'static Tuning>,
}

/// What one load wants, besides what the loader says.
#[derive(Default)]
pub(crate) struct Request {
    /// Whether to keep the constraints apart as claims, and require none.
    pub keeps_claims: bool,
    /// The clue parameter, unless the model is to show which it is, and its value.
    pub clues: Option<(Option<String>, ClueSource)>,
    pub stop: Option<Stop>,
}

#[derive(Clone)]
pub(crate) enum ClueSource {
    /// All blank, in the declared shape or else that of the value that the user gave.
    Blank,
    /// All blank, in the declared shape. The user may not give a value.
    Sized,
    Value(Datum),
    /// Part of a grid file, from this line on. The user may not give a value.
    Text {
        path: PathBuf,
        line: usize,
        text: String,
    },
}

impl Request {
    pub fn clues(name: Option<&str>, source: ClueSource) -> Request {
        Request { clues: Some((name.map(String::from), source)), ..Request::default() }
    }
}

impl Loader {
    /// A loader that knows the built-in constraints.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Sets the constraint types that models may call.
    pub fn registry(self, registry: Registry) -> Loader {
        Loader { registry, ..self }
    }

    /// Sets a parameter to a constant expression, as `-D name=value` does.
    pub fn param(mut self, name: &str, value: impl ToString) -> Loader {
        self.settings.push((name.into(), Setting::Expression(value.to_string())));
        self
    }

    /// Reads a parameter from a data file, as `-D name=@path` does.
    pub fn param_file(mut self, name: &str, path: impl Into<PathBuf>) -> Loader {
        self.settings.push((name.into(), Setting::File(path.into())));
        self
    }

    /// Sets the data file: a grid for the only array parameter, or a table, a JSON object or a
    /// `.dzn` file that names parameters.
    pub fn data(self, path: impl Into<PathBuf>) -> Loader {
        Loader { data: Some(path.into()), ..self }
    }

    /// Loads the model in a file.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Program, Error> {
        let text = data::read_file(path.as_ref());
        let text = text.map_err(|message| {
            Error::Source(Diagnostic::unplaced(message).report(&Sources::default()))
        })?;
        self.load(path.as_ref(), text, Request::default())
    }

    /// Loads the model in a string. Any file that it `use`s is found from the working folder.
    pub fn load_text(&self, text: &str) -> Result<Program, Error> {
        self.load(Path::new("<model>"), text.into(), Request::default())
    }

    pub(crate) fn load(
        &self,
        path: &Path,
        text: String,
        request: Request,
    ) -> Result<Program, Error> {
        // Without this trial, a lack of address space would be a panic.
        let room = std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(STACK_BYTES);
        room.map_err(|error| Error::Invalid(format!("cannot start the compiler: {error}")))?;
        stacker::grow(STACK_BYTES, || Compiler::compile(self, path, text, &request))
    }
}
