//! What a search is asked to do.

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::options::{Options, Order};
use crate::solver::engine::Assignment;
use crate::solver::model::{Model, Phase, ValueRule, VarRule};
use crate::solver::tuning::Tuning;

/// How the solutions are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Any one, or any optimal one.
    One,
    /// One at a time, each ruled out by a clause once it is found.
    Few,
    /// One in each of many branches, which come one after another.
    Questions,
    /// All of them, each once and in order.
    List,
    /// Their number.
    Count,
}

/// The instructions that every worker of one run gets.
#[derive(Clone)]
pub(crate) struct Plan {
    pub options: Options,
    pub tuning: &'static Tuning,
    pub goal: Goal,
    pub phases: Arc<[Phase]>,
    /// What shuffles the solver's own choices, if anything.
    pub seed: Option<u64>,
    /// The variables that tell the enumerated solutions apart.
    pub separates: Arc<[bool]>,
    /// Whether the search can reach a solution twice, because helpers give its order.
    pub has_repeats: bool,
    /// How much of the options' memory is taken.
    pub bytes_in_states: Arc<AtomicUsize>,
}

impl Plan {
    pub fn new(model: &Model, options: &Options, goal: Goal) -> Plan {
        let mut separates = model.is_visible.clone();
        let (mut phases, seed) = match options.order {
            Order::Model => (model.phases.clone(), None),
            Order::Free => (Vec::new(), None),
            Order::Random(seed) => (Vec::new(), Some(seed)),
            Order::Dictionary => {
                let vars = model.visible().collect();
                (vec![Phase { vars, var_rule: VarRule::InOrder, value_rule: ValueRule::Min }], None)
            }
        };
        if goal != Goal::One {
            for phase in &mut phases {
                phase.vars.retain(|x| x.index() != 0);
                if goal == Goal::Count {
                    phase.vars.retain(|x| model.is_visible[x.index()]);
                }
                phase.vars.iter().for_each(|x| separates[x.index()] = true);
            }
        }
        Plan {
            options: options.clone(),
            tuning: model.tuning,
            goal,
            phases: phases.into(),
            seed,
            has_repeats: separates != model.is_visible,
            separates: separates.into(),
            bytes_in_states: Arc::default(),
        }
    }

    /// Whether each worker goes through all the solutions by itself, with no clauses to block them.
    pub fn enumerates(&self) -> bool {
        matches!(self.goal, Goal::List | Goal::Count)
    }

    /// Whether sorting the solutions by [`compare`](Self::compare) gives the order of the search.
    pub fn is_sortable(&self, model: &Model) -> bool {
        self.phases.iter().all(|phase| {
            use ValueRule::*;
            phase.var_rule == VarRule::InOrder
                && matches!(phase.value_rule, Min | Max | Split | UpperHalf)
                && phase.vars.iter().all(|x| model.is_visible[x.index()])
        })
    }

    /// Which of two solutions comes first, if they are sortable.
    pub fn compare(&self, a: &Assignment, b: &Assignment) -> Ordering {
        let by_phase = |phase: &Phase| {
            let order =
                phase.vars.iter().map(|&x| a.value(x)).cmp(phase.vars.iter().map(|&x| b.value(x)));
            if matches!(phase.value_rule, ValueRule::Max | ValueRule::UpperHalf) {
                order.reverse()
            } else {
                order
            }
        };
        self.phases.iter().map(by_phase).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    pub fn any_seed(&self) -> u64 {
        self.seed.unwrap_or(self.options.seed)
    }

    /// The model's advice, which a search that must not repeat a solution cannot take.
    pub fn advice<'a>(&self, model: &'a Model) -> &'a [Phase] {
        if self.goal == Goal::One { &model.advice } else { &[] }
    }

    pub fn separates(&self, var: usize) -> bool {
        self.separates.get(var).copied().unwrap_or(false)
    }
}
