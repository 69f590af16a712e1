//! The Rust API, and the search methods on models that are large enough to need them.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cpsolve::constraints::{AllDifferent, Linear};
use cpsolve::{Error, Learning, Loader, Model, Order, Outcome, Program, Relation, Solver};

const MODES: [Learning; 3] = [Learning::Auto, Learning::On, Learning::Off];

fn example(name: &str, n: u32) -> Program {
    Loader::new().param("n", n).load_file(format!("examples/{name}.cp")).unwrap()
}

#[test]
fn assumptions_narrow_one_run_and_leave_the_model_alone() {
    let mut model = Model::new();
    let xs = model.vars(3, 1..=3);
    model.post(AllDifferent::new(xs.clone()));
    for learning in MODES {
        let solver = Solver::new(&model).learning(learning);
        assert_eq!(solver.clone().assume(xs[0].equals(2)).count().unwrap(), 2);
        assert_eq!(
            solver.clone().assume(xs[0].at_least(2)).assume((-xs[1]).at_most(-3)).count().unwrap(),
            1
        );
        assert!(matches!(
            solver.clone().assume(xs[0].at_least(4)).solve().unwrap(),
            Outcome::Unsatisfiable
        ));
        assert_eq!(solver.count().unwrap(), 6);
    }
}

#[test]
fn a_run_that_is_cut_short_says_so() {
    let program = example("queens", 30);
    let timed = Solver::new(program.model()).time_limit(Duration::ZERO);
    let interrupted = Solver::new(program.model()).interrupt(Arc::new(AtomicBool::new(true)));
    for solver in [timed, interrupted] {
        assert!(matches!(solver.count(), Err(Error::Stopped { .. })));
        assert!(matches!(solver.solutions().unwrap().last(), Some(Err(Error::Stopped { .. }))));
    }
    let golomb = example("golomb", 14);
    let outcome =
        Solver::new(golomb.model()).time_limit(Duration::from_millis(50)).solve().unwrap();
    assert!(matches!(outcome, Outcome::Satisfiable(_) | Outcome::Unknown));
}

#[test]
fn mistakes_are_values() {
    let Err(Error::Source(report)) = Loader::new().load_text("var x in 1..3\ny = 2") else {
        panic!()
    };
    assert_eq!(
        (report.message(), report.location()),
        ("unknown name `y`", Some(("<model>", 2, 1)))
    );
    let foreign = Model::new().vars(3, 0..=1)[2];
    let mut model = Model::new();
    let x = model.var(0..=i64::MAX);
    for view in [foreign, x + 1, x + i64::MAX + i64::MAX] {
        let mut model = model.clone();
        model.post(AllDifferent::new([view, x]));
        assert!(matches!(Solver::new(&model).solve(), Err(Error::Invalid(_))));
    }
}

#[test]
fn variables_may_take_any_64_bit_value() {
    let mut model = Model::new();
    let xs = model.vars(2, i64::MIN..=i64::MAX);
    model.post(Linear::new([(1, xs[0]), (1, xs[1])], Relation::Equal, -1));
    model.post(AllDifferent::new(xs.clone()));
    model.minimize(xs[0]);
    for learning in MODES {
        let Outcome::Optimal(values) = Solver::new(&model).learning(learning).solve().unwrap()
        else {
            panic!()
        };
        assert_eq!(values.values(&xs), [i64::MIN, i64::MAX]);
    }
}

#[test]
fn a_wide_objective_does_not_creep() {
    let text = "var x, y in 0..10^15\n3 * x + 5 * y <= 10^15\nx <= 2 * y\nmaximize 2 * x + 3 * y\nsearch [x, y]";
    let program = Loader::new().load_text(text).unwrap();
    // The best point lies within a few steps of where the two limits cross.
    let near = |y: i64| 2 * (2 * y).min((10i64.pow(15) - 5 * y) / 3) + 3 * y;
    let best = (-9..9).map(|step| near(10i64.pow(15) / 11 + step)).max().unwrap();
    for learning in MODES {
        let solver = Solver::new(program.model()).learning(learning);
        let Outcome::Optimal(values) = solver.solve().unwrap() else { panic!() };
        let [x, y] = ["x", "y"].map(|name| values.value(program.vars(name).unwrap()[0]));
        assert_eq!(2 * x + 3 * y, best);
    }
}

/// These take thousands of conflicts: restarts, clause deletion, and methods that take turns.
#[test]
fn long_enumerations_lose_and_repeat_nothing() {
    let hexagon = Loader::new().load_file("examples/magic_hexagon.cp").unwrap();
    for (program, count) in
        [(example("costas", 9), 760), (example("queens", 10), 724), (hexagon, 12)]
    {
        for learning in MODES {
            let solutions = Solver::new(program.model()).learning(learning).solutions().unwrap();
            let texts: Vec<String> =
                solutions.map(|values| program.json(&values.unwrap())).collect();
            assert_eq!((texts.len(), HashSet::<&String>::from_iter(&texts).len()), (count, count));
        }
    }
}

#[test]
fn methods_that_take_turns_share_out_the_solutions() {
    // Where `open` is false, depth-first search thrashes over the free cells; learning does not.
    let text = "var open, free[40] in bool\nvar x[4] in 1..3\nfor i in 1..4, j in 1..i - 1 { open or x[i] != x[j] }
        open -> count(free) = 1 and sum(x) = 4\nsearch open, free";
    let program = Loader::new().load_text(text).unwrap();
    let mut solutions = Solver::new(program.model()).solutions().unwrap();
    let found: Vec<Vec<i64>> = solutions
        .by_ref()
        .map(|values| values.unwrap().values(&program.vars("free").unwrap()))
        .collect();
    assert!(found.len() == 40 && found.windows(2).all(|pair| pair[0] < pair[1]));
    assert!(solutions.statistics().learned > 0);
}

#[test]
fn optima_that_take_every_method_some_turns_are_right() {
    let mut random = fastrand::Rng::with_seed(1);
    for learning in MODES {
        let items: Vec<(usize, i64)> =
            (0..24).map(|_| (random.usize(20..90), random.i64(20..90))).collect();
        let mut best = vec![0; 601];
        for &(weight, worth) in &items {
            (weight..=600)
                .rev()
                .for_each(|room| best[room] = best[room].max(best[room - weight] + worth));
        }
        let (weights, worths): (Vec<usize>, Vec<i64>) = items.into_iter().unzip();
        let loader = Loader::new()
            .param("weight", format!("{weights:?}"))
            .param("worth", format!("{worths:?}"));
        let program = loader.param("capacity", 600).load_file("examples/knapsack.cp").unwrap();
        let Outcome::Optimal(values) =
            Solver::new(program.model()).learning(learning).solve().unwrap()
        else {
            panic!()
        };
        let taken = values.values(&program.vars("take").unwrap());
        assert_eq!(
            taken.iter().zip(&worths).map(|(take, worth)| take * worth).sum::<i64>(),
            best[600]
        );
    }
}

#[test]
fn local_search_finds_a_large_magic_square_and_the_same_one_each_time() {
    let program = example("magic_square", 20);
    let solve = |order| {
        Solver::new(program.model())
            .order(order)
            .solve()
            .unwrap()
            .solution()
            .unwrap()
            .values(&program.vars("square").unwrap())
    };
    let square = solve(Order::Model);
    let line =
        |start: usize, step: usize| square[start..].iter().step_by(step).take(20).sum::<i64>();
    assert!(
        (0..20)
            .flat_map(|i| [line(20 * i, 1), line(i, 20)])
            .chain([line(0, 21), line(19, 19)])
            .all(|sum| sum == 4010)
    );
    assert_eq!(HashSet::<i64>::from_iter(square.clone()), (1..=400).collect());
    assert_eq!(square, solve(Order::Model));
    assert_eq!(solve(Order::Random(1)), solve(Order::Random(1)));
    assert_ne!(solve(Order::Random(1)), solve(Order::Random(2)));
}

#[test]
fn simple_contradictions_need_no_search() {
    let wide = "var x, y, z in 0..10^15\nvar gap in 1..5\nvar hole[30] in {1..28, 10^9}\n";
    for claim in [
        "6 * x + 9 * y = 3 * z + 1",
        "x < y; y < z; z < x",
        "x + gap <= y; y <= x",
        "x + y < z; z < x + y",
        "2 * x < 3 * y; 3 * y < 2 * x",
        "x + y = z; x - y = z + 1",
        "all_different(hole)",
    ] {
        let program = Loader::new().load_text(&format!("{wide}{claim}")).unwrap();
        let mut solutions = Solver::new(program.model()).solutions().unwrap();
        assert!(solutions.next().is_none() && solutions.statistics().nodes == 0, "{claim}");
    }
}

#[test]
fn bounds_do_not_creep_round_a_cycle_of_lookups_or_maxima() {
    let wide = "var time[2], x, wait in 0..10^15; var pick in 1..2; minimize pick\n";
    for claim in [
        "time[1] <= x; time[pick] = x + wait + 1",
        "time[1] = max(x, wait); pick = 1 -> time[1] + time[2] < x",
    ] {
        let program = Loader::new().load_text(&format!("{wide}{claim}")).unwrap();
        let Outcome::Optimal(best) = Solver::new(program.model()).solve().unwrap() else {
            panic!()
        };
        assert_eq!(best.values(&program.vars("pick").unwrap()), [2], "{claim}");
    }
}

/// Neither failure counts nor local search find this in any reasonable number of nodes.
#[test]
fn a_puzzle_that_suits_a_simple_rule_is_solved_by_it() {
    let model = "var x[40] in 1..40; all_different(x)
        all_different(abs(x[i + 1] - x[i]) for i in 1..39)";
    let (solutions, summary) = crate::command::solve(model, "--json -t 60").json();
    let x: Vec<i64> = serde_json::from_value(solutions[0]["x"].clone()).unwrap();
    let mut steps: Vec<i64> = x.windows(2).map(|pair| (pair[0] - pair[1]).abs()).collect();
    steps.sort();
    assert_eq!(steps, Vec::from_iter(1..40));
    assert!(summary["stats"]["nodes"].as_u64().unwrap() < 100_000);
}
