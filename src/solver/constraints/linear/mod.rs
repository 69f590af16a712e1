//! A weighted sum compared with a constant, exactly, whatever the size of the numbers.
//!
//! Posting drops fixed variables, divides by the common factor, and picks the narrowest integer
//! type that no partial sum can overflow. An equation is two inequalities unless it suits
//! [`unit_sum`] or [`equal_if`].

mod at_most;
mod distinct_sum;
mod equal_if;
mod group;
mod multiples;
mod not_equal;
mod partial_sum;
mod row;
mod slack;
mod subsets;
mod unit_sum;

use dashu_base::{Abs, DivEuclid, Gcd};
use dashu_int::IBig;
use row::{Integer, Reduced};

use crate::solver::engine::{
    Assignment, Atom, Constraint, Domains, Fingerprint, Knowledge, Reader, Reading, Relation,
    Setup, Sieve, Structure, Tie, Var,
};

/// A sum of `coefficient * variable` terms, compared with a constant.
#[derive(Clone, Debug)]
pub struct Linear {
    /// Over distinct plain variables, with no zero coefficient.
    terms: Vec<(IBig, Var)>,
    relation: Relation,
    total: IBig,
    condition: Atom,
}

impl Linear {
    /// For example, `Linear::new([(2, x), (-1, y)], Relation::AtMost, 7)` is `2x - y <= 7`.
    pub fn new(
        terms: impl IntoIterator<Item = (i64, Var)>,
        relation: Relation,
        total: i64,
    ) -> Linear {
        Linear::exact(terms.into_iter().map(|(a, x)| (a.into(), x)), relation, total.into())
    }

    pub(crate) fn exact(
        terms: impl IntoIterator<Item = (IBig, Var)>,
        relation: Relation,
        mut total: IBig,
    ) -> Linear {
        let plain = terms.into_iter().map(|(a, x)| {
            let (plain, sign, shift) = x.parts();
            total -= &a * shift;
            (a * sign, plain)
        });
        let mut terms: Vec<(IBig, Var)> = plain.collect();
        terms.sort_by_key(|term| term.1);
        terms.dedup_by(|next, kept| {
            next.1 == kept.1 && {
                kept.0 += &next.0;
                true
            }
        });
        terms.retain(|(a, x)| !a.is_zero() && *x != Var::constant(0));
        Linear { terms, relation, total, condition: Atom::TRUE }
    }

    /// Requires the comparison only when `condition` is true, in place of any earlier condition.
    /// If the comparison cannot hold, `condition` becomes false.
    pub fn only_if(self, condition: Atom) -> Linear {
        Linear { condition, ..self }
    }

    /// The same comparison over open variables, with positive coefficients that share no factor,
    /// or its truth if that is already plain.
    fn reduced(&self, domains: &Domains) -> Result<Reduced<IBig>, bool> {
        let mut total = self.total.clone();
        let mut terms = Vec::with_capacity(self.terms.len());
        for (a, x) in &self.terms {
            if let Some(value) = domains.value(*x) {
                total -= a * value;
            } else if *a > IBig::ZERO {
                terms.push((a.clone(), *x));
            } else {
                total += a;
                terms.push((-a, x.mirrored()));
            }
        }
        let Some(factor) = terms.iter().map(|term| term.0.clone()).reduce(|a, b| a.gcd(b).into())
        else {
            return Err(self.relation.holds(IBig::ZERO, total));
        };
        if self.relation != Relation::AtMost && !(&total % &factor).is_zero() {
            return Err(self.relation == Relation::NotEqual);
        }
        terms.iter_mut().for_each(|term| term.0 /= &factor);
        Ok(Reduced { terms, total: total.div_euclid(factor), condition: self.condition })
    }
}

impl Constraint for Linear {
    fn scope(&self) -> Vec<Var> {
        let condition = (self.condition != Atom::TRUE).then(|| self.condition.var());
        self.terms.iter().map(|term| term.1).chain(condition).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let sum = self.terms.iter().fold(IBig::ZERO, |sum, (a, x)| sum + a * values.value(*x));
        !values.satisfies(self.condition) || self.relation.holds(&sum, &self.total)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let domains = setup.domains();
        let row = match self.reduced(domains) {
            Ok(row) if !domains.is_false(self.condition) => row,
            Err(false) => return setup.clause([!self.condition]),
            _ => return,
        };
        let size =
            |x: Var| IBig::from(domains.min(x)).abs().max(IBig::from(domains.max(x)).abs()) + 2;
        let largest =
            row.terms.iter().fold(row.total.clone().abs(), |sum, (a, x)| sum + a * size(*x));
        let has_factor = row.terms.iter().any(|term| !term.0.is_one());
        if self.relation == Relation::Equal && has_factor && largest < IBig::from(i128::MAX / 4) {
            multiples::post(&row.clone().narrowed(), setup);
        }
        if largest < IBig::from(i64::MAX / 4) {
            let row = row.narrowed::<i64>();
            let is_posted = match self.relation {
                Relation::Equal => {
                    unit_sum::try_post(&row, setup)
                        || equal_if::try_post(&row, setup)
                        || (row.try_precedence(setup) && row.mirrored().try_precedence(setup))
                }
                Relation::AtMost => row.try_precedence(setup),
                _ => false,
            };
            if !is_posted {
                row.post(self.relation, setup);
            }
        } else if largest < IBig::from(i128::MAX / 4) {
            row.narrowed::<i128>().post(self.relation, setup);
        } else {
            row.post(self.relation, setup);
        }
    }

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        let Structure::Linear(terms, relation, total) = self.structure() else { return None };
        distinct_sum::sieve(&terms, relation, total, knowledge)
    }

    fn structure(&self) -> Structure<'_> {
        let terms = self.terms.iter().map(|(a, x)| Some((a.try_into().ok()?, *x))).collect();
        match (terms, i64::try_from(&self.total), self.condition) {
            (Some(terms), Ok(total), Atom::TRUE) => Structure::Linear(terms, self.relation, total),
            (Some(terms), Ok(total), atom) => {
                Structure::LinearIf(atom, terms, self.relation, total)
            }
            _ => Structure::Opaque,
        }
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let factors: Option<Vec<i64>> =
            self.terms.iter().map(|it| (&it.0).try_into().ok()).collect();
        let total = i64::try_from(&self.total).ok()?;
        partial_sum::reader((&factors?, self.relation, total), self.condition, reading)
    }

    /// A partial sum lies between the least sum and the total, and as near to the greatest sum.
    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        let (mut below, mut above) = (self.total.to_f64().value(), -self.total.to_f64().value());
        for (place, (a, _)) in self.terms.iter().enumerate() {
            let (min, max) = reading.bounds(place);
            let [p, q] = [min, max].map(|end| a.to_f64().value() * end as f64);
            (below, above) = (below - p.min(q), above + p.max(q));
        }
        let sums = below.min(above).max(0.0) + if self.condition == Atom::TRUE { 1.0 } else { 3.0 };
        vec![Tie::new(
            0..reading.order().len(),
            sums + f64::from(self.relation == Relation::NotEqual),
        )]
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("sum");
        self.terms.iter().for_each(|(a, _)| fingerprint.word(&a.to_string()));
        fingerprint.relation(self.relation);
        fingerprint.word(&self.total.to_string());
        fingerprint.atoms(&[self.condition]);
    }
}

impl Reduced<i64> {
    fn try_precedence(&self, setup: &mut Setup<'_>) -> bool {
        let &[(1, x), (1, y)] = &self.terms[..] else { return false };
        setup.try_precedence(self.condition, [x, y], self.total)
    }
}

impl<N: Integer> Reduced<N> {
    fn post(self, relation: Relation, setup: &mut Setup<'_>) {
        if relation == Relation::NotEqual {
            return not_equal::post(self, setup);
        } else if relation == Relation::Equal {
            at_most::post(self.mirrored(), setup);
        }
        at_most::post(self, setup);
    }
}

#[test]
fn agrees_with_its_definition() {
    let relations = [Relation::Equal, Relation::NotEqual, Relation::AtMost];
    crate::solver::testkit::check(|case| {
        let terms = [(1, case.var(0..=5)), (-1, case.var(0..=5))];
        Linear::new(terms, relations[case.size(0..=2)], 0).only_if(case.atom())
    });
    for (count, range) in [(2..=4, 1..=5), (5..=7, 0..=7), (9..=9, -2..=9), (2..=3, 0..=40)] {
        crate::solver::testkit::check(|case| {
            let signs = case.int(0..=2);
            let xs = case.vars(count.clone(), range.clone());
            let terms = Vec::from_iter(
                xs.into_iter().map(|x| (if case.int(1..=4) <= signs { -1 } else { 1 }, x)),
            );
            let total = terms.iter().map(|term| term.0 * case.int(range.clone())).sum();
            Linear::new(terms, relations[case.size(0..=3) / 3 * 2], total)
        });
    }
    for (largest, scale) in [(1, 0), (4, 0), (4, 70), (4, 140)] {
        crate::solver::testkit::check(|case| {
            let xs = case.vars(0..=4, -2..=3);
            let mut number = |size: i64| {
                (IBig::from(case.int(-size..=size)) << scale) + case.int(0..=scale.min(1) as i64)
            };
            let terms: Vec<_> = xs.into_iter().map(|x| (number(largest), x)).collect();
            let total = number(4);
            let condition = if case.int(0..=2) == 0 { case.atom() } else { Atom::TRUE };
            Linear::exact(terms, relations[case.size(0..=2)], total).only_if(condition)
        });
    }
}
