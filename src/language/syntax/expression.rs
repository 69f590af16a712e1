//! Builds expressions from the grammar's flat runs of operators and operands.

use std::iter::Peekable;

use dashu_int::IBig;
use dashu_ratio::RBig;
use pest::iterators::{Pair, Pairs};

use super::grammar::Rule;
use super::statement::{TreeBuilder, parts};
use super::tree::{Loop, Node, NodeKind, Operator, Pattern};
use crate::report::{Diagnostic, Span, limits};

type Operands<'a> = Peekable<Pairs<'a, Rule>>;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    Choice,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Negate,
    Power,
}

fn operator(text: &str) -> (Operator, Strength) {
    match text {
        "<->" | "<−>" => (Operator::Iff, Strength::Iff),
        "->" | "−>" => (Operator::Implies, Strength::Implies),
        "or" => (Operator::Or, Strength::Or),
        "xor" => (Operator::Xor, Strength::Or),
        "and" => (Operator::And, Strength::And),
        "=" | "==" => (Operator::Equal, Strength::Comparison),
        "!=" | "≠" => (Operator::NotEqual, Strength::Comparison),
        "<" => (Operator::Less, Strength::Comparison),
        "<=" | "≤" => (Operator::AtMost, Strength::Comparison),
        ">" => (Operator::Greater, Strength::Comparison),
        ">=" | "≥" => (Operator::AtLeast, Strength::Comparison),
        "in" => (Operator::In, Strength::Comparison),
        ".." => (Operator::Range, Strength::Range),
        "+" => (Operator::Plus, Strength::Sum),
        "-" | "−" => (Operator::Minus, Strength::Sum),
        "*" | "×" => (Operator::Times, Strength::Product),
        "/" | "÷" => (Operator::Over, Strength::Product),
        "div" => (Operator::Div, Strength::Product),
        "mod" => (Operator::Mod, Strength::Product),
        "^" => (Operator::Power, Strength::Power),
        _ => (Operator::NotIn, Strength::Comparison),
    }
}

/// Refuses two operators of one precedence that may not stand in a row.
fn check_chain(first: Operator, next: Operator, span: Span) -> Result<(), Diagnostic> {
    use Operator::*;
    let (message, hint) = match (first, next) {
        (Iff, _) => ("`<->` does not chain", "add parentheses, or write `(a <-> b) and (b <-> c)`"),
        (Or, Xor) | (Xor, Or) => {
            ("`or` and `xor` are mixed here", "add parentheses to say which comes first")
        }
        (Range, _) => ("a range has only two ends", "for steps, write `[2 * i for i in 1..5]`"),
        (NotEqual, NotEqual) => (
            "a chain of `!=` would not say that its first and last parts differ",
            "write `all_different(a, b, c)`, or `a != b and b != c`",
        ),
        (Equal, Equal)
        | (Less | AtMost, Less | AtMost)
        | (Greater | AtLeast, Greater | AtLeast) => return Ok(()),
        (Equal | NotEqual | Less | AtMost | Greater | AtLeast | In | NotIn, _) => (
            "a chain of comparisons must be all `=`, or all in one direction",
            "join the comparisons with `and`, or put one in parentheses",
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::new(span, message).hint(hint))
}

impl TreeBuilder<'_> {
    pub fn expression(&mut self, pair: Pair<'_, Rule>) -> Result<Node, Diagnostic> {
        self.climb(&mut pair.into_inner().peekable(), Strength::Choice)
    }

    pub fn expressions(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Node>, Diagnostic> {
        parts(pair).map(|item| self.expression(item)).collect()
    }

    /// Reads an operand, and then every operator that binds more tightly than one of `outer`
    /// precedence on its left. `->` and `^` group to the right.
    fn climb(&mut self, tokens: &mut Operands<'_>, outer: Strength) -> Result<Node, Diagnostic> {
        let groups_right = matches!(outer, Strength::Implies | Strength::Power);
        let binds = |next: Strength| next > outer || (groups_right && next == outer);
        let depth = self.depth;
        let mut left = self.prefixed(tokens)?;
        while let Some((first, level)) =
            tokens.peek().map(|token| operator(token.as_str())).filter(|op| binds(op.1))
        {
            let mut rest = Vec::new();
            while let Some(token) = tokens.next_if(|token| operator(token.as_str()).1 == level) {
                let next = operator(token.as_str()).0;
                if !rest.is_empty() && self.insertions.is_none() {
                    check_chain(first, next, self.span(&token))?;
                }
                rest.push((next, self.climb(tokens, level)?));
            }
            let span = rest.last().map_or(left.span, |(_, right)| left.span.to(right.span));
            left = Node { kind: NodeKind::Chain(Box::new(left), rest), span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn deepen(&mut self, span: Span) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth > 4 * limits::NESTING { Err(limits::too_deep(span)) } else { Ok(()) }
    }

    fn prefixed(&mut self, tokens: &mut Operands<'_>) -> Result<Node, Diagnostic> {
        let token = tokens.next().expect("the grammar puts an operand after each operator");
        let start = self.span(&token);
        self.deepen(start)?;
        let (last, kind) = match token.as_rule() {
            Rule::negate => {
                let inner = self.climb(tokens, Strength::Negate)?;
                (inner.span, NodeKind::Negate(Box::new(inner)))
            }
            Rule::k_not => {
                let inner = self.climb(tokens, Strength::Not)?;
                (inner.span, NodeKind::Not(Box::new(inner)))
            }
            Rule::choice => {
                let mut branches = self.expressions(token)?;
                branches.push(self.climb(tokens, Strength::Choice)?);
                let span = branches[2].span;
                (
                    span,
                    NodeKind::If(branches.try_into().ok().expect("a condition and two branches")),
                )
            }
            _ => return self.indexed(token, tokens),
        };
        Ok(Node { kind, span: start.to(last) })
    }

    fn indexed(
        &mut self,
        primary: Pair<'_, Rule>,
        tokens: &mut Operands<'_>,
    ) -> Result<Node, Diagnostic> {
        let mut expr = self.primary(primary)?;
        while let Some(index) = tokens.next_if(|token| token.as_rule() == Rule::index) {
            let span = expr.span.to(self.span(&index));
            self.deepen(span)?;
            let indices = parts(index).map(|index| match index.as_rule() {
                Rule::whole => Ok(Node { kind: NodeKind::Whole, span: self.span(&index) }),
                _ => self.expression(index),
            });
            expr = Node {
                kind: NodeKind::Index(Box::new(expr), indices.collect::<Result<_, _>>()?),
                span,
            };
        }
        Ok(expr)
    }

    pub fn primary(&mut self, pair: Pair<'_, Rule>) -> Result<Node, Diagnostic> {
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number if pair.as_str().len() > limits::NUMBER_BITS / 4 => {
                return Err(limits::too_large(span));
            }
            Rule::number if pair.as_str().contains('.') => {
                let number = RBig::from_str_decimal(pair.as_str()).expect("digits round a point");
                NodeKind::Decimal(number.into())
            }
            Rule::number => {
                let digits = pair.as_str().replace('_', "").to_lowercase();
                let (number, _) = IBig::from_str_with_radix_prefix(&digits).expect("only digits");
                NodeKind::Integer(number)
            }
            Rule::k_true | Rule::k_false => NodeKind::Bool(pair.as_rule() == Rule::k_true),
            Rule::hole => NodeKind::Hole,
            Rule::k_bool => NodeKind::Bools,
            Rule::named => {
                let mut inner = pair.into_inner();
                let name = self.name(&inner.next().expect("a name comes first"));
                match inner.next() {
                    Some(arguments) => NodeKind::Call(name, self.contents(arguments)?),
                    None => {
                        span = name.span;
                        NodeKind::Name(name.text)
                    }
                }
            }
            Rule::group => self.expressions(pair)?.remove(0).kind,
            Rule::set => NodeKind::Set(self.contents(pair)?),
            Rule::list => {
                let is_comprehension =
                    pair.clone().into_inner().any(|part| part.as_rule() == Rule::loops);
                let mut items = self.contents(pair)?;
                if is_comprehension { items.remove(0).kind } else { NodeKind::List(items) }
            }
            Rule::characters | Rule::pasted => NodeKind::Characters(pair.as_str().into()),
            Rule::escape if pair.as_str() == "\\n" => NodeKind::Characters("\n".into()),
            Rule::escape => NodeKind::Characters(pair.as_str()[1..].into()),
            Rule::text => {
                let pieces = parts(pair).map(|piece| self.primary(piece));
                let pieces = pieces.collect::<Result<Vec<_>, _>>()?;
                let plain = pieces.iter().map(|piece| match &piece.kind {
                    NodeKind::Characters(text) => Some(&**text),
                    _ => None,
                });
                let plain: Option<String> = plain.collect();
                plain.map_or(NodeKind::Text(pieces), |text| NodeKind::Characters(text.into()))
            }
            _ => return self.expression(pair),
        };
        Ok(Node { kind, span })
    }

    /// What stands in brackets: some items, or one comprehension.
    fn contents(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Node>, Diagnostic> {
        let mut items: Vec<Node> = Vec::new();
        for part in parts(pair) {
            let item = match items.pop_if(|_| part.as_rule() == Rule::loops) {
                Some(body) => {
                    let span = body.span.to(self.span(&part));
                    Node { kind: NodeKind::Comprehension(Box::new(body), self.loops(part)?), span }
                }
                None => self.expression(part)?,
            };
            items.push(item);
        }
        Ok(items)
    }

    pub fn loops(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Loop>, Diagnostic> {
        let mut loops = Vec::new();
        for part in parts(pair) {
            if loops.len() >= limits::NESTING {
                return Err(limits::too_deep(self.span(&part)));
            }
            let mut inner: Vec<_> = parts(part).collect();
            let value = self.expression(inner.pop().expect("both kinds end in an expression"))?;
            loops.push(match inner.pop() {
                Some(pattern) => Loop::Each(self.pattern(pattern), value),
                None => Loop::Where(value),
            });
        }
        Ok(loops)
    }

    pub fn pattern(&self, pair: Pair<'_, Rule>) -> Pattern {
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::name => Pattern::Name(self.name(&pair)),
            _ => Pattern::Unpack(parts(pair).map(|inner| self.pattern(inner)).collect(), span),
        }
    }
}
