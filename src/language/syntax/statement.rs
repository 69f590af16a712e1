//! Builds statements from the grammar's pairs.

use std::rc::Rc;

use pest::Parser;
use pest::iterators::Pair;

use super::grammar::{Grammar, Rule};
use super::tree::{Body, Def, Name, Node, Param, Prefer, Recipe, Statement, StatementKind};
use crate::report::{Diagnostic, Span};

/// The children of a pair, without punctuation and keywords.
pub(super) fn parts(pair: Pair<'_, Rule>) -> impl Iterator<Item = Pair<'_, Rule>> {
    use Rule::*;
    pair.into_inner().filter(|part| {
        !matches!(
            part.as_rule(),
            EOI | stray
                | equals
                | open_block
                | open_paren
                | close_paren
                | close_bracket
                | close_brace
                | k_blank
                | k_by
                | k_def
                | k_draw
                | k_else
                | k_enum
                | k_for
                | k_helper
                | k_if
                | k_in
                | k_let
                | k_make
                | k_maximize
                | k_minimize
                | k_param
                | k_prefer
                | k_search
                | k_show
                | k_then
                | k_use
                | k_var
                | k_weight
                | k_where
        )
    })
}

pub(super) struct TreeBuilder<'a> {
    pub file: u32,
    /// Where the pairs' text starts in the text that is parsed.
    pub offset: usize,
    /// How deep the expression being built is.
    pub depth: usize,
    /// For a draft: where closing brackets have been put into the text that is parsed, in order.
    pub insertions: Option<&'a [usize]>,
}

impl TreeBuilder<'_> {
    /// The place in the user's text of a byte of the text that is parsed.
    pub fn place(&self, at: usize) -> usize {
        at - self.insertions.unwrap_or_default().partition_point(|&inserted| inserted < at)
    }

    pub fn span(&self, pair: &Pair<'_, Rule>) -> Span {
        let start = self.offset + pair.as_span().start();
        let end = start + pair.as_str().trim_end().len();
        Span::new(self.file, self.place(start)..self.place(end))
    }

    pub fn name(&self, pair: &Pair<'_, Rule>) -> Name {
        Name { text: pair.as_str().into(), span: self.span(pair) }
    }

    pub fn statements(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Statement>, Diagnostic> {
        let mut statements = Vec::new();
        for part in parts(pair) {
            if part.as_rule() == Rule::attempt {
                statements.extend(self.statements(part)?);
            } else {
                statements.push(Statement { span: self.span(&part), kind: self.statement(part)? });
            }
        }
        Ok(statements)
    }

    pub fn statement(&mut self, pair: Pair<'_, Rule>) -> Result<StatementKind, Diagnostic> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        if rule == Rule::expression {
            return self.expression(pair).map(StatementKind::Constraint);
        } else if rule == Rule::wish {
            let as_constraint = self.as_expression(&pair);
            let mut parts = self.expressions(pair)?.into_iter();
            let condition = parts.next().expect("the grammar requires it");
            let wish = Prefer { condition, weight: parts.next(), as_constraint };
            return Ok(StatementKind::Prefer(Box::new(wish)));
        }
        let mut items: Vec<Pair<'_, Rule>> = parts(pair).collect();
        let is_bare = items.len() == 1;
        let mut last = || items.pop().expect("the grammar requires it");
        Ok(match rule {
            Rule::param => StatementKind::Param(self.param(items)?),
            Rule::let_ => {
                let value = self.expression(last())?;
                StatementKind::Let(self.pattern(last()), value)
            }
            Rule::enum_ if is_bare => {
                StatementKind::DataEnum(Param { is_enum: true, ..self.param(items)? })
            }
            Rule::enum_ => StatementKind::Enum(
                self.name(&items[0]),
                items[1..].iter().map(|item| self.name(item)).collect(),
            ),
            Rule::variables => {
                let domain = self.expression(last())?;
                let names = items.into_iter().map(|declared| {
                    let param = self.param(parts(declared).collect())?;
                    Ok((param.name, param.shape))
                });
                let names = names.collect::<Result<_, Diagnostic>>()?;
                StatementKind::Variables { names, domain, are_helpers: text.starts_with("helper") }
            }
            Rule::for_ => {
                let body = self.statements(last())?;
                StatementKind::For(self.loops(last())?, body)
            }
            Rule::if_ => {
                let branches = items.chunks_exact(2).map(|branch| {
                    Ok((self.expression(branch[0].clone())?, self.statements(branch[1].clone())?))
                });
                let branches = branches.collect::<Result<_, Diagnostic>>()?;
                let otherwise = items
                    .chunks_exact(2)
                    .remainder()
                    .first()
                    .map(|block| self.statements(block.clone()));
                StatementKind::If(branches, otherwise.transpose()?.unwrap_or_default())
            }
            Rule::def => {
                let body = match last() {
                    block if block.as_rule() == Rule::block => Body::Block(self.statements(block)?),
                    value => Body::Node(self.expression(value)?),
                };
                let parameters = parts(last()).map(|name| self.name(&name)).collect();
                let (name, is_remembered) = (self.name(&last()), false.into());
                StatementKind::Def(Rc::new(Def { name, parameters, body, is_remembered }))
            }
            Rule::make => {
                let value = last();
                if value.as_rule() != Rule::block {
                    let recipe = Recipe::Value(self.expression(value)?);
                    return Ok(StatementKind::Make(self.name(&last()), recipe));
                }
                let (rules, domain) = (self.statements(value)?, self.expression(last())?);
                let Param { name, shape, .. } = self.param(items)?;
                StatementKind::Make(
                    name.clone(),
                    Recipe::AnySolution { array: (name, shape), domain, rules },
                )
            }
            Rule::use_ => StatementKind::Use(self.primary(last())?),
            Rule::labelled => {
                let inner = last();
                let inner = Statement { span: self.span(&inner), kind: self.statement(inner)? };
                StatementKind::Labelled(self.primary(last())?, Box::new(inner))
            }
            Rule::objective => StatementKind::Objective {
                value: self.expression(last())?,
                maximizes: text.starts_with("max"),
            },
            _ => {
                let rules = items
                    .iter()
                    .filter(|item| item.as_rule() == Rule::name)
                    .map(|item| self.name(item))
                    .collect();
                let values = items.into_iter().filter(|item| item.as_rule() == Rule::expression);
                let values =
                    values.map(|value| self.expression(value)).collect::<Result<_, _>>()?;
                match rule {
                    Rule::search => StatementKind::Search(values, rules),
                    Rule::draw => StatementKind::Draw(values),
                    _ => StatementKind::Show(values),
                }
            }
        })
    }

    fn as_expression(&self, pair: &Pair<'_, Rule>) -> Option<Node> {
        let value = Grammar::parse(Rule::value, pair.as_str()).ok()?.next()?;
        let offset = self.offset + pair.as_span().start();
        TreeBuilder { offset, ..*self }.expressions(value).ok()?.pop()
    }

    /// A name, and whichever of a shape, a blank, a domain and a default follow it.
    pub fn param(&mut self, items: Vec<Pair<'_, Rule>>) -> Result<Param, Diagnostic> {
        let mut param = Param {
            name: self.name(&items[0]),
            shape: Vec::new(),
            blank: None,
            domain: None,
            default: None,
            is_enum: false,
        };
        for item in items.into_iter().skip(1) {
            match item.as_rule() {
                Rule::shape => param.shape = self.expressions(item)?,
                Rule::blank => param.blank = self.expressions(item)?.pop(),
                Rule::within => param.domain = self.expressions(item)?.pop(),
                _ => param.default = Some(self.expression(item)?),
            }
        }
        Ok(param)
    }
}
