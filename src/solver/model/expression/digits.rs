//! The digits of a sum in any base, and so its bits. All of them come from one linear equation.

use dashu_base::Abs;
use dashu_int::IBig;

use super::graph::{Graph, Operation, TooWide};
use super::sum::{Sum, digit_of, floor_div_mod};
use crate::solver::constraints::Linear;
use crate::solver::engine::{Relation, Var};
use crate::solver::tuning::Route;

/// The exponent, if `number` is a power of `base`.
fn logarithm(mut number: IBig, base: u32) -> Option<u32> {
    let mut exponent = 0;
    while &number % base == 0 {
        number /= base;
        exponent += 1;
    }
    if number.is_one() { Some(exponent) } else { None }
}

impl Graph {
    /// The fewest digits that any value of a sum needs. Above those, all are 0, or all `base - 1`.
    pub fn width(&self, sum: &Sum, base: u32) -> u32 {
        let (low, high) = self.range(sum);
        let (mut rest, mut width) = (high.max(-low - IBig::ONE), 0);
        while !rest.is_zero() {
            rest /= base;
            width += 1;
        }
        width
    }

    /// `sum div base^place mod base`.
    pub fn digit(&mut self, sum: &Sum, base: u32, place: u32) -> Sum {
        if let Some(digit) = self.known_digit(sum, base, place) {
            return digit;
        }
        let ((low, high), worth) = (self.range(sum), IBig::from(base).pow(place as usize + 1));
        let range = if floor_div_mod(&low, &worth).0 == floor_div_mod(&high, &worth).0 {
            (digit_of(&low, base, place), digit_of(&high, base, place))
        } else {
            (IBig::ZERO, (base - 1).into())
        };
        self.operation(Operation::Digit { sum: sum.clone(), base, place }, range)
    }

    /// The same, if the sum is made of digits that each have a place of their own.
    fn known_digit(&self, sum: &Sum, base: u32, place: u32) -> Option<Sum> {
        let (mut constant, mut places, mut found) = (sum.constant.clone(), Vec::new(), None);
        for (term, coefficient) in &sum.terms {
            let (low, high) = self.term_range(*term);
            let mut digit = Sum::of(*term);
            if *coefficient < IBig::ZERO {
                constant += coefficient * &high;
                digit = digit.negated().shifted(high.clone());
            }
            let own_place = logarithm(coefficient.clone().abs(), base)?;
            if low < IBig::ZERO || high >= base.into() || places.contains(&own_place) {
                return None;
            }
            places.push(own_place);
            if own_place == place {
                found = Some(digit);
            }
        }
        if places.iter().any(|&place| !digit_of(&constant, base, place).is_zero()) {
            return None;
        }
        if found.is_some() {
            self.model.tuning.take(Route::KnownDigit);
        }
        found.or_else(|| Some(Sum::constant(digit_of(&constant, base, place))))
    }

    pub(super) fn require_digit(
        &mut self,
        sum: Sum,
        base: u32,
        place: u32,
        result: Var,
    ) -> Result<(), TooWide> {
        let key = (sum, base);
        if !self.lowered.digits.contains_key(&key) {
            let digits = self.new_digits(&key.0, base)?;
            self.lowered.digits.insert(key.clone(), digits);
        }
        let (&is_negative, digits) = self.lowered.digits[&key].split_last().expect("it has a sign");
        let digit = match digits.get(place as usize) {
            Some(&digit) => (1, digit),
            None => (i64::from(base) - 1, is_negative),
        };
        self.model.post(Linear::new([digit, (-1, result)], Relation::Equal, 0));
        Ok(())
    }

    fn new_digits(&mut self, sum: &Sum, base: u32) -> Result<Vec<Var>, TooWide> {
        self.model.tuning.take(Route::Digits);
        let (mut digits, mut total, mut worth) = (Vec::new(), Vec::new(), IBig::ONE);
        for _ in 0..self.width(sum, base) {
            let digit = self.model.result(0..=i64::from(base) - 1);
            digits.push(digit);
            total.push(Sum::of_view(digit).scaled(&worth));
            worth *= base;
        }
        let is_negative = self.model.result(0..=i64::from(self.range(sum).0 < IBig::ZERO));
        digits.push(is_negative);
        total.push(Sum::of_view(is_negative).scaled(&-worth));
        let equation = self.linear(&Sum::total(total).minus(sum.clone()), Relation::Equal)?;
        self.model.post(equation);
        Ok(digits)
    }
}
