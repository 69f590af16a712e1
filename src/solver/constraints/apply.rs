//! `function(arguments) = result`, for a Rust function. The result follows once the arguments are
//! fixed, and a fixed result prunes the last open argument.

use std::fmt;
use std::sync::Arc;

use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Fingerprint, Propagator, Setup, Status, Var, Wake,
};

pub(crate) type Mapping = Arc<dyn Fn(&[i64]) -> i64 + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Apply {
    function: Mapping,
    arguments: Vec<Var>,
    result: Var,
}

impl Apply {
    pub fn new(function: Mapping, arguments: Vec<Var>, result: Var) -> Apply {
        Apply { function, arguments, result }
    }
}

impl fmt::Debug for Apply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Apply({:?}) = {:?}", self.arguments, self.result)
    }
}

impl Constraint for Apply {
    fn scope(&self) -> Vec<Var> {
        [&self.arguments[..], &[self.result]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        (self.function)(&values.values(&self.arguments)) == values.value(self.result)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(self.clone(), Wake::Fixed, &self.arguments);
        setup.filter_with_holds();
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("apply");
        fingerprint
            .results(&self.arguments, |values| (self.function)(&values.values(&self.arguments)));
    }
}

impl Propagator for Apply {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let values: Option<Vec<i64>> = self.arguments.iter().map(|&x| domains.value(x)).collect();
        let Some(value) = values.map(|values| (self.function)(&values)) else {
            return Ok(Status::Fixpoint);
        };
        domains
            .fix(self.result, value, |why| self.arguments.iter().for_each(|&x| why.bounds(x)))?;
        Ok(Status::Done)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let function = Arc::new(|values: &[i64]| values.iter().fold(1, |a, b| a ^ b));
        Apply::new(function, case.vars(0..=3, 0..=3), case.var(0..=3))
    });
}
