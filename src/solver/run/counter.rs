//! Counts a model as the product of its independent components, each with a portfolio of its own.

use std::collections::VecDeque;

use dashu_int::UBig;

use super::ledger::Ledger;
use super::portfolio::Portfolio;
use super::shard;
use super::table::WORKERS;
use super::task::{Problem, Task};
use crate::solver::count::{Component, components};
use crate::solver::model::Model;
use crate::solver::presolve::{drop_pivots, settled};
use crate::solver::search::{Plan, Statistics};

pub(super) struct Counter {
    model: Model,
    plan: Plan,
    ledger: Ledger,
    /// The product of the finished components' counts.
    product: UBig,
    /// The last is the largest. It starts first, and is the one that shards share out.
    waiting: Vec<Component>,
    /// They take turns, so that one with no solution is soon noticed.
    pub portfolios: VecDeque<Portfolio>,
    statistics: Statistics,
    /// A digest of the way that the search was split into shards.
    pub split: String,
}

impl Counter {
    /// `None` if there is plainly no solution.
    pub fn new(mut model: Model, plan: Plan, ledger: Ledger) -> Option<Counter> {
        drop_pivots(&mut model).ok()?;
        let model = settled(model)?;
        let (mut product, mut waiting) = components(&model);
        waiting.sort_by_cached_key(|part| part.vars.len());
        if waiting.is_empty() && plan.options.shard.is_some_and(|shard| shard.number > 1) {
            product = UBig::ZERO;
        }
        Some(Counter {
            model,
            plan,
            ledger,
            product,
            waiting,
            portfolios: VecDeque::new(),
            statistics: Statistics::default(),
            split: String::new(),
        })
    }

    pub fn is_done(&self) -> bool {
        self.product.is_zero() || (self.portfolios.is_empty() && self.waiting.is_empty())
    }

    /// Counts for a round, and returns the work.
    pub fn advance(&mut self) -> u64 {
        if let Some(part) = self.waiting.pop() {
            self.start(&part);
        }
        let Some(mut portfolio) = self.portfolios.pop_front() else { return 0 };
        let work = portfolio.round(self.plan.options.threads, u64::MAX);
        if portfolio.is_finished {
            self.product *= portfolio.count();
            self.statistics += portfolio.statistics();
        } else {
            self.portfolios.push_back(portfolio);
        }
        work
    }

    fn start(&mut self, part: &Component) {
        let (model, plan) = (part.model(&self.model), self.plan.clone());
        let Some(problem) = Problem::new(model, plan, WORKERS, self.ledger.clone()) else {
            self.product = UBig::ZERO;
            return;
        };
        let mut task = Task::whole(problem);
        if let Some(shard) = self.plan.options.shard.take() {
            self.split = shard::narrow(&mut task, shard);
        }
        self.portfolios.push_front(Portfolio::new(task));
    }

    /// A lower bound, until the count is complete.
    pub fn found(&self) -> UBig {
        let known = if self.waiting.is_empty() { self.product.clone() } else { UBig::ZERO };
        self.portfolios.iter().fold(known, |product, portfolio| product * portfolio.count())
    }

    pub fn statistics(&self) -> Statistics {
        self.portfolios.iter().map(Portfolio::statistics).chain([self.statistics]).sum()
    }
}
