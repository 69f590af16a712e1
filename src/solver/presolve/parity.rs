//! Gaussian elimination on the constraints that only say whether a number of flags is odd or even.
//! In the reduced rows, each *pivot* follows by propagation from the flags that are free.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::row::{Infeasible, Row, reaches_every_multiple};
use crate::solver::constraints::Linear;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Constraint, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// Plain variables of 0 or 1, and whether their sum is odd.
struct Parity {
    flags: Vec<Var>,
    is_odd: bool,
}

/// The parity that a constraint is exactly, and its helper for half of the sum, if it has one.
fn parity(model: &Model, constraint: &dyn Constraint) -> Option<(Parity, Option<Var>)> {
    let is_flag =
        |x: &Var| *x == Var::new(x.index()) && model.domains[x.index()].bounds() == Some((0, 1));
    match constraint.structure() {
        Structure::Table(xs @ [_, _, ..], rows)
            if xs.len() < 20 && rows.len() == 1 << (xs.len() - 1) =>
        {
            let ones = |row: &Vec<i64>| {
                row.iter().try_fold(0, |sum, &it| (it >> 1 == 0).then_some(sum ^ it))
            };
            let first = ones(&rows[0])?;
            (xs.iter().all(is_flag) && rows.iter().all(|row| ones(row) == Some(first)))
                .then(|| (Parity { flags: xs.into(), is_odd: first == 1 }, None))
        }
        Structure::Linear(terms, Relation::Equal, total)
            if terms.iter().any(|it| it.0.unsigned_abs() == 2) =>
        {
            let Row { mut terms, total, .. } =
                Row::new(model, &terms, Relation::Equal, total).ok()??;
            let half = terms.remove(terms.iter().position(|term| term.0.abs() == 2)?);
            let is_exact = !model.is_visible[half.1.index()]
                && terms.iter().all(|term| term.0 % 2 != 0 && is_flag(&term.1))
                && reaches_every_multiple(model, &terms, total, half)?;
            let flags = terms.into_iter().map(|term| term.1).collect();
            is_exact.then_some((Parity { flags, is_odd: total % 2 != 0 }, Some(half.1)))
        }
        _ => None,
    }
}

/// The reduced rows, each with its pivot first. Flags of a lower rank are taken as pivots sooner.
/// `None` if it would take too long.
fn reduced(
    model: &Model,
    stated: &[&Parity],
    rank: impl Fn(&Var) -> u8,
) -> Result<Option<Vec<Parity>>, Infeasible> {
    let mut columns =
        IndexSet::<Var, FxBuildHasher>::from_iter(stated.iter().flat_map(|it| it.flags.clone()));
    columns.sort_by_key(rank);
    let words = columns.len() / 64 + 1;
    if stated.len() < 2
        || stated.len().saturating_pow(2).saturating_mul(words) > model.tuning.parity_steps
    {
        return Ok(None);
    }
    model.tuning.take(Route::Parities);
    let ones = |row: &[u64]| {
        Vec::from_iter((0..words).flat_map(|at| Ones(row[at]).map(move |bit| 64 * at + bit)))
    };
    let has = |row: &[u64], column: usize| row[column / 64] >> (column % 64) & 1 == 1;
    let add = |row: &mut [u64], other: &[u64]| row.iter_mut().zip(other).for_each(|(a, b)| *a ^= b);
    let mut rows: Vec<(usize, Vec<u64>)> = Vec::new();
    for Parity { flags, is_odd } in model.stop.until_due(stated) {
        // The column after the last says that the sum is odd.
        let (mut row, places) =
            (vec![0; words], flags.iter().filter_map(|x| columns.get_index_of(x)));
        places.chain(is_odd.then_some(columns.len())).for_each(|at| row[at / 64] ^= 1 << (at % 64));
        for (pivot, other) in &rows {
            has(&row, *pivot).then(|| add(&mut row, other));
        }
        match ones(&row).first() {
            None => {}
            Some(&pivot) if pivot == columns.len() => return Err(Infeasible),
            Some(&pivot) => {
                rows.iter_mut().filter(|it| has(&it.1, pivot)).for_each(|it| add(&mut it.1, &row));
                rows.push((pivot, row));
            }
        }
    }
    let parity = |(_, row): &(usize, Vec<u64>)| Parity {
        flags: ones(row).into_iter().filter_map(|at| columns.get_index(at).copied()).collect(),
        is_odd: has(row, columns.len()),
    };
    Ok((!model.stop.is_due()).then(|| rows.iter().map(parity).collect()))
}

fn post(model: &mut Model, Parity { flags, is_odd }: Parity) {
    let half = model.helper(0..=flags.len() as i64 / 2);
    let terms = flags.into_iter().map(|x| (1, x)).chain([(-2, half)]);
    model.post(Linear::new(terms, Relation::Equal, is_odd.into()));
}

/// Adds the reduced rows, or only the short ones if they are far longer than the stated ones.
pub(super) fn add_reduced(model: &mut Model) -> Result<(), Infeasible> {
    let all = Vec::from_iter(
        model.stop.until_due(&model.constraints).filter_map(|it| parity(model, &**it)),
    );
    let stated = Vec::from_iter(all.iter().map(|it| &it.0));
    let rows = reduced(model, &stated, |_| 0)?.unwrap_or_default();
    let fits = rows.iter().map(|it| it.flags.len()).sum::<usize>()
        <= 30 * stated.iter().map(|it| it.flags.len()).sum::<usize>();
    rows.into_iter().filter(|row| fits || row.flags.len() <= 3).for_each(|row| post(model, row));
    Ok(())
}

/// Leaves a model with as many solutions: a flag that is only in parities, and follows from others,
/// is fixed and its row dropped.
pub(crate) fn drop_pivots(model: &mut Model) -> Result<(), Infeasible> {
    let mut all =
        Vec::from_iter(model.stop.until_due(&model.constraints).map(|it| parity(model, &**it)));
    if all.iter().flatten().count() < 2 {
        return Ok(());
    }
    let mut uses = model.uses(|_| true);
    for found in &mut all {
        found.take_if(|(_, half)| half.is_some_and(|half| uses[half.index()] > 1));
    }
    let stated = Vec::from_iter(all.iter().flatten().map(|it| &it.0));
    stated
        .iter()
        .flat_map(|it| &it.flags)
        .for_each(|x| uses[x.index()] = uses[x.index()].saturating_sub(1));
    let rank =
        |x: &Var| if uses[x.index()] > 0 { 2 } else { u8::from(model.is_visible[x.index()]) };
    let Some(rows) = reduced(model, &stated, rank)? else { return Ok(()) };
    // A pivot that a helper decides may tell solutions apart.
    let is_spare = |row: &Parity| match rank(&row.flags[0]) {
        1 => row.flags.iter().all(|x| model.is_visible[x.index()]),
        rank => rank == 0,
    };
    let (spare, kept): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_spare);
    if 2 * kept.iter().map(|it| it.flags.len()).sum::<usize>()
        <= stated.iter().map(|it| it.flags.len()).sum()
    {
        model.tuning.take(Route::PivotsDropped);
        let mut verdicts = all.iter();
        model.constraints.retain(|_| verdicts.next().is_some_and(Option::is_none));
        spare.iter().for_each(|row| model.restrict(row.flags[0], &[0].into()));
        kept.into_iter().for_each(|row| post(model, row));
    }
    Ok(())
}
