//! Local search for one solution of a large model. It can never prove that there is none.
//!
//! It picks a violated constraint and one of its variables, and tries a new value: for a sum, one
//! toward the total. If another variable of the same all-different has that value, the two swap,
//! so a permutation stays one. A move for the worse is sometimes kept, as in simulated annealing.

mod landscape;

use std::sync::Arc;

use landscape::{Gauge, Landscape};

use super::statistics::Statistics;
use super::worker::{Step, Worker};
use crate::solver::engine::{
    Assignment, Constraint, Domains, Engine, Propagation, Space, Structure, Var,
};
use crate::solver::model::Model;
use crate::solver::random::Rng;

/// No one temperature suits every model, so these take turns.
const TEMPERATURES: [f64; 4] = [0.2, 0.3, 0.13, 0.45];
const MOVES_PER_TEMPERATURE: u64 = 200_000;
/// With more constraints that only say yes or no, it is not worth its memory.
const MAX_BLIND: usize = 20_000;

/// Large magic squares take it up to several seconds.
const MOST_PATIENCE: f64 = 1e10;
const LEAST_PATIENCE: f64 = 5e5;

pub(crate) struct LocalSearch {
    landscape: Landscape,
    /// Holds the domains after propagation at the root.
    root: Engine,
    /// For each variable, the all-different within which it swaps, and its view there.
    homes: Vec<Option<(usize, Var)>>,
    random: Rng,
    moves: u64,
    /// The share of the constraints that have no structure.
    blind_share: f64,
}

impl LocalSearch {
    /// `None` if the model does not suit local search.
    pub fn new(original: &Model, presolved: &Model, seed: u64) -> Option<LocalSearch> {
        let is_blind = |constraint: &&Arc<dyn Constraint>| {
            !matches!(constraint.structure(), Structure::Linear(..) | Structure::AllDifferent(_))
        };
        let blind = original.constraints.iter().filter(is_blind).count();
        if blind > MAX_BLIND {
            return None;
        }
        let mut root = presolved.engine(false);
        if root.propagate(presolved.tuning.local_narrowing_work) == Propagation::Conflict {
            return None;
        }
        let domains = &root.domains;
        let vars = || (0..original.domains.len()).map(Var::new);
        // The engine does not see inside the long gaps of a wide domain.
        let has_unseen_gap = |x: Var| {
            let mut gaps = presolved.domains[x.index()].gaps();
            let (min, max) = (domains.min(x), domains.max(x));
            gaps.any(|(low, high)| (low.max(min)..=high.min(max)).any(|it| domains.contains(x, it)))
        };
        if vars().any(has_unseen_gap) {
            return None;
        }
        let mut random = Rng::with_seed(seed);
        let mut values =
            Assignment::new(vars().map(|x| random_value(domains, x, &mut random)).collect());
        let mut homes = vec![None; original.domains.len()];
        for (index, constraint) in original.constraints.iter().enumerate() {
            if let Structure::AllDifferent(xs) = constraint.structure()
                && xs.iter().all(|x| homes[x.index()].is_none() || domains.is_fixed(*x))
            {
                xs.iter().for_each(|&x| homes[x.index()] = Some((index, x)));
                deal(domains, xs, &mut values, &mut random);
            }
        }
        let landscape = Landscape::new(original, domains, values)?;
        let blind_share = blind as f64 / landscape.gauges.len().max(1) as f64;
        Some(LocalSearch { landscape, root, homes, random, moves: 0, blind_share })
    }

    /// A variable of a violated constraint, and a value to try for it.
    fn propose(&mut self) -> Option<(Var, i64)> {
        let Landscape { violated, gauges, values, work, .. } = &mut self.landscape;
        let (random, domains) = (&mut self.random, &self.root.domains);
        let x = match &gauges[violated[random.usize(..violated.len())] as usize] {
            Gauge::Sum { terms, excess, .. } => {
                let &(a, x) = random.choice(terms)?;
                let needed = excess.abs().checked_div(a.abs())?.max(1);
                // Steps of every scale up to the one that would mend the sum.
                let step = 1 + random.i64(0..needed) / (1 << random.u32(0..=needed.ilog2()));
                let is_down = if *excess == 0 { random.bool() } else { (*excess > 0) == (a > 0) };
                let value = values.value(x) + if is_down { -step } else { step };
                return Some((x, value.clamp(domains.min(x), domains.max(x))));
            }
            Gauge::Distinct { xs, least, buckets, .. } => {
                let (before, after) = xs.split_at(random.usize(..xs.len()));
                let clashes = |&&x: &&Var| buckets[(values.value(x) - least) as usize].count > 1;
                *after.iter().chain(before).inspect(|_| *work += 1).find(clashes)?
            }
            Gauge::Opaque { scope, .. } => *random.choice(scope)?,
        };
        Some((x, random.i64(domains.min(x)..=domains.max(x))))
    }

    /// The variable that must give way if `var` takes `new`, and the value that it gets in return.
    fn partner(&self, var: usize, new: i64) -> Option<(Var, i64)> {
        let (home, x) = self.homes[var]?;
        let Gauge::Distinct { xs, least, buckets, .. } = &self.landscape.gauges[home] else {
            return None;
        };
        let bucket = buckets[(x.apply(new) - least) as usize];
        let partner =
            *xs.get(bucket.positions as usize).filter(|y| bucket.count == 1 && y.index() != var)?;
        Some((partner, self.landscape.values.value(x)))
    }

    fn try_move(&mut self) -> Option<()> {
        let (x, value) = self.propose()?;
        let (var, new) = (x.index(), x.invert(value));
        let old = self.landscape.values.plain[var];
        if new == old || !self.root.domains.contains(x, value) {
            return None;
        }
        let (other, other_new) = match self.partner(var, new) {
            Some((y, value)) if self.root.domains.contains(y, value) => {
                (y.index(), y.invert(value))
            }
            Some(_) => return None,
            None => (var, new),
        };
        let (landscape, is_swap) = (&mut self.landscape, other != var);
        let other_old = landscape.values.plain[other];
        let change =
            landscape.set(var, new) + if is_swap { landscape.set(other, other_new) } else { 0.0 };
        let temperature =
            TEMPERATURES[(self.moves / MOVES_PER_TEMPERATURE) as usize % TEMPERATURES.len()];
        if change <= 0.0 || self.random.f64() < chance(change / temperature) {
            landscape.commit(var);
            landscape.commit(other);
        } else {
            landscape.set(var, old);
            if is_swap {
                landscape.set(other, other_old);
            }
        }
        Some(())
    }
}

/// About `exp(-x)`, by arithmetic that gives the same bits on every machine.
fn chance(x: f64) -> f64 {
    (0..6).fold((1.0 - x / 64.0).max(0.0), |power, _| power * power)
}

fn random_value(domains: &Domains, x: Var, random: &mut Rng) -> i64 {
    let start = random.i64(domains.min(x)..=domains.max(x));
    (start..=domains.max(x)).find(|&value| domains.contains(x, value)).unwrap_or(start)
}

/// Gives `xs` different values at random, as far as that can be done without looking ahead.
fn deal(domains: &Domains, xs: &[Var], values: &mut Assignment, random: &mut Rng) {
    let min = xs.iter().map(|&x| domains.min(x)).min().unwrap_or(0);
    let max = xs.iter().map(|&x| domains.max(x)).max().unwrap_or(0);
    if max.abs_diff(min) > 8 * xs.len() as u64 {
        return;
    }
    let mut pool: Vec<i64> = (min..=max).collect();
    random.shuffle(&mut pool);
    let mut order = xs.to_vec();
    order.sort_by_cached_key(|&x| domains.size(x));
    for x in order {
        if let Some(at) = pool.iter().rposition(|&value| domains.contains(x, value)) {
            values.plain[x.index()] = x.invert(pool.swap_remove(at));
        }
    }
}

impl Worker for LocalSearch {
    fn run(&mut self, limit: u64) -> Step {
        while !self.landscape.violated.is_empty() {
            if self.landscape.work >= limit {
                return Step::Paused;
            }
            self.moves += 1;
            self.landscape.work += 16;
            self.try_move();
        }
        Step::Solution
    }

    fn work(&self) -> u64 {
        self.landscape.work
    }

    /// It has little to go by in a constraint that only says yes or no, so its patience halves with
    /// about every fortieth of the model that is of that kind.
    fn patience(&self) -> f64 {
        LEAST_PATIENCE + MOST_PATIENCE * (1.0 - self.blind_share).powi(30)
    }

    fn statistics(&self) -> Statistics {
        Statistics { moves: self.moves, ..Statistics::default() }
    }

    fn solution(&mut self) -> Assignment {
        self.landscape.values.clone()
    }
}
