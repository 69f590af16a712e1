//! A model under more atoms, and what propagation makes of it.

use std::sync::Arc;

use crate::solver::constraints::Member;
use crate::solver::engine::{Atom, Constraint, Engine, IntSet, Kernel, Propagation, Space, Var};
use crate::solver::model::Model;

impl Model {
    /// An engine for a model whose gaps are stated.
    pub(crate) fn engine(&self, learning: bool) -> Engine {
        let bounds = (0..self.domains.len()).map(|index| self.bounds(index));
        Engine::new(bounds, self.constraints.iter(), learning, self.tuning)
    }

    /// The same, if the model is of the kind that a kernel takes.
    pub(crate) fn kernel(&self) -> Option<Kernel> {
        Kernel::new(&self.domains, &self.constraints, self.tuning)
    }

    pub(super) fn bounds(&self, index: usize) -> (i64, i64) {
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
            (!model.domains[atom.index()].is_empty()).then_some(())?;
        }
        model.state_gaps();
        Some(model)
    }

    /// The domains after a limited amount of propagation, or `None` if it fails.
    pub(crate) fn settled_domains(&self) -> Option<Vec<IntSet>> {
        let mut space: Box<dyn Space> = match self.kernel() {
            Some(kernel) => Box::new(kernel),
            None => Box::new(self.engine(false)),
        };
        (space.propagate(self.tuning.narrowing_work) != Propagation::Conflict).then_some(())?;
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
