//! Completes and checks values that come from elsewhere: the caller's start, a greedy schedule, or a
//! method that knows only some of the constraints.

use indexmap::IndexSet;

use super::circuit::Circuit;
use super::knapsack::Knapsack;
use crate::solver::engine::{Assignment, Atom, Structure, Var};
use crate::solver::model::{Model, Phase, ValueRule, VarRule};
use crate::solver::search::depth_first::depth_first_search;
use crate::solver::search::plan::Plan;
use crate::solver::search::statistics::Statistics;
use crate::solver::search::worker::{Aim, Step, Worker};
use crate::solver::tuning::{Route, Tuning};

/// About a tenth of a second.
const KNAPSACK_PATIENCE: f64 = 5e7;

/// If the model has tasks: always start the one that can start first, and of those the one with the
/// most work after it. That is a *non-delay* schedule (Giffler and Thompson, 1960).
fn dispatch_rule(model: &Model) -> Option<Phase> {
    let mut starts = IndexSet::new();
    for constraint in model.stop.until_due(&model.constraints) {
        if let Structure::Schedule(tasks, _) = constraint.structure() {
            starts
                .extend(tasks.iter().map(|&[start, ..]| start).filter(|start| start.index() != 0));
        }
    }
    let mut vars = Vec::from_iter(starts);
    vars.sort_by_cached_key(|&start| model.domain(start).bounds().map(|(_, latest)| latest));
    let phase = Phase { vars, var_rule: VarRule::LeastValue, value_rule: ValueRule::Min };
    if phase.vars.is_empty() { None } else { Some(phase) }
}

/// Values that the search is completing.
struct Trial {
    is_tour: bool,
    /// The failure count at which it gives them up.
    deadline: u64,
}

pub(crate) struct Proposals {
    search: Box<dyn Worker>,
    trial: Option<Trial>,
    knapsack: Option<Knapsack>,
    circuit: Option<Circuit>,
    /// The work that went into the knapsack, and the least cost that it allows.
    knapsack_work: u64,
    bound: i64,
    cost: Var,
    /// That a solution is better than the best.
    better: Atom,
    tuning: &'static Tuning,
}

impl Proposals {
    /// `None` if there is nothing to propose.
    pub fn new(stated: &Model, model: &Model, plan: &Plan) -> Option<Proposals> {
        let (cost, start, tuning) = (model.objective?.cost, &plan.options.start, model.tuning);
        let (mut circuit, mut knapsack, mut dispatch) = (None, None, None);
        if plan.phases.is_empty() {
            circuit = Circuit::new(model, plan.any_seed());
            knapsack = Knapsack::new(stated, model);
            dispatch = dispatch_rule(model).filter(|_| start.is_empty());
        }
        let trial = if !start.is_empty() {
            Some(Trial { is_tour: false, deadline: 100 * tuning.neighbourhood_failures })
        } else if dispatch.is_some() {
            tuning.take(Route::Dispatch);
            Some(Trial { is_tour: false, deadline: tuning.neighbourhood_failures })
        } else if circuit.is_some() || knapsack.is_some() {
            None
        } else {
            return None;
        };
        let phases = dispatch.map_or(plan.phases.clone(), |phase| [phase].into());
        let mut search = depth_first_search(model, Plan { phases, ..plan.clone() });
        search.restart_under(&Vec::from_iter(start.iter().map(|&(x, value)| x.equals(value))));
        Some(Proposals {
            search,
            trial,
            knapsack,
            circuit,
            knapsack_work: 0,
            bound: i64::MIN,
            cost,
            better: Atom::TRUE,
            tuning,
        })
    }

    fn propose(&mut self, mut atoms: Vec<Atom>, is_tour: bool) {
        atoms.push(self.better);
        self.search.restart_under(&atoms);
        let deadline = self.search.statistics().failures + self.tuning.neighbourhood_failures;
        self.trial = Some(Trial { is_tour, deadline });
    }

    /// Says whether the trial has led to a solution.
    fn run_trial(&mut self, trial: Trial, work: u64) -> bool {
        let step = self.search.run(self.search.work() + work);
        if step == Step::Paused && self.search.statistics().failures < trial.deadline {
            self.trial = Some(trial);
        } else if let Some(circuit) = self.circuit.as_mut().filter(|_| trial.is_tour) {
            circuit.hear(step == Step::Solution);
        }
        step == Step::Solution
    }

    /// Says whether it has a new bound.
    fn expand(&mut self, mut knapsack: Knapsack) -> bool {
        let goes_on = knapsack.expand();
        self.knapsack_work = knapsack.work;
        if goes_on {
            self.knapsack = Some(knapsack).filter(|it| !it.is_too_large());
            return false;
        }
        self.tuning.take(Route::Knapsack);
        let (cost, atoms) = knapsack.optimum();
        self.bound = cost.try_into().unwrap_or(i64::MIN);
        self.propose(atoms, false);
        true
    }
}

impl Worker for Proposals {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            let left = limit - self.work();
            if let Some(trial) = self.trial.take() {
                if self.run_trial(trial, left) {
                    self.tuning.take(Route::Proposal);
                    return Step::Solution;
                }
            } else if let Some(knapsack) = self.knapsack.take() {
                if self.expand(knapsack) {
                    return Step::Paused;
                }
            } else if let Some(circuit) = &mut self.circuit {
                circuit.improve(left);
                // Checking a tour may take far longer than finding it, and gets half of the work at most.
                let is_due = circuit.work() >= self.search.work() || circuit.needs_check();
                if is_due && let Some(atoms) = circuit.proposal() {
                    self.propose(atoms, true);
                }
            } else {
                return Step::GaveUp;
            }
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work() + self.knapsack_work + self.circuit.as_ref().map_or(0, Circuit::work)
    }

    /// A start or a schedule is always tried to its end.
    fn patience(&self) -> f64 {
        match (&self.trial, &self.knapsack, &self.circuit) {
            (None, Some(_), _) => KNAPSACK_PATIENCE,
            (_, _, Some(circuit)) => circuit.patience(),
            _ => 1e12,
        }
    }

    fn bound(&self) -> i64 {
        self.bound
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn solution(&mut self) -> Assignment {
        self.search.solution()
    }

    fn aim(&mut self, aim: Aim<'_>) {
        let ceiling = aim.best.value(self.cost) - 1;
        self.better = self.cost.at_most(ceiling);
        self.search.aim(Aim { ceiling, ..aim });
        if let Some(circuit) = &mut self.circuit {
            circuit.adopt(aim.best);
        }
    }
}
