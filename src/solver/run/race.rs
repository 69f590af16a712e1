//! Looks for one solution, or an optimum, with several methods side by side.
//!
//! They run in *laps*. Each gets a share of the lap's work, and sees what the others found only
//! when the lap is over. So the result is the same on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;

use super::threads;
use crate::solver::engine::{Assignment, Var};
use crate::solver::model::{Model, Objective};
use crate::solver::search::clause_learning::ClauseLearning;
use crate::solver::search::depth_first::DepthFirst;
use crate::solver::search::local::LocalSearch;
use crate::solver::search::method::{Choice, Method, Statistics, Step};
use crate::solver::search::neighbourhood::Neighbourhood;
use crate::solver::search::optimiser::Optimiser;
use crate::solver::search::plan::{Learning, Plan};
use crate::solver::search::rapid_restarts::RapidRestarts;
use crate::solver::tuning::Route;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Learner,
    Incomplete,
    Scout,
}

/// What the methods are built from.
struct Course<'a> {
    original: &'a Model,
    model: Model,
    plan: Plan,
}

struct Runner<'a> {
    kind: Kind,
    /// Built in its first lap.
    method: Option<Box<dyn Method + 'a>>,
    optimiser: Optimiser,
    /// Its share of a lap is in proportion to this, which is 0 once it has retired.
    promise: f64,
}

pub(super) struct Race<'a> {
    course: Course<'a>,
    runners: Vec<Runner<'a>>,
    /// What is known at the end of the last lap.
    standing: Optimiser,
    work: u64,
}

impl<'a> Race<'a> {
    pub fn new(original: &'a Model, model: Model, plan: Plan) -> Race<'a> {
        // A trace of several methods at once would tell a reader nothing.
        let mut kinds = match plan.options.learning {
            Learning::Auto if plan.options.trace.is_none() => vec![Kind::Plain, Kind::Learner],
            Learning::On => vec![Kind::Learner],
            _ => vec![Kind::Plain],
        };
        if plan.phases.is_empty() && plan.options.trace.is_none() {
            kinds.push(Kind::Incomplete);
            // The scout's rules would give the same solution for every seed.
            let is_free = model.objective.is_none() && plan.seed.is_none();
            if is_free && plan.options.learning == Learning::Auto {
                kinds.push(Kind::Scout);
            }
        }
        let standing = Optimiser::new(&model);
        let mut race = Race {
            course: Course { original, model, plan },
            runners: Vec::new(),
            standing,
            work: 0,
        };
        kinds.into_iter().for_each(|kind| race.enlist(kind));
        race
    }

    /// Building another method takes work in proportion to the model, so the first gets as much.
    fn head_start(&self) -> u64 {
        let Model { tuning, constraints, .. } = &self.course.model;
        tuning.head_start.max(tuning.building_work * constraints.len() as u64)
    }

    fn enlist(&mut self, kind: Kind) {
        self.runners.push(Runner {
            kind,
            method: None,
            optimiser: self.standing.clone(),
            promise: 1.0,
        });
    }

    /// Runs one lap, and says whether the race is over: [`best`](Self::best) is then the answer.
    pub fn lap(&mut self) -> bool {
        let tuning = self.course.plan.tuning;
        let length = (self.work / 16).clamp(tuning.turn, tuning.longest_lap);
        let active = if self.work < self.head_start() { 1 } else { self.runners.len() };
        self.work += length;
        let threads =
            if length >= tuning.shared_lap { self.course.plan.options.threads } else { 1 };
        // Of those that finish in one lap, the first in the list wins, and the later ones can stop.
        let winner = AtomicUsize::new(usize::MAX);
        let mut entries: Vec<_> = self.runners[..active].iter_mut().enumerate().collect();
        let has_objective = self.course.model.objective.is_some();
        let has_nothing_to_improve = has_objective && self.standing.best.is_none();
        entries.retain(|(_, runner)| {
            runner.promise > 0.0 && !(runner.kind == Kind::Incomplete && has_nothing_to_improve)
        });
        let total: f64 = entries.iter().map(|(_, runner)| runner.promise).sum();
        entries.sort_by(|a, b| b.1.promise.total_cmp(&a.1.promise));
        threads::for_each(threads, entries, |(index, runner)| {
            runner.optimiser.learn_from(&self.standing);
            let is_late =
                || winner.load(Ordering::Relaxed) < index || self.course.plan.options.stop.is_due();
            runner.run(&self.course, (length as f64 * runner.promise / total) as u64, is_late);
            if runner.optimiser.is_settled() {
                winner.fetch_min(index, Ordering::Relaxed);
            }
        });
        match self.runners.get(winner.into_inner()) {
            Some(winner) => {
                tuning.take(match winner.kind {
                    Kind::Plain => Route::DepthFirstWins,
                    Kind::Learner => Route::LearningWins,
                    Kind::Scout => Route::ScoutWins,
                    Kind::Incomplete if has_objective => Route::NeighbourhoodImproves,
                    Kind::Incomplete => Route::LocalSearchWins,
                });
                self.standing.learn_from(&winner.optimiser)
            }
            None => {
                self.runners.iter().for_each(|runner| self.standing.learn_from(&runner.optimiser))
            }
        }
        if self.runners.iter().all(|runner| {
            matches!(runner.kind, Kind::Incomplete | Kind::Scout) || runner.promise == 0.0
        }) {
            self.work = self.work.max(self.head_start());
            self.enlist(Kind::Plain);
        }
        self.standing.is_settled()
    }

    pub fn best(&self) -> Option<&Assignment> {
        self.standing.best.as_ref()
    }

    fn methods(&self) -> impl Iterator<Item = &(dyn Method + 'a)> {
        self.runners.iter().filter_map(|runner| runner.method.as_deref())
    }

    pub fn statistics(&self) -> Statistics {
        self.methods().map(|method| method.statistics()).sum()
    }

    /// The decisions of the first complete method.
    pub fn path(&self) -> &[Choice] {
        self.methods().next().map_or(&[], |method| method.path())
    }
}

impl<'a> Course<'a> {
    /// `None` if the method does not suit the model.
    fn build(&self, kind: Kind) -> Option<Box<dyn Method + 'a>> {
        let (model, seed) = (&self.model, self.plan.any_seed());
        let plain = || DepthFirst::new(model.engine(false), model, self.plan.clone());
        Some(match (kind, model.objective) {
            (Kind::Plain, _) => Box::new(plain()),
            (Kind::Learner, _) => Box::new(ClauseLearning::new(model, self.plan.clone())),
            (Kind::Scout, _) => Box::new(RapidRestarts::new(model, &self.plan)?),
            (Kind::Incomplete, None) => Box::new(LocalSearch::new(self.original, model, seed)?),
            (Kind::Incomplete, Some(Objective { cost, .. })) => {
                let mut vars: IndexSet<Var> =
                    model.advice.iter().flat_map(|phase| &phase.vars).copied().collect();
                if vars.len() < 2 {
                    vars.extend(model.visible());
                }
                let is_open = |x: &Var| x.index() != cost.index() && model.domain(*x).len() > 1;
                let vars = vars.into_iter().filter(is_open).collect();
                Box::new(Neighbourhood::new(plain(), vars, cost, seed, model.tuning))
            }
        })
    }
}

impl<'a> Runner<'a> {
    fn run(&mut self, course: &Course<'a>, work: u64, is_late: impl Fn() -> bool) {
        if self.method.is_none() && !is_late() {
            self.method = course.build(self.kind);
            self.promise = f64::from(self.method.is_some());
        }
        let Some(method) = self.method.as_deref_mut() else { return };
        let (end, tuning) = (method.work() + work, course.plan.tuning);
        while method.work() < end && !self.optimiser.is_settled() && !is_late() {
            let limit = end.min(method.work() + tuning.turn);
            if self.optimiser.step(method, limit) == Step::Paused && method.bytes() > tuning.room {
                break;
            }
        }
        self.promise = match method.bytes() > tuning.room {
            true if self.kind == Kind::Learner => 0.0,
            true => 0.02,
            false => 1.0 / method.handicap(),
        };
    }
}
