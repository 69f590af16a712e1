//! The true nodes of a graph form at most one region.
//!
//! Tarjan's search for cut vertices, from a true node, over the nodes that are not false, shows
//! those that cannot be reached, which must be false, and those that alone join true nodes, which
//! must be true. The reason for either is the wall of false nodes round the smaller part.

use super::adjacency::{Adjacency, Visited, sides};
use crate::report::Error;
use crate::solver::constraints::frontier::{self, CLOSED, Walk};
use crate::solver::constraints::lists::same_length;
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Fingerprint, Priority, Propagator, Reader,
    Reading, Setup, Status, Tie, Var, Wake, Why,
};

/// The nodes that are at least 1 form at most one region.
#[derive(Clone, Debug)]
pub struct Connected {
    nodes: Vec<Atom>,
    graph: Adjacency,
}

impl Connected {
    /// The cells of a grid, joined side to side. The rows must all be as long.
    pub fn new(rows: Vec<Vec<Var>>) -> Result<Connected, Error> {
        let width = rows.first().map_or(0, Vec::len);
        for row in &rows {
            same_length(("the first row", width), ("another", row.len()))?;
        }
        Connected::graph(rows.concat(), &sides(rows.len(), width))
    }

    /// Each edge is the places of two of the `nodes`, from 0.
    pub fn graph(nodes: Vec<Var>, edges: &[[usize; 2]]) -> Result<Connected, Error> {
        let graph = Adjacency::new(nodes.len(), edges)?;
        Ok(Connected { nodes: nodes.iter().map(|x| x.at_least(1)).collect(), graph })
    }
}

impl Constraint for Connected {
    fn scope(&self) -> Vec<Var> {
        self.nodes.iter().map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let is_on = |node: usize| values.satisfies(self.nodes[node]);
        let on = Vec::from_iter((0..self.nodes.len()).filter(|&node| is_on(node)));
        let mut region = Visited::new(&self.graph);
        on.iter().take(1).for_each(|&start| region.flood(&self.graph, start, |_, to, _| is_on(to)));
        region.nodes.len() == on.len()
    }

    fn post(&self, setup: &mut Setup<'_>) {
        self.post_as(Priority::Costly, setup);
    }

    /// The residue is which true nodes of the frontier are joined already.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (atoms, count) = (self.nodes.clone(), self.nodes.len());
        let is_on = move |node: usize, value| atoms[node].about_value(atoms[node].var(), value);
        let may_be_on = |node: &usize| reading.value(*node).is_none_or(|value| is_on(*node, value));
        let links =
            |node| self.graph.links(node).filter(move |it| may_be_on(&node) && may_be_on(&it.0));
        let edges = Vec::from_iter((0..count).map(|node| links(node).map(|it| it.1).collect()));
        let (walk, mut touched) = (Walk::new(reading, &edges), vec![Vec::new(); count]);
        for &node in &walk.places {
            let earlier = links(node).map(|it| it.0).filter(|&other| !touched[other].is_empty());
            touched[node] = [node].into_iter().chain(earlier).collect();
        }
        walk.reader(reading, &touched, move |visit, value, bytes| {
            if is_on(visit.place, value) {
                if bytes[CLOSED] != 0 {
                    return false;
                }
                let own = usize::from(visit.slots[0]);
                bytes[own] = visit.slots[0];
                for &other in &visit.slots[1..] {
                    if let group @ 1.. = bytes[usize::from(other)] {
                        frontier::join_groups(bytes, bytes[own], group);
                    }
                }
            }
            // A region that leaves the frontier must be the only one.
            visit.leaving.iter().all(|&slot| {
                !frontier::leave_group(bytes, slot) || {
                    let is_alone = bytes.iter().all(|&byte| byte == 0);
                    bytes[CLOSED] = 1;
                    is_alone
                }
            })
        })
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        self.graph.edges.iter().map(|&ends| Tie::new(ends, 2.5)).collect()
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("connected");
        self.graph.identify(fingerprint);
        fingerprint.atoms(&self.nodes);
    }
}

impl Connected {
    pub(crate) fn nodes(&self) -> &[Atom] {
        &self.nodes
    }

    pub(crate) fn edges(&self) -> &[[usize; 2]] {
        &self.graph.edges
    }

    pub(super) fn post_as(&self, priority: Priority, setup: &mut Setup<'_>) {
        let (number, stack, region) = (Vec::new(), Vec::new(), Visited::new(&self.graph));
        setup.add(
            Traversal { of: self.clone(), priority, number, stack, region },
            Wake::Bounds,
            &self.scope(),
        );
    }
}

struct Traversal {
    of: Connected,
    priority: Priority,
    /// The order in which the nodes were reached, from 1; or else `UNSEEN` or `WALL`.
    number: Vec<u32>,
    stack: Vec<Visit>,
    region: Visited,
}

const UNSEEN: u32 = 0;
const WALL: u32 = u32::MAX;

struct Visit {
    node: usize,
    next_neighbour: usize,
    /// The earliest number that the subtree touches, and whether it holds a true node.
    lowest: u32,
    holds_true: bool,
}

impl Propagator for Traversal {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Traversal { of: Connected { nodes, graph }, number, stack, .. } = self;
        let Some(root) = nodes.iter().position(|&atom| domains.is_true(atom)) else {
            return Ok(Status::Fixpoint);
        };
        number.clear();
        number.extend(nodes.iter().map(|&atom| if domains.is_false(atom) { WALL } else { UNSEEN }));
        stack.clear();
        number[root] = 1;
        let mut visit = Visit { node: root, next_neighbour: 0, lowest: 1, holds_true: true };
        let mut visited = 1;
        loop {
            let mut onward = graph.neighbours_from(visit.node, visit.next_neighbour);
            let child = onward.find(|&node| {
                visit.next_neighbour += 1;
                // An unseen node's number wraps round, and so counts for nothing.
                visit.lowest = (visit.lowest - 1).min(number[node].wrapping_sub(1)) + 1;
                number[node] == UNSEEN
            });
            if let Some(node) = child {
                visited += 1;
                number[node] = visited;
                let holds_true = domains.is_true(nodes[node]);
                let child = Visit { node, next_neighbour: 0, lowest: visited, holds_true };
                stack.push(std::mem::replace(&mut visit, child));
                continue;
            }
            let Some(parent) = stack.pop() else { break };
            let child = std::mem::replace(&mut visit, parent);
            if child.holds_true && child.lowest >= number[visit.node] {
                domains.enforce(nodes[visit.node], |why| why.later(2 * visit.node as u32 + 1))?;
            }
            visit.lowest = visit.lowest.min(child.lowest);
            visit.holds_true |= child.holds_true;
        }
        domains.spend(6 * visited as usize);
        for node in (0..nodes.len()).filter(|&node| number[node] == UNSEEN) {
            domains.enforce(!nodes[node], |why| why.later(2 * node as u32))?;
        }
        Ok(Status::Fixpoint)
    }

    /// The hint is twice the node, plus one if it was made true.
    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        let Traversal { of: Connected { nodes, graph }, region, .. } = self;
        let (node, is_cut) = (hint as usize / 2, hint % 2 == 1);
        let is_open = |other: usize| other != node && !why.is_true(!nodes[other]);
        let is_on = |&other: &usize| other != node && why.is_true(nodes[other]);
        let starts = if is_cut {
            Vec::from_iter(graph.neighbours(node).filter(|&other| is_open(other)))
        } else {
            vec![node]
        };
        // The sides take turns with a growing allowance, so that the cost is that of the smaller.
        let allowances = std::iter::successors(Some(8usize), |size| size.checked_mul(4));
        let mut tries = allowances.flat_map(|size| starts.iter().map(move |&start| (start, size)));
        let witnesses = tries.find_map(|(start, mut size)| {
            region.clear();
            region.add(start);
            let goes_on = |_| size.checked_sub(1).map(|left| size = left).is_some();
            if !region.spread(graph, |_, to, _| is_open(to), goes_on) {
                return None;
            }
            let inside =
                if is_cut { nodes[region.nodes.iter().copied().find(is_on)?] } else { Atom::TRUE };
            let nearby = (1..nodes.len()).flat_map(|by| [node.wrapping_sub(by), node + by]);
            let mut others = nearby.filter(|&other| other < nodes.len() && !region.has(other));
            Some([inside, nodes[others.find(is_on)?]])
        });
        why.all(witnesses.expect("some true node lay beyond the wall"));
        why.all(region.exits(graph).filter(|exit| exit.1 != node).map(|exit| !nodes[exit.1]));
    }

    fn priority(&self) -> Priority {
        self.priority
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let width = case.size(0..=4);
        Connected::new((0..case.size(0..=3)).map(|_| case.vars(width..=width, 0..=1)).collect())
            .unwrap()
    });
    crate::solver::testkit::check(|case| {
        let edges = super::adjacency::random_edges(case, 7, 10);
        Connected::graph(case.vars(7..=7, 0..=1), &edges).unwrap()
    });
}
