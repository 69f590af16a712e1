//! Addresses of puzz.link against its own library, and those of f-puzzles against brute force.

use std::io::Write;
use std::process::{Command, Stdio};

use cpsolve::Link;
use serde_json::{Value, json};

use crate::command::{is_installed, run, saved, solve};
use crate::examples::{CHECKED_BY_PZPR, PUZZLES};

/// The model and the data of an example.
fn paths(file: &str) -> [String; 2] {
    let name = file.split('.').next().unwrap();
    [format!("examples/{name}.cp"), format!("examples/data/{file}")]
}

fn link_of(arguments: &[&str]) -> String {
    let ran = run(&[arguments, &["--link"]].concat());
    assert_eq!(ran.status, 0, "{arguments:?} {ran:?}");
    ran.out.trim().into()
}

fn only_solution(arguments: &[&str]) -> Value {
    let ran = run(&[arguments, &["--unique", "--json"]].concat());
    assert_eq!(ran.status, 0, "{arguments:?} {ran:?}");
    ran.json().0.remove(0)
}

fn with_links() -> impl Iterator<Item = &'static str> {
    let all = PUZZLES.into_iter().chain(CHECKED_BY_PZPR).chain(["sudoku.txt"]);
    all.filter(|file| !["kenken.json", "variant_sudoku"].contains(file))
}

#[test]
fn each_genre_goes_out_and_comes_back() {
    let mut links = String::new();
    for file in with_links() {
        let [model, data] = paths(file);
        let address = link_of(&[&model, &data]);
        assert_eq!(only_solution(&[&address]), only_solution(&[&model, &data]), "{file}");
        assert_eq!(solve(&run(&[&address, "--model"]).out, "--link").out.trim(), address);
        links += &format!("{file} {address}\n");
    }
    assert_eq!(links.lines().count(), 36);
    insta::assert_snapshot!(links);
}

/// `None` if pzpr is not installed.
fn ask_pzpr(questions: &[Value]) -> Option<Vec<Value>> {
    let package = ".ci/node/node_modules/pzpr";
    // No program has the name of a missing folder, so that too is reported as not installed.
    if !is_installed(if std::path::Path::new(package).is_dir() { "node" } else { package }) {
        return None;
    }
    let mut command = Command::new("node");
    let mut child = command
        .arg(".ci/node/pzpr.cjs")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = String::from_iter(questions.iter().map(|it| format!("{it}\n")));
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let replies = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(replies.lines().count(), questions.len());
    Some(replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn pzpr_opens_the_links_and_accepts_their_solutions() {
    let mut addresses =
        Vec::from_iter(with_links().map(|file| link_of(&paths(file).each_ref().map(|it| &**it))));
    addresses.retain(|address| address.contains("puzz.link"));
    // Rows and columns could be mixed up in a square.
    for genre in
        ["creek", "gokigen", "heyawake", "hitori", "kakuro", "masyu", "norinori", "shikaku", "tapa"]
    {
        let model = format!("examples/{genre}.cp");
        let file = saved(&run(&["generate", &model, "--size=5x6", "--seed=1"]).out);
        addresses.push(link_of(&[&model, file.path().to_str().unwrap()]));
    }
    let mut questions = Vec::from_iter(
        addresses.iter().map(|it| json!({"address": it, "solution": only_solution(&[it])})),
    );
    let mut wrong = questions[0].clone();
    let light = &mut wrong["solution"]["light"][0][0];
    *light = json!(*light == false);
    questions.push(wrong);
    let Some(mut replies) = ask_pzpr(&questions) else { return };
    assert_ne!(replies.pop().unwrap()["faults"], json!([]));
    // It lacks Castle Wall, Minesweeper, Nonogram and Tents.
    assert_eq!(replies.iter().filter(|reply| reply.is_null()).count(), 4);
    for (address, reply) in addresses.iter().zip(replies).filter(|it| !it.1.is_null()) {
        assert_eq!(reply["faults"], json!([]), "{address}");
        assert_eq!(link_of(&[reply["address"].as_str().unwrap()]), *address);
    }
}

#[test]
fn a_castle_walls_loop_has_the_white_walls_inside() {
    // Round a wall in the middle of 3×3 there is one loop, and no loop misses it.
    for (colour, count) in [("1", "1\n"), ("2", "0\n"), ("0", "1\n")] {
        assert_eq!(run(&[&format!("puzz.link/p?castle/3/3/d{colour}0.d"), "--count"]).out, count);
    }
    // With 2 steps to the east of a wall in a corner, the loop on the other 2×3 cells must run along the top.
    let ran = run(&["puzz.link/p?castle/4/2/242c20.c", "--count"]);
    assert_eq!(
        (&*ran.out, run(&["puzz.link/p?castle/4/2/241c20.c", "--count"]).out),
        ("1\n", "2\n".into())
    );
}

#[test]
fn a_link_reads_the_same_however_it_was_passed_on() {
    let address = "https://puzz.link/p?nurikabe/3/3/2m2";
    for other in [
        " http://pzv.jp/p.html?nurikabe/3/3/2m2\n",
        "puzz.link/p?nurikabe_edit/3/3/2m2/",
        "https://pzprxs.vercel.app/p?type=editor&nurikabe/3/3/2m2&fbclid=a_b",
        "https://puzz.link/p?nurikabe%2F3%2F3%2F2m2=",
    ] {
        assert_eq!(link_of(&[other]), address);
    }
    for tool in ["hint", "grade", "draw", "clues", "explain", "check"] {
        let [model, data] = paths("masyu.txt");
        let ran = run(&[tool, &link_of(&[&model, &data])]);
        assert!(
            ran.status == 0 && (tool == "check" || ran.out == run(&[tool, &model, &data]).out),
            "{ran:?}"
        );
    }
}

#[test]
fn a_question_mark_is_a_clue_of_any_size() {
    // In one row of three, the island with the question mark takes one cell, two or all.
    assert_eq!(run(&["puzz.link/p?nurikabe/3/1/.h", "--count"]).out, "3\n");
    assert_eq!(run(&["puzz.link/p?shikaku/3/1/.g.", "--count"]).out, "2\n");
    assert_eq!(run(&["puzz.link/p?kurodoko/2/1/.g", "--count"]).out, "2\n");
    assert_eq!(link_of(&["puzz.link/p?mines/2/1/.g"]), "https://puzz.link/p?mines/2/1/.g");
}

fn packed(fields: Value) -> String {
    let mut object = json!({"size": 4, "grid": vec![vec![json!({}); 4]; 4]});
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("https://www.f-puzzles.com/?load={}", lz_str::compress_to_base64(&object.to_string()))
}

#[test]
fn what_cannot_be_read_or_written_is_refused_by_name() {
    let bomb = packed(json!({"title": "a".repeat(3 << 20)}));
    for (address, cause) in [
        ("puzz.link/p?nurimisaki/2/2/j", "lacks the genre `nurimisaki`"),
        ("puzz.link/p?mashu/f/3/3/000", "the loop visits every cell"),
        ("puzz.link/p?mashu/v:/3/3/000", "variant of Masyu"),
        ("puzz.link/p?fillomino/2/2/j80", "lacks given borders"),
        ("puzz.link/p?tapa/2/1/.g", "lacks the clue `?`"),
        ("puzz.link/p?nurikabe/3/3/2i", "cut short"),
        ("puzz.link/p?nurikabe/3/3/2m22", "past its grid"),
        ("puzz.link/p?nurikabe/99999/99999/", "from 1 to 200"),
        ("puzz.link/p?nonogram/2/2/1i", "lines with no clue"),
        ("https://f-puzzles.com/?id=abcdefgh", "short link"),
        (&packed(json!({"entropicline": [{"lines": [["R1C1", "R1C2"]]}]})), "`entropicline`"),
        (&packed(json!({"line": [{"lines": [["R1C1", "R1C2"]]}]})), "cosmetic `line`"),
        (&packed(json!({"negative": ["quadruple"]})), "negative constraint \"quadruple\""),
        (&packed(json!({"killercage": [{"cells": ["R1C1"], "value": "<9"}]})), "\"<9\""),
        (&packed(json!({"odd": [{"cell": "R1C1\") x"}]})), "is no cell"),
        (&bomb, "past the limit"),
    ] {
        let ran = run(&[address]);
        assert!(ran.status == 2 && ran.err.contains(cause), "{cause}: {ran:?}");
    }
    let masyu = run(&["puzz.link/p?mashu/3/3/000", "--model"]).out;
    let sudoku = "var grid[4, 4] in 1..4\nsudoku(grid)\n";
    for (model, cause) in [
        (masyu + "across[1, 1]", "cannot say all that this model"),
        (
            format!("{sudoku}grid[1, 1] + grid[4, 4] = 5"),
            "`grid[1, 1] + grid[4, 4] = 5`, at <stdin>:3",
        ),
        (
            format!("{sudoku}white_dot(grid, \"r1c1 r1c2\"); no_white_dots(grid, [])"),
            "no_white_dots",
        ),
        (format!("{sudoku}thermometer(transpose(grid), \"r1c1 r1c2\")"), "no constraint for"),
        ("var x in 1..2".into(), "is no sudoku"),
    ] {
        let ran = solve(&model, "--link");
        assert!(ran.status == 2 && ran.err.contains(cause), "{cause}: {ran:?}");
    }
}

#[test]
fn a_damaged_link_never_panics_and_a_short_one_is_never_read() {
    let mut random = fastrand::Rng::with_seed(1);
    for file in with_links() {
        let address = link_of(&paths(file).each_ref().map(|it| &**it));
        let short = &address[..address.trim_end_matches(['=', 'A']).len() - 3];
        assert!(Link::read(short).is_err(), "{short}");
        for _ in 0..10 {
            let mut damaged = address.clone();
            let at = random.usize(20..address.len());
            damaged.replace_range(
                at..=at,
                &random.choice(Vec::from_iter("09az-+./%é".chars())).unwrap().to_string(),
            );
            _ = Link::read(&damaged).and_then(|link| link.model());
        }
    }
}

#[test]
fn a_setters_words_stay_a_comment() {
    let words = "a\ngrid[1, 1] = 1\rgrid[1, 2] = 2\u{2028}false";
    let address = packed(json!({"title": words, "author": words, "ruleset": words}));
    let ran = run(&[&address, "--count"]);
    assert!(ran.out == "288\n" && ran.err.contains("rules in words"), "{ran:?}");
}

/// A grid's digits, by a row and a column written as one number.
type Digits<'a> = &'a dyn Fn(usize) -> i64;

fn sides() -> impl Iterator<Item = [usize; 2]> {
    let cells = || (11..45).filter(|it| (1..=4).contains(&(it % 10)));
    cells()
        .flat_map(move |p| cells().filter(move |&q| q == p + 1 || q == p + 10).map(move |q| [p, q]))
}

fn differ(digit: Digits<'_>, cells: &[usize]) -> bool {
    (0..cells.len()).all(|at| cells[..at].iter().all(|&other| digit(other) != digit(cells[at])))
}

#[test]
fn each_constraint_of_fpuzzles_means_what_it_does_there() {
    let line = |cells: &str| json!([{"lines": [Vec::from_iter(cells.split(' '))]}]);
    let group = |cells: &str, value: &str| json!([{"cells": Vec::from_iter(cells.split(' ')), "value": value}]);
    let is_double = |a: i64, b: i64| a == 2 * b || b == 2 * a;
    let mut pencilled = vec![vec![json!({}); 4]; 4];
    pencilled[0] = vec![
        json!({"givenPencilMarks": [1, 3]}),
        json!({"value": 2, "given": true}),
        json!({"value": 2}),
        json!({}),
    ];
    type Rule = Box<dyn Fn(Digits<'_>) -> bool>;
    let cases: Vec<(Value, Rule)> = vec![
        (json!({"grid": pencilled}), Box::new(|d| d(11) % 2 == 1 && d(12) == 2)),
        (json!({"diagonal-": true}), Box::new(|d| differ(d, &[11, 22, 33, 44]))),
        (
            json!({"diagonal+": true, "odd": [{"cell": "R1C4"}]}),
            Box::new(|d| differ(d, &[14, 23, 32, 41]) && d(14) % 2 == 1),
        ),
        (
            json!({"disjointgroups": true}),
            Box::new(|d| [11, 12, 21, 22].iter().all(|p| differ(d, &[*p, p + 2, p + 20, p + 22]))),
        ),
        (
            json!({"extraregion": group("R2C2 R2C3 R3C2 R3C3", "")}),
            Box::new(|d| differ(d, &[22, 23, 32, 33])),
        ),
        (json!({"killercage": group("R2C2 R3C3", "")}), Box::new(|d| d(22) != d(33))),
        (
            json!({"killercage": group("R2C2 R3C3", "4")}),
            Box::new(|d| d(22) != d(33) && d(22) + d(33) == 4),
        ),
        (
            json!({"thermometer": line("R2C2 R3C3 R3C4")}),
            Box::new(|d| d(22) < d(33) && d(33) < d(34)),
        ),
        (json!({"palindrome": line("R2C2 R2C3 R3C3")}), Box::new(|d| d(22) == d(33))),
        (json!({"renban": line("R2C2 R3C3")}), Box::new(|d| (d(22) - d(33)).abs() == 1)),
        (json!({"whispers": line("R2C2 R3C3")}), Box::new(|d| (d(22) - d(33)).abs() >= 2)),
        (
            json!({"betweenline": line("R1C2 R2C3 R3C2 R4C3")}),
            Box::new(|d| [23, 32].iter().all(|&p| (d(p) - d(12)) * (d(43) - d(p)) > 0)),
        ),
        (
            json!({"regionsumline": line("R2C1 R2C2 R2C3 R3C2 R3C1")}),
            Box::new(|d| d(21) + d(22) == d(23) && d(23) == d(32) + d(31)),
        ),
        (
            json!({"arrow": [{"cells": ["R2C2"], "lines": [["R2C2", "R2C3", "R3C4"]]}]}),
            Box::new(|d| d(22) == d(23) + d(34)),
        ),
        (
            json!({"arrow": [{"cells": ["R1C1", "R1C2"], "lines": [["R1C2", "R2C2", "R3C3", "R4C4", "R3C4"]]}]}),
            Box::new(|d| 10 * d(11) + d(12) == d(22) + d(33) + d(44) + d(34)),
        ),
        (json!({"difference": group("R2C2 R2C3", "2")}), Box::new(|d| (d(22) - d(23)).abs() == 2)),
        (json!({"ratio": group("R2C2 R2C3", "3")}), Box::new(|d| d(22) * d(23) == 3)),
        (json!({"xv": group("R2C2 R2C3", "V")}), Box::new(|d| d(22) + d(23) == 5)),
        (json!({"xv": group("R2C2 R2C3", "X")}), Box::new(|_| false)),
        (
            json!({"quadruple": [{"cells": ["R2C2", "R2C3", "R3C2", "R3C3"], "values": [1, 1, 4]}]}),
            Box::new(|d| {
                let digits = [22, 23, 32, 33].map(d);
                digits.contains(&4) && digits.iter().filter(|&&it| it == 1).count() == 2
            }),
        ),
        (
            json!({"littlekillersum": [{"cell": "R5C4", "direction": "UL", "value": "7"}]}),
            Box::new(|d| d(43) + d(32) + d(21) == 7),
        ),
        (
            json!({"sandwichsum": [{"cell": "R0C2", "value": "5"}]}),
            Box::new(|d| d(22) + d(32) == 5 && d(22) * d(32) == 6),
        ),
        (
            json!({"clone": [{"cells": ["R1C1", "R2C1"], "cloneCells": ["R3C2", "R4C2"]}]}),
            Box::new(|d| d(11) == d(32) && d(21) == d(42)),
        ),
        (
            json!({"even": [{"cell": "R1C1"}, {"cell": "R3C3"}]}),
            Box::new(|d| d(11) % 2 + d(33) % 2 == 0),
        ),
        (
            json!({"maximum": [{"cell": "R1C1"}, {"cell": "R1C2"}]}),
            Box::new(|d| d(11) > d(21) && d(12) > d(22).max(d(13))),
        ),
        (json!({"minimum": [{"cell": "R4C4"}]}), Box::new(|d| d(44) < d(43).min(d(34)))),
        (
            json!({"nonconsecutive": true}),
            Box::new(|d| sides().all(|[p, q]| (d(p) - d(q)).abs() != 1)),
        ),
        (
            json!({"negative": ["xv"], "xv": group("R2C2 R2C3", "V")}),
            Box::new(|d| sides().all(|it| (d(it[0]) + d(it[1]) == 5) == (it == [22, 23]))),
        ),
        (json!({"negative": ["xv"]}), Box::new(|d| sides().all(|[p, q]| d(p) + d(q) != 5))),
    ];
    let grids = solve("var grid[4, 4] in 1..4\nsudoku(grid)", "--all --json").json().0;
    assert_eq!(grids.len(), 288);
    let digit =
        |grid: &Value, cell: usize| grid["grid"][cell / 10 - 1][cell % 10 - 1].as_i64().unwrap();
    // Every dot of one grid, with a white one between 1 and 2.
    let dots = |holds: &dyn Fn(i64, i64) -> bool| {
        let pairs = sides().filter(|&[p, q]| holds(digit(&grids[9], p), digit(&grids[9], q)));
        Vec::from_iter(pairs)
    };
    let (white, black) = (dots(&|a, b| (a - b).abs() == 1), dots(&|a, b| a * b == 8));
    let named = |pairs: &[[usize; 2]]| {
        Value::from_iter(
            pairs
                .iter()
                .map(|pair| json!({"cells": pair.map(|it| format!("R{}C{}", it / 10, it % 10))})),
        )
    };
    let kropki = json!({"difference": named(&white), "ratio": named(&black), "nonconsecutive": true, "negative": ["ratio"]});
    let has_its_dots = move |d: Digits<'_>| {
        sides().all(|pair @ [p, q]| match (white.contains(&pair), black.contains(&pair)) {
            (true, _) => (d(p) - d(q)).abs() == 1,
            (_, true) => is_double(d(p), d(q)),
            _ => (d(p) - d(q)).abs() != 1 && !is_double(d(p), d(q)),
        })
    };
    for (fields, holds) in cases.into_iter().chain([(kropki, Box::new(has_its_dots) as _)]) {
        let mut right = Vec::from_iter(
            grids.iter().filter(|grid| holds(&|cell| digit(grid, cell))).map(Value::to_string),
        );
        right.sort();
        let address = packed(fields.clone());
        for address in [link_of(&[&address]), address] {
            let mut found = Vec::from_iter(
                run(&[&address, "--all", "--json"]).json().0.iter().map(Value::to_string),
            );
            found.sort();
            assert!(
                found == right && right.len() < 288,
                "{fields}: {} for {}",
                found.len(),
                right.len()
            );
        }
    }
}
