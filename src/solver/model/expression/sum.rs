//! Linear expressions with exact coefficients.

use dashu_base::Gcd;
use dashu_int::IBig;

use crate::solver::engine::Var;

/// What a sum is a sum of.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    /// The model's variable with this index.
    Var(u32),
    /// The graph's nonlinear operation with this index.
    Operation(u32),
}

#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Sum {
    /// In ascending order of term, with no repeats and no zero coefficient.
    pub terms: Vec<(Term, IBig)>,
    pub constant: IBig,
}

impl Sum {
    pub fn constant(value: impl Into<IBig>) -> Sum {
        Sum { terms: Vec::new(), constant: value.into() }
    }

    pub fn of(term: Term) -> Sum {
        Sum { terms: vec![(term, IBig::ONE)], constant: IBig::ZERO }
    }

    /// The sum of `coefficient * view` terms.
    pub fn linear(terms: impl IntoIterator<Item = (i64, Var)>) -> Sum {
        let mut sum = Sum::default();
        for (a, x) in terms {
            let (plain, sign, shift) = x.parts();
            sum.constant += IBig::from(a) * shift;
            sum.terms.extend(
                (x.index() > 0).then(|| (Term::Var(plain.index() as u32), IBig::from(a) * sign)),
            );
        }
        Sum::total([sum])
    }

    pub fn of_view(x: Var) -> Sum {
        Sum::linear([(1, x)])
    }

    pub fn as_constant(&self) -> Option<&IBig> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn is_one(&self) -> bool {
        self.as_constant().is_some_and(IBig::is_one)
    }

    /// Adds up any number of sums in one sort.
    pub fn total(sums: impl IntoIterator<Item = Sum>) -> Sum {
        let mut sums = sums.into_iter();
        let mut total = sums.next().unwrap_or_default();
        for sum in sums {
            total.terms.extend(sum.terms);
            total.constant += sum.constant;
        }
        total.terms.sort_by_key(|term| term.0);
        total.terms.dedup_by(|next, kept| {
            next.0 == kept.0 && {
                kept.1 += &next.1;
                true
            }
        });
        total.terms.retain(|term| !term.1.is_zero());
        total
    }

    pub fn plus(self, other: Sum) -> Sum {
        Sum::total([self, other])
    }

    pub fn minus(self, other: Sum) -> Sum {
        self.plus(other.negated())
    }

    pub fn shifted(mut self, by: impl Into<IBig>) -> Sum {
        self.constant += by.into();
        self
    }

    pub fn negated(mut self) -> Sum {
        let numbers = self.terms.iter_mut().map(|term| &mut term.1).chain([&mut self.constant]);
        numbers.for_each(|number| *number = -std::mem::take(number));
        self
    }

    pub fn scaled(mut self, factor: &IBig) -> Sum {
        if factor.is_zero() {
            return Sum::default();
        }
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        self.constant *= factor;
        self
    }

    /// Divides the coefficients by their common factor, signed so that the first becomes positive,
    /// and returns that factor. The constant is left alone.
    pub fn extract_factor(&mut self) -> IBig {
        let Some((_, first)) = self.terms.first().filter(|term| !term.1.is_one()) else {
            return IBig::ONE;
        };
        let common =
            self.terms.iter().fold(first.clone(), |common, term| common.gcd(&term.1).into());
        let factor = common * first.signum();
        self.terms.iter_mut().for_each(|term| term.1 /= &factor);
        factor
    }

    /// The size of its largest number.
    pub fn bits(&self) -> usize {
        self.terms.iter().map(|term| bits(&term.1)).fold(bits(&self.constant), usize::max)
    }
}

pub(crate) fn bits(number: &IBig) -> usize {
    dashu_base::BitTest::bit_len(number)
}

/// The number, or its length if it is too long for a message. A bit is log₁₀ 2 = 0.30103 digits.
pub(crate) fn abridged(number: &IBig) -> String {
    match bits(number) {
        0..=128 => number.to_string(),
        bits => format!("a number of about {} digits", bits * 30103 / 100_000 + 1),
    }
}

/// Division that rounds down, and its remainder, which has the divisor's sign.
pub(crate) fn floor_div_mod(a: &IBig, b: &IBig) -> (IBig, IBig) {
    let (quotient, remainder) = (a / b, a % b);
    if !remainder.is_zero() && remainder.sign() != b.sign() {
        (quotient - 1, remainder + b)
    } else {
        (quotient, remainder)
    }
}

/// `number div base^place mod base`. So a negative number goes on with the highest digit for ever.
pub(super) fn digit_of(number: &IBig, base: u32, place: u32) -> IBig {
    let (above, _) = floor_div_mod(number, &IBig::from(base).pow(place as usize));
    floor_div_mod(&above, &base.into()).1
}
