//! A constraint type from another crate, which may disagree with itself.
//!
//! Its `holds` is its definition. Whatever else it says or does is held to that, and to its scope.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::fmt;
use std::sync::{Arc, Once};

use rustc_hash::FxHashMap;

use super::assignment::Assignment;
use super::constraint::{Constraint, Setup};
use super::fence::Fence;
use super::int_set::IntSet;
use super::reader::{Reader, Reading, Tie};
use super::structure::Structure;
use super::var::Var;
use crate::solver::random::Rng;

/// On how many assignments a structure or a reader is compared with `holds` before it is used: all,
/// if it has no more. The solutions that the search visits are then compared too.
const SAMPLES: u128 = 256;

thread_local! {
    /// Spares each call of `holds` an allocation.
    static SCOPED: Cell<Vec<(usize, i64)>> = const { Cell::new(Vec::new()) };
}

pub(crate) struct Outside {
    inner: Box<dyn Constraint>,
    name: String,
    fence: Arc<Fence>,
    sampling: Once,
}

impl Outside {
    pub fn new(inner: impl Constraint, name: &str) -> Outside {
        let fence = Arc::new(Fence::new(&inner.scope()));
        Outside { inner: Box::new(inner), name: name.into(), fence, sampling: Once::new() }
    }

    /// The constraint as a model keeps it: wrapped, unless it is one of this crate's.
    pub fn wrapped<C: Constraint>(constraint: C, name: Option<&str>) -> Arc<dyn Constraint> {
        match type_name::<C>()
            .starts_with(concat!(env!("CARGO_CRATE_NAME"), "::solver::constraints::"))
        {
            true => Arc::new(constraint),
            false => Arc::new(Outside::new(constraint, name.unwrap_or(type_name::<C>()))),
        }
    }

    pub fn of(constraint: &Arc<dyn Constraint>) -> Option<Arc<Outside>> {
        let is_outside = (&**constraint as &dyn Any).is::<Outside>();
        let any = is_outside.then(|| constraint.clone() as Arc<dyn Any + Send + Sync>)?;
        any.downcast().ok()
    }

    /// What it has done wrong so far, as a clause that starts with "its".
    pub fn fault(&self) -> Option<&str> {
        self.fence.fault.get().map(String::as_str)
    }

    /// The same, as a message for whoever runs the model.
    pub fn complaint(&self) -> Option<String> {
        Some(format!(
            "the constraint `{}` disagrees with itself: {}\nit is {self:?}; \
            `cpsolve::testkit::check` can find a small case",
            self.name,
            self.fault()?
        ))
    }

    /// Notes a fault if the search has let through an assignment that `holds` rejects.
    pub fn confirm(&self, values: &Assignment) {
        if !self.holds(values) {
            let has_structure = self.structure().holds(values) == Some(true);
            self.disagree(if has_structure { "`structure`" } else { "propagator" }, true, values);
        }
    }

    /// Notes a fault if its structure is seen to mean something else. Counting may go by that
    /// alone.
    pub fn sample(&self, domains: &[IntSet]) {
        self.sampling.call_once(|| {
            let structure = self.structure();
            let accepts =
                |values: &Assignment| self.fence.guard("structure", || structure.holds(values))?;
            self.compare("`structure`", |var| domains[var].clone(), accepts);
        });
    }

    /// Notes a fault if some part of it is seen to disagree with `holds`.
    fn compare(
        &self,
        part: &str,
        domain: impl Fn(usize) -> IntSet,
        accepts: impl Fn(&Assignment) -> Option<bool>,
    ) {
        let domains = Vec::from_iter(self.fence.vars.iter().map(|&var| (var, domain(var))));
        let count = domains.iter().map(|it| it.1.len()).fold(1, u128::saturating_mul);
        let mut random = Rng::with_seed(0);
        let mut compare = |mut number: u128| {
            let pick = |(var, domain): &(usize, IntSet)| {
                let length = domain.len();
                let rank = if count <= SAMPLES { number % length } else { random.u128(..length) };
                number /= length;
                (*var, domain.nth(rank))
            };
            let values = Assignment::scoped(domains.iter().map(pick).collect());
            let accepts = accepts(&values)?;
            let agrees = accepts == self.holds(&values);
            agrees.then_some(()).or_else(|| {
                self.disagree(part, accepts, &values);
                None
            })
        };
        _ = (0..count.min(SAMPLES)).try_for_each(&mut compare);
    }

    fn disagree(&self, part: &str, accepts: bool, values: &Assignment) {
        let vars = self.fence.vars[1..].iter().map(|&var| Var::new(var));
        let values: Vec<_> = vars.map(|x| x.equals(values.value(x))).collect();
        let [own, other] = if accepts { ["accepts", "rejects"] } else { ["rejects", "accepts"] };
        _ = self.fence.fault.set(format!("its {part} {own} {values:?}, which its `holds` {other}"));
    }
}

impl Constraint for Outside {
    fn scope(&self) -> Vec<Var> {
        self.inner.scope()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut scoped = SCOPED.take();
        scoped.clear();
        scoped.extend(self.fence.vars.iter().map(|&var| (var, values.value(Var::new(var)))));
        let values = Assignment::scoped(scoped);
        let holds = self.fence.guard("holds", || self.inner.holds(&values));
        SCOPED.set(values.scoped);
        holds.unwrap_or(true)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.behind(&self.fence, |setup| self.inner.post(setup));
    }

    fn structure(&self) -> Structure<'_> {
        if self.fault().is_some() { Structure::Opaque } else { self.inner.structure() }
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (reader, scope) = (self.inner.reader(reading)?, self.scope());
        let plain = |(place, x): (usize, &Var)| (x.index(), x.preimage(reading.domain(place)));
        let domains = FxHashMap::from_iter(scope.iter().enumerate().map(plain));
        let domain = |var| domains.get(&var).cloned().unwrap_or([0].into());
        self.compare("`reader`", domain, |values| Some(reader.accepts(&scope, reading, values)));
        Some(reader)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        self.inner.ties(reading)
    }
}

impl fmt::Debug for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
