//! The search for exact covers.

use std::sync::Arc;

use super::matrix::Matrix;
use crate::solver::count::sweep::{Vectorised, Vectors};
use crate::solver::count::walker::{LISTED, Tally, Walker};
use crate::solver::engine::Assignment;
use crate::solver::engine::bits::Ones;
use crate::solver::random::Rng;
use crate::solver::tuning::Route;

/// How many random descents estimate the size of the tree (Knuth, 1975).
const PROBES: usize = 32;

/// A set of options is some of these.
type Block = [u64; 2];
const BLOCK: usize = 8 * size_of::<Block>();

/// Some options, numbered afresh, and for each item the set of those that have it.
#[derive(Clone, Default)]
struct Table {
    options: Vec<usize>,
    blocks: usize,
    columns: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    table: usize,
    /// Where its set of the options that still fit starts.
    live: usize,
    /// How many of the items are still to be covered.
    uncovered: usize,
    /// Its branches are `start..end`, and this search has yet to try `next..stop`.
    start: usize,
    end: usize,
    next: usize,
    stop: usize,
}

#[derive(Clone)]
pub(super) struct Search {
    matrix: Arc<Matrix>,
    lists: bool,
    /// A node whose options have become few starts a narrower table.
    tables: Vec<Table>,
    sets: Vec<Block>,
    /// The primary items as a sparse set, with the uncovered first; and the place of each item.
    items: Vec<usize>,
    places: Vec<usize>,
    branches: Vec<usize>,
    path: Vec<Node>,
    /// The work of the whole tree, by estimate.
    expected: f64,
    tally: Tally,
}

#[inline(always)]
fn members(set: impl Iterator<Item = Block>, mut each: impl FnMut(usize)) {
    for (at, word) in set.flatten().enumerate() {
        Ones(word).for_each(|bit| each(64 * at + bit));
    }
}

#[inline(always)]
fn both(a: &Block, b: &Block) -> Block {
    std::array::from_fn(|at| a[at] & b[at])
}

#[inline(always)]
fn size(set: impl Iterator<Item = Block>) -> u32 {
    set.map(|block| block.iter().map(|word| word.count_ones()).sum::<u32>()).sum()
}

impl Table {
    fn column(&self, item: usize) -> &[Block] {
        &self.columns[item * self.blocks..][..self.blocks]
    }

    /// Makes the columns of its options, and appends the set of them all.
    fn fill(&mut self, matrix: &Matrix, sets: &mut Vec<Block>) {
        self.blocks = self.options.len().div_ceil(BLOCK);
        self.columns.clear();
        self.columns.resize(matrix.items * self.blocks, Block::default());
        let start = sets.len();
        sets.resize(start + self.blocks, Block::default());
        for (at, &option) in self.options.iter().enumerate() {
            sets[start..].as_flattened_mut()[at / 64] |= 1 << (at % 64);
            for item in &matrix.options[option].items {
                self.columns[item * self.blocks..].as_flattened_mut()[at / 64] |= 1 << (at % 64);
            }
        }
    }
}

impl Search {
    /// The matrix has a primary item.
    pub fn new(matrix: Arc<Matrix>, lists: bool) -> Search {
        let (mut table, mut sets) = (Table::default(), Vec::new());
        table.options.extend(0..matrix.options.len());
        table.fill(&matrix, &mut sets);
        let (items, mut places) = (matrix.primary.clone(), vec![usize::MAX; matrix.items]);
        items.iter().enumerate().for_each(|(place, &item)| places[item] = place);
        let (branches, path, expected, tally) = Default::default();
        let mut search = Search {
            matrix,
            lists,
            tables: vec![table],
            sets,
            items,
            places,
            branches,
            path,
            expected,
            tally,
        };
        search.open(Node { uncovered: search.items.len(), ..Node::default() });
        let mut random = Rng::with_seed(0);
        for _ in 0..PROBES {
            let (mut weight, mut depth) = (1.0 / PROBES as f64, 0);
            while let Some(&node) = search.path.get(depth) {
                (weight, depth) = (weight * (node.end - node.start) as f64, depth + 1);
                search.descend(node, random.usize(node.start..node.end));
                search.expected += weight * std::mem::take(&mut search.tally).work;
            }
            search.path.truncate(1);
        }
        search
    }

    /// Puts a node on the path, to branch on the item that fewest options have, unless that is
    /// none.
    #[inline(always)]
    fn open(&mut self, mut node: Node) {
        let (table, live) = (&self.tables[node.table], &self.sets[node.live..]);
        let fitting = |item: usize| table.column(item).iter().zip(live).map(|(a, b)| both(a, b));
        // The size and the item as one number, so that of equals the first item is chosen.
        let mut least = u64::MAX;
        for &item in &self.items[..node.uncovered] {
            least = least.min(u64::from(size(fitting(item))) << 32 | item as u64);
            if least >> 32 == 0 {
                return;
            }
        }
        self.branches.truncate(node.start);
        members(fitting(least as u32 as usize), |at| self.branches.push(table.options[at]));
        (node.next, node.end, node.stop) = (node.start, self.branches.len(), self.branches.len());
        // A new table pays only for a subtree of some size.
        if table.blocks > self.matrix.tuning.narrow_table
            && node.end - node.start > 2
            && 4 * size(live.iter().copied()) as usize <= BLOCK * table.blocks
        {
            self.matrix.tuning.take(Route::NarrowTable);
            node.table += 1;
            self.narrow(node);
        }
        self.path.push(node);
    }

    /// Gives a node a table of just its own options.
    #[inline(always)]
    fn narrow(&mut self, node: Node) {
        self.tables.resize_with(self.tables.len().max(node.table + 1), Table::default);
        let [wide, narrow, ..] = &mut self.tables[node.table - 1..] else { return };
        narrow.options.clear();
        members(self.sets.drain(node.live..), |at| narrow.options.push(wide.options[at]));
        narrow.fill(&self.matrix, &mut self.sets);
        self.tally.work += (3 * narrow.options.len() + narrow.columns.len() / 4) as f64;
    }

    /// Takes one branch of the last node, and says whether that completes a cover.
    #[inline(always)]
    fn descend(&mut self, node: Node, branch: usize) -> bool {
        let (table, mut uncovered) = (&self.tables[node.table], node.uncovered);
        let live = node.live + table.blocks;
        self.sets.truncate(live);
        self.sets.extend_from_within(node.live..);
        for &item in &self.matrix.options[self.branches[branch]].items {
            for (own, taken) in self.sets[live..].iter_mut().zip(table.column(item)) {
                *own = both(own, &taken.map(|word| !word));
            }
            if let place = self.places[item]
                && place < uncovered
            {
                uncovered -= 1;
                self.places.swap(item, self.items[uncovered]);
                self.items.swap(place, uncovered);
            }
        }
        self.tally.nodes += 1;
        self.tally.work += (20 + uncovered * (1 + table.blocks) / 4) as f64;
        if uncovered > 0 {
            self.open(Node { live, uncovered, start: node.end, ..node });
        }
        uncovered == 0
    }

    fn solution(&self) -> Assignment {
        let mut values = self.matrix.lowest.clone();
        let options =
            self.path.iter().map(|node| &self.matrix.options[self.branches[node.next - 1]]);
        options
            .flat_map(|option| &option.values)
            .for_each(|&(var, value)| values.plain[var] = value);
        values
    }
}

/// A turn, compiled for a processor that counts bits in one instruction.
struct Turn<'a>(&'a mut Search, f64, &'a mut Vec<Assignment>);

impl Vectorised for Turn<'_> {
    #[inline(always)]
    fn run(self) {
        let Turn(search, limit, listed) = self;
        while search.tally.work < limit && listed.len() < LISTED {
            let Some(node) = search.path.last_mut() else { return };
            if node.next == node.stop {
                search.path.pop();
                continue;
            }
            node.next += 1;
            let node = *node;
            if search.descend(node, node.next - 1) {
                search.tally.solutions += 1;
                listed.extend(search.lists.then(|| search.solution()));
            }
        }
    }
}

impl Walker for Search {
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool {
        let limit = self.tally.work + work as f64;
        Vectors::detected().run(Turn(self, limit, listed));
        self.path.is_empty()
    }

    fn tally(&self) -> Tally {
        self.tally
    }

    fn remaining(&self) -> f64 {
        let each = self.path.iter().scan(self.expected, |share, node| {
            *share /= (node.end - node.start) as f64;
            Some(*share * (node.stop - node.next) as f64)
        });
        each.sum()
    }

    fn split(&mut self) -> Option<Box<dyn Walker>> {
        let depth = self.path.iter().position(|node| node.next < node.stop)?;
        // It must keep something, or two jobs could pass one branch to and fro.
        if depth + 1 >= self.path.len() {
            return None;
        }
        let mut other = Search { tally: Tally::default(), ..self.clone() };
        other.path.truncate(depth + 1);
        let middle = self.path[depth].next.midpoint(self.path[depth].stop);
        (self.path[depth].stop, other.path[depth].next) = (middle, middle);
        Some(Box::new(other))
    }
}
