//! Powers under `mod`. In `(3 * a^x + 1) mod m`, each part that would be too large is replaced by its
//! remainder, so none overflows.

use dashu_int::IBig;

use super::arithmetic::MAX_EXPONENT;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::Scope;
use crate::language::compile::value::{Kind, Number, Value};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::Span;
use crate::solver::model::{Numeric, Sum, bits};

/// A part with more bits is reduced.
const MAX_BITS: usize = 62;

/// Whether there is a power in it that only sums and products stand above.
fn has_power(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Negate(inner) => has_power(inner),
        NodeKind::Chain(_, rest) if rest[0].0 == Operator::Power => true,
        NodeKind::Chain(first, rest) => is_polynomial_with_power(first, rest),
        _ => false,
    }
}

fn is_polynomial_with_power(first: &Node, rest: &[(Operator, Node)]) -> bool {
    use Operator::{Minus, Plus, Times};
    rest.iter().all(|(operator, _)| matches!(operator, Plus | Minus | Times))
        && (has_power(first) || rest.iter().any(|(_, operand)| has_power(operand)))
}

impl Compiler<'_> {
    /// If a run of products and quotients starts with such a remainder: its value, and how many of the
    /// operators that takes.
    #[inline]
    pub fn modular_start(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        scope: &Scope,
    ) -> Result<Option<(Value, usize)>> {
        let Some(at) = rest.iter().position(|&(operator, _)| operator == Operator::Mod) else {
            return Ok(None);
        };
        if !is_polynomial_with_power(first, &rest[..at]) {
            return Ok(None);
        }
        let span = first.span.to(rest[at].1.span);
        let Some(modulus) = self.whole_operand(&rest[at].1, scope)? else { return Ok(None) };
        let Some(residue) = self.chain_residue(first, &rest[..at], &modulus, scope)? else {
            return Ok(None);
        };
        Ok(Some((self.divide(Operator::Mod, residue, modulus, span)?.into(), at + 1)))
    }

    /// `None` for a fraction, whose remainder says nothing, and for all that is not plainly a number.
    fn whole_operand(&mut self, node: &Node, scope: &Scope) -> Result<Option<Number>> {
        let value = self.eval(node, scope)?;
        let is_whole = match &value {
            Value::Number(number) => number.bottom.is_one() && number.kind == Kind::Integer,
            Value::Variable(_, kind) => !matches!(kind, Kind::Enum(_)),
            Value::Integer(_) | Value::Bool(_) | Value::Condition(_) => true,
            _ => false,
        };
        Ok(if is_whole { Some(self.number(&value, node.span)?) } else { None })
    }

    /// A number that leaves the same remainder.
    fn residue(&mut self, node: &Node, modulus: &Number, scope: &Scope) -> Result<Option<Number>> {
        match &node.kind {
            NodeKind::Negate(inner) if has_power(node) => {
                let inner = self.residue(inner, modulus, scope)?;
                Ok(inner.map(|number| Number { top: number.top.negated(), ..number }))
            }
            NodeKind::Chain(first, rest) if has_power(node) => {
                self.chain_residue(first, rest, modulus, scope)
            }
            _ => self.whole_operand(node, scope),
        }
    }

    fn chain_residue(
        &mut self,
        first: &Node,
        rest: &[(Operator, Node)],
        modulus: &Number,
        scope: &Scope,
    ) -> Result<Option<Number>> {
        let Some(mut left) = self.residue(first, modulus, scope)? else { return Ok(None) };
        for (operator, operand) in rest {
            let span = first.span.to(operand.span);
            let right = match operator {
                Operator::Power => self.whole_operand(operand, scope)?,
                _ => self.residue(operand, modulus, scope)?,
            };
            let Some(right) = right else { return Ok(None) };
            left = match operator {
                Operator::Power => self.power_residue(left, right, modulus, span)?,
                Operator::Times if self.size(&left.top) + self.size(&right.top) > MAX_BITS => {
                    let (a, b) = (self.reduced(left, modulus), self.reduced(right, modulus));
                    self.multiply(a, b, span)?
                }
                Operator::Times => self.multiply(left, right, span)?,
                Operator::Plus => self.add(vec![left, right], span)?,
                _ => self.add(vec![left, Number { top: right.top.negated(), ..right }], span)?,
            };
        }
        Ok(Some(left))
    }

    /// The most bits that a value of it has.
    fn size(&self, sum: &Sum) -> usize {
        let (low, high) = self.graph.range(sum);
        bits(&high.max(-low))
    }

    fn reduced(&mut self, number: Number, modulus: &Number) -> Number {
        let divisor = self.graph.nonzero(modulus.top.clone());
        let is_constant = number.is_constant && modulus.is_constant;
        Number { top: self.graph.remainder(number.top, divisor), is_constant, ..number }
    }

    fn power_residue(
        &mut self,
        mut base: Number,
        exponent: Number,
        modulus: &Number,
        span: Span,
    ) -> Result<Number> {
        let (_, most) = self.graph.range(&exponent.top);
        let size = self.size(&base.top);
        if most <= MAX_EXPONENT.into() && (size <= 1 || &most * size <= MAX_BITS.into()) {
            return self.power(base, exponent, span);
        } else if size > MAX_BITS {
            base = self.reduced(base, modulus);
        }
        let words = self.size(&modulus.top) as u64 / 64;
        self.tick(bits(&most) as u64 * (1 + words * words / 16), span)?;
        let is_natural = self.graph.at_most_zero(exponent.top.clone().negated());
        let defined = self.graph.all(vec![base.defined, exponent.defined, is_natural]);
        let is_constant = base.is_constant && exponent.is_constant && modulus.is_constant;
        let natural = self.graph.max(vec![exponent.top, Sum::constant(IBig::ZERO)]);
        let divisor = self.graph.nonzero(modulus.top.clone());
        let top = self.graph.numeric(Numeric::PowerMod, vec![base.top, natural, divisor]);
        Ok(Number { defined, ..Number::whole(top, Kind::Integer, is_constant) })
    }
}
