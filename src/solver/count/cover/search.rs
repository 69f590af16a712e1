//! The search for exact covers, with the items of an option in `W` words.

use std::array::from_fn;
use std::sync::Arc;

use super::matrix::Matrix;
use crate::solver::count::walker::{LISTED, Tally, Walker};
use crate::solver::engine::Assignment;
use crate::solver::engine::bits::Ones;

/// How many random descents estimate the size of the tree (Knuth, 1975).
const PROBES: usize = 32;

#[derive(Clone, Copy)]
struct Row<const W: usize> {
    items: [u64; W],
    option: usize,
}

/// Its rows are `start..end`, with those of the chosen item first, up to `rest`.
#[derive(Clone, Copy)]
struct Node<const W: usize> {
    uncovered: [u64; W],
    start: usize,
    rest: usize,
    end: usize,
    /// The rows that this search has yet to try.
    next: usize,
    stop: usize,
}

#[derive(Clone)]
pub(super) struct Search<const W: usize> {
    matrix: Arc<Matrix>,
    lists: bool,
    rows: Vec<Row<W>>,
    path: Vec<Node<W>>,
    /// The work of the whole tree, by estimate.
    expected: f64,
    tally: Tally,
}

fn bit_set<const W: usize>(items: &[usize]) -> [u64; W] {
    let mut set = [0; W];
    items.iter().for_each(|item| set[item / 64] |= 1 << (item % 64));
    set
}

#[inline(always)]
fn are_apart<const W: usize>(a: &[u64; W], b: &[u64; W]) -> bool {
    (0..W).fold(0, |shared, at| shared | a[at] & b[at]) == 0
}

fn members<const W: usize>(set: [u64; W]) -> impl Iterator<Item = usize> {
    (0..W).flat_map(move |word| Ones(set[word]).map(move |bit| 64 * word + bit))
}

/// The uncovered item that fewest of the rows have.
#[inline(always)]
fn scarcest<const W: usize>(rows: &[Row<W>], uncovered: [u64; W]) -> usize {
    // A binary counter for each item, with one set for each digit. The last digit stays set.
    let mut digits = [[0u64; W]; 4];
    for row in rows {
        let mut carry = row.items;
        for digit in &mut digits[..3] {
            (*digit, carry) =
                (from_fn(|at| digit[at] ^ carry[at]), from_fn(|at| digit[at] & carry[at]));
        }
        digits[3] = from_fn(|at| digits[3][at] | carry[at]);
    }
    if members::<W>(from_fn(|at| uncovered[at] & !digits[3][at])).next().is_none() {
        let mut counts = vec![0; 64 * W];
        rows.iter().flat_map(|row| members(row.items)).for_each(|item| counts[item] += 1);
        return members(uncovered).min_by_key(|&item| counts[item]).unwrap_or(0);
    }
    let least = digits.iter().rev().fold(uncovered, |least, digit| {
        let lower = from_fn(|at| least[at] & !digit[at]);
        if lower == [0; W] { least } else { lower }
    });
    members(least).next().unwrap_or(0)
}

impl<const W: usize> Search<W> {
    /// The matrix has a primary item.
    pub fn new(matrix: Arc<Matrix>, lists: bool) -> Search<W> {
        let row = |(option, it): (usize, &(_, Vec<_>))| Row { items: bit_set(&it.1), option };
        let (rows, primary) =
            (Vec::from_iter(matrix.options.iter().enumerate().map(row)), bit_set(&matrix.primary));
        let (path, expected, tally) = Default::default();
        let mut search = Search { matrix, lists, rows, path, expected, tally };
        search.open(primary, 0, search.rows.len());
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..PROBES {
            let (mut weight, mut depth) = (1.0 / PROBES as f64, 0);
            while let Some(&node) = search.path.get(depth).filter(|node| node.start < node.rest) {
                (weight, depth) = (weight * (node.rest - node.start) as f64, depth + 1);
                search.descend(node, random.usize(node.start..node.rest));
                search.expected += weight * std::mem::take(&mut search.tally).work;
            }
            search.path.truncate(1);
        }
        search
    }

    /// Makes a node of the rows from `start` to `end`.
    #[inline(always)]
    fn open(&mut self, uncovered: [u64; W], start: usize, end: usize) {
        let (item, mut rest) = (scarcest(&self.rows[start..end], uncovered), start);
        for at in start..end {
            if self.rows[at].items[item / 64] >> (item % 64) & 1 == 1 {
                self.rows.swap(rest, at);
                rest += 1;
            }
        }
        self.path.push(Node { uncovered, start, rest, end, next: start, stop: rest });
    }

    /// Takes one row of the last node, and says whether that completes a cover. If not, it makes
    /// the next node, unless some item can no longer be covered.
    #[inline(always)]
    fn descend(&mut self, node: Node<W>, row: usize) -> bool {
        let (taken, others) = (self.rows[row], node.end - node.rest);
        let uncovered: [u64; W] = from_fn(|at| node.uncovered[at] & !taken.items[at]);
        self.tally.nodes += 1;
        self.tally.work += (10 + others * (W + 1) / 4) as f64;
        if uncovered == [0; W] {
            return true;
        } else if self.rows.len() < node.end + others {
            self.rows.resize(node.end + others, taken);
        }
        let (earlier, later) = self.rows.split_at_mut(node.end);
        let mut kept = 0;
        for row in &earlier[node.rest..] {
            later[kept] = *row;
            kept += usize::from(are_apart(&row.items, &taken.items));
        }
        let lost = later[..kept]
            .iter()
            .fold(uncovered, |lost, row| from_fn(|at| lost[at] & !row.items[at]));
        if lost == [0; W] {
            self.open(uncovered, node.end, node.end + kept);
        }
        false
    }

    fn solution(&self) -> Assignment {
        let mut values = self.matrix.lowest.clone();
        let options = self.path.iter().map(|node| self.rows[node.next - 1].option);
        options
            .filter_map(|option| self.matrix.options[option].0)
            .for_each(|var| values.plain[var] += 1);
        values
    }
}

impl<const W: usize> Walker for Search<W> {
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool {
        let limit = self.tally.work + work as f64;
        while self.tally.work < limit && listed.len() < LISTED {
            let Some(node) = self.path.last_mut() else { return true };
            if node.next == node.stop {
                self.path.pop();
                continue;
            }
            node.next += 1;
            let node = *node;
            if self.descend(node, node.next - 1) {
                self.tally.solutions += 1;
                listed.extend(self.lists.then(|| self.solution()));
            }
        }
        false
    }

    fn tally(&self) -> Tally {
        self.tally
    }

    fn remaining(&self) -> f64 {
        let each = self.path.iter().scan(self.expected, |share, node| {
            *share /= (node.rest - node.start).max(1) as f64;
            Some(*share * (node.stop - node.next) as f64)
        });
        each.sum()
    }

    fn split(&mut self) -> Option<Box<dyn Walker>> {
        let depth = self.path.iter().position(|node| node.next < node.stop)?;
        // It must keep something, or two jobs could pass one branch to and fro.
        (depth + 1 < self.path.len()).then_some(())?;
        let mut other = Search { tally: Tally::default(), ..self.clone() };
        other.path.truncate(depth + 1);
        let middle = self.path[depth].next.midpoint(self.path[depth].stop);
        (self.path[depth].stop, other.path[depth].next) = (middle, middle);
        Some(Box::new(other))
    }
}
