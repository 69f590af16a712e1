//! The table of workers: when each joins a task, and how it is built.
//!
//! One starts alone, so that an easy model never pays for the others. Once a worker has joined,
//! `schedule.rs` says how much work it gets. The order of the rows only breaks ties.

use super::division::divide;
use super::task::{Role, Row, Standing, Task, Workers};
use crate::solver::count::{Branch, Cover, PlannedSweep, Polytopes, StateCount, Walk};
use crate::solver::search::{
    ClauseLearning, CoreGuided, Goal, Learning, LocalSearch, Neighbourhood, Proposals,
    RapidRestarts, Technique, Worker, depth_first_search,
};

/// It joins only if all the other complete searches give up.
const LAST_RESORT: u64 = u64::MAX;

pub(super) static WORKERS: &[Row] = &[
    Row {
        name: "depth-first",
        role: Role::Search,
        is_divisible: true,
        joins: |task| {
            let start = if task.plan().options.learning == Learning::On {
                LAST_RESORT
            } else if learning_leads(task) {
                head_start(task)
            } else {
                after_any_start(task)
            };
            Some(start)
        },
        waits: never,
        build: |task| Some(vec![depth_first_search(&task.model, task.plan().clone())]),
    },
    Row {
        name: "learning",
        role: Role::Search,
        is_divisible: true,
        joins: |task| {
            let is_asked_for = task.plan().options.learning == Learning::On;
            let is_first = is_asked_for || learning_leads(task);
            let start = if is_first { after_any_start(task) } else { head_start(task) };
            when(is_asked_for || is_mixed(task), start)
        },
        waits: while_solutions_are_easy,
        build: |task| {
            let search = ClauseLearning::new(&task.model, task.plan().clone());
            one(search.expecting(learning_multiple(task)))
        },
    },
    Row {
        name: "relaxation",
        role: Role::Search,
        is_divisible: true,
        joins: |task| when(optimises(task) && is_mixed(task), head_start(task)),
        waits: never,
        build: |task| one(ClauseLearning::relaxed(&task.model, task.plan().clone())?),
    },
    Row {
        // The relaxation again. With no objective, it is there for what counting arguments show.
        name: "refutation",
        role: Role::Shortcut,
        is_divisible: false,
        joins: |task| {
            let start = task.plan().tuning.refutation_start.max(4 * task.problem.building_work());
            when(!optimises(task) && is_mixed(task) && task.shard.is_none(), start)
        },
        waits: while_solutions_are_easy,
        build: |task| one(ClauseLearning::relaxed(&task.model, task.plan().clone())?),
    },
    Row {
        name: "cores",
        role: Role::Shortcut,
        is_divisible: true,
        joins: |task| when(optimises(task) && is_free(task) && is_mixed(task), late_start(task)),
        waits: never,
        build: |task| one(CoreGuided::new(&task.model, task.plan().clone())?),
    },
    Row {
        name: "neighbourhoods",
        role: Role::Heuristic,
        is_divisible: true,
        joins: |task| {
            let learns = task.plan().options.learning != Learning::Off;
            when(optimises(task) && is_free(task) && learns, late_start(task))
        },
        waits: for_a_solution,
        build: |task| one(Neighbourhood::new(&task.problem.presolved, task.plan())?),
    },
    Row {
        name: "relaxed neighbourhoods",
        role: Role::Heuristic,
        is_divisible: false,
        joins: |task| {
            let is_large = task.model.visible().count() >= task.plan().tuning.many_choices;
            when(optimises(task) && is_free(task) && is_mixed(task) && is_large, late_start(task))
        },
        waits: for_a_solution,
        build: |task| one(Neighbourhood::relaxed(&task.problem.presolved, task.plan())?),
    },
    Row {
        name: "proposals",
        role: Role::Heuristic,
        is_divisible: true,
        joins: |task| {
            let start = if task.plan().options.start.is_empty() { head_start(task) } else { 0 };
            when(optimises(task) && !is_traced(task), start)
        },
        waits: never,
        build: |task| {
            one(Proposals::new(&task.problem.stated, &task.problem.presolved, task.plan())?)
        },
    },
    Row {
        name: "local search",
        role: Role::Heuristic,
        is_divisible: true,
        joins: |task| {
            let wants_any = task.plan().goal == Goal::One && is_free(task);
            when(wants_any && !optimises(task), head_start(task))
        },
        waits: never,
        build: |task| {
            one(LocalSearch::new(&task.problem.stated, &task.model, task.plan().any_seed())?)
        },
    },
    Row {
        name: "rapid restarts",
        role: Role::Heuristic,
        is_divisible: true,
        joins: |task| {
            let wants_any = task.plan().goal == Goal::One || optimises(task);
            when(
                wants_any && is_free(task) && is_mixed(task) && !is_seeded(task),
                head_start(task).max(task.plan().tuning.head_start),
            )
        },
        waits: never,
        build: |task| one(RapidRestarts::new(&task.model, task.plan())?),
    },
    Row {
        name: "exact cover",
        role: Role::Shortcut,
        is_divisible: true,
        joins: walker_joins,
        waits: never,
        build: |task| {
            let cover = Cover::new(task.settled()?, task.plan().goal != Goal::Count)?;
            one(Walk::new(cover.walker, Technique::Cover, task.plan()))
        },
    },
    Row {
        name: "sweep",
        role: Role::Shortcut,
        is_divisible: true,
        joins: walker_joins,
        waits: never,
        build: |task| {
            let sweep = PlannedSweep::new(task.settled()?, task.plan(), &task.problem.order_hint)?;
            one(Walk::new(Box::new(sweep), Technique::Sweep, task.plan()))
        },
    },
    Row {
        name: "states",
        role: Role::Shortcut,
        is_divisible: false,
        joins: |task| {
            let plan = task.plan();
            let is_allowed = plan.options.memory > 0 && plan.options.learning != Learning::On;
            let start = task.problem.building_work() / 3;
            when(plan.goal == Goal::Count && is_allowed, start.max(plan.tuning.first_round))
        },
        waits: never,
        build: |task| {
            let whole = [Branch::root(false)];
            let branches = task.shard.as_deref().unwrap_or(&whole);
            one(StateCount::new(task.problem.stated.clone(), branches, task.plan()))
        },
    },
    Row {
        name: "polytopes",
        role: Role::Shortcut,
        is_divisible: false,
        joins: |task| {
            let plan = task.plan();
            let is_allowed = plan.options.learning != Learning::On && task.shard.is_none();
            when(plan.goal == Goal::Count && is_allowed, plan.tuning.first_round)
        },
        waits: never,
        build: |task| one(Polytopes::new(&task.problem.stated)?),
    },
    Row {
        name: "symmetry",
        role: Role::Division,
        is_divisible: true,
        joins: |task| {
            let start = task.plan().tuning.job_work as u64 / 4;
            when(task.branch.is_symmetric, start)
        },
        waits: |task, standing| {
            // Each branch starts afresh, and a count by states gains nothing from them.
            let job_work = task.plan().tuning.job_work;
            standing.remaining < 8.0 * job_work
                || standing.favourite == "states" && standing.remaining < 128.0 * job_work
        },
        build: |task| {
            let model = task.settled()?;
            let choices = Cover::new(model, false).map(|cover| cover.choices()).unwrap_or_default();
            let whole = Branch { weight: 1u8.into(), ..task.branch.clone() };
            let branches = task.problem.symmetries()?.split(&whole, &model.domains, &choices)?;
            Some(divide(&task.problem, branches, Some(Technique::Symmetry)))
        },
    },
    Row {
        name: "shard",
        role: Role::Division,
        is_divisible: false,
        joins: |task| when(task.shard.is_some(), 0),
        waits: never,
        build: |task| Some(divide(&task.problem, task.shard.clone()?, None)),
    },
];

fn when(applies: bool, start: u64) -> Option<u64> {
    if applies { Some(start) } else { None }
}

fn never(_: &Task, _: &Standing) -> bool {
    false
}

fn for_a_solution(_: &Task, standing: &Standing) -> bool {
    !standing.has_incumbent
}

/// Where depth-first search finds one solution after another, nothing else searches as fast.
fn while_solutions_are_easy(task: &Task, standing: &Standing) -> bool {
    (standing.work as f64) < standing.solutions / 2.0 * head_start(task) as f64
}

fn one(worker: impl Worker + 'static) -> Option<Workers> {
    Some(vec![Box::new(worker)])
}

fn optimises(task: &Task) -> bool {
    task.model.objective.is_some()
}

/// A trace of several workers at once would tell a reader nothing.
fn is_traced(task: &Task) -> bool {
    task.plan().options.trace.is_some()
}

/// Whether the solver may choose among all its complete searches.
fn is_mixed(task: &Task) -> bool {
    task.plan().options.learning == Learning::Auto && !is_traced(task)
}

/// Whether the solutions may come in any order.
fn is_free(task: &Task) -> bool {
    task.plan().phases.is_empty() && !is_traced(task)
}

/// If so, a worker that makes no random choices would give the same solution for every seed.
fn is_seeded(task: &Task) -> bool {
    task.plan().seed.is_some()
}

/// The work that the first worker does alone. It is at least that of building another.
fn head_start(task: &Task) -> u64 {
    let tuning = task.plan().tuning;
    let usual = if optimises(task) {
        tuning.optimising_head_start
    } else if learning_leads(task) || sieves_lead(task) {
        tuning.learning_head_start
    } else {
        tuning.head_start
    };
    usual.max(tuning.building_work * task.model.constraints.len() as u64)
}

/// With an objective, learning and the relaxation have a while to themselves before these join.
fn late_start(task: &Task) -> u64 {
    head_start(task).max(task.plan().tuning.improving_start)
}

/// The caller's own start is tried before any search.
fn after_any_start(task: &Task) -> u64 {
    let has_start = optimises(task) && !is_traced(task) && !task.plan().options.start.is_empty();
    if has_start { head_start(task) } else { 0 }
}

/// A puzzle of logic is most often solved soonest by learning. Long listings and counts are not.
fn learning_leads(task: &Task) -> bool {
    let is_open = is_mixed(task) && is_free(task);
    is_open && !task.plan().enumerates() && !optimises(task) && task.problem.is_logic()
}

/// On hard variant sudokus, learning takes five to twenty times as long as depth-first search with sieves.
fn sieves_lead(task: &Task) -> bool {
    !task.plan().enumerates() && !optimises(task) && task.problem.is_sifted()
}

fn learning_multiple(task: &Task) -> Option<f64> {
    if learning_leads(task) {
        Some(2.0)
    } else if sieves_lead(task) {
        Some(200.0)
    } else {
        None
    }
}

fn walker_joins(task: &Task) -> Option<u64> {
    let (plan, tuning) = (task.plan(), task.plan().tuning);
    let may_report = is_mixed(task) && !is_seeded(task) && !optimises(task);
    match plan.goal {
        Goal::Count => when(plan.options.learning != Learning::On, tuning.first_round),
        Goal::List => {
            when(may_report && plan.is_sortable(&task.problem.stated), tuning.first_round)
        }
        // It tries far more nodes than search, and wins where propagation prunes little.
        Goal::One => when(may_report && is_free(task), head_start(task).max(tuning.walking_start)),
        Goal::Few | Goal::Questions => None,
    }
}
