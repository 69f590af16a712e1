//! Connectives and `if … then … else`.

use super::arithmetic::reduce_evenly;
use super::compiler::{Compiler, Result};
use super::scope::Scope;
use super::value::{Value, verdict};
use crate::language::syntax::tree::{Node, Operator};
use crate::report::Span;
use crate::solver::model::Condition;

impl Compiler<'_> {
    /// Whether all of some conditions hold or, if `needs_all` is false, any.
    pub fn join(&mut self, values: &[Value], needs_all: bool, span: Span) -> Result<Value> {
        if values.iter().all(|value| matches!(value, Value::Bool(_))) {
            let decides = |value: &Value| matches!(value, Value::Bool(it) if *it != needs_all);
            return Ok(Value::Bool(values.iter().any(decides) != needs_all));
        }
        let parts =
            values.iter().map(|value| self.condition(value, span)).collect::<Result<Vec<_>>>()?;
        let joined = if needs_all { self.graph.all(parts) } else { self.graph.any(parts) };
        Ok(Value::Condition(joined))
    }

    /// The opposite of a condition, or of each one in a list.
    pub fn not(&mut self, value: &Value, span: Span) -> Result<Value> {
        if let Value::List(_) = value {
            let list = self.list(value, span)?;
            self.tick(list.items.len() as u64, span)?;
            let items = list.items.iter().map(|item| self.not(item, span));
            return Ok(list.with_items(items.collect::<Result<_>>()?));
        }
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
                Operator::Implies if place == 0 => {
                    value = verdict(!self.negatable(&value, operand.span)?, value.is_constant())
                }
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
