//! `explain`, `--candidates` and `generate`, against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::command::{Ran, run, solve, tool};
use crate::samples::assignments;
use crate::samples::language::Generator;

fn object(ran: &Ran) -> Value {
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"))
}

#[test]
fn each_conflict_is_unsatisfiable_and_minimal() {
    let mut largest = 0;
    // Even seeds state their domains in the declarations.
    for seed in (0..300).step_by(2) {
        let sample = Generator::sample(seed);
        let mut rules = sample.constraints;
        (1..4).for_each(|more| rules.extend(Generator::sample(1000 * more + seed).constraints));
        let is_declaration = |line: &&str| {
            ["enum", "param", "var", "helper", "def"].iter().any(|word| line.starts_with(word))
        };
        let mut lines: Vec<&str> = sample.text.lines().filter(is_declaration).collect();
        let first = lines.len() + 1;
        // A block would be several claims.
        rules.retain(|rule| rule.text.starts_with('(') && !rule.text.starts_with("(unless"));
        lines.extend(rules.iter().map(|rule| &*rule.text));
        let model = lines.join("\n");
        let all = assignments(&sample.domains);
        let can_hold = |chosen: &[usize]| {
            all.iter().any(|values| chosen.iter().all(|&at| (rules[at].holds)(values)))
        };
        let ran = tool("explain", &model, "--json");
        if ran.status == 2 && ran.err.contains("64 bits") {
            continue;
        }
        let lines = object(&ran)["conflict"].as_array().unwrap().clone();
        let conflict: Vec<usize> =
            lines.iter().map(|entry| entry["line"].as_u64().unwrap() as usize - first).collect();
        assert_eq!(ran.status == 0, can_hold(&Vec::from_iter(0..rules.len())), "{model}");
        assert_eq!(ran.status == 0, can_hold(&conflict), "{model}\n{conflict:?}");
        for dropped in 0..conflict.len() {
            assert!(
                can_hold(&[&conflict[..dropped], &conflict[dropped + 1..]].concat()),
                "{model}"
            );
        }
        largest = largest.max(conflict.len());
    }
    assert!(largest >= 3);
}

#[test]
fn a_conflict_names_loop_values_and_single_clues() {
    let model = "var x[3] in 1..3\ngiven(x, [2, 0, 3])\nfor i in 1..2 {\n  x[i] < x[i + 1]\n}";
    let entry = |line, text, bindings| json!({"file": "<stdin>", "line": line, "text": text, "bindings": bindings});
    let ran = tool("explain", model, "--json");
    assert_eq!(ran.status, 1);
    assert_eq!(
        object(&ran)["conflict"],
        json!([
            entry(2, "x[1] = 2", json!({})),
            entry(4, "x[i] < x[i + 1]", json!({"i": 1})),
            entry(4, "x[i] < x[i + 1]", json!({"i": 2})),
        ])
    );
    assert!(solve(model, "").err.contains("cpsolve explain"));
    let fine = tool("explain", "var x in 1..2", "");
    assert!(fine.status == 0 && fine.out.contains("has a solution"));
}

#[test]
fn a_conflict_that_is_cut_short_says_so() {
    // No search can tell whether the first rule holds by itself: the shortest such ruler is 480.
    let model = "var y in 1..2; var m[25] in 0..470\n\
                 y = 1 and all_different(abs(m[j] - m[i]) for i in 1..25, j in i + 1..25)\ny = 2";
    let ran = tool("explain", model, "-t 2s");
    assert!(ran.status == 1 && ran.out.contains("2 constraints, perhaps not minimal"), "{ran:?}");
}

#[test]
fn candidates_are_exact() {
    let mut satisfiable = 0;
    for seed in 0..200 {
        let sample = Generator::sample(seed);
        let ran = solve(
            &sample.text,
            &format!("--candidates --json --learning {}", ["auto", "on", "off"][seed as usize % 3]),
        );
        if ran.status == 2 && ran.err.contains("64 bits") {
            continue;
        }
        let solutions = sample.solutions();
        satisfiable += usize::from(!solutions.is_empty());
        assert_eq!(ran.status, i32::from(solutions.is_empty()), "{}", sample.text);
        for (at, name) in ["x", "y", "z", "p", "q", "hue"].into_iter().enumerate() {
            let values: BTreeSet<i64> = solutions.iter().map(|values| values[at]).collect();
            let shown = |&value: &i64| match name {
                "p" | "q" => json!(value == 1),
                "hue" => json!(["red", "green", "blue"][value as usize - 1]),
                _ => json!(value),
            };
            assert_eq!(
                object(&ran)["candidates"][name],
                Value::from_iter(values.iter().map(shown)),
                "{}",
                sample.text
            );
        }
    }
    assert!(satisfiable > 60);
}

#[test]
fn candidates_do_not_need_every_solution() {
    let ran = run(&[
        "examples/sudoku.cp",
        "--candidates",
        "-Dclues=[[if r + c = 2 then 5 else 0 for c in 1..9] for r in 1..9]",
    ]);
    let marks =
        |line: usize| ran.out.lines().nth(line).unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!(marks(1), [&["5"][..], &["12346789"; 8]].concat());
    assert_eq!(marks(9), [&["12346789"][..], &["123456789"; 8]].concat());
}

#[test]
fn each_generated_puzzle_is_unique_and_minimal() {
    let grids = assignments(&vec![vec![1, 2, 3]; 6]);
    let mut made = 0;
    for seed in 0..120 {
        let mut random = Rng::with_seed(seed);
        let pairs: Vec<(Vec<usize>, i64)> =
            (0..3).map(|_| (random.choose_multiple(0..6, 2), random.i64(2..=6))).collect();
        let mut model = String::from("param clues[2, 3]\nvar x[2, 3] in 1..3\ngiven(x, clues)\n");
        let cell = |at: usize| format!("x[{}, {}]", at / 3 + 1, at % 3 + 1);
        for (ends, sum) in &pairs {
            model += &format!("{} + {} != {sum}\n", cell(ends[0]), cell(ends[1]));
        }
        model += "all_different(x[1, ..])\nx[2, 1] + x[2, 3] = x[1, 2] + x[2, 2]\n";
        // In the second kind of model the clues do more than fix cells. The third has an objective.
        let kind = seed % 3;
        model += ["", "if clues[1, 1] = 0 { x[2, 2] != 1 }", "minimize x[2, 2]"][kind as usize];
        let count = |clues: &[i64]| {
            let fits = |x: &&Vec<i64>| {
                pairs.iter().all(|(ends, sum)| x[ends[0]] + x[ends[1]] != *sum)
                    && BTreeSet::from_iter(&x[..3]).len() == 3
                    && x[3] + x[5] == x[1] + x[4]
                    && !(kind == 1 && clues[0] == 0 && x[4] == 1)
                    && x.iter().zip(clues).all(|(value, clue)| *clue == 0 || clue == value)
            };
            let best = grids.iter().filter(fits).map(|x| x[4]).min();
            grids.iter().filter(fits).filter(|x| kind != 2 || Some(x[4]) == best).count()
        };
        let is_symmetric = seed % 4 == 0;
        let ran = tool(
            "generate",
            &model,
            &format!("--seed {seed} {}", if is_symmetric { "--symmetric" } else { "" }),
        );
        assert_eq!(ran.status, i32::from(count(&[0; 6]) == 0), "{model}\n{ran:?}");
        if ran.status == 0 {
            let clues: Vec<i64> =
                ran.out.split_whitespace().map(|clue| clue.parse().unwrap_or(0)).collect();
            let without = |cells: [usize; 2]| {
                (0..6).map(|at| if cells.contains(&at) { 0 } else { clues[at] }).collect::<Vec<_>>()
            };
            let given = || (0..6).filter(|&at| clues[at] != 0);
            assert_eq!(count(&clues), 1, "{model}\n{ran:?}");
            assert_eq!(
                given().any(|at| count(&without([at; 2])) == 1),
                ran.err.contains("spare clue"),
                "{model}\n{ran:?}"
            );
            assert!(is_symmetric || ran.err.is_empty());
            assert!(
                !is_symmetric
                    || given().all(|at| clues[5 - at] != 0 && count(&without([at, 5 - at])) != 1)
            );
            made += 1;
        }
    }
    assert!(made > 100);
}

#[test]
fn generated_puzzles_differ_repeat_and_are_read_back() {
    let generate = || run(&["generate", "examples/sudoku.cp", "--seed=7", "-n5"]).out;
    let text = generate();
    assert_eq!(text, generate());
    assert_eq!(BTreeSet::from_iter(text.trim().split("\n\n")).len(), 5);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let ran =
        run(&["examples/sudoku.cp", "-u", "--each", &format!("clues=@{}", file.path().display())]);
    assert_eq!((ran.status, ran.out.matches("the solution is unique").count()), (0, 5));
}

#[test]
fn generate_says_why_it_cannot() {
    for (model, cause) in [
        ("var x in 1..2", "no parameter for clues"),
        ("param c[2]\nvar x[2] in 1..2", "no `given(…, c)`"),
        ("param c[2]\nvar x[2], y in 1..2\ngiven(x, c)", "never left exactly one solution"),
    ] {
        let ran = tool("generate", model, "--seed 1");
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
}
