//! What one compilation is asked for, and the values that it is given.

use std::path::PathBuf;

use crate::language::data::Datum;
use crate::language::syntax::tree::Node;
use crate::report::{Span, Stop};

/// What one load wants, besides what the loader says.
#[derive(Default)]
pub(crate) struct Request {
    /// Whether to keep the constraints apart as claims, and require none.
    pub keeps_claims: bool,
    /// Whether a call of a def is then one claim, and not one for each of its statements.
    pub keeps_calls_whole: bool,
    /// The clue parameter, unless the model is to show which it is, and its value.
    pub clues: Option<(Option<String>, ClueSource)>,
    /// Whether no solution will be printed or drawn.
    pub skips_shows: bool,
    pub stop: Stop,
}

impl Request {
    /// The same, for a program that is only solved.
    pub fn unseen(self) -> Request {
        Request { skips_shows: true, ..self }
    }

    pub fn clues(name: Option<&str>, source: ClueSource, stop: &Stop) -> Request {
        Request {
            clues: Some((name.map(String::from), source)),
            stop: stop.clone(),
            ..Request::default()
        }
    }
}

#[derive(Clone)]
pub(crate) enum ClueSource {
    /// All blank, in the declared shape or else that of the value that the user gave.
    Blank,
    /// All blank, in the declared shape. The user may not give a value.
    Sized,
    /// In the same shape as `Blank`, but each clue is a variable. This *turns the model round*.
    Open,
    /// The value that the user gave.
    Supplied,
    Value(Datum),
    /// Part of a grid file, from this line on. The user may not give a value.
    Text {
        path: PathBuf,
        line: usize,
        text: String,
    },
}

/// A parameter's value as the user gave it.
#[derive(Clone)]
pub(super) enum Setting {
    Expression(String),
    File(PathBuf),
    /// It comes with the request.
    Later,
}

/// The same, parsed as far as it can be before the parameter's shape is known.
pub(super) enum Input {
    Expression(Node),
    /// A grid or a table: the number of its source, and whether it sets other parameters too.
    Sheet(u32, bool),
    Value(Datum, Span),
}

/// A parameter that has an enum as an index or as its domain.
pub(super) struct EnumUse {
    pub enum_name: String,
    pub param: String,
    pub dimensions: usize,
    /// The dimension that the enum is the index of, unless it is the parameter's domain.
    pub depth: Option<usize>,
}
