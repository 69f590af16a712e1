//! Connectives and `if … then … else`.

use super::arithmetic::reduce_evenly;
use crate::language::compile::compiler::{Compiler, Result, try_map};
use crate::language::compile::scope::Scope;
use crate::language::compile::value::{Value, verdict};
use crate::language::syntax::tree::{Node, Operator};
use crate::report::Span;
use crate::solver::model::Condition;

impl Compiler<'_> {
    /// Whether all of some conditions hold or, if `needs_all` is false, any.
    pub fn join(&mut self, values: &[Value], needs_all: bool, span: Span) -> Result<Value> {
        if values.iter().all(|value| matches!(value.filled(), Value::Bool(_))) {
            let decides =
                |value: &Value| matches!(value.filled(), Value::Bool(it) if *it != needs_all);
            return Ok(Value::Bool(values.iter().any(decides) != needs_all));
        }
        let parts = try_map(values, |value| self.condition(value, span))?;
        let joined = if needs_all { self.graph.all(parts) } else { self.graph.any(parts) };
        Ok(Value::Condition(joined))
    }

    /// The opposite of a condition, or of each one in a list.
    pub fn not(&mut self, value: &Value, span: Span) -> Result<Value> {
        if let Value::List(_) = value {
            let list = self.list(value, span)?;
            self.tick(list.items.len() as u64, span)?;
            return Ok(list.with_items(try_map(&list.items, |item| self.not(item, span))?));
        }
        Ok(verdict(!self.negatable(value, span)?, matches!(value.filled(), Value::Bool(_))))
    }

    /// A run of one connective. It stops at a constant that decides it.
    pub fn connect(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        scope: &Scope,
    ) -> Result<Value> {
        let operator = rest[0].0;
        let (needs_all, is_parity) =
            (operator == Operator::And, matches!(operator, Operator::Iff | Operator::Xor));
        let (mut parts, mut is_constant) = (Vec::<Condition>::new(), true);
        for (place, operand) in
            std::iter::once(first).chain(rest.iter().map(|it| &it.1)).enumerate()
        {
            // An operand matters only if the one before it has left the outcome open.
            let premise = match parts.last() {
                Some(&last) if needs_all => last,
                Some(&last) if !is_parity => !last,
                _ => Condition::TRUE,
            };
            let value = self.assuming(premise, |compiler| compiler.eval(operand, scope))?.tested();
            let part = match operator {
                Operator::Implies if place == 0 => !self.negatable(&value, operand.span)?,
                _ if is_parity => self.negatable(&value, operand.span)?,
                _ => self.condition(&value, operand.span)?,
            };
            match value {
                Value::Bool(_) if is_parity => parts.push(part),
                Value::Bool(_) if part == Condition::constant(needs_all) => {}
                Value::Bool(_) => return Ok(verdict(part, is_constant)),
                _ => {
                    is_constant = false;
                    parts.push(part);
                }
            }
        }
        let whole = match operator {
            Operator::Iff | Operator::Xor => {
                let is_odd = reduce_evenly(parts, |a, b| Ok(!self.graph.same(a, b)))?
                    .expect("there are two operands");
                if operator == Operator::Xor { is_odd } else { !is_odd }
            }
            _ if parts.is_empty() => Condition::constant(needs_all),
            Operator::And => self.graph.all(parts),
            _ => self.graph.any(parts),
        };
        Ok(verdict(whole, is_constant))
    }

    pub fn choice(
        &mut self,
        [test, yes, no]: &[Node; 3],
        scope: &Scope,
        span: Span,
    ) -> Result<Value> {
        let value = self.eval(test, scope)?.tested();
        if let Value::Bool(holds) = value {
            return self.eval(if holds { yes } else { no }, scope);
        }
        let condition = self.negatable(&value, test.span)?;
        let yes = self.assuming(condition, |compiler| compiler.eval(yes, scope))?;
        let no = self.assuming(!condition, |compiler| compiler.eval(no, scope))?;
        let index = self.graph.truth(condition);
        self.select(&index, Condition::TRUE, &[Some(no), Some(yes)], span)
    }
}
