//! What the workers of one portfolio tell each other between rounds.

use rustc_hash::FxHashSet;

use super::member::Member;
use super::task::Task;
use crate::solver::engine::Assignment;
use crate::solver::model::Model;
use crate::solver::search::{Aim, Goal, Incumbent, Lemma, Optimiser};

pub(super) struct Shared {
    /// The best solution and the bound, if there is an objective.
    pub incumbent: Option<Incumbent>,
    /// Whether the optimum is known, and the search is for other solutions that reach it.
    pub seeks_ties: bool,
    /// The facts at the root, and the clauses that block solutions. A worker that joins late needs
    /// these. Other clauses go only to those who are at work.
    lasting: Vec<Lemma>,
    /// The visible values of the solutions that are blocked.
    blocked: FxHashSet<Vec<i64>>,
}

impl Shared {
    pub fn new(model: &Model) -> Shared {
        let incumbent = model.objective.map(|objective| {
            let bounds = model.domain(objective.cost).bounds();
            let bound = bounds.map_or(i64::MIN, |(min, _)| min);
            Incumbent { cost: objective.cost, best: None, bound }
        });
        Shared { incumbent, seeks_ties: false, lasting: Vec::new(), blocked: FxHashSet::default() }
    }

    /// Whether there is an optimum that is yet to be proved.
    pub fn is_optimising(&self) -> bool {
        self.incumbent.is_some() && !self.seeks_ties
    }

    /// Tells a new member all that is known.
    pub fn brief(&self, member: &mut Member, task: &Task) {
        self.aim(member, task);
        for lemma in &self.lasting {
            member.worker.import(lemma);
        }
    }

    /// Tells a member what to make of the objective.
    pub fn aim(&self, member: &mut Member, task: &Task) {
        let Some(incumbent) = &self.incumbent else { return };
        if let (true, Some(best)) = (self.seeks_ties, &incumbent.best) {
            let optimum = best.value(incumbent.cost);
            member.optimiser = None;
            member.worker.aim(Aim { best, limit: optimum, ceiling: optimum });
        } else {
            let keeps_ties = task.plan().goal == Goal::Few;
            member.optimiser =
                Some(Optimiser::new(incumbent.clone(), keeps_ties, task.plan().tuning));
        }
    }

    /// Keeps a lemma if it is one that lasts, and says whether it is.
    pub fn keep(&mut self, lemma: &Lemma) -> bool {
        let lasts = lemma.is_fact() || lemma.lbd == 0;
        if lasts {
            self.lasting.push(lemma.clone());
        }
        lasts
    }

    /// The clause that blocks a solution, or `None` if it has been found before.
    pub fn block(&mut self, solution: &Assignment, model: &Model) -> Option<Lemma> {
        if !self.blocked.insert(model.visible_values(solution)) {
            return None;
        }
        let atoms = model.visible().map(|x| x.differs(solution.value(x))).collect();
        Some(Lemma { atoms, lbd: 0 })
    }

    pub fn into_blocked(self) -> FxHashSet<Vec<i64>> {
        self.blocked
    }
}
