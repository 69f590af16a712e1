//! Short tours for a circuit whose arcs have costs, with no regard to any other constraint. From the
//! nearest-neighbour tour it makes 2-opt and Or-opt moves, and is kicked out of each local optimum by
//! swapping two stretches (Martin, Otto and Felten, 1991).

use std::sync::Arc;

use super::arcs::Arcs;
use crate::solver::random::Rng;

/// How many of its cheapest arcs a move may give a node.
const NEAREST: usize = 8;

pub(super) struct Tour {
    arcs: Arc<Arcs>,
    nearest: Vec<Vec<usize>>,
    is_symmetric: bool,
    /// The nodes in order, and the place of each.
    order: Vec<usize>,
    places: Vec<usize>,
    length: i64,
    /// The nodes whose arcs have changed, and the stretches that have been reversed since the kick.
    waiting: Vec<usize>,
    reversed: Vec<(usize, usize)>,
    /// The length before the kick, and that of the last tour that was taken.
    best: i64,
    taken: i64,
    random: Rng,
    pub work: u64,
}

impl Tour {
    pub fn new(arcs: Arc<Arcs>, seed: u64) -> Tour {
        let (costs, count) = (&arcs.costs, arcs.len());
        let (mut order, mut places) = (Vec::from_iter(0..count), vec![0; count]);
        for at in 1..count {
            let closest = (at..count).min_by_key(|&other| costs[order[at - 1]][order[other]]);
            order.swap(at, closest.unwrap_or(at));
            places[order[at]] = at;
        }
        Tour {
            nearest: (0..count).map(|from| arcs.nearest(from, NEAREST)).collect(),
            is_symmetric: (0..count).all(|a| (0..a).all(|b| costs[a][b] == costs[b][a])),
            length: (0..count).map(|at| costs[order[at]][order[(at + 1) % count]]).sum(),
            arcs,
            waiting: order.clone(),
            order,
            places,
            reversed: Vec::new(),
            best: i64::MAX,
            taken: i64::MAX,
            random: Rng::with_seed(seed),
            work: 0,
        }
    }

    fn len(&self) -> usize {
        self.order.len()
    }

    /// The node this many steps after another.
    fn after(&self, node: usize, steps: usize) -> usize {
        self.order[(self.places[node] + steps) % self.len()]
    }

    fn steps(&self, from: usize, to: usize) -> usize {
        (self.places[to] + self.len() - self.places[from]) % self.len()
    }

    fn reverse(&mut self, start: usize, count: usize) {
        for step in 0..count / 2 {
            let [a, b] = [start + step, start + count - 1 - step].map(|at| at % self.len());
            self.order.swap(a, b);
            (self.places[self.order[a]], self.places[self.order[b]]) = (a, b);
        }
        self.work += 2 * count as u64;
        self.reversed.push((start, count));
    }

    /// What it gains to swap the stretch after `a` up to `b` with that after `b` up to `c`.
    fn swap_gain(&self, ends: [usize; 3]) -> i64 {
        let cost = |from: usize, to: usize| self.arcs.costs[ends[from]][self.after(ends[to], 1)];
        (0..3).map(|at| cost(at, at) - cost(at, (at + 1) % 3)).sum()
    }

    fn swap(&mut self, mut ends: [usize; 3]) {
        self.length -= self.swap_gain(ends);
        self.waiting.extend(ends.map(|end| [end, self.after(end, 1)]).as_flattened());
        // Swapping any two of the three stretches gives the same tour.
        let longest = (0..3).max_by_key(|&at| self.steps(ends[(at + 2) % 3], ends[at]));
        ends.rotate_left(longest.unwrap_or(0));
        let [a, b, c] = ends;
        let (start, one, two) = (self.places[a] + 1, self.steps(a, b), self.steps(b, c));
        for (start, count) in [(start, one), (start + one, two), (start, one + two)] {
            self.reverse(start, count);
        }
    }

    /// Makes the first move that gives `a` a nearer successor and the tour a gain, if any does.
    fn mend(&mut self, a: usize) -> Option<()> {
        let (count, old) = (self.len(), self.after(a, 1));
        for new in self.nearest[a].clone() {
            self.work += 20;
            for turn in [1, count - 1].into_iter().filter(|_| self.is_symmetric) {
                let [p, q] = [a, new].map(|node| self.after(node, turn));
                let gain = self.arcs.costs[a][p] + self.arcs.costs[new][q]
                    - self.arcs.costs[a][new]
                    - self.arcs.costs[p][q];
                if gain > 0 && q != a && p != new {
                    let [from, to] = if turn == 1 { [a, new] } else { [p, q] };
                    let [from, to] =
                        if 2 * self.steps(from, to) > count { [to, from] } else { [from, to] };
                    self.reverse(self.places[from] + 1, self.steps(from, to));
                    self.waiting.extend([a, new, p, q]);
                    self.length -= gain;
                    return Some(());
                }
            }
            let b = self.after(new, count - 1);
            for at in (0..self.nearest[b].len())
                .filter(|_| self.arcs.costs[a][new] < self.arcs.costs[a][old])
            {
                self.work += 20;
                let c = self.after(self.nearest[b][at], count - 1);
                if self.steps(a, b) < self.steps(a, c) && self.swap_gain([a, b, c]) > 0 {
                    self.swap([a, b, c]);
                    return Some(());
                }
            }
        }
        None
    }

    /// Works for about this long, and ends at the best tour so far or on the way to the first.
    pub fn improve(&mut self, work: u64) {
        let end = self.work + work;
        while self.work < end || self.best < i64::MAX && !self.waiting.is_empty() {
            if let Some(node) = self.waiting.pop() {
                self.mend(node);
            } else {
                let (a, reach) = (self.random.usize(..self.len()), (self.len() / 3).min(30));
                let [one, two] = [(); 2].map(|()| self.random.usize(1..=reach));
                self.swap([a, self.after(a, one), self.after(a, one + two)]);
            }
            if self.waiting.is_empty() {
                let undone = std::mem::take(&mut self.reversed).into_iter().rev();
                let is_worse = self.length > self.best;
                undone.filter(|_| is_worse).for_each(|(start, count)| self.reverse(start, count));
                self.reversed.clear();
                self.best = self.best.min(self.length);
                self.length = self.best;
            }
        }
    }

    /// The successors, if the tour is shorter than the last that was taken.
    pub fn take(&mut self) -> Option<Vec<usize>> {
        if std::mem::replace(&mut self.taken, self.best) <= self.best {
            return None;
        }
        Some((0..self.len()).map(|node| self.after(node, 1)).collect())
    }
}
