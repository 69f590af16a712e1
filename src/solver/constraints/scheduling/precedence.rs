//! A flag that, if true, makes one interval end before another starts. The search branches on these
//! flags and learns clauses over them, which is far better than trying start times.

use super::interval::Interval;
use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

struct Precedence {
    flag: Atom,
    earlier: Interval,
    later: Var,
}

fn post(setup: &mut Setup<'_>, flag: Atom, earlier: Interval, later: Interval) {
    if let Some(length) = setup.domains().value(earlier.length)
        && setup.try_precedence(flag, [earlier.start, -later.start], -length)
    {
        return;
    }
    setup
        .add(Precedence { flag, earlier, later: later.start }, Wake::Min, &earlier.vars())
        .and_on(Wake::Max, &[later.start])
        .and_on(Wake::Fixed, &[flag.var()]);
}

/// Requires two boxes, each an interval on every axis, to be apart on some axis or to be empty.
pub(super) fn separate(setup: &mut Setup<'_>, axes: &[(Interval, Interval)]) {
    let mut options: Vec<Atom> =
        axes.iter().flat_map(|(a, b)| [a.length.at_most(0), b.length.at_most(0)]).collect();
    let domains = setup.domains();
    let may_precede = |a: Interval, b: Interval| {
        domains.min(a.start) + domains.min(a.length) <= domains.max(b.start)
    };
    let precedes = |a: Interval, b: Interval| {
        domains.max(a.start) + domains.max(a.length) <= domains.min(b.start)
    };
    if axes.iter().any(|&(a, b)| precedes(a, b) || precedes(b, a)) {
        return;
    }
    let axes = Vec::from_iter(
        axes.iter().copied().filter(|&(a, b)| may_precede(a, b) || may_precede(b, a)),
    );
    if let (&[(a, b)], true) =
        (&axes[..], options.iter().all(|&atom| setup.domains().is_false(atom)))
    {
        let flag = setup.new_var(0, 1).at_most(0);
        post(setup, flag, a, b);
        return post(setup, !flag, b, a);
    }
    for (earlier, later) in axes.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        let flag = setup.new_var(0, 1).at_least(1);
        post(setup, flag, earlier, later);
        options.push(flag);
    }
    setup.clause(options);
}

impl Propagator for Precedence {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Precedence { flag, earlier: Interval { start, length }, later } = *self;
        if domains.is_false(flag) {
            return Ok(Status::Done);
        }
        let (first, least, last) = (domains.min(start), domains.min(length), domains.max(later));
        if domains.is_true(flag) {
            domains.set_min(later, first + least, |why| why.later(0))?;
            domains.set_max(start, last - least, |why| why.later(1))?;
            domains.set_max(length, last - first, |why| {
                why.all([flag, start.at_least(first), later.at_most(last)])
            })?;
        } else if first + least > last {
            domains.enforce(!flag, |why| {
                why.all([
                    start.at_least(first),
                    length.at_least(least),
                    later.at_most(first + least - 1),
                ])
            })?;
            return Ok(Status::Done);
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let Precedence { flag, earlier: Interval { start, length }, later } = *self;
        let least = why.min(length);
        why.all([flag, length.at_least(least)]);
        let bound =
            |atom: Atom, x: Var| atom.upper_bound_of(x).expect("the hint says which bound was set");
        why.comes_of(flag, [(1, start), (1, length), (-1, later)].into_iter(), 0);
        why.add(match hint {
            0 => start.at_least(bound(!goal, later) + 1 - least),
            _ => later.at_most(bound(goal, start) + least),
        });
    }
}
