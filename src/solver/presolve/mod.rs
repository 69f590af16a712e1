//! Turns a model into one with the same solutions that is faster to search, or proves at once that
//! it has none. It reads only each constraint's [`Structure`], never its type.

mod cliques;
mod costs;
mod cycles;
mod elimination;
mod energy;
mod interchange;
mod narrowing;
mod parity;
mod row;

pub(crate) use costs::{Costs, Expansion};
pub(crate) use narrowing::AnySpace;
pub(crate) use parity::drop_pivots;
use row::Row;
pub(crate) use row::{Infeasible, gcd, reaches_every_multiple};

use super::constraints::{Clause, Linear};
use super::engine::{Constraint, IntSet, Propagation, Relation, Space, Structure, Var};
use super::model::Model;
use super::tuning::Route;

/// The result has the same variables in the same places, and perhaps more helpers after them.
pub(crate) fn presolve(model: Model) -> Result<Model, Infeasible> {
    model.audit_outsiders();
    let mut model = folded(model).ok_or(Infeasible)?;
    cliques::add_cliques(&mut model);
    energy::bound_makespan(&mut model);
    parity::add_reduced(&mut model)?;
    let rest = std::mem::take(&mut model.constraints);
    model.state_gaps();
    let stop = model.stop.clone();
    let mut time_left = stop.until_due(std::iter::repeat(())).fuse();
    let (mut rows, mut implied, rest_count) = (Vec::new(), Vec::new(), rest.len());
    for constraint in rest {
        match time_left.next().map_or(Structure::Opaque, |()| constraint.structure()) {
            Structure::Linear(terms, relation, total) if terms.len() > model.tuning.long_sum => {
                post_in_parts(&mut model, terms, relation, total);
                continue;
            }
            Structure::Linear(terms, relation, total) => {
                let is_wide = |term: &(i64, Var)| model.domains[term.1.index()].len() > 1_000;
                if rest_count < model.tuning.many_constraints || terms.iter().any(is_wide) {
                    rows.extend(Row::new(&model, &terms, relation, total)?)
                }
            }
            Structure::Maximum(xs, top) if model.domains[top.index()].len() > 1_000 => {
                for &x in xs {
                    rows.extend(Row::new(&model, &[(1, x), (-1, top)], Relation::AtMost, 0)?);
                }
            }
            Structure::AllDifferent(xs) => implied.extend(permutation_sum(&model, xs)?),
            _ => {}
        }
        model.constraints.push(constraint);
    }
    cycles::check(&model, &rows)?;
    if model.stop.is_due() {
        return Ok(model);
    }
    // Counts of conditions seldom imply short equations, and learning finds what they do imply.
    let is_count =
        |row: &Row| row.terms.iter().all(|term| model.domains[term.1.index()].len() <= 2);
    let steps = model.tuning.elimination_steps / if rows.iter().all(is_count) { 100 } else { 1 };
    for row in elimination::short_rows(&rows, &implied, steps)? {
        model.post(Linear::new(row.terms, Relation::Equal, row.total));
    }
    narrow_wide_domains(&mut model)?;
    Ok(model)
}

/// The presolved model with some of its solutions ruled out, but not all of the best, if any can be.
/// It has the same variables.
pub(crate) fn pruned(stated: &Model, presolved: &Model) -> Option<Model> {
    let stated = folded(stated.clone())?;
    let clauses = interchange::precedence(&stated);
    if clauses.is_empty() || stated.stop.is_due() {
        return None;
    }
    let mut model = presolved.clone();
    clauses.into_iter().for_each(|atoms| model.post(Clause::new(atoms)));
    Some(model)
}

/// The model without the constraints that its domains can say, or `None` if one is then empty.
fn folded(mut model: Model) -> Option<Model> {
    let (mut rest, stop) = (std::mem::take(&mut model.constraints), model.stop.clone());
    let mut time_left = stop.until_due(std::iter::repeat(())).fuse();
    rest.retain(|constraint| {
        time_left.next().is_none() || !fold_into_domain(&mut model, &**constraint)
    });
    model.constraints = rest;
    (!model.domains.iter().any(IntSet::is_empty)).then_some(model)
}

/// The model with its domains narrowed by propagation and no constraint added, or `None` if that
/// shows it to have no solution.
pub(crate) fn settled(model: Model) -> Option<Model> {
    let mut model = folded(model)?;
    model.domains = model.narrowed(&[])?.settled_domains()?;
    Some(model)
}

/// Says whether the constraint is about one variable, whose domain now says it all.
fn fold_into_domain(model: &mut Model, constraint: &dyn Constraint) -> bool {
    match constraint.structure() {
        Structure::Member(x, set) => model.restrict(x, set),
        Structure::Linear(terms, relation, total) => {
            let [(sign @ (1 | -1), x)] = terms[..] else { return false };
            let Some(value) = total.checked_mul(sign) else { return false };
            let set = match relation {
                Relation::Equal => IntSet::from([value]),
                Relation::NotEqual => IntSet::from([value]).complement(),
                Relation::AtMost if sign == 1 => (i64::MIN..=value).into(),
                Relation::AtMost => (value..=i64::MAX).into(),
            };
            model.restrict(x, &set);
        }
        _ => return false,
    }
    true
}

/// Fails if different variables have too few values between them. If they have just enough, their
/// sum is known.
fn permutation_sum(model: &Model, xs: &[Var]) -> Result<Option<Row>, Infeasible> {
    let values = IntSet::from_ranges(xs.iter().flat_map(|&x| model.domain(x).ranges().to_vec()));
    if values.len() < xs.len() as u128 {
        return Err(Infeasible);
    }
    let total =
        (values.len() == xs.len() as u128).then(|| values.iter().try_fold(0, i64::checked_add));
    match total.flatten() {
        Some(total) => {
            Row::new(model, &xs.iter().map(|&x| (1, x)).collect::<Vec<_>>(), Relation::Equal, total)
        }
        None => Ok(None),
    }
}

fn post_in_parts(model: &mut Model, mut terms: Vec<(i64, Var)>, relation: Relation, total: i64) {
    model.tuning.take(Route::PartialSums);
    let length = model.tuning.partial_sum;
    let mut partial_sum = |part: &[(i64, Var)]| {
        let (low, high) = part.iter().try_fold((0i64, 0i64), |(low, high), &(a, x)| {
            let (min, max) = model.domain(x).bounds()?;
            let (p, q) = (a.checked_mul(min)?, a.checked_mul(max)?);
            Some((low.checked_add(p.min(q))?, high.checked_add(p.max(q))?))
        })?;
        let sum = model.helper(low..=high);
        model.post(Linear::new(part.iter().copied().chain([(-1, sum)]), Relation::Equal, 0));
        Some((1, sum))
    };
    // Partial sums would hide a common factor from the final row.
    let factor = terms.iter().fold(0, |factor, term| row::gcd(factor, term.0.into()));
    let factor = i64::try_from(factor).unwrap_or(1).max(1);
    terms.iter_mut().for_each(|term| term.0 /= factor);
    while terms.len() > length {
        match terms.chunks(length).map(&mut partial_sum).collect() {
            Some(sums) => terms = sums,
            None => break,
        }
    }
    model.post(Linear::new(terms.into_iter().map(|(a, x)| (a * factor, x)), relation, total));
}

/// A domain's representation depends on its first width, so propagate before the real engine is
/// built: `0..10^9` may turn out to fit in one word.
fn narrow_wide_domains(model: &mut Model) -> Result<(), Infeasible> {
    let is_wide = |(min, max): (i64, i64)| max.abs_diff(min) >= 64;
    if !(0..model.domains.len()).any(|index| is_wide(model.bounds(index))) {
        return Ok(());
    }
    let mut engine = model.engine(false);
    if engine.propagate(model.tuning.narrowing_work) == Propagation::Conflict {
        return Err(Infeasible);
    }
    for x in (0..model.domains.len()).map(Var::new) {
        let (min, max) = (engine.domains.min(x), engine.domains.max(x));
        if (min, max) != model.bounds(x.index()) {
            model.restrict(x, &(min..=max).into());
        }
    }
    if model.domains.iter().any(IntSet::is_empty) { Err(Infeasible) } else { Ok(()) }
}
