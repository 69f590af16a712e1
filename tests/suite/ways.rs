//! Counts that visit no solution, and what their tables give besides.

use std::collections::BTreeMap;

use cpsolve::tools::Census;
use cpsolve::*;

use crate::command::{run, solve};

const MODELS: &str = include_str!("../../benches/models/ways.cp");

fn model(name: &str) -> String {
    format!("# {}", MODELS.split("#= ").find(|model| model.starts_with(name)).unwrap())
}

/// The flags and the count of a model's small size, and of its large one.
fn cases(model: &str) -> Vec<(&str, &str)> {
    model.lines().filter_map(|line| line.strip_prefix("#> ")?.split_once(" => count ")).collect()
}

#[test]
fn plain_models_are_counted_at_sizes_that_no_search_could_reach() {
    for name in MODELS.split("#= ").skip(1).map(|model| model.split(':').next().unwrap()) {
        let model = model(name);
        let [small, large] = cases(&model)[..] else { panic!("{name}") };
        // The large tours take too long without optimisation.
        let (flags, count) = if name == "tours" { ("-D n=8", "9277152") } else { large };
        let ran = solve(&model, &format!("{flags} --count --stats"));
        let technique = if name == "pentominoes" { "exact cover" } else { "counted by: states" };
        assert!(ran.out.trim() == count && ran.err.contains(technique), "{name}: {ran:?}");
        for memory in ["0", "2k"] {
            let ran = solve(&model, &format!("{} --count --stats --memory {memory}", small.0));
            assert_eq!(ran.out.trim(), small.1, "{name} in {memory}");
            assert!(memory != "0" || !ran.err.contains("states"), "{ran:?}");
        }
    }
}

#[test]
fn a_full_memory_slows_a_count_and_does_not_change_it() {
    let mut ways = vec![1u64];
    for factor in (1..=8).map(|i| i * i) {
        let to =
            |total: usize| (1..=30).filter_map(|x| ways.get(total.checked_sub(factor * x)?)).sum();
        ways = (0..=3000).map(to).collect();
    }
    let model = "var x[8] in 1..30; sum(i * i * x[i] for i in 1..8) = 3000";
    for (memory, is_full) in [("1GiB", false), ("130K", true)] {
        let ran = solve(model, &format!("--count --stats -j1 --memory {memory}"));
        assert_eq!(ran.out, format!("{}\n", ways[3000]));
        assert!(
            ran.err.contains("by: states") && ran.err.contains("--memory was full") == is_full,
            "{ran:?}"
        );
    }
    for size in ["500", "lots", "-1M", "5x"] {
        let ran = run(&["examples/queens.cp", "--count", &format!("--memory={size}")]);
        assert!(ran.status == 2 && ran.err.contains("such as 500M"), "{ran:?}");
    }
}

#[test]
fn the_shards_of_a_count_by_states_add_up() {
    for (name, size, count) in
        [("dice", 30, 8153387690862163263471), ("dominoes", 10, 258584046368u128)]
    {
        let share = |k| solve(&model(name), &format!("-Dn={size} --count --shard {k}/3")).out;
        let shares = [1, 2, 3].map(|k| share(k).trim().parse::<u128>().unwrap());
        assert!(shares.iter().sum::<u128>() == count && !shares.contains(&0), "{shares:?}");
    }
}

#[test]
fn a_tree_falls_into_parts() {
    let model = "var colour[511] in 1..20\nfor i in 2..511 { colour[i] != colour[i div 2] }";
    let count = dashu_int::UBig::from(19u8).pow(510) * 20u8;
    assert_eq!(solve(model, "--count").out, format!("{count}\n"));
}

#[test]
fn plain_remainders_wide_sums_and_tilings_are_counted() {
    let parity = "var on[9, 9] in bool\nfor i in 1..9 { count(on[i, ..]) mod 2 = 0; count(on[.., i]) in {0, 2, 4, 6, 8} }";
    assert_eq!(solve(parity, "--count").out, format!("{}\n", 1u128 << 64));
    let sum = "var x[4] in 0..30000\nsum(x) = 30000";
    assert_eq!(solve(sum, "--count").out, format!("{}\n", 30_003u64 * 30_002 * 30_001 / 6));
    let pictures = model("pentominoes").split("let ways").next().unwrap().to_string();
    let tiling = "var piece[n, 60 / n] in 1..12\ntiling(piece, [placements(orientations(shape(it)), board) for it in pictures])";
    let ran = solve(&(pictures + tiling), "-Dn=4 --count --stats");
    assert!(ran.out == "1472\n" && ran.err.contains("exact cover"), "{ran:?}");
}

/// Once a job has donated a branch, the part of its tree that is done says nothing of the whole.
#[test]
fn threads_do_not_starve_a_long_count_by_states() {
    let counts = ["-j1", "-j2"]
        .map(|threads| solve(&model("apart"), &format!("-Dn=6000 --count {threads}")).out);
    let fibonacci =
        (0..6_000).fold([1u8, 1].map(dashu_int::UBig::from), |[a, b], _| [b.clone(), a + b]);
    assert_eq!(counts, [0; 2].map(|_| format!("{}\n", fibonacci[1])));
}

#[test]
fn helpers_never_tell_solutions_apart() {
    // The strings in which some run of three has a sum of at least 2: there is a 11, or a 101.
    let model = "var x[60] in bool\nhelper at[58] in bool\nany(at)\nfor i in 1..58 { at[i] -> count(x[i..i + 2]) >= 2 }";
    let mut others = vec![1u64, 2, 3];
    (3..=60).for_each(|length| others.push(others[length - 1] + others[length - 3]));
    assert_eq!(solve(model, "--count").out, format!("{}\n", (1 << 60) - others[60]));
}

#[test]
fn a_count_stops_at_its_cap() {
    let queens =
        |flags: &[&str]| run(&[&["examples/queens.cp", "--count", "--up-to"], flags].concat());
    for (cap, text) in [("91", "at least 91\n"), ("92", "at least 92\n"), ("93", "92\n")] {
        let ran = queens(&[cap]);
        assert_eq!((&*ran.out, ran.status), (text, 0));
    }
    let summary = queens(&["1000", "-Dn=22", "--json"]).json().1;
    assert!(summary["solutions"] == 1000 && summary["complete"] == false, "{summary}");
    assert_eq!(queens(&["5", "-Dn=3"]).status, 1);
}

#[test]
fn candidates_say_in_how_many_solutions_each_value_occurs() {
    let mines = "var mine[5] in bool\ncount(mine[1..3]) = 1; count(mine[3..5]) = 1";
    assert_eq!(
        solve(mines, "--candidates --count").out,
        "mine = [2, 2, 1, 2, 2]\nof 5 solutions\n"
    );
    let sums = "var x, y in 1..3\nx + y <= 3";
    assert_eq!(
        solve(sums, "--candidates --count").out,
        "x = {1: 2, 2: 1}\ny = {1: 2, 2: 1}\nof 3 solutions\n"
    );
    let json = solve(sums, "--candidates --count --json").json().1;
    assert_eq!(json["counts"].to_string(), r#"{"x":[2,1],"y":[2,1]}"#);
    assert!(json["solutions"] == 3 && json["complete"] == true, "{json}");
    let many = solve(
        "var mine[80] in bool\ncount(mine) = 21; mine[1]; not mine[2]; mine[3] != mine[4]",
        "--candidates -c",
    )
    .out;
    assert!(many.starts_with("mine = [100%, 0%, 50.0%, 50.0%, 25.0%,"), "{many}");
    let none = solve("var x in 1..3; x > 5", "--candidates --count");
    assert_eq!((&*none.out, none.status), ("no solution\n", 1));
    let cut = run(&["examples/queens.cp", "-Dn=30", "--candidates", "--count", "-t", "50ms"]);
    assert!(cut.status == 3 && cut.out.contains("time limit"), "{cut:?}");
}

/// Pearson's statistic of the draws of many seeds.
fn chi_squared(first: impl Fn(u64) -> Vec<i64>, solutions: usize) -> f64 {
    let (mut seen, each) = (BTreeMap::<Vec<i64>, f64>::new(), 40.0);
    (0..40 * solutions as u64).for_each(|seed| *seen.entry(first(seed)).or_default() += 1.0);
    let missing = (solutions - seen.len()) as f64 * each;
    seen.values().map(|count| (count - each).powi(2) / each).sum::<f64>() + missing
}

#[test]
fn uniform_draws_pass_a_chi_squared_test_that_a_shuffled_search_fails() {
    // It has parts, a helper with several values, and branches of very different sizes.
    let text =
        "var x[9] in 0..1\nhelper h in 0..2\nh >= x[9]\nfor i in 2..9 { x[i] <= x[i div 2] }";
    let program = Loader::new().load_text(text).unwrap();
    let (model, xs) = (program.model(), program.vars("x").unwrap());
    // With 55 degrees of freedom, the statistic lies between these 998 times in 1,000.
    let (solutions, likely) = (56, 28.2..93.2);
    for memory in [1 << 30, 0] {
        let mut options = Options::default();
        options.memory = memory;
        let census = Census::new(model, &options).unwrap();
        assert_eq!(census.summary().solutions, solutions as u64);
        for nth in [0, 2] {
            let statistic = chi_squared(
                |seed| census.draws(seed).nth(nth).unwrap().unwrap().values(&xs),
                solutions,
            );
            assert!(likely.contains(&statistic), "{statistic} with {memory} bytes");
        }
    }
    let shuffled = |seed| Solver::new(model).order(Order::Random(seed)).solve().unwrap();
    assert!(
        chi_squared(|seed| shuffled(seed).solution().unwrap().values(&xs), solutions) > likely.end
    );
}

#[test]
fn uniform_draws_repeat_with_their_seed() {
    let draws = |flags: &str| {
        solve(&model("dominoes"), &format!("-Dn=10 --uniform -n 3 --json {flags}")).json()
    };
    let (first, summary) = draws("--seed 1 -j1");
    assert!(
        first.len() == 3 && summary["solutions"] == 3 && summary["complete"] == false,
        "{summary}"
    );
    assert!(first == draws("--random --seed 1 -j3").0 && first != draws("--seed 2").0);
    let best = solve("var x, y in 1..3\nmaximize x", "--uniform --seed 1 --all --json").json();
    assert!(
        best.0.len() == 3 && best.1["status"] == "optimal" && best.1["complete"] == true,
        "{best:?}"
    );
    assert_eq!(solve("var x in 1..3; x > 5", "--uniform").status, 1);
}

/// The sum of some variables is a multiple of 7, or by its reader perhaps of something else.
#[derive(Debug)]
struct Sevenfold(Vec<Var>, Option<i64>);

impl Constraint for Sevenfold {
    fn scope(&self) -> Vec<Var> {
        self.0.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.values(&self.0).iter().sum::<i64>() % 7 == 0
    }

    fn reader(&self, _: &Reading) -> Option<Reader> {
        let (modulus, turns) = (self.1?, self.0.len());
        Some(Reader::new(1, move |turn, value, residue| {
            residue[0] = (residue[0] as i64 + value).rem_euclid(modulus) as u64;
            turn + 1 < turns || residue[0] == 0
        }))
    }
}

#[test]
fn an_outside_constraint_takes_part_with_a_reader_or_without() {
    let count = |modulus| {
        let mut model = Model::new();
        let xs = model.vars(20, 0..=6);
        model.post(Sevenfold(xs, modulus));
        Solver::new(&model).count()
    };
    assert_eq!(count(Some(7)).unwrap(), 7u64.pow(19));
    assert!(matches!(count(Some(6)), Err(Error::Unsound(text)) if text.contains("`reader`")));

    let mut model = Model::new();
    let xs = model.vars(41, 0..=6);
    xs.windows(3).step_by(2).for_each(|xs| model.post(Sevenfold(xs.to_vec(), None)));
    assert_eq!(Solver::new(&model).count().unwrap(), 7u64.pow(21));

    testkit::check(|case| Sevenfold(case.vars(0..=4, 0..=6), Some(7)));
    let fault = testkit::try_check(|case| Sevenfold(case.vars(0..=4, 0..=6), Some(6))).unwrap_err();
    assert!(fault.to_string().contains("`reader`"), "{fault}");
}
