//! "If the condition holds, `x = y`", over a small domain. Beyond what bounds do, it passes holes
//! on, and makes the condition false as soon as the two have no value in common.

use super::row::Reduced;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake};

struct EqualIf {
    condition: Atom,
    x: Var,
    y: Var,
    /// Both lie within 64 values from here.
    from: i64,
}

/// Posts the equation if it suits this propagator.
pub(super) fn try_post(row: &Reduced<i64>, setup: &mut Setup<'_>) -> bool {
    let (&[(1, x), (1, other)], condition) = (&row.terms[..], row.condition) else { return false };
    let (domains, y) = (setup.domains(), -other + row.total);
    let from = domains.min(x).min(domains.min(y));
    let suits = domains.max(x).max(domains.max(y)) - from < 64 && !domains.is_true(condition);
    if suits {
        setup.add(EqualIf { condition, x, y, from }, Wake::Domain, &[x, y, condition.var()]);
    }
    suits
}

impl Propagator for EqualIf {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let EqualIf { condition, x, y, from } = *self;
        if domains.is_false(condition) {
            return Ok(Status::Done);
        } else if domains.window(x, from) & domains.window(y, from) == 0 {
            domains.enforce(!condition, |why| why.later(0))?;
            return Ok(Status::Done);
        } else if !domains.is_true(condition) {
            return Ok(Status::Fixpoint);
        }
        for (x, y) in [(x, y), (y, x)] {
            let (min, max) = (domains.min(y), domains.max(y));
            if min == max {
                domains.fix(x, min, |why| why.all([condition, y.equals(min)]))?;
                return Ok(Status::Done);
            }
            domains.set_min(x, min, |why| why.all([condition, y.at_least(min)]))?;
            domains.set_max(x, max, |why| why.all([condition, y.at_most(max)]))?;
            let gone = !domains.window(y, from);
            domains.remove_window(x, from, gone, |why, value| {
                why.all([condition, y.differs(value)])
            })?;
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&mut self, _: u32, _: Atom, why: &mut crate::solver::engine::Why<'_>) {
        let EqualIf { x, y, from, .. } = *self;
        for (x, y) in [(x, y), (y, x)] {
            let max = why.max(x);
            if why.is_true(x.equals(max)) {
                return why.all([x.equals(max), y.differs(max)]);
            } else if max < why.min(y) {
                return why.all([x.at_most(max), !y.at_most(max)]);
            }
        }
        let (min, max) = (why.min(x).max(why.min(y)), why.max(x).min(why.max(y)));
        why.add(if why.min(x) == min { x } else { y }.at_least(min));
        why.add(if why.max(x) == max { x } else { y }.at_most(max));
        for value in Ones(crate::solver::engine::bits::span(min - from, max - from))
            .map(|bit| from + bit as i64)
        {
            why.add(if why.contains(x, value) { y } else { x }.differs(value));
        }
    }
}
