//! Restates equations over wide variables by the parameters of their integer solutions. Bounds would
//! creep along such an equation from one solution to the next, which may be a billion steps.

use std::sync::Arc;

use dashu_int::IBig;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::row::{Infeasible, Row};
use crate::solver::constraints::Linear;
use crate::solver::engine::{Relation, Structure, Var};
use crate::solver::lattice::{Dictionary, Lattice};
use crate::solver::model::{Model, Phase, ValueRule, VarRule};
use crate::solver::partition::Partition;
use crate::solver::tuning::Route;

/// Reducing a basis for more variables takes too long.
const MAX_VARS: usize = 20;

/// An equation, and its place among the model's constraints.
struct Stated {
    place: usize,
    row: Row,
}

pub(super) fn restate(model: &mut Model) -> Result<(), Infeasible> {
    let mut replaced = Vec::new();
    for system in systems(model, awkward_equations(model)?) {
        if !model.stop.is_due() && restate_system(model, &system)? {
            model.tuning.take(Route::Parameters);
            replaced.extend(system.iter().map(|equation| equation.place));
        }
    }
    model.remove_constraints(replaced);
    Ok(())
}

/// The equations with two wide variables, but for those that only define one. Such a variable is in
/// no other, and can make up for any step of the rest.
fn awkward_equations(model: &Model) -> Result<Vec<Stated>, Infeasible> {
    let (mut equations, mut uses) = (Vec::new(), FxHashMap::<Var, Vec<usize>>::default());
    for (place, constraint) in model.stop.until_due(model.constraints.iter().enumerate()) {
        if let Structure::Linear(terms, Relation::Equal, total) = constraint.structure()
            && terms.iter().filter(|term| model.is_wide(term.1)).count() > 1
            && let Some(row) = Row::new(model, &terms, Relation::Equal, total)?
        {
            row.terms.iter().for_each(|term| uses.entry(term.1).or_default().push(equations.len()));
            equations.push(Some(Stated { place, row }));
        }
    }
    let mut waiting = Vec::from_iter(0..equations.len());
    while let Some(at) = waiting.pop() {
        let is_definition = |Stated { row, .. }: &mut Stated| {
            let largest = row.terms.iter().map(|term| term.0.unsigned_abs()).max().unwrap_or(0);
            row.terms.iter().any(|&(a, x)| {
                a.abs() == 1
                    && uses[&x].len() == 1
                    && model.domains[x.index()].len() >= largest.into()
            })
        };
        for (_, x) in equations[at].take_if(is_definition).into_iter().flat_map(|it| it.row.terms) {
            let others = uses.entry(x).or_default();
            others.retain(|&other| other != at);
            waiting.extend(others.first().filter(|_| others.len() == 1));
        }
    }
    Ok(equations.into_iter().flatten().collect())
}

/// The sets of equations that share variables, and have some coefficient other than 1 and -1.
fn systems(model: &Model, equations: Vec<Stated>) -> Vec<Vec<Stated>> {
    let mut partition = Partition::new(if equations.is_empty() { 0 } else { model.domains.len() });
    for pair in equations.iter().flat_map(|equation| equation.row.terms.windows(2)) {
        partition.join(pair[0].1.index(), pair[1].1.index());
    }
    let mut systems = IndexMap::<usize, Vec<Stated>, FxBuildHasher>::default();
    for equation in equations {
        systems
            .entry(partition.leader(equation.row.terms[0].1.index()))
            .or_default()
            .push(equation);
    }
    let has_factor = |it: &Stated| it.row.terms.iter().any(|term| term.0.abs() > 1);
    systems.into_values().filter(|system| system.iter().any(has_factor)).collect()
}

/// Says whether it has posted equations that can take the place of these.
fn restate_system(model: &mut Model, system: &[Stated]) -> Result<bool, Infeasible> {
    let terms = system.iter().flat_map(|equation| &equation.row.terms);
    let vars: IndexSet<Var, FxBuildHasher> = terms.map(|term| term.1).collect();
    if vars.len() > MAX_VARS {
        return Ok(false);
    }
    let mut lattice = Lattice::new(vars.iter().map(|x| model.bounds(x.index())).collect());
    for Stated { row, .. } in system {
        let factor = |x: &Var| row.terms.iter().find(|term| term.1 == *x).map_or(0, |term| term.0);
        let factors = Vec::from_iter(vars.iter().map(|x| IBig::from(factor(x))));
        lattice = lattice.restricted(&factors, &row.total.into()).ok_or(Infeasible)?;
    }
    let count = lattice.basis.len();
    let mut polytope = Dictionary::new(count, &lattice.within_bounds()).ok_or(Infeasible)?;
    let ranges = Vec::from_iter((0..count).map(|at| polytope.range(at)));
    if ranges.iter().any(|(least, most)| least > most) {
        return Err(Infeasible);
    }
    let widths: Result<Vec<i64>, _> =
        ranges.iter().map(|(least, most)| (most - least).try_into()).collect();
    let Ok(widths) = widths else { return Ok(false) };
    // Each parameter is counted from its least value.
    let parameters = Vec::from_iter(widths.into_iter().map(|width| model.result(0..=width)));
    for (at, &x) in vars.iter().enumerate() {
        let steps = lattice.basis.iter().map(|vector| &vector[at]);
        let start: IBig = steps.clone().zip(&ranges).map(|(step, (least, _))| step * least).sum();
        let terms = steps.map(|step| -step).zip(parameters.iter().copied()).chain([(IBig::ONE, x)]);
        model.constraints.push(Arc::new(Linear::exact(
            terms,
            Relation::Equal,
            start + &lattice.origin[at],
        )));
    }
    if model.objective.is_none() {
        let vars = parameters.into_iter().rev().collect();
        model.advice.push(Phase {
            vars,
            var_rule: VarRule::InOrder,
            value_rule: ValueRule::Middle,
        });
    }
    Ok(true)
}
