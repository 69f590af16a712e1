//! At least one of some atoms holds. The engine propagates it fully, with watched literals.

use crate::solver::engine::{Assignment, Atom, Constraint, Setup, Structure, Var};

/// At least one of the atoms holds.
#[derive(Clone, Debug)]
pub struct Clause(Vec<Atom>);

impl Clause {
    /// With no atoms, it never holds.
    pub fn new(atoms: impl IntoIterator<Item = Atom>) -> Clause {
        Clause(atoms.into_iter().collect())
    }
}

impl Constraint for Clause {
    fn scope(&self) -> Vec<Var> {
        self.0.iter().map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.0.iter().any(|&atom| values.satisfies(atom))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.clause(self.0.iter().copied());
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Clause(&self.0)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Clause::new((0..case.size(0..=4)).map(|_| case.atom())));
}
