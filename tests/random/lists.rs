//! Lists whose length is a decision, arrays with keys, and tasks that may be left out, against brute
//! force.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::Tally;
use super::counts::{Check, check};
use super::numbers::{Term, rule};
use super::samples::seeds;

type Items = Box<dyn Fn(&[i64]) -> Vec<i64>>;

/// Each variable is in `0..4`.
fn list(random: &mut Rng) -> (String, Items) {
    let ([a, b], k) = ([0; 2].map(|_| random.usize(..4)), random.i64(0..=3));
    match random.u8(..7) {
        0 => (format!("[v0, v1, v2, v3][1..v{a}]"), Box::new(move |v| v[..v[a] as usize].into())),
        1 => {
            (format!("[v0, v1, v2, v3][v{a} + 1..4]"), Box::new(move |v| v[v[a] as usize..].into()))
        }
        2 => (
            format!("[x for x in [v0, v1, v2, v3] where x > {k}]"),
            Box::new(move |v| v.iter().copied().filter(|&x| x > k).collect()),
        ),
        3 => (
            format!("[2 * x - 3 for x in [v0, v1, v2, v3] where x != v{a}]"),
            Box::new(move |v| {
                v.iter().copied().filter(|&x| x != v[a]).map(|x| 2 * x - 3).collect()
            }),
        ),
        4 => (
            format!("[t + v{b} for t in v{a}..v{b} + 1]"),
            Box::new(move |v| (v[a]..=v[b] + 1).map(|t| t + v[b]).collect()),
        ),
        // What is left out may be undefined.
        5 => (
            format!("[6 div x for x in [v0, v1, v2] where x != 0 and x != v{a}]"),
            Box::new(move |v| {
                v[..3].iter().copied().filter(|&x| x != 0 && x != v[a]).map(|x| 6 / x).collect()
            }),
        ),
        _ => (
            format!("reverse([i for i in 0..4 where i < v{a} or i = v{b}])"),
            Box::new(move |v| (0..=4).rev().filter(|&i| i < v[a] || i == v[b]).collect()),
        ),
    }
}

fn term(random: &mut Rng) -> Term {
    let ((xs, items), (ys, others)) = (list(random), list(random));
    let (at, k) = (random.usize(..4), random.usize(..2));
    let of_items = |text: String, meaning: fn(&[i64]) -> Option<i64>, items: Items| -> Term {
        (text, Box::new(move |v| meaning(&items(v))))
    };
    let distinct = |xs: &[i64]| Some(BTreeSet::from_iter(xs).len() as i64);
    match random.u8(..14) {
        0 => of_items(format!("sum({xs})"), |xs| Some(xs.iter().sum()), items),
        1 => of_items(format!("product({xs})"), |xs| Some(xs.iter().product()), items),
        2 => of_items(format!("min({xs})"), |xs| xs.iter().copied().min(), items),
        3 => of_items(format!("max({xs})"), |xs| xs.iter().copied().max(), items),
        4 => of_items(format!("len({xs})"), |xs| Some(xs.len() as i64), items),
        5 => of_items(format!("distinct_count({xs})"), distinct, items),
        6 => of_items(
            format!("number({xs})"),
            |xs| Some(xs.iter().fold(0, |so_far, x| 10 * so_far + x)),
            items,
        ),
        7 => of_items(
            format!("count(all_different({xs}))"),
            |xs| Some((BTreeSet::from_iter(xs).len() == xs.len()).into()),
            items,
        ),
        8 => (format!("{xs}[{k} + 1]"), Box::new(move |v| items(v).get(k).copied())),
        9 => (
            format!("{xs}[v{at}]"),
            Box::new(move |v| items(v).get(usize::try_from(v[at] - 1).ok()?).copied()),
        ),
        10 => {
            (format!("count({xs} = {ys})"), Box::new(move |v| Some((items(v) == others(v)).into())))
        }
        11 => (
            format!("count(v{at} in {xs})"),
            Box::new(move |v| Some(items(v).contains(&v[at]).into())),
        ),
        12 => (
            format!("count(x < y for x in {xs}, y in {ys})"),
            Box::new(move |v| {
                let below = |x: &i64| others(v).iter().filter(|&y| x < y).count() as i64;
                Some(items(v).iter().map(below).sum())
            }),
        ),
        _ => (
            format!("worth[v{at} * ({k} + 1) + 1]"),
            Box::new(move |v| match v[at] * (k as i64 + 1) + 1 {
                5 => Some(7),
                1 => Some(8),
                2 => Some(6),
                _ => None,
            }),
        ),
    }
}

fn looped_rule(random: &mut Rng) -> (String, Check) {
    let ((xs, items), at) = (list(random), random.usize(..4));
    (
        format!("for x in {xs} {{ x != v{at} + 1 }}"),
        Box::new(move |v| !items(v).contains(&(v[at] + 1))),
    )
}

#[test]
fn lists_of_any_length_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..150) {
        let random = &mut Rng::with_seed(seed);
        let planted = [0; 4].map(|_| random.i64(0..4));
        let mut rules: Vec<(String, Check)> =
            vec![("param worth[[5, 1, 2]] = [7, 8, 6]".into(), Box::new(|_| true))];
        rules.extend((0..2).map(|_| rule(term(random), &planted, random)));
        if seed % 3 == 0 {
            rules.push(looped_rule(random));
        }
        check(seed, &[4; 4], 4 - usize::from(seed % 5 == 0), rules, &mut tally);
    }
    tally.expect(&[]);
}

/// The starts of three tasks are `v0` to `v2`, and the next three say which are present.
#[test]
fn optional_tasks_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..50) {
        let random = &mut Rng::with_seed(seed);
        let [lengths, mut uses] = [0; 2].map(|_| [0; 3].map(|_| random.i64(0..=3)));
        let (mut capacity, present) = (random.i64(1..=3), "[v3 = 1, v4 = 1, v5 = 1]");
        let text = if random.bool() {
            format!("cumulative([v0, v1, v2], {lengths:?}, {uses:?}, {capacity}, {present})")
        } else {
            (uses, capacity) = ([1; 3], 1);
            format!("no_overlap([v0, v1, v2], {lengths:?}, {present})")
        };
        let fits = move |v: &[i64]| {
            (0..8).all(|time| {
                let runs =
                    |&at: &usize| v[at + 3] == 1 && (v[at]..v[at] + lengths[at]).contains(&time);
                (0..3).filter(runs).map(|at| uses[at]).sum::<i64>() <= capacity
            })
        };
        let rule: (String, Check) = match seed % 4 {
            0 => (format!("not {text}"), Box::new(move |v| !fits(v))),
            _ => (text, Box::new(fits)),
        };
        check(seed, &[3, 4, 3, 2, 2, 2], 6, vec![rule], &mut tally);
    }
    tally.expect(&[]);
}
