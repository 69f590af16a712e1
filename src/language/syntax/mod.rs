//! From text to a syntax tree: a layout pass, the grammar in `grammar/cp.pest`, then precedence.

pub(crate) mod draft;
pub(crate) mod errors;
mod expression;
mod grammar;
mod identifier;
mod layout;
mod parser;
mod statement;
pub(crate) mod tree;
pub(crate) mod words;

use grammar::Rule;
use parser::parse_laid_out;
use statement::TreeBuilder;
use tree::{Node, Statement};

use crate::report::Diagnostic;

pub(crate) fn parse_model(file: u32, text: &str) -> Result<Vec<Statement>, Diagnostic> {
    parse_laid_out(file, text, &layout::lay_out(file, text)?, Rule::model, TreeBuilder::statements)
}

pub(crate) fn parse_value(file: u32, text: &str) -> Result<Node, Diagnostic> {
    parse_laid_out(file, text, &layout::lay_out(file, text)?, Rule::value, |builder, pair| {
        Ok(builder.expressions(pair)?.remove(0))
    })
}
