//! Primes, common divisors, square roots and powers under a modulus: their values, their ranges and
//! their constraints.

use std::sync::Arc;

use dashu_base::{Abs, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use dashu_int::fast_div::ConstDivisor;

use super::graph::{Graph, Numeric, Operation, Range, TooWide};
use super::lower_numbers::narrow;
use super::sum::{Sum, bits, floor_div_mod};
use crate::solver::constraints::Apply;
use crate::solver::engine::Var;
use crate::solver::tuning::Route;

impl Numeric {
    pub(super) fn value(self, arguments: &[IBig]) -> IBig {
        let first = &arguments[0];
        match self {
            Numeric::IsPrime => u64::try_from(first).is_ok_and(primal_check::miller_rabin).into(),
            Numeric::Gcd if first.is_zero() => arguments[1].clone().abs(),
            Numeric::Gcd => first.gcd(&arguments[1]).into(),
            Numeric::SquareRoot => first.unsigned_abs().sqrt().into(),
            Numeric::PowerMod => {
                let (exponent, modulus) = (&arguments[1], &arguments[2]);
                // The search may try a value that a constraint is about to rule out.
                if bits(&modulus.clone().abs()) <= 1 {
                    return IBig::ZERO;
                }
                let ring = ConstDivisor::new(modulus.unsigned_abs());
                let power = ring.reduce(first.clone()).pow(&exponent.unsigned_abs());
                floor_div_mod(&power.residue().into(), modulus).1
            }
        }
    }

    fn range(self, arguments: &[Range]) -> Range {
        let (low, high) = &arguments[0];
        let size = |(low, high): &Range| high.clone().max(-low);
        match self {
            Numeric::IsPrime => (IBig::ZERO, (*high >= IBig::from(2)).into()),
            Numeric::Gcd => {
                let is_nonzero = |(low, high): &&Range| *low > IBig::ZERO || *high < IBig::ZERO;
                match arguments.iter().filter(is_nonzero).map(size).min() {
                    Some(most) => (IBig::ONE, most),
                    None => (IBig::ZERO, arguments.iter().map(size).max().unwrap_or_default()),
                }
            }
            Numeric::SquareRoot => {
                let root = |end: &IBig| self.value(&[end.clone().max(IBig::ZERO)]);
                (root(low), root(high))
            }
            Numeric::PowerMod => {
                let (least, most) = &arguments[2];
                ((least + IBig::ONE).min(IBig::ZERO), (most - IBig::ONE).max(IBig::ZERO))
            }
        }
    }
}

impl Graph {
    pub fn numeric(&mut self, function: Numeric, arguments: Vec<Sum>) -> Sum {
        let constants = arguments.iter().map(|argument| argument.as_constant().cloned());
        if let Some(constants) = constants.collect::<Option<Vec<IBig>>>() {
            return Sum::constant(function.value(&constants));
        }
        let ranges = Vec::from_iter(arguments.iter().map(|argument| self.range(argument)));
        self.operation(Operation::Numeric(function, arguments), function.range(&ranges))
    }

    pub(super) fn require_numeric(
        &mut self,
        function: Numeric,
        arguments: &[Sum],
        result: Var,
    ) -> Result<(), TooWide> {
        self.model.tuning.take(Route::Numeric);
        let ranges = Vec::from_iter(arguments.iter().map(|argument| self.range(argument)));
        self.restrict(result, narrow(function.range(&ranges), self.span)?);
        if function == Numeric::SquareRoot {
            return self.require_root(&arguments[0], Sum::of_view(result));
        }
        let mapping = move |values: &[i64]| {
            let value = function.value(&Vec::from_iter(values.iter().map(|&value| value.into())));
            // Only the divisor of -2⁶³ and 0 is too large, and its range has been refused.
            value.try_into().unwrap_or(i64::MAX)
        };
        let vars = self.vars(arguments)?;
        self.model.post(Apply::new(Arc::new(mapping), vars, result));
        let has_room = ranges.iter().all(|(low, high)| bits(low).max(bits(high)) < 62);
        if function == Numeric::Gcd && has_room {
            self.require_divisor(Sum::of_view(result), arguments)?;
        }
        Ok(())
    }

    /// `root² <= square <= root² + 2 * root`.
    fn require_root(&mut self, square: &Sum, root: Sum) -> Result<(), TooWide> {
        let excess = square.clone().minus(self.product(root.clone(), root.clone()));
        let is_below = self.at_most_zero(excess.clone().negated());
        let is_nearest = self.at_most_zero(excess.minus(root.scaled(&2.into())));
        self.require(is_below)?;
        self.require(is_nearest)
    }

    /// It follows from the function, but prunes before the arguments are fixed.
    fn require_divisor(&mut self, divisor: Sum, multiples: &[Sum]) -> Result<(), TooWide> {
        let divisor = self.nonzero(divisor);
        for multiple in multiples {
            let remainder = self.remainder(multiple.clone(), divisor.clone());
            let divides = self.is_zero(remainder);
            self.require(divides)?;
        }
        Ok(())
    }
}
