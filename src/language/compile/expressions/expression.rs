//! Evaluates expressions.

use std::sync::Arc;

use super::arithmetic::small_result;
use super::optional::undefined_length;
use super::standard;
use crate::language::compile::builtins::cells::stepped;
use crate::language::compile::compiler::{Compiler, Result, try_map};
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::{Kind, Number, Value};
use crate::language::syntax::tree::{Identifier, Node, NodeKind, Operator};
use crate::report::limits::{self, with_stack};
use crate::report::{Diagnostic, Span, did_you_mean, error};
use crate::solver::engine::IntSet;
use crate::solver::model::Condition;

impl Compiler<'_> {
    #[inline]
    pub fn eval(&mut self, expr: &Node, scope: &Scope) -> Result<Value> {
        match &expr.kind {
            NodeKind::Name(name) => self.named(name, scope, expr.span),
            NodeKind::Integer(number) if number.as_sign_words().1.len() < 2 => {
                self.tick(1, expr.span)?;
                Ok(Value::Integer(number.clone()))
            }
            _ => self.eval_within_limits(expr, scope),
        }
    }

    #[inline]
    fn named(&mut self, name: &Identifier, scope: &Scope, span: Span) -> Result<Value> {
        let value = match self.modules.find(scope, Namespace::Values, name) {
            Some(Meaning::Value(value)) => value.clone(),
            _ => self.undeclared(name, scope, span)?,
        };
        if let (Some(clues), Value::List(list)) = (&mut self.puzzle.clues, &value) {
            clues.reads += usize::from(Arc::ptr_eq(&clues.list, list));
        }
        self.tick(value.steps(), span)?;
        if self.puzzle.turning.is_some() { self.settle(value, span) } else { Ok(value) }
    }

    #[inline(never)]
    fn undeclared(&mut self, name: &Identifier, scope: &Scope, span: Span) -> Result<Value> {
        self.standard_value(name)?.ok_or_else(|| self.unknown_name(name, scope, span))
    }

    fn eval_within_limits(&mut self, expr: &Node, scope: &Scope) -> Result<Value> {
        let (span, outer) = (expr.span, self.graph.span);
        if self.here.library_call.is_none() {
            self.graph.span = span;
        }
        self.here.depth += 1;
        // Eight levels take a small part of the stack that is kept spare.
        let value = match self.here.depth % 8 {
            0 => with_stack(|| self.eval_kind(expr, scope)),
            _ => self.eval_kind(expr, scope),
        };
        self.here.depth -= 1;
        self.graph.span = outer;
        match &value {
            Ok(Value::Variable(..)) if self.puzzle.turning.is_some() => {
                return self.settle(value?, span);
            }
            Ok(Value::Bool(_) | Value::Cell(_) | Value::Variable(..)) => self.tick(1, span)?,
            Ok(value) => self.check_size(value, span)?,
            Err(_) => {}
        }
        value
    }

    #[inline]
    fn check_size(&mut self, value: &Value, span: Span) -> Result<()> {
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
            Ok(())
        }
    }

    pub fn eval_all(&mut self, exprs: &[Node], scope: &Scope) -> Result<Vec<Value>> {
        try_map(exprs, |expr| self.eval(expr, scope))
    }

    fn eval_kind(&mut self, expr: &Node, scope: &Scope) -> Result<Value> {
        let span = expr.span;
        Ok(match &expr.kind {
            NodeKind::Integer(number) => Value::Integer(number.clone()),
            NodeKind::Decimal(number) => Number::decimal(number).into(),
            NodeKind::Bool(holds) => Value::Bool(*holds),
            NodeKind::Bools => Value::Set((0..=1).into(), Kind::Bool),
            NodeKind::Name(name) => self.named(name, scope, span)?,
            NodeKind::Characters(text) => Value::String(text.clone()),
            NodeKind::Text(pieces) => {
                let pieces = self.eval_all(pieces, scope)?;
                self.joined(pieces, span)?
            }
            NodeKind::List(items) => {
                self.has_prices |= items.iter().any(|it| matches!(it.kind, NodeKind::Decimal(_)));
                Value::list(self.eval_all(items, scope)?)
            }
            NodeKind::Set(items) => {
                let items = self.eval_all(items, scope)?;
                match self.set_of(&items, span) {
                    Ok(set) => set,
                    // With variables, decimals, strings or cells in it, it can still stand after `in`.
                    Err(error) => {
                        let items = self.flatten(&items, span)?;
                        let is_plain = |number: &Number| number.is_constant && !number.is_decimal;
                        if !items.iter().any(Value::is_sequence)
                            && self.scalars(&items, span)?.iter().all(is_plain)
                        {
                            return Err(error);
                        }
                        Value::list(items)
                    }
                }
            }
            NodeKind::Comprehension(body, loops) if self.puzzle.turning.is_some() => {
                Value::list(self.turned_each(loops, scope, &mut |compiler, scope, guard| {
                    Ok(compiler.eval(body, scope)?.only_if(guard))
                })?)
            }
            NodeKind::Comprehension(body, loops) => {
                let (mut items, mut size) = (Vec::new(), 0);
                self.for_each(loops, scope, Condition::TRUE, &mut |compiler, scope, guard| {
                    let item = match guard {
                        Condition::TRUE => compiler.eval(body, scope)?,
                        _ => compiler.assuming(guard, |compiler| compiler.eval(body, scope))?,
                    };
                    size += item.extent().0;
                    items.push(item.only_if(guard));
                    if size > limits::LIST_LENGTH { Err(limits::too_long(span)) } else { Ok(()) }
                })?;
                Value::list(items)
            }
            NodeKind::Call(name, arguments) => self.call(name, arguments, scope, span)?,
            NodeKind::Index(base, indices) => self.index(base, indices, scope)?,
            NodeKind::Whole => unreachable!("the grammar allows a bare `..` only as an index"),
            NodeKind::Hole => unreachable!("a draft is never compiled"),
            NodeKind::Negate(inner) => match self.eval(inner, scope)? {
                Value::Integer(number) => Value::Integer(-number),
                Value::Cell(cell) => moved([0, 0], -1, cell, span)?,
                value => negated(self.number(&value, inner.span)?).into(),
            },
            NodeKind::Not(inner) => {
                let value = self.eval(inner, scope)?;
                self.not(&value, inner.span)?
            }
            NodeKind::Chain(first, rest) => self.chain(first, rest, scope, span)?,
            NodeKind::If(parts) => self.choice(parts, scope, span)?,
        })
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
            Iff | Implies | Or | Xor | And => self.connect(first, rest, scope),
            In | NotIn => self.member(operator == In, first, second, scope),
            Equal | NotEqual | Less | AtMost | Greater | AtLeast => {
                let mut left = (self.eval(first, scope)?, first.span);
                if rest.len() == 1 {
                    let right = self.eval(second, scope)?;
                    return self.compare(operator, &left.0, &right, [left.1, second.span]);
                }
                let mut links = Vec::new();
                for (operator, operand) in rest {
                    let right = (self.eval(operand, scope)?, operand.span);
                    // Once `1 <= clue` has failed for a blank, `clue <= 4` is not asked of it.
                    if left.0.is_blank() && matches!(links.last(), Some(Value::Bool(false))) {
                        break;
                    }
                    links.push(self.compare(*operator, &left.0, &right.0, [left.1, right.1])?);
                    left = right;
                }
                self.join(&links, true, span)
            }
            Range => self.range(first, second, scope, span),
            Plus | Minus => self.additions(first, rest, scope, span),
            Times | Over | Div | Mod | Power => {
                let (mut left, done) = match self.modular_start(first, rest, scope)? {
                    Some(start) => start,
                    None => (self.eval(first, scope)?, 0),
                };
                for (operator, operand) in &rest[done..] {
                    let (right, span) = (self.eval(operand, scope)?, first.span.to(operand.span));
                    left = match (operator, &left, &right) {
                        (_, a, b) if let Some(result) = small_result(*operator, a, b) => {
                            Value::Integer(result)
                        }
                        (Times, Value::Cell(cell), factor) | (Times, factor, Value::Cell(cell)) => {
                            moved([0, 0], self.constant(factor, span)?.0, *cell, span)?
                        }
                        (Times, ..) => {
                            let a = self.factor(&left, &right, first.span)?;
                            let b = self.factor(&right, &left, operand.span)?;
                            self.multiply(a, b, span)?.into()
                        }
                        _ => {
                            let (a, b) = (
                                self.number(&left, first.span)?,
                                self.number(&right, operand.span)?,
                            );
                            Value::from(match operator {
                                Power => self.power(a, b, span)?,
                                _ => self.divide(*operator, a, b, span)?,
                            })
                        }
                    };
                }
                Ok(left)
            }
        }
    }

    /// Integers and cells are added as they come, and all else in one sum at the end.
    fn additions(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        scope: &Scope,
        span: Span,
    ) -> Result<Value> {
        let (mut total, mut terms) = (self.eval(first, scope)?, Vec::new());
        for (operator, operand) in rest {
            let (is_minus, term) = (*operator == Operator::Minus, self.eval(operand, scope)?);
            match (&mut total, &term) {
                (Value::Integer(total), Value::Integer(term)) if is_minus => *total -= term,
                (Value::Integer(total), Value::Integer(term)) => *total += term,
                (Value::Cell(_), _) | (Value::List(_), Value::Cell(_)) => {
                    let (from, by) =
                        (self.cell_of(&[total], first.span)?, self.cell_of(&[term], operand.span)?);
                    total = moved(from, if is_minus { -1 } else { 1 }, by, span)?;
                }
                _ => {
                    if !matches!(total, Value::Integer(_)) {
                        terms.push(self.number(&total, first.span)?);
                        total = Value::Integer(0.into());
                    }
                    let term = self.number(&term, operand.span)?;
                    terms.push(if is_minus { negated(term) } else { term });
                }
            }
        }
        if terms.is_empty() {
            return Ok(total);
        }
        terms.push(self.number(&total, first.span)?);
        Ok(self.add(terms, span)?.into())
    }

    /// `low..high`. With variable ends its length may still be constant, as in `i..i + 2`.
    fn range(&mut self, low: &Node, high: &Node, scope: &Scope, span: Span) -> Result<Value> {
        let ends = [self.eval(low, scope)?, self.eval(high, scope)?];
        if let [Value::Integer(_), Value::Integer(_)] = ends {
            let (first, last) =
                (self.constant(&ends[0], low.span)?.0, self.constant(&ends[1], high.span)?.0);
            return Ok(Value::Set((first..=last).into(), Kind::Integer));
        }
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
        // Where the clues are variables, a range over one is tried for each of its values.
        let has_read_clue = self.puzzle.turning.as_ref().is_some_and(|it| it.unsettled.is_some());
        if !(start.is_constant && end.is_constant || has_read_clue) {
            let (start, end) = (self.whole(start, low.span)?, self.whole(end, high.span)?);
            for (number, node) in [(&start, low), (&end, high)] {
                if number.defined != Condition::TRUE {
                    return Err(undefined_length(node.span));
                }
            }
            return self.variable_range([start.top, end.top], start.kind, span);
        }
        let (first, last) =
            (self.constant(&ends[0], low.span)?.0, self.constant(&ends[1], high.span)?.0);
        Ok(Value::Set((first..=last).into(), start.kind))
    }

    /// The set of some constants, ranges and lists. A blank among them may be left out if 0 is there.
    pub fn set_of(&mut self, values: &[Value], span: Span) -> Result<Value> {
        let (mut ranges, mut common, mut blank) = (Vec::new(), None, None);
        let mut pending = Vec::from_iter(values.iter().rev());
        while let Some(value) = pending.pop() {
            let kind = match value {
                Value::List(list) => {
                    pending.extend(list.items.iter().rev());
                    continue;
                }
                Value::Set(set, _) if set.is_empty() => continue,
                Value::MaybeBlank(_) if value.is_blank() && !value.is_condition() => {
                    blank = blank.or(Some(value));
                    continue;
                }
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
        let set = IntSet::from_ranges(ranges);
        if let (Some(blank), false) = (blank, set.contains(0)) {
            self.constant(blank, span)?;
        }
        Ok(Value::Set(set, common.unwrap_or(Kind::Integer)))
    }

    fn unknown_name(&self, name: &Identifier, scope: &Scope, span: Span) -> Diagnostic {
        let error = error!(span, "unknown name `{name}`");
        if let Some(later) = self.modules.declared_at(scope, Namespace::Values, name) {
            return error
                .label(later, "it is declared later")
                .hint("a name must be declared before it is used");
        }
        let nearest = did_you_mean(
            name,
            self.modules.visible(scope, Namespace::Values).map(|(name, _)| name),
        )
        .or_else(|| did_you_mean(name, standard::names("let")));
        error.hint(match &**name {
            "True" | "False" => format!("write `{}`", name.to_lowercase()),
            "inf" | "infinity" => {
                "every variable has bounds; write a wide range, such as `0..10^9`".into()
            }
            "int" => "a variable needs a domain, as in `var x in 0..100`".into(),
            _ if self.function_names(scope).any(|function| *function == **name) => {
                format!("it is a function: write `{name}(…)`")
            }
            _ => nearest.unwrap_or("declare it first, with `var`, `let` or `param`".into()),
        })
    }
}

fn negated(number: Number) -> Number {
    Number { top: number.top.negated(), ..number }
}

fn moved(from: [i64; 2], factor: i64, by: [i64; 2], span: Span) -> Result<Value> {
    let cell = stepped(from, factor, by).map(Value::Cell);
    cell.ok_or_else(|| error!(span, "this cell's row or column does not fit in 64 bits"))
}
