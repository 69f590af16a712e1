//! The exact linear programme beside the simplex's copy of it, and the step from the one's
//! floating-point multiples to an inequality that is sure to hold.

use super::row::{Form, Row};
use super::simplex::Simplex;
use crate::solver::engine::{Conflict, Engine, Quantity, Var};
use crate::solver::presolve::gcd;
use crate::solver::tuning::Tuning;

pub(super) struct Programme {
    pub columns: Vec<Option<Quantity>>,
    /// The columns' bounds at the root and now, and the columns that are open at the root.
    pub root: Vec<[i64; 2]>,
    pub bounds: Vec<[i64; 2]>,
    pub open: Vec<u32>,
    /// The cost is at least the columns times their weights, and an offset.
    pub cost: Var,
    pub weights: Vec<i64>,
    offset: i128,
    size: f64,
    /// How much cost the simplex counts as 1.
    pub unit: f64,
    /// The rows that the simplex has, each divided there by its norm.
    pub rows: Vec<Row>,
    pub simplex: Simplex,
    sums: Vec<i128>,
    terms: Vec<(i128, Quantity)>,
}

impl Programme {
    /// `cost` equals `form`, which must have a range.
    pub fn new(
        columns: Vec<Option<Quantity>>,
        bounds: Vec<[i64; 2]>,
        (cost, form): (Var, Form),
        tuning: &'static Tuning,
    ) -> Programme {
        let mut weights = vec![0; columns.len()];
        form.terms.iter().for_each(|&(at, weight)| weights[at as usize] = weight);
        let sizes = || form.terms.iter().map(|term| term.1.abs() as f64);
        let unit = sizes().reduce(f64::min).unwrap_or(1.0).max(sizes().fold(0.0, f64::max) / 1e6);
        let costs = weights.iter().map(|&weight| weight as f64 / unit).collect();
        let ends = bounds.iter().map(|ends| ends.map(|end| end as f64)).collect();
        Programme {
            open: (0..columns.len() as u32).collect(),
            sums: vec![0; columns.len()],
            columns,
            root: bounds.clone(),
            size: super::row::size(&form.terms, &bounds) + (form.constant as f64).abs(),
            bounds,
            cost,
            weights,
            offset: form.constant.into(),
            unit,
            rows: Vec::new(),
            simplex: Simplex::new(costs, ends, tuning),
            terms: Vec::new(),
        }
    }

    pub fn values(&self) -> &[f64] {
        &self.simplex.values()[..self.columns.len()]
    }

    pub fn add(&mut self, row: Row) {
        let entries = row.terms.iter().map(|&(at, a)| (at, a as f64 / row.norm)).collect();
        self.simplex.add_row(entries, row.bounds.map(|end| end as f64 / row.norm));
        self.rows.push(row);
    }

    /// Takes out the rows that are not kept, and returns them.
    pub fn retain(&mut self, is_kept: &[bool]) -> Vec<Row> {
        let root = &self.root;
        self.simplex.retain(is_kept, |column| root[column][0] == root[column][1]);
        let mut verdicts = is_kept.iter();
        self.rows.extract_if(.., |_| verdicts.next() == Some(&false)).collect()
    }

    /// At the root: takes the current bounds as the first, and says whether that fixed a column.
    pub fn restart(&mut self) -> bool {
        let (count, bounds) = (self.open.len(), &self.bounds);
        self.root.clone_from(bounds);
        self.open.retain(|&at| {
            let [low, high] = bounds[at as usize];
            self.offset +=
                i128::from(low == high) * i128::from(self.weights[at as usize]) * i128::from(low);
            low != high
        });
        self.rows
            .iter_mut()
            .filter(|_| self.open.len() < count)
            .for_each(|row| row.drop_fixed(bounds));
        self.open.len() < count
    }

    /// The nearest cost to `value`, up or down, that is the offset and a multiple of the weights.
    pub fn attainable(&self, value: i64, is_up: bool) -> i64 {
        let weights = self.open.iter().map(|&at| i128::from(self.weights[at as usize]));
        let step = weights.fold(0, |all, it| if all == 1 { 1 } else { gcd(all, it) }).max(1);
        let above = (i128::from(value) - self.offset).rem_euclid(step);
        let nearest = i128::from(value) - above + if is_up && above > 0 { step } else { 0 };
        nearest.try_into().unwrap_or(value)
    }

    /// Adds up the rows, each times its rounded multiple, and the cost's definition if `is_costed`.
    /// Whatever the multiples, the result holds, and the engine prunes by it.
    pub fn impose(
        &mut self,
        multiples: &[f64],
        is_costed: bool,
        engine: &mut Engine,
    ) -> Result<(), Conflict> {
        let unit = if is_costed { self.unit } else { 1.0 };
        let scaled =
            || self.rows.iter().zip(multiples).map(|(row, times)| (row, times * unit / row.norm));
        let size: f64 = scaled().map(|(row, times)| times.abs() * row.size).sum();
        // The cost has 64 bits, and the whole must stay well within 128.
        let scale = (2f64.powi(120) / (size + self.size + 1.0)).min(2f64.powi(56)).floor();
        if !size.is_finite() || scale < 1.0 {
            return Ok(());
        }
        let share = if is_costed { scale as i128 } else { 0 };
        let (mut total, mut steps) = (-share * self.offset, 3 * self.open.len());
        for (row, times) in scaled().filter(|it| it.1 != 0.0) {
            let times = (times * scale) as i128;
            total -= times * i128::from(row.bounds[usize::from(times < 0)]);
            row.terms.iter().for_each(|&(at, a)| self.sums[at as usize] -= times * i128::from(a));
            steps += 4 + row.terms.len();
        }
        self.terms.clear();
        for at in self.open.iter().map(|&at| at as usize) {
            let a = std::mem::take(&mut self.sums[at]) + share * i128::from(self.weights[at]);
            match self.columns[at] {
                Some(quantity) if a != 0 => self.terms.push((a, quantity)),
                _ => total -= a.min(0),
            }
        }
        self.terms.extend(is_costed.then_some((-share, Quantity::Value(self.cost))));
        engine.domains.spend(steps);
        engine.impose(&self.terms, total)
    }
}
