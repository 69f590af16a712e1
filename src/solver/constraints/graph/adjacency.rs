//! An undirected graph, and breadth-first search in it.

use std::sync::Arc;

use crate::report::Error;
use crate::solver::engine::Fingerprint;
use crate::solver::engine::Tie;

/// The edges between the cells of a grid that share a side. The cells are numbered row by row.
pub fn sides(height: usize, width: usize) -> Vec<[usize; 2]> {
    let across = (0..height * width).filter(|cell| cell % width + 1 < width).map(|at| [at, at + 1]);
    across.chain((width..height * width).map(|at| [at - width, at])).collect()
}

/// Cloning is cheap.
#[derive(Clone, Debug)]
pub(super) struct Adjacency {
    pub edges: Arc<[[usize; 2]]>,
    /// `links[starts[node]..starts[node + 1]]` are its edges, each after the node that it leads to.
    links: Arc<[[u32; 2]]>,
    starts: Arc<[u32]>,
}

impl Adjacency {
    pub fn new(nodes: usize, edges: &[[usize; 2]]) -> Result<Adjacency, Error> {
        if let Some(edge) = edges.iter().find(|edge| edge[0].max(edge[1]) >= nodes) {
            return Err(Error::Invalid(format!("the edge {edge:?} does not join two nodes")));
        }
        let mut starts = vec![0; nodes + 1];
        edges.iter().flatten().for_each(|&node| starts[node] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut links = vec![[0; 2]; 2 * edges.len()];
        for (edge, &[a, b]) in edges.iter().enumerate().rev() {
            for (from, to) in [(a, b), (b, a)] {
                starts[from] -= 1;
                links[starts[from] as usize] = [to as u32, edge as u32];
            }
        }
        Ok(Adjacency { edges: edges.into(), links: links.into(), starts: starts.into() })
    }

    pub fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.numbers(self.edges.iter().flatten().map(|&node| node as i64));
    }

    /// The graph of just these edges, with its nodes numbered afresh.
    pub fn of_edges(edges: &[[usize; 2]]) -> Adjacency {
        let mut nodes = Vec::from(edges.as_flattened());
        nodes.sort_unstable();
        nodes.dedup();
        let renumbered = |edge: &[usize; 2]| edge.map(|end| nodes.partition_point(|&it| it < end));
        let edges = Vec::from_iter(edges.iter().map(renumbered));
        Adjacency::new(nodes.len(), &edges).expect("every end has a number")
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The two nodes of each edge.
    pub fn ends(&self) -> Vec<Vec<usize>> {
        self.edges.iter().map(Vec::from).collect()
    }

    /// For a constraint with a place for each edge: each node ties its edges.
    pub fn ties(&self, residues: f64) -> Vec<Tie> {
        (0..self.len()).map(|node| Tie::new(self.links(node).map(|it| it.1), residues)).collect()
    }

    /// Each neighbour, and the edge to it.
    #[inline]
    pub fn links(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        let links = &self.links[self.starts[node] as usize..self.starts[node + 1] as usize];
        links.iter().map(|&[to, edge]| (to as usize, edge as usize))
    }

    #[inline]
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbours_from(node, 0)
    }

    /// All but the first few.
    #[inline]
    pub fn neighbours_from(&self, node: usize, skipped: usize) -> impl Iterator<Item = usize> + '_ {
        let links =
            &self.links[self.starts[node] as usize + skipped..self.starts[node + 1] as usize];
        links.iter().map(|link| link[0] as usize)
    }
}

/// A set of nodes in the order that they were added. Clearing it costs no more than filling it did.
pub(super) struct Visited {
    pub nodes: Vec<usize>,
    has: Vec<bool>,
}

impl Visited {
    pub fn new(graph: &Adjacency) -> Visited {
        Visited { nodes: Vec::new(), has: vec![false; graph.len()] }
    }

    pub fn clear(&mut self) {
        self.nodes.drain(..).for_each(|node| self.has[node] = false);
    }

    #[inline]
    pub fn has(&self, node: usize) -> bool {
        self.has[node]
    }

    /// Says whether the node is new.
    #[inline]
    pub fn add(&mut self, node: usize) -> bool {
        let is_new = !std::mem::replace(&mut self.has[node], true);
        if is_new {
            self.nodes.push(node);
        }
        is_new
    }

    /// Becomes the nodes that `start` reaches by steps for which `may_step(from, to, edge)` holds.
    #[inline]
    pub fn flood(
        &mut self,
        graph: &Adjacency,
        start: usize,
        may_step: impl FnMut(usize, usize, usize) -> bool,
    ) {
        self.clear();
        self.add(start);
        self.spread(graph, may_step, |_| true);
    }

    /// Spreads from all its nodes, for as long as `goes_on` holds of each next one. Says whether it
    /// came to the end.
    #[inline]
    pub fn spread(
        &mut self,
        graph: &Adjacency,
        mut may_step: impl FnMut(usize, usize, usize) -> bool,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> bool {
        let mut next = 0;
        while let Some(&from) = self.nodes.get(next) {
            next += 1;
            for (to, edge) in graph.links(from) {
                if !self.has[to] && may_step(from, to, edge) && self.add(to) && !goes_on(to) {
                    return false;
                }
            }
        }
        true
    }

    /// Each step that leads out of the set.
    pub fn exits<'a>(&'a self, graph: &'a Adjacency) -> impl Iterator<Item = (usize, usize)> + 'a {
        let steps = |&from: &usize| graph.neighbours(from).map(move |to| (from, to));
        self.nodes.iter().flat_map(steps).filter(|step| !self.has[step.1])
    }
}

/// A few random edges among these nodes, which may repeat, or join a node to itself.
#[cfg(test)]
pub(super) fn random_edges(
    case: &mut crate::solver::testkit::Case,
    nodes: usize,
    most: usize,
) -> Vec<[usize; 2]> {
    (0..case.size(0..=most)).map(|_| [0; 2].map(|_| case.size(0..=nodes - 1))).collect()
}
