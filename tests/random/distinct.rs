//! Random puzzles of permutations and sums, against a list of all the Latin squares.

use fastrand::Rng;

use super::samples::seeds;
use super::{Tally, compare, load};
use crate::solver::tuning::Route;

type Check = Box<dyn Fn(&[i64]) -> bool>;

/// The first rows of each Latin square, in dictionary order.
fn latin_rectangles(rows: usize, width: usize) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for at in 0..rows * width {
        let extended = |start: &Vec<i64>| {
            let is_seen =
                |other: &usize| other / width == at / width || other % width == at % width;
            let taken = Vec::from_iter((0..at).filter(is_seen).map(|other| start[other]));
            let free = (1..=width as i64).filter(|digit| !taken.contains(digit));
            Vec::from_iter(free.map(|digit| [&start[..], &[digit]].concat()))
        };
        all = all.iter().flat_map(extended).collect();
    }
    all
}

fn name(at: usize, width: usize) -> String {
    format!("g[{}, {}]", at / width + 1, at % width + 1)
}

fn list(cells: &[usize], width: usize) -> String {
    format!("[{}]", Vec::from_iter(cells.iter().map(|&at| name(at, width))).join(", "))
}

fn sum(cells: &[usize], grid: &[i64]) -> i64 {
    cells.iter().map(|&at| grid[at]).sum()
}

/// The totals of the places of two digits. Each is loose alone, and they are tight together.
fn two_digits(planted: &[i64], width: usize) -> (String, Check) {
    let places = |digit| Vec::from_iter((0..planted.len()).filter(|&at| planted[at] == digit));
    let [ones, twos] = [1, 2].map(places);
    let totals = [sum(&ones, planted), sum(&twos, planted)];
    let text = format!("[sum({}), sum({})] = {totals:?}", list(&ones, width), list(&twos, width));
    (text, Box::new(move |g| [sum(&ones, g), sum(&twos, g)] == totals))
}

/// A rule that holds of `planted` more often than not.
fn rule(planted: &[i64], width: usize, random: &mut Rng) -> (String, Check) {
    let size = random.usize(2..=planted.len().min(7));
    let mut cells = match random.u8(..3) {
        0 => Vec::from_iter((0..width).map(|at| at + width * (size % (planted.len() / width)))),
        _ => Vec::from_iter(0..planted.len()),
    };
    let row = cells[0]..cells[0] + width;
    random.shuffle(&mut cells);
    cells.truncate(size);
    let name = |&at: &usize| name(at, width);
    let list = |cells: &[usize]| list(cells, width);
    let (all, slip, [a, b]) = (list(&cells), i64::from(random.u8(..12) == 0), [cells[0], cells[1]]);
    match random.u8(..9) {
        0..=3 => {
            let total = sum(&cells, planted) + slip;
            (format!("sum({all}) = {total}"), Box::new(move |g| sum(&cells, g) == total))
        }
        4 => {
            let others = cells.split_off(random.usize(1..cells.len()));
            let gap = sum(&cells, planted) - sum(&others, planted) + slip;
            let (sign, most) = if random.bool() { ("=", 0) } else { (">=", i64::MAX) };
            let text = format!("sum({}) - sum({}) {sign} {gap}", list(&cells), list(&others));
            (
                text,
                Box::new(move |g| (0..=most).contains(&(sum(&cells, g) - sum(&others, g) - gap))),
            )
        }
        5 => {
            let is_run = move |cells: &[usize], g: &[i64]| {
                let least = cells.iter().map(|&at| g[at]).min().unwrap();
                (least..least + cells.len() as i64)
                    .all(|digit| cells.iter().any(|&at| g[at] == digit))
            };
            while cells.len() > 1 && slip == 0 && !is_run(&cells, planted) {
                cells.pop();
            }
            (format!("consecutive({})", list(&cells)), Box::new(move |g| is_run(&cells, g)))
        }
        6 => {
            let line = list(&Vec::from_iter(row.clone()));
            let filling = move |g: &[i64]| {
                let mut parts = g[row.clone()].split(|&digit| digit == 1 || digit == width as i64);
                parts.nth(1).unwrap().iter().sum::<i64>()
            };
            let total = filling(planted) + slip;
            (format!("sandwich({line}, {total})"), Box::new(move |g| filling(g) == total))
        }
        7 => {
            let gap = (planted[a] - planted[b]).abs();
            let text = format!("abs({} - {}) = {gap}", name(&a), name(&b));
            (text, Box::new(move |g| (g[a] - g[b]).abs() == gap))
        }
        _ => {
            let [a, b] = if planted[a] < planted[b] { [a, b] } else { [b, a] };
            (format!("{} < {}", name(&a), name(&b)), Box::new(move |g| g[a] < g[b]))
        }
    }
}

#[test]
fn sums_of_different_digits_agree_with_a_list_of_all_grids() {
    let shapes = [(4, 4), (2, 5), (1, 6)];
    let grids = shapes.map(|(rows, width)| latin_rectangles(rows, width));
    let mut tally = Tally::default();
    for seed in seeds(0..90) {
        let mut random = Rng::with_seed(seed);
        let ((rows, width), mut solutions) =
            (shapes[seed as usize % 3], grids[seed as usize % 3].clone());
        let planted = solutions[random.usize(..solutions.len())].clone();
        let mut text = format!("var g[{rows}, {width}] in 1..{width}\nlatin(g)\n");
        let mut first = if seed % 4 == 0 { Some(two_digits(&planted, width)) } else { None };
        while solutions.len() > 16 {
            let (line, check) = first.take().unwrap_or_else(|| rule(&planted, width, &mut random));
            solutions.retain(|grid| check(grid));
            text += &format!("{line}\n");
        }
        let program = load(&text, seed).unwrap();
        compare(program.model(), &program.vars("g").unwrap(), &solutions, seed, &text);
        tally.add(program.model(), !solutions.is_empty());
    }
    tally.expect(&[
        Route::Sieve,
        Route::KernelSieve,
        Route::SieveReason,
        Route::RequiredValues,
        Route::Combination,
        Route::TightSum,
        Route::Places,
    ]);
}
