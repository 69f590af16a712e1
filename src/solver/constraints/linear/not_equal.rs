//! `sum != total`: removes one value from the last variable that is not fixed.

use super::row::{Integer, Reduced};
use crate::solver::engine::{Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

struct NotEqual<N>(Reduced<N>);

pub(super) fn post<N: Integer>(row: Reduced<N>, setup: &mut Setup<'_>) {
    if let ([(a, x), (b, y)], Ok(total)) = (&row.terms[..], row.total.clone().try_into())
        && a == b
        && setup.domains().is_true(row.condition)
        && [*x, *y].iter().all(|&z| setup.domains().min(z).abs_diff(0) < 1 << 60)
        && i64::abs_diff(total, 0) < 1 << 60
        && setup.try_differ(&[*x, -*y + total])
    {
        return;
    }
    let (vars, condition) = (row.vars(), row.condition.var());
    setup.add(NotEqual(row), Wake::Fixed, &vars).and_on(Wake::Domain, &[condition]);
}

impl<N: Integer> Propagator for NotEqual<N> {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Reduced { terms, total, condition } = &self.0;
        let (mut rest, mut open) = (total.clone(), None);
        for term @ (a, x) in terms {
            match domains.value(*x) {
                Some(value) => rest = rest - a.clone() * value.into(),
                None if open.replace(term).is_some() => return Ok(Status::Fixpoint),
                None => {}
            }
        }
        let cite_fixed = |why: &mut Why<'_>, except: Option<Var>| {
            terms.iter().filter(|term| Some(term.1) != except).for_each(|term| why.bounds(term.1));
        };
        match open {
            None if rest == 0.into() => {
                domains.enforce(!*condition, |why| cite_fixed(why, None))?
            }
            None => {}
            Some(_) if !domains.is_true(*condition) => return Ok(Status::Fixpoint),
            Some((a, x)) => {
                let quotient = rest.clone() / a.clone();
                if let (true, Ok(value)) =
                    (quotient.clone() * a.clone() == rest, quotient.try_into())
                {
                    domains.remove(*x, value, |why| {
                        cite_fixed(why, Some(*x));
                        why.add(*condition);
                    })?;
                }
            }
        }
        Ok(Status::Done)
    }
}
