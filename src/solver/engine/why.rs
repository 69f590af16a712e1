//! Building the reason for a change to a domain.

use super::link::Link;
use super::store::Store;
use super::trail::Trail;
use super::var::{Atom, Comparison, Var};

/// The reason for a propagator that gives none: the domains of its whole scope.
///
/// It is always valid, but the solver learns less from it than from a reason of your own.
pub fn whole_scope(why: &mut Why<'_>) {
    why.deferred = Some(Deferred::Scope);
}

#[derive(Clone, Copy)]
pub(super) enum Deferred {
    Scope,
    Later(u32),
}

/// Collects the true atoms that, with the constraint, force a change or a failure.
///
/// It shows the domains as they were just before that change.
pub struct Why<'a> {
    pub(super) store: &'a Store,
    pub(super) trail: &'a Trail,
    /// The trail entry being explained.
    pub(super) position: u32,
    pub(super) atoms: &'a mut Vec<Atom>,
    pub(super) deferred: Option<Deferred>,
    /// The place in `atoms` of a bound that the goal moves in step with.
    pub(super) in_step: Option<usize>,
    /// Where the inequality behind the reason goes, if that is wanted.
    pub(super) link: Option<&'a mut Option<Link>>,
    /// The work of finding the reason, if that is more than citing it.
    pub(super) work: u64,
}

impl Why<'_> {
    /// Cites an atom.
    #[inline]
    pub fn add(&mut self, atom: Atom) {
        self.atoms.push(atom);
    }

    /// In [`explain`](crate::Propagator::explain): cites a bound that the goal moves in step with.
    /// With the other atoms, this bound made tighter or looser by any amount must force the goal
    /// made so by as much. A cycle of such reasons then fails at once, where its bounds would creep.
    #[inline]
    pub fn in_step(&mut self, bound: Atom) {
        self.in_step = Some(self.atoms.len());
        self.add(bound);
    }

    /// In [`explain`](crate::Propagator::explain): says that the goal comes of `terms <= total`, which
    /// holds whenever `condition` does. It cites nothing. It does for any sum what
    /// [`in_step`](Self::in_step) does for a difference.
    #[inline]
    pub fn comes_of(
        &mut self,
        condition: Atom,
        terms: impl Iterator<Item = (i64, Var)>,
        total: i64,
    ) {
        if let Some(link) = &mut self.link {
            **link = Link::new(terms, total.into());
            link.iter_mut().for_each(|link| link.premises.push(condition));
        }
    }

    /// Completes the link with the propagator's guard, or makes it from a bound that is in step with
    /// the goal. The reason must be all of `atoms`.
    pub(super) fn finish_link(&mut self, goal: Atom, guard: Atom) {
        let Some(link) = &mut self.link else { return };
        if let Some(place) = self.in_step {
            let bound = self.atoms.swap_remove(place);
            let side = |atom: Atom| Var { side: atom.side, ..Var::constant(0) };
            if bound.test == Comparison::AtLeast && bound.index() != 0 {
                let total = i128::from(bound.value) - i128::from(goal.value);
                **link = Link::new([(1, side(bound)), (-1, side(goal))], total);
                link.iter_mut().for_each(|link| link.premises.append(self.atoms));
            }
        }
        link.iter_mut().for_each(|link| link.premises.push(guard));
    }

    /// Cites several atoms.
    #[inline]
    pub fn all(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.atoms.extend(atoms);
    }

    /// Cites the lower bound of `x`.
    #[inline]
    pub fn lower(&mut self, x: Var) {
        self.add(x.at_least(self.min(x)));
    }

    /// Cites the upper bound of `x`.
    #[inline]
    pub fn upper(&mut self, x: Var) {
        self.add(x.at_most(self.max(x)));
    }

    /// Cites both bounds of `x`: its value, if it is fixed.
    #[inline]
    pub fn bounds(&mut self, x: Var) {
        let (min, max) = (self.min(x), self.max(x));
        if min == max && self.is_true(x.equals(min)) {
            self.add(x.equals(min))
        } else {
            self.all([x.at_least(min), x.at_most(max)])
        }
    }

    /// Cites the bounds and the holes of `x`.
    pub fn domain(&mut self, x: Var) {
        self.bounds(x);
        let x = Var::new(x.index());
        let inside = self.min(x)..self.max(x);
        let store = self.store;
        let mut cite_if_hole = |value: i64| {
            if !self.contains(x, value) {
                self.add(x.differs(value));
            }
        };
        if store.is_sparse(x.index()) {
            let holes = store.undo_holes.iter().filter(|hole| hole.0 as usize == x.index());
            holes.map(|hole| hole.1).filter(|v| inside.contains(v)).for_each(cite_if_hole);
        } else {
            inside.for_each(&mut cite_if_hole);
        }
    }

    /// Puts the reason off until it is needed. [`Propagator::explain`](super::Propagator::explain)
    /// then gets `hint` back.
    #[inline]
    pub fn later(&mut self, hint: u32) {
        self.deferred = Some(Deferred::Later(hint));
    }

    /// In [`explain`](crate::Propagator::explain): reports about how many simple steps it took, as
    /// [`Domains::spend`](super::Domains::spend) does.
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.work += steps as u64;
    }

    /// The least value that `x` had.
    #[inline]
    pub fn min(&self, x: Var) -> i64 {
        self.trail.bound_before(self.store, x.side, self.position).wrapping_add(x.offset)
    }

    /// The greatest value that `x` had.
    #[inline]
    pub fn max(&self, x: Var) -> i64 {
        (!self.trail.bound_before(self.store, x.side ^ 1, self.position)).wrapping_add(x.offset)
    }

    /// The least value that `x` had before any decision. Citing it is free.
    #[inline]
    pub fn root_min(&self, x: Var) -> i64 {
        self.trail.root_bound(x.side).wrapping_add(x.offset)
    }

    /// Whether `x` could still be `value`.
    #[inline]
    pub fn contains(&self, x: Var, value: i64) -> bool {
        !self.is_true(x.differs(value))
    }

    /// Whether `atom` was already true.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        self.store.is_true(atom)
            && (self.position as usize >= self.trail.entries.len()
                || self.trail.position(self.store, self.trail.canonical(self.store, atom))
                    < self.position)
    }
}
