//! Exact arithmetic on fractions, constant or not.
//!
//! An undefined result among constants is an error. Otherwise it is recorded in
//! [`Number::defined`], and the operation goes on with some harmless value.

use dashu_int::IBig;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::value::{Kind, Number, Value};
use crate::language::syntax::tree::Operator;
use crate::report::{Span, error, limits};
use crate::solver::model::{Condition, Sum, bits, floor_div_mod};

/// How many values of a variable exponent are spelt out case by case. A constant base may have more.
pub(super) const MAX_EXPONENT: u64 = 256;

/// The commonest products and quotients, which need no fractions and cannot be undefined.
pub(crate) fn small_result(operator: Operator, a: &Value, b: &Value) -> Option<IBig> {
    let small = |value: &Value| match value {
        Value::Integer(number) => i64::try_from(number).ok(),
        Value::Bool(holds) => Some(i64::from(*holds)),
        _ => None,
    };
    let (a, b) = (small(a)?, small(b)?);
    match operator {
        Operator::Times => a.checked_mul(b),
        Operator::Div if b > 0 => Some(a.div_euclid(b)),
        Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
        _ => None,
    }
    .map(IBig::from)
}

/// Combines neighbours, then neighbouring results and so on, so that the tree stays shallow.
pub(crate) fn reduce_evenly<T>(
    mut items: Vec<T>,
    mut combine: impl FnMut(T, T) -> Result<T>,
) -> Result<Option<T>> {
    while items.len() > 1 {
        let mut rest = std::mem::take(&mut items).into_iter();
        while let Some(first) = rest.next() {
            items.push(match rest.next() {
                Some(second) => combine(first, second)?,
                None => first,
            });
        }
    }
    Ok(items.pop())
}

impl Compiler<'_> {
    /// A result that is defined, and constant, where both its operands are.
    fn result(
        &mut self,
        top: Sum,
        bottom: Sum,
        [a, b]: [&Number; 2],
        span: Span,
    ) -> Result<Number> {
        if top.bits().max(bottom.bits()).max(self.graph.widest) > limits::NUMBER_BITS {
            return Err(limits::too_large(span));
        }
        let (defined, is_constant) =
            (self.graph.both(a.defined, b.defined), a.is_constant && b.is_constant);
        let is_decimal = a.is_decimal || b.is_decimal;
        Ok(Number { top, bottom, defined, kind: Kind::Integer, is_constant, is_decimal })
    }

    /// The numerators of two fractions over one denominator, and that denominator.
    pub fn common(&mut self, a: &Number, b: &Number) -> (Sum, Sum, Sum) {
        if a.bottom == b.bottom {
            return (a.top.clone(), b.top.clone(), a.bottom.clone());
        }
        let (mut for_a, mut for_b) = (b.bottom.clone(), a.bottom.clone());
        if let (Some(p), Some(q)) = (for_a.as_constant(), for_b.as_constant()) {
            let shared = IBig::from(dashu_base::Gcd::gcd(p, q));
            (for_a, for_b) = (Sum::constant(p / &shared), Sum::constant(q / shared));
        }
        let bottom = self.graph.product(a.bottom.clone(), for_a.clone());
        (self.graph.product(a.top.clone(), for_a), self.graph.product(b.top.clone(), for_b), bottom)
    }

    /// Puts numbers over one denominator, if theirs are all constant.
    pub fn unify(numbers: &mut [Number]) {
        let mut common = IBig::ONE;
        for number in &*numbers {
            let Some(bottom) = number.bottom.as_constant() else { return };
            if !bottom.is_one() {
                common *= bottom / IBig::from(dashu_base::Gcd::gcd(&common, bottom));
            }
        }
        for number in numbers.iter_mut().filter(|number| number.bottom.constant != common) {
            number.top =
                std::mem::take(&mut number.top).scaled(&(&common / &number.bottom.constant));
            number.bottom = Sum::constant(common.clone());
        }
    }

    pub fn add(&mut self, numbers: Vec<Number>, span: Span) -> Result<Number> {
        if numbers.iter().all(|number| number.is_constant && number.bottom.is_one()) {
            return Ok(Number::constant(
                numbers.into_iter().map(|number| number.top.constant).sum::<IBig>(),
            ));
        }
        let mut wholes = numbers;
        let mut fractions = Vec::from_iter(wholes.extract_if(.., |number| !number.bottom.is_one()));
        let defined = self.all_defined(&wholes);
        let is_constant = wholes.iter().all(|number| number.is_constant);
        let top = Sum::total(wholes.into_iter().map(|number| number.top));
        fractions.push(Number { defined, ..Number::whole(top, Kind::Integer, is_constant) });
        let total = reduce_evenly(fractions, |a, b| {
            let (p, q, bottom) = self.common(&a, &b);
            self.result(p.plus(q), bottom, [&a, &b], span)
        });
        Ok(total?.expect("the whole numbers are one item"))
    }

    pub fn all_defined(&mut self, numbers: &[Number]) -> Condition {
        let parts: Vec<Condition> = numbers
            .iter()
            .map(|number| number.defined)
            .filter(|&part| part != Condition::TRUE)
            .collect();
        if parts.is_empty() { Condition::TRUE } else { self.graph.all(parts) }
    }

    pub fn multiply(&mut self, a: Number, b: Number, span: Span) -> Result<Number> {
        let top = self.graph.product(a.top.clone(), b.top.clone());
        let bottom = self.graph.product(a.bottom.clone(), b.bottom.clone());
        self.result(top, bottom, [&a, &b], span)
    }

    /// Makes a divisor safe: undefined, and 1, where it was 0.
    fn divisor(&mut self, dividend: &Number, mut divisor: Number, span: Span) -> Result<Number> {
        let is_zero = self.graph.is_zero(divisor.top.clone());
        if divisor.is_constant && is_zero == Condition::TRUE {
            let error = error!(span, "division by zero");
            if dividend.is_constant {
                return Err(error);
            }
            self.warn(error.note("the nearest enclosing condition is false"));
        }
        divisor.defined = self.graph.both(divisor.defined, !is_zero);
        divisor.top = self.graph.nonzero(divisor.top);
        Ok(divisor)
    }

    /// `a / b`, `a div b` or `a mod b`.
    pub fn divide(
        &mut self,
        operator: Operator,
        a: Number,
        b: Number,
        span: Span,
    ) -> Result<Number> {
        if operator == Operator::Over {
            let b = self.divisor(&a, b, span)?;
            // The sign moves to the numerator, so that the denominator stays positive.
            let is_negative = self.graph.at_most_zero(b.top.clone().shifted(1));
            let sign = self.graph.truth(is_negative).scaled(&IBig::from(-2)).shifted(1);
            let top = self.graph.product(b.bottom.clone(), sign);
            let bottom = self.graph.max(vec![b.top.clone(), b.top.clone().negated()]);
            return self.multiply(a, Number { top, bottom, ..b }, span);
        }
        let (a, b) = (self.whole(a, span)?, self.whole(b, span)?);
        let b = self.divisor(&a, b, span)?;
        let top = match (a.top.as_constant().zip(b.top.as_constant()), operator) {
            (Some((a, b)), Operator::Div) => Sum::constant(floor_div_mod(a, b).0),
            (Some((a, b)), _) => Sum::constant(floor_div_mod(a, b).1),
            (None, Operator::Div) => self.graph.quotient(a.top.clone(), b.top.clone()),
            (None, _) => self.graph.remainder(a.top.clone(), b.top.clone()),
        };
        self.result(top, Sum::constant(1), [&a, &b], span)
    }

    pub fn power(&mut self, base: Number, exponent: Number, span: Span) -> Result<Number> {
        if base.is_decimal && !base.bottom.is_one() {
            let [top, bottom] = [&base.top, &base.bottom].map(|part| {
                let whole = Number::whole(part.clone(), Kind::Integer, base.is_constant);
                self.power(Number { defined: base.defined, ..whole }, exponent.clone(), span)
            });
            return Ok(Number { bottom: bottom?.top, is_decimal: true, ..top? });
        }
        let (base, mut exponent) = (self.whole(base, span)?, self.whole(exponent, span)?);
        let is_natural = self.graph.at_most_zero(exponent.top.clone().negated());
        if base.is_constant && exponent.is_constant && is_natural == Condition::FALSE {
            return Err(
                error!(span, "a negative exponent is undefined").hint("write `1 / x^2` for `x^-2`")
            );
        }
        exponent.defined = self.graph.both(exponent.defined, is_natural);
        let ((low, high), (least, most)) =
            (self.graph.range(&base.top), self.graph.range(&exponent.top));
        let (least, most) = (least.max(IBig::ZERO), most.max(IBig::ZERO));
        let top = if low >= IBig::NEG_ONE && high <= IBig::ONE {
            // Only whether the exponent is zero, odd or even matters.
            let parity = self.graph.remainder(exponent.top.clone(), Sum::constant(2));
            let square = self.graph.power(&base.top, 2);
            let unless_zero = self.graph.element(parity, vec![square, base.top.clone()]);
            let is_zero = self.graph.is_zero(exponent.top.clone());
            let is_zero = self.graph.truth(is_zero);
            self.graph.element(is_zero, vec![unless_zero, Sum::constant(1)])
        } else {
            let size = (bits(&low).max(bits(&high)).max(2) - 1) as u64;
            let fits = |most: &u64| most.saturating_mul(size) <= limits::NUMBER_BITS as u64;
            let (Ok(first), Some(last)) =
                (u64::try_from(&least), u64::try_from(&most).ok().filter(fits))
            else {
                return Err(limits::too_large(span));
            };
            if last - first > if low == high { 8 * MAX_EXPONENT } else { MAX_EXPONENT } {
                return Err(crate::solver::model::TooWide {
                    span,
                    reach: high.max(-low).pow(last as usize),
                }
                .into());
            }
            let powers =
                (first..=last).map(|exponent| self.graph.power(&base.top, exponent)).collect();
            self.graph.element(exponent.top.clone().shifted(-least), powers)
        };
        self.result(top, Sum::constant(1), [&base, &exponent], span)
    }

    /// The greatest of one or more numbers of one kind, or the least if `sign` is -1.
    pub fn extreme(&mut self, numbers: Vec<Number>, sign: IBig, span: Span) -> Result<Number> {
        let kind = numbers[0].kind;
        if numbers.iter().all(|number| number.bottom.is_one()) {
            let (defined, is_constant) =
                (self.all_defined(&numbers), numbers.iter().all(|number| number.is_constant));
            let top = self
                .graph
                .max(numbers.into_iter().map(|number| number.top.scaled(&sign)).collect());
            return Ok(Number { defined, ..Number::whole(top.scaled(&sign), kind, is_constant) });
        }
        let extreme = reduce_evenly(numbers, |a, b| {
            let (p, q, bottom) = self.common(&a, &b);
            let top = self.graph.max(vec![p.scaled(&sign), q.scaled(&sign)]).scaled(&sign);
            self.result(top, bottom, [&a, &b], span)
        });
        Ok(extreme?.expect("there is a number"))
    }
}
