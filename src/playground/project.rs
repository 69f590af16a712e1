//! A model with its files and parameters.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use crate::language::compile::{Loader, Template};
use crate::report::{Error, Report};
use crate::solver::search::Options;
use crate::tools::Least;

/// The name that messages give the model.
pub(super) const MODEL: &str = "model.cp";
/// What a count may take of the module's one gigabyte.
const COUNTING_BYTES: usize = 256 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct File {
    pub name: String,
    #[serde(deserialize_with = "without_mark")]
    pub text: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Project {
    #[serde(deserialize_with = "without_mark")]
    pub model: String,
    pub files: Vec<File>,
    /// As `-D` takes them, with `;` between. `least steps = 0..` is as `--least` takes it.
    pub parameters: String,
}

/// The page keeps a file's byte-order mark, to save it with that again.
fn without_mark<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    Ok(String::deserialize(source)?.trim_start_matches('\u{feff}').into())
}

pub(super) fn options() -> Options {
    Options { memory: COUNTING_BYTES, ..Options::default() }
}

/// Warnings as the command prints them. Each reply that holds an answer holds these too.
pub(super) fn printed(warnings: &[Report]) -> Vec<String> {
    warnings.iter().map(Report::to_string).collect()
}

impl Project {
    pub fn settings(&self) -> impl Iterator<Item = Result<(&str, &str), Error>> {
        self.parameters.split(';').map(str::trim).filter(|it| !it.is_empty()).map(|setting| {
            let refusal = || {
                Error::Invalid(format!(
                    "`{setting}` sets no parameter; write them like `n = 8; k = 2`"
                ))
            };
            setting
                .split_once('=')
                .map(|(name, value)| (name.trim(), value.trim()))
                .ok_or_else(refusal)
        })
    }

    /// The files that could be the data: neither libraries, nor named by a parameter.
    pub fn data(&self) -> impl Iterator<Item = &File> {
        let is_named =
            |name: &str| self.settings().flatten().any(|it| it.1.strip_prefix('@') == Some(name));
        self.files
            .iter()
            .filter(move |file| !file.name.to_lowercase().ends_with(".cp") && !is_named(&file.name))
    }

    /// Whether a parameter is set beside the data.
    pub fn sets(&self, name: &str) -> bool {
        self.settings()
            .flatten()
            .any(|(own, _)| own.strip_prefix("least ").unwrap_or(own).trim() == name)
    }

    /// The file that the data is in, or would be.
    pub fn data_file(&self) -> File {
        let fullest = self.data().min_by_key(|file| file.text.trim().is_empty());
        fullest.cloned().unwrap_or(File { name: "data.txt".into(), text: String::new() })
    }

    /// With this file in place of any that has its name.
    pub fn with_file(&self, file: &File) -> Project {
        let mut project = self.clone();
        project.files.retain(|other| other.name != file.name);
        project.files.push(file.clone());
        project
    }

    pub fn without_data(&self) -> Project {
        self.with_file(&File { text: String::new(), ..self.data_file() })
    }

    /// The parameter whose least value is wanted, and its range.
    fn sought(&self) -> Result<Option<(String, RangeInclusive<i64>)>, Error> {
        let texts = self.parameters.split(';').filter_map(|it| it.trim().strip_prefix("least "));
        match Vec::from_iter(texts.filter(|text| !text.trim().starts_with('=')))[..] {
            [] => Ok(None),
            [text] => Least::parse(text).map(Some).map_err(|cause| Error::Invalid(cause.into())),
            _ => Err(Error::Invalid("only one parameter can be `least`".into())),
        }
    }

    pub fn least(&self) -> Result<Option<Least>, Error> {
        let Some((name, values)) = self.sought()? else { return Ok(None) };
        Ok(Some(Least::new(self.open(self.plain_loader()?)?, &name, values, &options())))
    }

    /// A parameter whose least value is wanted has the first of its range.
    pub fn loader(&self) -> Result<Loader, Error> {
        Ok(match self.sought()? {
            Some((name, values)) => self.plain_loader()?.param(&name, values.start()),
            None => self.plain_loader()?,
        })
    }

    fn plain_loader(&self) -> Result<Loader, Error> {
        let files = self.files.clone();
        let mut loader = Loader::new().files(move |path: &Path| {
            let file = files.iter().find(|file| path.file_name() == Some(file.name.as_ref()));
            file.map(|file| file.text.clone().into_bytes())
                .ok_or(io::Error::from(io::ErrorKind::NotFound))
        });
        for setting in self.settings() {
            let (name, value) = setting?;
            if !name.starts_with("least ") {
                loader = loader.define(name, value);
            }
        }
        match Vec::from_iter(self.data().filter(|file| !file.text.trim().is_empty()))[..] {
            [] => Ok(loader),
            [only] => Ok(loader.data(&only.name)),
            [first, second, ..] => Err(Error::Invalid(format!(
                "the files {} and {1} cannot both be the data; empty one, or give it to a parameter, as in `NAME = @{1}`",
                first.name, second.name
            ))),
        }
    }

    pub fn template(&self) -> Result<Template, Error> {
        self.open(self.loader()?)
    }

    pub fn open(&self, loader: Loader) -> Result<Template, Error> {
        let text = crate::language::data::read_text(self.model.as_bytes());
        Ok(loader.open_text(
            MODEL,
            text.map_err(|cause| Error::Invalid(format!("cannot read the model: {cause}")))?,
        ))
    }
}
