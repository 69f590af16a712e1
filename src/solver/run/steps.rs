//! One run of the solver, from presolve to the last solution, as a sequence of events.

use std::fmt::Write;

use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::count::Counter;
use super::list::Lister;
use super::race::Race;
use super::shard::{Dealer, Fingerprint};
use crate::report::error::{Count, Error};
use crate::solver::count::symmetry::Branch;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::presolve::presolve;
use crate::solver::search::method::{Statistics, Step, decisions};
use crate::solver::search::plan::{Goal, Options, Order, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// See [`Run::solution`]. With an objective, it is optimal. A count may have none of these.
    Solution,
    /// A little time has passed.
    Tick,
    /// There are no more solutions.
    Finished,
    /// The time limit or the interrupt flag.
    Stopped,
}

enum Stage<'a> {
    /// Looking for one solution, or for the optimum.
    Racing(Race<'a>),
    /// Finding this shard's branches of a listing.
    Dealing(Dealer, Model, Plan),
    Listing(Lister),
    Counting(Counter),
    Over,
}

pub(crate) struct Run<'a> {
    original: &'a Model,
    options: Options,
    goal: Goal,
    stage: Stage<'a>,
    /// The latest solution. With an objective, it is optimal.
    latest: Option<Assignment>,
    /// Needed only when the order is given by helpers, which can reach a solution twice.
    seen: Option<FxHashSet<Vec<i64>>>,
    /// Beside `seen`: a count of the solutions, which tells when only repeats are left.
    counter: Option<Box<Run<'a>>>,
    found: UBig,
    earlier: Statistics,
    /// A digest of the way that the search was split into shards.
    split: String,
}

impl<'a> Run<'a> {
    pub fn new(original: &'a Model, options: Options, goal: Goal) -> Result<Run<'a>, Error> {
        original.validate(options.assumptions.iter().map(|atom| atom.var()))?;
        let (latest, seen, counter, found, earlier, split) = Default::default();
        let mut run = Run {
            original,
            options,
            goal,
            stage: Stage::Over,
            latest,
            seen,
            counter,
            found,
            earlier,
            split,
        };
        run.start();
        Ok(run)
    }

    /// The model under the assumptions, and with its objective fixed once that is known.
    fn model(&self) -> Model {
        let mut model = self.original.clone();
        for atom in &self.options.assumptions {
            model.restrict(atom.var(), &atom.values());
        }
        if let (Some(best), Some(objective)) = (&self.latest, model.objective) {
            model.objective = None;
            model.restrict(objective.value, &[best.value(objective.value)].into());
        }
        model
    }

    fn start(&mut self) {
        let model = self.model();
        let plan = Plan::new(&model, &self.options, self.goal);
        self.seen = (plan.separates[..] != model.is_visible[..]).then(FxHashSet::default);
        let stage = if plan.enumerates && self.goal == Goal::Count && self.options.trace.is_none() {
            Counter::new(model, plan).map(Stage::Counting)
        } else {
            presolve(model).ok().map(|model| match self.options.shard {
                _ if !plan.enumerates => Stage::Racing(Race::new(self.original, model, plan)),
                Some(shard) => Stage::Dealing(Dealer::new(shard, Branch::root(false)), model, plan),
                None => Stage::Listing(Lister::new(model, plan, vec![Vec::new()])),
            })
        };
        self.stage = stage.unwrap_or(Stage::Over);
    }

    /// Turns an untraced listing into a count of all the solutions, those already listed included.
    pub fn count_instead(&mut self) {
        self.end_stage();
        self.goal = Goal::Count;
        self.start();
    }

    /// Searches until the next event.
    pub fn next(&mut self) -> Result<Event, Error> {
        let event = self.advance();
        self.original.check_outsiders().map(|()| event)
    }

    fn advance(&mut self) -> Event {
        let mut is_over = false;
        match &mut self.stage {
            Stage::Over => return Event::Finished,
            Stage::Racing(race) => {
                if race.lap() {
                    self.latest = race.best().cloned();
                    self.end_stage();
                    match self.goal {
                        _ if self.latest.is_none() => return Event::Finished,
                        Goal::One => return self.count_solution(),
                        _ => self.start(),
                    }
                }
            }
            Stage::Dealing(dealer, model, plan) => {
                if let Some((branches, split)) = dealer.advance(model, plan, None) {
                    let branches = branches.into_iter().map(|branch| branch.atoms).collect();
                    (self.stage, self.split) = (
                        Stage::Listing(Lister::new(std::mem::take(model), plan.clone(), branches)),
                        split,
                    );
                }
            }
            Stage::Listing(lister) => match lister.next() {
                Ok(values) => {
                    let key = || self.original.visible().map(|x| values.value(x)).collect();
                    if self.seen.as_mut().is_none_or(|seen| seen.insert(key())) {
                        self.latest = Some(values);
                        return self.count_solution();
                    }
                }
                Err(step) => is_over = step == Step::Exhausted || self.has_listed_all(),
            },
            Stage::Counting(counter) => {
                is_over = counter.advance();
                self.split.clone_from(&counter.split);
            }
        }
        if is_over {
            self.end_stage();
            Event::Finished
        } else if self.options.stop.is_due() {
            Event::Stopped
        } else {
            Event::Tick
        }
    }

    fn count_solution(&mut self) -> Event {
        self.found += 1u8;
        Event::Solution
    }

    fn has_listed_all(&mut self) -> bool {
        if self.seen.is_some() && self.counter.is_none() {
            let options =
                Options { order: Order::Free, trace: None, shard: None, ..self.options.clone() };
            self.counter = Run::new(self.original, options, Goal::Count).ok().map(Box::new);
        }
        self.counter.as_mut().is_some_and(|counter| {
            counter.advance() == Event::Finished && counter.found == self.found
        })
    }

    fn end_stage(&mut self) {
        (self.found, self.earlier) = (self.found().0, self.statistics());
        self.stage = Stage::Over;
    }

    /// As [`solution`](Self::solution), for a caller that checks it later.
    pub fn unchecked(&self) -> Option<&Assignment> {
        if let Stage::Racing(race) = &self.stage { race.best() } else { self.latest.as_ref() }
    }

    /// The solution of the last event or, while optimising, the best so far. It has been checked
    /// against every constraint.
    pub fn solution(&self) -> Result<&Assignment, Error> {
        let values = self.unchecked().expect("asked for a solution before there was one");
        self.original.verify(values)?;
        Ok(values)
    }

    /// The best value of the objective so far.
    pub fn objective(&self) -> Option<i64> {
        Some(self.unchecked()?.value(self.original.objective?.value))
    }

    /// Whether the objective has been proved optimal.
    pub fn is_optimal(&self) -> bool {
        self.original.objective.is_some() && self.latest.is_some()
    }

    pub fn found(&self) -> Count {
        Count(match &self.stage {
            Stage::Counting(counter) => counter.found().max(self.found.clone()),
            _ => self.found.clone(),
        })
    }

    /// An estimate, for a count or a listing.
    pub fn fraction_done(&self) -> Option<f64> {
        match &self.stage {
            Stage::Listing(lister) => Some(lister.fraction_done().clamp(0.0, 1.0)),
            Stage::Counting(counter) => Some(counter.fraction_done().clamp(0.0, 1.0)),
            _ => None,
        }
    }

    pub fn statistics(&self) -> Statistics {
        let current = match &self.stage {
            Stage::Racing(race) => race.statistics(),
            Stage::Listing(lister) => lister.statistics(),
            Stage::Counting(counter) => counter.statistics(),
            Stage::Dealing(..) | Stage::Over => Statistics::default(),
        };
        [self.earlier, current].into_iter().sum()
    }

    /// The decisions in force, first to last.
    pub fn decisions(&self) -> Vec<Atom> {
        match &self.stage {
            Stage::Racing(race) => decisions(&[], race.path()),
            Stage::Listing(lister) => decisions(lister.path().0, lister.path().1),
            Stage::Counting(counter) => counter.decisions(),
            Stage::Dealing(..) | Stage::Over => Vec::new(),
        }
    }

    /// The order of the model's symmetry group, and whether that is more than a lower bound.
    pub fn symmetries(&self) -> Option<(UBig, bool)> {
        Some(
            crate::solver::count::symmetry::Symmetries::new(&crate::solver::presolve::settled(
                self.model(),
            )?)?
            .order(),
        )
    }

    /// The same for all the shards of one search, once they have finished.
    pub fn fingerprint(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        let total = self.options.shard.map(|shard| shard.total);
        _ = write!(
            fingerprint,
            "{} {total:?} {} {:?}",
            env!("CARGO_PKG_VERSION"),
            self.split,
            self.original
        );
        fingerprint.finish()
    }
}
