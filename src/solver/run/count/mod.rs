//! Counts solutions without listing them.
//!
//! The model falls into `parts`, whose counts multiply. Each has a `pool` of jobs, and each `job`
//! counts one branch.

mod job;
mod pool;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use dashu_int::UBig;
use job::Task;
use pool::Pool;

use super::shard::Dealer;
use crate::solver::count::parts::{self, Component};
use crate::solver::count::symmetry::Branch;
use crate::solver::engine::{Atom, Outside};
use crate::solver::model::Model;
use crate::solver::presolve::{presolve, settled};
use crate::solver::search::method::Statistics;
use crate::solver::search::plan::Plan;

/// How long a part is counted on one thread, and the longest that it is then counted at a time.
const FIRST_ROUND: Duration = Duration::from_millis(2);
const LONGEST_ROUND: Duration = Duration::from_millis(100);

struct Started {
    task: Task,
    /// For the part that is shared out, until this shard's branches are known.
    dealer: Option<Dealer>,
    pool: Pool,
    round: Duration,
}

pub(super) struct Counter {
    model: Model,
    plan: Plan,
    /// The product of the finished parts' counts.
    product: UBig,
    /// The last is the largest. It starts first, and is the one that shards share out.
    waiting: Vec<Component>,
    /// They take turns, so that one with no solution is soon noticed.
    started: VecDeque<Started>,
    is_first: bool,
    statistics: Statistics,
    /// A digest of the way that the search was split into shards.
    pub split: String,
}

impl Counter {
    /// `None` if there is plainly no solution.
    pub fn new(model: Model, plan: Plan) -> Option<Counter> {
        let model = settled(model)?;
        let (mut product, mut waiting) = parts::split(&model);
        waiting.sort_by_key(|part| part.vars.len());
        if waiting.is_empty() && plan.options.shard.is_some_and(|shard| shard.number > 1) {
            product = UBig::ZERO;
        }
        let (started, statistics, split) = Default::default();
        Some(Counter { model, plan, product, waiting, started, is_first: true, statistics, split })
    }

    /// Counts for a moment, and says whether the count is complete.
    pub fn advance(&mut self) -> bool {
        let is_dealing = self.started.front().is_some_and(|part| part.dealer.is_some());
        if !self.product.is_zero()
            && !is_dealing
            && let Some(part) = self.waiting.pop()
        {
            self.start(&part);
        }
        let Some(mut part) = self.started.pop_front() else { return true };
        if let Some(dealer) = &mut part.dealer {
            let symmetries = self.plan.options.symmetry.then(|| part.task.symmetries()).flatten();
            if let Some((branches, split)) =
                dealer.advance(&part.task.presolved, &self.plan, symmetries)
            {
                (part.pool, part.dealer, self.split) = (Pool::new(branches), None, split);
            }
            self.started.push_front(part);
            return false;
        }
        let threads = if part.round == FIRST_ROUND { 1 } else { self.plan.options.threads };
        part.pool.run(&part.task, threads, Instant::now() + part.round);
        part.round = LONGEST_ROUND.min(8 * part.round);
        if part.pool.is_done() {
            self.product *= part.pool.found();
            self.statistics += part.pool.statistics();
        } else {
            self.started.push_back(part);
        }
        self.product.is_zero() || (self.started.is_empty() && self.waiting.is_empty())
    }

    fn start(&mut self, part: &Component) {
        let stated = part.model(&self.model);
        let Ok(presolved) = presolve(stated.clone()) else {
            self.started.clear();
            return self.product = UBig::ZERO;
        };
        let root = Branch::root(self.plan.options.symmetry);
        let shard = self.plan.options.shard.filter(|_| std::mem::take(&mut self.is_first));
        let outsiders = stated.constraints.iter().filter_map(Outside::of).collect();
        let (symmetries, hint) = Default::default();
        self.started.push_front(Started {
            task: Task { stated, presolved, plan: self.plan.clone(), outsiders, symmetries, hint },
            dealer: shard.map(|shard| Dealer::new(shard, root.clone())),
            pool: Pool::new(vec![root]),
            round: FIRST_ROUND,
        });
    }

    /// A lower bound, until the count is complete.
    pub fn found(&self) -> UBig {
        let known = if self.waiting.is_empty() { self.product.clone() } else { UBig::ZERO };
        self.started.iter().fold(known, |product, part| product * part.pool.found())
    }

    pub fn fraction_done(&self) -> f64 {
        1.0 - self.started.iter().map(|part| part.pool.remaining()).fold(0.0, f64::max)
    }

    pub fn statistics(&self) -> Statistics {
        self.started.iter().map(|part| part.pool.statistics()).chain([self.statistics]).sum()
    }

    pub fn decisions(&self) -> Vec<Atom> {
        self.started.front().map(|part| part.pool.decisions()).unwrap_or_default()
    }
}
