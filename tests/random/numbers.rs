//! Primes, divisors, roots, digits, bits and large powers, against their schoolbook definitions.

use dashu_int::IBig;
use fastrand::Rng;

use super::Tally;
use super::counts::{Check, check};
use super::samples::seeds;
use crate::solver::tuning::Route;

/// An expression, and its value unless that is undefined.
pub type Term = (String, Meaning<Option<i64>>);
type Meaning<T> = Box<dyn Fn(&[i64]) -> T>;

fn gcd(a: i64, b: i64) -> i64 {
    (1..=a.abs().max(b.abs())).rev().find(|it| a % it == 0 && b % it == 0).unwrap_or(0)
}

fn lcm(a: i64, b: i64) -> i64 {
    (1..=b.abs()).map(|times| times * a.abs()).find(|it| it % b == 0).unwrap_or(0)
}

fn power_mod(base: i64, exponent: i64, modulus: i64) -> Option<i64> {
    if exponent < 0 || modulus == 0 {
        return None;
    }
    let rest = (0..exponent).fold(1, |so_far, _| so_far * base % modulus).rem_euclid(modulus);
    Some(if modulus < 0 && rest != 0 { rest + modulus } else { rest })
}

/// From the highest.
fn digits(x: i64, base: i64) -> Vec<i64> {
    let mut above = if x.abs() < base { Vec::new() } else { digits(x / base, base) };
    above.push(x.abs() % base);
    above
}

fn leaf(random: &mut Rng) -> Term {
    let at = random.usize(..3);
    let scale = [1, 1, 1, 2, 7, -1, 0][random.usize(..7)];
    let shift = [0, 0, 1, -4, 9][random.usize(..5)];
    (format!("({scale} * v{at} + {shift})"), Box::new(move |v| Some(scale * v[at] + shift)))
}

fn term(depth: u8, random: &mut Rng) -> Term {
    if depth == 0 {
        return leaf(random);
    }
    let [(a, p), (b, q)] = [0; 2].map(|_| term(random.u8(..depth), random));
    let (at, base) = (random.usize(..3), random.i64(2..=10));
    let binary = |text: String,
                  meaning: fn(i64, i64) -> Option<i64>,
                  [p, q]: [Meaning<_>; 2]|
     -> Term { (text, Box::new(move |v| meaning(p(v)?, q(v)?))) };
    match random.u8(..14) {
        0 => binary(format!("gcd({a}, {b})"), |a, b| Some(gcd(a, b)), [p, q]),
        1 => binary(format!("lcm({a}, {b})"), |a, b| Some(lcm(a, b)), [p, q]),
        2 => binary(format!("bit_and({a}, {b})"), |a, b| Some(a & b), [p, q]),
        3 => binary(format!("bit_or({a}, {b})"), |a, b| Some(a | b), [p, q]),
        4 | 5 => binary(format!("bit_xor({a}, {b})"), |a, b| Some(a ^ b), [p, q]),
        6 => (format!("isqrt({a} + v{at})"), Box::new(move |v| (p(v)? + v[at]).checked_isqrt())),
        7 => (
            format!("count(is_prime({a}))"),
            Box::new(move |v| {
                Some(p(v).is_some_and(|x| x > 1 && (2..x).all(|it| x % it != 0)).into())
            }),
        ),
        8 => (format!("shift_right({a}, v{at})"), Box::new(move |v| Some(p(v)? >> v[at]))),
        9 => {
            (format!("shift_left({a}, v{at} mod 3)"), Box::new(move |v| Some(p(v)? << (v[at] % 3))))
        }
        10 => (
            format!("({a}^(9 * v{at} - 9) mod ({b} + v{at}))"),
            Box::new(move |v| power_mod(p(v)?, 9 * v[at] - 9, q(v)? + v[at])),
        ),
        11 => (
            format!("((3 * {a}^(v{at} + 70) + 1) mod {base})"),
            Box::new(move |v| Some((3 * power_mod(p(v)?, v[at] + 70, base)? + 1) % base)),
        ),
        12 => {
            let (a, p) = leaf(random);
            let text = format!("sum(digits_in_base({a}, {base}))");
            (text, Box::new(move |v| Some(digits(p(v)?, base).iter().sum())))
        }
        _ => {
            let place = random.usize(..2);
            let text = format!("digits(v{at} * v0 * 3)[{place} + 1]");
            (text, Box::new(move |v| digits(v[at] * v[0] * 3, 10).get(place).copied()))
        }
    }
}

/// A comparison with the term's value at `planted`, which may be negated.
pub fn rule((text, value): Term, planted: &[i64], random: &mut Rng) -> (String, Check) {
    let goal = value(planted).unwrap_or(1);
    match random.u8(..4) {
        0 => (format!("{text} <= {goal}"), Box::new(move |v| value(v).is_some_and(|x| x <= goal))),
        1 => (
            format!("not ({text} < {goal})"),
            Box::new(move |v| value(v).is_none_or(|x| x >= goal)),
        ),
        _ => (format!("{text} = {goal}"), Box::new(move |v| value(v) == Some(goal))),
    }
}

#[test]
fn functions_of_whole_numbers_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..160) {
        let random = &mut Rng::with_seed(seed);
        let sizes = [0; 3].map(|_| random.i64(4..=9));
        let planted = sizes.map(|size| random.i64(0..size));
        let rules = (0..random.usize(1..=2)).map(|_| rule(term(2, random), &planted, random));
        check(seed, &sizes, 3 - usize::from(seed % 5 == 0), rules.collect(), &mut tally);
    }
    tally.expect(&[Route::Digits, Route::KnownDigit, Route::Numeric]);
}

#[test]
fn products_far_past_64_bits_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..50) {
        let random = &mut Rng::with_seed(seed);
        let factor = |at: usize| -> (String, Meaning<IBig>) {
            let (base, step) = ([2, 3, -2, 10][random.usize(..4)], random.usize(1..=12));
            let scale = 10i64.pow(random.u32(..12));
            match random.u8(..3) {
                0 => (
                    format!("({scale} * v{at} * v{at} - 1)"),
                    Box::new(move |v| (scale * v[at] * v[at] - 1).into()),
                ),
                _ => (
                    format!("({base})^({step} * v{at})"),
                    Box::new(move |v| IBig::from(base).pow(step * v[at] as usize)),
                ),
            }
        };
        let (texts, factors): (Vec<_>, Vec<_>) = (0..3).map(factor).unzip();
        let product = move |v: &[i64]| factors.iter().map(|it| it(v)).product::<IBig>();
        let goal = [1, -1, 4, 81, 4_096, 1_000_000, -50_000, 1 << 40][random.usize(..8)];
        let gap = move |v: &[i64]| product(v) - IBig::from(goal + v[0]);
        let (operator, holds): (_, Check) = match random.u8(..4) {
            0 => ("<=", Box::new(move |v| gap(v) <= IBig::ZERO)),
            1 => (">", Box::new(move |v| gap(v) > IBig::ZERO)),
            2 => ("!=", Box::new(move |v| !gap(v).is_zero())),
            _ => ("=", Box::new(move |v| gap(v).is_zero())),
        };
        let rule = format!("{} {operator} {goal} + v0", texts.join(" * "));
        check(seed, &[5, 4, 5], 3, vec![(rule, holds)], &mut tally);
    }
    tally.expect(&[Route::Saturation, Route::BoundedFactor]);
}
