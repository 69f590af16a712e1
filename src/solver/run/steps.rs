//! One run of the solver, from presolve to the last solution, a step at a time.

use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::counter::Counter;
use super::pool::Pool;
use super::portfolio::Portfolio;
use super::query::{Ending, Query, Summary};
use super::shard;
use crate::report::{Count, Error};
use crate::solver::count::Symmetries;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::{Model, Objective};
use crate::solver::presolve::settled;
use crate::solver::search::{Goal, Options, Order, Plan, Shard, Statistics, decisions};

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

enum State {
    Starting,
    /// Looking for one solution, or for the optimum.
    Optimising(Box<Portfolio>),
    Listing(Box<Pool>),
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
    state: State,
    ending: Option<Ending>,
    /// The latest solution, or the best so far, and the least that any can cost.
    latest: Option<Assignment>,
    least_cost: Option<i64>,
    /// Needed only when the order is given by helpers, which can reach a solution twice.
    seen: Option<FxHashSet<Vec<i64>>>,
    /// Beside `seen`: a count of the solutions, which tells when only repeats are left.
    counter: Option<Box<Run>>,
    listed: u64,
    /// Of the searches that are over.
    earlier: Statistics,
    pub(crate) work: u64,
}

impl Run {
    pub(crate) fn new(mut model: Model, options: &Options, query: Query) -> Result<Run, Error> {
        let options = options.started();
        model.stop = options.stop.clone();
        let assumed = options.assumptions.iter().map(|atom| atom.var());
        model.validate(assumed.chain(options.start.iter().map(|it| it.0)))?;
        Ok(Run::at(State::Starting, Arc::new(model), options, query))
    }

    /// A run that has only to report what an [`Incremental`](super::Incremental) search found.
    pub(crate) fn known(
        model: Arc<Model>,
        options: Options,
        query: Query,
        (all, earlier): (Vec<Assignment>, Statistics),
    ) -> Run {
        Run { earlier, ..Run::at(State::Known(all), model, options, query) }
    }

    fn at(state: State, model: Arc<Model>, options: Options, query: Query) -> Run {
        let (ending, latest, least_cost, seen, counter, listed, earlier, work) = Default::default();
        Run {
            model,
            options,
            query,
            state,
            ending,
            latest,
            least_cost,
            seen,
            counter,
            listed,
            earlier,
            work,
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

    /// The model under the assumptions, and with its objective fixed once that is known.
    pub(crate) fn narrowed(&self) -> Model {
        let mut model = Model::clone(&self.model);
        self.options.assumptions.iter().for_each(|atom| model.restrict(atom.var(), &atom.values()));
        if let (Some(best), Some(objective)) = (&self.latest, model.objective) {
            model.objective = None;
            model.restrict(objective.value, &[best.value(objective.value)].into());
        }
        model
    }

    /// Starts the search that is needed next. A count starts afresh, even after a listing.
    fn start(&mut self) -> Event {
        let goal = match self.query {
            Query::ONE => Goal::One,
            Query { most: 2, counts: false, .. } if self.options.shard.is_none() => Goal::Two,
            Query { most, counts: true, .. } if self.listed >= most => Goal::Count,
            _ => Goal::List,
        };
        let model = self.narrowed();
        let plan = Plan::new(&model, &self.options, goal);
        self.seen = (plan.separates[..] != model.is_visible[..]).then(FxHashSet::default);
        let state = if plan.enumerates && goal == Goal::Count && self.options.trace.is_none() {
            Counter::new(model, plan).map(|counter| State::Counting(Box::new(counter)))
        } else {
            Context::new(model, plan, false).map(|context| match context.plan.enumerates {
                true => State::Listing(Box::new(Pool::new(context, self.options.shard))),
                false => {
                    State::Optimising(Box::new(Portfolio::new(&context, context.presolved.clone())))
                }
            })
        };
        self.enter(state.unwrap_or(State::Known(Vec::new())));
        Event::Paused
    }

    fn enter(&mut self, state: State) {
        (self.earlier, self.state) = (self.statistics(), state);
    }

    fn advance(&mut self) -> Result<Event, Error> {
        let is_proved = self.query == Query::ONE && self.objective().is_some();
        let (is_enough, is_traced) = (self.listed >= self.query.most, self.options.trace.is_some());
        let ending = match &mut self.state {
            _ if is_enough && is_proved => Ending::Complete,
            _ if is_enough && !self.query.counts => Ending::Enough,
            State::Optimising(_) => return self.optimise(),
            // This comes before the rest, since a count that the stop has cut short may look empty.
            _ if self.options.stop.is_due() => Ending::CutShort,
            State::Starting => return Ok(self.start()),
            State::Listing(_) if is_enough && !is_traced => return Ok(self.start()),
            State::Known(all) if all.is_empty() => Ending::Complete,
            State::Known(all) => {
                let solution = all.remove(0);
                return Ok(self.report(solution));
            }
            State::Counting(counter) if counter.is_done() => Ending::Complete,
            State::Counting(counter) if self.query.is_capped(|| counter.found()) => Ending::Enough,
            State::Counting(counter) => {
                self.work += counter.advance();
                return Ok(Event::Paused);
            }
            State::Listing(pool) if pool.is_done() => Ending::Complete,
            State::Listing(pool) => {
                let Some(solution) = pool.take().or_else(|| {
                    self.work += pool.advance(0);
                    pool.take()
                }) else {
                    self.ending = self.has_listed_all().then_some(Ending::Complete);
                    return Ok(Event::Paused);
                };
                let key = || self.model.visible().map(|x| solution.value(x)).collect();
                let is_new = self.seen.as_mut().is_none_or(|seen| seen.insert(key()));
                self.model.verify(&solution)?;
                return Ok(if is_new { self.report(solution) } else { Event::Paused });
            }
        };
        self.ending = Some(ending);
        Ok(Event::Paused)
    }

    /// Passes on what the last round found, or else runs another.
    fn optimise(&mut self) -> Result<Event, Error> {
        let known = self.objective();
        let is_near = self.query == Query::ONE
            && self.summary().gap().is_some_and(|gap| gap <= self.options.gap);
        let State::Optimising(portfolio) = &mut self.state else { return Ok(Event::Paused) };
        let (standing, goal) = (&portfolio.standing, self.model.objective);
        if standing
            .best
            .as_ref()
            .zip(goal)
            .is_some_and(|(best, goal)| Some(best.value(goal.value)) != known)
        {
            self.latest.clone_from(&standing.best);
            return Ok(Event::Improved);
        } else if standing.is_settled() {
            self.latest.clone_from(&standing.best);
            self.solution()?;
            self.least_cost =
                self.latest.as_ref().zip(goal).map(|(best, goal)| best.value(goal.cost));
            self.enter(State::Known(Vec::new()));
            return Ok(match self.latest.clone() {
                Some(best) if self.query == Query::ONE => self.report(best),
                Some(_) => self.start(),
                None => Event::Paused,
            });
        } else if goal.is_some() && self.least_cost.replace(standing.lower) != Some(standing.lower)
        {
            return Ok(Event::Bounded);
        } else if is_near {
            self.solution()?;
            self.ending = Some(Ending::Enough);
            return Ok(self.latest.clone().map_or(Event::Paused, |best| self.report(best)));
        } else if self.options.stop.is_due() {
            self.ending = Some(Ending::CutShort);
        } else {
            self.work += portfolio.optimise();
        }
        Ok(Event::Paused)
    }

    fn report(&mut self, solution: Assignment) -> Event {
        (self.latest, self.listed) = (Some(solution), self.listed + 1);
        if self.listed <= self.query.most { Event::Solution } else { Event::Paused }
    }

    fn has_listed_all(&mut self) -> bool {
        if self.seen.is_none() {
            return false;
        }
        let options =
            Options { order: Order::Free, trace: None, shard: None, ..self.options.clone() };
        let new = || Box::new(Run::at(State::Starting, self.model.clone(), options, Query::COUNT));
        let counter = self.counter.get_or_insert_with(new);
        _ = counter.step(self.model.tuning.turn);
        counter.ending == Some(Ending::Complete) && counter.found() == self.listed
    }

    /// The latest solution or, while optimising, the best so far. It has been checked against every
    /// constraint.
    pub fn solution(&self) -> Result<Option<&Assignment>, Error> {
        if let (State::Optimising(_), Some(best)) = (&self.state, &self.latest) {
            self.model.verify(best)?;
        }
        Ok(self.latest.as_ref())
    }

    fn objective(&self) -> Option<i64> {
        Some(self.latest.as_ref()?.value(self.model.objective?.value))
    }

    fn found(&self) -> Count {
        let counted =
            if let State::Counting(counter) = &self.state { counter.found() } else { UBig::ZERO };
        let found = counted.max(self.listed.into());
        Count(self.query.cap.map(UBig::from).filter(|cap| *cap < found).unwrap_or(found))
    }

    fn statistics(&self) -> Statistics {
        let current = match &self.state {
            State::Optimising(portfolio) => portfolio.statistics(),
            State::Listing(pool) => pool.statistics(),
            State::Counting(counter) => counter.statistics(),
            State::Starting | State::Known(_) => Statistics::default(),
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
        // The cost of a value that is maximised is its complement.
        let bound =
            |(goal, cost): (Objective, i64)| if goal.cost == goal.value { cost } else { !cost };
        Summary {
            ending,
            solutions: self.found(),
            objective: self.objective(),
            bound: self.model.objective.zip(self.least_cost).map(bound),
            unit: self.model.objective_unit,
            statistics: self.statistics(),
            shard: self.options.shard.map(|shard| (shard, digest(shard))),
        }
    }

    fn pools(&self) -> Vec<&Pool> {
        match &self.state {
            State::Listing(pool) => vec![pool],
            State::Counting(counter) => counter.pools.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// For a count or a listing, an estimate of how much of it is done, from 0 to 1.
    pub fn fraction_done(&self) -> Option<f64> {
        Some(1.0 - self.pools().into_iter().map(Pool::remaining).reduce(f64::max)?.clamp(0.0, 1.0))
    }

    /// The decisions in force, first to last.
    pub(crate) fn decisions(&self) -> Vec<Atom> {
        match &self.state {
            State::Optimising(portfolio) => decisions(&[], portfolio.path()),
            _ => self.pools().first().map(|pool| pool.decisions()).unwrap_or_default(),
        }
    }

    /// The order of the model's symmetry group, and whether that is more than a lower bound.
    pub(crate) fn symmetries(&self) -> Option<(UBig, bool)> {
        Some(Symmetries::new(&settled(self.narrowed())?)?.order())
    }

    fn fingerprint(&self, shard: Shard) -> String {
        let split = match &self.state {
            State::Listing(pool) => &pool.split,
            State::Counting(counter) => &counter.split,
            _ => "",
        };
        shard::fingerprint(&self.narrowed(), shard.total, split)
    }
}
