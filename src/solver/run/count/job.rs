//! Counts one branch, in the way that seems cheapest.
//!
//! Ordinary search goes first, since most branches are small. While it has not finished, the job
//! spends a bounded share of its time on two other ways: splitting by symmetry, and a sweep.

use std::sync::{Arc, Mutex, OnceLock};

use dashu_int::UBig;

use crate::solver::count::sweep::{self, Sweep};
use crate::solver::count::symmetry::{Branch, Symmetries};
use crate::solver::engine::{Atom, IntSet, Outside};
use crate::solver::model::Model;
use crate::solver::run::portfolio::Portfolio;
use crate::solver::run::threads::lock;
use crate::solver::search::method::{Statistics, Step};
use crate::solver::search::plan::{Learning, Plan};
use crate::solver::tuning::{Route, Tuning};

const MAX_PLANNING: f64 = 400_000_000.0;
/// A sweep that is expected to take more work would never end.
const HOPELESS: f64 = 1e16;

/// What the jobs of one part share.
pub(super) struct Task {
    /// Presolve adds implied constraints, which would hide symmetries and slow a sweep.
    pub stated: Model,
    pub presolved: Model,
    pub plan: Plan,
    /// Each solution that search visits is put to these.
    pub outsiders: Vec<Arc<Outside>>,
    pub symmetries: OnceLock<Option<Symmetries>>,
    /// The order of the latest sweep.
    pub hint: Mutex<Vec<usize>>,
}

impl Task {
    pub fn symmetries(&self) -> Option<&Symmetries> {
        self.symmetries.get_or_init(|| Symmetries::new(&self.stated)).as_ref()
    }
}

pub(super) enum Progress {
    Going,
    Done,
    /// These jobs replace it.
    Split(Vec<Job>),
}

enum State {
    Fresh,
    Searching(Box<Search>),
    /// With the work that was expected.
    Sweeping(Box<Sweep>, f64),
}

struct Search {
    portfolio: Portfolio,
    /// After propagation. It is empty until the first turn is over.
    domains: Vec<IntSet>,
    sweep: Option<sweep::SweepPlan>,
    children: Option<Vec<Branch>>,
}

pub(super) struct Job {
    branch: Branch,
    /// Its part of the whole count's work, as far as anyone knows.
    share: f64,
    state: State,
    /// From a search that was given up.
    earlier: Statistics,
}

impl Job {
    /// In a shuffled order, so that those done say how long the rest will take.
    pub fn all(mut branches: Vec<Branch>, share: f64) -> Vec<Job> {
        fastrand::Rng::with_seed(0).shuffle(&mut branches);
        let share = share / branches.len() as f64;
        branches.into_iter().map(|branch| Job::new(branch, share, State::Fresh)).collect()
    }

    fn new(branch: Branch, share: f64, state: State) -> Job {
        Job { branch, share, state, earlier: Statistics::default() }
    }

    /// Works for about a millisecond.
    pub fn advance(&mut self, task: &Task) -> Progress {
        let tuning = task.plan.tuning;
        match &mut self.state {
            State::Fresh => {
                let Some(model) = task.presolved.narrowed(&self.branch.atoms) else {
                    return Progress::Done;
                };
                let portfolio = Portfolio::new(model, task.plan.clone());
                self.state = State::Searching(Box::new(Search {
                    portfolio,
                    domains: Vec::new(),
                    sweep: None,
                    children: None,
                }));
            }
            State::Sweeping(sweep, _) => {
                if sweep.run(2 * tuning.turn) {
                    return Progress::Done;
                }
            }
            State::Searching(search) => {
                if search.take_turn(task) == Step::Exhausted
                    || search.look_around(task, &mut self.branch).is_none()
                {
                    return Progress::Done;
                }
                let work = search.portfolio.work() as f64;
                if let Some(children) = search
                    .children
                    .take_if(|children| 8.0 * work > tuning.job_work * children.len() as f64)
                {
                    tuning.take(Route::Symmetry);
                    return Progress::Split(Job::all(children, self.share));
                }
                if let Some(plan) = search.better_sweep(tuning) {
                    tuning.take(Route::Sweep);
                    *lock(&task.hint) = plan.order();
                    self.earlier = search.portfolio.statistics();
                    let work = plan.work().max(1.0);
                    self.state = State::Sweeping(Box::new(Sweep::new(plan)), work);
                }
            }
        }
        Progress::Going
    }

    /// Hands over a good part of what is left, for a thread that has nothing to do.
    pub fn split(&mut self, tuning: &Tuning) -> Option<Job> {
        match &mut self.state {
            State::Sweeping(sweep, work)
                if sweep.remaining().max(sweep.work) > 4.0 * tuning.job_work =>
            {
                let state = State::Sweeping(Box::new(sweep.split()?), *work);
                tuning.take(Route::SweepDonation);
                Some(Job::new(self.branch.clone(), self.share, state))
            }
            State::Searching(search) => {
                let is_committed = !self.branch.is_symmetric
                    && search.children.is_none()
                    && search.portfolio.work() as f64 > 4.0 * tuning.job_work
                    && search.sweep.as_ref().is_none_or(|plan| {
                        is_ready(plan, tuning) && search.beats(plan) == Some(true)
                    });
                (is_committed && search.portfolio.rely_on_plain()).then_some(())?;
                let (atoms, share) = search.portfolio.donate()?;
                tuning.take(Route::CountingDonation);
                search.sweep = None;
                Some(Job::new(self.branch.narrowed(atoms), self.share * share, State::Fresh))
            }
            _ => None,
        }
    }

    /// The solutions so far, with their weight.
    pub fn found(&self) -> UBig {
        match &self.state {
            State::Fresh => UBig::ZERO,
            State::Searching(search) => &self.branch.weight * search.portfolio.found,
            State::Sweeping(sweep, _) => &self.branch.weight * sweep.solutions(),
        }
    }

    /// The part of the whole count's work that is left in this job.
    pub fn remaining(&self) -> f64 {
        self.share
            * match &self.state {
                State::Fresh => 1.0,
                State::Searching(search) => 1.0 - search.portfolio.fraction_done(),
                State::Sweeping(sweep, work) => sweep.remaining() / work,
            }
    }

    pub fn statistics(&self) -> Statistics {
        match &self.state {
            State::Fresh => self.earlier,
            State::Searching(search) => search.portfolio.statistics(),
            State::Sweeping(sweep, _) => {
                Statistics { nodes: self.earlier.nodes + sweep.nodes, ..self.earlier }
            }
        }
    }

    pub fn decisions(&self) -> Vec<Atom> {
        let path =
            if let State::Searching(search) = &self.state { search.portfolio.path() } else { &[] };
        crate::solver::search::method::decisions(&self.branch.atoms, path)
    }
}

fn is_ready(plan: &sweep::SweepPlan, tuning: &Tuning) -> bool {
    plan.spent() >= (plan.work() / tuning.sweep_trial).min(MAX_PLANNING)
}

impl Search {
    fn take_turn(&mut self, task: &Task) -> Step {
        loop {
            match self.portfolio.step() {
                Step::Solution if task.outsiders.is_empty() => {}
                Step::Solution => {
                    let values = self.portfolio.solution();
                    task.outsiders.iter().for_each(|outside| outside.confirm(&values));
                }
                step => return step,
            }
        }
    }

    /// Prepares the other ways of counting. `None` if the branch turns out to have no solution.
    fn look_around(&mut self, task: &Task, branch: &mut Branch) -> Option<()> {
        let (work, tuning) = (self.portfolio.work() as f64, task.plan.tuning);
        if self.domains.is_empty() {
            self.domains = task.presolved.narrowed(&branch.atoms)?.settled_domains()?;
            self.domains.truncate(task.stated.domains.len());
            if task.plan.options.learning != Learning::On {
                let (model, hint) = (
                    Model { domains: self.domains.clone(), ..task.stated.clone() },
                    lock(&task.hint).clone(),
                );
                self.sweep = sweep::SweepPlan::new(&model, &hint);
            }
        }
        let expected = self.sweep.as_ref().map_or(f64::INFINITY, sweep::SweepPlan::work);
        if branch.is_symmetric && (self.sweep.is_some() || work > tuning.job_work / 2.0) {
            branch.is_symmetric = false;
            let symmetries =
                (expected > 8.0 * tuning.job_work).then(|| task.symmetries()).flatten();
            self.children =
                symmetries.and_then(|symmetries| symmetries.split(branch, &self.domains));
            self.children
                .take_if(|children| expected < 2.0 * tuning.job_work * children.len() as f64);
        }
        if let (Some(plan), None) = (&mut self.sweep, &self.children) {
            // Planning may outrun search only when the sweep is likely to be used.
            let pace = if plan.solutions() > 0.0 { 8.0 } else { 0.5 };
            while !is_ready(plan, tuning) && plan.spent() < pace * work {
                plan.improve();
            }
            self.sweep.take_if(|plan| plan.work() > HOPELESS && plan.spent() > MAX_PLANNING / 40.0);
        }
        Some(())
    }

    /// Whether search finds solutions more cheaply than the sweep should, if that is clear yet.
    fn beats(&self, plan: &sweep::SweepPlan) -> Option<bool> {
        let (work, found) = (self.portfolio.work() as f64, self.portfolio.found as f64);
        let theirs = work * plan.solutions() / plan.work();
        match () {
            _ if theirs > 4.0 * found + 50.0 => Some(false),
            _ if found > 2.0 * theirs + 50.0 && work < plan.work() => Some(true),
            _ => None,
        }
    }

    fn better_sweep(&mut self, tuning: &Tuning) -> Option<sweep::SweepPlan> {
        let plan =
            self.sweep.as_ref().filter(|plan| self.children.is_none() && is_ready(plan, tuning))?;
        let work = self.portfolio.work() as f64;
        let is_near_the_end = work < self.portfolio.fraction_done().powi(2) * plan.work();
        let keeps_searching =
            self.beats(plan).unwrap_or(work < plan.work() / tuning.sweep_trial || is_near_the_end);
        self.sweep.take_if(|_| !keeps_searching)
    }
}
