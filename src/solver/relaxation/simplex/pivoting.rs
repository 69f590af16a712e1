//! One step of the dual simplex method, with steepest-edge pricing (Forrest and Goldfarb, 1992)
//! and a ratio test that flips bounds and has Harris's tolerance. See Koberstein's thesis (2005).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::factors::TINY;
use super::{DUAL_TOLERANCE, NONBASIC, PRIMAL_TOLERANCE, Simplex, Verdict};

const LEAST_PIVOT: f64 = 1e-8;

impl Simplex {
    /// `None` if there is more to do.
    pub(super) fn pivot(&mut self) -> Option<Verdict> {
        let Some((place, excess)) = self.leaving() else { return Some(Verdict::Optimal) };
        self.price(place);
        let entering = self.entering(excess);
        let verdict = match entering {
            Some(entering) => {
                self.exchange(place, entering, excess);
                None
            }
            None => Some(Verdict::Infeasible(place, excess.signum())),
        };
        self.touched.drain(..).for_each(|at| self.pivot_row[at as usize] = 0.0);
        self.vectors[..2].iter_mut().for_each(|vector| vector.fill(0.0));
        verdict
    }

    /// The place of the basic variable that is furthest outside its bounds, and by how much.
    fn leaving(&mut self) -> Option<(usize, f64)> {
        let (mut best, mut score) = (None, 0.0);
        self.factors.steps += 30 + 4 * self.rows.len();
        for (place, &at) in self.vertex.basis.iter().enumerate() {
            let (value, [low, high]) = (self.vertex.values[at as usize], self.bounds[at as usize]);
            let excess = value - value.min(high).max(low);
            if excess.abs() > PRIMAL_TOLERANCE + 1e-13 * value.abs() {
                let own = excess * excess / self.vertex.weights[at as usize];
                if own > score {
                    (best, score) = (Some((place, excess)), own);
                }
            }
        }
        best
    }

    /// Works out how fast each variable lowers the basic one at a place.
    fn price(&mut self, place: usize) {
        let multiples = &mut self.vectors[0];
        multiples[place] = 1.0;
        self.factors.solve_transposed(multiples);
        for (row, &multiple) in multiples.iter().enumerate().filter(|it| it.1.abs() > TINY) {
            self.pivot_row[self.costs.len() + row] = -multiple;
            self.touched.push((self.costs.len() + row) as u32);
            self.factors.steps += 2 + self.rows[row].len();
            for &(at, value) in &self.rows[row] {
                let rate = &mut self.pivot_row[at as usize];
                if *rate == 0.0 {
                    self.touched.push(at);
                }
                // A sum that cancels must not look untouched.
                *rate = (*rate + multiple * value) + f64::MIN_POSITIVE;
            }
        }
        self.factors.steps += 4 * self.touched.len();
    }

    /// The variable to enter the basis. Those that go to their other bound are left in `moved`.
    fn entering(&mut self, excess: f64) -> Option<usize> {
        let vertex = &self.vertex;
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        for &at in &self.touched {
            let rate = self.pivot_row[at as usize] * excess.signum();
            let room =
                self.bounds[at as usize][usize::from(rate > 0.0)] - vertex.values[at as usize];
            if rate.abs() > LEAST_PIVOT && room != 0.0 && vertex.places[at as usize] == NONBASIC {
                let step = (vertex.reduced_costs[at as usize] / rate).max(0.0).abs();
                candidates.push(Reverse((step.to_bits(), at)));
            }
        }
        self.factors.steps += 4 * candidates.len();
        let (mut heap, mut left, mut entering) = (BinaryHeap::from(candidates), excess.abs(), None);
        while entering.is_none() && !heap.is_empty() {
            // Of those whose steps are as good as equal, the largest pivot is the safest.
            let (start, mut reach, mut best) = (self.moved.len(), f64::INFINITY, (0.0, 0));
            while let Some(&Reverse((step, at))) = heap.peek()
                && f64::from_bits(step) <= reach
            {
                heap.pop();
                let (rate, [low, high]) =
                    (self.pivot_row[at as usize].abs(), self.bounds[at as usize]);
                reach = reach.min(f64::from_bits(step) + DUAL_TOLERANCE / rate);
                left -= rate * (high - low);
                best = if rate > best.0 { (rate, at as usize) } else { best };
                self.moved.push(at);
                self.factors.steps += 10;
            }
            if left <= PRIMAL_TOLERANCE {
                self.moved.truncate(start);
                entering = Some(best.1);
            }
        }
        self.candidates = heap.into_vec();
        entering.or_else(|| {
            self.moved.clear();
            None
        })
    }

    fn exchange(&mut self, place: usize, entering: usize, excess: f64) {
        let ([multiples, column, change], vertex) = (&mut self.vectors, &mut self.vertex);
        self.columns[entering].iter().for_each(|&(row, value)| column[row as usize] = value);
        self.factors.solve(column);
        let (pivot, leaving) = (column[place], vertex.basis[place] as usize);
        let error = (pivot - self.pivot_row[entering]).abs();
        if error > 1e-6 * pivot.abs() && self.factors.updates() > 0 || pivot.abs() < TINY {
            self.has_factors = false;
            return self.moved.clear();
        }
        if !self.moved.is_empty() {
            for at in self.moved.drain(..).map(|at| at as usize) {
                let ([low, high], old) = (self.bounds[at], vertex.values[at]);
                let new = if old == low { high } else { low };
                vertex.values[at] = new;
                vertex.objective += vertex.reduced_costs[at] * (new - old);
                self.columns[at].iter().for_each(|it| change[it.0 as usize] += it.1 * (new - old));
            }
            self.factors.solve(change);
            for (&at, change) in vertex.basis.iter().zip(change) {
                vertex.values[at as usize] -= std::mem::take(change);
            }
        }
        let bound = self.bounds[leaving][usize::from(excess > 0.0)];
        let distance = (vertex.values[leaving] - bound) / pivot;
        vertex.objective += vertex.reduced_costs[entering] * distance;
        let step = vertex.reduced_costs[entering] / self.pivot_row[entering];
        let step = if step * excess > 0.0 { step } else { 0.0 };
        for at in self.touched.iter().map(|&at| at as usize) {
            let is_nonbasic = f64::from(vertex.places[at] == NONBASIC);
            vertex.reduced_costs[at] -= is_nonbasic * step * self.pivot_row[at];
        }
        (vertex.reduced_costs[entering], vertex.reduced_costs[leaving]) = (0.0, -step);

        let weight: f64 = multiples.iter().map(|multiple| multiple * multiple).sum();
        self.factors.solve(multiples);
        for ((&at, &rate), &product) in vertex.basis.iter().zip(&*column).zip(&*multiples) {
            if rate != 0.0 {
                let (at, ratio) = (at as usize, rate / pivot);
                vertex.values[at] -= distance * rate;
                let new = vertex.weights[at] + ratio * (ratio * weight - 2.0 * product);
                vertex.weights[at] = new.clamp(1e-4, 1e30);
            }
        }
        vertex.weights[entering] = (weight / (pivot * pivot)).clamp(1e-4, 1e30);
        (vertex.values[entering], vertex.values[leaving]) =
            (vertex.values[entering] + distance, bound);
        (vertex.places[entering], vertex.places[leaving]) = (place as u32, NONBASIC);
        vertex.basis[place] = entering as u32;
        self.factors.update(place, column);
    }
}
