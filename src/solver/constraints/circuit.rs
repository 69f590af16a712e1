//! Successors that form one cycle through every node.
//!
//! They are all different, and no chain of fixed successors may close early. Optionally, every node
//! must also be able to reach the first, and be reached from it.

use super::all_different::AllDifferent;
use super::lists::{indices, position};
use super::successors;
use crate::solver::engine::{
    Assignment, Cell, Conflict, Constraint, Domains, Priority, Propagator, Reader, Reading, Setup,
    Status, Structure, Tie, Var, Wake,
};

/// Following `next` from any index makes one cycle through them all.
#[derive(Clone, Debug)]
pub struct Circuit {
    next: Vec<Var>,
    first: i64,
}

impl Circuit {
    /// The indices of `next`, which are also its values, start at `first`.
    pub fn new(next: Vec<Var>, first: i64) -> Circuit {
        Circuit { next, first }
    }
}

impl Constraint for Circuit {
    fn scope(&self) -> Vec<Var> {
        self.next.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let count = self.next.len();
        let step = |&node: &usize| position(values.value(self.next[node]), self.first, count);
        count == 0
            || std::iter::successors(Some(0), step).skip(1).take(count).position(|node| node == 0)
                == Some(count - 1)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let (count, nodes) = (self.next.len(), indices(self.first, self.next.len()));
        for (x, own) in self.next.iter().zip(nodes.iter()) {
            setup.restrict(*x, &nodes);
            if count > 1 {
                setup.clause([x.differs(own)]);
            }
        }
        AllDifferent::new(self.next.iter().copied()).post(setup);
        let chains = (0..count as u64)
            .map(|node| [node, node, 1].map(|value| setup.new_cell(value)))
            .collect();
        let joined = setup.new_cell(0);
        setup.add(
            Chains { circuit: self.clone(), chains, order: (0..count).collect(), joined },
            Wake::Fixed,
            &self.next,
        );
        if count > 3 {
            setup.add(
                Reach { circuit: self.clone(), arcs: Vec::new(), earlier: Vec::new() },
                Wake::Domain,
                &self.next,
            );
        }
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Circuit(&self.next, self.first)
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        successors::reader(self.first, false, reading)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        successors::ties(self.first, reading)
    }
}

struct Chains {
    circuit: Circuit,
    /// For the last node of a chain, its `HEAD`. For the first, its `TAIL` and `LENGTH`.
    chains: Vec<[Cell; 3]>,
    /// The nodes that have been joined to their successors come first.
    order: Vec<usize>,
    joined: Cell,
}

const HEAD: usize = 0;
const TAIL: usize = 1;
const LENGTH: usize = 2;

impl Propagator for Chains {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Circuit { next, first } = &self.circuit;
        for at in domains.get(self.joined) as usize..next.len() {
            let node = self.order[at];
            let Some(value) = domains.value(next[node]) else { continue };
            let (successor, joined) = ((value - first) as usize, domains.get(self.joined));
            let (head, length) = (
                domains.get(self.chains[node][HEAD]) as usize,
                domains.get(self.chains[successor][LENGTH]),
            );
            if length == 0 {
                // Two nodes have this successor, which all-different is about to notice.
                continue;
            }
            self.order.swap(at, joined as usize);
            domains.set(self.joined, joined + 1);
            let (tail, total) = (
                domains.get(self.chains[successor][TAIL]) as usize,
                domains.get(self.chains[head][LENGTH]) + length,
            );
            domains.set(self.chains[tail][HEAD], head as u64);
            domains.set(self.chains[head][TAIL], tail as u64);
            domains.set(self.chains[head][LENGTH], total);
            domains.set(self.chains[successor][LENGTH], 0);
            if head != successor && total < next.len() as u64 {
                domains.remove(next[tail], first + head as i64, |why| {
                    let mut node = head;
                    while node != tail {
                        why.bounds(next[node]);
                        node = (why.min(next[node]) - first) as usize;
                    }
                })?;
            }
        }
        Ok(Status::Again)
    }
}

struct Reach {
    circuit: Circuit,
    /// The successors of each node, in words of 64.
    arcs: Vec<u64>,
    /// Likewise, the nodes that were visited before each.
    earlier: Vec<u64>,
}

impl Propagator for Reach {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Circuit { next, first } = &self.circuit;
        let (count, words) = (next.len(), next.len().div_ceil(64));
        self.arcs.clear();
        self.arcs.extend(
            next.iter()
                .flat_map(|&x| (0..words).map(move |word| (x, word)))
                .map(|(x, word)| domains.window(x, first + 64 * word as i64)),
        );
        domains.spend(8 * self.arcs.len());
        // The first subtree of a depth-first search that has no arc to an earlier node is a set that
        // the circuit could never leave. A finished node's arcs are added to its parent's.
        let (mut visited, mut stack) = (vec![0u64; words], vec![0]);
        self.earlier.resize(count * words, 0);
        visited[0] = 1;
        while let Some(&node) = stack.last() {
            let (arcs, earlier) =
                (&self.arcs[node * words..][..words], &self.earlier[node * words..][..words]);
            if let Some(word) = (0..words).find(|&word| arcs[word] & !visited[word] != 0) {
                let other = 64 * word + (arcs[word] & !visited[word]).trailing_zeros() as usize;
                self.earlier[other * words..][..words].copy_from_slice(&visited);
                visited[word] |= 1 << (other % 64);
                stack.push(other);
                continue;
            }
            let is_inside = |other: &usize| {
                (visited[other / 64] & !earlier[other / 64]) >> (other % 64) & 1 == 1
            };
            if arcs.iter().zip(earlier).all(|(a, b)| a & b == 0)
                && !(0..count).all(|it| is_inside(&it))
            {
                return Err(domains.fail(|why| {
                    for x in (0..count).filter(is_inside).map(|node| next[node]) {
                        let outside = (0..count).filter(|other| !is_inside(other));
                        why.all(outside.map(|other| x.differs(first + other as i64)));
                    }
                }));
            }
            stack.pop();
            for word in (0..words).filter(|_| node > 0) {
                self.arcs[stack[stack.len() - 1] * words + word] |= self.arcs[node * words + word];
            }
        }
        Ok(Status::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Circuit::new(case.vars(0..=3, 0..=3), 0));
    crate::solver::testkit::check(|case| Circuit::new(case.vars(5..=5, 1..=5), 1));
}
