//! "If the condition holds, `x + y <= total`": the commonest inequality, at the least cost.

use super::row::Reduced;
use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

struct Difference {
    condition: Atom,
    xs: [Var; 2],
    total: i64,
}

/// Posts the inequality if it suits this propagator.
pub(super) fn try_post(row: &Reduced<i64>, setup: &mut Setup<'_>) -> bool {
    let &[(1, x), (1, y)] = &row.terms[..] else { return false };
    let (xs, condition, total) = ([x, y], row.condition, row.total);
    let flag = condition.var();
    let wake = match condition.upper_bound_of(flag) {
        Some(_) => Wake::Max,
        None if (!condition).upper_bound_of(flag).is_some() => Wake::Min,
        None => Wake::Domain,
    };
    setup.add(Difference { condition, xs, total }, Wake::Min, &xs).and_on(wake, &[flag]);
    true
}

impl Propagator for Difference {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Difference { condition, xs: [x, y], total } = *self;
        let (x_min, y_min) = (domains.min(x), domains.min(y));
        if x_min + y_min > total {
            domains.enforce(!condition, |why| {
                why.all([x.at_least(x_min), y.at_least(total + 1 - x_min)])
            })?;
            return Ok(Status::Done);
        } else if domains.is_true(condition) {
            domains.set_max(x, total - y_min, |why| why.later(0))?;
            domains.set_max(y, total - x_min, |why| why.later(1))?;
        } else if domains.is_false(condition) {
            return Ok(Status::Done);
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (own, other) = (self.xs[hint as usize], self.xs[1 - hint as usize]);
        let bound = goal.upper_bound_of(own).expect("only upper bounds are set");
        why.add(self.condition);
        why.in_step(other.at_least(self.total - bound));
    }
}
