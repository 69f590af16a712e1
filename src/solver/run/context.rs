//! What the jobs of one pool share.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use crate::solver::count::Symmetries;
use crate::solver::engine::{Constraint, Outside, Structure};
use crate::solver::model::Model;
use crate::solver::presolve::presolve;
use crate::solver::search::Plan;

pub(super) struct Context {
    /// Presolve adds implied constraints, which would hide symmetries and slow a sweep.
    pub stated: Arc<Model>,
    pub presolved: Arc<Model>,
    pub plan: Plan,
    /// Whether only the number of solutions is wanted.
    pub counts: bool,
    /// A puzzle of conditions, clauses or global constraints is most often solved soonest by
    /// learning. Long listings and counts are not, and need depth-first search to share them out.
    pub learning_leads: bool,
    /// Each solution that a count visits is put to these.
    pub outsiders: Vec<Arc<Outside>>,
    symmetries: OnceLock<Option<Symmetries>>,
    /// Whether a count has been seen to be an exact cover, so that its branches need no search.
    pub is_cover: AtomicBool,
    /// The order of the latest sweep.
    pub hint: Mutex<Vec<usize>>,
}

impl Context {
    /// `None` if presolve shows that there is no solution.
    pub fn new(stated: Model, plan: Plan, counts: bool) -> Option<Context> {
        let presolved = Arc::new(presolve(stated.clone()).ok()?);
        let outsiders = stated.constraints.iter().filter_map(Outside::of).collect();
        let (stated, (symmetries, is_cover, hint)) = (Arc::new(stated), Default::default());
        let is_logic = |it: &Arc<dyn Constraint>| {
            use Structure::*;
            !matches!(
                it.structure(),
                Linear(..) | LinearIf(..) | Table(..) | AllDifferent(_) | Member(..) | Schedule(..)
            )
        };
        let learning_leads = plan.wants_few
            && plan.phases.is_empty()
            && stated.objective.is_none()
            && (stated.domains.iter().all(|domain| domain.len() <= 2)
                || stated.stop.until_due(&stated.constraints).any(is_logic));
        Some(Context {
            stated,
            presolved,
            plan,
            counts,
            learning_leads,
            outsiders,
            symmetries,
            is_cover,
            hint,
        })
    }

    /// About the work of building a method.
    pub fn building_work(&self) -> u64 {
        self.plan.tuning.building_work
            * (self.presolved.domains.len() + self.presolved.constraints.len()) as u64
    }

    pub fn uses_symmetry(&self) -> bool {
        self.counts && self.plan.options.symmetry
    }

    pub fn symmetries(&self) -> Option<&Symmetries> {
        let find = || self.uses_symmetry().then(|| Symmetries::new(&self.stated))?;
        self.symmetries.get_or_init(find).as_ref()
    }
}
