//! The used edges of a graph close no cycle.
//!
//! Each tree knows its nodes. When an edge joins two, the other edges between them are ruled out,
//! at the cost of a look at the smaller. The reason is the path between such an edge's ends.

use super::adjacency::{Adjacency, Visited};
use crate::report::Error;
use crate::solver::constraints::frontier::{self, Walk};
use crate::solver::constraints::lists::same_length;
use crate::solver::engine::{
    Assignment, Atom, Cell, Conflict, Constraint, Domains, Fingerprint, Propagator, Reader,
    Reading, Setup, Status, Tie, Var, Wake, Why,
};

/// The edges whose variables are at least 1 close no cycle.
#[derive(Clone, Debug)]
pub struct Forest {
    graph: Adjacency,
    used: Vec<Atom>,
}

impl Forest {
    /// Each edge is two nodes, which may be any numbers, and has a variable in `used`.
    pub fn new(edges: &[[usize; 2]], used: Vec<Var>) -> Result<Forest, Error> {
        same_length(("the edges", edges.len()), ("their conditions", used.len()))?;
        let used = used.iter().map(|x| x.at_least(1)).collect();
        Ok(Forest { graph: Adjacency::of_edges(edges), used })
    }
}

impl Constraint for Forest {
    fn scope(&self) -> Vec<Var> {
        self.used.iter().map(|atom| atom.var()).collect()
    }

    /// A forest has one edge fewer than it has nodes, for each of its trees.
    fn holds(&self, values: &Assignment) -> bool {
        let (mut tree, mut is_seen) = (Visited::new(&self.graph), vec![false; self.graph.len()]);
        let mut edges = 0;
        for node in 0..self.graph.len() {
            if !is_seen[node] {
                tree.flood(&self.graph, node, |_, _, edge| values.satisfies(self.used[edge]));
                tree.nodes.iter().for_each(|&node| is_seen[node] = true);
                edges += tree.nodes.len() - 1;
            }
        }
        edges == self.used.iter().filter(|&&atom| values.satisfies(atom)).count()
    }

    fn post(&self, setup: &mut Setup<'_>) {
        for (ends, &is_used) in self.graph.edges.iter().zip(&self.used) {
            if ends[0] == ends[1] {
                setup.clause([!is_used]);
            }
        }
        let nodes =
            (0..self.graph.len() as u64).map(|node| [node, node, 1].map(|it| setup.new_cell(it)));
        let trees = Trees {
            nodes: nodes.collect(),
            of: self.clone(),
            changed: Vec::new(),
            reached: Visited::new(&self.graph),
            steps: vec![(0, 0); self.graph.len()],
        };
        setup.add(trees, Wake::Bounds, &self.scope()).tracking(&self.scope());
    }

    /// The residue is which nodes of the frontier are in one tree.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (used, ends) = (self.used.clone(), self.graph.ends());
        Walk::new(reading, &ends).reader(reading, &ends, move |visit, value, bytes| {
            let [a, b] = [visit.slots[0], visit.slots[1]].map(|slot| {
                let tree = &mut bytes[usize::from(slot)];
                *tree = if *tree == 0 { slot } else { *tree };
                *tree
            });
            let is_used = used[visit.place].about_value(used[visit.place].var(), value);
            if is_used {
                frontier::join_groups(bytes, a, b);
            }
            visit.leaving.iter().for_each(|&slot| _ = frontier::leave_group(bytes, slot));
            !is_used || a != b
        })
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        self.graph.ties(3.0)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("forest");
        self.graph.identify(fingerprint);
        fingerprint.atoms(&self.used);
    }
}

struct Trees {
    of: Forest,
    /// A node's `ROOT`, the `NEXT` in a ring of its tree's nodes, and for a root its tree's `SIZE`.
    nodes: Vec<[Cell; 3]>,
    changed: Vec<usize>,
    /// For a reason: the node and the edge by which each node was reached.
    reached: Visited,
    steps: Vec<(usize, usize)>,
}

const ROOT: usize = 0;
const NEXT: usize = 1;
const SIZE: usize = 2;

impl Propagator for Trees {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Trees { of: Forest { graph, used }, nodes, changed, .. } = self;
        let get =
            |domains: &Domains, node: usize, part: usize| domains.get(nodes[node][part]) as usize;
        domains.take_changes(changed);
        for &edge in changed.iter() {
            let [mut small, mut large] = graph.edges[edge].map(|end| get(domains, end, ROOT));
            if small == large || !domains.is_true(used[edge]) {
                continue;
            } else if get(domains, small, SIZE) > get(domains, large, SIZE) {
                (small, large) = (large, small);
            }
            let (size, mut node) = (get(domains, small, SIZE), small);
            for _ in 0..size {
                for (to, other) in graph.links(node).filter(|link| link.1 != edge) {
                    if get(domains, to, ROOT) == large {
                        domains.enforce(!used[other], |why| why.later(other as u32))?;
                    }
                }
                node = get(domains, node, NEXT);
            }
            for _ in 0..size {
                domains.set(nodes[node][ROOT], large as u64);
                node = get(domains, node, NEXT);
            }
            let nexts = [small, large].map(|root| get(domains, root, NEXT) as u64);
            domains.set(nodes[small][NEXT], nexts[1]);
            domains.set(nodes[large][NEXT], nexts[0]);
            domains.set(nodes[large][SIZE], (size + get(domains, large, SIZE)) as u64);
            domains.spend(8 * size);
        }
        Ok(Status::Again)
    }

    /// The hint is the edge that would close a cycle.
    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        let Trees { of: Forest { graph, used }, reached, steps, .. } = self;
        let [start, mut node] = graph.edges[hint as usize];
        reached.clear();
        reached.add(start);
        let may_step = |from: usize, to: usize, edge: usize| {
            steps[to] = (from, edge);
            edge != hint as usize && why.is_true(used[edge])
        };
        reached.spread(graph, may_step, |to| to != node);
        while node != start {
            why.add(used[steps[node].1]);
            node = steps[node].0;
        }
    }
}

#[test]
fn agrees_with_its_definition() {
    let grid = super::sides(2, 4);
    crate::solver::testkit::check(|case| Forest::new(&grid, case.vars(10..=10, 0..=1)).unwrap());
    crate::solver::testkit::check(|case| {
        let edges = super::adjacency::random_edges(case, 6, 8);
        Forest::new(&edges, case.vars(edges.len()..=edges.len(), 0..=1)).unwrap()
    });
}
