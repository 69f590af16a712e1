//! Short tours for a circuit whose arcs have costs, with no regard to any other constraint. From the
//! nearest-neighbour tour it makes 2-opt and Or-opt moves, and is kicked out of each local optimum by
//! swapping two stretches (Martin, Otto and Felten, 1991).

use rustc_hash::FxHashMap;

use crate::solver::engine::{Atom, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::Costs;
use crate::solver::random::Rng;

/// How many of its cheapest arcs a move may give a node.
const NEAREST: usize = 8;
/// The cost of an arc that does not exist, which is far more than that of any that does.
const MISSING: i64 = 1 << 48;
const MAX_NODES: usize = 4_000;

pub(super) struct Tour {
    next: Vec<Var>,
    first: i64,
    costs: Vec<Vec<i64>>,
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

/// The cost of each arc of a circuit, if the objective has a term for most nodes' successors.
fn arc_costs(
    model: &Model,
    weights: &FxHashMap<Var, i64>,
    next: &[Var],
    first: i64,
) -> Option<Vec<Vec<i64>>> {
    let nodes = FxHashMap::from_iter(next.iter().enumerate().map(|(node, x)| (x.index(), node)));
    let (mut costs, mut terms) = (vec![Vec::new(); next.len()], 0);
    for (x, row) in next.iter().zip(&mut costs) {
        let (domain, values) = (model.domain(*x), first..first.checked_add(next.len() as i64)?);
        row.extend(values.map(|value| if domain.contains(value) { 0 } else { MISSING }));
    }
    for constraint in model.stop.until_due(&model.constraints) {
        let (x, result, pairs): (_, _, Vec<(i64, i64)>) = match constraint.structure() {
            Structure::Table(&[x, result], rows) => {
                (x, result, rows.iter().map(|row| (row[0], row[1])).collect())
            }
            Structure::Element(x, items, result) if items.iter().all(|item| item.index() == 0) => {
                (x, result, (0..).zip(items.iter().map(|item| item.apply(0))).collect())
            }
            _ => continue,
        };
        let (Some(&from), Some(&weight)) = (nodes.get(&x.index()), weights.get(&result)) else {
            continue;
        };
        terms += 1;
        let domain = model.domain(x);
        for (value, worth) in pairs.into_iter().filter(|pair| domain.contains(pair.0)) {
            let to = usize::try_from(next[from].apply(x.invert(value)).checked_sub(first)?).ok();
            if let Some(cost) = to.and_then(|to| costs[from].get_mut(to)) {
                *cost = worth
                    .checked_mul(weight)?
                    .checked_add(*cost)
                    .filter(|cost| cost.unsigned_abs() < 1 << 36)?;
            }
        }
    }
    (2 * terms > next.len()).then_some(costs)
}

impl Tour {
    pub fn new(model: &Model, seed: u64) -> Option<Tour> {
        let mut constraints = model.stop.until_due(&model.constraints);
        let (next, first) = constraints.find_map(|constraint| match constraint.structure() {
            Structure::Circuit(next, first) if (4..=MAX_NODES).contains(&next.len()) => {
                Some((next, first))
            }
            _ => None,
        })?;
        let weights = Costs::new(model).sum.0.into_iter().map(|(weight, x)| (x, weight)).collect();
        let (costs, count) = (arc_costs(model, &weights, next, first)?, next.len());
        let nearest = |from: usize| {
            let mut others = Vec::from_iter((0..count).filter(|&to| to != from));
            others.select_nth_unstable_by_key(NEAREST.min(count - 2), |&to| costs[from][to]);
            others.truncate(NEAREST);
            others.sort_by_key(|&to| costs[from][to]);
            others.shrink_to_fit();
            others
        };
        let (mut order, mut places) = (Vec::from_iter(0..count), vec![0; count]);
        for at in 1..count {
            let closest = (at..count).min_by_key(|&other| costs[order[at - 1]][order[other]])?;
            order.swap(at, closest);
            places[order[at]] = at;
        }
        Some(Tour {
            next: next.into(),
            first,
            nearest: (0..count).map(nearest).collect(),
            is_symmetric: (0..count).all(|a| (0..a).all(|b| costs[a][b] == costs[b][a])),
            length: (0..count).map(|at| costs[order[at]][order[(at + 1) % count]]).sum(),
            costs,
            waiting: order.clone(),
            order,
            places,
            reversed: Vec::new(),
            best: i64::MAX,
            taken: i64::MAX,
            random: Rng::with_seed(seed),
            work: 0,
        })
    }

    pub fn len(&self) -> usize {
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
        let cost = |from: usize, to: usize| self.costs[ends[from]][self.after(ends[to], 1)];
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
                let gain =
                    self.costs[a][p] + self.costs[new][q] - self.costs[a][new] - self.costs[p][q];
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
            for at in (0..self.nearest[b].len()).filter(|_| self.costs[a][new] < self.costs[a][old])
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
    pub fn take(&mut self) -> Option<Vec<Atom>> {
        if std::mem::replace(&mut self.taken, self.best) <= self.best {
            return None;
        }
        let atom = |node: usize| self.next[node].equals(self.first + self.after(node, 1) as i64);
        Some((0..self.len()).map(atom).collect())
    }
}
