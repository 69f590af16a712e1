//! `hint`, `grade`, `clues` and `sheet`, and the labels that they speak in.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::command::{Ran, run, saved, solve, tool};

const SUDOKU: &str = "examples/sudoku.cp";
const SMALL: &str = "1 . . .\n. . 2 .\n. 3 . .\n. . . 4\n";

/// The cells of a row, a column or a box, by the loop values of its rule.
fn unit(rule: &Value) -> Vec<usize> {
    let bound = |name: &str| rule["bindings"][name].as_u64().map(|it| it as usize - 1);
    let has = |at: &usize| match (bound("row"), bound("column")) {
        (Some(row), _) => at / 9 == row,
        (_, Some(column)) => at % 9 == column,
        _ => [at / 27 * 3, at % 9 / 3 * 3].map(Some) == [bound("top"), bound("left")],
    };
    (0..81).filter(has).collect()
}

/// Whether some units can each be given all nine digits, from candidates that are sets of bits.
fn can_fill(units: &[Vec<usize>], candidates: [u16; 81]) -> bool {
    let mut choices = Vec::<Vec<(usize, u16)>>::new();
    for unit in units {
        let bits = || (1..=9).map(|digit| 1 << digit);
        choices.extend(unit.iter().map(|&at| bits().map(|bit| (at, bit)).collect()));
        choices.extend(bits().map(|bit| unit.iter().map(|&at| (at, bit)).collect()));
    }
    // Bit 0 says that a cell has been filled.
    choices.iter_mut().for_each(|choice| choice.retain(|&(at, bit)| candidates[at] & bit != 0));
    choices.retain(|choice| choice.iter().all(|&(at, _)| candidates[at] & 1 == 0));
    let Some(fewest) = choices.into_iter().min_by_key(Vec::len) else { return true };
    fewest.into_iter().any(|(at, bit)| {
        let mut rest = candidates;
        units.iter().filter(|unit| unit.contains(&at)).flatten().for_each(|&it| rest[it] &= !bit);
        rest[at] = bit | 1;
        can_fill(units, rest)
    })
}

fn facts(list: &Value) -> Vec<(usize, u16)> {
    let fact = |fact: &Value| {
        let name = fact["variable"].as_str().unwrap().bytes().filter(u8::is_ascii_digit);
        let values = fact["values"].as_array().unwrap().iter().map(|it| 1 << it.as_u64().unwrap());
        (name.fold(0, |at, digit| 9 * at + usize::from(digit - b'1')), values.sum())
    };
    list.as_array().unwrap().iter().map(fact).collect()
}

#[test]
fn each_step_of_a_sudoku_is_forced_and_needs_all_its_units() {
    let (all, mut levels) = (0b11_1111_1110, BTreeSet::new());
    let follows = |units: &[Vec<usize>], candidates: [u16; 81], found: &[(usize, u16)]| {
        found.iter().all(|&(at, bits)| {
            let mut otherwise = candidates;
            otherwise[at] &= !bits;
            otherwise[at] == 0 || !can_fill(units, otherwise)
        })
    };
    for level in ["medium", "hard", "fiendish"] {
        let puzzle =
            &run(&["generate", SUDOKU, "--seed=1", "--json", "--grade", level]).objects()[0];
        let mut candidates = [all; 81];
        for (at, set) in candidates.iter_mut().enumerate() {
            *set = puzzle["data"]["clues"][at / 9][at % 9].as_u64().map_or(all, |digit| 1 << digit);
        }
        let file = saved(puzzle["text"].as_str().unwrap());
        let mut hints =
            run(&["hint", SUDOKU, file.path().to_str().unwrap(), "--all", "--json"]).objects();
        assert_eq!(hints.pop().unwrap(), json!({"status": "unique"}));
        for hint in hints {
            for step in hint["steps"].as_array().unwrap() {
                let units = Vec::from_iter(step["rules"].as_array().unwrap().iter().map(unit));
                let (mut stated, found) = ([all; 81], facts(&step["found"]));
                facts(&step["known"]).into_iter().for_each(|(at, bits)| stated[at] = bits);
                assert!(follows(&[], candidates, &facts(&step["known"])), "{step}");
                assert!(follows(&units, stated, &found), "{step}");
                for at in 0..units.len() {
                    assert!(
                        !follows(&[&units[..at], &units[at + 1..]].concat(), candidates, &found),
                        "{step}"
                    );
                }
                found.into_iter().for_each(|(at, bits)| candidates[at] &= bits);
                levels.insert(step["level"].to_string());
            }
            assert!(follows(&[], candidates, &facts(&hint["values"])), "{hint}");
        }
        assert!(candidates.iter().all(|set| set.count_ones() == 1));
    }
    assert_eq!(levels.len(), 4);
}

fn small(command: &str, puzzle: &str, flags: &[&str]) -> Ran {
    let file = saved(puzzle);
    run(&[&[command, SUDOKU, "-Dbox=2", file.path().to_str().unwrap()], flags].concat())
}

#[test]
fn a_hint_goes_on_from_the_entries_or_names_the_wrong_ones() {
    let from =
        |entries: &str| small("hint", SMALL, &["--from", saved(entries).path().to_str().unwrap()]);
    for (entries, status, end) in [
        ("1 2 4 3\n3 4 2 1\n4 3 1 2\n2 1 . 4", 0, "so r4c3 is 3\n"),
        ("1243 3421 4312 2134", 0, "there is nothing left to find\n"),
        ("1 4 . .\n. . 2 .\n4 3 . .\n. . . 4", 1, "this entry is wrong: r1c2 is 4\n"),
        // A clue that has been copied wrongly is a wrong entry too.
        ("2,,,\n,,,\n,,,\n,,1,", 1, "these entries are wrong: r1c1 is 2 and r4c3 is 1\n"),
        (r#"{"grid": [[1, 3, null, null], null, null, null]}"#, 1, "wrong: r1c2 is 3\n"),
    ] {
        let ran = from(entries);
        assert!(ran.status == status && ran.out.ends_with(end), "{entries}\n{ran:?}");
    }
    let ran = from("1 . . .\n. 7 2 .\n. 3 . .\n. . . 4");
    assert!(ran.status == 2 && ran.err.contains(":2:3") && ran.err.contains("1..4"), "{ran:?}");
}

#[test]
fn with_several_solutions_the_hints_say_where_they_end() {
    let ran =
        tool("hint", "var a, b, c in 1..3\n\"{a} is the least\": a < b and a < c\nb != c", "--all");
    assert_eq!(ran.status, 4);
    assert!(ran.out.starts_with("1. a is 1\n") && ran.out.contains("a is the least"), "{ran:?}");
    assert!(ran.out.ends_with("nothing more is forced: the solutions differ in b and c\n"));
    assert_eq!(tool("hint", "var a in 1..2\na > 2", "").status, 1);
}

#[test]
fn helpers_wide_domains_and_objectives_have_hints() {
    for (model, values) in [
        ("var a in 1..4; helper h in 0..2\na = 2 * h\na + h < 5", json!([2])),
        (
            "var a, b in 0..10^12\na + b = 10^12\na - b = 2",
            json!([500_000_000_001_i64, 499_999_999_999_i64]),
        ),
        ("var a, b in 1..5\na < b\nmaximize a", json!([4, 5])),
    ] {
        let mut hints = tool("hint", model, "--all --json").objects();
        assert_eq!(hints.pop().unwrap()["status"], "unique");
        let mut found =
            Vec::from_iter(hints.iter().flat_map(|it| it["values"].as_array().unwrap()));
        found.sort_by_key(|fact| fact["variable"].as_str());
        assert_eq!(Value::from_iter(found.iter().map(|it| it["values"][0].clone())), values);
    }
}

#[test]
fn the_outermost_label_names_a_rule_and_changes_no_solution() {
    let model = "def apart(a, b) { \"inner\": a != b }\nvar x[3] in 1..2\n\
                 for i in 1..2 { \"pair {i}\": apart(x[i], x[i + 1]) }\napart(x[1], x[3])";
    let conflict = &tool("explain", model, "--json").objects()[0]["conflict"];
    let labels =
        Value::from_iter(conflict.as_array().unwrap().iter().map(|it| it["label"].clone()));
    assert_eq!(labels, json!(["pair 1", "pair 2", "inner"]));
    assert_eq!(solve(&model.replace("1..2\n", "1..3\n"), "--count").out, "6\n");
}

#[test]
fn grades_repeat_and_work_for_each_puzzle() {
    let puzzles = run(&["generate", SUDOKU, "--seed=4", "-n6"]).out;
    let file = saved(&format!("{puzzles}\n{}\n", ".".repeat(81)));
    let each = format!("clues=@{}", file.path().display());
    let grade = |threads| run(&["grade", SUDOKU, "--each", &each, "--json", threads]);
    let ran = grade("-j1");
    assert_eq!((ran.status, &ran.out), (4, &grade("-j2").out));
    assert_eq!(ran.objects()[6]["unique"], false);
    for (puzzle, of_many) in puzzles.split("\n\n").zip(ran.objects()) {
        let file = saved(puzzle);
        let path = file.path().to_str().unwrap();
        let [alone] = &run(&["grade", SUDOKU, path, "--json"]).objects()[..] else { panic!() };
        assert_eq!(alone["grade"], of_many["grade"]);
        let hints = run(&["hint", SUDOKU, path, "--all", "--json"]).objects();
        let steps = Vec::from_iter(hints.iter().filter_map(|it| it["steps"].as_array()).flatten());
        let hardest = steps.iter().filter(|step| step["level"] == alone["level"]).count();
        assert_eq!([&alone["steps"], &alone["hardest_steps"]], [steps.len(), hardest]);
    }
    assert_eq!(small("grade", &SMALL.replace(['2', '3'], "."), &[]).status, 4);
    assert_eq!(small("grade", "11.. .... .... ....", &[]).out, "no solution\n");
}

#[test]
fn a_tool_that_is_cut_short_says_so() {
    let ruler =
        "var m[25] in 0..470\nall_different(abs(m[j] - m[i]) for i in 1..25, j in i + 1..25)";
    for command in ["hint", "grade", "clues"] {
        let ran = tool(command, ruler, "-t 100ms --json");
        assert_eq!((ran.status, &ran.objects()[..]), (3, &[json!({"status": "unknown"})][..]));
    }
}

#[test]
fn statements_are_clues_where_no_parameter_holds_any() {
    let model = "def order(x) { x[1] < x[2]; x[2] < x[3] }\nvar x[3] in 1..4\norder(x)\nx[1] != 1\nx[3] != 3";
    let texts = |model: &str, field: &str| {
        let review = &tool("clues", model, "--json").objects()[0];
        Value::from_iter(review[field].as_array().unwrap().iter().map(|it| it["text"].clone()))
    };
    assert_eq!(texts(model, "redundant"), json!(["x[3] != 3"]));
    let loose = model.replace("x[1] != 1", "");
    let missing = texts(&loose, "missing");
    let [clue] = &missing.as_array().unwrap()[..] else { panic!("{missing}") };
    let more = format!("{loose}\n{}", clue.as_str().unwrap());
    assert_eq!([&loose, &more].map(|model| solve(model, "--count").out), ["3\n", "1\n"]);
}

#[test]
fn a_sheet_has_each_puzzle_and_then_its_solution() {
    let file = tempfile::NamedTempFile::with_suffix(".html").unwrap();
    let path = file.path().to_str().unwrap();
    let flags = ["-o", path, "-n5", "--seed=1", "--per-page=4", "--title", "<b>&"];
    let ran = run(&[&["sheet", SUDOKU, "-Dbox=2"], &flags[..]].concat());
    assert_eq!(ran.status, 0, "{ran:?}");
    let html = std::fs::read_to_string(path).unwrap();
    let body = format!("<html>{}", &html[html.find("<section").unwrap()..]);
    let document = roxmltree::Document::parse(&body).unwrap();
    let named = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let figures =
        |page: roxmltree::Node| page.descendants().filter(|it| it.has_tag_name("figure")).count();
    assert_eq!(Vec::from_iter(named("section").map(figures)), [4, 1, 5]);
    assert_eq!(named("h1").next().unwrap().text(), Some("<b>&"));
    let digits = |svg: roxmltree::Node| {
        let texts = svg.descendants().filter(|it| it.has_tag_name("text"));
        String::from_iter(texts.map(|it| it.text().unwrap().trim()))
    };
    let drawn = Vec::from_iter(named("svg").map(digits));
    let puzzles = run(&["generate", SUDOKU, "-Dbox=2", "-n5", "--seed=1"]).out;
    for (at, puzzle) in puzzles.split("\n\n").enumerate() {
        let solved = run(&[SUDOKU, "-Dbox=2", saved(puzzle).path().to_str().unwrap()]).out;
        let expected =
            [puzzle, &solved].map(|text| text.replace(|c: char| !c.is_ascii_digit(), ""));
        assert_eq!([&drawn[at], &drawn[at + 5]], [&expected[0], &expected[1]]);
    }
    // A refusal leaves the older sheet as it was.
    let ran = small("sheet", &SMALL.replace(['2', '3'], "."), &["-o", path]);
    assert!(ran.status == 2 && ran.err.contains("several solutions"), "{ran:?}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), html);
}

#[test]
fn a_cage_and_the_difference_of_two_rules_are_easy_steps() {
    let model = "var s[5] in bool; count(s) = 2; count(s[2..5]) = 2";
    assert!(tool("grade", model, "").out.starts_with("1."));
    let cage = "var x[1, 3] in 1..9; cage(x, \"r1c1 r1c2 r1c3\", 23); \"not 6 or 8\": x[1, 1] != 6 and x[1, 1] != 8";
    let hint = tool("hint", cage, "").out;
    assert!(hint.contains("makes 23 with no repeat\n    so r1c1 is 6, 8 or 9"), "{hint}");
    assert!(tool("grade", cage, "").out.starts_with("1."));
}

#[test]
fn a_killers_hints_are_short_and_go_on_from_pencil_marks() {
    let killer = ["hint", "examples/killer_sudoku.cp", "examples/data/killer_sudoku.json"];
    let path = run(&[&killer[..], &["--all"]].concat()).out;
    let lines = Vec::from_iter(path.lines());
    let hints = Vec::from_iter(lines.chunk_by(|_, next| next.starts_with(' ')));
    assert!(
        hints.iter().all(|hint| hint.len() <= 12) && path.contains("pencil marks for"),
        "{path}"
    );

    let model = "var x[1, 3] in 1..3; \"all differ\": all_different(x); \"in order\": x[1, 1] < x[1, 2]; draw text(x)";
    for (marks, said) in [
        ("12 12 .", "r1c3 is 3"),
        ("{\"x\": [[[1, 2], [2, 1], null]]}", "r1c3 is 3"),
        ("23 12 .", "cannot all be right"),
    ] {
        let file = crate::command::saved(marks);
        let ran = tool("hint", model, &format!("--all --from {}", file.path().display()));
        assert!(ran.out.contains(said), "{ran:?}");
    }
}
