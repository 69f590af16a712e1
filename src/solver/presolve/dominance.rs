//! Dominated values: if no constraint minds a variable moving one way, and the cost does not rise,
//! some best solution has it at that end.

use crate::solver::engine::{Atom, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// Whether an equation only gives the cost its value, and leaves it room to fall. If so, the sign
/// that makes it an inequality `terms <= total` which says that the cost is no less.
fn defining_sign(model: &Model, cost: Var, terms: &[(i64, Var)], total: i64) -> Option<i64> {
    let (own, _) =
        terms.iter().find(|term| term.1 == Var::new(cost.index()) && term.0.unsigned_abs() == 1)?;
    let (sign, domain) = (-own * cost.parts().1, &model.domains[cost.index()]);
    // With every term at its least, the cost's own is at its greatest.
    let extreme = terms.iter().try_fold(0i128, |sum, &(a, x)| {
        let ((min, max), a) = (model.domain(x).bounds()?, i128::from(a) * i128::from(sign));
        sum.checked_add(
            a * i128::from(if (a > 0) != (x.index() == cost.index()) { min } else { max }),
        )
    })?;
    (domain.ranges().len() == 1 && extreme >= i128::from(total) * i128::from(sign)).then_some(sign)
}

/// Atoms that all hold in some best solution.
pub(super) fn fixings(model: &Model) -> Vec<Atom> {
    let Some(cost) = model.objective.map(|objective| objective.cost) else { return Vec::new() };
    let is_defined = model.uses(|_| true)[cost.index()] == 1;
    // For each variable, whether anything minds it falling, and rising.
    let mut locks = vec![[false; 2]; model.domains.len()];
    locks[cost.index()] = [true; 2];
    for constraint in model.stop.until_due(&model.constraints) {
        let (atoms, terms, sign) = match constraint.structure() {
            Structure::Clause(atoms) => (atoms.to_vec(), Vec::new(), Some(1)),
            Structure::Linear(terms, Relation::AtMost, _) => (Vec::new(), terms, Some(1)),
            Structure::LinearIf(atom, terms, Relation::AtMost, _) => (vec![!atom], terms, Some(1)),
            Structure::Linear(terms, Relation::Equal, total) if is_defined => {
                let sign = defining_sign(model, cost, &terms, total);
                (Vec::new(), terms, sign)
            }
            _ => (Vec::new(), Vec::new(), None),
        };
        let Some(sign) = sign else {
            constraint.scope().iter().for_each(|x| locks[x.index()] = [true; 2]);
            continue;
        };
        for (a, x) in terms {
            locks[x.index()][usize::from(a.signum() * sign * x.parts().1 > 0)] = true;
        }
        for atom in atoms {
            let (min, max) = model.bounds(atom.index());
            locks[atom.index()][0] |= !atom.admits(min);
            locks[atom.index()][1] |= !atom.admits(max);
        }
    }
    let fixing = |(var, locks): (usize, &[bool; 2])| {
        let (x, (min, max)) = (Var::new(var), model.bounds(var));
        let atom = if locks[0] { x.at_least(max) } else { x.at_most(min) };
        (min < max && *locks != [true; 2])
            .then_some(atom)
            .inspect(|_| model.tuning.take(Route::Dominance))
    };
    locks.iter().enumerate().filter_map(fixing).collect()
}
