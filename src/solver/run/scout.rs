//! A sweep or an exact cover in search of one solution. It has to try far more nodes than search,
//! and wins where solutions are rare and propagation prunes little.

use crate::solver::count::{Cover, Sweep, SweepPlan, Walker};
use crate::solver::engine::Assignment;
use crate::solver::model::Model;
use crate::solver::search::{Method, Statistics, Step};
use crate::solver::tuning::Tuning;

pub(super) struct Scout {
    /// A sweep is planned first.
    plan: Option<SweepPlan>,
    planning: u64,
    walker: Option<Box<dyn Walker>>,
    found: Vec<Assignment>,
    tuning: &'static Tuning,
}

impl Scout {
    /// `None` if the model suits neither.
    pub fn new(stated: &Model, presolved: &Model) -> Option<Scout> {
        let mut domains = presolved.settled_domains()?;
        domains.truncate(stated.domains.len());
        let model = Model { domains, ..stated.clone() };
        let walker = Cover::new(&model, true).map(|cover| cover.walker);
        let plan = if walker.is_none() { Some(SweepPlan::new(&model, true, &[])?) } else { None };
        Some(Scout { plan, planning: 0, walker, found: Vec::new(), tuning: stated.tuning })
    }
}

impl Method for Scout {
    fn run(&mut self, limit: u64) -> Step {
        while let Some(plan) = &mut self.plan {
            self.planning = plan.spent() as u64;
            if self.planning >= self.tuning.scouting_start / 4 {
                self.walker = self.plan.take().map(|plan| Box::new(Sweep::new(plan)) as _);
            } else if self.planning >= limit {
                return Step::Paused;
            } else {
                plan.improve();
            }
        }
        let work = limit.saturating_sub(self.work()).max(1);
        let is_over = self.walker.as_mut().is_some_and(|it| it.run(work, &mut self.found));
        match (self.found.is_empty(), is_over) {
            (false, _) => Step::Solution,
            (true, true) => Step::Exhausted,
            (true, false) => Step::Paused,
        }
    }

    fn work(&self) -> u64 {
        self.planning + self.walker.as_ref().map_or(0, |walker| walker.tally().work as u64)
    }

    fn handicap(&mut self) -> f64 {
        // It tends to succeed early or never.
        0.25 / self.tuning.restarts_share + self.work() as f64 / 3e7
    }

    fn statistics(&self) -> Statistics {
        let nodes = self.walker.as_ref().map_or(0, |walker| walker.tally().nodes);
        Statistics { nodes, ..Statistics::default() }
    }

    fn read(&self, values: &mut Assignment) {
        values.plain.clone_from(&self.found[0].plain);
    }
}
