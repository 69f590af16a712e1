//! The slack of a long sum: how far its least value is below its total. It is kept on the trail, so
//! that a run looks only at the terms that have changed.

use super::row::{Integer, Reduced};
use crate::solver::engine::{Cell, Domains, Setup, Var};

/// A shorter sum is added up afresh in less time.
const LEAST_TERMS: usize = 48;

struct Term {
    factor: i64,
    x: Var,
    /// The least value of `x` that the slack allows for.
    min: Cell,
}

pub(super) struct Slack {
    slack: Cell,
    terms: Vec<Term>,
    changed: Vec<usize>,
}

impl Slack {
    /// For a propagator that tracks the row's variables. `None` if the row is short, or its numbers large.
    pub fn new<N: Integer>(row: &Reduced<N>, setup: &mut Setup<'_>) -> Option<Slack> {
        if row.terms.len() < setup.threshold(LEAST_TERMS) || !N::IS_WORD {
            return None;
        }
        let (mut slack, mut terms) = (row.total.clone().to_value(), Vec::new());
        for (factor, x) in &row.terms {
            let (factor, min) = (factor.clone().to_value(), setup.domains().min(*x));
            slack -= factor * min;
            terms.push(Term { factor, x: *x, min: setup.new_cell(min as u64) });
        }
        Some(Slack { slack: setup.new_cell(slack as u64), terms, changed: Vec::new() })
    }

    #[inline]
    pub fn update(&mut self, domains: &mut Domains) -> i64 {
        let mut slack = domains.get(self.slack) as i64;
        domains.take_changes(&mut self.changed);
        for &place in &self.changed {
            let term = &self.terms[place];
            let min = domains.min(term.x);
            slack -= term.factor * (min - domains.get(term.min) as i64);
            domains.set(term.min, min as u64);
        }
        domains.set(self.slack, slack as u64);
        slack
    }
}
