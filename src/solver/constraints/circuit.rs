//! Successors that form one cycle through every node.
//!
//! They are all different, and no chain of fixed successors may close early. Optionally, every node
//! must also be able to reach the first, and be reached from it.

use super::all_different::AllDifferent;
use super::lists::{indices, position};
use super::successors;
use crate::solver::engine::bits::Ones;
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
            setup.add(Reach { circuit: self.clone(), arcs: Vec::new() }, Wake::Domain, &self.next);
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
        let arcs = |node: usize| {
            self.arcs[node * words..][..words]
                .iter()
                .enumerate()
                .flat_map(|(word, &bits)| Ones(bits).map(move |bit| 64 * word + bit))
        };
        // A depth-first search numbers the nodes. The first subtree that has no arc to an earlier
        // node is a set that the circuit could never leave.
        let (mut number, mut visited) = (vec![usize::MAX; count], 1);
        let mut stack = vec![(0, 0, arcs(0))];
        number[0] = 0;
        while let Some((node, lowest, onward)) = stack.last_mut() {
            match onward.next() {
                Some(other) if number[other] == usize::MAX => {
                    (number[other], visited) = (visited, visited + 1);
                    stack.push((other, number[other], arcs(other)));
                }
                Some(other) => *lowest = number[other].min(*lowest),
                None if *lowest == number[*node] && visited - *lowest < count => {
                    let is_inside = |other: &usize| (*lowest..visited).contains(&number[*other]);
                    return Err(domains.fail(|why| {
                        for x in (0..count).filter(is_inside).map(|node| next[node]) {
                            why.all(
                                (0..count)
                                    .filter(|other| !is_inside(other))
                                    .map(|other| x.differs(first + other as i64)),
                            );
                        }
                    }));
                }
                None => {
                    let lowest = *lowest;
                    stack.pop();
                    stack.last_mut().into_iter().for_each(|parent| parent.1 = parent.1.min(lowest));
                }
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
