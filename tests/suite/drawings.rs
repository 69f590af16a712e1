//! The `draw` statement. Review changes with `INSTA_UPDATE=always cargo test`.

use crate::command::{run, solve, tool};
use crate::examples::{CHECKED_BY_PZPR, PUZZLES};
use crate::pictures::{drawn, texts};

#[test]
fn each_example_draws_its_puzzle_and_its_solution() {
    let mut pictures = String::new();
    for file in PUZZLES.into_iter().chain(CHECKED_BY_PZPR) {
        let name = file.split('.').next().unwrap();
        let paths = [format!("examples/{name}.cp"), format!("examples/data/{file}")];
        let paths =
            Vec::from_iter(paths.iter().take(1 + usize::from(name != file)).map(|it| &**it));
        let puzzle = &run(&[&["draw", "--json"], &paths[..]].concat()).objects()[0];
        roxmltree::Document::parse(puzzle["svg"].as_str().unwrap()).unwrap();
        pictures += &format!("{name}\n{}{}\n", puzzle["text"].as_str().unwrap(), run(&paths).out);
    }
    insta::assert_snapshot!(pictures);
}

#[test]
fn a_puzzle_does_not_give_its_solution_away() {
    let model = "var x[1, 3] in 1..3\ngiven(x, [[0, 2, 0]])\n\"a rule\": x[1, 1] = 3\nall_different(x)\n\
                 draw text(x), shade(mask(x, 3)), right([sum(x[1])])";
    let puzzle = &tool("draw", model, "--json").objects()[0];
    assert_eq!(texts(puzzle["svg"].as_str().unwrap(), "text", None), ["2"]);
    assert!(!puzzle["text"].as_str().unwrap().contains(['3', '6', '█']));
    assert!(tool("hint", model, "").out.contains("a rule\n    so r1c1 is 3"));
    // With no label, it is one more clue.
    assert!(tool("draw", &model.replace("\"a rule\":", ""), "").out.contains('3'));
    let svg = drawn(model, "--svg", "");
    assert_eq!(texts(&svg, "text", None), ["3", "2", "1", "6"]);
}

#[test]
fn text_stays_text() {
    let words = "</text><script>&amp;\u{9b}2J";
    let model = format!(
        "var x[1, 2] in 1..2\nx[1, 1] < x[1, 2]\nlet w = \"{words}\"\n\
         draw text(\"r1c1\", w), corner(\"r1c2\", w), left([w]), cage(\"r1c1\", w)"
    );
    let shown = words.replace('\u{9b}', " ");
    // The two in corners each have a halo.
    assert_eq!(texts(&drawn(&model, "--svg", ""), "text", None), [&*shown; 6]);
    assert!(!solve(&model, "").out.contains('\u{9b}'));
    let svg = drawn(&format!("var y in 1..1\nshow \"{words} {{y}}\""), "--svg", "");
    assert_eq!(texts(&svg, "text", None), [format!("{shown}\u{a0}1")]);
}

#[test]
fn a_hint_marks_its_cells() {
    let model =
        "var x[1, 4] in 1..3\ngiven(x, [[1, 3, 0, 0]])\nall_different(x[1, 1..3])\ndraw text(x)";
    let file = tempfile::NamedTempFile::new().unwrap();
    let ran = tool("hint", model, &format!("--svg {}", file.path().display()));
    assert!(
        ran.out.contains("‹1›") && ran.out.contains("‹3›") && ran.out.contains("[2]"),
        "{ran:?}"
    );
    insta::assert_snapshot!(std::fs::read_to_string(file).unwrap());
}

#[test]
fn draw_is_no_reserved_word_and_changes_no_solution() {
    assert_eq!(solve("var draw in 1..3\ndraw > 2", "").out, "draw = 3\n");
    assert_eq!(solve("def draw(a) = a > 2\nvar y in 1..3\ndraw(y)\ndraw (y)", "").out, "y = 3\n");
    let model =
        "var x[1, 2] in 0..2\nfor p in cells(x) where x[p] > 1 { draw text(p, 2 div x[1, 1]) }";
    assert_eq!(solve(model, "--count").out, "9\n");
}

#[test]
fn only_what_the_setter_states_is_drawn() {
    let picture =
        |rules: &str| tool("draw", &format!("var g[2, 2] in 1..2; {rules}; draw text(g)"), "").out;
    for rule in
        ["g[1, 1] < 2", "g[1, 1] != 2", "g[1, 1] in {1}", "sum([g[1, 1]]) = 1", "2 * g[1, 1] = 2"]
    {
        assert_eq!(picture(&format!("latin(g); {rule}")), picture("latin(g)"), "{rule}");
    }
    for clue in ["g[1, 1] = 1", "1 = g[1][1]", "def put(x, v) { x = v }; put(g[1, 1], 1)"] {
        assert!(picture(clue).contains('1'), "{clue}");
    }
    // The first region is one cell, so its rule places a star.
    let stars =
        "var star[4, 4] in bool; let map = [[2, 1, 2, 2], [2, 2, 2, 2], [3, 3, 3, 4], [3, 4, 4, 4]]
        for region in regions(map) { count(star[region]) = 1 }
        for line in [star, transpose(star)], row in line { count(row) = 1 }
        for [p, q] in links(star, [cell(1, 1), cell(1, -1)]) { not (star[p] and star[q]) }
        draw borders(map), text(star, \"★\")";
    assert!(!tool("draw", stars, "").out.contains('★'));
    let sheet = drawn_sheet(stars);
    assert_eq!(sheet.matches('★').count(), 4, "they are in the solution only");
}

fn drawn_sheet(model: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ran = tool("sheet", model, &format!("-o {}", file.path().display()));
    assert_eq!(ran.status, 0, "{ran:?}");
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn a_stroke_joins_cells_that_do_not_touch() {
    let picture =
        |layer: &str| tool("draw", &format!("var g[2, 3] in 1..2; draw text(g), {layer}"), "").out;
    assert!(picture("stroke(\"r1c1 r1c3\")").contains("│ · ─ ─ ─ · │"));
    assert!(picture("arrow(\"r1c1 r2c3\")").contains(['↘', '→']));
}

#[test]
fn candidates_are_drawn_and_marked_where_they_leave_one_solution() {
    let mut random = fastrand::Rng::with_seed(1);
    let rules = "var x[4, 4] in 1..4\nsudoku(x)\ndraw text(x)\n";
    let all = solve(rules, "--all --json").json().0;
    let mut marked = 0;
    for _ in 0..12 {
        let digit = |grid: &serde_json::Value, at: usize| grid["x"][at / 4][at % 4].to_string();
        let (planted, places) = (&all[random.usize(..all.len())], random.choose_multiple(0..16, 3));
        let clues = places
            .iter()
            .map(|&at| format!("x[{}, {}] = {}\n", at / 4 + 1, at % 4 + 1, digit(planted, at)));
        let left = Vec::from_iter(
            all.iter().filter(|it| places.iter().all(|&at| digit(it, at) == digit(planted, at))),
        );
        let cell = |at: usize| {
            let count = |value: &str| left.iter().filter(|grid| digit(grid, at) == value).count();
            let mark = |value| {
                [String::new(), format!("{value}*"), String::from(value)][count(value).min(2)]
                    .clone()
            };
            ["1", "2", "3", "4"].map(mark).concat()
        };
        let picture =
            tool("draw", &(rules.to_string() + &String::from_iter(clues)), "--candidates").out;
        let cells =
            picture.split([' ', '\n', '│']).filter(|word| word.starts_with(char::is_numeric));
        assert!(cells.eq((0..16).map(cell)), "{picture}");
        marked += picture.matches('*').count();
    }
    assert!(marked > 10);
    assert_eq!(tool("draw", &format!("{rules}x[1, 1] = x[1, 2]"), "--candidates").status, 1);
}
