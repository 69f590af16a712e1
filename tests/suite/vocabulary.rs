//! Cells, strings, whole lists and the standard library.

use crate::command::solve;

/// What `show` makes of a constant, or the first line of the error.
fn value(expression: &str) -> String {
    let ran = solve(&format!("let g = [[1, 2, 3], [4, 5, 6]]\nshow \"{{{expression}}}\""), "");
    let text = if ran.status == 0 { &ran.out } else { ran.err.lines().next().unwrap() };
    Vec::from_iter(text.lines().map(str::trim)).join(" / ")
}

#[test]
fn constants() {
    for (expression, expected) in [
        ("cell(1, 2) + 2 * south - east", "r3c1"),
        ("[cell(\"R2C3\"), cell([2, 3]) + [0, 1], -north]", "r2c3 r2c4 r1c0"),
        ("[r * 10 + c for [r, c] in cells(g)]", "11 12 13 21 22 23"),
        ("[g[cell(2, 1)], at(g, cell(3, 1), 0), position(g, cell(2, 1))]", "4 0 4"),
        ("g[[2, 1]]", "4 5 6 / 1 2 3"),
        ("g[ray(g, cell(1, 1), east)]", "2 3"),
        ("g[adjacent(g, cell(2, 2))]", "2 6 4"),
        ("[neighbours(g, cell(1, 1)), around(g, cell(1, 1))]", "2 4 / 2 4 5"),
        ("g[steps(g, cell(1, 1), knight_moves)]", "6"),
        (
            "[len(dominoes(g)), len(links(g, king_moves)), len(lines(g)), len(diagonals)]",
            "7 11 5 4",
        ),
        ("[sum(block) for block in windows(g, 2, 2)]", "12 16"),
        ("[g[region] for region in regions([\"aab\", \"cab\"])]", "1 2 5 / 3 6 / 4"),
        ("[g[it] for it in stretches(not mask(g, 2))]", "1 / 3 / 4 5 6 / 1 4 / 3 6 / 5"),
        ("g[sight(not mask(g, 4), cell(2, 3), west)]", "5"),
        ("padded([[7]], 0)", "0 0 0 / 0 7 0 / 0 0 0"),
        ("[direction(it) for it in \"nE↓<\"] = directions", "true"),
        (
            "[clued([[0, 5], [3, 0]]), clued(g, 6), numbered([[\"x\", 1]])]",
            "r1c2 r2c1 / r2c3 / r1c2",
        ),
        ("group_size([[1, 1, 2], [2, 1, 2]])", "3 3 2 / 1 3 2"),
        ("group_sum(not mask(g, 2), g)", "19  0 19 / 19 19 19"),
        ("group_size([7, 8, 7], [[1, 3]])", "2 1 2"),
        (
            "[len(orientations(shape(it))) for it in [\"##,##\", \"####\", \"### #..\", \"##. .##\"]]",
            "1 2 8 4",
        ),
        ("[len(rotations(shape(\"### #..\"))), normalised([[2, 1], [1, 2]])]", "4 / r0c0 r1c-1"),
        ("len(placements(orientations(shape(\"## #.\")), cells(g)))", "8"),
        ("[g[it] for it in rectangles(g, cell(1, 2), 2)]", "1 2 / 2 3 / 2 5"),
        ("[zip(1..2, \"ab\"), pairs(1..3), windows(1..3, 2)]", "1 a 2 b / 1 2 1 3 2 3 / 1 2 2 3"),
        (
            "[sorted([3, 1, 2]), without_repeats([3, 1, 3]), concat([[1], 2..3])]",
            "1 2 3 / 3 1 / 1 2 3",
        ),
        ("[leading([true, true, false, true]), arg_max([1, 5, 5]), arg_min([4, 2, 2])]", "2 2 2"),
        ("degrees(1..3, [[1, 2], [2, 3]], [true, false])", "1 1 / 2 1 / 3 0"),
        (
            "[len(\"héllo\"), \"héllo\"[2], \"hello\"[2..3], reverse(\"ab\"), upper(\"a\"), lower(\"B\")]",
            "5 é el ba A b",
        ),
        (
            "[number(\"12\") + 1, joined(split(\"a-b\", \"-\"), \"+\"), joined(letters([\"cab\", \"bad\"]))]",
            "13 a+b abcd",
        ),
        (
            "[\"a\" < \"b\", \"1\" = 1, \"x\" = 1, \"x\" in 0..4, \"e\" in \"nesw\", is_text(3)]",
            "true true false false true false",
        ),
        (
            "[g = g, g[1] != g[2], [1] = [1, 2], cell(1, 2) in cells(g), [4, 5, 6] in g]",
            "true true false true true",
        ),
        ("boxes(g, 1, 2)", "1 1 2 / 3 3 4"),
        ("links(g, [north, south])", "r1c1 r2c1 / r1c2 r2c2 / r1c3 r2c3"),
        (
            "[goes([[[true]], []], cell(1, 1), d) for d in [east, 2 * east, west, east + south]]",
            "true false false false",
        ),
        ("[different_lists([g[1], g[2], [1]]), different_lists([g[1], g[1]])]", "true false"),
        ("direction(\"x\")", "error: in `direction`: x is not one of n, e, s and w, or an arrow"),
        ("zip([1, 2], [1])", "error: in `zip`: the lists differ in length: 2 against 1"),
        ("g[cell(3, 1)]", "error: the cell r3c1 is outside the grid"),
        ("cell(\"a1\")", "error: \"a1\" is not a cell"),
        ("number(\"2e\")", "error: \"2e\" is not a number such as `12` or `4.5`"),
        ("g < g", "error: whole lists can be compared only with `=` and `!=`"),
        ("ray(g, cell(1, 1), cell(0, 0))", "error: this direction leads nowhere"),
        (
            "cell(9223372036854775807, 1) + south",
            "error: this cell's row or column does not fit in 64 bits",
        ),
        (
            "rectangle(cell(1, 1), 10^9, 10^9)",
            "error: this list is past the limit of 10000000 items",
        ),
        (
            "connected(mask(g, 1), [[cell(1, 1), cell(5, 5)]])",
            "error: the cell r5c5 is outside the grid",
        ),
        (
            "loop([[1, 2]], [true, true])",
            "error: the edges and their conditions must have the same length, not 1 and 2",
        ),
    ] {
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
        assert_eq!(words(&value(expression)), words(expected), "{expression}");
    }
}

/// Most are in the OEIS, under the number given.
#[test]
fn published_counts() {
    let line = |n: u32| {
        format!("var across[{n}, {n} - 1], down[{n} - 1, {n}] in bool; let line = [across, down]\n")
    };
    let complete = "let roads = pairs(1..6); var used[15] in bool\n";
    let sudoku = "var g[4, 4] in 1..4; sudoku(g)\n";
    for (model, count) in [
        (line(5) + "loop(line)  # A140517", 9349),
        (
            line(6) + "loop(line); for p in rectangle([1, 1], 6, 6) { visits(line, p) }  # A003763",
            1072,
        ),
        (line(4) + "path(line, [1, 1], \"r4c4\")  # A007764", 184),
        (line(3) + "forest(line)  # A080691", 3102),
        (format!("{complete}loop(roads, used)  # A002807"), 197),
        (format!("{complete}path(roads, used, 1, 6)  # A000522"), 65),
        (format!("{complete}tree([true for _ in 1..6], roads, used)  # A000272"), 1296),
        ("var x[4, 4] in bool; connected(x); any(x)  # A059525".into(), 11506),
        ("var x[4, 4] in bool; separated(x)  # A006506".into(), 1234),
        ("var x[4, 4] in bool; isolated(x)  # A063443".into(), 314),
        ("var x[1, 4] in bool; isolated(x)".into(), 8),
        ("var x[3, 3] in bool; no_pools(x)  # A139810".into(), 417),
        ("var x[5] in 1..5; value_precede(1..5, x)  # A000110".into(), 52),
        ("var next[4] in 1..4; subcircuit(next)  # no cycle, or 6 + 8 + 6".into(), 21),
        // Five ways to lay four dominoes, which can be told apart.
        ("var x[2, 4] in 1..4; tiling(x, [dominoes(x) for _ in 1..4])".into(), 5 * 24),
        (format!("{sudoku}# A107739"), 288),
        ("var g[3, 3] in 1..3; latin(g)".into(), 12),
    ] {
        for learning in ["on", "off"] {
            let ran = solve(&model, &format!("--count --learning {learning}"));
            assert_eq!(ran.out.trim(), count.to_string(), "{model}{}", ran.err);
        }
    }
}

#[test]
fn each_sudoku_rule_keeps_just_the_grids_that_obey_it() {
    type Meaning = fn(&[i64]) -> bool;
    let cases: [(&str, Meaning); 10] = [
        ("thermometer(g, \"r1c1 r1c2 r3c3\")", |g| g[0] < g[1] && g[1] < g[10]),
        ("arrow(g, [[1, 1], [1, 2], [3, 3]])", |g| g[0] == g[1] + g[10]),
        ("cage(g, \"r1c2, r2c3\", 6)", |g| g[1] != g[6] && g[1] + g[6] == 6),
        ("white_dot(g, \"r1c1 r1c2\")", |g| (g[0] - g[1]).abs() == 1),
        ("black_dot(g, \"r1c1 r1c2\")", |g| g[0] == 2 * g[1] || g[1] == 2 * g[0]),
        ("whisper([[2 * it for it in row] for row in g], \"r1c1 r1c2\")", |g| {
            (g[0] - g[1]).abs() == 3
        }),
        ("renban(g, \"r1c1 r1c2 r3c3\")", |g| {
            [[1, 2, 3], [2, 3, 4]]
                .iter()
                .any(|run| run.iter().all(|it| [g[0], g[1], g[10]].contains(it)))
        }),
        ("palindrome(g, \"r1c2 r2c2 r3c1\")", |g| g[1] == g[8]),
        ("sandwich(g[1, ..], 3)", |g| {
            g[..4].windows(3).any(|it| it == [1, 3, 4] || it == [4, 3, 1])
        }),
        ("anti_knight(g) or anti_king(g)", |g| {
            let apart = |a: usize, b: usize| (a / 4).abs_diff(b / 4) * (a % 4).abs_diff(b % 4);
            [1, 2].iter().any(|&step| {
                (0..256).all(|it| apart(it / 16, it % 16) != step || g[it / 16] != g[it % 16])
            })
        }),
    ];
    let grids = |rule: &str| {
        let listed =
            solve(&format!("var g[4, 4] in 1..4; sudoku(g); {rule}"), "--all --ordered --json")
                .json()
                .0;
        let cells = |grid: &serde_json::Value| {
            serde_json::from_value::<Vec<Vec<i64>>>(grid["g"].clone()).unwrap().concat()
        };
        Vec::from_iter(listed.iter().map(cells))
    };
    let all = grids("");
    for (rule, holds) in cases {
        let expected = Vec::from_iter(all.iter().filter(|grid| holds(grid)).cloned());
        assert!((1..all.len()).contains(&expected.len()), "{rule}");
        assert_eq!(grids(rule), expected, "{rule}");
    }
}

#[test]
fn variables_may_take_letters() {
    let model =
        "var x[3] in \"abt\"; x in [\"tab\", \"BAT\", \"cat\", \"at\"]; x[2] = \"a\"; x != \"bat\"";
    assert_eq!(solve(model, "--all").out.lines().next(), Some("x = [t, a, b]"));
    assert_eq!(solve(model, "--count").out, "1\n");
    assert_eq!(
        solve("var x[2] in 0..9; x in [\"12\", \"3x\", \"45\"]; x[1] != \"4\"", "-c").out,
        "1\n"
    );
    assert_eq!(solve("var x in [\"#\", letters([\"ab\"])]", "-c").out, "3\n");
    assert_eq!(solve("var i in 0..5; \"abca\"[i] = \"a\"", "--count").out, "2\n");
    assert!(solve("var x in \"ab\"; x = \"c\"", "").err.contains("\"c\" is not a value of"));
}

#[test]
fn a_comparison_of_lists_is_false_if_an_item_is_undefined() {
    for test in ["[6 div x, 1] != [6, 2]", "[6 div x, 1] not in [[6, 2]]", "[x div x] in [[1]]"] {
        assert_eq!(
            solve(&format!("var x in 0..1; {test}"), "--all").out.lines().next(),
            Some("x = 1")
        );
    }
}

#[test]
fn a_models_own_names_win_and_leave_the_library_alone() {
    let model = "var north in 1..2; let text = 7; param p in {text} = 7; def cells(a) = a; def inside(a, b) = 9
        cells(north) = 2; show north, inside(1, 1), len(dominoes([[1, 2]]))";
    assert_eq!(solve(model, "").out, "north = 2\ninside(1, 1) = 9\nlen(dominoes([[1, 2]])) = 1\n");
}

#[test]
fn a_def_is_worked_out_once_for_the_same_constants() {
    let defs =
        String::from_iter((1..=40).map(|k| format!("def f{k}(n) = f{0}(n) + f{0}(n)\n", k - 1)));
    let model = format!("def f0(n) = n\n{defs}show f40(1), f40(3)");
    assert_eq!(
        solve(&model, "").out,
        format!("f40(1) = {}\nf40(3) = {}\n", 1u64 << 40, 3u64 << 40)
    );
    let local = "for k in 1..2 { def f(n) = sum(k * i for i in 1..n); show f(50) }";
    assert_eq!(solve(local, "").out, "f(50) = 1275\nf(50) = 2550\n");
}

#[test]
fn errors_and_conflicts_point_at_the_models_call() {
    let ran = solve("var g[4, 4] in 1..4\nsudoku(g)\nthermometer(g, \"r1c1 r5c1\")", "");
    assert!(
        ran.err.starts_with(
            "error: in `thermometer`: the cell r5c1 is outside the grid\n --> <stdin>:3:1"
        ),
        "{ran:?}"
    );
    let defs = String::from_iter((1..9).map(|k| format!("def f{k}(n) = f{}(n)\n", k - 1)));
    let ran = solve(&format!("def f0(n) = 1 div n\n{defs}let mine = f8(0)"), "");
    assert!(ran.err.contains("let mine = f8(0)"), "{ran:?}");
    let model = "var g[4, 4] in 1..4\nsudoku(g)\ndef same(a, b) { a = b }\nsame(g[1, 1], g[2, 2])";
    let ran = crate::command::finish(crate::command::start(".", &["explain", "-"], model));
    for line in [
        "<stdin>:2: sudoku(g)\n  box 1 repeats no digit",
        "<stdin>:3: a = b\n  called at <stdin>:4: same(g[1, 1], g[2, 2])",
    ] {
        assert!(ran.out.contains(line), "{ran:?}");
    }
}

#[test]
fn every_item_of_the_library_parses_and_is_in_the_manual() {
    let manual = ["docs/library.md", "docs/functions.md"]
        .map(|page| std::fs::read_to_string(page).unwrap())
        .concat();
    let mut items = 0;
    for file in
        std::fs::read_dir("src/language/library").unwrap().map(|entry| entry.unwrap().path())
    {
        let text = std::fs::read_to_string(&file).unwrap();
        for item in text.split("\n\n").filter(|_| file.extension().unwrap() == "cp") {
            let starts = Vec::from_iter(
                item.lines().filter_map(|it| it.strip_prefix("def ").or(it.strip_prefix("let "))),
            );
            assert!(starts.len() <= 1, "an empty line must end {item}");
            for name in starts.iter().flat_map(|start| start.split(['(', ' ']).next()) {
                assert_eq!(solve(item, "").status, 0, "{item}");
                let is_listed =
                    ["(", "`"].iter().any(|end| manual.contains(&format!("`{name}{end}")));
                assert!(name.starts_with('_') || is_listed, "`{name}` is not in the manual");
                items += 1;
            }
        }
    }
    assert!(items > 80);
}
