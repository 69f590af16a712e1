//! At least one of some atoms holds. The engine propagates it fully, with watched literals.

use crate::solver::engine::{
    Assignment, Atom, Constraint, Reader, Reading, Setup, Structure, Tie, Var,
};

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

    /// The residue is whether an atom has held.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let atoms = Vec::from_iter(reading.order().iter().map(|&place| self.0[place]));
        Some(Reader::new(1, move |turn, value, residue| {
            residue[0] |= u64::from(atoms[turn].about_value(atoms[turn].var(), value));
            residue[0] == 1 || turn + 1 < atoms.len()
        }))
    }

    fn ties(&self, _: &Reading) -> Vec<Tie> {
        vec![Tie::new(0..self.0.len(), 2.0)]
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Clause::new((0..case.size(0..=4)).map(|_| case.atom())));
}
