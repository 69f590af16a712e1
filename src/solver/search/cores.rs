//! Core-guided search on a cost that is a sum: the OLL algorithm (Morgado, Dodaro and Marques-Silva,
//! 2014), on integer terms (Gange, Berg, Demirović and Stuckey, 2020).
//!
//! It assumes that every term is at its least. Each core raises the bound, and its terms give some
//! of their weight to a new term, their sum. Throughout, in every solution,
//! `cost = bound + sum(weight * (x - least))`.

use std::sync::Arc;

use super::learning::ClauseLearning;
use super::plan::Plan;
use super::statistics::Statistics;
use super::worker::{Aim, Lemma, Step, Worker};
use crate::solver::constraints::Linear;
use crate::solver::engine::{Assignment, Atom, Relation, Var};
use crate::solver::model::Model;
use crate::solver::presolve::Costs;
use crate::solver::tuning::{Route, Tuning};

/// With larger numbers in a term, the arithmetic here could overflow.
const MAX_SIZE: i128 = 1 << 40;

/// An attempt to do without one term of a core.
#[derive(Clone, Copy)]
struct Trial {
    /// How many of the core's first terms are known to be needed.
    needed: usize,
    left_out: usize,
    /// The work at which that term is put back.
    deadline: u64,
}

#[derive(Clone, Copy)]
struct Term {
    weight: i64,
    x: Var,
    least: i64,
}

pub(crate) struct CoreGuided {
    search: ClauseLearning,
    cost: Var,
    terms: Vec<Term>,
    bound: i128,
    /// The most that a wanted solution can cost.
    ceiling: i64,
    /// Lighter terms are left alone until the others have a solution (*stratification*).
    threshold: i64,
    /// Sums that join the terms once those have a solution, so that cores stay small.
    waiting: Vec<Term>,
    /// The terms that are assumed. During a trial they are the rest of a core.
    assumed: Vec<usize>,
    trial: Option<Trial>,
    is_started: bool,
    /// Whether a core was too wide to be given a sum.
    has_given_up: bool,
    tuning: &'static Tuning,
}

impl CoreGuided {
    /// `None` unless the cost is a sum of several terms.
    pub fn new(model: &Model, plan: Plan) -> Option<CoreGuided> {
        let (sum, mut bound) = Costs::new(model).sum;
        let mut terms = Vec::new();
        for (a, x) in sum {
            let (min, max) = model.domain(x).bounds()?;
            if [a, min, max].iter().any(|&n| i128::from(n).abs() >= MAX_SIZE) {
                return None;
            }
            let (x, least) = if a > 0 { (x, min) } else { (-x, -max) };
            bound += i128::from(a.abs()) * i128::from(least);
            if min < max {
                terms.push(Term { weight: a.abs(), x, least });
            }
        }
        if terms.len() < 2 {
            return None;
        }
        Some(CoreGuided {
            search: ClauseLearning::new(model, plan),
            cost: model.objective.map_or(Var::constant(0), |objective| objective.cost),
            threshold: terms.iter().map(|term| term.weight).max().unwrap_or(1) / 2,
            terms,
            bound,
            ceiling: i64::MAX,
            waiting: Vec::new(),
            assumed: Vec::new(),
            trial: None,
            is_started: false,
            has_given_up: false,
            tuning: model.tuning,
        })
    }

    fn assume(&mut self) {
        let atom = |&at: &usize| self.terms[at].x.at_most(self.terms[at].least);
        self.search.assume(&Vec::from_iter(self.assumed.iter().map(atom)));
    }

    /// Takes in what the root knows, keeps each term within the gap (*hardening*), and assumes the
    /// heavy ones afresh.
    fn start_over(&mut self) {
        self.search.assert_fact(Atom::TRUE);
        self.terms.retain(|term| term.weight > 0);
        for term in self.terms.iter_mut().chain(&mut self.waiting) {
            let least = self.search.bounds(term.x).0.max(term.least);
            self.bound += i128::from(term.weight) * i128::from(least - term.least);
            term.least = least;
        }
        let gap = i128::from(self.ceiling) - self.bound;
        for &Term { weight, x, least } in self.terms.iter().chain(&self.waiting) {
            let room = gap.div_euclid(weight.into()).clamp(-1, 2 * MAX_SIZE) as i64;
            self.search.assert_fact(x.at_most(least + room));
        }
        self.search.assert_fact(self.cost.at_least(self.bound()));
        self.terms.retain(|term| self.search.bounds(term.x).1 > term.least);
        self.terms.sort_by_cached_key(|term| std::cmp::Reverse(term.weight));
        let heavy = self.terms.partition_point(|term| term.weight >= self.threshold);
        self.assumed = (0..heavy).collect();
        (self.trial, self.is_started) = (None, true);
        self.search.spend(20 * (self.terms.len() + self.waiting.len()));
        self.assume();
    }

    /// `assumed` is a core, of which the first few are needed. Tries it without the next.
    fn shrink(&mut self, needed: usize) {
        if needed < self.assumed.len() && self.assumed.len() > 1 {
            let deadline = self.work() + self.tuning.core_work / self.assumed.len() as u64;
            self.trial = Some(Trial { needed, left_out: self.assumed.remove(needed), deadline });
            return self.assume();
        }
        let core = Vec::from_iter(self.assumed.iter().map(|&at| self.terms[at]));
        let weight = core.iter().map(|term| term.weight).min().unwrap_or(0);
        self.search.assert_fact(Atom::TRUE);
        let width = |term: &Term| i128::from(self.search.bounds(term.x).1 - term.least);
        let width: i128 = core.iter().map(width).sum();
        if let [Term { x, least, .. }] = core[..] {
            self.search.assert_fact(x.at_least(least + 1));
        } else if width >= MAX_SIZE {
            self.has_given_up = true;
        } else {
            self.tuning.take(Route::CoreSum);
            let sum = self.search.add_var(1, width.max(1) as i64);
            let parts = core.iter().map(|term| (1, term.x - term.least));
            self.search.post(Arc::new(Linear::new(parts.chain([(-1, sum)]), Relation::Equal, 0)));
            self.assumed.iter().for_each(|&at| self.terms[at].weight -= weight);
            self.waiting.push(Term { weight, x: sum, least: 1 });
            self.bound += i128::from(weight);
        }
        self.start_over();
    }

    /// The term that was left out is needed, or it would take too long to tell.
    fn keep(&mut self, trial: Trial) {
        self.assumed.insert(trial.needed, trial.left_out);
        self.shrink(trial.needed + 1);
    }
}

impl Worker for CoreGuided {
    fn run(&mut self, limit: u64) -> Step {
        if !self.is_started {
            self.start_over();
        }
        while !self.has_given_up {
            let deadline = self.trial.map_or(limit, |trial| trial.deadline.min(limit));
            match (self.search.run(deadline), self.trial) {
                (Step::Paused, Some(trial)) if self.work() >= trial.deadline => self.keep(trial),
                (step @ (Step::Paused | Step::GaveUp), _) => return step,
                (Step::Solution, Some(trial)) => {
                    self.keep(trial);
                    return Step::Solution;
                }
                (Step::Solution, None) => {
                    if self.waiting.is_empty() {
                        let lighter = self.terms.get(self.assumed.len());
                        self.threshold = lighter.map_or(0, |term| term.weight / 2);
                    }
                    self.terms.append(&mut self.waiting);
                    self.is_started = false;
                    return Step::Solution;
                }
                (Step::Exhausted, trial) => {
                    let places = self.search.core();
                    if places.is_empty() {
                        return Step::Exhausted;
                    }
                    let needed = trial.map_or(0, |trial| trial.needed);
                    self.assumed = places.iter().rev().map(|&at| self.assumed[at]).collect();
                    self.shrink(places.iter().filter(|&&at| at < needed).count());
                }
            }
        }
        Step::GaveUp
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    fn bound(&self) -> i64 {
        (self.bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64).max(self.search.bound())
    }

    /// It seldom ends before plain learning, unless its bound is far better.
    fn remaining(&self) -> f64 {
        8.0 * self.search.remaining()
    }

    fn patience(&self) -> f64 {
        self.tuning.cores_patience
    }

    fn export(&mut self) -> Vec<Lemma> {
        self.search.export()
    }

    fn import(&mut self, lemma: &Lemma) {
        self.search.import(lemma);
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn solution(&mut self) -> Assignment {
        self.search.solution()
    }

    fn aim(&mut self, aim: Aim<'_>) {
        self.ceiling = aim.limit;
        self.search.assert_fact(self.cost.at_most(self.ceiling));
        self.search.prefer(&aim.best.plain, false);
    }
}
