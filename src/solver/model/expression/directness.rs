//! Which conditions go to the engine as they stand. It prunes all that a table would for them, or
//! nearly, with shorter reasons and less work.

use dashu_base::Abs;
use rustc_hash::FxHashSet;

use super::graph::{Condition, Graph, Operation, Test};
use super::sum::{Sum, Term};
use crate::solver::tuning::Route;

fn is_linear(sum: &Sum) -> bool {
    sum.terms.iter().all(|term| matches!(term.0, Term::Var(_)))
}

fn has_unit_factors(sum: &Sum) -> bool {
    sum.terms.iter().all(|term| term.1.clone().abs().is_one())
}

impl Graph {
    pub(super) fn is_direct(&self, condition: Condition) -> bool {
        match self.test_of(condition) {
            Test::AtMostZero(sum) => is_linear(sum) || self.is_of_properties(sum),
            Test::Zero(sum) => is_linear(sum) || self.is_of_flags(sum, condition),
            Test::In(sum, _) => sum.terms.len() == 1 && is_linear(sum) && has_unit_factors(sum),
            Test::All(_) if !condition.is_negated() => true,
            Test::All(parts) => {
                let is_clause = parts.iter().all(|&part| self.is_atom(part));
                is_clause && self.support_size(condition) > 1 || self.is_switch(parts, condition)
            }
            Test::Same(a, b) => self.is_atom(*a) && self.is_atom(*b),
            Test::Global(_) | Test::WithHelper(..) => true,
        }
    }

    fn is_atom(&self, condition: Condition) -> bool {
        match self.test_of(condition) {
            Test::AtMostZero(sum) | Test::Zero(sum) => sum.terms.len() == 1 && is_linear(sum),
            _ => false,
        }
    }

    fn is_flag(&self, var: u32) -> bool {
        self.model.domains[var as usize].ranges() == [(0, 1)]
    }

    /// Whether a flag turns on a comparison of two other variables, as in `joined -> x = y`.
    fn is_switch(&self, parts: &[Condition], whole: Condition) -> bool {
        let is_flag = |part: Condition| match self.tests[part.index()].support.vars() {
            Some(&[var]) => self.is_atom(part) && self.is_flag(var),
            _ => false,
        };
        let compares_two = |part: Condition| match self.test_of(part) {
            Test::AtMostZero(sum) | Test::Zero(sum) => is_linear(sum) && has_unit_factors(sum),
            _ => false,
        };
        let &[a, b] = parts else { return false };
        let is_switch = self.support_size(whole) == 3
            && (is_flag(a) && compares_two(b) || is_flag(b) && compares_two(a));
        if is_switch {
            self.model.tuning.take(Route::SwitchedComparison);
        }
        is_switch
    }

    /// Whether each term of a sum is 0 or 1, by a variable of its own.
    fn is_of_flags(&self, sum: &Sum, whole: Condition) -> bool {
        let is_flag = |term: &(Term, _)| match term.0 {
            Term::Var(var) => self.is_flag(var),
            Term::Operation(index) => {
                matches!(self.operation_of(index), Operation::Truth(it) if self.is_atom(*it))
            }
        };
        let are_flags = sum.terms.len() > 1
            && self.support_size(whole) == sum.terms.len()
            && sum.terms.iter().all(is_flag);
        if are_flags {
            self.model.tuning.take(Route::FlagEquation);
        }
        are_flags
    }

    /// Whether each term of a sum is looked up from a variable of its own. Presolve can then see the
    /// terms.
    fn is_of_properties(&self, sum: &Sum) -> bool {
        let subject = |term: &(Term, _)| {
            let Term::Operation(index) = term.0 else { return None };
            let is_lookup = match self.operation_of(index) {
                Operation::Truth(condition) => matches!(self.test_of(*condition), Test::In(..)),
                other => matches!(other, Operation::Element(..)),
            };
            match self.operations[index as usize].1.support.vars() {
                Some(&[var]) if is_lookup => Some(var),
                _ => None,
            }
        };
        let subjects: Option<FxHashSet<u32>> = sum.terms.iter().map(subject).collect();
        sum.terms.len() > 1 && subjects.is_some_and(|all| all.len() == sum.terms.len())
    }
}
