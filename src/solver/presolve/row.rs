//! Linear equations and inequalities in the one form that presolve reasons about.

use dashu_base::Gcd;

use crate::solver::engine::{Relation, Var};
use crate::solver::model::Model;

/// `terms = total` or `terms <= total`, over distinct, plain, open variables in ascending order,
/// with coefficients that share no factor.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub terms: Vec<(i64, Var)>,
    pub is_equation: bool,
    pub total: i64,
}

pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    if a == 0 { b.abs() } else { a.unsigned_abs().gcd(b.unsigned_abs()) as i128 }
}

impl Row {
    /// `None` if the comparison is of no use to presolve, or its numbers are too large.
    pub fn new(
        model: &Model,
        terms: &[(i64, Var)],
        relation: Relation,
        total: i64,
    ) -> Result<Option<Row>, Infeasible> {
        let mut rest = Some(i128::from(total));
        let mut open = std::collections::BTreeMap::<Var, i128>::new();
        for &(a, x) in terms {
            let (plain, sign, shift) = x.parts();
            let (min, max) = model.bounds(plain.index());
            let known = if min == max { i128::from(x.apply(min)) } else { shift };
            rest = rest.and_then(|rest| rest.checked_sub(known.checked_mul(a.into())?));
            if min != max {
                *open.entry(plain).or_default() += i128::from(a) * i128::from(sign);
            }
        }
        match rest {
            Some(rest) if relation != Relation::NotEqual => Row::reduced(
                open.into_iter().map(|(x, a)| (a, x)),
                relation == Relation::Equal,
                rest,
            ),
            _ => Ok(None),
        }
    }

    pub fn relation(&self) -> Relation {
        if self.is_equation { Relation::Equal } else { Relation::AtMost }
    }

    pub fn reduced(
        terms: impl Iterator<Item = (i128, Var)>,
        is_equation: bool,
        total: i128,
    ) -> Result<Option<Row>, Infeasible> {
        let terms: Vec<(i128, Var)> = terms.filter(|term| term.0 != 0).collect();
        let mut factor = terms.iter().fold(0, |factor, term| gcd(factor, term.0));
        if factor == 0 {
            return if total < 0 || (is_equation && total > 0) {
                Err(Infeasible)
            } else {
                Ok(None)
            };
        } else if is_equation && total % factor != 0 {
            return Err(Infeasible);
        } else if is_equation {
            factor *= terms[0].0.signum();
        }
        // Leaving out `i64::MIN` lets every number be negated.
        let narrow = |n: i128| i64::try_from(n).ok().filter(|&n| n != i64::MIN);
        let terms =
            terms.into_iter().map(|(a, x)| Some((narrow(a / factor)?, x))).collect::<Option<_>>();
        Ok(terms.zip(narrow(total.div_euclid(factor))).map(|(terms, total)| Row {
            terms,
            is_equation,
            total,
        }))
    }
}

/// The model has no solution.
pub(crate) struct Infeasible;

/// Whether the last term can be each multiple of its factor that the others could leave over.
pub(crate) fn reaches_every_multiple(
    model: &Model,
    terms: &[(i64, Var)],
    total: i64,
    last: (i64, Var),
) -> Option<bool> {
    let range = |&(factor, x): &(i64, Var)| {
        let (min, max) = model.domain(x).bounds()?;
        let [a, b] = [min, max].map(|end| i128::from(factor) * i128::from(end));
        Some((a.min(b), a.max(b)))
    };
    let (least, most) =
        terms.iter().try_fold((i128::from(total), i128::from(total)), |left, term| {
            let (low, high) = range(term)?;
            Some((left.0.checked_sub(high)?, left.1.checked_sub(low)?))
        })?;
    let ((low, high), step) = (range(&last)?, i128::from(last.0).abs());
    Some(model.domain(last.1).ranges().len() == 1 && low - step < least && most < high + step)
}

/// What a model's sums say, and the totals of its permutations.
#[derive(Default)]
pub(super) struct Rows {
    pub stated: Vec<Row>,
    pub permutations: Vec<Row>,
}
