//! A constraint type from another crate, which may disagree with itself.
//!
//! Its `holds` is its definition. Whatever else it says or does is held to that, and to its scope.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::assignment::Assignment;
use super::audit::{Audit, Finding, Point};
use super::constraint::{Constraint, Setup};
use super::fence::{Fence, trespass};
use super::fingerprint::Fingerprint;
use super::int_set::IntSet;
use super::knowledge::Knowledge;
use super::reader::{Reader, Reading, Tie};
use super::sieve::Sieve;
use super::structure::Structure;
use super::var::Var;
use crate::report::Error;

/// On about how many assignments a reader is compared with `holds` before it is used.
const READER_TRIALS: usize = 256;

thread_local! {
    /// Spares each call of `holds` an allocation.
    static SCOPED: Cell<Vec<(usize, i64)>> = const { Cell::new(Vec::new()) };
}

pub(crate) struct Outside {
    inner: Box<dyn Constraint>,
    name: String,
    fence: Arc<Fence>,
    /// Whether its structure may be acted on, once that has been audited.
    is_trusted: OnceLock<bool>,
}

impl Outside {
    pub fn new(inner: impl Constraint, name: &str) -> Outside {
        let fence = Arc::new(Fence::new(&inner.scope()));
        Outside { inner: Box::new(inner), name: name.into(), fence, is_trusted: OnceLock::new() }
    }

    /// The constraint as a model keeps it: wrapped, unless it is one of this crate's.
    pub fn wrapped<C: Constraint>(constraint: C, name: Option<&str>) -> Arc<dyn Constraint> {
        if type_name::<C>()
            .starts_with(concat!(env!("CARGO_CRATE_NAME"), "::solver::constraints::"))
        {
            Arc::new(constraint)
        } else {
            Arc::new(Outside::new(constraint, name.unwrap_or(type_name::<C>())))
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

    /// The indices of its scope, in ascending order from the constant variable.
    pub fn vars(&self) -> &[usize] {
        &self.fence.vars
    }

    /// The same view, in a model that has only [`vars`](Self::vars).
    pub fn local(&self, x: Var) -> Var {
        let place = self.vars().binary_search(&x.index()).unwrap_or_else(|_| trespass(x.index()));
        Var { side: 2 * place as u32 + x.side % 2, ..x }
    }

    /// Notes a fault if its structure is seen to mean something else, since the solver may go by
    /// that alone. `examples` finds telling assignments, within the domains of its `vars`.
    pub fn audit_structure<I: Iterator<Item = Point>>(
        &self,
        domains: &[IntSet],
        trials: usize,
        examples: impl FnOnce(&Structure<'_>, &[IntSet]) -> Result<I, Error>,
    ) {
        let audit = || {
            let structure = self.inner.structure();
            if let Structure::Opaque = structure {
                return true;
            }
            let domains = Vec::from_iter(self.vars().iter().map(|&var| domains[var].clone()));
            let claim = |values: &Assignment| structure.holds(values) == Some(true);
            match examples(&structure, &domains) {
                Ok(examples) => self.audit("`structure`", &domains, &claim, trials, examples),
                Err(reason) => {
                    _ = self.fence.fault.set(format!("its `structure` is malformed: {reason}"));
                    false
                }
            }
        };
        self.is_trusted.get_or_init(|| self.fence.guard("structure", audit) == Some(true));
    }

    /// Whether some part of it is seen to agree with `holds`. A disagreement is a fault.
    fn audit(
        &self,
        part: &str,
        domains: &[IntSet],
        claim: &dyn Fn(&Assignment) -> bool,
        trials: usize,
        examples: impl Iterator<Item = Point>,
    ) -> bool {
        let definition = |values: &Assignment| self.holds(values);
        let finding = Audit::new(self.vars(), domains, claim, &definition, trials).run(examples);
        if let Finding::Disagrees { values, is_accepted } = &finding {
            self.disagree(part, *is_accepted, values);
        }
        matches!(finding, Finding::Agrees)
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

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        let sieve = self.inner.sieve(knowledge)?;
        let stay_inside = || sieve.xs.iter().for_each(|&x| _ = self.local(x));
        self.fence.guard("sieve", stay_inside).map(|()| sieve)
    }

    fn structure(&self) -> Structure<'_> {
        if self.fault().is_some() || self.is_trusted.get() == Some(&false) {
            return Structure::Opaque;
        }
        self.inner.structure()
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (reader, scope) = (self.inner.reader(reading)?, self.scope());
        let plain = |(place, x): (usize, &Var)| (x.index(), x.preimage(reading.domain(place)));
        let domains = FxHashMap::from_iter(scope.iter().enumerate().map(plain));
        let domain = |var| domains.get(var).cloned().unwrap_or([0].into());
        let domains = Vec::from_iter(self.vars().iter().map(domain));
        let claim = |values: &Assignment| reader.accepts(&scope, reading, values);
        self.audit("`reader`", &domains, &claim, READER_TRIALS, std::iter::empty());
        Some(reader)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        self.inner.ties(reading)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        self.fence.guard("holds", || self.inner.identify(fingerprint));
    }
}

impl fmt::Debug for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
