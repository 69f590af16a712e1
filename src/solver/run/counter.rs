//! Counts a model as the product of its independent components, each with a pool of its own.

use std::collections::VecDeque;

use dashu_int::UBig;

use super::context::Context;
use super::pool::Pool;
use crate::solver::count::{Component, components};
use crate::solver::model::Model;
use crate::solver::presolve::{drop_pivots, settled};
use crate::solver::search::{Plan, Statistics};

pub(super) struct Counter {
    model: Model,
    plan: Plan,
    /// The product of the finished components' counts.
    product: UBig,
    /// The last is the largest. It starts first, and is the one that shards share out.
    waiting: Vec<Component>,
    /// They take turns, so that one with no solution is soon noticed.
    pub pools: VecDeque<Pool>,
    /// The memory that they hold between them.
    bytes: usize,
    statistics: Statistics,
    /// A digest of the way that the search was split into shards.
    pub split: String,
}

impl Counter {
    /// `None` if there is plainly no solution.
    pub fn new(mut model: Model, plan: Plan) -> Option<Counter> {
        drop_pivots(&mut model).ok()?;
        let model = settled(model)?;
        let (mut product, mut waiting) = components(&model);
        waiting.sort_by_key(|part| part.vars.len());
        if waiting.is_empty() && plan.options.shard.is_some_and(|shard| shard.number > 1) {
            product = UBig::ZERO;
        }
        let (pools, bytes, statistics, split) = Default::default();
        Some(Counter { model, plan, product, waiting, pools, bytes, statistics, split })
    }

    pub fn is_done(&self) -> bool {
        self.product.is_zero() || (self.pools.is_empty() && self.waiting.is_empty())
    }

    /// Counts for a moment, and returns the work.
    pub fn advance(&mut self) -> u64 {
        // Each shard must get as far as its digest, even if another component has no solution.
        let is_splitting = self.pools.front().is_some_and(Pool::is_splitting);
        if let Some(part) = self.waiting.pop_if(|_| !is_splitting) {
            match Context::new(part.model(&self.model), self.plan.clone(), true) {
                Some(context) => {
                    self.pools.push_front(Pool::new(context, self.plan.options.shard.take()))
                }
                None => self.product = UBig::ZERO,
            }
        }
        let Some(mut pool) = self.pools.pop_front() else { return 0 };
        self.bytes -= pool.bytes();
        let work = pool.advance(self.plan.options.memory.saturating_sub(self.bytes));
        self.split += &std::mem::take(&mut pool.split);
        if pool.is_done() {
            self.product *= pool.found();
            self.statistics += pool.statistics();
        } else {
            self.bytes += pool.bytes();
            self.pools.push_back(pool);
        }
        work
    }

    /// A lower bound, until the count is complete.
    pub fn found(&self) -> UBig {
        let known = if self.waiting.is_empty() { self.product.clone() } else { UBig::ZERO };
        self.pools.iter().fold(known, |product, pool| product * pool.found())
    }

    pub fn statistics(&self) -> Statistics {
        self.pools.iter().map(Pool::statistics).chain([self.statistics]).sum()
    }
}
