//! Answers many small questions about one model, each under its own assumptions.
//!
//! One depth-first search is built once and restarted for each. A question that it cannot answer
//! quickly gets a whole [`Run`].

use super::steps::{Event, Run};
use crate::report::error::Error;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::presolve::presolve;
use crate::solver::search::depth_first::DepthFirst;
use crate::solver::search::method::{Method, Statistics, Step};
use crate::solver::search::plan::{Goal, Learning, Options, Order, Plan};

pub(crate) struct Incremental<'a> {
    model: &'a Model,
    options: Options,
    search: Option<Box<dyn Method>>,
    scratch: Assignment,
}

impl<'a> Incremental<'a> {
    /// With an objective, its solutions are the optimal ones under the assumptions.
    pub fn new(model: &'a Model, options: &Options) -> Incremental<'a> {
        let options = Options { order: Order::Free, ..options.clone() };
        let is_quick = model.objective.is_none() && options.learning != Learning::On;
        let presolved = is_quick.then(|| presolve(model.clone()).ok()).flatten();
        let scratch =
            Assignment::new(vec![0; presolved.as_ref().map_or(0, |model| model.domains.len())]);
        let search = presolved.map(|model| -> Box<dyn Method> {
            let plan = Plan::new(&model, &options, Goal::List);
            match model.kernel() {
                Some(kernel) => Box::new(DepthFirst::new(kernel, &model, plan)),
                None => Box::new(DepthFirst::new(model.engine(false), &model, plan)),
            }
        });
        Incremental { model, options, search, scratch }
    }

    /// Up to `most` solutions in which the atoms hold, if they can be found quickly. Which they are
    /// depends on earlier questions.
    pub fn quickly(
        &mut self,
        atoms: &[Atom],
        most: usize,
    ) -> Result<Option<Vec<Assignment>>, Error> {
        let Some(search) = &mut self.search else { return Ok(None) };
        search.restart_under(atoms);
        let limit =
            search.work() + self.model.tuning.question_work + 100 * self.model.domains.len() as u64;
        let mut found = Vec::new();
        while found.len() < most {
            match search.run(limit) {
                Step::Solution => search.read(&mut self.scratch),
                Step::Exhausted => break,
                Step::Paused => return Ok(None),
            }
            self.model.verify(&self.scratch)?;
            found.push(self.scratch.clone());
        }
        self.model.check_outsiders().map(|()| Some(found))
    }

    /// Of the quick search, over all the questions so far.
    pub fn statistics(&self) -> Statistics {
        self.search.iter().map(|search| search.statistics()).sum()
    }

    /// Up to `most` solutions, however long it takes.
    pub fn solutions(&mut self, atoms: &[Atom], most: usize) -> Result<Vec<Assignment>, Error> {
        self.options.stop.check()?;
        match self.quickly(atoms, most)? {
            Some(found) => Ok(found),
            None => solutions(
                self.model,
                Options { assumptions: atoms.into(), ..self.options.clone() },
                most,
            ),
        }
    }
}

/// The first `most` solutions of a whole run.
pub(crate) fn solutions(
    model: &Model,
    options: Options,
    most: usize,
) -> Result<Vec<Assignment>, Error> {
    let mut run = Run::new(model, options, if most == 1 { Goal::One } else { Goal::List })?;
    let mut found = Vec::new();
    while found.len() < most {
        match run.next()? {
            Event::Solution => found.push(run.solution()?.clone()),
            Event::Tick => {}
            Event::Finished => break,
            Event::Stopped => return Err(Error::Stopped { found: run.found() }),
        }
    }
    Ok(found)
}
