//! The files that the command line names: the model, its data, and those to write.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::flags::{Effort, ModelArgs};
use super::terminal::{ask_for_file, warn};
use super::watchdog;
use crate::formats::links::Link;
use crate::language::compile::{Loader, Template};
use crate::language::data::{self, Disk, Files};
use crate::report::Error;
use crate::solver::search::Options;

/// The disk, and a user who can be asked for a file.
struct Interactive;

impl Files for Interactive {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Disk.open(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }

    fn ask_for(&self, parameter: &str) -> Option<PathBuf> {
        io::stdin().is_terminal().then(|| ask_for_file(parameter))?
    }
}

impl Effort {
    /// Starts the clock, and catches signals.
    pub fn start(&self) -> Options {
        let every_core = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or_else(every_core, usize::from);
        Options {
            learning: self.learning.into(),
            threads,
            stop: watchdog::start(self.time_limit),
            ..Options::default()
        }
    }
}

/// The text of an argument, if it is a link and not the name of a file.
pub(super) fn address_in(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| Link::is_address(text) && !path.exists())
}

pub(super) fn open_link(address: &str, loader: Loader) -> Result<Template, Error> {
    let link = Link::read(address)?;
    if link.has_rules_in_words {
        warn(
            "this link has rules in words too; only the constraints in its grid are obeyed, and --model shows both",
        );
    }
    link.open(loader)
}

impl ModelArgs {
    pub fn link(&self) -> Option<&str> {
        address_in(self.model.as_deref()?)
    }

    pub fn defining(&self, loader: Loader) -> Loader {
        self.definitions.iter().fold(loader, |loader, (name, value)| loader.define(name, value))
    }

    pub fn open(&self, loader: Loader, may_ask: bool) -> Result<Template, Error> {
        self.check_order()?;
        let mut loader = self.defining(loader);
        if let Some(address) = self.link() {
            return open_link(address, loader);
        }
        loader = self.data.iter().fold(loader, Loader::data);
        loader = if may_ask { loader.files(Interactive) } else { loader };
        match self.model.as_deref().filter(|&path| path != Path::new("-")) {
            Some(path) => loader.open(path),
            None => match data::read_text(io::stdin()) {
                Ok(text) => Ok(loader.open_text("<stdin>", text)),
                Err(cause) => Err(Error::Invalid(format!("cannot read standard input: {cause}"))),
            },
        }
    }

    fn check_order(&self) -> Result<(), Error> {
        let is_model = |path: &Option<PathBuf>| {
            path.as_ref().is_some_and(|path| path.extension() == Some("cp".as_ref()))
        };
        if let Some(path) = self.surplus.first() {
            Err(Error::Invalid(format!(
                "{} is one file too many; name each with `-D NAME=@FILE`, or put many puzzles in one for `--each`",
                path.display()
            )))
        } else if self
            .data
            .as_deref()
            .is_some_and(|data| self.link().or(address_in(data)).is_some())
        {
            Err(Error::Invalid("a link holds both its model and its data, so give it alone".into()))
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
        more_inputs: &[&PathBuf],
    ) -> Result<(), Error> {
        let named = self.definitions.iter().filter_map(|(_, value)| value.strip_prefix('@'));
        let inputs = self
            .model
            .iter()
            .chain(&self.data)
            .chain(&self.surplus)
            .chain(more_inputs.iter().copied())
            .cloned()
            .chain(named.map(PathBuf::from));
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

/// Writes where a shell's `>` would, but leaves an old file whole if it fails.
pub(super) fn save(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        let is_new = !path.exists();
        // The system follows any links, checks the permissions, and gives a new file its mode.
        let mut file = File::options().append(true).create(true).open(path)?;
        if path.starts_with("/dev") && !is_new || !file.metadata()?.is_file() {
            return std::fs::write(path, text);
        }
        let target = path.canonicalize()?;
        if is_new {
            return file
                .write_all(text.as_bytes())
                .inspect_err(|_| _ = std::fs::remove_file(target));
        }
        drop(file);
        let mut replacement = AtomicWriteFile::open(target)?;
        replacement.write_all(text.as_bytes())?;
        replacement.commit()
    };
    write().map_err(|error| Error::Invalid(format!("cannot write {}: {error}", path.display())))
}
