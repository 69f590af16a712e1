//! Wrappers that let any constraint stand inside logic.

use std::sync::Arc;

use crate::solver::engine::{Assignment, Atom, Constraint, Fingerprint, Setup, Var};

/// If the atom is true, the constraint holds. The constraint's own propagators run once the atom
/// is true; until then its `holds` makes the atom false when all its variables are fixed.
#[derive(Clone, Debug)]
pub struct Conditional(pub Atom, pub Arc<dyn Constraint>);

impl Constraint for Conditional {
    fn scope(&self) -> Vec<Var> {
        [self.1.scope(), vec![self.0.var()]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        !values.satisfies(self.0) || self.1.holds(values)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.post_if(self.0, self.1.clone());
        setup.filter_with_holds();
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("if");
        fingerprint.atoms(&[self.0]);
        fingerprint.constraint(&*self.1);
    }
}

/// The constraint does not hold. This is noticed only when at most one variable is not fixed.
#[derive(Clone, Debug)]
pub struct Negation(pub Arc<dyn Constraint>);

impl Constraint for Negation {
    fn scope(&self) -> Vec<Var> {
        self.0.scope()
    }

    fn holds(&self, values: &Assignment) -> bool {
        !self.0.holds(values)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("not");
        fingerprint.constraint(&*self.0);
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let inner = Arc::new(crate::solver::constraints::all_different::AllDifferent::new(
            case.vars(0..=3, 0..=3),
        ));
        let negated = Arc::new(Negation(inner.clone()));
        let nested = Arc::new(Conditional(case.atom(), inner.clone()));
        let choices: [Arc<dyn Constraint>; 3] = [inner, negated, nested];
        Conditional(case.atom(), choices[case.size(0..=2)].clone())
    });
}
