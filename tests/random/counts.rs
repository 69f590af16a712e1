//! Random models of the kinds that states and exact cover count, against brute force.

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{Tally, compare, projected, tuning};
use crate::solver::count::Polytopes;
use crate::solver::search::{Step, Worker};
use crate::solver::tuning::Route;
use crate::{Loader, Var};

pub type Check = Box<dyn Fn(&[i64]) -> bool>;

/// The variables are `v0`, `v1` and so on, and those after the first `visible` are helpers.
pub fn check(
    seed: u64,
    sizes: &[i64],
    visible: usize,
    rules: Vec<(String, Check)>,
    tally: &mut Tally,
) {
    let declare = |(at, size): (usize, &i64)| {
        format!("{} v{at} in 0..{}\n", if at < visible { "var" } else { "helper" }, size - 1)
    };
    let mut text = String::from_iter(sizes.iter().enumerate().map(declare));
    text.extend(rules.iter().map(|rule| format!("{}\n", rule.0)));
    let mut solutions = assignments(&Vec::from_iter(sizes.iter().map(|&size| (0..size).collect())));
    solutions.retain(|values| rules.iter().all(|rule| rule.1(values)));
    let solutions = projected(solutions, visible);
    if solutions.len() <= 500 {
        let mut loader = Loader::new();
        loader.tuning = Some(tuning(seed));
        let program = loader.load_text(&text).unwrap();
        let vars: Vec<Var> =
            (0..visible).map(|at| program.vars(&format!("v{at}")).unwrap()[0]).collect();
        compare(program.model(), &vars, &solutions, seed, &text);
        // On models this small, it seldom wins a race.
        if let Some(mut polytopes) = Polytopes::new(program.model())
            && polytopes.run(20_000_000) == Step::Exhausted
        {
            assert_eq!(polytopes.counted(), solutions.len().into(), "seed {seed}\n{text}");
            program.model().tuning.take(Route::Finishes("polytopes"));
        }
        tally.add(program.model(), !solutions.is_empty());
    }
}

pub fn list(vars: &[usize]) -> String {
    format!("[{}]", Vec::from_iter(vars.iter().map(|at| format!("v{at}"))).join(", "))
}

/// A rule on three variables, which need not differ.
fn local_rule(vars @ [a, b, c]: [usize; 3], random: &mut Rng) -> (String, Check) {
    let (k, all) = (random.i64(1..=3), list(&vars));
    match random.u8(..12) {
        0 => (format!("v{a} != v{b}"), Box::new(move |v| v[a] != v[b])),
        1 => (format!("v{a} + v{b} + v{c} <= {k}"), Box::new(move |v| v[a] + v[b] + v[c] <= k)),
        2 => (
            format!("v{a} - v{b} + 2 * v{c} = {k}"),
            Box::new(move |v| v[a] - v[b] + 2 * v[c] == k),
        ),
        3 => (format!("v{a} = 0 or v{b} < v{c}"), Box::new(move |v| v[a] == 0 || v[b] < v[c])),
        4 => (format!("abs(v{a} - v{b}) != 1"), Box::new(move |v| (v[a] - v[b]).abs() != 1)),
        5 => (format!("max(v{b}, v{c}) = v{a}"), Box::new(move |v| v[b].max(v[c]) == v[a])),
        6 => (format!("v{a} * v{b} = v{c}"), Box::new(move |v| v[a] * v[b] == v[c])),
        7 => (
            format!("[v{b}, 1, v{c}][v{a} + 1] = v{c}"),
            Box::new(move |v| [v[b], 1, v[c]][v[a] as usize] == v[c]),
        ),
        8 => (
            format!("lex_less([v{a}, v{b}], [v{b}, v{c}])"),
            Box::new(move |v| (v[a], v[b]) < (v[b], v[c])),
        ),
        9 => (
            format!("regular({all}, [[1, 0, 1], [1, 1, 2], [2, 0, 1], [2, 2, 2]], 1, 1..2)"),
            Box::new(move |v| {
                let step = |state: usize, at: &usize| {
                    [[Some(0), Some(1), None], [Some(0), None, Some(1)]][state][v[*at] as usize]
                };
                vars.iter().try_fold(0usize, |state: usize, at| step(state, at)).is_some()
            }),
        ),
        10 => (format!("2 * v{a} >= v{b} + v{c}"), Box::new(move |v| 2 * v[a] >= v[b] + v[c])),
        _ => (
            format!("count(v{a} = v{b}, v{b} = v{c}, v{a} = 1) = 1"),
            Box::new(move |v| {
                [v[a] == v[b], v[b] == v[c], v[a] == 1].iter().filter(|it| **it).count() == 1
            }),
        ),
    }
}

#[test]
fn rules_along_trees_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..350) {
        let random = &mut Rng::with_seed(seed);
        let sizes = Vec::from_iter((0..random.usize(6..=10)).map(|_| random.i64(2..=3)));
        // The tree's nodes are in any order, so that helpers stand anywhere in it.
        let mut nodes = Vec::from_iter(0..sizes.len());
        random.shuffle(&mut nodes);
        let parents = Vec::from_iter((0..sizes.len()).map(|at| random.usize(..at.max(1))));
        let rule = |at: usize| {
            let third = if random.u8(..3) == 0 { parents[parents[at]] } else { at };
            local_rule([at, parents[at], third].map(|at| nodes[at]), random)
        };
        let mut rules = Vec::from_iter((1..sizes.len()).map(rule));
        if random.u8(..4) == 0 {
            let (vars, most) = (random.choose_multiple(0..sizes.len(), 5), random.i64(2..=6));
            let text = format!("sum({}) <= {most}", list(&vars));
            rules
                .push((text, Box::new(move |v| vars.iter().map(|&at| v[at]).sum::<i64>() <= most)));
        }
        let helpers = if random.bool() { random.usize(1..=4) } else { 0 };
        check(seed, &sizes, sizes.len() - helpers, rules, &mut tally);
    }
    tally.expect(&[
        Route::Finishes("states"),
        Route::Automata,
        Route::Residues,
        Route::HelperSets,
        Route::StateParts,
        Route::FullLayer,
        Route::FullCache,
        Route::SharedLayer,
        Route::Diagram,
        Route::NoDiagram,
        Route::Shard,
    ]);
}

#[test]
fn exact_covers_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..150) {
        let random = &mut Rng::with_seed(seed);
        // Each row comes with its mirror image in half the models, which are then symmetric.
        let (count, is_mirrored) = (2 * random.usize(4..=7), random.bool());
        let mut rules = Vec::<(String, Check)>::new();
        for _ in 0..random.usize(3..=6) / (1 + usize::from(is_mirrored)) + 1 {
            let length = random.usize(2..=6);
            let (row, kind) = (random.choose_multiple(0..count, length), random.u8(..8));
            let image = Vec::from_iter(row.iter().map(|at| count - 1 - at));
            for row in [row].into_iter().chain(is_mirrored.then_some(image)) {
                let (text, row, least) = match kind {
                    0 => (format!("v{} = 0 or v{} = 0", row[0], row[1]), row[..2].to_vec(), 0),
                    1 => (format!("2 * sum({}) <= 3", list(&row)), row, 0),
                    _ => (format!("sum({}) = 1", list(&row)), row, 1),
                };
                rules.push((
                    text,
                    Box::new(move |v| {
                        (least..=1).contains(&row.iter().map(|&at| v[at]).sum::<i64>())
                    }),
                ));
            }
        }
        check(seed, &vec![2; count], count, rules, &mut tally);
    }
    tally.expect(&[
        Route::Finishes("exact cover"),
        Route::Splits("exact cover"),
        Route::NarrowTable,
        Route::Finds("exact cover"),
        Route::SortedListing,
        Route::TooManyToSort,
        Route::Finishes("symmetry"),
        Route::Shard,
    ]);
}

#[test]
fn tilings_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..200) {
        let random = &mut Rng::with_seed(seed);
        // The pieces come from a few whole tilings, and some mix.
        let (count, mut pieces) = (random.usize(4..=6), Vec::new());
        for _ in 0..random.usize(2..=12) {
            let labels = Vec::from_iter((0..count).map(|_| random.i64(0..3)));
            pieces.extend((0..3).map(|label| {
                (label, Vec::from_iter((0..count).filter(|&at| labels[at] == label)))
            }));
        }
        let row = |(label, places): &(i64, Vec<usize>)| {
            Vec::from_iter([*label].into_iter().chain(places.iter().map(|&at| at as i64 + 1)))
        };
        let (cells, rows) =
            (list(&Vec::from_iter(0..count)), Vec::from_iter(pieces.iter().map(row)));
        let is_tiled = move |v: &[i64]| {
            (0..3).all(|label| {
                pieces.contains(&(label, (0..count).filter(|&at| v[at] == label).collect()))
            })
        };
        let sizes = Vec::from_iter((0..count).map(|_| [1, 2, 3, 3, 3, 3, 4][random.usize(..7)]));
        let rule: (_, Check) = (
            format!("tiling({cells}, {rows:?}, 0..2)"),
            Box::new(move |v| is_tiled(v) && !v.contains(&3)),
        );
        check(seed, &sizes, count, vec![rule], &mut tally);
    }
    tally.expect(&[Route::Finishes("exact cover"), Route::Finds("exact cover")]);
}

#[test]
fn remainders_and_wide_sums_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..120) {
        let random = &mut Rng::with_seed(seed);
        let sizes = Vec::from_iter((0..5).map(|_| random.i64(2..=6)));
        let rule = |_| -> (String, Check) {
            let factors = Vec::from_iter((0..5).map(|_| random.i64(-2..=3)));
            let text = format!(
                "({})",
                Vec::from_iter((0..5).map(|at| format!("{} * v{at}", factors[at]))).join(" + ")
            );
            let (sum, m) = (
                move |v: &[i64]| (0..5).map(|at| factors[at] * v[at]).sum::<i64>(),
                random.i64(2..=5),
            );
            match random.u8(..6) {
                0 => (format!("{text} mod {m} = 1"), Box::new(move |v| sum(v).rem_euclid(m) == 1)),
                1 => {
                    (format!("{text} mod {m} > v0"), Box::new(move |v| sum(v).rem_euclid(m) > v[0]))
                }
                2 => (
                    format!("{text} in {{0, 2, 4, 7}}"),
                    Box::new(move |v| [0, 2, 4, 7].contains(&sum(v))),
                ),
                3 => (format!("{text} <= {m}"), Box::new(move |v| sum(v) <= m)),
                _ => (format!("{text} = {m}"), Box::new(move |v| sum(v) == m)),
            }
        };
        let rules = (0..2).map(rule).collect();
        check(seed, &sizes, 5 - usize::from(seed % 3 == 0), rules, &mut tally);
    }
    tally.expect(&[Route::Finishes("states"), Route::Congruence, Route::BinaryDigits]);
}
