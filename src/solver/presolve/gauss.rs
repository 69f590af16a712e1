//! Gaussian elimination on the constraints that only say whether a number of flags is odd or even.
//! In the reduced rows, each *pivot* follows by propagation from the flags that are free.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::parities::{self, Parity, Stated};
use super::row::Infeasible;
use crate::solver::constraints::Linear;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Relation, Var};
use crate::solver::model::Model;
use crate::solver::partition::Partition;
use crate::solver::tuning::Route;

/// The same parities without the helpers that only join two of them, as those of a chain of `xor` do.
fn joined(stated: &[Stated], is_link: impl Fn(Var) -> bool) -> Vec<Parity> {
    let mut rows = Vec::from_iter(stated.iter().map(|it| it.parity.clone()));
    let mut places = IndexMap::<Var, Vec<usize>, FxBuildHasher>::default();
    for (at, row) in rows.iter().enumerate() {
        row.flags
            .iter()
            .filter(|&&x| is_link(x))
            .for_each(|&x| places.entry(x).or_default().push(at));
    }
    let mut merged = Partition::new(rows.len());
    for pair in places.values().filter(|places| places.len() == 2) {
        merged.join(pair[0], pair[1]);
    }
    // Only a tree of links can all go. Rows with a cycle of them are left as they are.
    let mut links = vec![0; rows.len()];
    places.values().filter(|it| it.len() == 2).for_each(|pair| links[merged.leader(pair[0])] += 1);
    (0..rows.len()).for_each(|at| links[merged.leader(at)] -= 1);
    for at in (0..rows.len()).rev() {
        let leader = merged.leader(at);
        if leader != at && links[leader] < 0 {
            let Parity { flags, is_odd } = std::mem::take(&mut rows[at]);
            rows[leader].flags.extend(flags);
            rows[leader].is_odd ^= is_odd;
        }
    }
    for row in &mut rows {
        row.flags.sort_unstable();
        let repeats = row.flags.chunk_by(|a, b| a == b);
        row.flags = repeats.filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect();
    }
    rows.retain(|row| row.is_odd || !row.flags.is_empty());
    rows
}

/// The reduced rows, each with its pivot first. Flags of a lower rank are taken as pivots sooner.
/// `None` if it would take too long.
fn reduced(
    model: &Model,
    stated: &[Parity],
    rank: impl Fn(&Var) -> u8,
) -> Result<Option<Vec<Parity>>, Infeasible> {
    let mut columns =
        IndexSet::<Var, FxBuildHasher>::from_iter(stated.iter().flat_map(|it| it.flags.clone()));
    columns.sort_by_cached_key(rank);
    let words = columns.len() / 64 + 1;
    if stated.len().saturating_pow(2).saturating_mul(words) > model.tuning.parity_steps {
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
    let half = model.result(0..=flags.len() as i64 / 2);
    let terms = flags.into_iter().map(|x| (1, x)).chain([(-2, half)]);
    model.post(Linear::new(terms, Relation::Equal, is_odd.into()));
}

/// Adds the reduced rows. It adds only the short ones if they are far longer than the stated ones, or
/// if most of those follow from stronger constraints, such as that a cell has no edges or two.
pub(super) fn add_reduced(model: &mut Model) -> Result<(), Infeasible> {
    let found = parities::stated(model);
    if found.len() < 2 {
        return Ok(());
    }
    let stated = joined(&found, |x| model.is_defined[x.index()]);
    let rows = reduced(model, &stated, |_| 0)?.unwrap_or_default();
    let fits = rows.iter().map(|it| it.flags.len()).sum::<usize>()
        <= 30 * stated.iter().map(|it| it.flags.len()).sum::<usize>();
    let are_exact = 2 * found.iter().filter(|it| it.is_exact).count() > found.len();
    let longest = if fits && are_exact { usize::MAX } else { 3 };
    rows.into_iter().filter(|row| row.flags.len() <= longest).for_each(|row| post(model, row));
    Ok(())
}

/// Leaves a model with as many solutions: a flag that is only in parities, and follows from others,
/// is fixed and its row dropped.
pub(crate) fn drop_pivots(model: &mut Model) -> Result<(), Infeasible> {
    let mut found = parities::stated(model);
    if found.len() < 2 {
        return Ok(());
    }
    let mut uses = model.uses(|_| true);
    found.retain(|it| it.is_exact && it.helper.is_none_or(|helper| uses[helper.index()] == 1));
    if found.is_empty() {
        return Ok(());
    }
    let places = Vec::from_iter(found.iter().flat_map(|it| it.places.clone()));
    for x in places.iter().flat_map(|&place| model.constraints[place].scope()) {
        uses[x.index()] -= 1;
    }
    let stated = joined(&found, |x| uses[x.index()] == 0 && !model.is_visible[x.index()]);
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
        model.remove_constraints(places);
        // What followed from a free helper that has gone is now free itself.
        let flags = found.iter().flat_map(|it| &it.parity.flags).map(|x| x.index());
        if flags.clone().any(|var| !model.is_visible[var] && !model.is_defined[var]) {
            flags.for_each(|var| model.is_defined[var] = false);
        }
        spare.iter().for_each(|row| model.restrict(row.flags[0], &[0].into()));
        kept.into_iter().for_each(|row| post(model, row));
    }
    Ok(())
}
