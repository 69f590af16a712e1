//! Finds inequalities that contradict each other around a cycle, such as `x < y < z < x`.
//! They are the negative cycles of a graph, found by Bellman and Ford's relaxation.
//! Propagation would refute them too, but only one value at a time.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::row::{Infeasible, Row};
use crate::solver::engine::Var;
use crate::solver::model::Model;

pub(super) fn check(model: &Model, rows: &[Row]) -> Result<(), Infeasible> {
    let mut tightest = FxHashMap::<Vec<(i64, Var)>, i64>::default();
    let mut graph = DifferenceGraph::default();
    for (terms, total) in model.stop.until_due(rows).flat_map(Row::inequalities) {
        let opposite: Vec<_> = terms.iter().map(|&(a, x)| (-a, x)).collect();
        if tightest.get(&opposite).is_some_and(|&other| total < -other) {
            return Err(Infeasible);
        }
        graph.add(model, terms.clone(), total);
        tightest.entry(terms).and_modify(|other| *other = total.min(*other)).or_insert(total);
    }
    if graph.has_negative_cycle(model.tuning.cycle_steps) { Err(Infeasible) } else { Ok(()) }
}

/// Nodes are terms `a * x`. An edge from `u` to `v` of length `d` says `v <= u + d`.
#[derive(Default)]
struct DifferenceGraph {
    nodes: IndexSet<(i64, Var), FxBuildHasher>,
    edges: Vec<Vec<(usize, i128)>>,
}

impl DifferenceGraph {
    fn node(&mut self, term: (i64, Var)) -> usize {
        let index = self.nodes.insert_full(term).0;
        self.edges.resize_with(self.nodes.len(), Vec::new);
        index
    }

    /// Adds what `terms <= total` says about its two widest terms, with the rest at their least.
    fn add(&mut self, model: &Model, mut terms: Vec<(i64, Var)>, total: i64) {
        let ends = |&(a, x): &(i64, Var)| {
            let (min, max) = model.bounds(x.index());
            [min, max].map(|end| i128::from(a) * i128::from(end))
        };
        terms.sort_by_key(|term| std::cmp::Reverse(ends(term)[0].abs_diff(ends(term)[1])));
        let [(a, x), (b, y), ref rest @ ..] = terms[..] else { return };
        let length = rest.iter().try_fold(i128::from(total), |length, term| {
            length.checked_sub(ends(term)[0].min(ends(term)[1]))
        });
        // Short edges keep the length of every path within 128 bits.
        let Some(length) = length.filter(|length| length.unsigned_abs() < 1 << 90) else { return };
        let factor = super::row::gcd(a.into(), b.into());
        let (a, b, length) = (a / factor as i64, b / factor as i64, length.div_euclid(factor));
        for (from, to) in [((-b, y), (a, x)), ((-a, x), (b, y))] {
            let (from, to) = (self.node(from), self.node(to));
            self.edges[from].push((to, length));
        }
    }

    /// Bellman-Ford from all nodes at once. It follows each improvement depth first, so a cycle
    /// shows as a node that improves while it is still on the stack.
    fn has_negative_cycle(&self, max_steps: usize) -> bool {
        let mut distance = vec![0; self.edges.len()];
        let mut on_stack = vec![false; self.edges.len()];
        let mut steps = 0;
        // Sources first, so that a long chain is walked once and not once for each of its nodes.
        let mut has_inflow = vec![false; self.edges.len()];
        self.edges.iter().flatten().for_each(|&(to, _)| has_inflow[to] = true);
        let mut roots = VecDeque::new();
        for (node, &has_inflow) in has_inflow.iter().enumerate() {
            if has_inflow { roots.push_back(node) } else { roots.push_front(node) }
        }
        for root in roots {
            let mut stack = vec![(root, self.edges[root].iter())];
            on_stack[root] = true;
            while let Some((from, edges)) = stack.last_mut() {
                steps += 1;
                match edges.next() {
                    _ if steps > max_steps => return false,
                    Some(&(to, length)) if distance[*from] + length < distance[to] => {
                        distance[to] = distance[*from] + length;
                        if std::mem::replace(&mut on_stack[to], true) {
                            return true;
                        }
                        stack.push((to, self.edges[to].iter()));
                    }
                    Some(_) => {}
                    None => {
                        on_stack[*from] = false;
                        stack.pop();
                    }
                }
            }
        }
        false
    }
}
