//! What is kept of clues and constraints, for the tools that work with them.

use std::sync::Arc;

use crate::language::compile::inputs::allowed::Allowed;
use crate::language::compile::value::{Kind, List, Value};
use crate::language::data::Datum;
use crate::report::Span;
use crate::solver::engine::{IntSet, Var};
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
    pub label: Option<String>,
    /// Whether it states a variable's value, and does not just imply it.
    pub is_outright: bool,
    /// The innermost def of the library that made it.
    pub maker: Option<Arc<LibraryCall>>,
}

pub(crate) struct LibraryCall {
    pub name: String,
    pub arguments: Vec<Value>,
}

/// A parameter, as the model has come to know it.
#[cfg_attr(not(feature = "playground"), expect(dead_code))]
pub(crate) struct Parameter {
    pub value: Value,
    /// Whether the user gave it, in place of any default.
    pub is_supplied: bool,
    /// Its domain, if it declares one.
    pub allowed: Option<Allowed>,
    /// Whether it is a list, and nothing before it has said how long.
    pub is_as_long_as_its_data: bool,
}

#[cfg(feature = "playground")]
impl Parameter {
    /// A number that its domain lacks, and that is read as a blank.
    pub fn number_for_blank(&self) -> Option<i64> {
        let (Value::List(list), Some(allowed)) = (&self.value, &self.allowed) else { return None };
        let is_of_numbers = allowed.kind == Kind::Integer && !allowed.has_words();
        list.blank_number().filter(|&blank| is_of_numbers && !allowed.values.contains(blank))
    }
}

#[derive(Default)]
pub(crate) struct Claims {
    pub made: Vec<Claim>,
    pub bindings: Vec<(String, String)>,
    pub call: Option<Span>,
    pub label: Option<String>,
    pub maker: Option<Arc<LibraryCall>>,
    pub keeps_calls_whole: bool,
}

#[derive(Clone)]
pub(crate) struct GivenCell {
    pub(crate) value: Value,
    /// The same as a variable, if it is a whole number that the clue parameter is given for.
    pub(crate) var: Option<Var>,
    /// Unless it is blank: the clue, and the condition that the cell equals it.
    pub(crate) clue: Option<(Value, Condition)>,
}

/// One call.
pub(crate) struct Given {
    /// Row by row.
    pub(crate) cells: Vec<GivenCell>,
    pub(crate) clues: Arc<List>,
    /// The value that stands for no clue.
    pub(crate) blank: Option<(i64, Kind)>,
    pub(crate) span: Span,
    /// Whether the call is a whole statement that no condition on variables guards.
    pub(crate) is_required: bool,
}

/// The parameter that holds the clues, and how the model uses it.
pub(crate) struct Clues {
    pub name: String,
    pub(crate) list: Arc<List>,
    /// If it declares what its cells may be, the numbers among those. A grid file can then hold words.
    pub allowed: Option<IntSet>,
    /// How often the model has named it.
    pub(crate) reads: usize,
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

/// Clues that are variables of the model.
pub(crate) struct OpenClues {
    /// Row by row. They are consecutive.
    pub vars: Vec<Var>,
    /// What a clue may be. The blank comes first.
    pub choices: Vec<Choice>,
}

pub(crate) struct Choice {
    /// The variable's value.
    pub code: i64,
    pub datum: Datum,
    pub(crate) value: Value,
    /// The place of the first choice that the model has always treated the same.
    pub alike: usize,
}

/// The state of a compilation in which the clues are variables.
pub(crate) struct Turning {
    pub clues: OpenClues,
    /// Whether the codes are the clues themselves, and so can be computed with.
    pub are_numbers: bool,
    /// The clue variables that the cases in hand have given a value.
    pub settled: Vec<(u32, Value)>,
    /// The last of the others that the current turn of a loop has read.
    pub unsettled: Option<u32>,
    pub reads: usize,
    /// The conditions under which the current turns count.
    pub guards: Vec<Condition>,
    /// What the loops in progress have made.
    pub made: Vec<Value>,
}
