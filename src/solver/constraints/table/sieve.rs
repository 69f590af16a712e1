//! A sieve for a small table. It leaves out the rows in which variables that must differ are equal,
//! and knows the values that are in every row that is left.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Knowledge, Sieve, Var};

/// A set of rows. Compact tables are faster for more, since they keep what is left between runs.
type Rows = u128;

pub(super) fn sieve(xs: &[Var], rows: &[Vec<i64>], knowledge: &Knowledge<'_>) -> Option<Sieve> {
    let origin = knowledge.origin(xs)?;
    let words: Vec<u64> = xs.iter().map(|&x| knowledge.word(x, origin)).collect();
    let pairs = (0..xs.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let differing = Vec::from_iter(pairs.filter(|&[a, b]| knowledge.differ(xs[a], xs[b])));
    let width = words.iter().map(|word| word.ilog2() as usize + 1).max()?;
    // For each variable and value, the rows that have it.
    let mut supports: Vec<Rows> = vec![0; xs.len() * width];
    let mut count = 0;
    for row in rows {
        let bit = |at: usize| usize::try_from(row[at].checked_sub(origin)?).ok();
        let fits = |at: usize| bit(at).is_some_and(|bit| bit < 64 && words[at] >> bit & 1 == 1);
        if (0..xs.len()).all(fits) && differing.iter().all(|&[a, b]| row[a] != row[b]) {
            let own = Rows::checked_shl(1, count)?;
            (0..xs.len()).for_each(|at| supports[at * width + (row[at] - origin) as usize] |= own);
            count += 1;
        }
    }
    let with_value = |bit: usize| supports[bit..].iter().step_by(width).fold(0, |all, it| all | it);
    let with_value: Vec<Rows> = (0..width).map(with_value).collect();
    let sift = move |words: &mut [u64]| {
        let mut left = Rows::MAX;
        for (&word, supports) in words.iter().zip(supports.chunks(width)) {
            left &= Ones(word).filter_map(|bit| supports.get(bit)).fold(0, |all, it| all | it);
        }
        let mut open = 0;
        for (word, supports) in words.iter_mut().zip(supports.chunks(width)) {
            let is_left = |bit: usize| supports.get(bit).is_some_and(|rows| rows & left != 0);
            *word = Ones(*word).fold(0, |kept, bit| kept | u64::from(is_left(bit)) << bit);
            open |= if word.is_power_of_two() { 0 } else { *word };
        }
        let is_required = |bit: usize| left & !with_value[bit] == 0;
        let required = Ones(open).fold(0, |all, bit| all | u64::from(is_required(bit)) << bit);
        if left == 0 { None } else { Some(required) }
    };
    Some(Sieve::new(xs.to_vec(), origin, sift).spending(xs.len() * width))
}
