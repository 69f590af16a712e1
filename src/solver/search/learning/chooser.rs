//! The learning search's own decisions: on what has been most active in conflicts, toward its phase.

use super::phases::Phases;
use super::vsids::Vsids;
use crate::solver::engine::{Atom, Engine, Space, Var};
use crate::solver::model::Model;
use crate::solver::random::Rng;
use crate::solver::search::brancher::middle;
use crate::solver::search::plan::Plan;

pub(super) struct Chooser {
    pub vsids: Vsids,
    pub phases: Phases,
    /// Whether it goes straight to the target even in a wide domain, as it does until a conflict.
    pub is_bold: bool,
    cost: Option<Var>,
    max_stepped: u64,
}

impl Chooser {
    pub fn new(model: &Model, plan: &Plan, engine: &Engine) -> Chooser {
        let (domains, count) = (&engine.domains, engine.var_count());
        let mut order: Vec<u32> = (0..count as u32).collect();
        let mut targets: Vec<i64> = (0..count).map(|var| domains.min(Var::new(var))).collect();
        if let Some(mut random) = plan.seed.map(Rng::with_seed) {
            random.shuffle(&mut order);
            for (var, target) in targets.iter_mut().enumerate() {
                *target = random.i64(*target..=domains.max(Var::new(var)));
            }
        }
        for &(x, value) in plan.options.start.iter().filter(|_| model.objective.is_some()) {
            targets[x.index()] = x.invert(value.clamp(domains.min(x), domains.max(x)));
        }
        let max_stepped = plan.tuning.max_stepped;
        let is_wide = |var: usize| domains.size(Var::new(var)) > max_stepped;
        Chooser {
            vsids: Vsids::new(order, is_wide, plan.tuning.max_active_atoms),
            phases: Phases::new(targets, plan.tuning),
            is_bold: !plan.enumerates(),
            cost: model.objective.map(|objective| objective.cost),
            max_stepped,
        }
    }

    /// To be called before the engine backtracks.
    #[inline]
    pub fn backtrack(&mut self, engine: &Engine, level: usize) {
        for var in engine.changed_above(level) {
            let (min, max) = engine.bounds(Var::new(var));
            self.phases.saved[var] = self.phases.saved[var].clamp(min, max);
            if min == max {
                self.vsids.reopen(var);
            }
        }
        self.vsids.backtrack(level);
    }

    /// A decision that brings `x` nearer to `target`.
    pub fn toward(&self, engine: &Engine, x: Var, target: i64) -> Atom {
        let domains = &engine.domains;
        let (min, max) = (domains.min(x), domains.max(x));
        let is_wide = domains.size(x) > self.max_stepped;
        if is_wide && !self.is_bold {
            let lower_half = x.at_most(middle(engine, x));
            if target <= middle(engine, x) { lower_half } else { !lower_half }
        } else if target <= min {
            x.at_most(min)
        } else if target < max && !is_wide && domains.contains(x, target) {
            x.equals(target)
        } else {
            x.at_least(target.min(max))
        }
    }

    /// A decision on an atom if `takes_atoms`, or else on a variable. `None` once all are fixed.
    pub fn choose(
        &mut self,
        engine: &Engine,
        takes_atoms: bool,
        suggestion: impl Fn(usize) -> Option<i64>,
    ) -> Option<Atom> {
        let domains = &engine.domains;
        let target = |var: usize| match self.cost.filter(|cost| cost.index() == var) {
            Some(cost) => cost.invert(domains.min(cost)),
            None => suggestion(var).unwrap_or(self.phases.of(var)),
        };
        if takes_atoms && let Some(atom) = self.vsids.best_atom(domains, engine.level()) {
            return Some(if atom.admits(target(atom.index())) { atom } else { !atom });
        }
        let var = self.vsids.best_var(domains)?;
        Some(self.toward(engine, Var::new(var), target(var)))
    }
}
