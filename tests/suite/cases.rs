//! Models with known answers, in `tests/cases`.
//!
//! A file holds one model, or several that each start with `#= name`. Each `#>` line is a case:
//!
//!     #> ARGS => count N             --count prints N, and --all gives N different solutions
//!     #> ARGS => first {JSON}        the first solution has these values
//!     #> ARGS => optimum N           proved optimal at N
//!     #> ARGS => error LINE WORD...  exit 2; the message points at that line (0: any) and has the words

use std::collections::HashSet;

use serde_json::Value;

use crate::command::{finish, start};

fn check(folder: &str, model: &str, case: &str, learning: &str) {
    let (arguments, expected) = case.split_once("=> ").unwrap();
    let (kind, expected) = expected.split_once(' ').unwrap();
    let quoted = arguments.split('\'').enumerate();
    let arguments: Vec<&str> = quoted
        .flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect();
    let run = |flags: &[&str]| {
        finish(start(
            folder,
            &[&["-", "--learning", learning], &arguments[..], flags].concat(),
            model,
        ))
    };
    let context = format!("{case} with learning {learning} in\n{model}");
    match kind {
        "count" => {
            let ran = run(&["--count"]);
            assert_eq!(
                (ran.out.trim(), ran.status),
                (expected, i32::from(expected == "0")),
                "{context}{}",
                ran.err
            );
            if let Ok(count @ ..=1000) = expected.parse::<usize>() {
                let solutions = run(&["--all", "--json"]).json().0;
                assert_eq!(
                    (solutions.len(), HashSet::<&Value>::from_iter(&solutions).len()),
                    (count, count),
                    "{context}"
                );
            }
        }
        "first" => {
            let first = &run(&["--json"]).json().0[0];
            for (name, value) in
                serde_json::from_str::<Value>(expected).unwrap().as_object().unwrap()
            {
                assert_eq!(&first[name], value, "{context}");
            }
        }
        "optimum" => {
            let summary = run(&["--json"]).json().1;
            assert!(
                summary["status"] == "optimal"
                    && summary["objective"] == expected.parse::<Value>().unwrap(),
                "{summary}: {context}"
            );
        }
        _ => {
            let (ran, (line, words)) = (run(&[]), expected.split_once(' ').unwrap());
            let is_placed = line == "0" || ran.err.contains(&format!(":{line}:"));
            assert!(
                ran.status == 2 && is_placed && words.split(' ').all(|word| ran.err.contains(word)),
                "{context}{}",
                ran.err
            );
        }
    }
}

fn check_all(learning: &str) {
    let mut checked = 0;
    let mut folders = vec!["core", "language", "faults", "readings", "modelling"];
    // Plain search, or learning alone, would never finish these.
    if learning == "auto" {
        folders.extend(["proofs", "arithmetic"]);
    }
    for folder in folders {
        let folder = &format!("tests/cases/{folder}");
        for path in std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file())
        {
            for part in std::fs::read_to_string(path).unwrap().split("\n#= ").enumerate() {
                let lines = || {
                    part.1
                        .lines()
                        .skip(usize::from(part.0 > 0))
                        .filter(|line| !line.starts_with("#= "))
                };
                let model: String = lines()
                    .filter(|line| !line.starts_with("#> "))
                    .map(|line| format!("{line}\n"))
                    .collect();
                for case in lines().filter_map(|line| line.strip_prefix("#> ")) {
                    check(folder, &model, case, learning);
                    checked += 1;
                }
            }
        }
    }
    assert!(checked >= 165, "only {checked} cases were found");
}

#[test]
fn known_answers_by_default() {
    check_all("auto");
}

#[test]
fn known_answers_with_learning() {
    check_all("on");
}

#[test]
fn known_answers_without_learning() {
    check_all("off");
}
