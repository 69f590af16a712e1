//! Flags, output and exit statuses.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::command::{finish, run, solve, start};

const PAIRS: &str = "var x, y in 1..3\nx < y\nshow \"{x}{y}\"";
const ENDLESS: [&str; 3] = ["examples/queens.cp", "-Dn=30", "--all"];

#[test]
fn each_way_of_asking_prints_what_it_should() {
    for (flags, out, status) in [
        ("", "12\n", 0),
        ("--all", "12\n13\n23\n", 0),
        ("-n 2", "12\n13\n", 0),
        ("-n 9", "12\n13\n23\n", 0),
        ("--count", "3\n", 0),
        ("--count --show 2", "12\n13\n3\n", 0),
        ("--unique", "12\n13\nnot unique: these two solutions differ in 1 place\n  y: 2 or 3\n", 4),
    ] {
        let ran = solve(PAIRS, &format!("--ordered {flags}"));
        assert_eq!((&*ran.out, ran.status, &*ran.err), (out, status, ""), "{flags}");
    }
    for (more, flags, out, status) in [
        ("x = 2", "--unique", "23\nthe solution is unique\n", 0),
        ("x = 3", "--unique", "no solution\n", 1),
        ("x = 3", "--count", "0\n", 1),
        ("search y, x by max", "--all", "23\n13\n12\n", 0),
        ("search y, x by max", "--all --ordered", "12\n13\n23\n", 0),
        ("search y - x by max; search x", "--all", "13\n12\n23\n", 0),
        ("maximize y", "--all --ordered", "13\n23\noptimal objective: 3\n", 0),
        ("maximize y", "--count", "2\n", 0),
    ] {
        let ran = solve(&format!("{PAIRS}\n{more}"), flags);
        assert_eq!((&*ran.out, ran.status), (out, status), "{more} {flags}");
    }
}

#[test]
fn json_has_every_variable_in_its_own_type() {
    let model = "enum E = a, b\nvar on[E] in bool\nvar e[1, 2] in E\nvar n in 0..9\nhelper h in 0..1\non[a] and not on[b]; e[1, 1] > e[1, 2]\nmaximize n\nshow 1";
    let ran = solve(model, "--json");
    let (solutions, summary) = ran.json();
    assert_eq!(solutions, [json!({"on": {"a": true, "b": false}, "e": [["b", "a"]], "n": 9})]);
    assert!(ran.out.lines().all(|line| line.contains("\"objective\": 9")));
    assert_eq!(
        [&summary["status"], &summary["solutions"], &summary["complete"]],
        [&json!("optimal"), &json!(1), &json!(true)]
    );
    assert_eq!(solve(PAIRS, "--json").json().1["complete"], false);
    assert_eq!(solve(PAIRS, "--json --count").json().0.len(), 0);
    assert_eq!(solve("1 = 2", "--json").json().1["status"], "unsatisfiable");
}

#[test]
fn values_are_shown_exactly() {
    let model = r#"enum E = a, bb
        var x in {0}
        var g[E, E] in {10}
        var cube[2, 1, 2] in {-1}
        show x, g, cube
        show "{1 / x} {(x + 2) / 6} {(x + 2)^100} {x < 1} {[x, 1]} {{{"\"in\""}}}"
        if x = 1 { show "never" } else { show "else" }"#;
    insta::assert_snapshot!(solve(model, "").out, @r#"
    x = 0
    g =
           a bb
      a   10 10
      bb  10 10
    cube[1] =
      -1 -1
    cube[2] =
      -1 -1
    undefined 1/3 1267650600228229401496703205376 true 0 1 {"in"}
    else
    "#);
}

#[test]
fn a_time_limit_never_looks_like_the_end() {
    let limited = |arguments: &[&str]| run(&[arguments, &["-t", "300ms"]].concat());
    let count = limited(&["examples/queens.cp", "-Dn=30", "--count"]);
    assert!(count.status == 3 && count.out.starts_with("at least "), "{count:?}");
    let list = limited(&ENDLESS);
    assert!(list.status == 3 && list.out.lines().last().unwrap().contains("time limit"));
    let best = limited(&["examples/golomb.cp", "-Dn=14", "--json"]);
    assert!(
        best.status == 3
            && best.json().1["status"] != "optimal"
            && best.json().1["complete"] == false
    );
    for slow in
        ["var x, y in 1..10^9\nx * x = 2 * y * y", "for i in 1..7000, j in 1..7000 { i + j > 0 }"]
    {
        let ran = solve(slow, "-t 0.1 --json");
        assert_eq!((ran.status, &ran.json().1["status"]), (3, &json!("unknown")));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_run_cleanly() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut child = start(".", &[&ENDLESS[..], &["--json"]].concat(), "");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next();
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert!(lines.last().unwrap().unwrap().contains("\"complete\": false"));
        assert_eq!(finish(child).status, status);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start(".", &ENDLESS, "");
    drop(child.stdout.take());
    let ran = finish(child);
    assert_eq!((ran.status, &*ran.err), (141, ""));
}

#[test]
fn a_trace_ends_when_its_pipe_closes() {
    let mut child = start(".", &["examples/queens.cp", "-Dn=30", "--count", "--trace"], "");
    drop(child.stderr.take());
    assert_eq!(finish(child).status, 141);
}

#[test]
fn a_time_limit_does_not_wait_for_a_reader() {
    for flags in ["--all", "--trace"] {
        let mut child = start(".", &["-", "-t", "1s", flags], "var x[999] in 0..9; sum(x) = 4000");
        assert_eq!(child.wait().unwrap().code(), Some(3), "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_picture_replaces_the_old_file_in_one_step() {
    let folder = tempfile::TempDir::new().unwrap();
    let [path, twin, link] = ["a", "b", "c"].map(|name| folder.path().join(name));
    for flag in ["--svg", "--tree"] {
        std::fs::write(&path, "old").unwrap();
        // A second name shows whether the old contents are ever written over.
        std::fs::hard_link(&path, &twin).unwrap();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        assert_eq!(run(&["examples/queens.cp", flag, link.to_str().unwrap()]).status, 0);
        assert_eq!(std::fs::read_to_string(&twin).unwrap(), "old");
        assert!(std::fs::read_to_string(&path).unwrap().len() > 100 && link.is_symlink());
        [&twin, &link].iter().for_each(|name| std::fs::remove_file(name).unwrap());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_drawn_seed_is_reported_and_repeats_the_run() {
    let drawn = run(&["examples/queens.cp", "-Dn=20", "--random"]);
    assert_eq!(
        run(&[
            "examples/queens.cp",
            "-Dn=20",
            "--seed",
            drawn.err.strip_prefix("seed: ").unwrap().trim()
        ])
        .out,
        drawn.out
    );
}

#[test]
fn check_gives_sizes_and_warnings_without_solving() {
    let ran = finish(start(
        ".",
        &["check", "-"],
        "var x[3], y, z in 1..3\nx[1] < x[2]\nfor y in 1..2 { z != y }\nshow y",
    ));
    assert_eq!((ran.status, &*ran.out), (0, "<stdin>: 5 variables, 0 helpers, 1 constraint\n"));
    let warnings: Vec<&str> =
        ran.err.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    assert_eq!(
        warnings,
        [
            "this loop variable hides the variable `y`",
            "no constraint mentions `x[3]`",
            "no constraint mentions `y`"
        ]
    );
}

#[test]
fn wrong_flags_are_errors() {
    for flags in [
        "-n 0",
        "--show 2",
        "-t soon",
        "-t -1",
        "-D n",
        "--unique --count",
        "--ordered --random",
        "--learning maybe",
    ] {
        assert_eq!(solve(PAIRS, flags).status, 2, "{flags}");
    }
}

#[test]
fn libraries_are_found_beside_the_file_that_uses_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    for (name, text) in [
        (
            "model.cp",
            "use \"lib/a.cp\"\nuse \"lib/b.cp\"\nlet k = 100\nvar x in 1..20\nx = twice(step(1))",
        ),
        ("lib/a.cp", "use \"b.cp\"\ndef twice(n) = 2 * n"),
        ("lib/b.cp", "let k = 5\ndef step(n) = n + k"),
        ("loop.cp", "use \"loop.cp\""),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(run(&[folder.path().join("model.cp").to_str().unwrap()]).out, "x = 12\n");
    assert!(run(&[folder.path().join("loop.cp").to_str().unwrap()]).err.contains("in a circle"));
}
