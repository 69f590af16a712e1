//! The public way to solve a model.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::steps::{Event, Run};
use crate::report::error::{Count, Error};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::method::Statistics;
use crate::solver::search::plan::{Goal, Learning, Options, Order};

/// The result of [`Solver::solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A solution. With an objective: the best that was found before the run was cut short.
    Satisfiable(Assignment),
    /// A solution that no other beats on the objective.
    Optimal(Assignment),
    /// There is no solution.
    Unsatisfiable,
    /// The run was cut short before it found out.
    Unknown,
}

impl Outcome {
    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Assignment> {
        match self {
            Outcome::Satisfiable(values) | Outcome::Optimal(values) => Some(values),
            Outcome::Unsatisfiable | Outcome::Unknown => None,
        }
    }
}

/// Solves, lists or counts the solutions of a [`Model`]. With an objective, the solutions are the
/// optimal ones.
#[derive(Clone)]
pub struct Solver<'a> {
    model: &'a Model,
    options: Options,
    time_limit: Option<Duration>,
}

impl<'a> Solver<'a> {
    /// A solver with no limits, which makes its own choices.
    pub fn new(model: &'a Model) -> Solver<'a> {
        Solver { model, options: Options::default(), time_limit: None }
    }

    /// Sets whether to learn clauses.
    pub fn learning(mut self, learning: Learning) -> Solver<'a> {
        self.options.learning = learning;
        self
    }

    /// Sets the order in which solutions are found.
    pub fn order(mut self, order: Order) -> Solver<'a> {
        self.options.order = order;
        self
    }

    /// Sets the most threads to use, which is 1 at first. This never changes what is found.
    pub fn threads(mut self, threads: usize) -> Solver<'a> {
        self.options.threads = threads.max(1);
        self
    }

    /// Sets whether a count looks for symmetries, as it does at first. This never changes the count.
    pub fn symmetry(mut self, is_wanted: bool) -> Solver<'a> {
        self.options.symmetry = is_wanted;
        self
    }

    /// Cuts each run short this long after it starts.
    pub fn time_limit(mut self, limit: Duration) -> Solver<'a> {
        self.time_limit = Some(limit);
        self
    }

    /// Cuts a run short once `flag` is true. Another thread or a signal handler may set it.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Solver<'a> {
        self.options.stop.interrupt = Some(flag);
        self
    }

    /// Keeps only the solutions in which `atom` holds, without changing the model.
    pub fn assume(mut self, atom: Atom) -> Solver<'a> {
        self.options.assumptions.push(atom);
        self
    }

    fn run(&self, goal: Goal) -> Result<Run<'a>, Error> {
        let mut options = self.options.clone();
        options.stop.deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Run::new(self.model, options, goal)
    }

    /// Looks for one solution.
    pub fn solve(&self) -> Result<Outcome, Error> {
        let mut run = self.run(Goal::One)?;
        loop {
            return Ok(match run.next()? {
                Event::Tick => continue,
                Event::Finished => Outcome::Unsatisfiable,
                Event::Stopped if run.objective().is_none() => Outcome::Unknown,
                _ if run.is_optimal() => Outcome::Optimal(run.solution()?.clone()),
                _ => Outcome::Satisfiable(run.solution()?.clone()),
            });
        }
    }

    /// Goes through the solutions, each once. If the run is cut short, the last item is
    /// [`Error::Stopped`].
    pub fn solutions(&self) -> Result<Solutions<'a>, Error> {
        Ok(Solutions { run: self.run(Goal::List)?, is_over: false })
    }

    /// Counts the solutions. If the run is cut short, [`Error::Stopped`] has the count so far.
    pub fn count(&self) -> Result<Count, Error> {
        let mut run = self.run(Goal::Count)?;
        loop {
            match run.next()? {
                Event::Solution | Event::Tick => {}
                Event::Finished => return Ok(run.found()),
                Event::Stopped => return Err(Error::Stopped { found: run.found() }),
            }
        }
    }
}

/// The iterator of [`Solver::solutions`].
pub struct Solutions<'a> {
    run: Run<'a>,
    is_over: bool,
}

impl Solutions<'_> {
    /// How much searching it has done so far.
    pub fn statistics(&self) -> Statistics {
        self.run.statistics()
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Assignment, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_over {
            let item = match self.run.next() {
                Ok(Event::Tick) => continue,
                Ok(Event::Solution) => Some(self.run.solution().cloned()),
                Ok(Event::Finished) => None,
                Ok(Event::Stopped) => Some(Err(Error::Stopped { found: self.run.found() })),
                Err(error) => Some(Err(error)),
            };
            self.is_over = !matches!(item, Some(Ok(_)));
            return item;
        }
        None
    }
}
