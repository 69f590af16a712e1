//! Lists or counts the solutions of one branch.
//!
//! A job owns the solutions of its branch, but for those of the branches that it has donated. So
//! the jobs of a pool never overlap, and always cover what is left.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use dashu_int::UBig;

use super::context::Context;
use super::portfolio::Portfolio;
use super::shortcuts::Shortcuts;
use super::walk::{Walk, Walked};
use crate::solver::count::{Branch, Cover};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::random::Rng;
use crate::solver::search::{Statistics, Step, Technique, decisions};
use crate::solver::tuning::Route;

enum JobState {
    Waiting,
    Searching(Box<Portfolio>, Box<Shortcuts>),
    Walking(Walk),
    /// With its weighted count.
    Done(UBig),
}

/// The walk of a branch of a count that is known to be an exact cover.
fn as_cover(branch: &Branch, context: &Context) -> Option<Walk> {
    context.is_cover.load(Relaxed).then_some(())?;
    let cover = Cover::new(&context.stated.narrowed(&branch.atoms)?, false)?;
    Some(Walk::new(cover.walker, Technique::Cover, context))
}

pub(super) struct Job {
    branch: Branch,
    /// Its part of the whole pool's work, as far as anyone knows.
    share: f64,
    state: JobState,
    /// Whether it may leave search for a shortcut, and whether it is time to see.
    has_shortcuts: bool,
    is_between_turns: bool,
    work: u64,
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
            Rng::with_seed(0).shuffle(&mut branches);
        }
        let share = share / branches.len() as f64;
        let has_shortcuts = context.counts || context.plan.allows_any_lister(&context.stated);
        let job = |branch| Job { has_shortcuts, ..Job::new(branch, share, JobState::Waiting) };
        branches.into_iter().map(job).collect()
    }

    fn new(branch: Branch, share: f64, state: JobState) -> Job {
        let (has_shortcuts, is_between_turns, work, earlier, solutions, donations, offspring) =
            Default::default();
        Job {
            branch,
            share,
            state,
            has_shortcuts,
            is_between_turns,
            work,
            earlier,
            solutions,
            donations,
            offspring,
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.state, JobState::Done(_))
    }

    /// Works for one turn, or until it has solutions to list. Returns about how much work that was.
    pub fn advance(&mut self, context: &Context) -> u64 {
        let is_due = std::mem::take(&mut self.is_between_turns) && self.has_shortcuts;
        let (planning, before) =
            (if is_due { self.look_for_shortcut(context) } else { 0 }, self.solutions.len());
        let work = planning + self.take_turn(context);
        let work = work
            + (self.solutions.len() - before) as u64
                * (100 + context.presolved.domains.len() as u64);
        self.work += work;
        work
    }

    fn take_turn(&mut self, context: &Context) -> u64 {
        let turn = context.plan.tuning.turn;
        match &mut self.state {
            JobState::Done(_) => turn,
            JobState::Waiting if let Some(walk) = as_cover(&self.branch, context) => {
                self.state = JobState::Walking(walk);
                turn
            }
            JobState::Waiting => {
                let model = match self.branch.atoms[..] {
                    [] => Some(context.presolved.clone()),
                    _ => context.presolved.narrowed(&self.branch.atoms).map(Arc::new),
                };
                let search = |model| {
                    JobState::Searching(Box::new(Portfolio::new(context, model)), Box::default())
                };
                self.state = model.map_or(JobState::Done(UBig::ZERO), search);
                self.take_turn(context) + context.building_work()
            }
            JobState::Walking(walk) => {
                let (technique, before) = (walk.technique, walk.walker.tally().work);
                let walked = walk.advance(context, &mut self.solutions);
                let work = (walk.walker.tally().work - before) as u64 + 1;
                match walked {
                    Walked::Paused => self.donate_when_due(context),
                    Walked::Finished => self.finish(self.found(), technique),
                    Walked::GaveUp(search) => {
                        (self.state, self.has_shortcuts) =
                            (JobState::Searching(search, Box::default()), false)
                    }
                }
                work
            }
            JobState::Searching(search, _) => loop {
                match search.step() {
                    Step::Solution if !context.counts => {
                        self.solutions.push_back(search.solution().clone());
                        return 0;
                    }
                    Step::Solution => {
                        context.outsiders.iter().for_each(|it| it.confirm(search.solution()))
                    }
                    Step::Paused => {
                        self.is_between_turns = true;
                        self.donate_when_due(context);
                        return turn;
                    }
                    Step::Exhausted => {
                        self.finish(self.found(), Technique::Search);
                        return turn;
                    }
                }
            },
        }
    }

    fn finish(&mut self, count: UBig, technique: Technique) {
        (self.earlier, self.state) = (self.statistics().by(technique), JobState::Done(count));
    }

    /// Returns the work of planning.
    fn look_for_shortcut(&mut self, context: &Context) -> u64 {
        let JobState::Searching(search, shortcuts) = &mut self.state else { return 0 };
        let (tuning, before) = (context.plan.tuning, shortcuts.spent());
        let is_alive = shortcuts.look_around(search, context, &mut self.branch).is_some();
        let planning = shortcuts.spent().saturating_sub(before);
        if !is_alive {
            self.finish(UBig::ZERO, Technique::Search);
        } else if let Some(children) = shortcuts.better_split(search, tuning) {
            tuning.take(Route::Symmetry);
            self.offspring = Job::all(children, self.share, context);
            self.finish(UBig::ZERO, Technique::Symmetry);
        } else if let Some(walk) = shortcuts.better_walk(search, context) {
            self.earlier = search.statistics();
            self.state =
                JobState::Walking(match std::mem::replace(&mut self.state, JobState::Waiting) {
                    JobState::Searching(search, _) if !context.counts => walk.after(search),
                    _ => walk,
                });
        }
        planning
    }

    /// A listing donates after each fixed amount of work, whatever the threads are doing, so that
    /// the order of its solutions does not depend on them.
    fn donate_when_due(&mut self, context: &Context) {
        let tuning = context.plan.tuning;
        let period = tuning.donation_work + 10 * context.building_work();
        if !context.counts
            && self.work / period > self.donations
            && context.plan.options.trace.is_none()
        {
            self.donations = self.work / period;
            self.donate(context).inspect(|()| tuning.take(Route::ListingDonation));
        }
    }

    /// Hands a good part of what is left over to a new job, if that is worth while.
    pub fn donate(&mut self, context: &Context) -> Option<()> {
        let tuning = context.plan.tuning;
        let job = match &mut self.state {
            JobState::Walking(walk) => {
                Job::new(self.branch.clone(), self.share, JobState::Walking(walk.split(context)?))
            }
            JobState::Searching(search, shortcuts) => {
                let is_committed =
                    !self.branch.is_symmetric && shortcuts.are_ruled_out(search, tuning);
                (is_committed || !self.has_shortcuts).then_some(())?;
                let (atoms, share) = search.donate(context.counts)?;
                // A walker would go through the donated branch too.
                (self.has_shortcuts, **shortcuts) = Default::default();
                context.counts.then(|| tuning.take(Route::CountingDonation));
                let job =
                    Job::new(self.branch.narrowed(atoms), self.share * share, JobState::Waiting);
                Job { has_shortcuts: context.counts, ..job }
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
            JobState::Walking(walk) => &self.branch.weight * walk.walker.tally().solutions,
            JobState::Done(count) => count.clone(),
        }
    }

    /// The part of the whole pool's work that is left in this job.
    pub fn remaining(&self) -> f64 {
        self.share
            * match &self.state {
                JobState::Waiting => 1.0,
                JobState::Searching(search, _) => 1.0 - search.fraction_done(),
                JobState::Walking(walk) => walk.walker.remaining() / walk.work,
                JobState::Done(_) => 0.0,
            }
    }

    /// The work that the whole pool would take if it were all like this job, if it has or plans a
    /// walk.
    pub fn expected(&self) -> Option<f64> {
        let own = match &self.state {
            JobState::Searching(_, shortcuts) => shortcuts.expected(),
            JobState::Walking(walk) => walk.work,
            JobState::Waiting | JobState::Done(_) => return None,
        };
        Some(own / self.share).filter(|work| work.is_finite())
    }

    pub fn statistics(&self) -> Statistics {
        match &self.state {
            JobState::Searching(search, _) => search.statistics(),
            JobState::Walking(walk) => {
                Statistics { nodes: self.earlier.nodes + walk.walker.tally().nodes, ..self.earlier }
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
