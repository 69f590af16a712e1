//! Random equations, congruences, differences and parities, against brute force. The shrunk tuning
//! takes their small domains for wide ones.

use fastrand::Rng;

use super::Tally;
use super::counts::{Check, check, list};
use super::samples::seeds;
use crate::solver::tuning::Route;

/// A rule that often holds of `planted`.
fn rule(planted: &[i64], random: &mut Rng) -> (String, Check) {
    let factors =
        Vec::from_iter(planted.iter().map(|_| random.i64(-7..=7) * random.i64(0..=3).min(1)));
    let terms = factors.iter().enumerate().map(|(at, factor)| format!("{factor} * v{at}"));
    let text = Vec::from_iter(terms).join(" + ");
    let sum = move |v: &[i64]| factors.iter().zip(v).map(|(a, x)| a * x).sum::<i64>();
    let (total, k, m) = (sum(planted), random.i64(0..=3), random.i64(2..=7));
    let [a, b, c] = [0; 3].map(|_| random.usize(..planted.len()));
    match random.u8(..14) {
        0 | 1 => (format!("{text} = {total}"), Box::new(move |v| sum(v) == total)),
        2 => (
            format!("({text}) mod {m} = {}", total.rem_euclid(m)),
            Box::new(move |v| (sum(v) - total) % m == 0),
        ),
        3 => (
            format!("{text} >= {total}; {text} <= {total} + {k}"),
            Box::new(move |v| (total..=total + k).contains(&sum(v))),
        ),
        4 => (
            format!("{text} <= {total} + {m}; {text} != {total} + {k}"),
            Box::new(move |v| sum(v) <= total + m && sum(v) != total + k),
        ),
        5 => (
            format!("v{a} > {m} -> {text} = {total}"),
            Box::new(move |v| v[a] <= m || sum(v) == total),
        ),
        6 => (
            format!("v{a} mod {m} = 0 or v{b} mod 3 != 1"),
            Box::new(move |v| v[a] % m == 0 || v[b] % 3 != 1),
        ),
        7 => (
            format!("v{a} div {m} <= v{b} and v{c} != {k}"),
            Box::new(move |v| v[a] / m <= v[b] && v[c] != k),
        ),
        8 => (format!("{text} <= {total}"), Box::new(move |v| sum(v) <= total)),
        11 => (
            format!("all_different(v{a}, v{b} + 1, v{c} - {m})"),
            Box::new(move |v| v[a] != v[b] + 1 && v[a] != v[c] - m && v[b] + 1 != v[c] - m),
        ),
        12 => (
            format!("[v{a}, v{b}][v{c} mod 2 + 1] >= {m}"),
            Box::new(move |v| [v[a], v[b]][v[c] as usize % 2] >= m),
        ),
        13 => (format!("v{a} * v{b} <= {text}"), Box::new(move |v| v[a] * v[b] <= sum(v))),
        9 => (
            format!("max(v{a}, v{b}) >= v{c} + {k}"),
            Box::new(move |v| v[a].max(v[b]) >= v[c] + k),
        ),
        _ => (
            format!("v{a} < v{b} + {k} or {m} * v{b} < 3 * v{c}"),
            Box::new(move |v| v[a] < v[b] + k || m * v[b] < 3 * v[c]),
        ),
    }
}

#[test]
fn equations_and_congruences_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..220) {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(2..=4);
        let sizes = Vec::from_iter((0..count).map(|_| random.i64(5..=[40, 16, 9][count - 2])));
        let planted = Vec::from_iter(sizes.iter().map(|&size| random.i64(0..size)));
        let rules = (0..random.usize(1..=count)).map(|_| rule(&planted, &mut random)).collect();
        check(seed, &sizes, count - usize::from(seed % 5 == 0), rules, &mut tally);
    }
    tally.expect(&[Route::Parameters, Route::SharedSum, Route::Finishes("polytopes")]);
}

#[test]
fn cycles_of_inequalities_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..80) {
        let mut random = Rng::with_seed(seed);
        let link = |(a, b): (usize, usize)| -> (String, Check) {
            let (gap, scale) = (random.i64(-1..=1), random.i64(20..=21));
            let (text, holds): (String, Check) = match random.u8(..4) {
                0 => (
                    format!("{scale} * v{a} + {gap} <= 20 * v{b}"),
                    Box::new(move |v| scale * v[a] + gap <= 20 * v[b]),
                ),
                1 => (
                    format!("v{a} + v2 + {gap} <= v{b}"),
                    Box::new(move |v| v[a] + v[2] + gap <= v[b]),
                ),
                2 => (
                    format!("v{a} < max(v{b}, 2 * v2)"),
                    Box::new(move |v| v[a] < v[b].max(2 * v[2])),
                ),
                _ => (format!("v{a} + {gap} < v{b}"), Box::new(move |v| v[a] + gap < v[b])),
            };
            if random.bool() {
                return (text, holds);
            }
            (format!("v2 > 0 -> {text}"), Box::new(move |v| v[2] == 0 || holds(v)))
        };
        let mut rules = Vec::from([(0, 1), (1, 0)].map(link));
        // This leaves few solutions, and no bound to start from.
        rules.push(("v2 = 0 -> v0 + v1 <= 2".into(), Box::new(|v| v[2] > 0 || v[0] + v[1] <= 2)));
        check(seed, &[110, 110, 3], 3, rules, &mut tally);
    }
    tally.expect(&[Route::Cycle { is_learning: true }, Route::Cycle { is_learning: false }]);
}

#[test]
fn parities_in_any_spelling_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..100) {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(5..=9);
        let parity = |_| -> (String, Check) {
            let size = random.usize(2..=count.min(7));
            let (vars, odd) = (random.choose_multiple(0..count, size), random.i64(0..=1));
            let flags = Vec::from_iter(vars.iter().map(|at| format!("(v{at} = 1)")));
            let text = match random.u8(..5) {
                0 => format!("{} xor {}", flags.join(" xor "), odd == 0),
                1 => flags
                    .iter()
                    .fold((odd == 0).to_string(), |all, flag| format!("({all} != {flag})")),
                2 => format!("sum({}) mod 2 = {odd}", list(&vars)),
                3 => format!("sum({}) in {{{odd}, {odd} + 2, {odd} + 4, {odd} + 6}}", list(&vars)),
                _ => {
                    let text = format!("sum({}) in {{{odd}, {odd} + 4}}", list(&vars));
                    return (
                        text,
                        Box::new(move |v| vars.iter().map(|&at| v[at]).sum::<i64>() % 4 == odd),
                    );
                }
            };
            (text, Box::new(move |v| vars.iter().map(|&at| v[at]).sum::<i64>() % 2 == odd))
        };
        let mut rules = Vec::from_iter((0..count / 2).map(parity));
        if seed % 3 == 0 {
            rules.push(("v0 + v1 + v2 <= 2".into(), Box::new(|v| v[0] + v[1] + v[2] <= 2)));
        }
        check(seed, &vec![2; count], count - seed as usize % 4 / 2, rules, &mut tally);
    }
    tally.expect(&[Route::Parities, Route::PivotsDropped]);
}
