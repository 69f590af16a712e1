//! When a counting job should give up search for a split by symmetry, or for a sweep.
//!
//! Search goes first, since most branches are small. While it has not finished, the job spends a
//! bounded share of its time on preparing the other two.

use super::context::Context;
use super::portfolio::Portfolio;
use super::threads::lock;
use crate::solver::count::{Branch, SweepPlan};
use crate::solver::engine::IntSet;
use crate::solver::model::Model;
use crate::solver::search::Learning;
use crate::solver::tuning::Tuning;

/// The most work to spend on the order of one sweep: about a second.
const MAX_PLANNING: f64 = 400_000_000.0;
/// A sweep that is expected to take more work would never end.
const HOPELESS: f64 = 1e16;

#[derive(Default)]
pub(super) struct Shortcuts {
    /// After propagation. It is empty until the first turn is over.
    domains: Vec<IntSet>,
    pub sweep: Option<SweepPlan>,
    children: Option<Vec<Branch>>,
}

fn is_ready(plan: &SweepPlan, tuning: &Tuning) -> bool {
    plan.spent() >= (plan.work() / tuning.sweep_trial).min(MAX_PLANNING)
}

impl Shortcuts {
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
                let (model, hint) = (
                    Model { domains: self.domains.clone(), ..Model::clone(&context.stated) },
                    lock(&context.hint).clone(),
                );
                self.sweep = SweepPlan::new(&model, &hint);
            }
        }
        let expected = self.sweep.as_ref().map_or(f64::INFINITY, SweepPlan::work);
        if branch.is_symmetric && (self.sweep.is_some() || work > tuning.job_work / 2.0) {
            branch.is_symmetric = false;
            let symmetries =
                (expected > 8.0 * tuning.job_work).then(|| context.symmetries()).flatten();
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

    pub fn better_sweep(&mut self, search: &Portfolio, tuning: &Tuning) -> Option<SweepPlan> {
        let plan =
            self.sweep.as_ref().filter(|plan| self.children.is_none() && is_ready(plan, tuning))?;
        let work = search.work() as f64;
        // The fraction is squared because early estimates of it are too hopeful.
        let is_near_the_end = work < search.fraction_done().powi(2) * plan.work();
        let keeps_searching = Shortcuts::beats(search, plan)
            .unwrap_or(work < plan.work() / tuning.sweep_trial || is_near_the_end);
        self.sweep.take_if(|_| !keeps_searching)
    }
}
