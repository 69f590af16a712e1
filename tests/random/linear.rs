//! Random sums and all-differents, built in code, against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{Tally, compare, projected, tuning};
use crate::constraints::{AllDifferent, Linear};
use crate::solver::tuning::Route;
use crate::{IntSet, Model, Relation, ValueRule, Var, VarRule};

/// `sign * values[index] + shift`.
type View = (usize, i64, i64);
type Check = Box<dyn Fn(&[i64]) -> bool>;

struct Sample {
    model: Model,
    vars: Vec<Var>,
    domains: Vec<Vec<i64>>,
    checks: Vec<Check>,
    random: Rng,
}

fn value((index, sign, shift): View, values: &[i64]) -> i128 {
    i128::from(sign) * i128::from(values[index]) + i128::from(shift)
}

impl Sample {
    /// The first `visible` variables tell solutions apart.
    fn new(seed: u64, count: usize, visible: usize) -> Sample {
        let mut sample = Sample {
            model: Model { tuning: tuning(seed), ..Model::new() },
            vars: vec![],
            domains: vec![],
            checks: vec![],
            random: Rng::with_seed(seed),
        };
        // One far value decides the representation: a word, several words, or bounds.
        let far = [0, 0, 0, 60, 200, 1 << 20, 1 << 62][seed as usize % 7];
        for index in 0..count {
            let random = &mut sample.random;
            let outlier = (random.u32(..3) == 0).then(|| if random.bool() { far } else { -far });
            let domain: IntSet =
                (0..random.usize(1..9)).map(|_| random.i64(-2..=3)).chain(outlier).collect();
            sample.domains.push(domain.iter().collect());
            sample.vars.push(if index < visible {
                sample.model.var(domain)
            } else {
                sample.model.helper(domain)
            });
        }
        (0..sample.random.usize(1..=count)).for_each(|_| sample.add_constraint());
        sample
    }

    fn view(&mut self, index: usize, may_negate: bool) -> (View, Var) {
        let shift = if self.random.bool() { 0 } else { self.random.i64(-2..=2) };
        if may_negate && self.random.bool() {
            ((index, -1, shift), -self.vars[index] + shift)
        } else {
            ((index, 1, shift), self.vars[index] + shift)
        }
    }

    fn add_constraint(&mut self) {
        let (count, may_negate) = (self.vars.len(), self.random.u32(..4) == 0);
        let mut indices: Vec<usize> =
            (0..count).chain((self.random.u32(..5) == 0).then_some(0)).collect();
        self.random.shuffle(&mut indices);
        indices.truncate(self.random.usize(1..=5));
        let (views, xs): (Vec<View>, Vec<Var>) =
            indices.into_iter().map(|index| self.view(index, may_negate)).unzip();
        if self.random.u32(..3) == 0 {
            self.model.post(AllDifferent::new(xs));
            let distinct = move |values: &[i64]| {
                views.iter().map(|&view| value(view, values)).collect::<BTreeSet<_>>().len()
                    == views.len()
            };
            return self.checks.push(Box::new(distinct));
        }
        let largest = [1, 1, 4, 1 << 40][self.random.usize(..4)];
        let factors: Vec<i64> = xs.iter().map(|_| self.random.i64(-largest..=largest)).collect();
        let (total, relation) = (
            self.random.i64(-3..=6),
            [Relation::Equal, Relation::NotEqual, Relation::AtMost][self.random.usize(..3)],
        );
        self.model.post(Linear::new(factors.iter().copied().zip(xs), relation, total));
        self.checks.push(Box::new(move |values| {
            let sum: i128 = views
                .iter()
                .zip(&factors)
                .map(|(&view, &factor)| i128::from(factor) * value(view, values))
                .sum();
            match relation {
                Relation::Equal => sum == total.into(),
                Relation::NotEqual => sum != total.into(),
                _ => sum <= total.into(),
            }
        }));
    }

    fn brute_force(&self) -> Vec<Vec<i64>> {
        assignments(&self.domains)
            .into_iter()
            .filter(|values| self.checks.iter().all(|check| check(values)))
            .collect()
    }
}

#[test]
fn solution_sets_and_optima_agree_with_brute_force() {
    let mut tally = Tally::default();
    // In the last, propagation removes the first value of a gap that local search cannot see.
    for seed in seeds(0..700).chain([1_000_207]) {
        let count = 2 + seed as usize % 5;
        let visible = if seed % 4 == 0 { count / 2 } else { count };
        let mut sample = Sample::new(seed, count, visible);
        let mut solutions = sample.brute_force();
        if sample.random.u32(..3) == 0 {
            let index = sample.random.usize(..count);
            let (view, x) = sample.view(index, true);
            sample.model.maximize(x);
            let best = solutions.iter().map(|values| value(view, values)).max();
            solutions.retain(|values| Some(value(view, values)) == best);
        }
        if sample.random.bool() {
            let searched = sample.random.choose_multiple(sample.vars.clone(), 2);
            let value_rule =
                [ValueRule::Min, ValueRule::Max, ValueRule::Split][sample.random.usize(..3)];
            sample.model.search(
                &searched,
                [VarRule::InOrder, VarRule::FirstFail][sample.random.usize(..2)],
                value_rule,
            );
        }
        let is_satisfiable = !solutions.is_empty();
        compare(
            &sample.model,
            &sample.vars[..visible],
            &projected(solutions, visible),
            seed,
            &format!("{:?}", sample.model),
        );
        tally.add(&sample.model, is_satisfiable);
    }
    tally.expect(&[Route::Kernel, Route::PartialSums, Route::Finishes("sweep"), Route::Shard]);
}

/// Variables that start out fixed set off chains of propagation before any decision.
#[test]
fn partly_coloured_graphs_agree_with_brute_force() {
    for seed in 0..600 {
        let (mut random, mut model) =
            (Rng::with_seed(seed), Model { tuning: tuning(seed), ..Model::new() });
        let domain = |_| (0..random.usize(1..=3)).map(|_| random.i64(1..=4)).collect::<IntSet>();
        let domains: Vec<IntSet> = (0..6).map(domain).collect();
        let xs: Vec<Var> = domains.iter().map(|domain| model.var(domain.clone())).collect();
        let edges: Vec<_> = (0..5).map(|_| random.choose_multiple(0..6, 2)).collect();
        edges.iter().for_each(|ends| model.post(AllDifferent::new([xs[ends[0]], xs[ends[1]]])));
        let mut solutions =
            assignments(&domains.iter().map(|domain| domain.iter().collect()).collect::<Vec<_>>());
        solutions.retain(|x| edges.iter().all(|ends| x[ends[0]] != x[ends[1]]));
        compare(&model, &xs, &solutions, seed, &format!("{model:?}"));
    }
}
