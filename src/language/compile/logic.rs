//! Connectives, membership and `if … then … else`.

use super::arithmetic::reduce_evenly;
use super::compiler::{Compiler, Result};
use super::scope::Scope;
use super::value::{Value, verdict};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::Span;
use crate::solver::model::Condition;

impl Compiler<'_> {
    /// Whether all of some conditions hold or, if `needs_all` is false, any.
    pub fn join(&mut self, values: &[Value], needs_all: bool, span: Span) -> Result<Value> {
        let parts =
            values.iter().map(|value| self.condition(value, span)).collect::<Result<Vec<_>>>()?;
        let joined = if needs_all { self.graph.all(parts) } else { self.graph.any(parts) };
        Ok(verdict(joined, values.iter().all(|value| matches!(value, Value::Bool(_)))))
    }

    pub fn not(&mut self, value: &Value, span: Span) -> Result<Value> {
        Ok(verdict(!self.negatable(value, span)?, matches!(value, Value::Bool(_))))
    }

    pub fn connect(
        &mut self,
        operator: Operator,
        operands: Vec<&Node>,
        scope: &Scope,
    ) -> Result<Value> {
        let (needs_all, span) = (operator == Operator::And, operands[0].span);
        let mut values = Vec::new();
        for (place, operand) in operands.into_iter().enumerate() {
            let mut value = self.eval(operand, scope)?;
            match operator {
                Operator::Implies if place == 0 => value = self.not(&value, operand.span)?,
                Operator::Iff | Operator::Xor => _ = self.negatable(&value, operand.span)?,
                _ => _ = self.condition(&value, operand.span)?,
            }
            let decides = matches!(value, Value::Bool(holds) if holds != needs_all);
            values.push(value);
            if decides && !matches!(operator, Operator::Iff | Operator::Xor) {
                break;
            }
        }
        if !matches!(operator, Operator::Iff | Operator::Xor) {
            return self.join(&values, needs_all, span);
        }
        let parts =
            values.iter().map(|value| self.condition(value, span)).collect::<Result<Vec<_>>>()?;
        let is_odd = reduce_evenly(parts, |a, b| Ok(!self.graph.same(a, b)))?
            .expect("there are two operands");
        let is_constant = values.iter().all(|value| matches!(value, Value::Bool(_)));
        Ok(verdict(if operator == Operator::Xor { is_odd } else { !is_odd }, is_constant))
    }

    /// `item in collection`, or `not in`. Either is false if anything in it is undefined.
    pub fn member(
        &mut self,
        is_in: bool,
        item: &Node,
        collection: &Node,
        scope: &Scope,
    ) -> Result<Value> {
        let (value, span) = (self.eval(item, scope)?, item.span.to(collection.span));
        let mut operands = vec![value.clone()];
        let holds = match &collection.kind {
            // The ends of this range may be variables, and of any size.
            NodeKind::Chain(low, rest) if rest[0].0 == Operator::Range => {
                for end in [&**low, &rest[0].1] {
                    let value = self.eval(end, scope)?;
                    let number = self.scalar(&value, end.span)?;
                    operands.push(self.whole(number, end.span)?.into());
                }
                let above =
                    self.compare(Operator::AtLeast, &value, &operands[1], [item.span, low.span])?;
                let below = self.compare(
                    Operator::AtMost,
                    &value,
                    &operands[2],
                    [item.span, rest[0].1.span],
                )?;
                let is_whole = self.is_whole(&value, item.span)?;
                self.join(&[above, below, is_whole], true, span)?
            }
            _ => {
                let collection = self.eval(collection, scope)?;
                self.is_among(&value, &collection, &mut operands, span)?
            }
        };
        if is_in {
            return Ok(holds);
        }
        let numbers = operands
            .iter()
            .map(|operand| self.scalar(operand, span))
            .collect::<Result<Vec<_>>>()?;
        let (defined, is_out) = (self.all_defined(&numbers), !self.condition(&holds, span)?);
        Ok(verdict(self.graph.both(defined, is_out), matches!(holds, Value::Bool(_))))
    }

    fn is_whole(&mut self, value: &Value, span: Span) -> Result<Value> {
        let number = self.scalar(value, span)?;
        let remainder = self.graph.remainder(number.top, number.bottom);
        Ok(verdict(self.graph.is_zero(remainder), number.is_constant))
    }

    /// Adds to `operands` the members that could be undefined.
    fn is_among(
        &mut self,
        value: &Value,
        collection: &Value,
        operands: &mut Vec<Value>,
        span: Span,
    ) -> Result<Value> {
        let mut number = self.scalar(value, span)?;
        let collection = match collection {
            Value::List(list) => {
                self.set_of(&list.items, span).unwrap_or_else(|_| collection.clone())
            }
            _ => collection.clone(),
        };
        let Value::Set(set, kind) = &collection else {
            let members = self.list(&collection, span)?;
            let equal = |member: &Value| self.compare(Operator::Equal, value, member, [span; 2]);
            let tests = members.items.iter().map(equal).collect::<Result<Vec<_>>>()?;
            let is_found = self.join(&tests, false, span)?;
            operands.extend(members.items.iter().cloned());
            let numbers = self.scalars(&members.items, span)?;
            let defined = verdict(self.all_defined(&numbers), true);
            return self.join(&[is_found, defined], true, span);
        };
        if !set.is_empty() {
            self.same_kind(number.kind, *kind, span)?;
        }
        let is_constant = std::mem::take(&mut number.is_constant);
        let number = self.whole(number, span)?;
        let is_in = self.graph.is_in(number.top, set);
        Ok(verdict(self.graph.both(number.defined, is_in), is_constant))
    }

    pub fn choice(
        &mut self,
        [test, yes, no]: &[Node; 3],
        scope: &Scope,
        span: Span,
    ) -> Result<Value> {
        let value = self.eval(test, scope)?;
        if let Value::Bool(holds) = value {
            return self.eval(if holds { yes } else { no }, scope);
        }
        let condition = self.negatable(&value, test.span)?;
        let (yes, no) = (self.eval(yes, scope)?, self.eval(no, scope)?);
        let index = self.graph.truth(condition);
        self.select(&index, Condition::TRUE, &[Some(no), Some(yes)], span)
    }
}
