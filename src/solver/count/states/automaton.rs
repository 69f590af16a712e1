//! A small constraint's reader as tables of moves, with no dead state and no two alike.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::network::{Link, Network};
use crate::solver::tuning::Tuning;

/// The move that a constraint rejects.
pub(super) const DEAD: u32 = u32::MAX;

/// About how many moves a rule's tables have, if they are worth making.
pub(super) fn tabulation_size(rule: &Link, network: &Network, tuning: &Tuning) -> Option<f64> {
    let (mut read, mut moves) = (0.0, 0.0);
    for &var in &rule.vars {
        moves += (rule.bits.min(read) + network.sizes[var]).exp2();
        read += network.sizes[var];
    }
    (moves <= tuning.max_moves as f64).then_some(moves)
}

/// For each variable in turn, the next state for each state and value. State 0 is the start, and
/// the end. `read(at, rank, residue)` gives the variable `at` its value of that rank. `None` if it
/// takes more than `most` moves.
///
/// States that accept the same futures are merged from the end backwards (Revuz, 1992).
pub(super) fn tabulate(
    start: &[u64],
    sizes: &[usize],
    mut most: usize,
    read: impl Fn(usize, usize, &mut [u64]) -> bool,
) -> Option<Vec<Vec<u32>>> {
    let mut states = IndexSet::<Box<[u64]>, FxBuildHasher>::from_iter([start.into()]);
    let (mut tables, mut residue) = (Vec::new(), start.to_vec());
    for (at, &size) in sizes.iter().enumerate() {
        most = most.checked_sub(states.len() * size)?;
        let mut table = Vec::with_capacity(states.len() * size);
        for state in std::mem::take(&mut states) {
            for rank in 0..size {
                residue.copy_from_slice(&state);
                table.push(match read(at, rank, &mut residue) {
                    false => DEAD,
                    true if at + 1 == sizes.len() => 0,
                    true => states
                        .get_index_of(&residue[..])
                        .unwrap_or_else(|| states.insert_full(residue[..].into()).0)
                        as u32,
                });
            }
        }
        tables.push(table);
    }
    let mut names = vec![0];
    for (at, (table, &size)) in tables.iter_mut().zip(sizes).enumerate().rev() {
        table.iter_mut().filter(|to| **to != DEAD).for_each(|to| *to = names[*to as usize]);
        let mut rows = IndexSet::<&[u32], FxBuildHasher>::default();
        let name = |row| {
            if at > 0 && <[u32]>::iter(row).all(|&to| to == DEAD) {
                DEAD
            } else {
                rows.insert_full(row).0 as u32
            }
        };
        names = table.chunks(size).map(name).collect();
        *table = rows.into_iter().flatten().copied().collect();
    }
    Some(tables)
}
