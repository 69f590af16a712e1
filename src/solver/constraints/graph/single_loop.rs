//! The used edges of a graph form one closed loop.
//!
//! Every node has no edge or two. The ends of each path know each other, as in Knuth's SIMPATH, and
//! the edge that would close a path is ruled out while any other edge is in use. The reason is the
//! path and the earliest such edge. Optionally, the used edges must also be able to meet.

use super::adjacency::{Adjacency, Visited};
use super::connected::Connected;
use crate::report::Error;
use crate::solver::constraints::frontier::{self, CLOSED, Walk};
use crate::solver::constraints::linear::Linear;
use crate::solver::constraints::lists::same_length;
use crate::solver::engine::{
    Assignment, Atom, Cell, Conflict, Constraint, Domains, Fingerprint, Priority, Propagator,
    Reader, Reading, Relation, Setup, Status, Tie, Var, Wake, Why,
};

/// The edges whose variables are 1 form exactly one cycle, and the others' are 0. It need not visit
/// every node.
#[derive(Clone, Debug)]
pub struct Loop {
    graph: Adjacency,
    used: Vec<Var>,
}

impl Loop {
    /// Each edge is two nodes, which may be any numbers, and has a variable in `used`.
    pub fn new(edges: &[[usize; 2]], used: Vec<Var>) -> Result<Loop, Error> {
        same_length(("the edges", edges.len()), ("their conditions", used.len()))?;
        Ok(Loop { graph: Adjacency::of_edges(edges), used })
    }

    /// The ends of each edge, numbered from 0, and its variable.
    pub(crate) fn edges(&self) -> impl Iterator<Item = ([usize; 2], Var)> + '_ {
        self.graph.edges.iter().copied().zip(self.used.iter().copied())
    }

    fn is_on(&self, edge: usize) -> Atom {
        self.used[edge].at_least(1)
    }

    /// Its edges as nodes, joined where they meet. `None` if that would be a far larger graph.
    fn line_graph(&self) -> Option<Vec<[usize; 2]>> {
        let mut pairs = Vec::new();
        for node in 0..self.graph.len() {
            for (at, (_, edge)) in self.graph.links(node).enumerate() {
                pairs.extend(self.graph.links(node).take(at).map(|other| [edge, other.1]));
                if pairs.len() > 10 * self.used.len() {
                    return None;
                }
            }
        }
        Some(pairs)
    }

    /// Gives a node no edge or two.
    fn post_degree(&self, node: usize, setup: &mut Setup<'_>) {
        let edges = Vec::from_iter(self.graph.links(node).map(|link| link.1));
        // Clauses for each three edges are quicker than a sum, while they are few.
        if edges.len() > setup.threshold(4) {
            let terms = edges.iter().map(|&edge| (1, self.used[edge]));
            let is_visited = setup.new_var(0, 1);
            return Linear::new(terms.chain([(-2, is_visited)]), Relation::Equal, 0).post(setup);
        }
        let on = |at: usize| self.is_on(edges[at]);
        for a in 0..edges.len() {
            setup.clause((0..edges.len()).map(|at| if at == a { !on(at) } else { on(at) }));
            (0..a).for_each(|b| (0..b).for_each(|c| setup.clause([!on(a), !on(b), !on(c)])));
        }
    }
}

impl Constraint for Loop {
    fn scope(&self) -> Vec<Var> {
        self.used.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let used = values.values(&self.used);
        let Some(first) = used.iter().position(|&value| value == 1) else { return false };
        let mut reached = Visited::new(&self.graph);
        reached.flood(&self.graph, self.graph.edges[first][0], |_, _, edge| used[edge] == 1);
        let degree = |node| self.graph.links(node).map(|link| used[link.1]).sum::<i64>();
        used.iter().all(|value| (0..=1).contains(value))
            && (0..self.graph.len()).all(|node| degree(node) == 2 * i64::from(reached.has(node)))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        self.used.iter().for_each(|&x| setup.restrict(x, &(0..=1).into()));
        setup.clause((0..self.used.len()).map(|edge| self.is_on(edge)));
        (0..self.graph.len()).for_each(|node| self.post_degree(node, setup));
        if let Some(Ok(edges)) =
            self.line_graph().map(|it| Connected::graph(self.used.clone(), &it))
        {
            edges.post_as(Priority::Optional, setup);
        }
        let paths = Paths {
            of: self.clone(),
            mates: (0..self.graph.len() as u64).map(|node| setup.new_cell(node)).collect(),
            order: (0..self.used.len()).collect(),
            ranks: (0..self.used.len()).collect(),
            joined: setup.new_cell(0),
            path: Visited::new(&self.graph),
            changed: Vec::new(),
        };
        setup.add(paths, Wake::Min, &self.used).tracking(&self.used);
    }

    /// The residue is which nodes of the frontier are the two ends of a path.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let ends = self.graph.ends();
        Walk::new(reading, &ends).reader(reading, &ends, |visit, value, bytes| {
            let slots = [visit.slots[0], visit.slots[1]];
            (value == 0 || value == 1 && frontier::extend_paths(bytes, slots))
                && frontier::leave_paths(bytes, &visit.leaving)
                && (!visit.is_last || bytes[CLOSED] == 1)
        })
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        self.graph.ties(3.0)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("loop");
        self.graph.identify(fingerprint);
    }
}

struct Paths {
    of: Loop,
    /// For the end of a path, its other end; for a node with no edge, itself; or else `INSIDE`.
    mates: Vec<Cell>,
    /// The edges, with those that are part of a path first; and the place of each in that order.
    order: Vec<usize>,
    ranks: Vec<usize>,
    joined: Cell,
    path: Visited,
    changed: Vec<usize>,
}

const INSIDE: u64 = u64::MAX;

impl Paths {
    /// Makes a used edge part of a path.
    fn join(&mut self, edge: usize, domains: &mut Domains) -> Result<(), Conflict> {
        let (ends, joined) = (self.of.graph.edges[edge], domains.get(self.joined) as usize);
        let mates = ends.map(|end| domains.get(self.mates[end]));
        // A third edge at a node is for the degree's constraint to refuse.
        if self.ranks[edge] < joined || mates.contains(&INSIDE) {
            return Ok(());
        }
        let (rank, displaced) = (self.ranks[edge], self.order[joined]);
        self.order.swap(rank, joined);
        self.ranks.swap(edge, displaced);
        domains.set(self.joined, joined as u64 + 1);
        ends.iter().for_each(|&end| domains.set(self.mates[end], INSIDE));
        let [a, b] = mates.map(|mate| mate as usize);
        if a == ends[1] || ends[0] == ends[1] {
            return self.close(a, domains);
        }
        domains.set(self.mates[a], b as u64);
        domains.set(self.mates[b], a as u64);
        let closing = self.of.graph.links(a).find(|&(to, other)| {
            to == b && self.ranks[other] > joined && !domains.is_false(self.of.is_on(other))
        });
        if let Some((_, closing)) = closing
            && let Some(stray) = self.stray_edge(a, domains)
        {
            domains
                .enforce(!self.of.is_on(closing), |why| self.cite_path(joined + 1, stray, why))?;
        }
        Ok(())
    }

    /// Finds the path of a node, and returns the earliest joined edge that is not on it.
    fn stray_edge(&mut self, node: usize, domains: &mut Domains) -> Option<usize> {
        let (graph, joined) = (&self.of.graph, domains.get(self.joined) as usize);
        self.path.flood(graph, node, |_, _, edge| self.ranks[edge] < joined);
        domains.spend(6 * self.path.nodes.len());
        self.order[..joined].iter().copied().find(|&edge| !self.path.has(graph.edges[edge][0]))
    }

    fn cite_path(&self, joined: usize, stray: usize, why: &mut Why<'_>) {
        for &node in &self.path.nodes {
            let links =
                self.of.graph.links(node).filter(|it| it.0 >= node && self.ranks[it.1] < joined);
            why.all(links.map(|link| self.of.is_on(link.1)));
        }
        why.add(self.of.is_on(stray));
    }

    /// The loop through a node is complete, so no other edge is used.
    fn close(&mut self, node: usize, domains: &mut Domains) -> Result<(), Conflict> {
        let joined = domains.get(self.joined) as usize;
        let rest = |paths: &Paths| Vec::from(&paths.order[joined..]).into_iter();
        let is_used = |&edge: &usize| domains.is_true(self.of.is_on(edge));
        let unjoined = rest(self).find(is_used);
        if let Some(stray) = self.stray_edge(node, domains).or(unjoined) {
            return Err(domains.fail(|why| self.cite_path(joined, stray, why)));
        }
        rest(self).try_for_each(|edge| domains.enforce(!self.of.is_on(edge), |why| why.later(0)))
    }
}

impl Propagator for Paths {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        domains.take_changes(&mut self.changed);
        for at in 0..self.changed.len() {
            if domains.is_true(self.of.is_on(self.changed[at])) {
                self.join(self.changed[at], domains)?;
            }
        }
        Ok(Status::Again)
    }

    /// Only a complete loop puts its reason off, and it is then all the edges in use.
    fn explain(&mut self, _: u32, _: Atom, why: &mut Why<'_>) {
        for atom in (0..self.of.used.len()).map(|edge| self.of.is_on(edge)) {
            why.all(why.is_true(atom).then_some(atom));
        }
    }
}

#[test]
fn agrees_with_its_definition() {
    for edges in [super::sides(2, 4), super::sides(3, 3)] {
        let count = edges.len();
        crate::solver::testkit::check(|case| {
            Loop::new(&edges, case.vars(count..=count, 0..=1)).unwrap()
        });
    }
    crate::solver::testkit::check(|case| {
        let edges = super::adjacency::random_edges(case, 5, 9);
        Loop::new(&edges, case.vars(edges.len()..=edges.len(), 0..=1)).unwrap()
    });
}
