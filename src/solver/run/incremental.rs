//! Answers many small questions about one model, each under its own assumptions.
//!
//! One depth-first search is built once and restarted for each. A question that it cannot answer
//! quickly goes to one learning search that is kept too, and failing that gets a whole [`Run`].

use std::sync::Arc;

use super::query::Query;
use super::refuter::{Answer, Refuter};
use super::steps::Run;
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::presolve::presolve;
use crate::solver::search::{
    Goal, Learning, Method, Options, Order, Plan, Statistics, Step, depth_first_search,
};
use crate::solver::tuning::Route;

/// The turns that the learning search gets for a question.
const LEARNING_TURNS: u64 = 300;
/// After this many answers from it, the depth-first search is no longer tried first.
const MAX_RESCUES: usize = 3;

pub(crate) struct Incremental {
    model: Arc<Model>,
    options: Options,
    search: Option<Box<dyn Method>>,
    scratch: Assignment,
    refuter: Option<Refuter>,
    rescues: usize,
}

impl Incremental {
    /// With an objective, its solutions are the optimal ones under the assumptions.
    pub fn new(model: Arc<Model>, options: &Options) -> Incremental {
        let options = Options { order: Order::Free, ..options.clone() };
        let is_quick = model.objective.is_none() && options.learning != Learning::On;
        let stoppable = || Model { stop: options.stop.clone(), ..Model::clone(&model) };
        let presolved = is_quick.then(|| presolve(stoppable()).ok()).flatten();
        let scratch =
            Assignment::new(vec![0; presolved.as_ref().map_or(0, |model| model.domains.len())]);
        let search = presolved
            .map(|model| depth_first_search(&model, Plan::new(&model, &options, Goal::List)));
        Incremental { model, options, search, scratch, refuter: None, rescues: 0 }
    }

    /// Up to `most` solutions in which the atoms hold, if they can be found quickly, and what that
    /// took. Which they are depends on earlier questions.
    pub fn quickly(
        &mut self,
        atoms: &[Atom],
        most: u64,
    ) -> Result<Option<(Vec<Assignment>, Statistics)>, Error> {
        let Some(search) = &mut self.search else { return Ok(None) };
        search.restart_under(atoms);
        let limit =
            search.work() + self.model.tuning.question_work + 100 * self.model.domains.len() as u64;
        let (mut found, before) = (Vec::new(), search.statistics());
        while (found.len() as u64) < most {
            match search.run(limit) {
                Step::Solution => search.read(&mut self.scratch),
                Step::Exhausted => break,
                Step::Paused => return Ok(None),
            }
            self.model.verify(&self.scratch)?;
            found.push(self.scratch.clone());
        }
        let Statistics { nodes, failures, .. } = search.statistics();
        let spent = Statistics {
            nodes: nodes - before.nodes,
            failures: failures - before.failures,
            ..before
        };
        self.model.check_outsiders().map(|()| Some((found, spent)))
    }

    /// Up to `most` solutions, however long it takes.
    pub fn solutions(&mut self, atoms: &[Atom], most: u64) -> Result<Vec<Assignment>, Error> {
        self.options.stop.check()?;
        let may_learn =
            most == 1 && self.model.objective.is_none() && self.options.learning != Learning::Off;
        if (!may_learn || self.rescues < MAX_RESCUES)
            && let Some((found, _)) = self.quickly(atoms, most)?
        {
            return Ok(found);
        } else if may_learn && let Some(found) = self.by_learning(atoms)? {
            self.model.tuning.take(Route::KeptLearning);
            self.rescues += 1;
            return Ok(found);
        }
        let options = Options { assumptions: atoms.into(), ..self.options.clone() };
        Run::new(Model::clone(&self.model), &options, Query::first(most))?.collect()
    }

    fn by_learning(&mut self, atoms: &[Atom]) -> Result<Option<Vec<Assignment>>, Error> {
        let new = || Refuter::new(Model::clone(&self.model), &self.options);
        self.refuter = self.refuter.take().or_else(new);
        let Some(refuter) = &mut self.refuter else { return Ok(None) };
        Ok(match refuter.ask(atoms, LEARNING_TURNS)? {
            Answer::Solution => Some(vec![refuter.solution()?]),
            Answer::Core(_) => Some(Vec::new()),
            Answer::Undecided => None,
        })
    }
}
