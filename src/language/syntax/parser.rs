//! Runs the grammar on a text that has been laid out.

use pest::Parser;
use pest::iterators::Pair;

use super::errors;
use super::grammar::{Grammar, Rule};
use super::statement::TreeBuilder;
use crate::report::Diagnostic;

pub(super) fn parse_laid_out<T>(
    file: u32,
    text: &str,
    laid_out: &str,
    rule: Rule,
    build: impl FnOnce(&mut TreeBuilder<'static>, Pair<'_, Rule>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let mut pairs =
        Grammar::parse(rule, laid_out).map_err(|error| errors::translate(file, text, error))?;
    let mut builder = TreeBuilder { file, offset: 0, depth: 0, insertions: None };
    build(&mut builder, pairs.next().expect("the rule matched"))
}
