//! A count by states, which races the jobs of a pool. The first to finish gives the answer.
//!
//! Its *pace* is the work that it gets for each unit of theirs. That follows from what each side
//! seems to have left, and is looked at again whenever the work in all has grown by an eighth.

use dashu_int::UBig;
use indexmap::IndexMap;

use super::context::Context;
use crate::solver::count::{Branch, Progress, StatePlan, States, Union};
use crate::solver::engine::Atom;
use crate::solver::model::Model;
use crate::solver::search::Statistics;
use crate::solver::tuning::Tuning;

/// About an hour's work, and about a tenth of a second's.
const HOPELESS: f64 = 1e12;
const BRIEF: f64 = 3e7;
/// While the states seem to be the slower way, they stop growing at this many bytes.
const TRIAL_BYTES: usize = 2 << 20;
/// Choosing an order takes about this many times as long as building a search.
const PLANNING: f64 = 2.5;

enum Phase {
    Planning,
    Building(Box<StatePlan>),
    Counting(Box<States>),
}

pub(super) struct Rival {
    /// The branches that are left to count, by their weight. The last are under way.
    branches: Vec<(UBig, Vec<Vec<Atom>>)>,
    total: UBig,
    phase: Phase,
    pace: f64,
    /// The work that it is owed, and that at which the pace is next looked at.
    credit: f64,
    review: u64,
    work: u64,
    /// Of the branches that are over.
    earlier: Statistics,
}

/// How the pool is doing.
pub(super) struct Outlook {
    pub work: u64,
    pub remaining: f64,
    /// If so, it cannot end all at once, as a search for rare solutions may.
    pub finds_many: bool,
}

impl Rival {
    pub fn new<'a>(branches: impl Iterator<Item = &'a Branch>) -> Rival {
        let mut by_weight = IndexMap::<UBig, Vec<_>>::new();
        branches
            .for_each(|it| by_weight.entry(it.weight.clone()).or_default().push(it.atoms.clone()));
        let (total, pace, credit, review, work, earlier) = Default::default();
        Rival {
            branches: by_weight.into_iter().collect(),
            total,
            phase: Phase::Planning,
            pace,
            credit,
            review,
            work,
            earlier,
        }
    }

    pub fn bytes(&self) -> usize {
        if let Phase::Counting(states) = &self.phase { states.bytes() } else { 0 }
    }

    pub fn statistics(&self) -> Statistics {
        let current =
            if let Phase::Counting(states) = &self.phase { Some(states.statistics) } else { None };
        current.into_iter().chain([self.earlier]).sum()
    }

    /// Whether it is expected to finish first.
    pub fn leads(&self) -> bool {
        self.pace > 1.0
    }

    /// Whether it has gone on for so long that the pool may as well have a thread meanwhile.
    pub fn is_long(&self, tuning: &Tuning) -> bool {
        self.work > tuning.long_lead
    }

    /// The share of its work that seems to be left.
    pub fn remaining(&self) -> f64 {
        let left = self.expected();
        left / (left + self.work as f64)
    }

    /// The work that seems to be left.
    fn expected(&self) -> f64 {
        let (done, left) = match &self.phase {
            Phase::Planning => (0.0, 1.0),
            Phase::Building(plan) => (0.0, plan.building_work as f64 + plan.work),
            Phase::Counting(states) => (states.work as f64, states.remaining()),
        };
        left + (done + left) * self.branches.len().saturating_sub(1) as f64
    }

    /// The work that it must be owed before its next step, which cannot be paused.
    fn fee(&self, context: &Context) -> f64 {
        let own = context.building_work() as f64;
        match &self.phase {
            Phase::Planning => PLANNING * own,
            Phase::Building(plan) => (plan.building_work as f64).min(100.0 * own),
            Phase::Counting(_) => 0.0,
        }
    }

    /// Notes the work that the pool has just done.
    pub fn earn(&mut self, work: u64) {
        self.credit += self.pace * work as f64;
    }

    /// Whether the next turn is its own. `outlook` is asked only now and then.
    pub fn is_due(
        &mut self,
        context: &Context,
        work: u64,
        outlook: impl FnOnce() -> Outlook,
    ) -> bool {
        if work + self.work >= self.review {
            let pace = self.pace_for(&outlook(), context);
            // What it is owed is reckoned at the new pace, but it never owes more than a little.
            let owed = pace * work as f64 - self.work as f64;
            self.credit = if pace == self.pace {
                self.credit
            } else {
                owed.clamp(self.credit.min(0.0), BRIEF)
            };
            (self.pace, self.review) = (pace, (work + self.work) / 8 * 9);
        }
        self.credit > 0.0
            && (matches!(self.phase, Phase::Counting(_)) || self.credit > self.fee(context))
    }

    fn pace_for(&self, pool: &Outlook, context: &Context) -> f64 {
        let (own, share) = (self.expected(), context.plan.tuning.states_share);
        let pace = match self.phase {
            Phase::Planning if pool.remaining < 16.0 * self.fee(context) => 0.0,
            Phase::Planning if pool.finds_many => 8.0,
            Phase::Planning => 0.25,
            _ if own < pool.remaining.min(HOPELESS) => match pool.finds_many || own < BRIEF {
                true if own < 4.0 * BRIEF && 256.0 * own < pool.remaining => 256.0,
                true if 16.0 * own < pool.remaining => 12.0,
                true if 4.0 * own < pool.remaining => 2.0,
                true => 0.25,
                false if own < 1_000.0 * pool.work as f64 => 1.0,
                false => 0.25,
            },
            _ if pool.remaining > HOPELESS && pool.finds_many => 0.5,
            _ if self.bytes() > TRIAL_BYTES && pool.remaining < HOPELESS => return 0.0,
            _ => 0.0,
        };
        share.max(pace)
    }

    /// Works for a turn, and returns that work.
    pub fn advance(&mut self, context: &Context, memory: usize, threads: usize) -> (u64, Progress) {
        let tuning = context.plan.tuning;
        let Some((weight, branches)) = self.branches.last() else {
            return (0, Progress::Counted(self.total.clone()));
        };
        let work = match &mut self.phase {
            Phase::Planning => {
                let mut model = Model::clone(&context.stated);
                model.constraints.push(std::sync::Arc::new(Union(branches.clone())));
                let plan = StatePlan::to_count(model);
                let work = plan.spent;
                (self.phase, self.review) = (Phase::Building(Box::new(plan)), 0);
                work
            }
            Phase::Building(plan) => {
                let work = plan.building_work;
                let Some(states) = States::new(plan, None) else {
                    return (work, Progress::Abandoned);
                };
                self.phase = Phase::Counting(Box::new(states));
                work
            }
            Phase::Counting(states) => {
                let before = states.work;
                let progress = states.run(tuning.turn, memory, threads);
                let work = states.work - before;
                match progress {
                    Progress::Paused => {}
                    Progress::Abandoned => return (work, progress),
                    Progress::Counted(count) => {
                        self.total += count * weight;
                        self.branches.pop();
                        (self.earlier, self.phase) = (self.statistics(), Phase::Planning);
                    }
                }
                work
            }
        };
        (self.work, self.credit) = (self.work + work, self.credit - work as f64);
        let is_over = self.branches.is_empty();
        (work, if is_over { Progress::Counted(self.total.clone()) } else { Progress::Paused })
    }
}
