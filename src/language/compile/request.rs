//! What one compilation is asked for, and the values that it is given.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::making::state::Making;
use crate::language::data::{Data, Datum, Sheet};
use crate::language::syntax::tree::{Node, Param};
use crate::report::{Source, Span, Stop};

/// What one load wants, besides what the loader says.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// Whether to keep the constraints apart as claims, and require none.
    pub keeps_claims: bool,
    /// Whether a call of a def is then one claim, and not one for each of its statements.
    pub keeps_calls_whole: bool,
    /// The clue parameter, unless the model is to show which it is, and its value.
    pub clues: Option<(Option<String>, ClueSource)>,
    /// One more parameter, and its value.
    pub setting: Option<(String, i64)>,
    /// Values for parameters, in place of any that the user has given.
    pub data: Data,
    pub making: Option<Box<Making>>,
    /// If the arrays that have no value are to be blank, the rows and columns of a grid.
    pub blank_size: Option<[usize; 2]>,
    /// Whether the data may be unfinished, so that no `assert` is to fail.
    pub is_draft: bool,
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
pub(crate) enum Setting {
    Expression(String),
    File(PathBuf),
    Json(String),
    /// It comes with the request.
    Later,
}

/// The same, parsed as far as it can be before the parameter's shape is known.
pub(crate) enum Input {
    Expression(Node),
    Sheet {
        rows: Rows,
        /// The other parameters that have columns in it.
        others: Vec<String>,
        /// Whether it may not be for this parameter, so that only its header can say.
        is_shared: bool,
    },
    Value(Datum, Span),
}

impl Input {
    /// A value that is meant for this parameter alone.
    pub fn of(datum: Datum, span: Span, param: &Param) -> Input {
        if datum.records().is_none() || param.shape.len() > 2 {
            let span = datum.span().unwrap_or(span);
            return Input::Value(datum, span);
        }
        Rows::Records(Rc::new(datum)).into()
    }
}

/// A grid or a table.
#[derive(Clone)]
pub(crate) enum Rows {
    Text(u32, Arc<Source>),
    Records(Rc<Datum>),
}

impl Rows {
    pub fn sheet(&self) -> Sheet<'_> {
        match self {
            Rows::Text(file, source) => Sheet::Text(*file, &source.text),
            Rows::Records(list) => Sheet::Records(list),
        }
    }

    pub fn start(&self) -> Span {
        match self {
            Rows::Text(file, _) => Span::new(*file, 0..0),
            Rows::Records(list) => {
                let span = list.span().expect("records have a place");
                Span { end: span.start, ..span }
            }
        }
    }
}

impl From<Rows> for Input {
    fn from(rows: Rows) -> Input {
        Input::Sheet { rows, others: Vec::new(), is_shared: false }
    }
}

/// A parameter that has an enum as an index or as its domain.
pub(crate) struct EnumUse {
    pub enum_name: String,
    pub param: String,
    pub dimensions: usize,
    /// The dimension that the enum is the index of, unless it is the parameter's domain.
    pub depth: Option<usize>,
}

/// What the user and the tools have given, until the parameters take it.
#[derive(Default)]
pub(crate) struct Supplied<'a> {
    pub inputs: IndexMap<String, Input>,
    /// Where the enums that list no values may find them.
    pub enum_uses: Vec<EnumUse>,
    /// What the data says of names that are not parameters.
    pub stated: Vec<(String, Datum)>,
    /// The clue parameter that a tool has asked about.
    pub wanted_clues: Option<(String, ClueSource)>,
    /// The lengths to give blank clues, if the model leaves them open.
    pub clue_shape: Option<&'a [usize]>,
    pub blank_size: Option<[usize; 2]>,
    pub is_draft: bool,
}

impl Supplied<'_> {
    pub fn has(&self, param: &Param) -> bool {
        self.inputs.contains_key(&*param.name.text)
    }
}
