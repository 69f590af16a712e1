//! A count by states as a worker: it plans, builds and counts each kind of branch in turn.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashu_int::UBig;
use indexmap::IndexMap;

use super::pass::{Progress, States};
use super::plan::StatePlan;
use super::union::Union;
use crate::solver::count::symmetry::Branch;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::{Plan, Statistics, Step, Technique, Worker};

/// Its first estimates are often far too high, so it has some patience until it holds this much.
const TRIAL_BYTES: usize = 2 << 20;

enum Phase {
    Planning,
    /// Building cannot be paused, so its work is paid for first.
    Building {
        plan: Box<StatePlan>,
        unpaid: u64,
    },
    Counting(Box<States>),
}

/// Branches that each stand for as many.
struct Class {
    weight: UBig,
    branches: Vec<Vec<Atom>>,
}

/// Its part of the memory that the components of one count have between them.
struct Memory {
    limit: usize,
    own: usize,
    all: Arc<AtomicUsize>,
}

impl Memory {
    fn available(&self) -> usize {
        self.limit.saturating_sub(self.all.load(Relaxed) - self.own)
    }

    fn hold(&mut self, bytes: usize) {
        self.all.fetch_add(bytes, Relaxed);
        self.all.fetch_sub(self.own, Relaxed);
        self.own = bytes;
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.hold(0);
    }
}

pub(crate) struct StateCount {
    model: Arc<Model>,
    /// Those that are left to count. The last is under way.
    classes: Vec<Class>,
    phase: Phase,
    total: UBig,
    memory: Memory,
    threads: usize,
    work: u64,
    /// Of the classes that are over.
    earlier: Statistics,
}

impl StateCount {
    /// Counts the solutions in these branches, with their weights.
    pub fn new(model: Arc<Model>, branches: &[Branch], plan: &Plan) -> StateCount {
        let mut by_weight = IndexMap::<UBig, Vec<_>>::new();
        for branch in branches {
            by_weight.entry(branch.weight.clone()).or_default().push(branch.atoms.clone());
        }
        let classes = by_weight.into_iter().map(|(weight, branches)| Class { weight, branches });
        StateCount {
            model,
            classes: classes.collect(),
            phase: Phase::Planning,
            total: UBig::ZERO,
            memory: Memory {
                limit: plan.options.memory,
                own: 0,
                all: plan.bytes_in_states.clone(),
            },
            threads: 1,
            work: 0,
            earlier: Statistics::default().by(Technique::States),
        }
    }
}

impl Worker for StateCount {
    fn run(&mut self, limit: u64) -> Step {
        let Some(class) = self.classes.last() else { return Step::Exhausted };
        let allowed = limit.saturating_sub(self.work);
        match &mut self.phase {
            Phase::Planning => {
                let mut model = Model::clone(&self.model);
                model.constraints.push(Arc::new(Union(class.branches.clone())));
                let plan = StatePlan::to_count(model);
                self.work += plan.spent;
                let unpaid = plan.building_work.min(20 * plan.spent);
                self.phase = Phase::Building { plan: Box::new(plan), unpaid };
            }
            Phase::Building { unpaid, .. } if *unpaid > allowed => {
                *unpaid -= allowed;
                self.work += allowed;
            }
            Phase::Building { plan, unpaid } => {
                self.work += *unpaid + 1;
                let Some(states) = States::new(plan, None) else { return Step::GaveUp };
                self.phase = Phase::Counting(Box::new(states));
            }
            Phase::Counting(states) => {
                let before = states.work;
                let progress = states.run(allowed, self.memory.available(), self.threads);
                self.memory.hold(states.bytes());
                self.work += states.work - before;
                match progress {
                    Progress::Paused => {}
                    Progress::Abandoned => return Step::GaveUp,
                    Progress::Counted(count) => {
                        self.total += count * &class.weight;
                        self.earlier += states.statistics;
                        self.classes.pop();
                        self.phase = Phase::Planning;
                    }
                }
            }
        }
        if self.classes.is_empty() { Step::Exhausted } else { Step::Paused }
    }

    fn solution(&mut self) -> Assignment {
        unreachable!("a count by states visits no solution");
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn statistics(&self) -> Statistics {
        let mut all = self.earlier;
        if let Phase::Counting(states) = &self.phase {
            all += states.statistics;
        }
        all
    }

    fn remaining(&self) -> f64 {
        let (done, left) = match &self.phase {
            Phase::Planning => (0.0, self.work as f64),
            // A plan is often wrong by far more than this, and a short trial corrects it.
            Phase::Building { plan, unpaid } => (0.0, *unpaid as f64 + plan.work / 32.0),
            Phase::Counting(states) => (states.work as f64, states.remaining()),
        };
        left + (done + left) * self.classes.len().saturating_sub(1) as f64
    }

    fn patience(&self) -> f64 {
        match &self.phase {
            Phase::Counting(states) if states.bytes() > TRIAL_BYTES => 0.0,
            _ => self.model.tuning.planning_patience,
        }
    }

    fn offer_threads(&mut self, threads: usize) -> bool {
        self.threads = threads;
        true
    }

    fn counted(&self) -> UBig {
        self.total.clone()
    }
}
