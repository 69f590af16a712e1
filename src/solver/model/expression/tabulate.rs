//! Turns a nonlinear expression over a few small variables into a table, which prunes every value
//! that it can and needs no variables for the expression's parts.

use super::evaluate::Evaluator;
use super::graph::{Condition, Graph, Operation, Support};
use super::sum::Term;
use crate::solver::constraints::{Clause, Table};
use crate::solver::engine::{Assignment, IntSet, Var};

type Rows<T> = Vec<(Vec<i64>, T)>;

impl Graph {
    /// The variables of `support`, and each assignment of them with what `read` makes of it.
    fn rows<T>(
        &mut self,
        support: &Support,
        read: impl Fn(&mut Evaluator<'_>) -> T,
    ) -> Option<(Vec<Var>, Rows<T>)> {
        let vars: Vec<Var> = support.vars()?.iter().map(|&var| Var::new(var as usize)).collect();
        let count = vars
            .iter()
            .fold(1, |count: u128, x| count.saturating_mul(self.model.domains[x.index()].len()));
        // Small tables always pay, however many there are.
        if count == 0
            || count > self.model.tuning.max_table_rows
            || (count > 16 && self.lowered.tabulated > self.model.tuning.max_table_steps)
        {
            return None;
        }
        let domains: Vec<Vec<i64>> =
            vars.iter().map(|x| self.model.domains[x.index()].iter().collect()).collect();
        let mut values = Assignment::new(std::mem::take(&mut self.lowered.scratch));
        values.plain.resize(self.model.domains.len(), 0);
        let mut rows = Vec::new();
        for mut number in 0..count as usize {
            for (x, domain) in vars.iter().zip(&domains) {
                values.plain[x.index()] = domain[number % domain.len()];
                number /= domain.len();
            }
            let mut evaluator = Evaluator::new(self, &values);
            rows.push((values.values(&vars), read(&mut evaluator)));
            self.lowered.tabulated += evaluator.steps;
        }
        self.lowered.scratch = values.plain;
        Some((vars, rows))
    }

    /// Requires a condition by a table, if it is small enough.
    pub(super) fn tabulate_condition(&mut self, condition: Condition) -> Option<()> {
        let support = self.tests[condition.index()].support;
        let (vars, rows) = self.rows(&support, |evaluator| evaluator.holds(condition))?;
        let (allowed, forbidden): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.1);
        if let [x] = vars[..] {
            self.restrict(x, allowed.iter().map(|row| row.0[0]).collect());
        } else if forbidden.len() <= self.model.tuning.max_forbidden {
            for (row, _) in forbidden {
                self.model
                    .post(Clause::new(vars.iter().zip(row).map(|(x, value)| x.differs(value))));
            }
        } else {
            self.model.post(Table::unchecked(vars, allowed.into_iter().map(|row| row.0).collect()));
        }
        Some(())
    }

    /// Makes a variable for an operation by a table, if it is small enough.
    pub(super) fn tabulate_operation(&mut self, index: u32) -> Option<Var> {
        let support = self.operations[index as usize].1.support;
        let ((low, high), operation) =
            (&self.operations[index as usize].0, self.operation_of(index));
        // Values that lie far apart are better served by bounds, if the operation has good ones.
        let is_scattered = high - low > self.model.tuning.max_table_rows.into()
            && !matches!(operation, Operation::Element(..));
        // A long list of constants has a propagator of its own, which takes far less memory.
        let is_lookup = matches!(operation, Operation::Element(index, items)
            if items.len() > self.model.tuning.max_listed_items
                && matches!(index.terms[..], [(Term::Var(_), _)])
                && items.iter().all(|item| item.terms.is_empty()));
        support.vars().filter(|vars| vars.len() <= 2 && !is_scattered && !is_lookup)?;
        let (mut vars, rows) =
            self.rows(&support, |evaluator| i64::try_from(evaluator.operation(index)).ok())?;
        let rows = rows
            .into_iter()
            .map(|(row, result)| Some([row, vec![result?]].concat()))
            .collect::<Option<Vec<_>>>()?;
        let result = self.model.result(rows.iter().map(|row| row[vars.len()]).collect::<IntSet>());
        vars.push(result);
        self.model.post(Table::unchecked(vars, rows));
        Some(result)
    }
}
