//! Random models on which presolve makes counting arguments, against brute force.

use fastrand::Rng;

use super::Tally;
use super::counts::{Check, check, list};
use super::samples::seeds;
use crate::constraints::sides;
use crate::solver::tuning::Route;

fn count_rule(vars: Vec<usize>, sign: &'static str, total: i64) -> (String, Check) {
    let text = format!("sum({}) {sign} {total}", list(&vars));
    let holds = move |v: &[i64]| {
        let sum: i64 = vars.iter().map(|&at| v[at]).sum();
        sum == total || (sign == "<=" && sum < total) || (sign == ">=" && sum > total)
    };
    (text, Box::new(holds))
}

#[test]
fn counts_that_cover_each_other_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..150) {
        let mut random = Rng::with_seed(seed);
        let (mut flags, mut rules) = (Vec::from_iter(0..random.usize(6..=10)), Vec::new());
        for signs in [["=", ">="], ["<=", "<="], ["<=", "="]].into_iter().take(random.usize(2..=3))
        {
            random.shuffle(&mut flags);
            let sign = signs[random.usize(..2)];
            for group in flags.chunks(random.usize(2..=4)).filter(|group| group.len() > 1) {
                rules.push(count_rule(group.to_vec(), sign, 1 + i64::from(random.u8(..8) == 0)));
            }
        }
        check(seed, &vec![2; flags.len()], flags.len(), rules, &mut tally);
    }
    tally.expect(&[Route::Pigeonholes]);
}

#[test]
fn sequences_of_classes_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..70) {
        let mut random = Rng::with_seed(seed);
        let length = random.usize(4..=6);
        let slots = list(&Vec::from_iter(0..length));
        let planted = Vec::from_iter(
            (0..length).map(|at| if seed % 3 == 0 { at % 4 } else { random.usize(..4) }),
        );
        let occurrences = |v: &[i64], class| v.iter().filter(|&&it| it == class).count();
        let demand = [0, 1, 2, 3].map(|class| planted.iter().filter(|&&it| it == class).count());
        let text = match seed % 3 {
            0 if length == 4 => format!("all_different({slots})"),
            1 => format!("for c in 0..3 {{ count(x = c for x in {slots}) = {demand:?}[c + 1] }}"),
            _ => format!("cardinality({slots}, 0..3, {demand:?})"),
        };
        let is_met =
            move |v: &[i64]| (0..4).all(|class| occurrences(v, class) == demand[class as usize]);
        let mut rules: Vec<(String, Check)> = vec![(text, Box::new(is_met))];
        for _ in 0..2 {
            let needs = [0; 4].map(|_| random.i64(0..=2) % random.i64(2..=3));
            let (window, most) = (random.usize(2..=3), random.i64(1..=3));
            let text =
                format!("sliding_sum([{needs:?}[x + 1] for x in {slots}], {window}, 0, {most})");
            let fits = move |run: &[i64]| {
                run.iter().map(|&class| needs[class as usize]).sum::<i64>() <= most
            };
            rules.push((text, Box::new(move |v| v.windows(window).all(fits))));
        }
        if random.u8(..4) == 0 {
            let first = planted[0] as i64;
            rules.push((format!("v0 = {first}"), Box::new(move |v| v[0] == first)));
        }
        check(seed, &vec![4; length], length, rules, &mut tally);
    }
    tally.expect(&[Route::PropertyTotal, Route::RunningTotals]);
}

#[test]
fn chains_of_neighbours_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..18) {
        let mut random = Rng::with_seed(seed);
        let (count, step) = (5, [1, -1, 2][seed as usize % 3]);
        let size = count as i64 + i64::from(seed % 7 == 0);
        let differ = |v: &[i64]| (0..v.len()).all(|at| !v[..at].contains(&v[at]));
        let all = list(&Vec::from_iter(0..count));
        let mut rules: Vec<(String, Check)> =
            vec![(format!("all_different({all})"), Box::new(differ))];
        for at in (0..count).filter(|&at| at > 0 || seed % 5 > 0) {
            let many = random.usize(2..=4);
            let others = random.choose_multiple((0..count).filter(|&other| other != at), many);
            let end =
                if step > 0 { format!("v{at} >= {count} - {step}") } else { format!("v{at} = 0") };
            let text = format!("{end} or v{at} + {step} in {}", list(&others));
            let is_end =
                move |value: i64| if step > 0 { value >= count as i64 - step } else { value == 0 };
            let holds = move |v: &[i64]| {
                is_end(v[at]) || others.iter().any(|&other| v[other] == v[at] + step)
            };
            rules.push((text, Box::new(holds)));
        }
        check(seed, &vec![size; count], count, rules, &mut tally);
    }
    tally.expect(&[Route::ByValue, Route::Converse]);
}

/// A small board, perhaps with a diagonal, a missing edge or an edge that crosses others.
fn board(height: usize, width: usize, random: &mut Rng) -> Vec<[usize; 2]> {
    let mut edges = sides(height, width);
    match random.u8(..8) {
        0 => edges.push([0, width + 1]),
        1 => edges.extend([[0, width + 1], [1, width]]),
        2 => edges.push([0, height * width - 1]),
        3 => _ = edges.remove(random.usize(..edges.len())),
        _ => {}
    }
    edges
}

/// Whether these edges join all of these nodes.
fn hang_together(nodes: &[usize], edges: &[[usize; 2]]) -> bool {
    let mut reached = Vec::from_iter(nodes.first().copied());
    while let Some(edge) = edges.iter().find(|[a, b]| reached.contains(a) != reached.contains(b)) {
        reached.extend(edge);
    }
    nodes.iter().all(|node| reached.contains(node))
}

fn numbered_from_one(edges: &[[usize; 2]]) -> String {
    format!("{:?}", Vec::from_iter(edges.iter().map(|edge| edge.map(|end| end + 1))))
}

#[test]
fn two_connected_colours_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..50) {
        let mut random = Rng::with_seed(seed);
        let (height, width) = [(3, 3), (2, 4), (2, 3)][seed as usize % 3];
        let (edges, count) = (board(height, width, &mut random), height * width);
        let all = list(&Vec::from_iter(0..count));
        let colour = |value: i64| -> (String, Check) {
            let text =
                format!("connected([x = {value} for x in {all}], {})", numbered_from_one(&edges));
            let edges = edges.clone();
            let holds = move |v: &[i64]| {
                let own =
                    edges.iter().copied().filter(|edge| edge.iter().all(|&end| v[end] == value));
                let nodes = Vec::from_iter((0..count).filter(|&node| v[node] == value));
                hang_together(&nodes, &Vec::from_iter(own))
            };
            (text, Box::new(holds))
        };
        let clue = count_rule(vec![random.usize(..count)], "=", random.i64(0..=1));
        check(seed, &vec![2; count], count, vec![colour(0), clue, colour(1)], &mut tally);
    }
    tally.expect(&[Route::Crossings]);
}

#[test]
fn loops_through_given_cells_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..70) {
        let mut random = Rng::with_seed(seed);
        let (height, width) = [(3, 3), (2, 4), (2, 3)][seed as usize % 3];
        let (edges, count) = (board(height, width, &mut random), height * width);
        let at =
            |node| Vec::from_iter((0..edges.len()).filter(|&edge| edges[edge].contains(&node)));
        let nodes = Vec::from_iter((0..count).map(at));
        let all = list(&Vec::from_iter(0..edges.len()));
        let text = format!("loop({}, [x = 1 for x in {all}])", numbered_from_one(&edges));
        let (own_edges, own_nodes) = (edges.clone(), nodes.clone());
        let is_loop = move |v: &[i64]| {
            let degree = |node: &usize| own_nodes[*node].iter().map(|&edge| v[edge]).sum::<i64>();
            let visited = Vec::from_iter((0..count).filter(|node| degree(node) > 0));
            let used = own_edges.iter().zip(v).filter(|edge| *edge.1 == 1).map(|edge| *edge.0);
            !visited.is_empty()
                && visited.iter().all(|node| degree(node) == 2)
                && hang_together(&visited, &Vec::from_iter(used))
        };
        let mut rules: Vec<(String, Check)> = vec![(text, Box::new(is_loop))];
        let visits = |edges: &[usize]| format!("any(x = 1 for x in {})", list(edges));
        let is_visited = |edges: &[usize], v: &[i64]| edges.iter().any(|&edge| v[edge] == 1);
        if seed % 5 == 0 {
            rules.push(count_rule(Vec::from_iter(0..edges.len()), "=", random.i64(4..=8)));
        } else if seed % 2 == 0 {
            let total = random.usize(4..=count);
            let text = Vec::from_iter(nodes.iter().map(|edges| visits(edges))).join(", ");
            let holds =
                move |v: &[i64]| nodes.iter().filter(|edges| is_visited(edges, v)).count() == total;
            rules.push((format!("count({text}) = {total}"), Box::new(holds)));
        } else {
            for edges in nodes.into_iter().skip(random.usize(..2)) {
                if random.bool() && edges.len() > 1 {
                    rules.push(count_rule(edges, "=", 2));
                } else {
                    rules.push((visits(&edges), Box::new(move |v| is_visited(&edges, v))));
                }
            }
        }
        check(seed, &vec![2; edges.len()], edges.len(), rules, &mut tally);
    }
    tally.expect(&[Route::Colouring]);
}

#[test]
fn loops_over_pairs_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..60) {
        let mut random = Rng::with_seed(seed);
        let spots = [0; 5].map(|_| [random.i64(1..=3), random.i64(1..=3)]);
        type Test = fn([i64; 2], [i64; 2]) -> bool;
        let tests: [(&str, Test); 5] = [
            ("p[1] = q[1] and p != q", |p, q| p[0] == q[0] && p != q),
            ("p < q and not r > c", |p, q| p < q && q[0] <= q[1]),
            ("p[1] < r <= p[2] + 1", |p, q| p[0] < q[0] && q[0] <= p[1] + 1),
            ("2 * r - c = p[1] or p[2] > c + 1", |p, q| 2 * q[0] - q[1] == p[0] || p[1] > q[1] + 1),
            ("spots[i][2] >= c and abs(r - p[1]) = 1", |p, q| {
                p[1] >= q[1] && (q[0] - p[0]).abs() == 1
            }),
        ];
        let (test, holds) = tests[seed as usize % 5];
        let all = list(&Vec::from_iter(0..5));
        let head =
            "for i in 1..5, p in [cell(spots[i])], j in 1..5, q in [cells[j]], [r, c] in [q]";
        let rule = format!("{all}[i] <= {all}[j]");
        let text = format!("let spots = {spots:?}\nlet cells = [cell(it) for it in spots]\n")
            + &if seed % 2 == 0 {
                format!("{head} where {test} {{ {rule} }}")
            } else {
                format!("{head} {{ if {test} {{ {rule} }} }}")
            };
        let is_met = move |v: &[i64]| {
            (0..25).all(|at| !holds(spots[at / 5], spots[at % 5]) || v[at / 5] <= v[at % 5])
        };
        check(seed, &[2; 5], 5, vec![(text, Box::new(is_met))], &mut tally);
    }
    tally.expect(&[Route::IdleTurn]);
}

#[test]
fn labels_joined_by_flags_agree_with_brute_force() {
    let mut tally = Tally::default();
    for seed in seeds(0..60) {
        let mut random = Rng::with_seed(seed);
        let mut rules: Vec<(String, Check)> = Vec::new();
        for flag in 0..3 {
            let (x, y, step) = (3 + flag, 3 + (flag + 1) % 3, random.i64(-1..=1));
            let (sign, orders) = [("=", "="), ("!=", "<>"), ("<=", "<=")][random.usize(..3)];
            let compare = move |v: &[i64]| {
                orders.contains(["<", "=", ">"][((v[x] - v[y] - step).signum() + 1) as usize])
            };
            let comparison = format!("v{x} {sign} v{y} + {step}");
            rules.push(if random.bool() {
                let text = format!("v{flag} = 1 -> {comparison}");
                (text, Box::new(move |v| v[flag] == 0 || compare(v)))
            } else {
                let text = format!("{comparison} -> v{flag} = 1");
                (text, Box::new(move |v| v[flag] == 1 || !compare(v)))
            });
        }
        let (label, least) = (random.usize(3..6), random.i64(1..=2));
        let text = format!("v0 + v1 + v2 = 2 * (v{label} >= {least})");
        let is_met = move |v: &[i64]| v[0] + v[1] + v[2] == 2 * i64::from(v[label] >= least);
        rules.push((text, Box::new(is_met)));
        check(seed, &[2, 2, 2, 4, 4, 4], 6, rules, &mut tally);
    }
    tally.expect(&[Route::SwitchedComparison, Route::FlagEquation]);
}
