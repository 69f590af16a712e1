//! What is kept of a model's wishes, to say which of them a solution breaks.

use super::value::Number;
use crate::report::Span;
use crate::solver::model::Condition;

/// One run of a `prefer` statement.
pub(crate) struct Wish {
    pub is_broken: Condition,
    /// Its label, or else its condition as it was written.
    pub words: String,
    pub loop_values: Vec<LoopValue>,
    /// A whole number or a decimal.
    pub weight: String,
    pub span: Span,
}

pub(crate) struct LoopValue {
    pub name: String,
    pub text: String,
    /// Whether JSON has it as a string, and not as a number or a Boolean.
    pub is_name: bool,
}

#[derive(Default)]
pub(crate) struct Wishes {
    pub all: Vec<Wish>,
    /// What each of the last costs, until they are made an objective.
    pub penalties: Vec<Number>,
    /// The label in force, and where the loops in progress name their variables.
    pub label: Option<String>,
    pub loop_patterns: Vec<Span>,
}
