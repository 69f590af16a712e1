//! Restates some sums so that a model has as many solutions, and far fewer states or moves.

use std::sync::Arc;

use crate::solver::constraints::{Lex, Linear};
use crate::solver::engine::{
    Assignment, Constraint, Reader, Reading, Relation, Structure, Tie, Var,
};
use crate::solver::model::Model;
use crate::solver::presolve::reaches_every_multiple;
use crate::solver::tuning::Route;

/// `sum mod m` is an equation with a helper for the quotient. Without that helper, a state need
/// keep only the remainder. The other variables keep their solutions.
pub(super) fn drop_quotients(model: &mut Model) {
    let uses = model.uses(|_| true);
    for at in model.stop.until_due(0..model.constraints.len()) {
        let Structure::Linear(mut terms, Relation::Equal, total) =
            model.constraints[at].structure()
        else {
            continue;
        };
        let is_quotient = |&(factor, x): &(i64, Var)| {
            let var = x.index();
            factor.unsigned_abs() > 1
                && uses[var] == 1
                && !model.is_visible[var]
                && model.domains[var].len() > 1
        };
        let Some((modulus, quotient)) =
            terms.iter().position(is_quotient).map(|at| terms.remove(at))
        else {
            continue;
        };
        if reaches_every_multiple(model, &terms, total, (modulus, quotient)) == Some(true) {
            model.tuning.take(Route::Congruence);
            model.domains[quotient.index()] = [model.domains[quotient.index()].nth(0)].into();
            // A remainder comes last, as the result of an operation does.
            terms.sort_by_cached_key(|term| !model.is_visible[term.1.index()]);
            model.constraints[at] =
                Arc::new(Congruence { terms, total, modulus: modulus.unsigned_abs() });
        }
    }
}

/// The terms come to the total, give or take a multiple of the modulus.
#[derive(Clone, Debug)]
struct Congruence {
    terms: Vec<(i64, Var)>,
    total: i64,
    modulus: u64,
}

impl Congruence {
    fn plus(&self, sum: u64, factor: i64, value: i64) -> u64 {
        (i128::from(sum) + i128::from(factor) * i128::from(value)).rem_euclid(self.modulus.into())
            as u64
    }
}

impl Constraint for Congruence {
    fn scope(&self) -> Vec<Var> {
        self.terms.iter().map(|term| term.1).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let sum =
            self.terms.iter().fold(0, |sum, &(factor, x)| self.plus(sum, factor, values.value(x)));
        self.plus(sum, -1, self.total) == 0
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (own, order) = (self.clone(), reading.order().to_vec());
        Some(Reader::new(1, move |turn, value, residue| {
            residue[0] = own.plus(residue[0], own.terms[order[turn]].0, value);
            turn + 1 < order.len() || own.plus(residue[0], -1, own.total) == 0
        }))
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        vec![Tie::new(0..self.terms.len(), self.modulus as f64)]
    }
}

/// The model with binary digits in place of each wide variable that is only in sums, if it has one.
/// A state then has two moves for each digit, where it had one for each value.
pub(super) fn with_binary_digits(model: &Model) -> Option<Model> {
    let elsewhere = model.uses(|it| !matches!(it.structure(), Structure::Linear(..)));
    let is_wide = |&var: &usize| {
        let domain = &model.domains[var];
        let is_plain = model.is_visible[var] && elsewhere[var] == 0 && domain.ranges().len() == 1;
        is_plain && (model.tuning.max_undivided + 1..1 << 30).contains(&domain.len())
    };
    let wide = Vec::from_iter((0..model.domains.len()).filter(is_wide));
    let (mut split, mut digits) = ((!wide.is_empty()).then(|| model.clone())?, Vec::new());
    for &var in &wide {
        let (min, max) = model.domains[var].bounds()?;
        // The variable itself stays, as its least value.
        split.domains[var] = [min].into();
        let own = (0..=(max - min).ilog2()).rev().map(|power| (1 << power, split.var(0..=1)));
        let own = Vec::from_iter(own);
        let most = own.iter().map(|digit| Var::constant((max - min) / digit.0 % 2)).collect();
        split.post(Lex::less_or_equal(own.iter().map(|digit| digit.1).collect(), most).ok()?);
        digits.push(own);
    }
    for (at, constraint) in model.stop.until_due(model.constraints.iter().enumerate()) {
        let Structure::Linear(mut terms, relation, total) = constraint.structure() else {
            continue;
        };
        for (factor, x) in terms.clone() {
            for &(power, digit) in wide.binary_search(&x.index()).map_or(&[][..], |at| &digits[at])
            {
                terms.push((factor.checked_mul(power * x.parts().1)?, digit));
            }
        }
        split.constraints[at] = Arc::new(Linear::new(terms, relation, total));
    }
    Some(split)
}

#[test]
fn a_congruence_agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Congruence {
        terms: case.vars(0..=3, -2..=3).into_iter().map(|x| (case.int(-4..=4), x)).collect(),
        total: case.int(-3..=3),
        modulus: case.size(2..=4) as u64,
    });
}
