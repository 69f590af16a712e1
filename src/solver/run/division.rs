//! Workers for a task that is divided into branches, by symmetry or for a shard. Each does one
//! branch, with a portfolio of its own.

use std::sync::Arc;

use dashu_int::UBig;

use super::portfolio::Portfolio;
use super::task::{Problem, Task, Workers};
use crate::solver::count::Branch;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::random::Rng;
use crate::solver::search::{Goal, Statistics, Step, Technique, Worker};

struct Subtask {
    problem: Arc<Problem>,
    branch: Branch,
    /// Made at its first turn.
    portfolio: Option<Box<Portfolio>>,
    technique: Option<Technique>,
    threads: usize,
}

pub(super) fn divide(
    problem: &Arc<Problem>,
    mut branches: Vec<Branch>,
    technique: Option<Technique>,
) -> Workers {
    // In a random order, the finished branches say how long the rest will take.
    if problem.plan.goal == Goal::Count {
        Rng::with_seed(0).shuffle(&mut branches);
    }
    let subtask = |branch| -> Box<dyn Worker> {
        Box::new(Subtask {
            problem: problem.clone(),
            branch,
            portfolio: None,
            technique,
            threads: 1,
        })
    };
    branches.into_iter().map(subtask).collect()
}

impl Worker for Subtask {
    fn run(&mut self, limit: u64) -> Step {
        if self.portfolio.is_none() {
            let task = Task::within(self.problem.clone(), self.branch.clone());
            self.portfolio = task.map(|task| Box::new(Portfolio::new(task)));
        }
        let Some(portfolio) = &mut self.portfolio else { return Step::Exhausted };
        if portfolio.solutions.is_empty() && !portfolio.is_finished {
            // Threads need long rounds.
            let most =
                if self.threads > 1 { u64::MAX } else { limit.saturating_sub(portfolio.work) };
            portfolio.round(self.threads, most);
        }
        if !portfolio.solutions.is_empty() {
            Step::Solution
        } else if portfolio.is_finished {
            Step::Exhausted
        } else {
            Step::Paused
        }
    }

    fn solution(&mut self) -> Assignment {
        let next = self.portfolio.as_mut().and_then(|portfolio| portfolio.solutions.pop_front());
        next.expect("`run` has reported one")
    }

    fn work(&self) -> u64 {
        self.portfolio.as_ref().map_or(0, |portfolio| portfolio.work)
    }

    fn statistics(&self) -> Statistics {
        let own = self.portfolio.as_ref().map(|portfolio| portfolio.statistics());
        self.technique.into_iter().fold(own.unwrap_or_default(), Statistics::by)
    }

    fn remaining(&self) -> f64 {
        self.portfolio.as_ref().map_or(f64::INFINITY, |portfolio| portfolio.standing().remaining)
    }

    /// It cannot say how long it will take until its own workers have joined.
    fn patience(&self) -> f64 {
        self.problem.plan.tuning.job_work / 3.0
    }

    fn offer_threads(&mut self, threads: usize) -> bool {
        let counts = self.problem.plan.goal == Goal::Count;
        self.threads = if counts { threads } else { 1 };
        counts
    }

    fn counted(&self) -> UBig {
        match &self.portfolio {
            Some(portfolio) if self.problem.plan.goal == Goal::Count => {
                portfolio.count() * &self.branch.weight
            }
            _ => UBig::ZERO,
        }
    }

    fn decisions(&self) -> Vec<Atom> {
        let assumed = self.branch.atoms.iter().copied().filter(|atom| atom.is_equation());
        assumed.chain(self.portfolio.iter().flat_map(|portfolio| portfolio.decisions())).collect()
    }
}
