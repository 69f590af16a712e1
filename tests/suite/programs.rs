//! What other programs read: errors and warnings as JSON, `check --json` and `--lets`. And `cpsolve example`.

use serde_json::{Value, json};

use crate::command::{Ran, finish, run, solve, start, tool};

fn reports(ran: &Ran) -> Vec<Value> {
    ran.err.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn with_json_an_error_has_its_place() {
    let model = "var é in 1..3\nfor i in 1..2 { é < lenn([i]) }";
    let ran = solve(model, "--json");
    assert_eq!((ran.status, &*ran.out), (2, ""));
    assert_eq!(
        reports(&ran),
        [json!({
            "severity": "error", "message": "unknown function `lenn`",
            "file": "<stdin>", "line": 2, "column": 21, "end_line": 2, "end_column": 25,
            "notes": ["here i = 1"], "help": ["did you mean `len`?"],
            "text": solve(model, "").err.trim_end(),
        })]
    );
    for ran in [
        run(&["missing.cp", "--json"]),
        solve(model, "--json --no-such-flag"),
        tool("hint", model, "--json"),
        tool("generate", "var x in 1..2", "--json --seed 1"),
    ] {
        assert_eq!((ran.status, &reports(&ran)[0]["severity"]), (2, &json!("error")));
    }
}

#[test]
fn with_json_a_warning_stays_out_of_the_results() {
    let ran = solve("var x in 9..1", "--json --svg never.svg");
    assert_eq!(ran.objects().len(), 1);
    let seen = Vec::from_iter(reports(&ran).iter().map(|it| json!([it["severity"], it["line"]])));
    assert_eq!(seen, [json!(["warning", 1]), json!(["warning", null])]);
}

#[test]
fn check_gives_all_in_one_line() {
    let ran = tool("check", "var x, y in 1..3\nx > 1", "--json");
    let line = &ran.objects()[0];
    assert_eq!((ran.status, &*ran.err), (0, ""));
    assert_eq!(json!([line["status"], line["variables"], line["errors"]]), json!(["ok", 2, []]));
    assert_eq!(line["warnings"][0]["message"], "no constraint mentions `y`");

    let ran = tool("check", "var x in 1..3\nx > a\nx < b", "--json");
    let line = &ran.objects()[0];
    assert_eq!((ran.status, &*ran.err), (2, ""));
    let places = json!([line["status"], line["errors"][0]["line"], line["errors"][1]["line"]]);
    assert_eq!(places, json!(["error", 2, 3]));
}

#[test]
fn a_solution_can_carry_the_lets_that_vary() {
    let model = "enum Pet = cat, dog; var n[Pet] in 2..2; let rate = 1.25
        let [cost, share] = [rate * sum(n), n[cat] / 3]; let same = n; let many = n[dog] > 1
        let best = Pet[n[cat]]; let none = 1 div (n[cat] - 2); let words = \"{n[cat]} cats\"
        let kept = [i for i in 1..3 where i != n[cat]]; for i in 1..1 { let inner = n[cat]; inner > 0 }";
    assert_eq!(
        solve(model, "--json --lets").objects()[0]["lets"],
        json!({
            "cost": 5, "share": {"numerator": 2, "denominator": 3}, "same": {"cat": 2, "dog": 2},
            "many": true, "best": "dog", "none": null, "words": "2 cats", "kept": [1, 3],
        })
    );
    assert!(solve(model, "--json").objects()[0].get("lets").is_none());
}

#[test]
fn every_example_is_written_with_its_data() {
    let listing = run(&["example"]).out;
    let names = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = Vec::from_iter(names);
    assert!(names.len() >= 54, "{listing}");
    for name in names {
        let folder = tempfile::tempdir().unwrap();
        let here =
            |arguments: &[&str]| finish(start(folder.path().to_str().unwrap(), arguments, ""));
        let written = here(&["example", name]).out;
        let command = written.rsplit_once("try: cpsolve ").unwrap().1;
        let files =
            command.split_whitespace().filter(|word| word.contains('.') && !word.contains(".."));
        let files =
            files.map(|word| if word.contains('@') { format!("-D{word}") } else { word.into() });
        let files = Vec::from_iter(files);
        let arguments =
            Vec::from_iter(["check"].into_iter().chain(files.iter().map(String::as_str)));
        assert_eq!(here(&arguments).status, 0, "{command}");
    }
}

#[test]
fn an_example_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let here = |name| finish(start(folder.path().to_str().unwrap(), &["example", name], ""));
    std::fs::write(folder.path().join("sudoku.txt"), "mine").unwrap();
    let ran = here("sudoku");
    assert!(ran.status == 2 && ran.err.contains("sudoku.txt is here already"), "{ran:?}");
    assert!(here("sudokku").err.contains("did you mean `sudoku`?"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read_to_string(folder.path().join("sudoku.txt")).unwrap(), "mine");
}
