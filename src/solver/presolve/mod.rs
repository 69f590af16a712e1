//! Turns a model into one with the same solutions that is faster to search, or proves at once that
//! it has none. It reads each constraint's [`Structure`]. Only the two arguments about graphs go by its
//! type.

mod by_value;
mod cliques;
mod colouring;
mod combinations;
mod costs;
mod crossings;
mod elimination;
mod energy;
mod faces;
mod gauss;
mod interchange;
mod narrowing;
mod occurrences;
mod parameters;
mod parities;
mod pigeonholes;
mod row;
mod shared_sums;
mod sieves;
mod tightness;

pub(crate) use costs::{Costs, Expansion};
pub(crate) use gauss::drop_pivots;
pub(crate) use narrowing::AnySpace;
pub(crate) use row::{Infeasible, gcd, reaches_every_multiple};
use row::{Row, Rows};
pub(crate) use sieves::Wanted;

use super::constraints::{Clause, Linear};
use super::engine::{Constraint, IntSet, Propagation, Relation, Space, Structure, Var};
use super::model::Model;
use super::tuning::Route;

const FEW_PERMUTATIONS: usize = 3;

/// The result has the same variables in the same places, and perhaps more helpers after them.
pub(crate) fn presolve(model: Model, wanted: Wanted) -> Result<Model, Infeasible> {
    model.audit_outsiders();
    let mut model = folded(model).ok_or(Infeasible)?;
    cliques::add_cliques(&mut model);
    energy::bound_makespan(&mut model);
    by_value::restate(&mut model);
    crossings::forbid(&mut model);
    colouring::balance_loops(&mut model);
    gauss::add_reduced(&mut model)?;
    if (0..model.domains.len()).any(|var| model.is_wide(Var::new(var))) {
        shared_sums::name(&mut model)?;
        parameters::restate(&mut model)?;
    }
    let rows = read_rows(&mut model)?;
    if model.stop.is_due() {
        return Ok(model);
    }
    pigeonholes::tighten(&mut model, &rows.stated)?;
    occurrences::add_totals(&mut model, &rows.stated);
    eliminate(&mut model, &rows)?;
    narrow_wide_domains(&mut model)?;
    sieves::add(&mut model, &rows, wanted)?;
    Ok(model)
}

/// On the way, it states the gaps of domains, and splits the sums that are too long.
fn read_rows(model: &mut Model) -> Result<Rows, Infeasible> {
    let rest = std::mem::take(&mut model.constraints);
    model.state_gaps();
    let stop = model.stop.clone();
    let mut time_left = stop.until_due(std::iter::repeat(())).fuse();
    let (mut rows, is_small) = (Rows::default(), rest.len() < model.tuning.many_constraints);
    for constraint in rest {
        match time_left.next().map_or(Structure::Opaque, |()| constraint.structure()) {
            Structure::Linear(terms, relation, total) if terms.len() > model.tuning.long_sum => {
                post_in_parts(model, terms, relation, total);
                continue;
            }
            Structure::Linear(terms, relation, total)
                if is_small || terms.iter().any(|term| model.is_wide(term.1)) =>
            {
                rows.stated.extend(Row::new(model, &terms, relation, total)?);
            }
            Structure::AllDifferent(xs) => rows.permutations.extend(permutation_sum(model, xs)?),
            _ => {}
        }
        model.constraints.push(constraint);
    }
    Ok(rows)
}

/// Counts of conditions seldom imply short equations, and learning finds what they do imply. Among
/// many permutations, adding and subtracting finds more in less time.
fn eliminate(model: &mut Model, rows: &Rows) -> Result<(), Infeasible> {
    let is_count =
        |row: &Row| row.terms.iter().all(|term| model.domains[term.1.index()].len() <= 2);
    let is_brief = rows.stated.iter().all(is_count) || rows.permutations.len() > FEW_PERMUTATIONS;
    let steps = model.tuning.elimination_steps / if is_brief { 100 } else { 1 };
    for row in elimination::short_rows(&rows.stated, &rows.permutations, steps)? {
        model.post(Linear::new(row.terms, Relation::Equal, row.total));
    }
    Ok(())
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
    let values = model.values_of(xs);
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
        let (low, high) = model.range(part)?;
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
