//! A constraint together with the sieve that it has made from what a whole model says.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::assignment::Assignment;
use super::constraint::{Constraint, Setup};
use super::knowledge::Knowledge;
use super::sieve::Sieve;
use super::structure::Structure;
use super::var::Var;

/// What a sieve is for. The kernel always runs one that is not optional, in place of any other rule.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SieveRole {
    /// It runs beside those for as long as that pays, unless there are none.
    Extra,
    /// Other constraints imply this one, so nothing need run unless it pays.
    Implied,
    /// It enforces the constraint by itself.
    Alone,
}

/// It is right only beside the constraints that the knowledge came from.
pub(crate) struct Sifted {
    pub(super) inner: Arc<dyn Constraint>,
    pub(super) sieve: Arc<Sieve>,
    pub(super) role: SieveRole,
}

impl Sifted {
    /// `None` if the constraint makes no sieve.
    pub fn new(inner: &Arc<dyn Constraint>, knowledge: &Knowledge<'_>) -> Option<Sifted> {
        let mut sieve = inner.sieve(knowledge)?;
        sieve.find_overlaps(knowledge);
        Some(Sifted { inner: inner.clone(), sieve: Arc::new(sieve), role: SieveRole::Extra })
    }

    pub fn implied(self) -> Sifted {
        Sifted { role: SieveRole::Implied, ..self }
    }

    pub fn alone(self) -> Sifted {
        Sifted { role: SieveRole::Alone, ..self }
    }

    pub fn of(constraint: &dyn Constraint) -> Option<&Sifted> {
        (constraint as &dyn Any).downcast_ref()
    }

    pub fn is_optional(&self) -> bool {
        self.sieve.is_optional
    }

    /// Whether it can prune variables outside its scope.
    pub fn has_overlaps(&self) -> bool {
        self.sieve.has_overlaps()
    }
}

impl Constraint for Sifted {
    fn scope(&self) -> Vec<Var> {
        self.inner.scope()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.inner.holds(values)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.with_sieve(&self.sieve, |setup| match self.role {
            SieveRole::Extra => self.inner.post(setup),
            SieveRole::Implied => {}
            SieveRole::Alone => _ = setup.try_sieve(|_| None),
        });
    }

    fn structure(&self) -> Structure<'_> {
        self.inner.structure()
    }
}

impl fmt::Debug for Sifted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
