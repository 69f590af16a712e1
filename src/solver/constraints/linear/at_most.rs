//! `sum <= total`, with full pruning of bounds. Reasons are built on demand, and cite only as much
//! as is needed to use up the slack.

use std::cmp::Reverse;

use super::row::{Integer, Reduced};
use super::slack::Slack;
use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

/// The hint for "the sum is too large", as opposed to the number of a pruned term.
const OVERFULL: u32 = u32::MAX;

struct AtMost<N> {
    /// The terms that could vary most come first.
    row: Reduced<N>,
    /// How much each term could vary at the start.
    spreads: Vec<N>,
    slack: Option<Slack>,
    /// Whether each coefficient fits in 64 bits.
    has_small_factors: bool,
    /// Scratch space: the terms that have risen, and their least values.
    raised: Vec<(usize, i64)>,
}

pub(super) fn post<N: Integer>(mut row: Reduced<N>, setup: &mut Setup<'_>) {
    let domains = setup.domains();
    let spread =
        |(a, x): &(N, Var)| a.clone() * (N::from(domains.max(*x)) - N::from(domains.min(*x)));
    row.terms.sort_by_cached_key(|term| Reverse(spread(term)));
    let (vars, condition) = (row.vars(), row.condition.var());
    let spreads = row.terms.iter().map(spread).collect();
    let has_small_factors = row.terms.iter().all(|term| term.0 <= i64::MAX.into());
    let slack = Slack::new(&row, setup);
    let is_tracking = slack.is_some();
    let propagator = AtMost { row, spreads, slack, has_small_factors, raised: Vec::new() };
    let added = setup.add(propagator, Wake::Min, &vars).and_on(Wake::Domain, &[condition]);
    if is_tracking {
        added.tracking(&vars);
    }
}

impl<N: Integer> Propagator for AtMost<N> {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Reduced { terms, total, condition } = &self.row;
        let is_required = domains.is_true(*condition);
        if !is_required && domains.is_false(*condition) {
            return Ok(Status::Done);
        }
        let slack = match &mut self.slack {
            Some(kept) => kept.update(domains).into(),
            None => terms
                .iter()
                .fold(total.clone(), |slack, (a, x)| slack - a.clone() * domains.min(*x).into()),
        };
        if slack < 0.into() {
            domains.enforce(!*condition, |why| why.later(OVERFULL))?;
            return Ok(Status::Done);
        } else if !is_required {
            return Ok(Status::Fixpoint);
        }
        let mut index = 0;
        while self.spreads.get(index).is_some_and(|spread| *spread > slack) {
            let (a, x) = &terms[index];
            let min = N::from(domains.min(*x));
            if a.clone() * (N::from(domains.max(*x)) - min.clone()) > slack {
                let room = if *a == 1.into() { slack.clone() } else { slack.clone() / a.clone() };
                domains.set_max(*x, (min + room).to_value(), |why| why.later(index as u32))?;
            }
            index += 1;
        }
        if self.slack.is_some() {
            domains.spend(index);
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let Reduced { terms, total, condition } = &self.row;
        // Suppose that the goal were false. `excess` is how much the sum could then shrink, and
        // still be too large.
        let mut excess = N::from(-1) - total.clone();
        if let Some((a, x)) = terms.get(hint as usize) {
            let bound = goal.upper_bound_of(*x).expect("only upper bounds are set");
            excess = excess + a.clone() * (N::from(bound) + 1.into());
            why.add(*condition);
            if let Ok(total) = total.clone().try_into()
                && self.has_small_factors
            {
                why.comes_of(
                    *condition,
                    terms.iter().map(|(a, x)| (a.clone().to_value(), *x)),
                    total,
                );
            }
        }
        if self.slack.is_some() {
            why.spend(2 * terms.len());
        }
        // Most terms of a long sum are still as they began, and need no second look.
        self.raised.clear();
        for (index, (a, x)) in terms.iter().enumerate().filter(|term| term.0 != hint as usize) {
            let min = why.min(*x);
            excess = excess + a.clone() * min.into();
            if min > why.root_min(*x) {
                self.raised.push((index, min));
            }
        }
        // The term that has risen most takes the slack.
        let mut greatest: Option<(N, &N, Var, i64)> = None;
        for &(index, min) in self.raised.iter().rev() {
            let (a, x) = &terms[index];
            let gain = a.clone() * (N::from(min) - why.root_min(*x).into());
            if gain <= excess {
                excess = excess - gain;
            } else if greatest.as_ref().is_some_and(|it| gain < it.0) {
                why.add(x.at_least(min));
            } else if let Some((_, _, x, min)) = greatest.replace((gain, a, *x, min)) {
                why.add(x.at_least(min));
            }
        }
        if let Some((_, a, x, min)) = greatest {
            why.add(x.at_least((N::from(min) - excess / a.clone()).to_value()));
        }
    }
}
