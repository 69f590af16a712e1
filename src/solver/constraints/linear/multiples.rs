//! In an equation, each term must leave a multiple of the others' greatest common divisor. This moves
//! each bound to the next value that does. With two variables open, that is the next solution, which
//! bounds alone would reach a step at a time.

use super::row::Reduced;
use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

/// Bounds cross a narrower domain soon enough.
const MIN_WIDTH: usize = 256;
/// The divisor of more terms is nearly always 1.
const MAX_TERMS: usize = 16;

struct Multiples(Reduced<i128>);

/// Posts it beside the equation's other propagators, if two wide variables have coefficients above 1.
pub(super) fn post(row: &Reduced<i128>, setup: &mut Setup<'_>) {
    let (domains, least) = (setup.domains(), setup.threshold(MIN_WIDTH) as u64);
    let is_wide = |x: Var| domains.max(x).abs_diff(domains.min(x)) >= least;
    if row.terms.len() <= MAX_TERMS
        && row.terms.iter().all(|term| term.0 <= i64::MAX.into())
        && row.terms.iter().filter(|&&(a, x)| a > 1 && is_wide(x)).count() > 1
    {
        let (vars, condition) = (row.vars(), row.condition.var());
        setup.add(Multiples(row.clone()), Wake::Bounds, &vars).and_on(Wake::Domain, &[condition]);
    }
}

/// The greatest common divisor, and the multiple of `a` that comes to it modulo `b`.
fn euclid(a: i128, b: i128) -> (i128, i128) {
    let (mut remainders, mut multiples) = ((a, b), (1, 0));
    while remainders.1 != 0 {
        let quotient = remainders.0 / remainders.1;
        remainders = (remainders.1, remainders.0 - quotient * remainders.1);
        multiples = (multiples.1, multiples.0 - quotient * multiples.1);
    }
    (remainders.0, multiples.0)
}

impl Propagator for Multiples {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Reduced { terms, total, condition } = &self.0;
        let (fixed, open): (Vec<_>, Vec<_>) =
            terms.iter().partition(|term| domains.is_fixed(term.1));
        let rest =
            total - fixed.iter().map(|&&(a, x)| a * i128::from(domains.min(x))).sum::<i128>();
        let cite_fixed = |why: &mut Why<'_>| fixed.iter().for_each(|term| why.bounds(term.1));
        domains.spend(20 * open.len());
        for &&(a, x) in &open {
            let others = open.iter().filter(|term| term.1 != x);
            let divisor =
                others.fold(0, |all, term| if all == 1 { 1 } else { euclid(all, term.0).0 });
            let (common, inverse) = euclid(a, divisor);
            if rest % common != 0 {
                domains.enforce(!*condition, cite_fixed)?;
                return Ok(Status::Done);
            } else if divisor <= common || !domains.is_true(*condition) {
                continue;
            }
            let step = divisor / common;
            let residue = (rest / common % step * inverse).rem_euclid(step);
            for (x, residue) in [(x, residue), (x.mirrored(), -1 - residue)] {
                let min = domains.min(x);
                let next = i128::from(min) + (residue - i128::from(min)).rem_euclid(step);
                let atom = i64::try_from(next).map_or(Atom::FALSE, |next| x.at_least(next));
                domains.enforce(atom, |why| {
                    cite_fixed(why);
                    why.all([*condition, x.at_least(min)]);
                })?;
            }
        }
        Ok(Status::Again)
    }
}
