//! A blank is never a number, and a 0 is never lost as a blank.

use crate::command::{assert_refused, solve, solve_with, solve_with_flags};

const DIAGONAL: &str = ",A,B,C,D\nA,-,12,30,25\nB,12,-,21,40\nC,30,21,-,16\nD,25,40,16,-";
const NO_ROAD: &str = ",A,B,C,D\nA,0,12,-,25\nB,12,0,21,-\nC,-,21,0,16\nD,25,-,16,0";
const TOUR: &str =
    "var next[City] in City; minimize sum(d[c, next[c]] for c in City); circuit(next)";

#[test]
fn an_item_is_blank_by_its_list_and_not_by_its_spelling() {
    let parameters = "param c[2, 2] blank -1 = [[-1, 3], [0, -1]]; param n blank 7 = 7";
    for (rest, out) in [
        ("show \"{is_blank(c[1, 1])} {is_blank(c[2][1])}\"", "true false"),
        ("let row = c[2]; show \"{is_blank(row[2])}\"", "true"),
        ("def is_open(grid) = is_blank((grid)[1, 1]); show \"{is_open(c)}\"", "true"),
        ("def is_open(c) = is_blank(c[1]); show \"{is_open([-1])}\"", "false"),
        ("def is_open(n) = is_blank(n); show \"{is_blank(n)} {is_open(3 + 4)}\"", "true false"),
    ] {
        let ran = crate::command::solve(&format!("{parameters}; {rest}"), "");
        assert_eq!(ran.out.trim(), out, "{rest}: {ran:?}");
    }
}

#[test]
fn a_blank_that_the_model_rules_out_does_no_harm() {
    for (rules, table) in [
        (TOUR, DIAGONAL),
        (
            "var next[City] in City; var leg[City] in 0..99; circuit(next); minimize sum(leg)
             for a in City, b in City { next[a] = b -> leg[a] >= d[a, b] }",
            DIAGONAL,
        ),
        (
            "var next[City] in City; var leg[City] in 0..99; circuit(next); minimize sum(leg)
             for a in City, b in City { if next[a] = b { leg[a] = d[a, b] } }",
            DIAGONAL,
        ),
        (&format!("{TOUR}; for c in City {{ not is_blank(d[c, next[c]]) }}"), NO_ROAD),
        (
            "var at[4] in City; all_different(at); minimize sum(d[at[i], at[i mod 4 + 1]] for i in 1..4)",
            DIAGONAL,
        ),
        (
            "var next[City] in City; circuit(next)
             minimize sum(d[a, b] * (next[a] = b) for a in City, b in City)",
            DIAGONAL,
        ),
    ] {
        for blank in ["", "blank -1"] {
            let ran = solve_with(
                &format!("enum City; param d[City, City] {blank}\n{rules}"),
                ".csv",
                table,
            );
            assert!(ran.out.contains("optimal objective: 74") && ran.err.is_empty(), "{ran:?}");
        }
    }
}

#[test]
fn a_blank_that_could_change_the_answer_is_an_error_at_its_cell() {
    for (rules, table, line) in [
        (TOUR, NO_ROAD, 2),
        ("var c in City; var x in 0..99; for b in City { c = b -> x >= d[\"B\", b] }", DIAGONAL, 3),
        // A town may be its own depot, at no distance; nobody may be their own partner.
        ("var to[City] in City; minimize sum(d[c, to[c]] for c in City)", DIAGONAL, 2),
        ("var c in City; d[\"B\", c] >= 30", DIAGONAL, 3),
        ("var c in City; var x in 0..99; x = d[\"C\", c]", DIAGONAL, 4),
        ("var x in 0..99; x = d[\"A\", \"C\"]", NO_ROAD, 2),
        ("show [c for c in City where d[\"D\", c] <= 20]", NO_ROAD, 5),
        ("show [c for c in City where d[\"D\", c] > 20]", NO_ROAD, 5),
        ("show [c for c in City where d[\"D\", c] in 0..20]", NO_ROAD, 5),
        ("show min(d[\"B\"])", NO_ROAD, 3),
        ("show arg_min(d[\"B\"])", NO_ROAD, 3),
        ("show sorted(d[\"B\"])", NO_ROAD, 3),
        ("var x in 0..99; x in d[\"B\"]", DIAGONAL, 3),
        ("var s[City] in 0..99; no_overlap(s, d[\"C\"])", NO_ROAD, 4),
    ] {
        let ran = solve_with(&format!("enum City; param d[City, City]\n{rules}"), ".csv", table);
        assert_refused(&ran, line, "`d` has a blank here");
    }
    let copy = "param c[h, w]; var x[h, w] in 1..9; x = c";
    assert_refused(&solve_with(copy, "", "1 2 3\n4 . 6"), 2, "`c` has a blank here");
    let (cost, grid) = ("param cost[n]; show sum(cost)", "param c[h, w]; show sum(c)");
    assert_refused(&solve_with(cost, "", "4\n.\n7"), 2, "has a blank here");
    assert_refused(&solve_with(grid, "", "1 2 3\n4 . 6"), 2, "has a blank here");
    let clues = "param c[h, w]; show len(clued(c)), sum(c)";
    assert_eq!(solve_with(clues, "", "1 . 3\n4 - 6").out, "len(clued(c)) = 4\nsum(c) = 14\n");
    let need = "param c[h, w]; var on[h, 3] in bool; for i in 1..h { count(on[i]) = c[i, 2] }";
    assert_refused(&solve_with(need, "", "2 1 1\n1 ? 1"), 2, "has a blank here");
    let cheap = "param p[n]; var i in 1..n; p[i] < 1";
    assert_refused(&solve_with(cheap, "", "4.50\n?\n1.75"), 2, "has a blank here");
    assert_refused(&solve_with(cost, ".json", "[1,\nnull]"), 2, "has a blank here");
    assert_refused(&solve_with(cost, ".dzn", "cost = [1,\n\n<>];"), 3, "has a blank here");
}

#[test]
fn a_model_may_ask_what_a_cell_holds() {
    for (test, count) in [
        ("c[p] = 0", 2),
        ("c[p] != 0", 4),
        ("c[p] > 0", 4),
        ("1 <= c[p] <= 3", 3),
        ("c[p] < 1", 2),
        ("c[p] in 2..9", 3),
        ("c[p] not in {1, 2}", 4),
        ("c[p] = c[1, 2]", 2),
        ("is_blank(c, p)", 2),
        ("is_blank(c[p])", 2),
    ] {
        let model = format!("param c[h, w]; show \"{{count({test} for p in cells(c))}}\"");
        assert_eq!(solve_with(&model, "", "1 . 2\n3 ? 4").out, format!("{count}\n"), "{test}");
    }
    let walk = "param c[h, w]; var r in 1..h; var k in 1..w; c[r, k] = 0; r > 1; show c[r, k], k";
    assert_eq!(solve_with(walk, "", "1 . 2\n3 . 4").out, "c[r, k] = .\nk = 2\n");
    let walls = "param on[h, w] in bool; show [p for p in cells(on) where not on[p]], count(on)";
    assert_eq!(solve_with(walls, "", "1 . 1\n0 1 1").out, "r1c2 r2c1\ncount(on) = 4\n");
}

#[test]
fn zero_and_false_are_clues_where_the_grid_may_hold_them() {
    for (declaration, rule, file, count) in [
        ("c[3]", "var x[3] in 0..1; given(x, c)", "0 1 .", 2),
        ("c[3] in bool", "var x[3] in bool; given(x, c)", "0 1 0", 1),
        ("c[h, w] in bool", "var x[h, w] in bool; given(x, c)", "0 1 .\n0 0 0", 2),
        ("c[h, w]", "var x[h, w] in 0..1; for r in 1..h { given(x[r], c[r]) }", "0 1 .\n0 0 0", 2),
        ("c[3]", "var x[3] in 0..1; x[1] > 0; given(x, c)", "0 1 .", 0),
        ("c[3] blank -1", "var x[3] in 0..1; given(x, c)", "0 1 -1", 2),
        ("c[3] blank 0", "var x[3] in 0..1; given(x, c)", "0 1 0", 4),
        ("c[3]", "var x[3] in 0..1; given(x, c, 0)", "0 1 0", 4),
        ("c[3]", "var x[3] in 1..2; given(x, c)", "0 1 .", 4),
        ("c[h, w]", "var x in 1..len(clued(c))", "0 1 .\n0 2 .", 4),
        ("c[h, w] in 1..2", "var x in 1..len(clued(c))", "0 1 .\n0 2 .", 2),
        ("c[h, w]", "var x in 1..len(clued(c))", "0 1 0\n0 2 0", 2),
    ] {
        let model = format!("param {declaration}; {rule}");
        let ran = solve_with_flags(&model, "", file, "--count");
        assert_eq!((&*ran.out, &*ran.err), (&*format!("{count}\n"), ""), "{model}");
    }
    for model in [
        "var x[3] in 0..1; given(x, [0, 1, 0])",
        "show clued([[false, true]])",
        "param c[1, 2] in 0..4 = [[0, 3]]; show clued(c)",
    ] {
        assert_refused(&solve(model, ""), 1, "could be a clue or a blank");
    }
}

#[test]
fn each_puzzle_of_a_file_is_read_as_it_would_be_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "01.1.0\n010110\n").unwrap();
    let flags = format!("--each c=@{} --count --json", file.path().display());
    let lines = solve("param c[2, 3]; var x[2, 3] in 0..1; given(x, c)", &flags).objects();
    assert!(lines[0]["solutions"] == 4 && lines[1]["status"] == "error", "{lines:?}");
}
