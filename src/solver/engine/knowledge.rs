//! What a whole model says of its variables: their domains, and which of them must differ.

use super::int_set::IntSet;
use super::var::Var;

/// Which plain variables never have the same value.
#[derive(Default)]
pub(crate) struct Differing {
    /// By index, and each list in ascending order once it is finished.
    neighbours: Vec<Vec<u32>>,
}

impl Differing {
    /// Notes that no two of these views are equal. That is of use where two have the same offset.
    pub fn add(&mut self, xs: &[Var]) {
        for x in xs.iter().filter(|x| x.index() != 0) {
            if self.neighbours.len() <= x.index() {
                self.neighbours.resize(x.index() + 1, Vec::new());
            }
            let others = xs.iter().filter(|y| are_aligned(*x, **y));
            self.neighbours[x.index()].extend(others.map(|y| y.index() as u32));
        }
    }

    pub fn finish(&mut self) {
        for list in &mut self.neighbours {
            list.sort_unstable();
            list.dedup();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.neighbours.is_empty()
    }

    /// The indices of the variables that differ from this one.
    pub fn neighbours(&self, var: usize) -> &[u32] {
        self.neighbours.get(var).map_or(&[], Vec::as_slice)
    }
}

/// Whether two views are equal exactly when their different variables are.
fn are_aligned(x: Var, y: Var) -> bool {
    x.index() != y.index()
        && y.index() != 0
        && (x.is_flipped(), x.offset) == (y.is_flipped(), y.offset)
}

/// What a constraint may take for granted when it makes a [`Sieve`](super::Sieve).
pub struct Knowledge<'a> {
    pub(crate) domain: &'a dyn Fn(Var) -> IntSet,
    pub(crate) differing: &'a Differing,
}

impl Knowledge<'_> {
    /// Whether other constraints keep the two from being equal.
    pub fn differ(&self, x: Var, y: Var) -> bool {
        let neighbours = self.differing.neighbours(x.index());
        are_aligned(x, y) && neighbours.binary_search(&(y.index() as u32)).is_ok()
    }

    /// The same for every two of `xs`.
    pub fn all_differ(&self, xs: &[Var]) -> bool {
        (1..xs.len()).all(|at| xs[..at].iter().all(|&x| self.differ(x, xs[at])))
    }

    /// Some groups, in each of which all differ, that have each of `xs` once. It takes the largest
    /// that it finds, and then does the same with the rest.
    pub fn groups(&self, xs: &[Var]) -> Vec<Vec<Var>> {
        let mut groups = Vec::new();
        for chunk in xs.chunks(64) {
            let row = |&x: &Var| {
                chunk.iter().rev().fold(0u64, |row, &y| row << 1 | u64::from(self.differ(x, y)))
            };
            let rows: Vec<u64> = chunk.iter().map(row).collect();
            let mut left = u64::MAX >> (64 - chunk.len());
            while let Some(group) = largest_clique(&rows, left) {
                groups.push(super::bits::Ones(group).map(|at| chunk[at]).collect());
                left &= !group;
            }
        }
        groups
    }

    /// The least value of any of `xs`, if a sieve can take them: there are from 1 to 64, and none has
    /// a value that is 64 or more above that.
    pub fn origin(&self, xs: &[Var]) -> Option<i64> {
        if xs.is_empty() || xs.len() > 64 {
            return None;
        }
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        for &x in xs {
            let (min, max) = (self.domain)(x).bounds()?;
            (least, most) = (least.min(min), most.max(max));
        }
        // Far from the limits, sums of these values cannot overflow.
        if most.abs_diff(least) < 64 && least.unsigned_abs() < 1 << 40 { Some(least) } else { None }
    }

    /// Bit `i` says whether `x` can be `origin + i`.
    pub fn word(&self, x: Var, origin: i64) -> u64 {
        let bits = |&(low, high): &(i64, i64)| {
            super::bits::span(low.saturating_sub(origin), high.saturating_sub(origin))
        };
        (self.domain)(x).ranges().iter().map(bits).fold(0, |word, bits| word | bits)
    }
}

/// Grows a clique from each vertex that is `left`, always by the vertex that keeps the most others
/// possible.
fn largest_clique(rows: &[u64], left: u64) -> Option<u64> {
    use super::bits::Ones;
    let grown = |first: usize| {
        let (mut clique, mut possible) = (1u64 << first, rows[first] & left);
        while let Some(next) = Ones(possible).max_by_key(|&at| (rows[at] & possible).count_ones()) {
            clique |= 1 << next;
            possible &= rows[next];
        }
        clique
    };
    let mut best: Option<u64> = None;
    for first in Ones(left) {
        let size = best.map_or(0, u64::count_ones);
        if (rows[first] & left).count_ones() >= size {
            best = Some(grown(first)).filter(|clique| clique.count_ones() > size).or(best);
        }
    }
    best
}
