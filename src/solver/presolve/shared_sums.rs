//! Gives a variable to a sum of wide variables that several comparisons share. They then know of each
//! other through its domain, as `a + b < c + d` and `c + d <= a + b` never do through their bounds.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::row::{Infeasible, Row};
use crate::solver::constraints::{Clause, Linear};
use crate::solver::engine::{Atom, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// If the condition holds, `sign` times the shared sum stands in the relation to the total.
struct Comparison {
    place: usize,
    condition: Atom,
    sign: i64,
    relation: Relation,
    total: i64,
}

pub(super) fn name(model: &mut Model) -> Result<(), Infeasible> {
    let mut replaced = Vec::new();
    for (terms, comparisons) in comparisons(model) {
        let Some((low, high)) = model.range(&terms).filter(|_| gains(&terms, &comparisons)) else {
            continue;
        };
        model.tuning.take(Route::SharedSum);
        let sum = model.result(low..=high);
        for Comparison { place, condition, sign, relation, total } in comparisons {
            let atom = match relation {
                Relation::Equal => sum.equals(sign * total),
                Relation::NotEqual => sum.differs(sign * total),
                Relation::AtMost if sign == 1 => sum.at_most(total),
                Relation::AtMost => sum.at_least(-total),
            };
            if condition == Atom::TRUE {
                model.restrict(sum, &atom.values());
            } else {
                model.post(Clause::new([!condition, atom]));
            }
            replaced.push(place);
        }
        if model.domains[sum.index()].is_empty() {
            return Err(Infeasible);
        }
        model.post(Linear::new(terms.into_iter().chain([(-1, sum)]), Relation::Equal, 0));
    }
    model.remove_constraints(replaced);
    Ok(())
}

/// By their terms, of which the first is positive.
fn comparisons(model: &Model) -> IndexMap<Vec<(i64, Var)>, Vec<Comparison>, FxBuildHasher> {
    let mut by_terms = IndexMap::<_, Vec<_>, _>::default();
    for (place, constraint) in model.stop.until_due(model.constraints.iter().enumerate()) {
        let (condition, terms, relation, total) = match constraint.structure() {
            Structure::Linear(terms, relation, total) => (Atom::TRUE, terms, relation, total),
            Structure::LinearIf(atom, terms, relation, total) => (atom, terms, relation, total),
            _ => continue,
        };
        let like = if relation == Relation::NotEqual { Relation::Equal } else { relation };
        if terms.iter().filter(|term| model.is_wide(term.1)).count() > 1
            && let Ok(Some(Row { mut terms, total, .. })) = Row::new(model, &terms, like, total)
        {
            let sign = terms[0].0.signum();
            terms.iter_mut().for_each(|term| term.0 *= sign);
            by_terms.entry(terms).or_default().push(Comparison {
                place,
                condition,
                sign,
                relation,
                total,
            });
        }
    }
    by_terms
}

/// The two sides of one condition know of each other already. Orders between two variables, of which
/// a schedule has thousands, are left to the engine's search for cycles.
fn gains(terms: &[(i64, Var)], comparisons: &[Comparison]) -> bool {
    let has_hole = comparisons.iter().any(|it| it.relation == Relation::NotEqual);
    match (terms, comparisons) {
        (_, [_]) => false,
        (_, [a, b]) if a.condition == !b.condition => false,
        ([(1, _), (1 | -1, _)], _) => has_hole,
        _ => true,
    }
}
