//! What a constraint type implements, and how it is posted to an engine.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::assignment::Assignment;
use super::domains::{Cell, Domains};
use super::fence::Fence;
use super::filter::Filter;
use super::fingerprint::Fingerprint;
use super::int_set::IntSet;
use super::knowledge::{Differing, Knowledge};
use super::propagation::{Engine, Slot};
use super::propagator::{Fenced, Priority, Propagator, Wake};
use super::reader::{Reader, Reading, Tie};
use super::sieve::Sieve;
use super::sifting::Sifting;
use super::structure::Structure;
use super::var::{Atom, Var};
use super::within::Within;
use crate::solver::tuning::{Route, Tuning};

/// A relation among variables.
///
/// [`scope`](Self::scope) and [`holds`](Self::holds) are enough for a working constraint. Add
/// [`post`](Self::post) to prune sooner. Check either with [`testkit`](crate::testkit).
pub trait Constraint: Any + Debug + Send + Sync {
    /// Every variable that the constraint reads. Repeats are fine. Using any other is an error.
    fn scope(&self) -> Vec<Var>;

    /// Whether these values satisfy the constraint. This is its definition: each solution is
    /// checked against it before anyone sees the solution.
    fn holds(&self, values: &Assignment) -> bool;

    /// Gives the engine propagators or clauses that together reject every assignment that
    /// [`holds`](Self::holds) rejects, and no other.
    fn post(&self, setup: &mut Setup<'_>) {
        if !setup.try_sieve(|knowledge| self.sieve(knowledge)) {
            setup.filter_with_holds();
        }
    }

    /// For small domains: one function on their bits that prunes them, and may use what the rest of
    /// the model says. It is the fastest kind of propagator, and needs neither `post` nor reasons.
    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        let _ = knowledge;
        None
    }

    /// What the constraint means, if it is one of the shapes that presolve, counting and local
    /// search know. No symmetry moves the variables of an opaque constraint.
    fn structure(&self) -> Structure<'_> {
        Structure::Opaque
    }

    /// For counting by states: an automaton that reads the variables in the given order, and keeps
    /// only what the constraint's future depends on. With none, a count keeps all their values.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let _ = reading;
        None
    }

    /// Which variables a count should read close together, and how much the reader remembers in
    /// between. The order of `reading` means nothing here.
    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        vec![Tie::new(0..reading.order().len(), f64::INFINITY)]
    }

    /// Adds what tells an opaque constraint from every other with the same scope: a name for its
    /// kind, and its parameters. Shards are merged only if they agree on this.
    ///
    /// By default it is the verdict of [`holds`](Self::holds) on every assignment. If there are
    /// more than 4,096, it is some verdicts and the `Debug` text.
    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.verdicts(&self.scope(), |values| self.holds(values), &self);
    }
}

impl Fingerprint<'_> {
    /// Adds a whole constraint, such as one that another holds inside it.
    pub fn constraint(&mut self, constraint: &dyn Constraint) {
        match constraint.structure() {
            Structure::Opaque => {
                self.kind("opaque", &[&constraint.scope()]);
                self.list([constraint], |this, constraint| constraint.identify(this));
            }
            structure => self.structure(structure),
        }
    }
}

impl Engine {
    /// Variable `i` gets `bounds[i]`, where variable 0 must be fixed at 0.
    pub fn new<'a>(
        bounds: impl IntoIterator<Item = (i64, i64)>,
        constraints: impl IntoIterator<Item = &'a Arc<dyn Constraint>>,
        learning: bool,
        tuning: &'static Tuning,
    ) -> Engine {
        let mut engine = Engine::empty(bounds, learning, tuning);
        engine.post(constraints);
        engine
    }

    /// Adds constraints, at the root.
    pub fn post<'a>(&mut self, constraints: impl IntoIterator<Item = &'a Arc<dyn Constraint>>) {
        for constraint in constraints {
            constraint.post(&mut Setup {
                engine: self,
                constraint,
                guard: Atom::TRUE,
                sieve: None,
            });
        }
        self.finish();
    }
}

/// Takes a constraint's propagators and clauses: see [`Constraint::post`].
pub struct Setup<'a> {
    engine: &'a mut Engine,
    constraint: &'a Arc<dyn Constraint>,
    /// Everything posted applies only once this is true.
    guard: Atom,
    /// A sieve that presolve has made for the constraint, until it has been added.
    sieve: Option<Arc<Sieve>>,
}

impl Setup<'_> {
    /// Keeps `post`, and the propagators that it adds, within the fence.
    pub(super) fn behind(&mut self, fence: &Arc<Fence>, post: impl FnOnce(&mut Self)) {
        (self.engine.domains.fence, self.engine.domains.guard) = (Some(fence.clone()), self.guard);
        fence.guard("post", || post(self));
        self.engine.domains.fence = None;
    }

    /// Runs `post`, in which [`try_sieve`](Self::try_sieve) takes this sieve. If it does not, the sieve is
    /// added as an optional propagator.
    pub(super) fn with_sieve(&mut self, sieve: &Arc<Sieve>, post: impl FnOnce(&mut Self)) {
        self.sieve = Some(sieve.clone());
        post(self);
        if let Some(sieve) = self.sieve.take() {
            self.add_sieve(sieve, Priority::Optional);
        }
    }

    fn add_sieve(&mut self, sieve: Arc<Sieve>, priority: Priority) {
        self.add(Sifting::new(sieve.clone(), priority, self.domains()), Wake::Domain, &sieve.xs);
    }

    /// Enforces the constraint by its [`sieve`](Constraint::sieve), or returns false if `make` gives
    /// none.
    #[must_use]
    pub fn try_sieve(&mut self, make: impl FnOnce(&Knowledge<'_>) -> Option<Sieve>) -> bool {
        let made = self.sieve.take().or_else(|| {
            let domains = self.domains();
            let domain = |x| (domains.min(x)..=domains.max(x)).into();
            make(&Knowledge { domain: &domain, differing: &Differing::default() }).map(Arc::new)
        });
        let Some(sieve) = made else { return false };
        self.add_sieve(sieve, Priority::Costly);
        true
    }

    /// The domains before the search. They only shrink from here.
    pub fn domains(&self) -> &Domains {
        &self.engine.domains
    }

    /// Whether this engine learns clauses, and so gains from more atoms to learn them over.
    pub fn is_learning(&self) -> bool {
        self.engine.domains.learning
    }

    /// A size past which the constraint changes its way of working. This is `usual`, except that
    /// the test kit often makes it smaller, so that its small cases reach both ways.
    pub fn threshold(&self, usual: usize) -> usize {
        usual.min(self.engine.domains.store.tuning.max_threshold)
    }

    /// Adds a propagator. It runs once at the start, and then on this change to any of `xs`.
    pub fn add(&mut self, propagator: impl Propagator, wake: Wake, xs: &[Var]) -> Added<'_> {
        let engine = &mut *self.engine;
        let priority = propagator.priority();
        let id = engine.queue.add(priority, &mut engine.domains.store);
        if engine.slots.len() <= id {
            engine.slots.resize_with(id + 1, || None);
        }
        let propagator: Box<dyn Propagator> = match engine.domains.fence.clone() {
            Some(keeper) => Box::new(Fenced { propagator, fence: Some(keeper.clone()), keeper }),
            None => Box::new(propagator),
        };
        let constraint = self.constraint.clone();
        engine.slots[id] = Some(Slot {
            propagator,
            declared: Box::new(move || constraint.scope()),
            guard: self.guard,
            watched: Vec::with_capacity(xs.len()),
            has_repeats: false,
            is_tracking: false,
            is_new: true,
            pacing: (priority == Priority::Optional).then(Default::default),
        });
        Added { engine, id }.and_on(wake, xs).and_on(Wake::Domain, &[self.guard.var()])
    }

    /// Requires at least one of `atoms` to hold.
    pub fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.engine.add_clause(atoms.into_iter().chain([!self.guard]), 0);
    }

    /// Requires `x` to be in `set`.
    pub fn restrict(&mut self, x: Var, set: &IntSet) {
        let range = (self.domains().min(x)..=self.domains().max(x)).into();
        let set = set.intersection(&range);
        let Some((low, high)) = set.bounds() else { return self.clause([]) };
        self.clause([x.at_least(low)]);
        self.clause([x.at_most(high)]);
        let missing = u128::from(high.abs_diff(low)) + 1 - set.len();
        if missing > 64 && self.engine.domains.store.is_sparse(x.index()) {
            self.add(Within { x, set }, Wake::Bounds, &[x]);
        } else {
            set.gaps()
                .flat_map(|(low, high)| low..=high)
                .for_each(|hole| self.clause([x.differs(hole)]));
        }
    }

    /// Hands "no two of `xs` are equal" to the engine's mask tables, which remove the value of
    /// each fixed variable from the others. They take only small domains; if they decline, this
    /// returns false and the constraint needs a propagator.
    #[must_use]
    pub fn try_differ(&mut self, xs: &[Var]) -> bool {
        let Engine { differences, domains, degrees, .. } = self.engine;
        xs.iter().for_each(|x| domains.touch(x.index()));
        let taken = self.guard == Atom::TRUE && differences.add(&domains.store, xs);
        if taken {
            xs.iter().for_each(|x| degrees[x.index()] += 1.0);
        }
        taken
    }

    /// Hands "if `condition` holds, `x + y <= total`" to the engine's graph of differences, which is
    /// faster than a propagator. If that declines, this returns false and the constraint needs one.
    #[must_use]
    pub fn try_precedence(&mut self, condition: Atom, xs: [Var; 2], total: i64) -> bool {
        let condition = match (self.guard, condition) {
            (Atom::TRUE, only) | (only, Atom::TRUE) => only,
            _ => return false,
        };
        let Engine { precedences, domains, degrees, .. } = self.engine;
        let vars = [xs[0].index(), xs[1].index(), condition.index()];
        vars.iter().filter(|&&var| var != 0).for_each(|&var| domains.touch(var));
        let taken = vars[0] != vars[1] && precedences.add(&domains.store, condition, xs, total);
        if taken {
            domains.store.tuning.take(Route::Precedence);
            vars.iter().for_each(|&var| degrees[var] += 1.0);
        }
        taken
    }

    /// Enforces the constraint by calling [`Constraint::holds`]: on each value of the last
    /// variable that is not fixed, and on the final assignment.
    pub fn filter_with_holds(&mut self) {
        let (constraint, scope) = (self.constraint.clone(), self.constraint.scope());
        let filter = Filter::new(move |values: &Assignment| constraint.holds(values), &scope);
        self.add(filter, Wake::Bounds, &scope);
    }

    /// Posts `constraint`, to apply only when `condition` is true. It does not make `condition`
    /// false when it cannot hold; the search then finds that out.
    pub fn post_if(&mut self, condition: Atom, constraint: Arc<dyn Constraint>) {
        let guard = match (self.guard, condition) {
            (outer, inner) if self.domains().is_true(inner) => outer,
            (Atom::TRUE, inner) => inner,
            (_, inner) => {
                let both = self.new_var(0, 1).at_least(1);
                self.clause([!inner, both]);
                both
            }
        };
        if !self.domains().is_false(guard) {
            constraint.post(&mut Setup {
                engine: self.engine,
                constraint: &constraint,
                guard,
                sieve: None,
            });
        }
    }

    /// A variable of the constraint's own, from `min` to `max`. It never tells solutions apart.
    ///
    /// # Panics
    /// If `min > max`.
    pub fn new_var(&mut self, min: i64, max: i64) -> Var {
        assert!(min <= max, "a new variable needs at least one value");
        self.engine.add_var(min, max)
    }

    /// A word of state for a propagator.
    pub fn new_cell(&mut self, value: u64) -> Cell {
        let cells = &mut self.engine.domains.store.cells;
        cells.push(value);
        Cell(cells.len() - 1)
    }
}

/// A propagator that has just been added, and can be given more variables to watch.
pub struct Added<'a> {
    engine: &'a mut Engine,
    id: usize,
}

impl Added<'_> {
    /// Lets the propagator ask [`Domains::take_changes`] which of `xs` have changed, so that a run
    /// need not look at them all. It must still be woken by those that matter.
    pub fn tracking(self, xs: &[Var]) -> Self {
        let Engine { slots, domains, .. } = self.engine;
        slots[self.id].as_mut().expect("the propagator was just added").is_tracking = true;
        domains.store.cells.push(0);
        let vars = Vec::from_iter(xs.iter().map(|x| x.index()));
        domains.changes.track(self.id, &vars, domains.store.cells.len() - 1);
        self
    }

    /// Also runs the propagator on this change to any of `xs`.
    pub fn and_on(self, wake: Wake, xs: &[Var]) -> Self {
        let Engine { slots, queue, domains, .. } = self.engine;
        let slot = slots[self.id].as_mut().expect("the propagator was just added");
        for &x in xs.iter().filter(|x| x.index() != 0) {
            domains.touch(x.index());
            queue.watch(self.id, x, wake);
            slot.watched.push(x.index() as u32);
        }
        self
    }
}
