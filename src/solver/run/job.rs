//! Lists or counts the solutions of one branch.
//!
//! A job owns the solutions of its branch, but for those of the branches that it has donated. So
//! the jobs of a pool never overlap, and always cover what is left.

use std::collections::VecDeque;
use std::sync::Arc;

use dashu_int::UBig;

use super::context::Context;
use super::portfolio::Portfolio;
use super::shortcuts::Shortcuts;
use super::threads::lock;
use crate::solver::count::{Branch, Sweep};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Statistics, Step, decisions};
use crate::solver::tuning::Route;

enum JobState {
    Waiting,
    Searching(Box<Portfolio>, Box<Shortcuts>),
    /// With the work that was expected.
    Sweeping(Box<Sweep>, f64),
    /// With its weighted count.
    Done(UBig),
}

pub(super) struct Job {
    branch: Branch,
    /// Its part of the whole pool's work, as far as anyone knows.
    share: f64,
    state: JobState,
    /// Of the states that are over.
    earlier: Statistics,
    /// In a listing: what it has found that has not been taken, and how often it has donated.
    pub solutions: VecDeque<Assignment>,
    donations: u64,
    /// Jobs that it has made, and that are not yet in the pool.
    pub offspring: Vec<Job>,
}

impl Job {
    /// Those of a count are shuffled, so that the finished ones say how long the rest will take.
    pub fn all(mut branches: Vec<Branch>, share: f64, context: &Context) -> Vec<Job> {
        if context.counts {
            fastrand::Rng::with_seed(0).shuffle(&mut branches);
        }
        let share = share / branches.len() as f64;
        branches.into_iter().map(|branch| Job::new(branch, share, JobState::Waiting)).collect()
    }

    fn new(branch: Branch, share: f64, state: JobState) -> Job {
        let (earlier, solutions, donations, offspring) = Default::default();
        Job { branch, share, state, earlier, solutions, donations, offspring }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.state, JobState::Done(_))
    }

    /// Works for one turn, or until it has a solution to list. Returns about how much work that
    /// was.
    pub fn advance(&mut self, context: &Context) -> u64 {
        let tuning = context.plan.tuning;
        match &mut self.state {
            JobState::Done(_) => {}
            JobState::Waiting => {
                let model = match self.branch.atoms[..] {
                    [] => Some(context.presolved.clone()),
                    _ => context.presolved.narrowed(&self.branch.atoms).map(Arc::new),
                };
                let search = |model| {
                    JobState::Searching(Box::new(Portfolio::new(context, model)), Box::default())
                };
                self.state = model.map_or(JobState::Done(UBig::ZERO), search);
                return self.advance(context);
            }
            JobState::Sweeping(sweep, _) => {
                if sweep.run(tuning.turn) {
                    self.move_on(JobState::Done(self.found()));
                }
            }
            JobState::Searching(search, _) => loop {
                match search.step() {
                    Step::Solution if !context.counts => {
                        self.solutions.push_back(search.solution().clone());
                        return 100 + context.presolved.domains.len() as u64;
                    }
                    Step::Solution => {
                        context.outsiders.iter().for_each(|it| it.confirm(search.solution()))
                    }
                    Step::Paused if context.counts => break self.look_for_shortcut(context),
                    Step::Paused => break self.donate_when_due(context),
                    Step::Exhausted => break self.move_on(JobState::Done(self.found())),
                }
            },
        }
        tuning.turn
    }

    fn move_on(&mut self, state: JobState) {
        (self.earlier, self.state) = (self.statistics(), state);
    }

    fn look_for_shortcut(&mut self, context: &Context) {
        let JobState::Searching(search, shortcuts) = &mut self.state else { return };
        let tuning = context.plan.tuning;
        if shortcuts.look_around(search, context, &mut self.branch).is_none() {
            self.move_on(JobState::Done(UBig::ZERO));
        } else if let Some(children) = shortcuts.better_split(search, tuning) {
            tuning.take(Route::Symmetry);
            self.offspring = Job::all(children, self.share, context);
            self.move_on(JobState::Done(UBig::ZERO));
        } else if let Some(plan) = shortcuts.better_sweep(search, tuning) {
            tuning.take(Route::Sweep);
            *lock(&context.hint) = plan.order();
            let work = plan.work().max(1.0);
            self.move_on(JobState::Sweeping(Box::new(Sweep::new(plan)), work));
        }
    }

    /// A listing donates after each fixed amount of work, whatever the threads are doing, so that
    /// the order of its solutions does not depend on them.
    fn donate_when_due(&mut self, context: &Context) {
        let (tuning, model) = (context.plan.tuning, &context.presolved);
        let size = (model.domains.len() + model.constraints.len()) as u64;
        let period = tuning.donation_work + 10 * tuning.building_work * size;
        let JobState::Searching(search, _) = &self.state else { return };
        if search.work() / period > self.donations && context.plan.options.trace.is_none() {
            self.donations += 1;
            self.donate(context).inspect(|()| tuning.take(Route::ListingDonation));
        }
    }

    /// Hands a good part of what is left over to a new job, if that is worth while.
    pub fn donate(&mut self, context: &Context) -> Option<()> {
        let tuning = context.plan.tuning;
        let job = match &mut self.state {
            JobState::Sweeping(sweep, work)
                if sweep.remaining().max(sweep.work) > 4.0 * tuning.job_work =>
            {
                let half = JobState::Sweeping(Box::new(sweep.split()?), *work);
                tuning.take(Route::SweepDonation);
                Job::new(self.branch.clone(), self.share, half)
            }
            JobState::Searching(search, shortcuts) => {
                let is_committed =
                    !self.branch.is_symmetric && shortcuts.are_ruled_out(search, tuning);
                (is_committed || !context.counts).then_some(())?;
                let (atoms, share) = search.donate(context.counts)?;
                // A sweep would count the donated branch too.
                shortcuts.sweep = None;
                context.counts.then(|| tuning.take(Route::CountingDonation));
                Job::new(self.branch.narrowed(atoms), self.share * share, JobState::Waiting)
            }
            _ => return None,
        };
        // Its branch comes before those of earlier donations.
        self.offspring.insert(0, job);
        Some(())
    }

    /// The solutions so far, with their weight.
    pub fn found(&self) -> UBig {
        match &self.state {
            JobState::Waiting => UBig::ZERO,
            JobState::Searching(search, _) => &self.branch.weight * search.found,
            JobState::Sweeping(sweep, _) => &self.branch.weight * sweep.solutions(),
            JobState::Done(count) => count.clone(),
        }
    }

    /// The part of the whole pool's work that is left in this job.
    pub fn remaining(&self) -> f64 {
        self.share
            * match &self.state {
                JobState::Waiting => 1.0,
                JobState::Searching(search, _) => 1.0 - search.fraction_done(),
                JobState::Sweeping(sweep, work) => sweep.remaining() / work,
                JobState::Done(_) => 0.0,
            }
    }

    pub fn statistics(&self) -> Statistics {
        match &self.state {
            JobState::Searching(search, _) => search.statistics(),
            JobState::Sweeping(sweep, _) => {
                Statistics { nodes: self.earlier.nodes + sweep.nodes, ..self.earlier }
            }
            _ => self.earlier,
        }
    }

    pub fn decisions(&self) -> Vec<Atom> {
        let path =
            if let JobState::Searching(search, _) = &self.state { search.path() } else { &[] };
        decisions(&self.branch.atoms, path)
    }
}
