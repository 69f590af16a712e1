//! When a job should give up search for a split by symmetry, a sweep or an exact cover.
//!
//! Search goes first, since most branches are small. While it has not finished, the job spends a
//! bounded share of its time on preparing the others.

use std::sync::atomic::Ordering::Relaxed;

use super::context::Context;
use super::portfolio::Portfolio;
use super::walk::{Walk, room_to_sort};
use crate::solver::count::{Branch, Cover, Sweep, SweepPlan};
use crate::solver::engine::IntSet;
use crate::solver::model::Model;
use crate::solver::search::{Learning, Technique};
use crate::solver::threads::lock;
use crate::solver::tuning::Tuning;

/// The most work to spend on the order of one sweep: about a second.
const MAX_PLANNING: f64 = 400_000_000.0;
/// A sweep that is expected to take more work would never end.
const HOPELESS: f64 = 1e16;
/// The most work for which a listing with an order may fall silent: about a second.
const MAX_SILENCE: f64 = 400_000_000.0;
/// An exact cover that is expected to take more waits until search has shown that solutions are
/// easy to come by. If they are not, learning may end far sooner.
const LONG_COVER: f64 = 1e11;

#[derive(Default)]
pub(super) struct Shortcuts {
    /// After propagation. It is empty until the first turn is over.
    domains: Vec<IntSet>,
    sweep: Option<SweepPlan>,
    cover: Option<Cover>,
    children: Option<Vec<Branch>>,
}

fn is_ready(plan: &SweepPlan, tuning: &Tuning) -> bool {
    plan.spent() >= (plan.work() / tuning.sweep_trial).min(MAX_PLANNING)
}

impl Shortcuts {
    /// The work that the best of them seems to need.
    pub fn expected(&self) -> f64 {
        let cover = self.cover.as_ref().map(|cover| cover.walker.remaining());
        cover.or(self.sweep.as_ref().map(SweepPlan::work)).unwrap_or(f64::INFINITY)
    }

    /// The work that has gone into planning.
    pub fn spent(&self) -> u64 {
        self.sweep.as_ref().map_or(0, |plan| plan.spent() as u64)
    }

    /// The branches that symmetry leaves, once search has spent an eighth of what they cost to
    /// start.
    pub fn better_split(&mut self, search: &Portfolio, tuning: &Tuning) -> Option<Vec<Branch>> {
        self.children.take_if(|children| {
            8.0 * search.work() as f64 > tuning.job_work * children.len() as f64
        })
    }

    /// Whether it is settled that search is the way.
    pub fn are_ruled_out(&self, search: &Portfolio, tuning: &Tuning) -> bool {
        let is_beaten =
            |plan| is_ready(plan, tuning) && Shortcuts::beats(search, plan) == Some(true);
        self.children.is_none()
            && self.cover.is_none()
            && search.work() as f64 > 4.0 * tuning.job_work
            && self.sweep.as_ref().is_none_or(is_beaten)
    }

    /// Prepares the other ways of counting. `None` if the branch turns out to have no solution.
    pub fn look_around(
        &mut self,
        search: &Portfolio,
        context: &Context,
        branch: &mut Branch,
    ) -> Option<()> {
        let (work, tuning) = (search.work() as f64, context.plan.tuning);
        if self.domains.is_empty() {
            self.domains = context.presolved.narrowed(&branch.atoms)?.settled_domains()?;
            self.domains.truncate(context.stated.domains.len());
            if context.plan.options.learning != Learning::On {
                let model =
                    Model { domains: self.domains.clone(), ..Model::clone(&context.stated) };
                let (lists, hint) = (!context.counts, lock(&context.hint).clone());
                self.cover = Cover::new(&model, lists);
                if context.counts && self.expected() < LONG_COVER {
                    context.is_cover.store(true, Relaxed);
                }
                self.sweep =
                    self.cover.is_none().then(|| SweepPlan::new(&model, lists, &hint)).flatten();
            }
        }
        let expected = self.expected();
        if branch.is_symmetric && (expected.is_finite() || work > tuning.job_work / 2.0) {
            branch.is_symmetric = false;
            let symmetries =
                (expected > 8.0 * tuning.job_work).then(|| context.symmetries()).flatten();
            self.children = symmetries.and_then(|symmetries| {
                symmetries.split(
                    branch,
                    &self.domains,
                    &self.cover.as_ref().map(Cover::choices).unwrap_or_default(),
                )
            });
            self.children
                .take_if(|children| expected < 2.0 * tuning.job_work * children.len() as f64);
        }
        if let (Some(plan), None) = (&mut self.sweep, &self.children) {
            // Planning may outrun search only when the sweep is likely to be used. A listing may
            // well be left unfinished.
            let pace = if plan.solutions() == 0.0 {
                0.5
            } else if context.counts {
                8.0
            } else {
                1.0
            };
            while !is_ready(plan, tuning) && plan.spent() < pace * work {
                plan.improve();
            }
            self.sweep.take_if(|plan| plan.work() > HOPELESS && plan.spent() > MAX_PLANNING / 40.0);
        }
        if !context.counts && !context.plan.phases.is_empty() {
            // A walk that must sort says nothing until its end.
            let room = room_to_sort(context) as f64;
            self.cover.take_if(|cover| cover.walker.remaining() > MAX_SILENCE || room == 0.0);
            self.sweep.take_if(|plan| {
                plan.solutions() >= room
                    || plan.work() > MAX_SILENCE && plan.spent() > MAX_SILENCE / 100.0
            });
        }
        Some(())
    }

    /// Whether search finds solutions more cheaply than the sweep should, if that is clear yet. The
    /// margins are for chance: 50 solutions are too few to tell a rate by.
    fn beats(search: &Portfolio, plan: &SweepPlan) -> Option<bool> {
        let (work, found) = (search.work() as f64, search.found as f64);
        let theirs = work * plan.solutions() / plan.work();
        match () {
            _ if theirs > 4.0 * found + 50.0 => Some(false),
            _ if found > 2.0 * theirs + 50.0 && work < plan.work() => Some(true),
            _ => None,
        }
    }

    /// A sweep or an exact cover to take the place of search.
    pub fn better_walk(&mut self, search: &Portfolio, context: &Context) -> Option<Walk> {
        let tuning = self.children.is_none().then_some(context.plan.tuning)?;
        if let Some(cover) =
            self.cover.take_if(|it| it.walker.remaining() < LONG_COVER || search.found > 50)
        {
            return Some(Walk::new(cover.walker, Technique::Cover, context));
        }
        let plan = self.sweep.as_ref().filter(|plan| is_ready(plan, tuning))?;
        let work = search.work() as f64;
        // The fraction is squared because early estimates of it are too hopeful.
        let is_near_the_end = work < search.fraction_done().powi(2) * plan.work();
        let keeps_searching = Shortcuts::beats(search, plan)
            .unwrap_or(work < plan.work() / tuning.sweep_trial || is_near_the_end);
        let plan = self.sweep.take_if(|_| !keeps_searching)?;
        // Which job gives a hint first depends on the threads, as the order of a listing must not.
        if context.counts {
            *lock(&context.hint) = plan.order();
        }
        Some(Walk::new(Box::new(Sweep::new(plan)), Technique::Sweep, context))
    }
}
