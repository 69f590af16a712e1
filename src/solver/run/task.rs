//! What workers are built from, and the rows of the table that says which are built.

use std::sync::{Arc, OnceLock};

use super::ledger::Ledger;
use crate::solver::count::{Branch, OrderHint, Symmetries};
use crate::solver::engine::{Constraint, Differing, Knowledge, Outside, Sifted, Structure};
use crate::solver::model::Model;
use crate::solver::presolve::{Wanted, presolve};
use crate::solver::search::{Goal, Plan, Worker};

pub(super) type Workers = Vec<Box<dyn Worker>>;

/// One kind of worker.
pub(super) struct Row {
    pub name: &'static str,
    pub role: Role,
    /// Whether it works on the branches of a task that is divided, in place of the whole.
    pub is_divisible: bool,
    /// After how much work on the task it joins, or `None` if it has no part in it.
    pub joins: fn(&Task) -> Option<u64>,
    /// Once that time has come, whether it should still stay out.
    pub waits: fn(&Task, &Standing) -> bool,
    /// Workers that between them cover the task, or `None` if this kind does not suit the model.
    pub build: fn(&Task) -> Option<Workers>,
}

/// How a task is going.
pub(super) struct Standing {
    pub work: u64,
    /// In a listing or a count, the solutions so far.
    pub solutions: f64,
    /// Whether it has an objective, and a solution to improve on.
    pub has_incumbent: bool,
    /// The worker that expects to finish first, and the work that it expects to need.
    pub favourite: &'static str,
    pub remaining: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It goes through the whole tree, visits each solution, and can say which it has passed. It needs
    /// `remaining`, `has_passed` and `restart_under`, and with an objective `aim`.
    Search,
    /// It can finish too, but not say which solutions it has passed. So it lists alone, and must
    /// not give up once it has begun to. It needs `remaining`.
    Shortcut,
    /// A shortcut that divides the task into branches, and has other workers do those.
    Division,
    /// It looks for one solution or, given `aim`, for better ones. Its `patience` is its only claim.
    Heuristic,
}

/// What the branches of one problem have in common.
pub(super) struct Problem {
    pub table: &'static [Row],
    /// Presolve adds implied constraints, which would hide symmetries and slow a sweep.
    pub stated: Arc<Model>,
    pub presolved: Arc<Model>,
    pub plan: Plan,
    /// Each solution that a count visits is put to these.
    pub outsiders: Vec<Arc<Outside>>,
    pub order_hint: OrderHint,
    pub ledger: Ledger,
    is_logic: OnceLock<bool>,
    is_sifted: OnceLock<bool>,
    symmetries: OnceLock<Option<Symmetries>>,
}

impl Problem {
    /// `None` if presolve shows that there is no solution.
    pub fn new(
        stated: Model,
        plan: Plan,
        table: &'static [Row],
        ledger: Ledger,
    ) -> Option<Arc<Problem>> {
        let wanted = if plan.enumerates() { Wanted::All } else { Wanted::Few };
        Some(Arc::new(Problem {
            table,
            ledger,
            presolved: Arc::new(presolve(stated.clone(), wanted).ok()?),
            outsiders: stated.constraints.iter().filter_map(Outside::of).collect(),
            stated: Arc::new(stated),
            plan,
            order_hint: OrderHint::default(),
            is_logic: OnceLock::new(),
            is_sifted: OnceLock::new(),
            symmetries: OnceLock::new(),
        }))
    }

    /// About the work of building a worker.
    pub fn building_work(&self) -> u64 {
        let size = self.presolved.domains.len() + self.presolved.constraints.len();
        self.plan.tuning.building_work * size as u64
    }

    /// Whether it is all conditions, or has clauses or global constraints that have no sieve.
    pub fn is_logic(&self) -> bool {
        use Structure::*;
        let is_arithmetic = |structure| {
            matches!(
                structure,
                Linear(..) | LinearIf(..) | Table(..) | AllDifferent(_) | Member(..) | Schedule(..)
            )
        };
        let Model { domains, constraints, stop, .. } = &*self.stated;
        let knowledge =
            Knowledge { domain: &|x| self.stated.domain(x), differing: &Differing::default() };
        *self.is_logic.get_or_init(|| {
            domains.iter().all(|domain| domain.len() <= 2)
                || !stop
                    .until_due(constraints)
                    .all(|it| is_arithmetic(it.structure()) || it.sieve(&knowledge).is_some())
        })
    }

    /// Whether it is arithmetic, and has permutations whose sieves prune each other's variables.
    pub fn is_sifted(&self) -> bool {
        let is_crossed = |constraint: &Arc<dyn Constraint>| {
            Sifted::of(&**constraint)
                .is_some_and(|it| matches!(it.structure(), Structure::AllDifferent(_)))
        };
        !self.is_logic()
            && *self.is_sifted.get_or_init(|| self.presolved.constraints.iter().any(is_crossed))
    }

    pub fn uses_symmetry(&self) -> bool {
        self.plan.goal == Goal::Count && self.plan.options.symmetry
    }

    pub fn symmetries(&self) -> Option<&Symmetries> {
        if !self.uses_symmetry() {
            return None;
        }
        self.symmetries.get_or_init(|| Symmetries::new(&self.stated)).as_ref()
    }
}

/// A problem, or one branch of it.
pub(super) struct Task {
    pub problem: Arc<Problem>,
    pub branch: Branch,
    /// What is searched: the presolved model within the branch. In a search for an optimum it may
    /// lack some needless solutions.
    pub model: Arc<Model>,
    /// If the task is a shard's, it is only these parts of the problem.
    pub shard: Option<Vec<Branch>>,
    settled: OnceLock<Option<Model>>,
}

impl Task {
    pub fn whole(problem: Arc<Problem>) -> Task {
        Task {
            branch: Branch::root(problem.uses_symmetry()),
            model: problem.presolved.clone(),
            problem,
            shard: None,
            settled: OnceLock::new(),
        }
    }

    /// `None` if the branch plainly has no solution.
    pub fn within(problem: Arc<Problem>, branch: Branch) -> Option<Task> {
        let model = Arc::new(problem.presolved.narrowed(&branch.atoms)?);
        Some(Task { problem, branch, model, shard: None, settled: OnceLock::new() })
    }

    pub fn plan(&self) -> &Plan {
        &self.problem.plan
    }

    /// The stated model, with the domains that propagation leaves in the branch.
    pub fn settled(&self) -> Option<&Model> {
        let settle = || {
            let mut domains = self.model.settled_domains()?;
            domains.truncate(self.problem.stated.domains.len());
            Some(Model { domains, ..Model::clone(&self.problem.stated) })
        };
        self.settled.get_or_init(settle).as_ref()
    }
}
