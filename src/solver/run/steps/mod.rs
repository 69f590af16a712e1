//! One run of the solver, from presolve to the last solution, a step at a time.

mod stages;

use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::counter::Counter;
use super::ledger::Ledger;
use super::portfolio::Portfolio;
use super::query::{Ending, Query, Score, Summary};
use super::shard;
use crate::report::{Count, Error};
use crate::solver::count::Symmetries;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::{Model, Objective};
use crate::solver::presolve::settled;
use crate::solver::search::{Goal, Options, Shard, Statistics};

/// What a step of a [`Run`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// [`Run::solution`] is the next solution. With an objective, it is optimal, or within [`Options::gap`] of that.
    Solution,
    /// [`Run::solution`] is better than any before it, though perhaps not optimal.
    Improved,
    /// The [`Summary::bound`] has moved.
    Bounded,
    /// The work allowed has been done.
    Paused,
    /// The run is over, for the reason in [`Summary::ending`]. Any further step says the same.
    Over,
}

enum Stage {
    Starting,
    Optimising(Box<Portfolio>),
    /// Looking for one solution, for a few or for all.
    Finding(Box<Portfolio>),
    Counting(Box<Counter>),
    /// The only solutions that are left to report.
    Known(Vec<Assignment>),
}

/// A search that its caller advances. It holds its own model, and can be sent to another thread.
///
/// ```
/// use cpsolve::{Event, Loader, Query, Solver};
///
/// let program = Loader::new().param("n", 7).load_file("examples/golomb.cp")?;
/// let mut run = Solver::new(program.model()).start(Query::ONE)?;
/// loop {
///     match run.step(1_000_000)? {
///         Event::Improved | Event::Bounded => println!("{:?}", run.summary()),
///         Event::Over => break,
///         _ => {}
///     }
/// }
/// let summary = run.summary();
/// assert!(summary.is_optimal() && summary.objective == Some(25) && summary.statistics.nodes > 0);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Run {
    model: Arc<Model>,
    pub(crate) options: Options,
    query: Query,
    stage: Stage,
    ending: Option<Ending>,
    /// The latest solution, or the best so far.
    latest: Option<Assignment>,
    /// For each objective that is settled, the costs from its bound to the best.
    settled: Vec<RangeInclusive<i64>>,
    /// The least that the objective in hand can cost.
    least_cost: Option<i64>,
    /// The solutions that were reported before a listing took over, or all of them if it can reach
    /// one twice.
    seen: FxHashSet<Vec<i64>>,
    /// For such a listing: a count of the solutions, which tells when only repeats are left.
    counter: Option<Box<Run>>,
    listed: u64,
    /// A digest of the way that a listing was split into shards.
    split: String,
    /// Of the searches that are over.
    earlier: Statistics,
    ledger: Ledger,
    pub(crate) work: u64,
}

impl Run {
    pub(crate) fn new(mut model: Model, options: &Options, query: Query) -> Result<Run, Error> {
        let options = options.started();
        model.stop = options.stop.clone();
        let assumed = options.assumptions.iter().map(|atom| atom.var());
        model.validate(assumed.chain(options.start.iter().map(|it| it.0)))?;
        Ok(Run::at(Stage::Starting, Arc::new(model), options, query))
    }

    /// A run that has only to report what an [`Incremental`](super::Incremental) search found.
    pub(crate) fn known(
        model: Arc<Model>,
        options: Options,
        query: Query,
        (all, earlier): (Vec<Assignment>, Statistics),
    ) -> Run {
        Run { earlier, ..Run::at(Stage::Known(all), model, options, query) }
    }

    fn at(stage: Stage, model: Arc<Model>, options: Options, query: Query) -> Run {
        Run {
            model,
            options,
            query,
            stage,
            ending: None,
            latest: None,
            settled: Vec::new(),
            least_cost: None,
            seen: FxHashSet::default(),
            counter: None,
            listed: 0,
            split: String::new(),
            earlier: Statistics::default(),
            ledger: Ledger::default(),
            work: 0,
        }
    }

    /// Searches until something happens, or for about this much work. A million units of work take
    /// a few milliseconds. The first step also presolves the model, which only a stop cuts short.
    pub fn step(&mut self, work: u64) -> Result<Event, Error> {
        let end = self.work.saturating_add(work);
        while self.ending.is_none() {
            let event = self.advance()?;
            self.model.check_outsiders()?;
            if event != Event::Paused || self.work >= end && self.ending.is_none() {
                return Ok(event);
            }
        }
        Ok(Event::Over)
    }

    /// Runs to the end, and returns the solutions that it reports. [`Error::Stopped`] if it is cut
    /// short.
    pub(crate) fn collect(mut self) -> Result<Vec<Assignment>, Error> {
        let mut all = Vec::new();
        while let Some(solution) = self.next_solution()? {
            all.push(solution.clone());
        }
        Ok(all)
    }

    pub(crate) fn next_solution(&mut self) -> Result<Option<&Assignment>, Error> {
        loop {
            match (self.step(u64::MAX)?, self.ending) {
                (Event::Solution, _) => return Ok(self.latest.as_ref()),
                (Event::Over, Some(Ending::CutShort)) => {
                    return Err(Error::Stopped { found: self.found() });
                }
                (Event::Over, _) => return Ok(None),
                _ => {}
            }
        }
    }

    /// The model under the assumptions. Its settled objectives are constraints, and its only
    /// objective is the next.
    pub(crate) fn narrowed(&self) -> Model {
        let mut model = Model::clone(&self.model);
        self.options.assumptions.iter().for_each(|atom| model.restrict(atom.var(), &atom.values()));
        for (objective, costs) in self.model.objectives().zip(&self.settled) {
            model.restrict(objective.cost, &costs.clone().into());
        }
        model.objective = self.objective_in_hand();
        model.later_objectives.clear();
        model
    }

    fn objective_in_hand(&self) -> Option<Objective> {
        self.model.objectives().nth(self.settled.len())
    }

    fn scores(&self) -> Vec<Score> {
        let mut least_costs =
            self.settled.iter().map(|costs| *costs.start()).chain(self.least_cost);
        let score = |objective: Objective| Score {
            value: self.latest.as_ref().map(|best| best.value(objective.value)),
            bound: least_costs.next().map(|cost| objective.value_at(cost)),
            is_of_wishes: objective.is_of_wishes,
            unit: objective.unit,
        };
        self.model.objectives().map(score).collect()
    }

    /// The latest solution or, while optimising, the best so far. It has been checked against every
    /// constraint.
    pub fn solution(&self) -> Result<Option<&Assignment>, Error> {
        if let (Stage::Optimising(_), Some(best)) = (&self.stage, &self.latest) {
            self.model.verify(best)?;
        }
        Ok(self.latest.as_ref())
    }

    fn objective(&self) -> Option<i64> {
        Some(self.latest.as_ref()?.value(self.model.objective?.value))
    }

    fn found(&self) -> Count {
        let counted =
            if let Stage::Counting(counter) = &self.stage { counter.found() } else { UBig::ZERO };
        let found = counted.max(self.listed.into());
        Count(self.query.cap.map(UBig::from).filter(|cap| *cap < found).unwrap_or(found))
    }

    fn statistics(&self) -> Statistics {
        let current = match &self.stage {
            Stage::Optimising(portfolio) | Stage::Finding(portfolio) => portfolio.statistics(),
            Stage::Counting(counter) => counter.statistics(),
            Stage::Starting | Stage::Known(_) => Statistics::default(),
        };
        [self.earlier, current].into_iter().sum()
    }

    /// What it has found out so far.
    pub fn summary(&self) -> Summary {
        // Whether a count went past its cap or stopped there depends on the threads.
        let is_capped = self.ending.is_some() && self.query.is_capped(|| self.found().0);
        let ending = if is_capped { Ending::Enough } else { self.ending.unwrap_or_default() };
        // Every shard finds the same optimum, so one optimal solution is no share of anything.
        let is_optimum = self.query == Query::ONE && self.objective().is_some();
        let is_share = ending == Ending::Complete && !is_optimum;
        let digest = |shard| if is_share { self.fingerprint(shard) } else { String::new() };
        let objectives = self.scores();
        Summary {
            ending,
            solutions: self.found(),
            objective: self.objective(),
            bound: objectives.first().and_then(|score| score.bound),
            objectives,
            statistics: self.statistics(),
            shard: self.options.shard.map(|shard| (shard, digest(shard))),
            workers: self.ledger.entries(),
        }
    }

    fn portfolios(&self) -> Vec<&Portfolio> {
        match &self.stage {
            Stage::Optimising(portfolio) | Stage::Finding(portfolio) => vec![portfolio],
            Stage::Counting(counter) => counter.portfolios.iter().collect(),
            Stage::Starting | Stage::Known(_) => Vec::new(),
        }
    }

    /// For a count or a listing, an estimate of how much of it is done, from 0 to 1.
    pub fn fraction_done(&self) -> Option<f64> {
        let has_end =
            |it: &&Portfolio| it.task.plan().goal != Goal::One && it.shared.incumbent.is_none();
        self.portfolios().into_iter().filter(has_end).map(Portfolio::fraction_done).reduce(f64::min)
    }

    /// The decisions in force, first to last.
    pub(crate) fn decisions(&self) -> Vec<Atom> {
        self.portfolios().first().map(|portfolio| portfolio.decisions()).unwrap_or_default()
    }

    /// The order of the model's symmetry group, and whether that is more than a lower bound.
    pub(crate) fn symmetries(&self) -> Option<(UBig, bool)> {
        Some(Symmetries::new(&settled(self.narrowed())?)?.order())
    }

    fn fingerprint(&self, shard: Shard) -> String {
        let split = match &self.stage {
            Stage::Counting(counter) => &counter.split,
            _ => &self.split,
        };
        shard::fingerprint(&self.narrowed(), shard.total, split)
    }
}
