//! How the tools name one of a model's constraints.

use std::fmt;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::language::compile::Program;
use crate::report::Span;

/// One turn of a constraint statement, or one clue.
#[derive(Clone, Debug, Serialize)]
pub struct Blamed {
    /// The file of the statement.
    pub file: String,
    /// Its line, from 1.
    pub line: usize,
    /// Its text or, for a clue, the cell and its value.
    pub text: String,
    /// The loop variables and arguments in force, outermost first, with their values as text.
    #[serde(serialize_with = "as_values")]
    pub bindings: Vec<(String, String)>,
    /// If the statement is in a def, the one in the model that called it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<Caller>,
    /// The words that the model gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip)]
    pub(super) statement: (Span, String),
    /// Its place among the program's claims.
    #[serde(skip)]
    #[cfg_attr(not(feature = "playground"), expect(dead_code))]
    pub(crate) claim: usize,
}

/// A statement that calls a def.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Caller {
    /// Its file.
    pub file: String,
    /// Its line, from 1.
    pub line: usize,
    /// Its text.
    pub text: String,
}

fn as_values<S: Serializer>(
    bindings: &[(String, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let value = |text: &String| serde_json::from_str(text).unwrap_or(serde_json::json!(text));
    let all: IndexMap<_, serde_json::Value> =
        bindings.iter().map(|(name, text)| (name, value(text))).collect();
    serializer.collect_map(all)
}

impl Blamed {
    /// For the claim at this place.
    pub(crate) fn new(program: &Program, place: usize) -> Blamed {
        let claim = &program.claims[place];
        let (file, line, source) = program.quote(claim.span);
        let caller = |(file, line, text): (&str, _, _)| Caller { file: file.into(), line, text };
        Blamed {
            file: file.into(),
            line,
            text: claim.clue.clone().unwrap_or(source.clone()),
            bindings: claim.bindings.clone(),
            call: claim.call.map(|call| caller(program.quote(call))),
            label: claim.label.clone(),
            statement: (claim.span, source),
            claim: place,
        }
    }
}

/// Its label, or else its text and its loop values.
impl fmt::Display for Blamed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bindings = self.bindings.iter().map(|(name, value)| format!("{name} = {value}"));
        match (&self.label, Vec::from_iter(bindings).join(", ")) {
            (Some(label), _) if self.text == self.statement.1 => f.write_str(label),
            (_, bindings) if bindings.is_empty() => f.write_str(&self.text),
            (_, bindings) => write!(f, "{} for {bindings}", self.text),
        }
    }
}
