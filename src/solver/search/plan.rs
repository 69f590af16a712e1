//! What a search is asked to do.

use std::sync::Arc;

use super::options::{Options, Order};
use crate::solver::model::{Model, Phase, ValueRule, VarRule};
use crate::solver::tuning::Tuning;

/// How many solutions are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    One,
    /// Enough to tell whether the first is the only one.
    Two,
    /// All of them, each once and in order.
    List,
    /// Their number.
    Count,
}

/// The instructions that every method of one run gets.
#[derive(Clone)]
pub(crate) struct Plan {
    pub options: Options,
    pub tuning: &'static Tuning,
    pub phases: Arc<[Phase]>,
    /// What shuffles the solver's own choices, if anything.
    pub seed: Option<u64>,
    /// Whether the search goes on after a solution without a better one being asked for.
    pub enumerates: bool,
    /// Whether no more than two solutions are wanted.
    pub wants_few: bool,
    /// The variables that tell the enumerated solutions apart.
    pub separates: Arc<[bool]>,
}

impl Plan {
    pub fn new(model: &Model, options: &Options, goal: Goal) -> Plan {
        let enumerates = goal != Goal::One && model.objective.is_none();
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
        for phase in phases.iter_mut().filter(|_| enumerates) {
            phase.vars.retain(|x| x.index() != 0 && (goal != Goal::Count || separates[x.index()]));
            phase.vars.iter().for_each(|x| separates[x.index()] = true);
        }
        Plan {
            options: options.clone(),
            tuning: model.tuning,
            phases: phases.into(),
            seed,
            enumerates,
            wants_few: matches!(goal, Goal::One | Goal::Two),
            separates: separates.into(),
        }
    }

    /// Whether a listing may come in any order, and is long enough to gain by that.
    pub fn has_free_order(&self) -> bool {
        self.phases.is_empty()
            && self.seed.is_none()
            && self.options.trace.is_none()
            && !self.wants_few
    }

    pub fn any_seed(&self) -> u64 {
        self.seed.unwrap_or(self.options.seed)
    }

    /// The model's advice, which a search that must not repeat a solution cannot take.
    pub fn advice<'a>(&self, model: &'a Model) -> &'a [Phase] {
        if self.enumerates { &[] } else { &model.advice }
    }

    pub fn separates(&self, var: usize) -> bool {
        self.separates.get(var).copied().unwrap_or(false)
    }
}
