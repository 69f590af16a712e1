//! Sums over the columns, in exact integers.

use crate::solver::presolve::gcd;

/// A column and its coefficient.
pub(super) type Term = (u32, i64);

/// No row's terms may add up to more, so that nothing done with one can overflow.
pub(super) const MAX_SIZE: i128 = 1 << 62;

/// Terms and a constant. One that has overflowed is *lost*, and makes no row.
#[derive(Clone, Default)]
pub(crate) struct Form {
    pub terms: Vec<Term>,
    pub constant: i64,
    pub is_lost: bool,
}

impl Form {
    pub fn constant(value: impl Into<i128>) -> Form {
        let value = i64::try_from(value.into());
        Form { terms: Vec::new(), constant: value.unwrap_or(0), is_lost: value.is_err() }
    }

    pub fn column(column: u32) -> Form {
        Form { terms: vec![(column, 1)], ..Form::default() }
    }

    pub fn plus(mut self, times: impl Into<i128>, other: &Form) -> Form {
        let times = times.into();
        let mut exact = |n: Option<i128>| {
            let n = n.filter(|n| n.unsigned_abs() <= MAX_SIZE as u128);
            self.is_lost |= n.is_none() || other.is_lost;
            n.unwrap_or(0) as i64
        };
        let shift = times.checked_mul(other.constant.into());
        self.constant = exact(shift.and_then(|shift| shift.checked_add(self.constant.into())));
        self.terms
            .extend(other.terms.iter().map(|&(at, a)| (at, exact(times.checked_mul(a.into())))));
        self
    }

    pub fn value(&self, values: &[f64]) -> f64 {
        self.constant as f64 + sum(&self.terms, values)
    }

    /// With each column once.
    pub fn merged(mut self) -> Form {
        self.terms.sort_unstable_by_key(|term| term.0);
        self.terms.dedup_by(|next, kept| {
            next.0 == kept.0 && {
                let (sum, has_wrapped) = kept.1.overflowing_add(next.1);
                (kept.1, self.is_lost) = (sum, self.is_lost || has_wrapped);
                true
            }
        });
        self.terms.retain(|term| term.1 != 0);
        self
    }

    /// The least and greatest sum of the terms, unless they are too large.
    pub fn range(&self, bounds: &[[i64; 2]]) -> Option<[i128; 2]> {
        (!self.is_lost && size(&self.terms, bounds) <= MAX_SIZE as f64)
            .then(|| range(&self.terms, bounds))
    }
}

/// Whether a value is far enough from a whole number to tell.
pub(super) fn is_fractional(value: f64) -> bool {
    (value - value.round()).abs() > 1e-5 + 1e-12 * value.abs()
}

fn sum(terms: &[Term], values: &[f64]) -> f64 {
    terms.iter().map(|&(at, a)| a as f64 * values[at as usize]).sum()
}

/// More than any partial sum of the terms, and than any coefficient.
pub(super) fn size(terms: &[Term], bounds: &[[i64; 2]]) -> f64 {
    let largest = |[low, high]: [i64; 2]| (low as f64).abs().max((high as f64).abs()).max(1.0);
    terms.iter().map(|&(at, a)| (a as f64).abs() * largest(bounds[at as usize])).sum()
}

fn range(terms: &[Term], bounds: &[[i64; 2]]) -> [i128; 2] {
    let end = |side: usize| {
        let each = |&(at, a): &Term| {
            i128::from(a) * i128::from(bounds[at as usize][side ^ usize::from(a < 0)])
        };
        terms.iter().map(each).sum()
    };
    [end(0), end(1)]
}

/// Terms whose sum lies between two bounds in every solution that is still wanted.
#[derive(Clone)]
pub(crate) struct Row {
    pub terms: Vec<Term>,
    pub bounds: [i64; 2],
    /// Its length as a vector, and its [`size`].
    pub norm: f64,
    pub size: f64,
    /// Whether it is worth keeping while the simplex does not need it.
    pub is_lasting: bool,
}

impl Row {
    /// `low <= form <= high`, with a common factor divided out and needlessly large coefficients
    /// made smaller. `None` if that says nothing, or its numbers are too large.
    pub fn new(form: Form, [low, high]: [Option<i64>; 2], bounds: &[[i64; 2]]) -> Option<Row> {
        let form = form.merged();
        let [least, most] = form.range(bounds).filter(|_| !form.terms.is_empty())?;
        let Form { mut terms, constant, .. } = form;
        let shifted =
            |end: i64| (i128::from(end) - i128::from(constant)).clamp(least - 1, most + 1);
        let (mut low, mut high) = (low.map_or(least, shifted), high.map_or(most, shifted));
        if low > least && high >= most {
            terms.iter_mut().for_each(|term| term.1 = -term.1);
            (low, high) = (-most - 1, -low);
        } else if high >= most {
            return None;
        } else if low <= least {
            low = least - 1;
        }
        let [least, most] = range(&terms, bounds);
        if low < least && high >= least {
            // One step of a column from its worst bound need do no more than satisfy the row.
            let excess = (most - high) as i64;
            for (at, a) in terms.iter_mut().filter(|term| term.1.abs() > excess) {
                let (old, worst) = (*a, bounds[*at as usize][usize::from(*a > 0)]);
                *a = excess * old.signum();
                high -= i128::from(old - *a) * i128::from(worst);
            }
            low = -MAX_SIZE;
        }
        let factor =
            terms.iter().fold(0, |all, it| if all == 1 { 1 } else { gcd(all, it.1.into()) });
        terms.iter_mut().for_each(|term| term.1 /= factor as i64);
        let ([least, most], high) = (range(&terms, bounds), high.div_euclid(factor));
        // If the bounds cross, there is no solution, and any row is true of them all.
        let low = (-(-low).div_euclid(factor)).max(least).min(high.max(most + 1));
        let (low, high) =
            if low > high && high < least { (high, high) } else { (low, high.min(most).max(low)) };
        let norm = terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt();
        let size = size(&terms, bounds) + 1.0;
        Some(Row { terms, bounds: [low as i64, high as i64], norm, size, is_lasting: true })
    }

    pub fn sum(&self, values: &[f64]) -> f64 {
        sum(&self.terms, values)
    }

    /// How far a point lies on the wrong side of it.
    pub fn violation(&self, values: &[f64]) -> f64 {
        let sum = self.sum(values);
        (self.bounds[0] as f64 - sum).max(sum - self.bounds[1] as f64) / self.norm
    }

    /// Moves the columns that have only one value into the bounds.
    pub fn drop_fixed(&mut self, bounds: &[[i64; 2]]) {
        self.terms.retain(|&(at, a)| {
            let [low, high] = bounds[at as usize];
            if low == high {
                self.bounds.iter_mut().for_each(|end| *end = end.saturating_sub(a * low));
            }
            low != high
        });
    }
}
