//! `function(arguments) = result`, for a Rust function. The result follows once the arguments are
//! fixed, and the result prunes the last open argument: its bounds, or every value if it has few.

use std::fmt;
use std::sync::Arc;

use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Fingerprint, Propagator, Setup, Status, Var, Wake,
};

/// How many values one run tries at each end. The search takes it further.
const MAX_TRIED: usize = 1_000;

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
        setup.add(self.clone(), Wake::Bounds, &self.scope());
        setup.filter_with_holds();
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("apply");
        fingerprint
            .results(&self.arguments, |values| (self.function)(&values.values(&self.arguments)));
    }
}

impl Apply {
    /// Raises the least value of `x`, a view of the argument at `place`, past those whose results are
    /// out of bounds.
    fn trim(&self, x: Var, place: usize, domains: &mut Domains) -> Result<(), Conflict> {
        let mut values = Vec::from_iter(self.arguments.iter().map(|&x| domains.min(x)));
        let (least, results) =
            (domains.min(x), domains.min(self.result)..=domains.max(self.result));
        let mut last_refused = None;
        for value in (least..=domains.max(x)).take(MAX_TRIED) {
            values[place] = if x == self.arguments[place] { value } else { !value };
            if domains.contains(x, value) && results.contains(&(self.function)(&values)) {
                break;
            }
            domains.spend(20);
            last_refused = Some(value);
        }
        let Some(last_refused) = last_refused else { return Ok(()) };
        domains.enforce(!x.at_most(last_refused), |why| {
            for (at, &argument) in self.arguments.iter().enumerate() {
                if at != place {
                    why.bounds(argument);
                }
            }
            why.bounds(self.result);
            why.lower(x);
            for value in least..=last_refused {
                if !why.contains(x, value) {
                    why.add(x.differs(value));
                }
            }
        })
    }
}

impl Propagator for Apply {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let mut open =
            (0..self.arguments.len()).filter(|&at| !domains.is_fixed(self.arguments[at]));
        match (open.next(), open.next()) {
            (None, _) => {}
            (Some(place), None) => {
                let x = self.arguments[place];
                self.trim(x, place, domains)?;
                self.trim(x.mirrored(), place, domains)?;
                if !domains.is_fixed(x) {
                    return Ok(Status::Fixpoint);
                }
            }
            (Some(_), Some(_)) => return Ok(Status::Fixpoint),
        }
        let values = Vec::from_iter(self.arguments.iter().map(|&x| domains.min(x)));
        domains.fix(self.result, (self.function)(&values), |why| {
            self.arguments.iter().for_each(|&x| why.bounds(x))
        })?;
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
