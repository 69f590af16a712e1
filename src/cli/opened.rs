//! The model that the command line names, read and ready to be compiled.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flags::{Effort, ModelArgs};
use super::terminal::{self, say_report};
use super::watchdog::watch;
use super::{Failure, Out};
use crate::language::compile::{Loader, Program, Request};
use crate::language::data;
use crate::report::error::Error;
use crate::solver::search::Options;

pub(super) struct Opened {
    pub loader: Loader,
    pub path: PathBuf,
    pub text: String,
}

impl Opened {
    pub fn new(mut loader: Loader, input: &ModelArgs) -> Result<Opened, Error> {
        input.check_order()?;
        for (name, value) in &input.definitions {
            loader = match value.strip_prefix('@') {
                Some(path) => loader.param_file(name, path),
                None => loader.param(name, value),
            };
        }
        if let Some(data) = &input.data {
            loader = loader.data(data);
        }
        loader.ask = io::stdin().is_terminal().then_some(terminal::ask_for_file);
        let (path, text) = match input.model.as_deref().filter(|&path| path != Path::new("-")) {
            Some(path) => (path, data::read_file(path)),
            None => (
                Path::new("<stdin>"),
                data::read_text(io::stdin())
                    .map_err(|cause| format!("cannot read standard input: {cause}")),
            ),
        };
        Ok(Opened { loader, path: path.into(), text: text.map_err(Error::Invalid)? })
    }

    /// Starts the clock and catches signals, for compiling and for the search.
    pub fn start(&mut self, effort: &Effort, now: Instant) -> Options {
        let deadline = effort.time_limit.and_then(|limit| now.checked_add(limit));
        self.loader.stop = terminal::stop_at(deadline);
        let threads = match effort.threads {
            Some(threads) => threads.into(),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        Options {
            learning: effort.learning.into(),
            threads,
            stop: self.loader.stop.clone(),
            ..Options::default()
        }
    }

    pub fn load(&self, request: Request) -> Result<Program, Error> {
        self.load_quietly(request).inspect(|program| program.warnings().iter().for_each(say_report))
    }

    /// Loads under the watchdog. The program is never freed, as that is slow and the end is near.
    pub fn load_promptly<W: Out>(
        &self,
        request: Request,
        out: &mut W,
        last_words: impl FnOnce(&mut W) -> Result<u8, Failure> + Send,
    ) -> Result<&'static Program, Error> {
        let program = watch(Some(&self.loader.stop), out, last_words, |_| self.load(request))?;
        Ok(Box::leak(Box::new(program)))
    }

    pub fn load_quietly(&self, request: Request) -> Result<Program, Error> {
        self.loader.load(&self.path, self.text.clone(), request)
    }
}

impl ModelArgs {
    fn check_order(&self) -> Result<(), Error> {
        let is_model = |path: &Option<PathBuf>| {
            path.as_ref().is_some_and(|path| path.extension() == Some("cp".as_ref()))
        };
        if let Some(path) = self.surplus.first() {
            Err(Error::Invalid(format!(
                "{} is one file too many; name each with `-D NAME=@FILE`, or put many puzzles in one for `--each`",
                path.display()
            )))
        } else if is_model(&self.data) && !is_model(&self.model) {
            Err(Error::Invalid("the model comes first, and then its data".into()))
        } else {
            Ok(())
        }
    }

    /// Keeps a picture from replacing the model or its data.
    pub fn refuse_as_outputs<'a>(
        &self,
        outputs: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(), Error> {
        let named = self.definitions.iter().filter_map(|(_, value)| value.strip_prefix('@'));
        let inputs = self.model.iter().chain(&self.data).cloned().chain(named.map(PathBuf::from));
        for output in outputs.flat_map(|path| path.canonicalize()) {
            if let Some(input) =
                inputs.clone().find(|path| path.canonicalize().is_ok_and(|path| path == output))
            {
                let message = format!("{} is an input, and would be overwritten", input.display());
                return Err(Error::Invalid(message));
            }
        }
        Ok(())
    }
}
