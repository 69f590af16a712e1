//! A variable is the greatest of some others, by bounds.

use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Propagator, Setup, Status, Var, Wake,
};

/// A variable equals the greatest of some others. For the least, negate them all.
#[derive(Clone, Debug)]
pub struct Maximum {
    xs: Vec<Var>,
    top: Var,
}

impl Maximum {
    /// `max(xs) = top`. With no `xs`, it never holds.
    pub fn new(xs: Vec<Var>, top: Var) -> Maximum {
        Maximum { xs, top }
    }
}

impl Constraint for Maximum {
    fn scope(&self) -> Vec<Var> {
        [&self.xs[..], &[self.top]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.xs.iter().map(|&x| values.value(x)).max() == Some(values.value(self.top))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(self.clone(), Wake::Bounds, &self.scope());
    }
}

#[doc(hidden)]
impl Propagator for Maximum {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (xs, top) = (&self.xs, self.top);
        for &x in xs {
            domains.set_min(top, domains.min(x), |why| why.lower(x))?;
            domains.set_max(x, domains.max(top), |why| why.upper(top))?;
        }
        let Some(highest) = xs.iter().map(|&x| domains.max(x)).max() else {
            return Err(domains.fail(|_| {}));
        };
        domains.set_max(top, highest, |why| why.all(xs.iter().map(|x| x.at_most(highest))))?;
        let floor = domains.min(top);
        let mut reaching = xs.iter().filter(|&&x| domains.max(x) >= floor);
        if let (Some(&only), None) = (reaching.next(), reaching.next()) {
            domains.set_min(only, floor, |why| {
                why.add(top.at_least(floor));
                why.all(xs.iter().filter(|&&x| x != only).map(|x| !x.at_least(floor)));
            })?;
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Maximum::new(case.vars(0..=3, -2..=3), case.var(-2..=3)));
}
