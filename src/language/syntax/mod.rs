//! From text to a syntax tree: a layout pass, the grammar in `grammar/cp.pest`, then precedence.

mod errors;
mod expression;
mod grammar;
mod identifier;
mod layout;
mod statement;
pub(crate) mod tree;
mod words;

use grammar::{Grammar, Rule};
use pest::Parser;
use pest::iterators::Pair;
use statement::TreeBuilder;
use tree::{Node, Statement};

use crate::report::Diagnostic;

pub(crate) fn parse_model(file: u32, text: &str) -> Result<Vec<Statement>, Diagnostic> {
    parse(file, text, Rule::model, TreeBuilder::statements)
}

pub(crate) fn parse_value(file: u32, text: &str) -> Result<Node, Diagnostic> {
    parse(file, text, Rule::value, |builder, pair| Ok(builder.expressions(pair)?.remove(0)))
}

fn parse<T>(
    file: u32,
    text: &str,
    rule: Rule,
    build: impl FnOnce(&mut TreeBuilder, Pair<'_, Rule>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let laid_out = layout::lay_out(file, text)?;
    let mut pairs =
        Grammar::parse(rule, &laid_out).map_err(|error| errors::translate(file, text, error))?;
    build(&mut TreeBuilder { file, depth: 0 }, pairs.next().expect("the rule matched"))
}
