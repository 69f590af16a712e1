//! Subtour elimination (Dantzig, Fulkerson and Johnson, 1954). Sets of nodes that too little leaves
//! are found among the cuts of Stoer and Wagner's minimum-cut algorithm.

use std::collections::BinaryHeap;

use crate::solver::relaxation::row::{Form, Row};

/// The arcs of a circuit, each with whether it is used. An arc to itself leaves a node out.
pub(crate) struct Network {
    pub nodes: usize,
    pub arcs: Vec<([usize; 2], Form)>,
}

impl Network {
    /// Adds cuts, and returns the steps taken.
    pub fn separate(&self, values: &[f64], bounds: &[[i64; 2]], cuts: &mut Vec<Row>) -> usize {
        let (mut edges, mut skips) = (vec![Vec::new(); self.nodes], vec![0.0; self.nodes]);
        for &([from, to], ref used) in &self.arcs {
            match used.value(values) {
                flow if from == to => skips[from] = flow,
                flow @ 1e-6.. => {
                    edges[from].push((to, flow));
                    edges[to].push((from, flow));
                }
                _ => {}
            }
        }
        let mut groups = Vec::from_iter((0..self.nodes).map(|node| vec![node]));
        let (mut owners, mut steps) = (Vec::from_iter(0..self.nodes), 2 * self.arcs.len());
        let mut left = Vec::from_iter((0..self.nodes).filter(|&node| !edges[node].is_empty()));
        while left.len() > 1 {
            let mut pulls = vec![0.0f64; self.nodes];
            let mut heap = BinaryHeap::from_iter(left.iter().map(|&group| (0, group)));
            let (mut last, mut flow) = ([0; 2], 0.0);
            while let Some((_, group)) = heap.pop() {
                let pull = std::mem::replace(&mut pulls[group], -1.0);
                if pull < 0.0 {
                    continue;
                }
                (last, flow) = ([last[1], group], pull);
                steps += 20 + 10 * edges[group].len();
                for &(node, flow) in &edges[group] {
                    if pulls[owners[node]] >= 0.0 {
                        pulls[owners[node]] += flow;
                        heap.push((pulls[owners[node]].to_bits(), owners[node]));
                    }
                }
            }
            let [kept, merged] = last;
            let surest = |is_inside: bool| {
                let side = (0..self.nodes).filter(|&node| (owners[node] == merged) == is_inside);
                side.min_by(|&a, &b| f64::total_cmp(&skips[a], &skips[b])).unwrap_or(0)
            };
            let pair = [surest(true), surest(false)];
            if flow / 2.0 + skips[pair[0]] + skips[pair[1]] < 0.99 {
                let is_small = 2 * groups[merged].len() <= self.nodes;
                cuts.extend(self.cut(|node| (owners[node] == merged) == is_small, pair, bounds));
                steps += 2 * self.arcs.len();
            }
            let (nodes, more) =
                (std::mem::take(&mut groups[merged]), std::mem::take(&mut edges[merged]));
            nodes.iter().for_each(|&node| owners[node] = kept);
            groups[kept].extend(nodes);
            edges[kept].extend(more);
            edges[kept].retain(|edge| owners[edge.0] != kept);
            left.retain(|&group| group != merged);
        }
        steps
    }

    /// Some successor lies outside a set, unless one of a pair of nodes on its two sides is left out.
    fn cut(
        &self,
        is_in: impl Fn(usize) -> bool,
        pair: [usize; 2],
        bounds: &[[i64; 2]],
    ) -> Option<Row> {
        let mut sum = Form::default();
        for &([from, to], ref used) in &self.arcs {
            let times =
                i64::from(is_in(from) && is_in(to)) - i64::from(from == to && pair.contains(&to));
            if times != 0 {
                sum = sum.plus(times, used);
            }
        }
        let size = (0..self.nodes).filter(|&node| is_in(node)).count() as i64;
        Row::new(sum, [None, Some(size - 1)], bounds)
    }
}
