//! Comparisons of numbers, strings, cells and whole lists.

use std::cmp::Ordering;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::value::{Kind, Text, Value, verdict};
use crate::language::syntax::tree::Operator;
use crate::report::{Span, error};
use crate::solver::model::Condition;

fn decided(operator: Operator, order: Ordering) -> Value {
    Value::Bool(operator.accepts(order) == Some(true))
}

/// Whether two constants of the plainest kinds are equal. A string equals the number that it
/// spells.
#[inline]
pub(crate) fn plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => Some(a == b),
        (Value::Cell(a), Value::Cell(b)) => Some(a == b),
        (Value::String(a), Value::String(b)) => Some(a == b),
        (Value::String(text), Value::Integer(number))
        | (Value::Integer(number), Value::String(text)) => {
            Some(text.ends_with(|c: char| c.is_ascii_digit()) && **text == number.to_string())
        }
        (Value::MaybeBlank(blank), other) | (other, Value::MaybeBlank(blank)) => {
            plainly_equal(&blank.filled, other)
        }
        _ => None,
    }
}

impl Compiler<'_> {
    pub fn compare(
        &mut self,
        operator: Operator,
        a: &Value,
        b: &Value,
        spans: [Span; 2],
    ) -> Result<Value> {
        let is_equation = matches!(operator, Operator::Equal | Operator::NotEqual);
        let unlike = Value::Bool(operator == Operator::NotEqual);
        match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => Ok(decided(operator, a.cmp(b))),
            (Value::String(a), Value::String(b)) => Ok(decided(operator, a.cmp(b))),
            (Value::Cell(a), Value::Cell(b)) => Ok(decided(operator, a.cmp(b))),
            _ if is_equation && let Some(is_equal) = plainly_equal(a, b) => {
                Ok(Value::Bool(is_equal == (operator == Operator::Equal)))
            }
            (Value::MaybeBlank(_), _) | (_, Value::MaybeBlank(_))
                if self.is_test(operator, a, b)
                    || self.is_copy(operator, a, b, spans[0].to(spans[1])) =>
            {
                self.compare(operator, a.filled(), b.filled(), spans)
            }
            (Value::Set(a, kind), Value::Set(b, other)) if is_equation && kind == other => {
                Ok(if a == b { decided(operator, Ordering::Equal) } else { unlike })
            }
            _ if a.is_sequence() && b.is_sequence() => self.compare_lists(operator, a, b, spans),
            // A blank cell of a grid of enum values is the empty string.
            (Value::String(text), other) | (other, Value::String(text))
                if is_equation && text.is_empty() && other.is_constant() =>
            {
                Ok(unlike)
            }
            (Value::String(_), other) | (other, Value::String(_))
                if matches!(other.kind(), Kind::Enum(_))
                    || matches!(other, Value::Variable(..) | Value::Number(_)) =>
            {
                let (a, b) =
                    (self.as_kind(a, b.kind(), spans[0])?, self.as_kind(b, a.kind(), spans[1])?);
                self.compare_numbers(operator, &a, &b, spans)
            }
            (Value::Text(text), other) | (other, Value::Text(text))
                if is_equation && let Text::OneOf(position, defined, options) = &**text =>
            {
                let compared = |option: &Value| match option {
                    Value::Number(number) if number.defined == Condition::FALSE => Ok(None),
                    _ => self.compare(operator, option, other, spans).map(Some),
                };
                let options = options.iter().map(compared).collect::<Result<Vec<_>>>()?;
                self.select(position, *defined, &options, spans[0])
            }
            _ => self.compare_numbers(operator, a, b, spans),
        }
    }

    /// Item by item. Either `=` or `!=` is false if an item is undefined.
    fn compare_lists(
        &mut self,
        operator: Operator,
        a: &Value,
        b: &Value,
        spans: [Span; 2],
    ) -> Result<Value> {
        let span = spans[0].to(spans[1]);
        if !matches!(operator, Operator::Equal | Operator::NotEqual) {
            let error = error!(span, "whole lists can be compared only with `=` and `!=`");
            return Err(error.hint("`lex_less(a, b)` puts them in dictionary order"));
        }
        if a.has_optional() || b.has_optional() {
            let are_equal = self.are_equal_if_present([a, b], span)?;
            let holds =
                if operator == Operator::Equal { are_equal } else { self.not(&are_equal, span)? };
            let defined = self.is_defined(&[a.clone(), b.clone()], span)?;
            return self.join(&[holds, defined], true, span);
        }
        let (a, b) = (self.list(a, spans[0])?, self.list(b, spans[1])?);
        if a.items.len() != b.items.len() {
            return if a.is_constant && b.is_constant {
                Ok(Value::Bool(operator == Operator::NotEqual))
            } else {
                Err(error!(
                    span,
                    "these lists differ in length: {} against {}",
                    a.items.len(),
                    b.items.len()
                ))
            };
        }
        self.tick(a.items.len() as u64, span)?;
        let tests = a.items.iter().zip(&b.items).map(|(a, b)| {
            if a.is_condition() && b.is_condition() {
                self.compare_conditions(operator, a, b, spans)
            } else {
                self.compare(operator, a, b, spans)
            }
        });
        let tests = tests.collect::<Result<Vec<_>>>()?;
        let mut parts = vec![self.join(&tests, operator == Operator::Equal, span)?];
        if operator == Operator::NotEqual && !(a.is_constant && b.is_constant) {
            parts.extend([self.is_defined(&a.items, span)?, self.is_defined(&b.items, span)?]);
        }
        self.join(&parts, true, span)
    }

    fn compare_conditions(
        &mut self,
        operator: Operator,
        a: &Value,
        b: &Value,
        spans: [Span; 2],
    ) -> Result<Value> {
        let (p, q) = (self.negatable(a, spans[0])?, self.negatable(b, spans[1])?);
        let same = self.graph.same(p, q);
        Ok(verdict(
            if operator == Operator::Equal { same } else { !same },
            a.is_constant() && b.is_constant(),
        ))
    }

    /// Whether every number among these values, at any depth, is defined.
    pub fn is_defined(&mut self, values: &[Value], span: Span) -> Result<Value> {
        let mut parts = Vec::new();
        for item in self.flatten(values, span)? {
            let (is_there, item) = item.presence();
            if let Value::Number(number) = item.filled() {
                parts.push(self.graph.implies(is_there, number.defined));
            }
        }
        Ok(verdict(self.graph.all(parts), true))
    }

    /// `total = sum(price)` would quietly rule out every total that is not whole.
    fn refuse_whole_total(&self, a: &Value, b: &Value, span: Span) -> Result<()> {
        let ((Value::Variable(..), Value::Number(total))
        | (Value::Number(total), Value::Variable(..))) = (a, b)
        else {
            return Ok(());
        };
        let is_hopeless = total.is_constant && self.here.required_span == Some(span);
        if total.is_decimal && !total.bottom.is_one() && (self.has_prices || is_hopeless) {
            return Err(error!(span, "a variable is whole, and the other side may have decimals")
                .hint("name the amount with `let`, or count it in a smaller unit, as in `cents = 100 * amount`"));
        }
        Ok(())
    }

    fn compare_numbers(
        &mut self,
        operator: Operator,
        a: &Value,
        b: &Value,
        spans: [Span; 2],
    ) -> Result<Value> {
        if operator == Operator::Equal {
            self.refuse_whole_total(a, b, spans[0].to(spans[1]))?;
        }
        let (a, b) = (self.scalar(a, spans[0])?, self.scalar(b, spans[1])?);
        self.same_kind(a.kind, b.kind, spans[0].to(spans[1]))?;
        let difference = if a.bottom == b.bottom {
            a.top.minus(b.top)
        } else {
            let (p, q, _) = self.common(&a, &b);
            p.minus(q)
        };
        let holds = match operator {
            Operator::Equal => self.graph.is_zero(difference),
            Operator::NotEqual => !self.graph.is_zero(difference),
            Operator::Less => self.graph.at_most_zero(difference.shifted(1)),
            Operator::AtMost => self.graph.at_most_zero(difference),
            Operator::Greater => !self.graph.at_most_zero(difference),
            _ => !self.graph.at_most_zero(difference.shifted(1)),
        };
        let defined = self.graph.both(a.defined, b.defined);
        Ok(verdict(self.graph.both(defined, holds), a.is_constant && b.is_constant))
    }
}
