//! Better tours for a circuit that has other constraints, by simulated annealing from the best solution.
//!
//! A move relocates a stretch of nodes, swaps two, reverses one, or exchanges the tails of two routes. It is
//! undone unless the [`Resources`] fit. The other constraints are checked when a tour is proposed. If
//! they refuse it, the search turns *careful*: it takes only moves that gain, and proposes a few at a time.

use std::sync::Arc;

use super::arcs::Arcs;
use super::resources::Resources;
use crate::solver::random::Rng;

/// How many of its cheapest arcs a move may give a node.
const NEAREST: usize = 60;
/// The most nodes that are relocated or swapped, and that are reversed or make a tail.
const SHORT: usize = 3;
const LONG: usize = 50;
/// The temperature falls between these, where 1 is about what it costs to take the tenth best arc for the
/// best. Each fall takes twice as many moves as the last. Chosen on vans with time windows.
const HOTTEST: f64 = 0.6;
const COLDEST: f64 = 0.03;
const FIRST_MOVES_PER_NODE: u64 = 500;

/// A node, and its new successor.
type Change = (usize, usize);

pub(super) struct Routes {
    arcs: Arc<Arcs>,
    resources: Resources,
    nearest: Vec<Vec<usize>>,
    /// The current tour, which is empty until there is a solution.
    next: Vec<usize>,
    previous: Vec<usize>,
    length: i64,
    /// The successors in the shortest tour so far, and in the best solution.
    best: Vec<usize>,
    best_length: i64,
    solution: Vec<usize>,
    /// How often the best tour has got shorter since the last proposal, and how often it is to before the
    /// next, if that is less than there are nodes.
    gains: usize,
    stride: usize,
    longest_stride: usize,
    /// The moves since it last did.
    idle: usize,
    /// The unit of temperature, the moves of this fall, and how many it is to have.
    scale: f64,
    moves: u64,
    fall: u64,
    changes: Vec<Change>,
    /// For each node, the check in which its route was last followed.
    checked: Vec<u64>,
    random: Rng,
    pub work: u64,
}

impl Routes {
    pub fn new(arcs: Arc<Arcs>, resources: Resources, trusted_refusals: u32, seed: u64) -> Routes {
        let count = arcs.len();
        let nearest = Vec::from_iter((0..count).map(|from| arcs.nearest(from, NEAREST)));
        let spread = |(costs, nearest): (&Vec<i64>, &Vec<usize>)| {
            let tenth = nearest.iter().take(10).next_back()?;
            Some((costs[*tenth] - costs[nearest[0]]) as f64)
        };
        let spreads: f64 = arcs.costs.iter().zip(&nearest).filter_map(spread).sum();
        let longest_stride = (count << trusted_refusals) / 2;
        Routes {
            arcs,
            resources,
            nearest,
            next: Vec::new(),
            previous: vec![0; count],
            length: 0,
            best: Vec::new(),
            best_length: i64::MAX,
            solution: Vec::new(),
            gains: 0,
            stride: longest_stride,
            longest_stride,
            idle: 0,
            scale: spreads / count as f64,
            moves: 0,
            fall: FIRST_MOVES_PER_NODE * count as u64,
            changes: Vec::new(),
            checked: vec![0; count],
            random: Rng::with_seed(seed),
            work: 0,
        }
    }

    pub fn is_careful(&self) -> bool {
        self.stride < self.arcs.len()
    }

    /// Whether it is careful, and can go no further without a check.
    pub fn needs_check(&self) -> bool {
        let is_stuck = self.gains > 0 && self.idle > NEAREST * self.arcs.len();
        self.is_careful() && (self.gains >= self.stride || is_stuck)
    }

    /// Takes note of the best solution, and goes on from there unless it knows a tour as short.
    pub fn adopt(&mut self, solution: Vec<usize>) {
        if self.arcs.length(&solution) < self.best_length {
            self.start_from(solution.clone());
        }
        self.solution = solution;
    }

    /// Takes the verdict on its last proposal.
    pub fn hear(&mut self, is_taken: bool) {
        if is_taken {
            self.stride = (self.stride + self.stride / 2 + 1).min(self.longest_stride);
        } else {
            self.stride = self.stride.div_ceil(2);
            self.start_from(self.solution.clone());
        }
    }

    fn start_from(&mut self, tour: Vec<usize>) {
        (self.best_length, self.best, self.gains) = (self.arcs.length(&tour), tour, 0);
        self.return_to_best();
    }

    fn return_to_best(&mut self) {
        self.next.clone_from(&self.best);
        self.length = self.best_length;
        (0..self.next.len()).for_each(|node| self.previous[self.next[node]] = node);
    }

    /// The successors, if it has a shorter tour than when it was last asked.
    pub fn take(&mut self) -> Option<&[usize]> {
        if std::mem::take(&mut self.gains) > 0 { Some(&self.best) } else { None }
    }

    /// Works for about this long, or until it needs a check.
    pub fn improve(&mut self, work: u64) {
        let end = self.work + work;
        if self.next.is_empty() {
            self.work = end;
        }
        while self.work < end && !self.needs_check() {
            if self.moves >= self.fall {
                (self.moves, self.fall) = (0, 2 * self.fall);
                self.return_to_best();
            }
            let progress = self.moves as f64 / self.fall as f64;
            let temperature = self.scale * HOTTEST * (COLDEST / HOTTEST).powf(progress);
            if self.is_careful() {
                self.try_move(0.0);
            } else {
                (0..64).for_each(|_| self.try_move(temperature));
            }
        }
    }

    fn try_move(&mut self, temperature: f64) {
        self.moves += 1;
        self.idle += 1;
        self.work += 15;
        self.changes.clear();
        if self.draw_move().is_none() {
            return;
        }
        let costs = &self.arcs.costs;
        let rise = |&(node, to): &Change| costs[node][to] - costs[node][self.next[node]];
        let rise: i64 = self.changes.iter().map(rise).sum();
        // No draw lets a rise past so many times the temperature through, and most are far greater.
        let is_hopeless = rise as f64 > 12.0 * temperature;
        if is_hopeless || rise as f64 > -temperature * (1.0 - self.random.f64()).ln() {
            return;
        }
        self.toggle_changes();
        if !self.resources_fit() {
            return self.toggle_changes();
        }
        self.length += rise;
        if self.length < self.best_length {
            self.work += self.next.len() as u64 / 4;
            self.best.clone_from(&self.next);
            (self.best_length, self.gains, self.idle) = (self.length, self.gains + 1, 0);
        }
    }

    /// Makes the changes, and leaves in their place those that undo them.
    fn toggle_changes(&mut self) {
        for (node, to) in &mut self.changes {
            self.previous[*to] = *node;
            std::mem::swap(&mut self.next[*node], to);
        }
    }

    /// Fills `changes` with a move that gives some node a near neighbour, unless the draw makes no sense.
    fn draw_move(&mut self) -> Option<()> {
        let node = self.random.usize(..self.next.len());
        let rank = self.random.f64().powi(2) * self.nearest[node].len() as f64;
        let near = *self.nearest[node].get(rank as usize)?;
        let (a, b) = if self.random.bool() { (node, near) } else { (self.previous[near], node) };
        let [one, two] = [(); 2].map(|()| self.random.usize(..2 * SHORT).saturating_sub(SHORT) + 1);
        match self.random.u8(..8) {
            _ if a == b => None,
            0..3 => self.exchange(a, 0, b, two),
            3..5 => self.exchange(a, one, b, two),
            5..7 => self.exchange(a, self.tail(a), b, 1 + self.tail(b)),
            _ => self.reverse(a, b),
        }
    }

    /// How many nodes follow one on its route.
    fn tail(&self, mut node: usize) -> usize {
        let mut count = 0;
        while count < LONG && self.resources.carries(node, self.next[node]) {
            (node, count) = (self.next[node], count + 1);
        }
        count
    }

    /// The node some steps on, unless the way meets the one to `avoid`.
    fn ahead(&mut self, node: usize, steps: usize, avoid: usize) -> Option<usize> {
        self.work += 3 * steps as u64;
        (0..steps).try_fold(node, |node, _| Some(self.next[node]).filter(|&next| next != avoid))
    }

    /// Swaps so many nodes after `a`, perhaps none, with so many from `b` on.
    fn exchange(&mut self, a: usize, after_a: usize, b: usize, from_b: usize) -> Option<()> {
        let (a_last, b_last) = (self.ahead(a, after_a, b)?, self.ahead(b, from_b - 1, a)?);
        if self.next[a_last] == b {
            return None;
        }
        self.changes.extend([(a, b), (b_last, self.next[a_last])]);
        if after_a == 0 {
            self.changes.push((self.previous[b], self.next[b_last]));
        } else {
            self.changes.extend([(self.previous[b], self.next[a]), (a_last, self.next[b_last])]);
        }
        Some(())
    }

    /// Reverses the nodes after `a` up to `b`, if they are few and on one route.
    fn reverse(&mut self, a: usize, b: usize) -> Option<()> {
        let mut node = self.next[a];
        self.changes.extend([(a, b), (node, self.next[b])]);
        while node != b {
            let next = self.next[node];
            let goes_on = self.resources.is_empty() || self.resources.carries(node, next);
            if !goes_on || self.changes.len() > LONG {
                return None;
            }
            self.work += 3;
            self.changes.push((next, node));
            node = next;
        }
        if self.changes.len() > 2 { Some(()) } else { None }
    }

    /// Whether they fit on the routes at both ends of each changed arc.
    fn resources_fit(&mut self) -> bool {
        // It grows with each move, so it tells this check from all before.
        let check = self.work;
        (0..self.changes.len()).all(|at| {
            let node = self.changes[at].0;
            self.route_fits(node, check) && self.route_fits(self.next[node], check)
        })
    }

    fn route_fits(&mut self, node: usize, check: u64) -> bool {
        if self.checked[node] == check {
            return true;
        }
        let mut start = node;
        while self.resources.carries(self.previous[start], start) && self.previous[start] != node {
            start = self.previous[start];
        }
        let mut fits = self.resources.travel(self.previous[start], start, true);
        let mut node = start;
        while fits {
            let next = self.next[node];
            self.checked[node] = check;
            self.work += 8;
            fits = next == start || self.resources.travel(node, next, false);
            if next == start || !self.resources.carries(node, next) {
                break;
            }
            node = next;
        }
        fits
    }
}
