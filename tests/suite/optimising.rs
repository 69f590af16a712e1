//! Bounds, gaps, improving solutions and starts on the command line.

use serde_json::{Value, json};

use crate::command::solve;

/// Its optimum, 85, is hard to prove.
const RULER: &str = "var mark[12] in 0..144
mark[1] = 0; strictly_increasing(mark)
all_different(mark[j] - mark[i] for i in 1..12, j in i + 1..12)
minimize mark[12]";
const CHOICE: &str = "enum Side = left, right
var x[3] in 0..9; var side[Side] in Side; var on in bool
x[1] + x[2] + x[3] <= 9; side[left] != side[right]
maximize x[1] + x[2] + x[3] + on";

fn started(model: &str, file: &str, flags: &str) -> crate::command::Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.json");
    std::fs::write(&path, file).unwrap();
    solve(model, &format!("--start {} {flags}", path.display()))
}

#[test]
fn a_run_that_stops_at_a_gap_gives_its_bound_and_claims_no_optimum() {
    let ran = solve(RULER, "--gap 90% --json");
    let summary = ran.json().1;
    let [best, bound] = ["objective", "bound"].map(|key| summary[key].as_i64().unwrap());
    assert!(bound <= 85 && 85 <= best && 10 * (best - bound) <= 9 * best, "{summary}");
    assert_eq!((&summary["status"], &summary["complete"]), (&json!("satisfiable"), &json!(false)));
    let text = solve(RULER, "--gap 90%");
    let line = format!("so far: {best} (within the gap; not proved best; bound {bound}, gap ");
    assert!(text.out.contains(&line) && (text.status, ran.status) == (0, 0), "{text:?}");
}

#[test]
fn a_run_that_is_cut_short_gives_its_bound() {
    let ran = solve(&RULER.replace("12", "20").replace("144", "400"), "-t 1s --json");
    let summary = ran.json().1;
    assert!(ran.status == 3 && summary["bound"].as_i64().is_some_and(|it| it <= 283), "{summary}");
    assert_eq!(solve(CHOICE, "--json").json().1.get("bound"), None);
}

#[test]
fn improving_solutions_come_in_order_and_the_last_is_optimal() {
    let ran = solve(&RULER.replace("12", "7"), "--improving --json");
    let lines = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut values = Vec::from_iter(lines.map(|line| line["objective"].as_i64().unwrap()));
    assert_eq!((values.pop(), values.last()), (Some(25), Some(&25)));
    assert!(values.len() > 1 && values.is_sorted_by(|a, b| a > b), "{values:?}");
    let text = solve(&RULER.replace("12", "7"), "--improving").out;
    assert_eq!(text.lines().filter(|line| line.starts_with("objective: ")).count(), values.len());
}

#[test]
fn a_start_is_the_first_solution() {
    let start = json!({"x": [2, 3, 4], "side": {"left": "right", "right": "left"}, "on": true});
    assert_eq!(started(CHOICE, &start.to_string(), "--json").json().0, [start]);
    let earlier = solve(RULER, "--gap 90% --improving --json");
    let later = started(RULER, &earlier.out, "--gap 90% --improving --json");
    assert_eq!(later.json().0.first(), earlier.json().0.last());
    // One that breaks a rule, or leaves values out, is only advice.
    for start in [r#"{"x": [9, 9, 99]}"#, r#"{"x": [null, 1, null], "on": null}"#] {
        assert_eq!(started(CHOICE, start, "--json").json().1["objective"], 10);
    }
}

#[test]
fn mistakes_are_named() {
    for (ran, words) in [
        (started(CHOICE, r#"{"y": 1}"#, ""), "no variable `y`"),
        (started(CHOICE, r#"{"x": [1, 2]}"#, ""), "`x` should be a list of 3 items"),
        (started(CHOICE, r#"{"x": [1, 2, 0.5]}"#, ""), "`x[3]` should be a whole number"),
        (started(CHOICE, "x = [1, 2, 3]", ""), "line 1 column 1"),
        (started(CHOICE, "", ""), "holds no solution"),
        (started("var x in 1..2", r#"{"x": 1}"#, ""), "--start needs a model with `minimize`"),
        (solve("var x in 1..2", "--gap 1%"), "--gap needs a model with `minimize`"),
        (solve(CHOICE, "--gap 0.5"), "such as 2%"),
        (solve(CHOICE, "--gap 1% --all"), "cannot be used with"),
    ] {
        assert!(ran.status == 2 && ran.err.contains(words), "{words}: {ran:?}");
    }
}

/// Each would take a billion steps. The cycle closes only once the objective has fixed something.
#[test]
fn bounds_that_creep_at_the_root_are_caught() {
    let models = [
        ("var b in bool; b -> x < y; b -> y < x; maximize b", 0),
        ("maximize count(x < y, y < x)", 1),
        ("var z in 0..10^9; maximize count(x + 2 <= y, y < z, z <= x)", 2),
        ("minimize count(x >= y) + count(y >= x)", 1),
    ];
    for (rules, optimum) in models {
        for flags in ["", "--learning on", "-n 2"] {
            let ran = solve(&format!("var x, y in 0..10^9; {rules}"), &format!("--json {flags}"));
            let summary = ran.json().1;
            assert_eq!(
                (&summary["status"], &summary["objective"]),
                (&json!("optimal"), &json!(optimum))
            );
        }
    }
}

#[test]
fn statistics_say_what_each_worker_did() {
    let ran = solve(&RULER.replace("12", "8"), "--stats");
    let workers = Vec::from_iter(ran.err.lines().filter(|line| line.starts_with("worker ")));
    let share = |line: &&str| line.split_once('%')?.0.rsplit(' ').next()?.parse::<usize>().ok();
    let total: usize = workers.iter().filter_map(share).sum();
    assert!(workers.len() >= 3 && total.abs_diff(100) <= workers.len(), "{workers:?}");
    assert_eq!(workers.iter().filter(|line| line.ends_with("finished first")).count(), 1);
    for words in
        ["worker depth-first: ", "worker learning: ", " improvement", " proved ", " clauses"]
    {
        assert!(ran.err.contains(words), "{words}: {workers:?}");
    }
}
