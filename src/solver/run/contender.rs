//! One method's place in a portfolio: how it is built, and how much of each round it deserves.

use std::sync::Arc;

use super::scout::Scout;
use crate::solver::model::Model;
use crate::solver::search::{
    ClauseLearning, CoreGuided, LocalSearch, Method, Neighbourhood, Optimiser, Plan, Proposals,
    RapidRestarts, Statistics, Step, depth_first_search,
};
use crate::solver::tuning::{Route, Tuning};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Strategy {
    DepthFirst,
    ClauseLearning,
    /// Clause learning with a linear relaxation.
    Relaxed,
    Cores,
    Neighbourhood,
    Proposals,
    Local,
    RapidRestarts,
    Scout,
}

impl Strategy {
    /// The route of a run that this has ended.
    pub fn win(self) -> Route {
        match self {
            Strategy::DepthFirst => Route::DepthFirstWins,
            Strategy::ClauseLearning => Route::LearningWins,
            Strategy::Relaxed => Route::RelaxationWins,
            Strategy::Cores => Route::CoresWin,
            Strategy::Neighbourhood => Route::NeighbourhoodImproves,
            Strategy::Proposals => Route::Proposal,
            Strategy::Local => Route::LocalSearchWins,
            Strategy::RapidRestarts => Route::RapidRestartsWin,
            Strategy::Scout => Route::ScoutWins,
        }
    }
}

/// What the methods are built from.
pub(super) struct Problem {
    pub stated: Arc<Model>,
    pub model: Arc<Model>,
    /// For the complete methods, if there is an objective: the same without some needless solutions.
    pub pruned: Option<Model>,
    pub plan: Plan,
}

pub(super) struct Contender {
    pub strategy: Strategy,
    /// Built at its first turn.
    pub method: Option<Box<dyn Method>>,
    pub optimiser: Optimiser,
    /// The inverse of its handicap, or 0 once it has retired.
    pub weight: f64,
    /// The solutions that it has enumerated, whether new or not.
    pub found: u64,
    /// What is left of its work for this round.
    pub allowance: u64,
    /// While optimising: all its allowances so far. If it overruns one, the next pay for that.
    budget: u64,
    /// The bound that was known at the start.
    floor: i64,
    /// Of a method that has been dropped.
    earlier: Statistics,
}

impl Contender {
    pub fn new(strategy: Strategy, optimiser: Optimiser) -> Contender {
        Contender {
            strategy,
            method: None,
            floor: optimiser.lower,
            optimiser,
            weight: 1.0,
            found: 0,
            allowance: 0,
            budget: 0,
            earlier: Statistics::default(),
        }
    }

    /// `None` if the method does not suit the model. It then retires.
    pub fn built(
        &mut self,
        Problem { stated, model, pruned, plan }: &Problem,
    ) -> Option<&mut Box<dyn Method>> {
        if self.method.is_none() {
            self.weight = 0.0;
            let is_complete =
                !matches!(self.strategy, Strategy::Neighbourhood | Strategy::Proposals);
            let model = pruned.as_ref().filter(|_| is_complete).unwrap_or(model);
            self.method = Some(match self.strategy {
                Strategy::DepthFirst => depth_first_search(model, plan.clone()),
                Strategy::ClauseLearning => Box::new(ClauseLearning::new(model, plan.clone())),
                Strategy::Relaxed => Box::new(ClauseLearning::relaxed(model, plan.clone())?),
                Strategy::Cores => Box::new(CoreGuided::new(model, plan.clone())?),
                Strategy::Neighbourhood => {
                    Box::new(Neighbourhood::new(model, plan, model.objective?.cost))
                }
                Strategy::Proposals => Box::new(Proposals::new(model, plan)?),
                Strategy::Local => Box::new(LocalSearch::new(stated, model, plan.any_seed())?),
                Strategy::RapidRestarts => Box::new(RapidRestarts::new(model, plan)?),
                Strategy::Scout => Box::new(Scout::new(stated, model)?),
            });
            self.weight = 1.0;
        }
        self.method.as_mut()
    }

    pub fn optimise(&mut self, problem: &Problem, is_late: impl Fn() -> bool) {
        let tuning = problem.plan.tuning;
        if is_late() || self.built(problem).is_none() {
            return;
        }
        let method = self.method.as_deref_mut().expect("it has just been built");
        self.budget += self.allowance;
        while method.work() < self.budget && !self.optimiser.is_settled() && !is_late() {
            let before = method.work();
            let step = self.optimiser.step(method, self.budget.min(before + tuning.turn));
            if step == Step::Paused
                && (method.bytes() > tuning.room && self.strategy != Strategy::DepthFirst
                    || method.work() == before)
            {
                break;
            }
        }
        self.reweigh(tuning);
        if self.weight == 0.0 {
            (self.earlier, self.method) = (self.statistics(), None);
        }
    }

    pub fn statistics(&self) -> Statistics {
        self.method.as_ref().map_or(self.earlier, |method| method.statistics())
    }

    /// A branch that has outgrown its room all but ends a method's turns.
    pub fn reweigh(&mut self, tuning: &Tuning) {
        let Some(method) = &mut self.method else { return };
        self.weight = match method.bytes() > tuning.room {
            true if self.strategy == Strategy::DepthFirst => 0.02,
            true => {
                tuning.take(Route::LearningRetires);
                self.allowance = 0;
                0.0
            }
            false => 1.0 / method.handicap(),
        };
    }

    pub fn work(&self) -> u64 {
        self.method.as_ref().map_or(0, |method| method.work())
    }

    /// It falls from 1 toward 0 as the method works.
    pub fn freshness(&self, tuning: &Tuning) -> f64 {
        1.0 / (1.0 + self.work() as f64 / (2.0 * tuning.first_solve as f64 + 1e5))
    }

    /// The least cost that it has shown by itself.
    pub fn bound(&self) -> i64 {
        self.method.as_ref().map_or(i64::MIN, |method| method.bound()).max(self.floor)
    }
}
