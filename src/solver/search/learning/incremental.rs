//! What lets cores and neighbourhoods put one question after another to the same search.

use std::sync::Arc;

use super::ClauseLearning;
use crate::solver::engine::{Atom, Constraint, Space, Var};
use crate::solver::search::path::Choice;

impl ClauseLearning {
    /// From now on, wants only solutions in which the atoms hold. What it has learned stays.
    pub fn assume(&mut self, atoms: &[Atom]) {
        let level = self.assumptions.replace(atoms);
        self.has_failed &= level >= self.path.len();
        self.engine.spend(atoms.len());
        self.backtrack(level);
    }

    /// Once it is exhausted: the places of some assumptions that cannot all hold, last to first.
    pub fn core(&mut self) -> Vec<usize> {
        if self.is_exhausted { Vec::new() } else { self.assumptions.core(&mut self.engine) }
    }

    /// Tries these values first, and perhaps follows the model's advice.
    pub fn prefer(&mut self, values: &[i64], takes_advice: bool) {
        values.clone_into(&mut self.chooser.phases.guide);
        (self.takes_advice, self.chooser.is_bold) = (takes_advice, true);
    }

    /// Once it has solved a relaxation: the bounds that hold that where it is, the surest first.
    pub fn roundings(&self) -> &[Atom] {
        self.steering.as_ref().map_or(&[], |steering| &steering.roundings)
    }

    /// How far its relaxation is trusted, from 0 to 1, or 1 with none.
    pub fn trust(&self) -> f64 {
        self.steering.as_ref().map_or(1.0, |steering| steering.trust)
    }

    pub fn bounds(&self, x: Var) -> (i64, i64) {
        self.engine.bounds(x)
    }

    pub fn spend(&mut self, work: usize) {
        self.engine.spend(work);
    }

    /// At the root: a variable that is no part of the solutions.
    pub fn add_var(&mut self, min: i64, max: i64) -> Var {
        self.chooser.vsids.add();
        self.chooser.phases.saved.push(min);
        self.engine.add_var(min, max)
    }

    /// At the root: adds a constraint that makes no variables of its own.
    pub fn post(&mut self, constraint: Arc<dyn Constraint>) {
        self.engine.spend(4 * self.engine.var_count());
        self.engine.post([&constraint]);
    }

    /// Goes back to the root, and makes true an atom that holds in every solution still wanted.
    pub fn assert_fact(&mut self, atom: Atom) {
        self.has_failed &= self.path.is_empty();
        self.backtrack(0);
        self.is_exhausted |= self.engine.assert_fact(atom).is_err();
    }

    /// Starts again, with atoms that are taken for granted. That makes short clauses, which last
    /// until the next call.
    pub fn search_within(&mut self, premises: &[Atom]) {
        // A failure at the root holds under any premises.
        self.is_exhausted &= self.path.is_empty();
        self.has_failed &= self.path.is_empty();
        self.engine.spend(8 * premises.len());
        self.backtrack(0);
        self.engine.forget();
        self.floor = 0;
        self.premises = Some(premises.into());
    }

    /// At the floor of a neighbourhood. Says whether there is more to propagate.
    pub(super) fn take_premises(&mut self) -> bool {
        let Some(premises) = self.premises.as_mut().filter(|_| self.path.len() <= self.floor)
        else {
            return false;
        };
        if self.floor == 1 {
            self.engine.presume();
            return false;
        }
        self.path.push(Choice { is_flipped: true, ..Choice::new(Atom::TRUE, false, 1.0, 0) });
        self.engine.push_level();
        self.is_exhausted = premises.drain(..).any(|atom| self.engine.assume(atom).is_err());
        self.floor = 1;
        true
    }
}
