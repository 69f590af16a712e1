//! Builds conditions in a normal form, so that equal ones are shared and plain ones fold away.

use std::sync::Arc;

use dashu_int::IBig;

use super::graph::{Condition, Graph, Operation, Test};
use super::sum::{Sum, Term, floor_div_mod};
use crate::report::Span;
use crate::solver::engine::{Assignment, Atom, Constraint, IntSet};

impl Graph {
    /// `sum <= 0`.
    pub fn at_most_zero(&mut self, sum: Sum) -> Condition {
        let sum = self.with_same_sign(sum);
        self.is_at_most_zero(sum)
    }

    fn is_at_most_zero(&mut self, mut sum: Sum) -> Condition {
        let (low, high) = self.range(&sum);
        if high <= IBig::ZERO || low > IBig::ZERO {
            return Condition::constant(high <= IBig::ZERO);
        } else if sum.terms[0].1 < IBig::ZERO {
            return !self.is_at_most_zero(sum.negated().shifted(1));
        }
        let factor = sum.extract_factor();
        if !factor.is_one() {
            sum.constant = -floor_div_mod(&-&sum.constant, &factor).0;
        }
        match self.sole_operation(&sum) {
            Some(Operation::Truth(condition)) => !*condition,
            Some(Operation::Max(items)) => {
                let parts = items
                    .clone()
                    .into_iter()
                    .map(|item| self.is_at_most_zero(item.shifted(sum.constant.clone())))
                    .collect();
                self.all(parts)
            }
            _ => self.test(Test::AtMostZero(sum)),
        }
    }

    /// That a variable of 0 and 1 is 1.
    pub fn flag(&mut self, var: u32) -> Condition {
        let at = var as usize;
        if self.flags.len() <= at {
            self.flags.resize(at + 1, Condition::TRUE);
        }
        if self.flags[at] == Condition::TRUE || self.model.domains[at].ranges() != [(0, 1)] {
            self.flags[at] = !self.at_most_zero(Sum::of(Term::Var(var)));
        }
        self.flags[at]
    }

    /// The operation in a sum that is one operation and a constant.
    fn sole_operation(&self, sum: &Sum) -> Option<&Operation> {
        let [(Term::Operation(index), _)] = sum.terms[..] else { return None };
        (self.operations[index as usize].1.depth <= self.model.tuning.max_opened_depth)
            .then(|| self.operation_of(index))
    }

    pub fn is_zero(&mut self, sum: Sum) -> Condition {
        let sum = self.with_same_sign(sum);
        self.equals_zero(sum)
    }

    fn equals_zero(&mut self, mut sum: Sum) -> Condition {
        let factor = sum.extract_factor();
        if !factor.is_one() {
            if !(&sum.constant % &factor).is_zero() {
                return Condition::FALSE;
            }
            sum.constant /= factor;
        }
        let (low, high) = self.range(&sum);
        if low > IBig::ZERO || high < IBig::ZERO || low == high {
            return Condition::constant(low.is_zero() && high.is_zero());
        } else if &high - &low == IBig::ONE {
            return self.is_at_most_zero(if low.is_zero() { sum } else { sum.negated() });
        }
        // `abs(a) = c` is `a = c or a = -c`, so `abs(a) != c` is two plain disequalities.
        if let Some(Operation::Max(items)) = self.sole_operation(&sum)
            && matches!(&items[..], [a, b] if *a == b.clone().negated())
        {
            let parts = items
                .clone()
                .into_iter()
                .map(|item| self.equals_zero(item.shifted(sum.constant.clone())))
                .collect();
            return self.any(parts);
        }
        self.test(Test::Zero(sum))
    }

    pub fn is_in(&mut self, sum: Sum, set: &IntSet) -> Condition {
        let (low, high) = self.range(&sum);
        let (Ok(min), Ok(max)) = (i64::try_from(&low), i64::try_from(&high)) else {
            let parts =
                set.ranges().iter().map(|&(min, max)| self.is_between(&sum, min, max)).collect();
            return self.any(parts);
        };
        let set = set.intersection(&(min..=max).into());
        match *set.ranges() {
            [] => Condition::FALSE,
            [(first, last)]
                if first == min || last == max || first == last || sum.terms.len() > 1 =>
            {
                self.is_between(&sum, first, last)
            }
            _ => self.test(Test::In(sum, set)),
        }
    }

    pub fn condition_of(&mut self, atom: Atom) -> Condition {
        if (!atom).is_equation() {
            !self.condition_of(!atom)
        } else {
            self.is_in(Sum::of_view(atom.var()), &atom.values())
        }
    }

    fn is_between(&mut self, sum: &Sum, min: i64, max: i64) -> Condition {
        let above_max = sum.clone().shifted(-IBig::from(max));
        if min == max {
            return self.is_zero(above_max);
        }
        let parts = vec![
            self.at_most_zero(above_max),
            self.at_most_zero(sum.clone().negated().shifted(min)),
        ];
        self.all(parts)
    }

    pub fn all(&mut self, parts: Vec<Condition>) -> Condition {
        let mut flat = Vec::with_capacity(parts.len());
        for part in parts {
            match self.test_of(part) {
                Test::All(inner)
                    if !part.is_negated() && inner.len() <= self.model.tuning.max_merged =>
                {
                    flat.extend(inner)
                }
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        match flat[..] {
            [Condition::FALSE, ..] => Condition::FALSE,
            [only] => only,
            _ if flat.windows(2).any(|pair| pair[0] == !pair[1]) => Condition::FALSE,
            _ => self.test(Test::All(flat)),
        }
    }

    pub fn any(&mut self, parts: Vec<Condition>) -> Condition {
        !self.all(parts.into_iter().map(|part| !part).collect())
    }

    pub fn both(&mut self, a: Condition, b: Condition) -> Condition {
        match (a, b) {
            (Condition::TRUE, other) | (other, Condition::TRUE) => other,
            _ => self.all(vec![a, b]),
        }
    }

    pub fn implies(&mut self, a: Condition, b: Condition) -> Condition {
        !self.both(a, !b)
    }

    /// Whether `b` plainly holds wherever `a` does, as for two bounds of one sum.
    pub fn entails(&self, a: Condition, b: Condition) -> bool {
        match (self.test_of(a), self.test_of(b)) {
            _ if a == b || a == Condition::FALSE || b == Condition::TRUE => true,
            (Test::AtMostZero(p), Test::AtMostZero(q))
                if p.terms == q.terms && a.is_negated() == b.is_negated() =>
            {
                (p.constant >= q.constant) != a.is_negated()
            }
            _ => false,
        }
    }

    /// Both hold, or neither.
    pub fn same(&mut self, a: Condition, b: Condition) -> Condition {
        let (a, b) = (a.min(b), a.max(b));
        if a.is_negated() {
            !self.same(!a, b)
        } else if b.is_negated() {
            !self.same(a, !b)
        } else if a == Condition::TRUE {
            b
        } else if a == b {
            Condition::TRUE
        } else {
            self.test(Test::Same(a, b))
        }
    }

    /// A constraint over variables that the model has.
    pub fn global(&mut self, constraint: Arc<dyn Constraint>) -> Condition {
        if constraint.scope().iter().all(|x| x.index() == 0) {
            return Condition::constant(constraint.holds(&Assignment::new(vec![0])));
        }
        self.globals.push(constraint);
        self.test(Test::Global(self.globals.len() - 1))
    }

    /// Marks a condition as one whose helper is declared at `span`.
    pub fn with_helper(&mut self, condition: Condition, span: Span) -> Condition {
        self.test(Test::WithHelper(condition, span))
    }

    /// A helper that is declared within a condition, which must therefore not be negated.
    pub fn helper_in(&self, condition: Condition) -> Option<Span> {
        self.tests[condition.index()].helper
    }
}
