//! Successors that form at most one cycle, with every other node its own successor.
//!
//! They are all different. A chain of fixed successors may not close while some other node must be
//! visited, and once it has closed, every other node is left out.

use super::all_different::AllDifferent;
use super::lists::{indices, position};
use super::successors;
use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Propagator, Reader, Reading, Setup, Status,
    Structure, Tie, Var, Wake, Why,
};

/// The indices that are not their own successors form one cycle, unless there are none.
#[derive(Clone, Debug)]
pub struct Subcircuit {
    next: Vec<Var>,
    first: i64,
}

impl Subcircuit {
    /// The indices of `next`, which are also its values, start at `first`.
    pub fn new(next: Vec<Var>, first: i64) -> Subcircuit {
        Subcircuit { next, first }
    }
}

impl Constraint for Subcircuit {
    fn scope(&self) -> Vec<Var> {
        self.next.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let count = self.next.len();
        let step = |&node: &usize| position(values.value(self.next[node]), self.first, count);
        let visited: Vec<usize> = (0..count).filter(|node| step(node) != Some(*node)).collect();
        visited.first().is_none_or(|&start| {
            let mut onward = std::iter::successors(Some(start), step).skip(1).take(count);
            onward.position(|node| node == start) == Some(visited.len() - 1)
        })
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let nodes = indices(self.first, self.next.len());
        self.next.iter().for_each(|&x| setup.restrict(x, &nodes));
        AllDifferent::new(self.next.iter().copied()).post(setup);
        setup.add(self.clone(), Wake::Domain, &self.next);
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Subcircuit(&self.next, self.first)
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        successors::reader(self.first, true, reading)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        successors::ties(self.first, reading)
    }
}

impl Propagator for Subcircuit {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (next, name) = (&self.next, |node: usize| self.first + node as i64);
        let onward = |(node, &x): (usize, &Var)| {
            domains.value(x).map(|value| (value - self.first) as usize).filter(|&to| to != node)
        };
        let arcs: Vec<Option<usize>> = next.iter().enumerate().map(onward).collect();
        let mut starts: Vec<usize> = (0..next.len()).filter(|&node| arcs[node].is_some()).collect();
        let mut is_entered = vec![false; next.len()];
        arcs.iter().flatten().for_each(|&to| is_entered[to] = true);
        // What is left after the chains lies on cycles.
        starts.sort_by_key(|&node| is_entered[node]);
        let mut owners = vec![None; next.len()];
        for head in starts {
            let (mut chain, mut node) = (Vec::new(), Some(head));
            while let Some(here) = node.filter(|&here| owners[here].is_none()) {
                owners[here] = Some(head);
                chain.push(here);
                node = arcs[here];
            }
            let Some(&tail) = chain.last() else { continue };
            let cite = |why: &mut Why<'_>| {
                why.all(chain.iter().filter_map(|&at| Some(next[at].equals(name(arcs[at]?)))))
            };
            let mut others = (0..next.len()).filter(|&other| owners[other] != Some(head));
            if node == Some(head) {
                others.try_for_each(|other| domains.fix(next[other], name(other), cite))?;
            } else if node.is_none()
                && let Some(needed) = others.find(|&at| !domains.contains(next[at], name(at)))
            {
                domains.remove(next[tail], name(head), |why| {
                    cite(why);
                    why.add(next[needed].differs(name(needed)));
                })?;
            }
        }
        domains.spend(8 * next.len());
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Subcircuit::new(case.vars(0..=3, 0..=3), 0));
    crate::solver::testkit::check(|case| Subcircuit::new(case.vars(5..=5, 1..=5), 1));
}
