//! What a search is asked to do.

use std::cmp::Ordering;
use std::sync::Arc;

use super::options::{Learning, Options, Order};
use crate::solver::engine::Assignment;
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

    /// Whether something other than search may list the solutions: no method was asked for, and
    /// their order is free or a sort can give it.
    pub fn allows_any_lister(&self, model: &Model) -> bool {
        let is_dictionary = |phase: &Phase| {
            use ValueRule::*;
            phase.var_rule == VarRule::InOrder
                && matches!(phase.value_rule, Min | Max | Split | UpperHalf)
                && phase.vars.iter().all(|x| model.is_visible[x.index()])
        };
        self.options.learning == Learning::Auto
            && self.seed.is_none()
            && self.options.trace.is_none()
            && !self.wants_few
            && self.phases.iter().all(is_dictionary)
    }

    /// For such a listing, which of two solutions comes first.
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
        if self.enumerates { &[] } else { &model.advice }
    }

    pub fn separates(&self, var: usize) -> bool {
        self.separates.get(var).copied().unwrap_or(false)
    }
}
