//! The linear inequality behind the move of a bound: an edge of the graph of differences.

use super::assignment::Assignment;
use super::store::Store;
use super::var::{Atom, Var};

/// If the premises hold, the sum of the terms is at most the total.
#[derive(Clone, Default)]
pub(crate) struct Link {
    pub premises: Vec<Atom>,
    /// A factor other than 0 for each of some variables, by index and in ascending order.
    factors: Vec<(usize, i128)>,
    total: i128,
}

impl Link {
    /// `None` if its numbers are too large.
    pub(super) fn new(terms: impl IntoIterator<Item = (i64, Var)>, total: i128) -> Option<Link> {
        let mut link = Link { total, ..Link::default() };
        for (a, x) in terms {
            let (_, sign, shift) = x.parts();
            link.total = link.total.checked_sub(shift.checked_mul(a.into())?)?;
            link.factors.push((x.index(), i128::from(a) * i128::from(sign)));
        }
        link.tidied()
    }

    /// Merges the terms of each variable, and divides by the common factor.
    fn tidied(mut self) -> Option<Link> {
        self.factors.sort_unstable();
        let merged = |same: &[(usize, i128)]| {
            Some((same[0].0, same.iter().try_fold(0i128, |sum, term| sum.checked_add(term.1))?))
        };
        self.factors =
            self.factors.chunk_by(|a, b| a.0 == b.0).map(merged).collect::<Option<_>>()?;
        self.factors.retain(|&(var, factor)| var != 0 && factor != 0);
        let sizes = self.factors.iter().map(|term| term.1.unsigned_abs());
        let common = i128::try_from(sizes.reduce(dashu_base::Gcd::gcd).unwrap_or(1)).ok()?;
        self.factors.iter_mut().for_each(|term| term.1 /= common);
        self.total = self.total.div_euclid(common);
        self.premises.sort_unstable();
        self.premises.dedup();
        if self.factors.iter().all(|term| term.1.unsigned_abs() < 1 << 100) {
            Some(self)
        } else {
            None
        }
    }

    /// The side of each variable whose lower bound it depends on, with a positive factor.
    pub(super) fn terms(&self) -> impl Iterator<Item = (u32, i128)> + '_ {
        self.factors
            .iter()
            .map(|&(var, factor)| (2 * var as u32 + u32::from(factor < 0), factor.abs()))
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = u32> + '_ {
        self.terms().map(|(side, _)| side)
    }

    /// How far the total is above the sum, if each variable has this value.
    fn slack_at(&self, value: impl Fn(usize, i128) -> i64) -> Option<i128> {
        self.factors.iter().try_fold(self.total, |slack, &(var, factor)| {
            slack.checked_sub(factor.checked_mul(value(var, factor).into())?)
        })
    }

    /// How far the total is above the least sum.
    pub(super) fn slack(&self, store: &Store) -> Option<i128> {
        let bounds = |var: usize| store.states[var].bounds;
        self.slack_at(|var, factor| if factor > 0 { bounds(var)[0] } else { !bounds(var)[1] })
    }

    /// Whether an assignment shows it to be wrong. It must have all the variables of the premises.
    pub fn is_broken_by(&self, values: &Assignment) -> bool {
        self.factors.iter().all(|term| term.0 < values.plain.len())
            && self.premises.iter().all(|&atom| values.satisfies(atom))
            && self.slack_at(|var, _| values.plain[var]).is_some_and(|slack| slack < 0)
    }

    /// The sum of multiples of the two in which a variable cancels, if there is one.
    pub(super) fn cancelled(self, var: usize, other: Link) -> Option<Link> {
        let factor = |link: &Link| Some(link.factors.iter().find(|term| term.0 == var)?.1);
        let (own, others) = (factor(&self)?, factor(&other)?);
        if own.signum() == others.signum() {
            return None;
        }
        let mut sum = Link::default();
        for (link, times) in [(self, others.abs()), (other, own.abs())] {
            sum.premises.extend(link.premises);
            sum.total = sum.total.checked_add(link.total.checked_mul(times)?)?;
            for (var, factor) in link.factors {
                sum.factors.push((var, factor.checked_mul(times)?));
            }
        }
        sum.tidied()
    }
}
