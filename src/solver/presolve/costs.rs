//! Finds the sum that the objective stands for, through the equations that define it and its parts.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::solver::engine::{Relation, Structure, Var};
use crate::solver::model::Model;

/// Terms over plain variables, and a constant.
pub(crate) type Expansion = (Vec<(i64, Var)>, i128);

#[derive(Default)]
pub(crate) struct Costs {
    /// What the cost equals, in variables that are no sums themselves.
    pub sum: Expansion,
    /// By index, what each variable equals that was replaced on the way there.
    pub definitions: FxHashMap<usize, Expansion>,
}

impl Costs {
    pub fn new(model: &Model) -> Costs {
        let Some(objective) = model.objective else { return Costs::default() };
        let (mut equations, mut uses) = (Vec::new(), FxHashMap::<Var, Vec<usize>>::default());
        for constraint in model.stop.until_due(&model.constraints) {
            if let Structure::Linear(terms, Relation::Equal, total) = constraint.structure()
                && terms.iter().all(|term| term.1 == Var::new(term.1.index()))
            {
                for &(_, x) in terms.iter().filter(|term| term.0.unsigned_abs() == 1) {
                    uses.entry(Var::new(x.index())).or_default().push(equations.len());
                }
                equations.push(Some((terms, total)));
            }
        }
        let (plain, sign, mut constant) = objective.cost.parts();
        let mut weights = IndexMap::<Var, i64, FxBuildHasher>::from_iter([(plain, sign)]);
        let (mut definitions, mut next) = (FxHashMap::default(), 0);
        let mut steps = model.tuning.expansion_steps;
        while let Some((&x, &weight)) = weights.get_index(next) {
            next += 1;
            let mut options = uses.get(&x).into_iter().flatten();
            let found = options.find_map(|&at| {
                let (terms, total) = equations[at].as_ref()?;
                steps = steps.checked_sub(terms.len())?;
                let (terms, total) = solved(x, terms, *total)?;
                let add = |&(a, y): &(i64, Var)| {
                    if definitions.contains_key(&y.index()) {
                        return None;
                    }
                    let sum = a.checked_mul(weight)?.checked_add(*weights.get(&y).unwrap_or(&0))?;
                    (sum != i64::MIN).then_some((y, sum))
                };
                let sums = terms.iter().map(add).collect::<Option<Vec<_>>>()?;
                let shifted = constant.checked_add(total * i128::from(weight))?;
                let least = |terms: &[(i64, Var)]| least(model, terms, weight.signum());
                // A part whose own bound says more than its terms' do is better left whole.
                let loses = least(&[(1, x)])?
                    > least(&terms)?.checked_add(total * i128::from(weight.signum()))?;
                let is_flag = model.domains[x.index()].len() <= 2;
                (next == 1 || !loses && !is_flag).then_some((at, sums, shifted, (terms, total)))
            });
            if let Some((at, sums, shifted, expansion)) = found {
                (equations[at], constant, weights[next - 1]) = (None, shifted, 0);
                weights.extend(sums);
                definitions.insert(x.index(), expansion);
            }
        }
        let terms = weights.into_iter().filter(|it| it.1 != 0).map(|(x, weight)| (weight, x));
        Costs { sum: (terms.collect(), constant), definitions }
    }
}

/// What `x` equals, if it stands once in the equation with a coefficient of 1 or -1.
fn solved(x: Var, terms: &[(i64, Var)], total: i64) -> Option<Expansion> {
    let (own, others): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.1 == x);
    let [&(sign, _)] = own[..] else { return None };
    let moved = others.into_iter().map(|&(a, y)| Some((a.checked_mul(-sign)?, y)));
    Some((moved.collect::<Option<_>>()?, i128::from(total) * i128::from(sign)))
}

/// The least that `sign` times the terms can come to.
fn least(model: &Model, terms: &[(i64, Var)], sign: i64) -> Option<i128> {
    terms.iter().try_fold(0i128, |sum, &(a, x)| {
        let ((min, max), a) = (model.bounds(x.index()), i128::from(a) * i128::from(sign));
        sum.checked_add(a * i128::from(if a > 0 { min } else { max }))
    })
}
