//! Models at and past the stated limits.

use std::process::Command;

use crate::command::{run, solve};

#[test]
fn a_model_past_a_limit_is_refused_at_its_place() {
    let doubling: String =
        (1..60).map(|level| format!("let a{level} = [a{0}, a{0}]\n", level - 1)).collect();
    let deepening: String =
        (1..3000).map(|level| format!("let a{level} = max(a{} + x, y)\n", level - 1)).collect();
    let defs: String =
        (1..60).map(|level| format!("def f{level}() {{ f{0}(); f{0}() }}\n", level - 1)).collect();
    for model in [
        format!("var x in bool; def f0() = x\n{defs}f59()"),
        "let a = 2^1000000\nlet b = [a + k for k in 1..10^6]".into(),
        format!("{}1{} = 1", "(".repeat(100_000), ")".repeat(100_000)),
        format!("{}true", "not ".repeat(100_000)),
        format!("let a = {}1", "if ".repeat(100_000)),
        format!("let a = 1{}", "^1".repeat(100_000)),
        format!("let a = [1]{}", "[..]".repeat(100_000)),
        "for i in 1..10^12 {}".into(),
        "let a = 2^2^2^2^2^2".into(),
        "var x[10^9] in 1..2".into(),
        "var x[10^9, 0] in 1..2".into(),
        "let a = sum(1..10^12)".into(),
        format!("let a0 = [1]\n{doubling}"),
        format!("var x, y in -9..9\nlet a0 = x\n{deepening}"),
    ] {
        let ran = solve(&model, "");
        assert!(
            ran.status == 2 && ran.err.contains("limit") && ran.err.contains("<stdin>:"),
            "{:.60}: {:.300}",
            model,
            ran.err
        );
    }
}

#[test]
fn long_sums_and_deep_searches_are_solved() {
    let terms: Vec<String> = (1..=20_000).map(|i| format!("2 * x[{i}]")).collect();
    for learning in ["on", "off"] {
        let solve = |total: u32| {
            solve(
                &format!(
                    "var x[20000] in 0..1\n{} = {total}\nshow sum(x)\nsearch x",
                    terms.join(" + ")
                ),
                &format!("--learning {learning}"),
            )
            .out
        };
        assert_eq!([solve(14_000), solve(14_001)], ["sum(x) = 7000\n", "no solution\n"]);
    }
}

#[test]
#[cfg(unix)]
fn the_time_limit_ends_even_a_step_that_never_returns() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_string();
    let [data, flatzinc] = ["puzzle.txt", "model.fzn"].map(path);
    assert!(Command::new("mkfifo").args([&data, &flatzinc]).status().unwrap().success());
    for (arguments, status, words) in [
        (&["examples/sudoku.cp", &data, "-t", "10ms"][..], 3, "unknown: stopped"),
        (&["examples/sudoku.cp", &data, "-c", "-t", "10ms"], 3, "at least 0"),
        (&["explain", "examples/sudoku.cp", &data, "-t", "10ms"], 3, "unknown: stopped"),
        (&["generate", "examples/sudoku.cp", &data, "-t", "10ms"], 3, "before all the puzzles"),
        (&[&flatzinc, "-t", "10"], 0, "=====UNKNOWN====="),
    ] {
        let ran = run(arguments);
        assert!(ran.status == status && (ran.out.clone() + &ran.err).contains(words), "{ran:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let sudoku = ["examples/sudoku.cp", "examples/data/sudoku.txt"];
    for (first, last) in [
        (&[][..], &[][..]),
        (&[], &["--count"]),
        (&[], &["--candidates"]),
        (&["explain"], &[]),
        (&["generate"], &[]),
        (&["check"], &[]),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
        let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        let ran = command.args(first).args(sudoku).args(last).stdout(full).output().unwrap();
        let message = String::from_utf8(ran.stderr).unwrap();
        assert!(ran.status.code() == Some(2) && message.contains("cannot write"), "{message}");
    }
    for flag in ["--svg", "--tree"] {
        for path in ["/dev/full", "no/such/folder"] {
            let ran = run(&[sudoku[0], sudoku[1], flag, path]);
            assert!(ran.status == 2 && ran.err.contains(&format!("cannot write {path}")));
        }
    }
}
