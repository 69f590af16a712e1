//! A model under more atoms, and what propagation makes of it.

use std::sync::Arc;

use crate::solver::constraints::Member;
use crate::solver::engine::{Atom, Constraint, Engine, IntSet, Kernel, Propagation, Space, Var};
use crate::solver::model::Model;

#[allow(clippy::large_enum_variant, reason = "it is taken apart at once")]
pub(crate) enum AnySpace {
    Kernel(Kernel),
    Engine(Engine),
}

impl Model {
    /// An engine for a model whose gaps are stated.
    pub(crate) fn engine(&self, learning: bool) -> Engine {
        let bounds = (0..self.domains.len()).map(|index| self.bounds(index));
        let constraints = self.stop.until_due(&self.constraints);
        let mut engine = Engine::new(bounds, constraints, learning, self.tuning);
        engine.is_abandoned = self.stop.is_due();
        engine
    }

    /// The fastest propagation without learning that the model allows.
    pub(crate) fn space(&self) -> AnySpace {
        match Kernel::new(&self.domains, &self.constraints, self.tuning) {
            Some(kernel) => AnySpace::Kernel(kernel),
            None => AnySpace::Engine(self.engine(false)),
        }
    }

    pub(crate) fn bounds(&self, index: usize) -> (i64, i64) {
        self.domains[index].bounds().expect("presolve leaves no domain empty")
    }

    /// An engine starts from bounds, so gaps must be constraints. They come first, so that the
    /// others see the gaps when they are posted.
    pub(super) fn state_gaps(&mut self) {
        let gapped =
            self.domains.iter().enumerate().filter(|(_, domain)| domain.ranges().len() > 1);
        let members = gapped.map(|(index, domain)| {
            Arc::new(Member::new(Var::new(index), domain.clone())) as Arc<dyn Constraint>
        });
        self.constraints.splice(..0, members.collect::<Vec<_>>());
    }

    /// The model with these atoms true and its gaps stated, or `None` if a domain is then empty.
    pub(crate) fn narrowed(&self, atoms: &[Atom]) -> Option<Model> {
        let mut model = self.clone();
        for &atom in atoms {
            model.restrict(atom.var(), &atom.values());
            if model.domains[atom.index()].is_empty() {
                return None;
            }
        }
        model.state_gaps();
        Some(model)
    }

    /// The domains after a limited amount of propagation, or `None` if it fails.
    pub(crate) fn settled_domains(&self) -> Option<Vec<IntSet>> {
        let mut space: Box<dyn Space> = match self.space() {
            AnySpace::Kernel(kernel) => Box::new(kernel),
            AnySpace::Engine(engine) => Box::new(engine),
        };
        if space.propagate(self.tuning.narrowing_work) == Propagation::Conflict {
            return None;
        }
        let settled = |(index, domain): (usize, &IntSet)| {
            let x = Var::new(index);
            let (min, max) = space.bounds(x);
            let mut domain = domain.intersection(&(min..=max).into());
            if max.abs_diff(min) < self.tuning.max_narrowed_width
                && u128::from(space.size(x)) != domain.len()
            {
                domain = domain.iter().filter(|&value| space.contains(x, value)).collect();
            }
            (!domain.is_empty()).then_some(domain)
        };
        self.domains.iter().enumerate().map(settled).collect()
    }
}
