//! Random rules on small grids, against plain flood fills.

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{Tally, compare, tuning};
use crate::Loader;
use crate::solver::tuning::Route;

type Rule = (String, Box<dyn Fn(&[i64]) -> bool>);

/// The cells of a 3×3 grid that share a side, in the order of `[across, down]`.
const EDGES: [[usize; 2]; 12] = [
    [0, 1],
    [1, 2],
    [3, 4],
    [4, 5],
    [6, 7],
    [7, 8],
    [0, 3],
    [1, 4],
    [2, 5],
    [3, 6],
    [4, 7],
    [5, 8],
];

/// The cells that `start` reaches over the edges for which `is_open` holds.
fn reach(start: usize, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut cells = vec![start];
    for (edge, [a, b]) in (0..9).flat_map(|_| EDGES.into_iter().enumerate()) {
        if is_open(edge) && cells.contains(&a) != cells.contains(&b) {
            cells.push(if cells.contains(&a) { b } else { a });
        }
    }
    cells
}

fn group(values: &[i64], cell: usize) -> Vec<usize> {
    let is_open = |edge: usize| {
        EDGES[edge][1] < values.len() && values[EDGES[edge][0]] == values[EDGES[edge][1]]
    };
    reach(cell, is_open)
}

fn name(cell: usize) -> String {
    format!("cell({}, {})", cell / 3 + 1, cell % 3 + 1)
}

fn line_rule(random: &mut Rng) -> Rule {
    let (a, b) = (random.usize(..9), random.usize(..9));
    let degree =
        |v: &[i64], cell| (0..12).filter(|&e| v[e] == 1 && EDGES[e].contains(&cell)).count();
    let piece = |v: &[i64], cell| reach(cell, |edge| v[edge] == 1);
    let edges = |v: &[i64]| v.iter().sum::<i64>() as usize;
    match random.u8(..7) {
        0 | 1 => (
            "loop(line)".into(),
            Box::new(move |v| {
                (0..9).all(|it| degree(v, it) % 2 == 0 && degree(v, it) < 3)
                    && (0..9).any(|it| degree(v, it) == 2 && piece(v, it).len() == edges(v))
            }),
        ),
        2 => (
            format!("path(line, {}, {})", name(a), name(b)),
            Box::new(move |v| {
                let ends = usize::from(a != b);
                [a, b].iter().all(|&end| degree(v, end) == ends)
                    && (0..9).all(|it| it == a || it == b || [0, 2].contains(&degree(v, it)))
                    && piece(v, a).len() == edges(v) + 1
            }),
        ),
        3 => (
            "forest(line)".into(),
            Box::new(move |v| {
                (0..9).filter(|&it| piece(v, it).iter().all(|&other| other >= it)).count()
                    + edges(v)
                    == 9
            }),
        ),
        4 => (
            "tree([[true for _ in 1..3] for _ in 1..3], edges(line), line)".into(),
            Box::new(move |v| edges(v) == 8 && piece(v, 0).len() == 9),
        ),
        5 => (
            format!("degree(line, {}) = {}", name(a), b % 3),
            Box::new(move |v| degree(v, a) == b % 3),
        ),
        _ => (
            "turns(line, cell(2, 2)) and not straight(line, cell(1, 2))".into(),
            Box::new(|v| v[2] + v[3] > 0 && v[7] + v[10] > 0 && v[0] + v[1] < 2),
        ),
    }
}

fn shading_rule(random: &mut Rng) -> Rule {
    let (cell, size) = (random.usize(..9), random.usize(..5));
    let on = |v: &[i64]| Vec::from_iter((0..9).filter(|&it| v[it] == 1));
    let joins = |v: &[i64]| EDGES.iter().filter(|edge| v[edge[0]] + v[edge[1]] == 2).count();
    let is_whole =
        move |v: &[i64]| on(v).first().is_none_or(|&it| group(v, it).len() == on(v).len());
    match random.u8(..6) {
        0 => ("connected(x)".into(), Box::new(is_whole)),
        1 => {
            ("tree(x)".into(), Box::new(move |v| is_whole(v) && joins(v) + 1 == on(v).len().max(1)))
        }
        2 => ("separated(x)".into(), Box::new(move |v| joins(v) == 0)),
        3 => (
            format!("group_size(x)[{}] = {size}", name(cell)),
            Box::new(move |v| v[cell] as usize * group(v, cell).len() == size),
        ),
        4 => (
            format!("max(group_size(not x)) <= {size}"),
            Box::new(move |v| (0..9).all(|it| v[it] == 1 || group(v, it).len() <= size)),
        ),
        _ => (
            format!("seen_from(x, cell(1, 1)) = {size}"),
            Box::new(move |v| v[1] + v[1] * v[2] + v[3] + v[3] * v[6] == size as i64),
        ),
    }
}

fn number_rule(random: &mut Rng) -> Rule {
    let (cell, total) = (random.usize(..6), random.i64(-1..6));
    let weights = [0; 6].map(|_| random.i64(-2..=3));
    let sum = |v: &[i64], cell, of: &[i64]| group(v, cell).iter().map(|&it| of[it]).sum::<i64>();
    let at = name(cell);
    match random.u8(..9) {
        0 => (
            "group_size(x) = x".into(),
            Box::new(move |v| (0..6).all(|it| sum(v, it, &[1; 6]) == v[it])),
        ),
        1 => (
            format!("group_sum(x, {:?})[{at}] >= {total}", weights.as_chunks::<3>().0),
            Box::new(move |v| sum(v, cell, &weights) >= total),
        ),
        2 => (
            format!("group_sum(x, x)[{at}] = {}", total + 2),
            Box::new(move |v| sum(v, cell, v) == total + 2),
        ),
        3 => ("x[1] != reverse(x[2])".into(), Box::new(|v| v[..3] != [v[5], v[4], v[3]])),
        4 => (
            "x[1] in [[1, 2, 3], [2, 2, 1], [3, 1, 4]] or x[2] in [x[1]]".into(),
            Box::new(|v| v[..3] == [1, 2, 3] || v[..3] == [2, 2, 1] || v[..3] == v[3..]),
        ),
        5 => (
            "sort(x[1], x[2])".into(),
            Box::new(|v| {
                let mut row = v[..3].to_vec();
                row.sort();
                row == v[3..]
            }),
        ),
        6 => (
            "value_precede([3, 1], x)".into(),
            Box::new(|v| v.iter().find(|&&it| it != 2) != Some(&1)),
        ),
        7 => (
            "sliding_sum(flatten(x), 3, 5, 6) and arg_max(x[2]) = 2".into(),
            Box::new(|v| {
                v.windows(3).all(|it| (5..=6).contains(&it.iter().sum::<i64>()))
                    && v[4] > v[3]
                    && v[4] >= v[5]
            }),
        ),
        _ => (
            "bin_packing(x[1], [1, 2, 2], [x[2, 1], x[2, 2]])".into(),
            Box::new(|v| {
                let load =
                    |bin| (0..3).filter(|&it| v[it] == bin).map(|it| [1, 2, 2][it]).sum::<i64>();
                [load(1), load(2), load(3)] == [v[3], v[4], 0]
            }),
        ),
    }
}

#[test]
fn rules_on_grids_agree_with_flood_fills() {
    let mut tally = Tally::default();
    for seed in seeds(0..70) {
        let random = &mut Rng::with_seed(seed);
        let (text, names, domains, rule): (_, &[&str], _, fn(&mut Rng) -> Rule) = match seed % 3 {
            0 => (
                "var across[3, 2], down[2, 3] in bool; let line = [across, down]",
                &["across", "down"],
                vec![vec![0, 1]; 12],
                line_rule,
            ),
            1 => ("var x[3, 3] in bool", &["x"], vec![vec![0, 1]; 9], shading_rule),
            _ => ("var x[2, 3] in 1..3", &["x"], vec![vec![1, 2, 3]; 6], number_rule),
        };
        let ((a, p), (b, q)) = (rule(random), rule(random));
        let mut solutions = assignments(&domains);
        let (joined, holds): (_, fn(bool, bool) -> bool) = match random.u8(..4) {
            0 | 1 => (format!("{a}\n{b}"), |a, b| a && b),
            2 => (format!("{a}\nnot ({b})"), |a, b| a && !b),
            _ => (format!("({a}) or ({b})"), |a, b| a || b),
        };
        solutions.retain(|values| holds(p(values), q(values)));
        if solutions.len() > 600 {
            continue;
        }
        let (text, mut loader) = (format!("{text}\n{joined}"), Loader::new());
        loader.tuning = Some(tuning(seed));
        let program = loader.load_text(&text).unwrap();
        let visible = Vec::from_iter(names.iter().flat_map(|name| program.vars(name).unwrap()));
        compare(program.model(), &visible, &solutions, seed, &text);
        tally.add(program.model(), !solutions.is_empty());
    }
    tally.expect(&[
        Route::Finds("learning"),
        Route::Restart,
        Route::Splits("depth-first"),
        Route::Overlap,
        Route::Finishes("states"),
        Route::Residues,
        Route::Diagram,
    ]);
}
