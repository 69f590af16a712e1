//! The propagator of a constraint that has only a `holds` predicate.

use std::cell::RefCell;

use super::assignment::Assignment;
use super::domains::{Conflict, Domains};
use super::propagator::{Priority, Propagator, Status};
use super::var::Var;
use super::why::Why;

thread_local! {
    /// An assignment is as long as the model, so all filters on a thread share one.
    static SCRATCH: RefCell<Assignment> = const { RefCell::new(Assignment::new(Vec::new())) };
}

pub(super) struct Filter<F> {
    holds: F,
    /// The distinct plain variables of the scope, in ascending order.
    vars: Vec<Var>,
    rejected: Vec<i64>,
}

impl<F> Filter<F> {
    pub fn new(holds: F, scope: &[Var]) -> Filter<F> {
        let mut vars: Vec<Var> = scope.iter().map(|x| Var::new(x.index())).collect();
        vars.push(Var::new(0));
        vars.sort_unstable();
        vars.dedup();
        Filter { holds, vars, rejected: Vec::new() }
    }
}

impl<F: Fn(&Assignment) -> bool + Send + 'static> Propagator for Filter<F> {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let mut open = self.vars.iter().filter(|&&x| !domains.is_fixed(x));
        let last = *open.next().unwrap_or(&self.vars[0]);
        if open.next().is_some() || domains.size(last) > domains.store.tuning.max_filtered {
            return Ok(Status::Fixpoint);
        }
        self.rejected.clear();
        // Taken out rather than borrowed, in case `holds` runs a solver of its own.
        let mut values = SCRATCH.replace(Assignment::new(Vec::new()));
        let length = self.vars[self.vars.len() - 1].index() + 1;
        values.plain.resize(length.max(values.plain.len()), 0);
        for &x in &self.vars {
            values.plain[x.index()] = domains.min(x);
        }
        for value in domains.values(last) {
            values.plain[last.index()] = value;
            if !(self.holds)(&values) {
                self.rejected.push(value);
            }
        }
        SCRATCH.set(values);
        domains.spend(4 * self.vars.len() * domains.size(last) as usize);
        let others = |why: &mut Why<'_>| {
            self.vars.iter().filter(|&&x| x != last).for_each(|&x| why.bounds(x));
        };
        for &value in &self.rejected {
            domains.remove(last, value, others)?;
        }
        Ok(Status::Done)
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}
