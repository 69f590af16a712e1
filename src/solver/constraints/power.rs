//! `base ^ exponent = result`. The result follows once the other two are fixed, and a base of at
//! least 1 passes on its bounds.

use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Fingerprint, Propagator, Setup, Status, Var, Wake,
};

/// A negative exponent gives the reciprocal, rounded toward zero.
#[derive(Clone, Debug)]
pub(crate) struct Power([Var; 3]);

impl Power {
    pub fn new(base: Var, exponent: Var, result: Var) -> Power {
        Power([base, exponent, result])
    }
}

/// `None` if it is undefined, or past 64 bits.
fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (_, 0) => Some(1),
        (0, _) => (exponent > 0).then_some(0),
        (1 | -1, _) => Some(if exponent % 2 == 0 { 1 } else { base }),
        (_, ..0) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

impl Constraint for Power {
    fn scope(&self) -> Vec<Var> {
        self.0.into()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let [base, exponent, result] = self.0.map(|x| values.value(x));
        power(base, exponent) == Some(result)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(self.clone(), Wake::Bounds, &self.0);
        setup.filter_with_holds();
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("power");
    }
}

impl Propagator for Power {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let [x, y, z] = self.0;
        let (least, most) = ([x, y].map(|x| domains.min(x)), [x, y].map(|x| domains.max(x)));
        if least == most || (least[0] >= 1 && least[1] >= 0) {
            let cite = |why: &mut crate::solver::engine::Why<'_>| {
                [x, y].into_iter().for_each(|x| why.bounds(x))
            };
            let Some(low) = power(least[0], least[1]) else { return Err(domains.fail(cite)) };
            domains.set_min(z, low, cite)?;
            domains.set_max(z, power(most[0], most[1]).unwrap_or(i64::MAX), cite)?;
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        Power::new(case.var(-3..=3), case.var(-2..=3), case.var(-9..=9))
    });
}
