//! Reads FlatZinc, the language in which MiniZinc hands a model to a solver.
//!
//! The `parser` turns each constraint into [`Item`](draft::Item)s by the table in `builtins`. Then
//! `bounds` gives every variable a range, `aliases` merges those that say the same thing, `polarity`
//! drops what nothing needs, and `lower` writes the [`Model`].

mod aliases;
mod annotations;
mod bounds;
mod builtins;
mod draft;
mod grids;
pub(crate) mod install;
mod lower;
mod output;
mod parser;
mod polarity;
mod tokens;
mod value;

pub(crate) use bounds::Unbounded;
pub(crate) use output::OutputItem;

use crate::report::diagnostic::{Diagnostic, Sources};
use crate::report::error::Error;
use crate::report::limits::Stop;
use crate::solver::model::Model;

/// A FlatZinc file, ready to be solved. Its output variables tell solutions apart.
pub(crate) struct Instance {
    pub model: Model,
    pub outputs: Vec<OutputItem>,
    pub unbounded: Unbounded,
    /// Search annotations that mean nothing here.
    pub ignored: Vec<String>,
}

/// With `is_free`, the search annotations are only advice.
pub(crate) fn load(
    name: &str,
    text: String,
    is_free: bool,
    stop: &Stop,
) -> Result<Instance, Error> {
    let parsed = parser::parse(&text, stop);
    stop.check()?;
    let mut draft = match parsed {
        Ok(draft) => draft,
        Err(mistake) => return Err(locate(mistake, name, text)),
    };
    drop(text);
    let unbounded = Unbounded::bound(&mut draft);
    let (outputs, ignored) = (std::mem::take(&mut draft.outputs), draft.search.ignored.clone());
    let (model, outputs) = lower::lower(draft, outputs, is_free, stop)?;
    Ok(Instance { model, outputs, unbounded, ignored })
}

fn locate(mistake: Diagnostic, name: &str, text: String) -> Error {
    let mut sources = Sources::default();
    sources.add(name, text);
    Error::Source(mistake.report(&sources))
}
