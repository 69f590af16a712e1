//! Evaluates expressions.

use std::rc::Rc;
use std::sync::Arc;

use super::compiler::{Compiler, Result};
use super::scope::{Meaning, Namespace, Scope};
use super::value::{Kind, Number, Text, Value};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::limits::{self, with_stack};
use crate::report::{Diagnostic, Span, did_you_mean, error};
use crate::solver::engine::IntSet;

impl Compiler<'_> {
    pub fn eval(&mut self, expr: &Node, scope: &Scope) -> Result<Value> {
        let span = expr.span;
        let outer = self.graph.span;
        if Some(span.file) != self.prelude_file() {
            self.graph.span = span;
        }
        let value = with_stack(|| self.eval_kind(expr, scope))?;
        self.graph.span = outer;
        self.tick(value.steps(), span)?;
        let (size, depth) = value.extent();
        if size > limits::LIST_LENGTH {
            Err(limits::too_long(span))
        } else if depth > limits::NESTING {
            Err(limits::too_deep(span))
        } else if self.graph.deepest > limits::EXPRESSION_DEPTH {
            let message = format!(
                "this builds on more operations than the depth limit of {}",
                limits::EXPRESSION_DEPTH
            );
            Err(Diagnostic::new(span, message))
        } else {
            Ok(value)
        }
    }

    pub fn eval_all(&mut self, exprs: &[Node], scope: &Scope) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr, scope)).collect()
    }

    fn eval_kind(&mut self, expr: &Node, scope: &Scope) -> Result<Value> {
        let span = expr.span;
        Ok(match &expr.kind {
            NodeKind::Integer(number) => Value::Integer(number.clone()),
            NodeKind::Bool(holds) => Value::Bool(*holds),
            NodeKind::Bools => Value::Set((0..=1).into(), Kind::Bool),
            NodeKind::Name(name) => match self.modules.find(scope, Namespace::Values, name) {
                Some(Meaning::Value(value)) => {
                    if let (Some(clues), Value::List(list)) = (&mut self.clues, value) {
                        clues.reads += usize::from(Arc::ptr_eq(&clues.list, list));
                    }
                    value.clone()
                }
                _ => return Err(self.unknown_name(name, scope, span)),
            },
            NodeKind::Characters(text) => Value::Text(Arc::new(Text::Characters(text.clone()))),
            NodeKind::Text(pieces) => {
                Value::Text(Arc::new(Text::Joined(self.eval_all(pieces, scope)?)))
            }
            NodeKind::List(items) => Value::list(self.eval_all(items, scope)?),
            NodeKind::Set(items) => {
                let items = self.eval_all(items, scope)?;
                match self.set_of(&items, span) {
                    Ok(set) => set,
                    // With variables in it, it can still stand after `in`.
                    Err(error) => {
                        let items = self.flatten(&items, span)?;
                        let is_constant =
                            self.scalars(&items, span)?.iter().all(|number| number.is_constant);
                        if is_constant { return Err(error) } else { Value::list(items) }
                    }
                }
            }
            NodeKind::Comprehension(body, loops) => {
                let (mut items, mut size) = (Vec::new(), 0);
                self.for_each(loops, scope, &mut |compiler, scope| {
                    let item = compiler.eval(body, scope)?;
                    size += item.extent().0;
                    items.push(item);
                    if size > limits::LIST_LENGTH { Err(limits::too_long(span)) } else { Ok(()) }
                })?;
                Value::list(items)
            }
            NodeKind::Call(name, arguments) => self.call(name, arguments, scope, span)?,
            NodeKind::Index(base, indices) => self.index(base, indices, scope)?,
            NodeKind::Whole => unreachable!("the grammar allows a bare `..` only as an index"),
            NodeKind::Negate(inner) => negated(self.eval_number(inner, scope)?).into(),
            NodeKind::Not(inner) => {
                let value = self.eval(inner, scope)?;
                self.not(&value, inner.span)?
            }
            NodeKind::Chain(first, rest) => self.chain(first, rest, scope, span)?,
            NodeKind::If(parts) => self.choice(parts, scope, span)?,
        })
    }

    fn eval_number(&mut self, expr: &Node, scope: &Scope) -> Result<Number> {
        let value = self.eval(expr, scope)?;
        self.number(&value, expr.span)
    }

    pub fn eval_constant(&mut self, expr: &Node, scope: &Scope) -> Result<(i64, Kind)> {
        let value = self.eval(expr, scope)?;
        self.constant(&value, expr.span)
    }

    fn chain(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        scope: &Scope,
        span: Span,
    ) -> Result<Value> {
        use Operator::*;
        let (operator, second) = (rest[0].0, &rest[0].1);
        match operator {
            Iff | Implies | Or | Xor | And => {
                let operands =
                    std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
                self.connect(operator, operands.collect(), scope)
            }
            In | NotIn => self.member(operator == In, first, second, scope),
            Equal | NotEqual | Less | AtMost | Greater | AtLeast => {
                let mut left = (self.eval(first, scope)?, first.span);
                let mut links = Vec::new();
                for (operator, operand) in rest {
                    let right = (self.eval(operand, scope)?, operand.span);
                    links.push(self.compare(*operator, &left.0, &right.0, [left.1, right.1])?);
                    left = right;
                }
                if links.len() == 1 { Ok(links.remove(0)) } else { self.join(&links, true, span) }
            }
            Range => self.range(first, second, scope, span),
            Plus | Minus => {
                let mut terms = vec![self.eval_number(first, scope)?];
                for (operator, operand) in rest {
                    let term = self.eval_number(operand, scope)?;
                    terms.push(if *operator == Minus { negated(term) } else { term });
                }
                Ok(self.add(terms, span)?.into())
            }
            Times | Over | Div | Mod | Power => {
                let mut left = self.eval_number(first, scope)?;
                for (operator, operand) in rest {
                    let (right, span) =
                        (self.eval_number(operand, scope)?, first.span.to(operand.span));
                    left = match operator {
                        Times => self.multiply(left, right, span)?,
                        Power => self.power(left, right, span)?,
                        _ => self.divide(*operator, left, right, span)?,
                    };
                }
                Ok(left.into())
            }
        }
    }

    /// `low..high`. Its ends may be variables if its length is not, as in `i..i + 2`.
    fn range(&mut self, low: &Node, high: &Node, scope: &Scope, span: Span) -> Result<Value> {
        let ends = [self.eval(low, scope)?, self.eval(high, scope)?];
        let (start, end) = (self.scalar(&ends[0], low.span)?, self.scalar(&ends[1], high.span)?);
        self.same_kind(start.kind, end.kind, span)?;
        let are_whole =
            [&start, &end].iter().all(|end| end.bottom.is_one() && end.kind == Kind::Integer);
        if are_whole
            && !start.top.terms.is_empty()
            && start.top.terms == end.top.terms
            && start.defined == end.defined
        {
            let last = i64::try_from(end.top.constant - &start.top.constant)
                .map_err(|_| limits::too_long(span))?;
            let steps = self.list(&Value::Set((0..=last).into(), Kind::Integer), span)?.items.len();
            let item = |step: usize| {
                Number { top: start.top.clone().shifted(step), ..start.clone() }.into()
            };
            return Ok(Value::list((0..steps).map(item).collect()));
        }
        let (first, last) =
            (self.constant(&ends[0], low.span)?.0, self.constant(&ends[1], high.span)?.0);
        Ok(Value::Set((first..=last).into(), start.kind))
    }

    /// The set of some constants, ranges and lists.
    pub fn set_of(&mut self, values: &[Value], span: Span) -> Result<Value> {
        let (mut ranges, mut common) = (Vec::new(), None);
        for value in values {
            let value = if let Value::List(list) = value {
                &self.set_of(&list.items, span)?
            } else {
                value
            };
            let kind = match value {
                Value::Set(set, _) if set.is_empty() => continue,
                Value::Set(set, kind) => {
                    ranges.extend(set.ranges());
                    *kind
                }
                _ => {
                    let (member, kind) = self.constant(value, span)?;
                    ranges.push((member, member));
                    if value.is_condition() { Kind::Bool } else { kind }
                }
            };
            self.same_kind(common.unwrap_or(kind), kind, span)?;
            common =
                Some(if common.is_none_or(|common| common == kind) { kind } else { Kind::Integer });
        }
        Ok(Value::Set(IntSet::from_ranges(ranges), common.unwrap_or(Kind::Integer)))
    }

    fn unknown_name(&self, name: &Rc<str>, scope: &Scope, span: Span) -> Diagnostic {
        let error = error!(span, "unknown name `{name}`");
        if let Some(later) = self.modules.declared_at(scope, Namespace::Values, name) {
            return error
                .label(later, "it is declared later")
                .hint("a name must be declared before it is used");
        }
        let nearest = did_you_mean(
            name,
            self.modules.visible(scope, Namespace::Values).map(|(name, _)| name),
        );
        error.hint(match &**name {
            "True" | "False" => format!("write `{}`", name.to_lowercase()),
            "int" => "a variable needs a domain, as in `var x in 0..100`".into(),
            _ if self.function_names(scope).iter().any(|function| **function == **name) => {
                format!("it is a function: write `{name}(…)`")
            }
            _ => nearest.unwrap_or("declare it first, with `var`, `let` or `param`".into()),
        })
    }
}

fn negated(number: Number) -> Number {
    Number { top: number.top.negated(), ..number }
}
