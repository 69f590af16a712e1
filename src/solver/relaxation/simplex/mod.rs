//! A linear programme in floating point, kept ready for the dual simplex method while its bounds
//! change and its rows come and go. Nothing that it says is trusted: it only suggests.
//!
//! Its *variables* are its columns and then one for the sum of each row. All have both bounds, so
//! that any basis is dual feasible once each other variable is at the right one.

mod factors;
mod pivoting;
#[cfg(test)]
mod tests;

use factors::{Entry, Factors};

use crate::solver::random::Rng;
use crate::solver::tuning::Tuning;

/// How far a value may be outside its bounds, and a reduced cost on the wrong side of zero.
const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-9;
/// Where the least cost is 1, about how much noise each gets, so that few pivots tie.
const NOISE: f64 = 2e-6;
const NONBASIC: u32 = u32::MAX;

/// The bits of the step, which is not negative, at which a variable's reduced cost changes sign.
type Candidate = std::cmp::Reverse<(u64, u32)>;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Verdict {
    Optimal,
    /// The objective has passed the cutoff.
    TooCostly,
    /// The rows, weighted by [`Simplex::inverse_row`] at this place and by this sign, conflict.
    Infeasible(usize, f64),
    Paused,
}

/// What a pivot changes.
#[derive(Default)]
struct Vertex {
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// For each variable, its place in the basis, and if it has one its steepest-edge weight.
    places: Vec<u32>,
    weights: Vec<f64>,
    basis: Vec<u32>,
    objective: f64,
}

impl Vertex {
    fn copy(&mut self, other: &Vertex) {
        self.values.clone_from(&other.values);
        self.reduced_costs.clone_from(&other.reduced_costs);
        self.places.clone_from(&other.places);
        self.weights.clone_from(&other.weights);
        self.basis.clone_from(&other.basis);
        self.objective = other.objective;
    }
}

pub(super) struct Simplex {
    costs: Vec<f64>,
    noise: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    /// By variable. A row's own has the single entry -1.
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<Entry>>,
    vertex: Vertex,
    saved: Vertex,
    factors: Factors,
    has_factors: bool,
    /// The variables with new bounds.
    moved: Vec<u32>,
    /// Scratch space: vectors as long as the basis, and the pivot row with its places.
    vectors: [Vec<f64>; 3],
    pivot_row: Vec<f64>,
    touched: Vec<u32>,
    candidates: Vec<Candidate>,
    tuning: &'static Tuning,
}

impl Simplex {
    pub fn new(costs: Vec<f64>, bounds: Vec<[f64; 2]>, tuning: &'static Tuning) -> Simplex {
        let (count, mut random) = (costs.len(), Rng::with_seed(0));
        let noise = |(cost, [low, high]): (&f64, &[f64; 2])| {
            let size = NOISE / (high - low).clamp(1.0, 1e2) + 1e-11 * cost.abs();
            (size * (0.5 + random.f64())).copysign(*cost)
        };
        let vertex = Vertex {
            values: bounds.iter().map(|bounds| bounds[0]).collect(),
            reduced_costs: vec![0.0; count],
            places: vec![NONBASIC; count],
            weights: vec![1.0; count],
            ..Vertex::default()
        };
        let (rows, saved, factors, moved, vectors, pivot_row, touched, candidates) =
            Default::default();
        Simplex {
            noise: costs.iter().zip(&bounds).map(noise).collect(),
            costs,
            bounds,
            columns: vec![Vec::new(); count],
            rows,
            vertex,
            saved,
            factors,
            has_factors: false,
            moved,
            vectors,
            pivot_row,
            touched,
            candidates,
            tuning,
        }
    }

    /// The entries visited so far.
    pub fn steps(&self) -> usize {
        self.factors.steps
    }

    pub fn values(&self) -> &[f64] {
        &self.vertex.values
    }

    pub fn reduced_costs(&self) -> &[f64] {
        &self.vertex.reduced_costs[..self.costs.len()]
    }

    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The basic variables, by place.
    pub fn basis(&self) -> &[u32] {
        &self.vertex.basis
    }

    /// Whether the row could go without a change to the solution.
    pub fn is_slack(&self, row: usize) -> bool {
        self.vertex.places[self.costs.len() + row] != NONBASIC
    }

    pub fn set_bounds(&mut self, column: usize, bounds: [f64; 2]) {
        if std::mem::replace(&mut self.bounds[column], bounds) != bounds {
            self.moved.push(column as u32);
        }
    }

    pub fn add_row(&mut self, entries: Vec<Entry>, bounds: [f64; 2]) {
        let (row, vertex) = (self.rows.len() as u32, &mut self.vertex);
        entries.iter().for_each(|&(at, value)| self.columns[at as usize].push((row, value)));
        self.factors.steps += 20 + 4 * entries.len();
        self.rows.push(entries);
        vertex.basis.push(self.columns.len() as u32);
        vertex.places.push(row);
        vertex.values.push(0.0);
        vertex.weights.push(1.0);
        self.columns.push(vec![(row, -1.0)]);
        self.bounds.push(bounds);
        self.has_factors = false;
    }

    /// Keeps some rows, which include all that are not slack. Columns that are fixed for good are
    /// no longer priced.
    pub fn retain(&mut self, is_kept: &[bool], is_fixed: impl Fn(usize) -> bool) {
        fn keep<T>(items: &mut Vec<T>, from: usize, is_kept: &[bool]) {
            let mut verdicts = std::iter::repeat_n(&true, from).chain(is_kept);
            items.retain(|_| verdicts.next() == Some(&true));
        }
        let (count, vertex) = (self.costs.len(), &mut self.vertex);
        keep(&mut self.rows, 0, is_kept);
        keep(&mut self.bounds, count, is_kept);
        keep(&mut vertex.values, count, is_kept);
        keep(&mut vertex.weights, count, is_kept);
        keep(&mut vertex.places, count, is_kept);
        let number = |next: &mut u32, &is_kept: &bool| {
            *next += u32::from(is_kept);
            Some(next.wrapping_sub(1))
        };
        let numbers = Vec::from_iter(is_kept.iter().scan(0, number));
        self.columns.truncate(count + self.rows.len());
        for column in &mut self.columns[..count] {
            self.factors.steps += 2 + 4 * column.len();
            column.retain(|entry| is_kept[entry.0 as usize]);
            column.iter_mut().for_each(|entry| entry.0 = numbers[entry.0 as usize]);
        }
        self.rows.iter_mut().for_each(|row| row.retain(|entry| !is_fixed(entry.0 as usize)));
        vertex.basis.clear();
        for (variable, place) in (0..).zip(&mut vertex.places).filter(|it| *it.1 != NONBASIC) {
            *place = vertex.basis.len() as u32;
            vertex.basis.push(variable);
        }
        self.has_factors = false;
    }

    /// For each row, how much the objective would rise with its sum.
    pub fn duals(&mut self, noise: f64) -> Vec<f64> {
        let cost = |&at: &u32| {
            self.costs.get(at as usize).map_or(0.0, |cost| cost + noise * self.noise[at as usize])
        };
        let mut duals = self.vertex.basis.iter().map(cost).collect();
        self.factors.solve_transposed(&mut duals);
        duals
    }

    /// The multiples of the rows that add up to an equation for the basic variable at a place.
    pub fn inverse_row(&mut self, place: usize) -> Vec<f64> {
        let mut multiples = vec![0.0; self.rows.len()];
        multiples[place] = 1.0;
        self.factors.solve_transposed(&mut multiples);
        multiples
    }

    /// Works everything out afresh from the basis, which sheds the rounding errors.
    fn refactor(&mut self) {
        let (count, vertex) = (self.costs.len(), &mut self.vertex);
        loop {
            let basis = vertex.basis.iter().map(|&at| &self.columns[at as usize][..]);
            let dependent = self.factors.factor(basis);
            if dependent.is_empty() {
                break;
            }
            for (place, row) in dependent {
                let old = std::mem::replace(&mut vertex.basis[place], (count + row) as u32);
                (vertex.places[old as usize], vertex.weights[count + row]) = (NONBASIC, 1.0);
            }
            (0..).zip(&vertex.basis).for_each(|(place, &at)| vertex.places[at as usize] = place);
        }
        self.has_factors = true;
        let (duals, vertex) = (self.duals(1.0), &mut self.vertex);
        vertex.reduced_costs.clear();
        vertex.reduced_costs.extend(self.costs.iter().zip(&self.noise).map(|(a, b)| a + b));
        for (row, &dual) in self.rows.iter().zip(&duals).filter(|it| *it.1 != 0.0) {
            self.factors.steps += row.len();
            row.iter().for_each(|&(at, value)| vertex.reduced_costs[at as usize] -= dual * value);
        }
        vertex.reduced_costs.extend(duals);
        vertex.basis.iter().for_each(|&at| vertex.reduced_costs[at as usize] = 0.0);
        self.vectors.iter_mut().for_each(|vector| *vector = vec![0.0; self.rows.len()]);
        self.pivot_row.resize(self.columns.len(), 0.0);
        vertex.basis.iter().for_each(|&at| vertex.values[at as usize] = 0.0);
        for (column, &value) in self.columns.iter().zip(&vertex.values).filter(|it| *it.1 != 0.0) {
            column.iter().for_each(|it| self.vectors[2][it.0 as usize] += it.1 * value);
        }
        self.moved.clear();
        self.moved.extend(0..self.columns.len() as u32);
        self.settle(true);
        let costs = self.costs.iter().zip(&self.noise).map(|(a, b)| a + b);
        self.vertex.objective = costs.zip(&self.vertex.values).map(|(a, b)| a * b).sum();
    }

    /// Puts each nonbasic variable in `moved` at its better bound, and the basic ones to suit.
    fn settle(&mut self, mut is_changed: bool) {
        let (vertex, change) = (&mut self.vertex, &mut self.vectors[2]);
        self.factors.steps += 2 * self.moved.len();
        for at in self.moved.drain(..).map(|at| at as usize) {
            let ([low, high], old) = (self.bounds[at], vertex.values[at]);
            let cost = vertex.reduced_costs[at];
            let is_up = if cost.abs() > DUAL_TOLERANCE { cost < 0.0 } else { old >= high };
            let new = if is_up { high } else { low };
            if vertex.places[at] == NONBASIC && new != old {
                (vertex.values[at], is_changed) = (new, true);
                vertex.objective += cost * (new - old);
                self.factors.steps += self.columns[at].len();
                self.columns[at].iter().for_each(|it| change[it.0 as usize] += it.1 * (new - old));
            }
        }
        if is_changed {
            self.factors.solve(change);
            for (&at, change) in vertex.basis.iter().zip(change) {
                vertex.values[at as usize] -= std::mem::take(change);
            }
        }
    }

    /// Pivots until there is a verdict, or for about this many steps.
    pub fn solve(&mut self, cutoff: f64, steps: usize) -> Verdict {
        let end = self.steps().saturating_add(steps);
        self.settle_or_refactor();
        loop {
            if self.vertex.objective > cutoff {
                return Verdict::TooCostly;
            } else if let Some(verdict) = self.pivot() {
                return verdict;
            }
            self.settle_or_refactor();
            if self.steps() >= end {
                return Verdict::Paused;
            }
        }
    }

    fn settle_or_refactor(&mut self) {
        if self.has_factors && !self.factors.is_worn(self.tuning.max_updates) {
            self.settle(false)
        } else {
            self.refactor()
        }
    }

    /// After an optimal solve: how much the objective rises in a few pivots under other bounds for
    /// one column. Everything is then as it was.
    pub fn probe(&mut self, column: usize, bounds: [f64; 2], pivots: usize, cutoff: f64) -> f64 {
        self.saved.copy(&self.vertex);
        self.factors.steps += self.columns.len();
        let (updates, old) = (self.factors.updates(), self.bounds[column]);
        self.set_bounds(column, bounds);
        self.settle(false);
        for _ in 0..pivots {
            match self.pivot() {
                Some(Verdict::Infeasible(..)) => self.vertex.objective = f64::INFINITY,
                None if self.has_factors && self.vertex.objective <= cutoff => continue,
                _ => {}
            }
            break;
        }
        std::mem::swap(&mut self.vertex, &mut self.saved);
        self.factors.keep_updates(updates);
        (self.bounds[column], self.has_factors) = (old, true);
        self.saved.objective - self.vertex.objective
    }
}
