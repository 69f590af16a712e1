//! The sets of small numbers that have each size and total, as in a setter's table of cages.

use std::sync::OnceLock;

use crate::solver::constraints::arrangements::Sets;
use crate::solver::engine::bits::Ones;

/// The tables are for the numbers below these. The larger is seldom needed, and takes a while.
const WIDTHS: [u32; 2] = [10, 16];
/// More of the larger table's numbers have so many sets that trying them costs more than it saves.
const MAX_SCATTERED: u32 = 8;
const TOTALS: usize = 128;
pub(super) const MAX_SIZE: usize = 16;

struct Table {
    /// `sets[starts[key]..starts[key + 1]]` have one size and total, and are in ascending order.
    sets: Vec<u16>,
    starts: Vec<u32>,
}

fn key(size: usize, total: usize) -> usize {
    size * TOTALS + total
}

impl Table {
    fn new(width: u32) -> Table {
        let key_of = |&set: &u16| key(set.count_ones() as usize, Ones(set.into()).sum());
        let all = 0..=u16::MAX >> (16 - width);
        let mut starts = vec![0; key(width as usize + 1, 1)];
        all.clone().for_each(|set| starts[key_of(&set)] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut sets = vec![0; 1 << width];
        for set in all.rev() {
            starts[key_of(&set)] -= 1;
            sets[starts[key_of(&set)] as usize] = set;
        }
        Table { sets, starts }
    }
}

/// Whether the bits of a word are few and close enough together for [`add_all`].
#[inline]
pub(super) fn suits(values: u64) -> bool {
    let moved = values.unbounded_shr(values.trailing_zeros());
    moved < 1 << WIDTHS[0] || (moved < 1 << WIDTHS[1] && moved.count_ones() <= MAX_SCATTERED)
}

/// Adds each set of `size` of the bits of `values` whose places add up to `total`. Values that suit
/// have at most 20 such sets, and 45 pairs in all.
#[inline]
pub(super) fn add_all(values: u64, size: usize, total: usize, found: &mut Sets) {
    static TABLES: [OnceLock<Table>; 2] = [const { OnceLock::new() }; 2];
    let lowest = values.trailing_zeros();
    let (values, total) = (values >> lowest, total.wrapping_sub(size * lowest as usize));
    if total >= TOTALS || size > values.ilog2() as usize + 1 {
        return;
    }
    let which = usize::from(values >= 1 << WIDTHS[0]);
    let Table { sets, starts } = TABLES[which].get_or_init(|| Table::new(WIDTHS[which]));
    let key = key(size, total);
    for &set in &sets[starts[key] as usize..starts[key + 1] as usize] {
        found.add_if(u64::from(set) & !values == 0, set.into());
    }
}
