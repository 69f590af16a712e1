//! The values of nodes under an assignment.

use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::graph::{Condition, Graph, Operation, Test};
use super::sum::{Sum, Term, digit_of, floor_div_mod};
use crate::report::limits::with_stack;
use crate::solver::engine::{Assignment, IntSet};

/// Nodes shallower than this are cheaper to work out again than to remember.
const REMEMBERED_DEPTH: u32 = 4;

pub(crate) struct Evaluator<'a> {
    graph: &'a Graph,
    values: &'a Assignment,
    operations: FxHashMap<u32, IBig>,
    tests: FxHashMap<usize, bool>,
    /// How many terms and conditions it has looked at.
    pub steps: u64,
}

impl Graph {
    /// If a condition is about one variable alone: that, and those of its values that satisfy it.
    /// `None` too if it has more than `most` values.
    pub fn values_allowed(&self, condition: Condition, most: u128) -> Option<(usize, IntSet)> {
        let &[var] = self.tests[condition.index()].support.vars()? else { return None };
        let (var, domain) = (var as usize, &self.model.domains[var as usize]);
        let mut values = (domain.len() <= most).then(|| Assignment::new(vec![0; var + 1]))?;
        let holds = |&value: &i64| {
            values.plain[var] = value;
            Evaluator::new(self, &values).holds(condition)
        };
        Some((var, domain.iter().filter(holds).collect()))
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(graph: &'a Graph, values: &'a Assignment) -> Evaluator<'a> {
        Evaluator {
            graph,
            values,
            operations: FxHashMap::default(),
            tests: FxHashMap::default(),
            steps: 0,
        }
    }

    pub fn sum(&mut self, sum: &Sum) -> IBig {
        self.steps += 1 + sum.terms.len() as u64;
        sum.terms.iter().fold(sum.constant.clone(), |total, (term, coefficient)| match *term {
            Term::Var(var) => total + coefficient * self.values.plain[var as usize],
            Term::Operation(index) => total + coefficient * self.operation(index),
        })
    }

    pub(super) fn operation(&mut self, index: u32) -> IBig {
        if self.graph.operations[index as usize].1.depth < REMEMBERED_DEPTH {
            return self.work_out(index);
        } else if let Some(value) = self.operations.get(&index) {
            return value.clone();
        }
        let value = with_stack(|| self.work_out(index));
        self.operations.insert(index, value.clone());
        value
    }

    fn work_out(&mut self, index: u32) -> IBig {
        match self.graph.operation_of(index) {
            Operation::Truth(condition) => u8::from(self.holds(*condition)).into(),
            Operation::Product(a, b) => self.sum(a) * self.sum(b),
            Operation::Max(items) => {
                items.iter().map(|item| self.sum(item)).max().unwrap_or_default()
            }
            Operation::Quotient(a, b) => floor_div_mod(&self.sum(a), &self.sum(b)).0,
            Operation::Remainder(a, b) => floor_div_mod(&self.sum(a), &self.sum(b)).1,
            Operation::Element(at, items) => {
                let item = usize::try_from(self.sum(at)).ok().and_then(|at| items.get(at));
                self.sum(item.unwrap_or(&items[0]))
            }
            Operation::Apply(function, arguments) => {
                let value =
                    |sum: &Sum| self.sum(sum).try_into().expect("`apply` checked its range");
                let values = Vec::from_iter(arguments.iter().map(value));
                self.graph.functions[*function](&values).into()
            }
            Operation::Numeric(function, arguments) => {
                function.value(&Vec::from_iter(arguments.iter().map(|sum| self.sum(sum))))
            }
            Operation::Digit { sum, base, place } => digit_of(&self.sum(sum), *base, *place),
        }
    }

    pub fn holds(&mut self, condition: Condition) -> bool {
        self.steps += 1;
        let holds = match self.tests.get(&condition.index()) {
            Some(&holds) => holds,
            None if self.graph.tests[condition.index()].depth < REMEMBERED_DEPTH => {
                self.passes(condition)
            }
            None => {
                let holds = with_stack(|| self.passes(condition));
                self.tests.insert(condition.index(), holds);
                holds
            }
        };
        holds != condition.is_negated()
    }

    /// Whether the condition's test passes, negated or not.
    fn passes(&mut self, condition: Condition) -> bool {
        match self.graph.test_of(condition) {
            Test::AtMostZero(sum) => self.sum(sum) <= IBig::ZERO,
            Test::Zero(sum) => self.sum(sum).is_zero(),
            Test::In(sum, set) => {
                i64::try_from(self.sum(sum)).is_ok_and(|value| set.contains(value))
            }
            Test::All(parts) => parts.iter().all(|&part| self.holds(part)),
            Test::Same(a, b) => self.holds(*a) == self.holds(*b),
            Test::Global(index) => self.graph.globals[*index].holds(self.values),
            Test::WithHelper(inner, _) => self.holds(*inner),
        }
    }
}
