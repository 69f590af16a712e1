//! Splits a model into cases, until each is a polytope: all its constraints are equations and
//! inequalities, or hold for all the values that are left or for none.

use std::sync::Arc;

use dashu_int::IBig;

use crate::solver::constraints::{Linear, Maximum};
use crate::solver::engine::{Atom, Constraint, Relation, Structure, Var};
use crate::solver::model::Model;

/// Models that share the solutions out between them, or `None` if this one is a polytope. The splits
/// that settle most come first: conditions, then choices among sums, then gaps, and last the values of
/// any other constraint's variables.
pub(super) fn split(model: &Model) -> Option<Vec<Model>> {
    if let Some(atom) = model.constraints.iter().find_map(|it| open_condition(model, &**it)) {
        return Some(on_atom(model, atom));
    }
    let mut others = Vec::new();
    for (place, constraint) in model.constraints.iter().enumerate() {
        let open =
            Vec::from_iter(constraint.scope().into_iter().filter(|&x| value(model, x).is_none()));
        if open.is_empty() {
            continue;
        } else if let Some(ways) = ways(model, constraint.structure()) {
            return Some(ways.into_iter().map(|way| replaced(model, place, way)).collect());
        } else if !matches!(
            constraint.structure(),
            Structure::Linear(..) | Structure::LinearIf(..) | Structure::Clause(_)
        ) {
            others.extend(open);
        }
    }
    if let Some(var) = (0..model.domains.len()).find(|&var| model.domains[var].ranges().len() > 1) {
        let ranges = model.domains[var].ranges();
        return Some(on_atom(model, Var::new(var).at_least(ranges[ranges.len() / 2].0)));
    }
    let narrowest = others.iter().map(|x| x.index()).min_by_key(|&var| model.domains[var].len())?;
    let domain = &model.domains[narrowest];
    Some(on_atom(model, Var::new(narrowest).at_least(domain.nth(domain.len() / 2))))
}

fn value(model: &Model, x: Var) -> Option<i64> {
    let (min, max) = model.domains[x.index()].bounds()?;
    if min == max { Some(x.apply(min)) } else { None }
}

fn is_true(model: &Model, atom: Atom) -> bool {
    model.domains[atom.index()].intersection(&(!atom).values()).is_empty()
}

/// An atom that is neither true nor false, on which it depends whether the constraint matters.
fn open_condition(model: &Model, constraint: &dyn Constraint) -> Option<Atom> {
    let is_open = |atom: &Atom| !is_true(model, *atom) && !is_true(model, !*atom);
    match constraint.structure() {
        Structure::Clause(atoms) if atoms.iter().any(|&atom| is_true(model, atom)) => None,
        Structure::Clause(atoms) => atoms.iter().copied().find(is_open),
        Structure::LinearIf(atom, ..) => Some(atom).filter(is_open),
        _ => None,
    }
}

type Way = Vec<Arc<dyn Constraint>>;

/// The ways in which a constraint can hold, in simpler terms. No two have a solution in common.
fn ways(model: &Model, structure: Structure<'_>) -> Option<Vec<Way>> {
    let gap = |x: Var, y: Var, relation: Relation, total: i64| -> Arc<dyn Constraint> {
        Arc::new(Linear::new([(1, x), (-1, y)], relation, total))
    };
    Some(match structure {
        Structure::LinearIf(atom, ..) if !is_true(model, atom) => return None,
        Structure::Linear(terms, Relation::NotEqual, total)
        | Structure::LinearIf(_, terms, Relation::NotEqual, total) => {
            let side = |sign: i64| -> Way {
                let terms = terms.iter().map(|&(a, x)| (IBig::from(a) * sign, x));
                vec![Arc::new(Linear::exact(terms, Relation::AtMost, IBig::from(total) * sign - 1))]
            };
            vec![side(1), side(-1)]
        }
        Structure::AllDifferent(xs) => {
            let pairs = (0..xs.len()).flat_map(|at| xs[..at].iter().map(move |&x| (x, xs[at])));
            vec![pairs.map(|(x, y)| gap(x, y, Relation::NotEqual, 0)).collect()]
        }
        Structure::Maximum(&[first, ref rest @ ..], top) => {
            let below = rest.iter().map(|&x| gap(x, top, Relation::AtMost, 0));
            vec![
                below.chain([gap(first, top, Relation::Equal, 0)]).collect(),
                vec![
                    gap(first, top, Relation::AtMost, -1),
                    Arc::new(Maximum::new(rest.into(), top)),
                ],
            ]
        }
        Structure::Element(index, items, result) => {
            let item = items.get(usize::try_from(value(model, index)?).ok()?)?;
            vec![vec![gap(*item, result, Relation::Equal, 0)]]
        }
        Structure::Product(x, y, product) => {
            let term = value(model, x)
                .map(|factor| (factor, y))
                .or(value(model, y).map(|factor| (factor, x)))?;
            vec![vec![Arc::new(Linear::new([term, (-1, product)], Relation::Equal, 0))]]
        }
        _ => return None,
    })
}

fn replaced(model: &Model, place: usize, way: Way) -> Model {
    let mut case = model.clone();
    case.constraints.splice(place..=place, way);
    case
}

fn on_atom(model: &Model, atom: Atom) -> Vec<Model> {
    let half = |atom: Atom| {
        let mut half = model.clone();
        half.restrict(atom.var(), &atom.values());
        half
    };
    vec![half(atom), half(!atom)]
}
