//! An order of the variables as a pseudo-tree, in which each constraint lies along one path from
//! the root. The subtrees of one variable are then independent, once it has its value.

use super::network::{Link, Network};
use crate::solver::partition::Partition;

/// The variables in preorder, with the largest subtree of each last. The rest is by rank in that
/// order.
pub(super) struct Tree {
    pub order: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Where each subtree ends.
    pub ends: Vec<usize>,
}

pub(super) fn ranks(order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; order.len()];
    order.iter().enumerate().for_each(|(rank, &var)| ranks[var] = rank);
    ranks
}

pub(super) fn ranked(link: &Link, ranks: &[usize]) -> Vec<usize> {
    let mut path = Vec::from_iter(link.vars.iter().map(|&var| ranks[var]));
    path.sort_unstable();
    path
}

impl Tree {
    /// The variables of each link keep their order.
    pub fn new<'a>(order: &[usize], links: impl IntoIterator<Item = &'a Link>) -> Tree {
        let (count, ranks, mut pairs) = (order.len(), ranks(order), Vec::new());
        for link in links {
            pairs.extend(ranked(link, &ranks).windows(2).map(|pair| (pair[0], pair[1])));
        }
        pairs.sort_unstable();
        // From the last variable back, each takes in the subtrees that it touches.
        let (mut subtrees, mut sizes) = (Partition::new(count), vec![1; count]);
        let mut children = vec![Vec::new(); count];
        for &(parent, later) in pairs.iter().rev() {
            if let child = subtrees.leader(later)
                && child != parent
            {
                subtrees.join(parent, child);
                sizes[parent] += sizes[child];
                children[parent].push(child);
            }
        }
        let mut tree = Tree { order: Vec::new(), parents: Vec::new(), ends: Vec::new() };
        let (mut next, mut parent) =
            (Vec::from_iter((0..count).filter(|&rank| subtrees.leader(rank) == rank)), None);
        let mut waiting = Vec::new();
        loop {
            next.sort_by_cached_key(|&rank| (sizes[rank], rank));
            waiting.extend(next.iter().rev().map(|&rank| (rank, parent)));
            let Some((rank, above)) = waiting.pop() else { return tree };
            (next, parent) = (std::mem::take(&mut children[rank]), Some(tree.order.len()));
            tree.ends.push(tree.order.len() + sizes[rank]);
            tree.order.push(order[rank]);
            tree.parents.push(above);
        }
    }

    /// Whether a subtree comes before a sibling, and so could be counted apart.
    pub fn is_aside(&self, rank: usize) -> bool {
        self.ends[rank] < self.parents[rank].map_or(self.order.len(), |parent| self.ends[parent])
    }

    /// For each rank, the total weight of the stretches `(above, below, weight)` that lead into it.
    fn totals(&self, stretches: impl IntoIterator<Item = (usize, usize, f64)>) -> Vec<f64> {
        let mut totals = vec![0.0; self.order.len()];
        for (above, below, weight) in stretches {
            totals[below] += weight;
            totals[above] -= weight;
        }
        for rank in (0..totals.len()).rev() {
            self.parents[rank].inspect(|&parent| totals[parent] += totals[rank]);
        }
        totals
    }

    /// For each rank, whether what is remembered for its subtree may depend on a helper.
    pub fn depends_on_helpers(&self, network: &Network) -> Vec<bool> {
        let ranks = ranks(&self.order);
        let stretch = |rule: &Link| {
            let path = ranked(rule, &ranks);
            let helper = path.iter().find(|&&rank| !network.is_visible[self.order[rank]])?;
            Some((*helper, *path.last()?, 1.0))
        };
        self.totals(network.rules.iter().filter_map(stretch)).iter().map(|&it| it > 0.5).collect()
    }

    /// For each rank, a guess at the logarithm of the number of states that come to it, and at that
    /// of the number of times that its part is counted. `sizes` are the variables' own logarithms.
    pub fn widths(&self, ties: &[Link], sizes: &[f64]) -> Vec<[f64; 2]> {
        let (ranks, mut stretches) = (ranks(&self.order), Vec::new());
        for tie in ties {
            let mut read = 0.0;
            for pair in ranked(tie, &ranks).windows(2) {
                read += sizes[self.order[pair[0]]];
                stretches.push((pair[0], pair[1], tie.bits.min(read)));
            }
        }
        let mut widths = Vec::<[f64; 2]>::new();
        for (rank, bits) in self.totals(stretches).into_iter().enumerate() {
            let [most, calls] = self.parents[rank]
                .map_or([0.0; 2], |at| [widths[at][0] + sizes[self.order[at]], widths[at][1]]);
            let bits = bits.min(most).max(0.0);
            widths.push([bits, if self.is_aside(rank) { bits } else { calls }]);
        }
        widths
    }
}
