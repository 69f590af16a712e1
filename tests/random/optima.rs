//! Random optimisation problems against brute force: the optimum, every bound, gaps and starts.

use fastrand::Rng;

use super::samples::plans::Plan;
use super::samples::seeds;
use super::{Tally, compare, load};
use crate::solver::tuning::Route;
use crate::{Event, Learning, Model, Options, Query, Solver, Var};

/// Checks all that a run says on its way, and returns the solutions that it went through.
fn follow(plan: &Plan, model: &Model, xs: &[Var], options: &Options, seed: u64) -> Vec<Vec<i64>> {
    let context = format!("seed {seed}, {:?}\n{}", options.learning, plan.text);
    let cost = |value: i64| if plan.maximises { -i128::from(value) } else { value.into() };
    let least = plan.solutions.iter().map(|it| cost(it.1)).min();
    let mut run = Solver::new(model).options(options.clone()).start(Query::ONE).unwrap();
    let mut found = Vec::new();
    loop {
        let (event, summary) = (run.step(seed % 2_000).expect(&context), run.summary());
        let is_sound = summary.bound.zip(least).is_none_or(|(bound, least)| cost(bound) <= least);
        assert!(is_sound, "{summary:?} cuts off {least:?}, {context}");
        if let Event::Improved | Event::Solution = event {
            let solution =
                (run.solution().unwrap().unwrap().values(xs), summary.objective.unwrap());
            assert!(plan.solutions.binary_search(&solution).is_ok(), "{solution:?}, {context}");
            found.push(solution.0);
        } else if event == Event::Over {
            assert_eq!(summary.objective.is_some(), least.is_some(), "{context}");
            assert!(summary.gap().unwrap_or(0.0) <= options.gap, "{summary:?}, {context}");
            assert!(options.gap > 0.0 || summary.objective.map(cost) == least, "{context}");
            return found;
        }
    }
}

#[test]
fn optima_and_bounds_agree_with_brute_force() {
    let (mut tally, mut huge) = (Tally::default(), 0);
    for seed in seeds(0..1_400) {
        let (plan, mut random) = (Plan::sample(seed), Rng::with_seed(!seed));
        let program = load(&plan.text, seed).unwrap_or_else(|error| panic!("{seed}: {error}"));
        let (model, xs) = (program.model(), program.vars("x").unwrap().to_vec());
        let alone = follow(&plan, model, &xs, &Options::default(), seed);
        let shared = follow(&plan, model, &xs, &Options { threads: 3, ..Options::default() }, seed);
        assert_eq!(alone, shared, "seed {seed} on three threads");

        // A start may be a solution, a part of one, or neither.
        let point = random.choice(&plan.solutions).map_or(vec![1; xs.len()], |it| it.0.clone());
        let mut start = Vec::from_iter(xs.iter().copied().zip(point));
        start.truncate(random.usize(1..2 * xs.len()));
        start[0].1 += [0, 0, 1, -100][random.usize(..4)];
        let learning = [Learning::Auto, Learning::On, Learning::Off][random.usize(..3)];
        let gap = [0.0, 0.02, 0.3][random.usize(..3)];
        follow(&plan, model, &xs, &Options { start, learning, gap, ..Options::default() }, seed);

        // What is pruned on the way to one optimum must not be missed among them all.
        let values = plan.solutions.iter().map(|it| it.1);
        let best = if plan.maximises { values.max() } else { values.min() };
        let optimal = plan.solutions.iter().filter(|it| Some(it.1) == best);
        let optimal = Vec::from_iter(optimal.map(|it| it.0.clone()));
        if random.u8(..12) == 0 && optimal.len() < 200 {
            compare(model, &xs, &optimal, seed, &plan.text);
        } else if optimal.len() < 200 {
            let listed = Solver::new(model).solutions().unwrap();
            let mut listed = Vec::from_iter(listed.map(|solution| solution.unwrap().values(&xs)));
            listed.sort();
            assert_eq!(listed, optimal, "seed {seed}\n{}", plan.text);
        }
        tally.add(model, best.is_some());
        huge += usize::from(plan.is_huge && model.tuning.has_taken(Route::RelaxationFails));
    }
    assert!(huge >= 3, "the relaxation has met huge coefficients only {huge} times");
    tally.expect(&[
        Route::Finishes("relaxation"),
        Route::RelaxationFails,
        Route::StrongBranching,
        Route::Subtours,
        Route::Cliques,
        Route::Roundings,
        Route::Switches,
        Route::Finishes("cores"),
        Route::CoreSum,
        Route::Shares("relaxation"),
        Route::Shares("cores"),
        Route::SharedFact,
        Route::SharedClause,
        Route::KeptForTies,
        Route::TooManyToBlock,
        Route::Cycle { is_learning: true },
        Route::Parities,
        Route::Interchange,
        Route::Proposal,
        Route::Knapsack,
        Route::Dispatch,
        Route::Resources,
        Route::Annealing { is_careful: false },
        Route::Annealing { is_careful: true },
        Route::Precedence,
        Route::Rounding,
        Route::Rebuilt,
        Route::LookupValues,
        Route::PartialRelaxation,
        Route::Finds("relaxed neighbourhoods"),
        Route::NeighbourhoodImproves,
        Route::Sideways,
    ]);
}

/// Without the objective, the relaxation only refutes, and parities are solved outright.
#[test]
fn the_same_rules_without_a_cost_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(200..520) {
        let mut plan = Plan::sample(seed);
        let (rules, objective) = plan.text.trim_end().rsplit_once('\n').unwrap();
        let (mut text, values) = (rules.to_string(), plan.solutions.iter().map(|it| it.1));
        // To reach the optimum is a tight rule, which only a relaxation sees much of.
        let best = if plan.maximises { values.max() } else { values.min() };
        if let Some(best) = best.filter(|_| seed % 3 == 0) {
            let sign = if plan.maximises { ">=" } else { "<=" };
            text += &format!("\n{} {sign} {best}", objective.split_once(' ').unwrap().1);
            plan.solutions.retain(|it| it.1 == best);
        }
        if plan.solutions.len() < 300 {
            let program = load(&text, seed).unwrap();
            let solutions = Vec::from_iter(plan.solutions.into_iter().map(|it| it.0));
            compare(program.model(), &program.vars("x").unwrap(), &solutions, seed, &text);
            tally.add(program.model(), !solutions.is_empty());
        }
    }
    tally.expect(&[
        Route::Parities,
        Route::PivotsDropped,
        Route::RelaxationFails,
        Route::Finishes("refutation"),
    ]);
}
