//! A variable is in a constant set. Presolve folds it into the variable's domain.

use crate::solver::engine::{Assignment, Constraint, IntSet, Setup, Structure, Var};

/// The variable is in the set.
#[derive(Clone, Debug)]
pub struct Member {
    x: Var,
    set: IntSet,
}

impl Member {
    /// `x in set`.
    pub fn new(x: Var, set: impl Into<IntSet>) -> Member {
        Member { x, set: set.into() }
    }
}

impl Constraint for Member {
    fn scope(&self) -> Vec<Var> {
        vec![self.x]
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.set.contains(values.value(self.x))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.restrict(self.x, &self.set);
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Member(self.x, &self.set)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let values = case.ints(0..=4, -3..=5).into_iter().chain([-9000, 9000]);
        Member::new(case.var(-3..=5), values.collect::<IntSet>())
    });
}
