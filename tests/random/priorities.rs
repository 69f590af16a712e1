//! Ranked objectives, wishes, routes and the least value of a parameter, against brute force.

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{Tally, compare, load, tuning};
use crate::solver::tuning::Route;
use crate::tools::{Least, Sought};
use crate::{Event, Loader, Options, Query, Solver};

/// A sum of the items of `x`, as text and as its factors.
fn sum(random: &mut Rng) -> (String, [i64; 4]) {
    let factors = [0; 4].map(|_| random.i64(-2..=2) * random.i64(0..=1));
    (format!("sum(a * b for [a, b] in zip({factors:?}, x))"), factors)
}

fn total(factors: &[i64], x: &[i64]) -> i64 {
    factors.iter().zip(x).map(|(a, b)| a * b).sum()
}

#[test]
fn priorities_and_wishes_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..80) {
        let random = &mut Rng::with_seed(seed);
        let ((rule, factors), most) = (sum(random), random.i64(-3..=4));
        let mut text = format!("var x[4] in 0..2\n{rule} <= {most}\n");
        let mut points = assignments(&vec![vec![0, 1, 2]; 4]);
        points.retain(|x| total(&factors, x) <= most);
        // For each objective: whether it is maximised, and its value at each point.
        let mut ranks: Vec<(bool, Vec<i64>)> = Vec::new();
        let mut was_wish = false;
        for _ in 0..random.usize(2..=5) {
            let ((words, factors), is_wish) = (sum(random), random.bool());
            if is_wish {
                let weight = random.i64(0..=3);
                text += &format!("for i in 1..2 {{ prefer {words} > x[i] weight {weight} * i }}\n");
                if !was_wish {
                    ranks.push((false, vec![0; points.len()]));
                }
                for (cost, x) in ranks.last_mut().unwrap().1.iter_mut().zip(&points) {
                    let broken = (1..=2).filter(|&i| total(&factors, x) <= x[i as usize - 1]);
                    *cost += weight * broken.sum::<i64>();
                }
            } else {
                let maximises = random.bool();
                text += &format!("{} {words}\n", if maximises { "maximize" } else { "minimize" });
                ranks.push((maximises, points.iter().map(|x| total(&factors, x)).collect()));
            }
            was_wish = is_wish;
        }
        let (mut left, mut optima) = (Vec::from_iter(0..points.len()), Vec::new());
        for (maximises, values) in &ranks {
            let reached = left.iter().map(|&at| values[at]);
            let best = if *maximises { reached.max() } else { reached.min() };
            left.retain(|&at| Some(values[at]) == best);
            optima.push(best);
        }
        let program = load(&text, seed).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let (model, xs) = (program.model(), program.vars("x").unwrap());
        let optimal = Vec::from_iter(left.iter().map(|&at| points[at].clone()));
        compare(model, &xs, &optimal, seed, &text);

        // No bound that a run gives on its way cuts off the optimum.
        let mut run = Solver::new(model).start(Query::ONE).unwrap();
        while run.step(seed % 200).unwrap() != Event::Over {
            for (at, score) in run.summary().objectives.iter().enumerate() {
                let is_sound = score.bound.zip(optima[at]).is_none_or(|(bound, best)| {
                    if ranks[at].0 { bound >= best } else { bound <= best }
                });
                assert!(is_sound, "seed {seed}: {score:?}\n{text}");
            }
        }
        let values = Vec::from_iter(run.summary().objectives.iter().map(|score| score.value));
        assert_eq!(values, optima, "seed {seed}\n{text}");
        tally.add(model, !points.is_empty());
    }
    tally.expect(&[Route::NextObjective]);
}

/// The depot is 1. `plan` is `next`, and then `first`.
fn are_routes(plan: &[i64], places: usize) -> bool {
    let (next, first) = plan.split_at(places);
    let mut visited = Vec::new();
    for &start in first {
        let stops = std::iter::successors(Some(start), |&stop| Some(next[stop as usize - 1]));
        visited.extend(stops.take_while(|&stop| stop != 1).take(places));
    }
    visited.sort();
    next[0] == 1 && visited.into_iter().eq(2..=places as i64)
}

#[test]
fn routes_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..40) {
        let random = &mut Rng::with_seed(seed);
        let (places, vans) = (random.usize(3..=5), random.usize(1..=2));
        let row = |_| Vec::from_iter((0..places).map(|_| random.i64(0..=9)));
        let way = Vec::from_iter((0..places).map(row));
        let mut text = format!(
            "let way = {way:?}\nvar next[{places}], first[{vans}] in 1..{places}\nroutes(first, next, 1)\n"
        );
        let mut plans = assignments(&vec![Vec::from_iter(1..=places as i64); places + vans]);
        plans.retain(|plan| are_routes(plan, places));
        if seed % 4 != 0 {
            text += "minimize sum(way[a, next[a]] for a in indices(next)) + sum(way[1, b] for b in first)";
            let cost = |plan: &Vec<i64>| {
                let from = |at: usize| if at < places { at } else { 0 };
                plan.iter().enumerate().map(|(at, &to)| way[from(at)][to as usize - 1]).sum::<i64>()
            };
            let least = plans.iter().map(cost).min();
            plans.retain(|plan| Some(cost(plan)) == least);
        }
        let program = load(&text, seed).unwrap();
        let vars = ["next", "first"].map(|name| program.vars(name).unwrap().to_vec()).concat();
        compare(program.model(), &vars, &plans, seed, &text);
        tally.add(program.model(), true);
    }
    tally.expect(&[Route::Followers]);
}

/// A total may be made of `n` coins and of `n + 2`, but not of `n + 1`.
#[test]
fn the_least_value_of_a_parameter_agrees_with_brute_force() {
    let mut found = 0;
    for seed in seeds(0..60) {
        let random = &mut Rng::with_seed(seed);
        let (coins, total) = (random.choose_multiple(-3..=9, 3), random.i64(0..=20));
        let text = format!("param n\nvar coin[n] in {coins:?}\nsum(coin) = {total}");
        let range = random.i64(0..=3)..=random.i64(3..=5);
        let can_pay = |&n: &i64| {
            let purses = assignments(&vec![coins.clone(); n as usize]);
            purses.iter().any(|purse| purse.iter().sum::<i64>() == total)
        };
        let mut loader = Loader::new();
        loader.tuning = Some(tuning(seed));
        let template = loader.open_text("coins.cp", &text);
        let mut least = Least::new(template, "n", range.clone(), &Options::default());
        let value = loop {
            match least.step(seed * 10).unwrap() {
                Sought::Paused => {}
                Sought::Found(_) => break Some(least.value()),
                Sought::Exhausted => break None,
            }
        };
        assert_eq!(value, range.clone().find(can_pay), "{range:?}\n{text}");
        found += usize::from(value.is_some());
    }
    assert!(found > 10);
}
