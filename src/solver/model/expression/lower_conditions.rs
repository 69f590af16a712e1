//! Turns conditions into the model's constraints.

use std::sync::Arc;

use dashu_base::Abs;

use super::graph::{Condition, Graph, Test, TooWide};
use super::sum::Term;
use crate::report::limits::with_stack;
use crate::solver::constraints::{Clause, Conditional, Negation};
use crate::solver::engine::{Atom, IntSet, Relation, Var};

impl Graph {
    /// Makes a condition hold in every solution.
    pub fn require(&mut self, condition: Condition) -> Result<(), TooWide> {
        self.require_if(Atom::TRUE, condition)
    }

    pub fn restrict(&mut self, x: Var, set: IntSet) {
        // An empty domain would upset the ranges of whatever is compiled next.
        if self.model.domain(x).intersection(&set).is_empty() {
            self.model.post(Clause::new([]))
        } else {
            self.model.restrict(x, &set)
        }
    }

    /// Requires one of the atoms to hold.
    pub fn clause(&mut self, mut atoms: Vec<Atom>) {
        atoms.retain(|&atom| atom != Atom::FALSE);
        match atoms[..] {
            _ if atoms.contains(&Atom::TRUE) => {}
            [atom] => self.restrict(atom.var(), atom.values()),
            _ => self.model.post(Clause::new(atoms)),
        }
    }

    /// The atom that says the same as a condition, if that needs no new variable for it.
    fn known_atom(&mut self, condition: Condition) -> Result<Option<Atom>, TooWide> {
        let atom = match self.test_of(condition) {
            _ if condition.index() == 0 => Some(Atom::TRUE),
            test @ (Test::AtMostZero(sum) | Test::Zero(sum)) if sum.terms.len() == 1 => {
                let (term, is_equation) = (sum.terms[0].0, matches!(test, Test::Zero(_)));
                let Ok(value) = i64::try_from(-&sum.constant) else { return Ok(None) };
                let x = self.term_var(term)?;
                Some(if is_equation { x.equals(value) } else { x.at_most(value) })
            }
            _ => self.lowered.atoms.get(&condition.index()).copied(),
        };
        Ok(atom.map(|atom| if condition.is_negated() { !atom } else { atom }))
    }

    /// An atom that holds exactly when the condition does.
    pub(super) fn atom(&mut self, condition: Condition) -> Result<Atom, TooWide> {
        if let Some(atom) = self.known_atom(condition)? {
            return Ok(atom);
        }
        let atom = self.model.result(0..=1).at_least(1);
        self.equate(condition, atom)?;
        Ok(atom)
    }

    /// Makes `atom` hold exactly when the condition does.
    pub fn equate(&mut self, condition: Condition, atom: Atom) -> Result<(), TooWide> {
        let (condition, atom) =
            if condition.is_negated() { (!condition, !atom) } else { (condition, atom) };
        if let Test::All(parts) = self.test_of(condition) {
            // Both directions then share the parts' atoms.
            for part in parts.clone() {
                with_stack(|| self.atom(part))?;
            }
        }
        self.require_if(atom, condition)?;
        self.require_if(!atom, !condition)?;
        self.lowered.atoms.entry(condition.index()).or_insert(atom);
        Ok(())
    }

    pub(super) fn support_size(&self, condition: Condition) -> usize {
        self.tests[condition.index()].support.vars().map_or(usize::MAX, <[u32]>::len)
    }

    pub fn require_if(&mut self, guard: Atom, condition: Condition) -> Result<(), TooWide> {
        let is_root = guard == Atom::TRUE;
        if condition == Condition::TRUE || !self.lowered.required.insert((condition, guard)) {
            return Ok(());
        }
        let may_tabulate = is_root && !self.is_direct(condition);
        if may_tabulate && self.tabulate_condition(condition).is_some()
            || is_root && self.define_in_place(condition)?
        {
            return Ok(());
        } else if let Some(atom) = self.known_atom(condition)? {
            self.clause(vec![!guard, atom]);
            return Ok(());
        }
        let test = self.test_of(condition).clone();
        with_stack(|| self.require_test(guard, test, !condition.is_negated()))
    }

    /// Makes a test come out as `holds` wherever `guard` is true. The test need not be a node.
    pub fn require_test(&mut self, guard: Atom, test: Test, holds: bool) -> Result<(), TooWide> {
        let is_root = guard == Atom::TRUE;
        match test {
            _ if guard == Atom::FALSE => {}
            Test::AtMostZero(sum) => {
                let linear = self.linear(
                    &if holds { sum } else { sum.negated().shifted(1) },
                    Relation::AtMost,
                )?;
                self.model.post(linear.only_if(guard));
            }
            Test::Zero(sum) => {
                let linear =
                    self.linear(&sum, if holds { Relation::Equal } else { Relation::NotEqual })?;
                self.model.post(linear.only_if(guard));
            }
            Test::In(sum, set) => {
                let x = self.var(&sum)?;
                self.require_member(guard, x, &if holds { set } else { set.complement() });
            }
            Test::All(mut parts) if holds => {
                // What narrows a single domain comes first, and may simplify the rest.
                parts.sort_by_cached_key(|&part| self.support_size(part) > 1);
                parts.into_iter().try_for_each(|part| self.require_if(guard, part))?;
            }
            Test::All(parts) => self.require_one_false(guard, parts)?,
            Test::Same(a, b) => {
                let (a, b) = if self.known_atom(b)?.is_some() { (b, a) } else { (a, b) };
                let (atom, b) = (self.atom(a)?, if holds { b } else { !b });
                if is_root {
                    return self.equate(b, atom);
                }
                let other = self.atom(b)?;
                self.clause(vec![!guard, !atom, other]);
                self.clause(vec![!guard, atom, !other]);
            }
            Test::Global(index) => {
                let mut constraint = self.globals[index].clone();
                if !holds {
                    constraint = Arc::new(Negation(constraint));
                }
                if !is_root {
                    constraint = Arc::new(Conditional(guard, constraint));
                }
                self.model.constraints.push(constraint);
            }
            Test::WithHelper(inner, _) => {
                self.require_if(guard, if holds { inner } else { !inner })?
            }
        }
        Ok(())
    }

    fn require_one_false(&mut self, guard: Atom, parts: Vec<Condition>) -> Result<(), TooWide> {
        if let (Atom::TRUE, &[a, b]) = (guard, &parts[..]) {
            // An implication needs no variable for its consequence.
            let is_global = matches!(self.test_of(a), Test::Global(_));
            let (a, b) = if is_global || self.known_atom(b)?.is_some() { (b, a) } else { (a, b) };
            let premise = self.atom(a)?;
            return self.require_if(premise, !b);
        }
        let atoms = parts
            .into_iter()
            .map(|part| self.atom(!part))
            .chain([Ok(!guard)])
            .collect::<Result<_, _>>()?;
        self.clause(atoms);
        Ok(())
    }

    fn require_member(&mut self, guard: Atom, x: Var, set: &IntSet) {
        let set = set.intersection(&self.model.domain(x));
        let Some((min, max)) = set.bounds() else { return self.clause(vec![!guard]) };
        if guard == Atom::TRUE {
            return self.restrict(x, set);
        } else if set.len() <= self.model.tuning.max_spelt {
            self.clause(set.iter().map(|value| x.equals(value)).chain([!guard]).collect());
        }
        self.clause(vec![!guard, x.at_least(min)]);
        self.clause(vec![!guard, x.at_most(max)]);
        for (low, high) in set.gaps() {
            if u128::from(high.abs_diff(low)) < self.model.tuning.max_spelt {
                (low..=high).for_each(|value| self.clause(vec![!guard, x.differs(value)]))
            } else {
                self.clause(vec![!guard, x.at_most(low - 1), x.at_least(high + 1)])
            }
        }
    }

    /// For `z = x * y` and the like, makes `z` the operation's variable, and says whether it did.
    fn define_in_place(&mut self, condition: Condition) -> Result<bool, TooWide> {
        let Test::Zero(sum) = self.test_of(condition) else { return Ok(false) };
        let Some(&(Term::Operation(index), ref sign)) = sum.terms.last() else { return Ok(false) };
        let is_new = !self.lowered.operations.contains_key(&index);
        let mut rest = sum.clone().scaled(&-sign);
        rest.terms.pop();
        if condition.is_negated() || !is_new || !sign.clone().abs().is_one() || rest.terms.len() > 1
        {
            return Ok(false);
        }
        let Some(result) = self.view(&rest)? else { return Ok(false) };
        self.define(index, result)?;
        Ok(true)
    }
}
