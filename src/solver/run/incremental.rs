//! Answers many small questions about one model, each under its own assumptions, with searches that
//! are built once.

use std::sync::Arc;

use super::ledger::Ledger;
use super::portfolio::Portfolio;
use super::query::Query;
use super::steps::Run;
use super::table::WORKERS;
use super::task::{Problem, Task};
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::{
    Goal, Learning, Options, Order, Plan, Statistics, Step, Worker, depth_first_search,
};

pub(crate) struct Incremental {
    model: Arc<Model>,
    options: Options,
    /// For one solution. `None` if the model has an objective, or plainly no solution.
    portfolio: Option<Box<Portfolio>>,
    /// For several, which a portfolio would have to block for ever.
    lister: Option<Box<dyn Worker>>,
}

impl Incremental {
    /// With an objective, its solutions are the optimal ones under the assumptions.
    pub fn new(model: Arc<Model>, options: &Options) -> Incremental {
        let options = Options { order: Order::Free, ..options.clone() };
        let mut portfolio = None;
        if model.objective.is_none() {
            let stoppable = Model { stop: options.stop.clone(), ..Model::clone(&model) };
            let plan = Plan::new(&model, &options, Goal::Questions);
            let problem = Problem::new(stoppable, plan, WORKERS, Ledger::default());
            portfolio = problem.map(|problem| Box::new(Portfolio::new(Task::whole(problem))));
        }
        Incremental { model, options, portfolio, lister: None }
    }

    /// Up to `most` solutions in which the atoms hold, if depth-first search finds them quickly,
    /// and what that took. Which they are depends on earlier questions.
    pub fn quickly(
        &mut self,
        atoms: &[Atom],
        most: u64,
    ) -> Result<Option<(Vec<Assignment>, Statistics)>, Error> {
        let Some(Portfolio { task, .. }) = self.portfolio.as_deref() else { return Ok(None) };
        if self.options.learning == Learning::On {
            return Ok(None);
        }
        let plan = || Plan::new(&task.model, &self.options, Goal::List);
        let search = self.lister.get_or_insert_with(|| depth_first_search(&task.model, plan()));
        search.restart_under(atoms);
        let limit =
            search.work() + self.model.tuning.question_work + 100 * self.model.domains.len() as u64;
        let (mut found, before) = (Vec::new(), search.statistics());
        while (found.len() as u64) < most {
            match search.run(limit) {
                Step::Solution => found.push(search.solution()),
                Step::Exhausted => break,
                Step::Paused | Step::GaveUp => return Ok(None),
            }
        }
        found.iter().try_for_each(|solution| self.model.verify(solution))?;
        self.model.check_outsiders()?;
        let Statistics { nodes, failures, .. } = search.statistics();
        let spent = Statistics {
            nodes: nodes - before.nodes,
            failures: failures - before.failures,
            ..Statistics::default()
        };
        Ok(Some((found, spent)))
    }

    /// Up to `most` solutions, however long it takes.
    pub fn solutions(&mut self, atoms: &[Atom], most: u64) -> Result<Vec<Assignment>, Error> {
        self.options.stop.check()?;
        if let (1, Some(portfolio)) = (most, &mut self.portfolio) {
            portfolio.ask(atoms);
            while portfolio.solutions.is_empty() && !portfolio.is_finished {
                portfolio.round(self.options.threads, u64::MAX);
                self.options.stop.check()?;
                self.model.check_outsiders()?;
            }
            let found = Vec::from_iter(portfolio.solutions.pop_front());
            found.iter().try_for_each(|solution| self.model.verify(solution))?;
            return Ok(found);
        }
        if let Some((found, _)) = self.quickly(atoms, most)? {
            return Ok(found);
        }
        let options = Options { assumptions: atoms.into(), ..self.options.clone() };
        Run::new(Model::clone(&self.model), &options, Query::first(most))?.collect()
    }
}
