//! The public way to solve a model.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::query::{Ending, Query};
use super::steps::{Event, Run};
use crate::report::{Count, Error, Stop};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::{Learning, Options, Order, Statistics};

/// The result of [`Solver::solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A solution. With an objective: the best that was found before the run was cut short,
    /// or came within [`Options::gap`].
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
}

impl<'a> Solver<'a> {
    /// A solver with no limits, which makes its own choices.
    pub fn new(model: &'a Model) -> Solver<'a> {
        Solver { model, options: Options::default() }
    }

    /// Sets all the options at once, in place of any that were set before.
    pub fn options(self, options: Options) -> Solver<'a> {
        Solver { options, ..self }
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

    /// Sets whether a count looks for symmetries, as it does at first. This never changes the
    /// count.
    pub fn symmetry(mut self, is_wanted: bool) -> Solver<'a> {
        self.options.symmetry = is_wanted;
        self
    }

    /// Cuts each run short this long after it starts.
    pub fn time_limit(mut self, limit: Duration) -> Solver<'a> {
        self.options.time_limit = Some(limit);
        self
    }

    /// Cuts a run short once `flag` is true. Another thread or a signal handler may set it.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Solver<'a> {
        self.options.stop = Stop::when(move || flag.load(Relaxed));
        self
    }

    /// Keeps only the solutions in which `atom` holds, without changing the model.
    pub fn assume(mut self, atom: Atom) -> Solver<'a> {
        self.options.assumptions.push(atom);
        self
    }

    /// Starts a run that the caller advances, and can ask for its statistics at any time.
    pub fn start(&self, query: Query) -> Result<Run, Error> {
        Run::new(self.model.clone(), &self.options, query)
    }

    /// Looks for one solution.
    pub fn solve(&self) -> Result<Outcome, Error> {
        let mut run = self.start(Query::ONE)?;
        while run.step(u64::MAX)? != Event::Over {}
        let summary = run.summary();
        Ok(match run.solution()?.cloned() {
            Some(values) if summary.is_optimal() => Outcome::Optimal(values),
            Some(values) => Outcome::Satisfiable(values),
            None if summary.ending == Ending::Complete => Outcome::Unsatisfiable,
            None => Outcome::Unknown,
        })
    }

    /// Goes through the solutions, each once. If the run is cut short, the last item is
    /// [`Error::Stopped`].
    pub fn solutions(&self) -> Result<Solutions<'a>, Error> {
        Ok(Solutions {
            run: self.start(Query::ALL)?,
            has_failed: false,
            model: std::marker::PhantomData,
        })
    }

    /// Counts the solutions. If the run is cut short, [`Error::Stopped`] has the count so far.
    pub fn count(&self) -> Result<Count, Error> {
        let mut run = self.start(Query::COUNT)?;
        run.next_solution()?;
        Ok(run.summary().solutions)
    }
}

/// The iterator of [`Solver::solutions`].
pub struct Solutions<'a> {
    run: Run,
    has_failed: bool,
    model: std::marker::PhantomData<&'a Model>,
}

impl Solutions<'_> {
    /// How much searching it has done so far.
    pub fn statistics(&self) -> Statistics {
        self.run.summary().statistics
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Assignment, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = (!self.has_failed).then(|| self.run.next_solution().map(|it| it.cloned()))?;
        self.has_failed = item.is_err();
        item.transpose()
    }
}
