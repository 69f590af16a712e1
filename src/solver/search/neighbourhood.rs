//! Large-neighbourhood search (Shaw, 1998): keeps most of the best solution, and searches the rest
//! for a better one. It improves on a poor first solution far sooner than a complete search, and
//! proves nothing.

use indexmap::IndexSet;

use super::depth_first::depth_first_search;
use super::method::{Method, Statistics, Step};
use super::plan::Plan;
use crate::solver::engine::{Assignment, Var};
use crate::solver::model::Model;
use crate::solver::tuning::{Route, Tuning};

pub(crate) struct Neighbourhood {
    search: Box<dyn Method>,
    vars: Vec<Var>,
    cost: Var,
    best: Option<Assignment>,
    /// About how many variables are set free. It follows what can just be searched through.
    freed: f64,
    /// The failure count at which to give the current neighbourhood up.
    deadline: u64,
    /// The work at the last improvement.
    improved_at: u64,
    random: fastrand::Rng,
    tuning: &'static Tuning,
}

impl Neighbourhood {
    pub fn new(model: &Model, plan: &Plan, cost: Var) -> Self {
        let mut vars: IndexSet<Var> =
            model.advice.iter().flat_map(|phase| &phase.vars).copied().collect();
        if vars.len() < 2 {
            vars.extend(model.visible());
        }
        let is_open = |x: &Var| x.index() != cost.index() && model.domain(*x).len() > 1;
        let (search, vars) =
            (depth_first_search(model, plan.clone()), vars.into_iter().filter(is_open).collect());
        let (random, tuning) = (fastrand::Rng::with_seed(plan.any_seed()), model.tuning);
        Neighbourhood {
            search,
            vars,
            cost,
            best: None,
            freed: 5.0,
            deadline: 0,
            improved_at: 0,
            random,
            tuning,
        }
    }

    /// Frees variables at random or, since neighbours tend to be related, a stretch of them.
    fn move_on(&mut self) {
        let Some(best) = &self.best else { return };
        let mut kept = self.vars.clone();
        match self.random.bool() {
            true => self.random.shuffle(&mut kept),
            false => kept.rotate_left(self.random.usize(..=self.vars.len())),
        }
        kept.truncate(kept.len().saturating_sub(self.freed as usize));
        let better = !self.cost.at_least(best.value(self.cost));
        let atoms: Vec<_> = kept.iter().map(|&x| x.equals(best.value(x))).chain([better]).collect();
        self.search.restart_under(&atoms);
        self.deadline = self.search.statistics().failures + self.tuning.neighbourhood_failures;
    }
}

impl Method for Neighbourhood {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            // It settles at the size where about five neighbourhoods in six are searched to the
            // end.
            let factor = match self.search.run(limit) {
                Step::Solution => {
                    self.tuning.take(Route::NeighbourhoodImproves);
                    self.improved_at = self.search.work();
                    return Step::Solution;
                }
                Step::Exhausted => 1.02,
                Step::Paused if self.search.statistics().failures >= self.deadline => 0.9,
                Step::Paused => break,
            };
            self.freed = (self.freed * factor).min(self.vars.len() as f64).max(2.0);
            self.move_on();
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    fn handicap(&mut self) -> f64 {
        // The more variables, the longer it may fairly take to hit on the right ones.
        0.25 + (self.search.work() - self.improved_at) as f64 / (1e5 * (self.vars.len() + 1) as f64)
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn read(&self, values: &mut Assignment) {
        self.search.read(values);
    }

    fn aim(&mut self, best: &Assignment, _: i64) {
        self.best = Some(best.clone());
        self.move_on();
    }
}
