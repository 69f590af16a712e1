//! What is kept of clues and constraints, for the tools that work with them.

use std::sync::Arc;

use super::value::{Kind, List, Value};
use crate::report::Span;
use crate::solver::model::Condition;

/// One run of a constraint statement, or one clue of a `given`.
pub(crate) struct Claim {
    pub condition: Condition,
    pub span: Span,
    /// If that is in a def, the statement of the model that called it.
    pub call: Option<Span>,
    /// The loop variables and arguments in force, outermost first, with the text of their values.
    pub bindings: Vec<(String, String)>,
    /// For a clue, its cell and value.
    pub clue: Option<String>,
}

#[derive(Default)]
pub(super) struct Claims {
    pub made: Vec<Claim>,
    pub bindings: Vec<(String, String)>,
    pub call: Option<Span>,
}

#[derive(Clone)]
pub(crate) struct GivenCell {
    pub(super) value: Value,
    /// Unless it is blank: the clue, and the condition that the cell equals it.
    pub(super) clue: Option<(Value, Condition)>,
}

/// One call.
pub(crate) struct Given {
    /// Row by row.
    pub(super) cells: Vec<GivenCell>,
    pub(super) clues: Arc<List>,
    pub(super) blank: (i64, Kind),
    pub(super) span: Span,
    /// Whether the call is a whole statement that no condition on variables guards.
    pub(super) is_required: bool,
}

/// The parameter that holds the clues, and how the model uses it.
pub(crate) struct Clues {
    pub name: String,
    pub(super) list: Arc<List>,
    /// How often the model has named it.
    pub(super) reads: usize,
    /// What its blank cells are read as.
    pub(super) blank: (i64, Kind),
}

impl Clues {
    /// The length of each dimension.
    pub fn shape(&self) -> Vec<usize> {
        let mut shape = Vec::new();
        let mut list = Some(&self.list);
        while let Some(outer) = list {
            shape.push(outer.items.len());
            list =
                if let Some(Value::List(inner)) = outer.items.first() { Some(inner) } else { None };
        }
        shape
    }
}
