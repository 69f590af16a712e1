//! Runs the models and the commands in the README and the docs.
//!
//! A `cp` block is a whole model. If it, or a `text` block, starts with a comment that is a file's
//! name, it is saved under that name. In a `console` block each `$` line is run, and must print the
//! lines after it; `...` stands for the rest, and timings are not compared.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::command::solve;

fn check_page(path: &Path) -> usize {
    let (page, folder) = (std::fs::read_to_string(path).unwrap(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(
        std::fs::canonicalize("examples").unwrap(),
        folder.path().join("examples"),
    )
    .unwrap();
    let mut checked = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let name = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .filter(|name| name.contains('.') && !name.contains(' '));
        match (language, name) {
            ("cp" | "text", Some(name)) => std::fs::write(folder.path().join(name), text).unwrap(),
            ("cp", None) => assert_eq!(solve(text, "").status, 0, "{path:?}: {text}"),
            ("console", _) => format!("\n{text}")
                .split("\n$ ")
                .skip(1)
                .for_each(|session| check_command(folder.path(), session)),
            _ => continue,
        }
        checked += 1;
    }
    checked
}

fn check_command(folder: &Path, session: &str) {
    let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
    let script = format!(
        "cpsolve() {{ '{}' \"$@\"; }}; exec 2>&1; {command}",
        env!("CARGO_BIN_EXE_cpsolve")
    );
    let output = Command::new("sh")
        .args(["-c", &script])
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    let lines = |text: &str| {
        text.trim_end()
            .lines()
            .map(|line| line.split("seconds").next().unwrap().trim_end().to_string())
            .collect::<Vec<_>>()
    };
    let (mut expected, mut actual) =
        (lines(expected), lines(&String::from_utf8(output.stdout).unwrap()));
    if expected.pop_if(|last| last == "...").is_some() {
        actual.truncate(expected.len());
    }
    assert_eq!(actual.join("\n"), expected.join("\n"), "{command}");
}

#[test]
fn the_docs_say_what_the_program_does() {
    let pages = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .chain(["README.md".into()]);
    assert!(pages.map(|page| check_page(&page)).sum::<usize>() > 15);
}

/// The rows of a page's tables, as the forms that each is about and its example.
fn reference_rows(page: &str) -> Vec<(&str, &str)> {
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let cells = rows.map(|row| Vec::from_iter(row.trim_matches(['|', ' ']).split(" | ")));
    cells.map(|cells| (cells[0], cells[2].trim_matches('`'))).collect()
}

#[test]
fn every_function_has_a_row_whose_example_is_true() {
    let pages = ["docs/functions.md", "docs/library.md"];
    let manual = pages.map(|page| std::fs::read_to_string(page).unwrap()).concat();
    let preamble = manual.split_once("after these lines:\n\n```cp\n").unwrap().1;
    let preamble = preamble.split_once("```").unwrap().0;
    let mut listed = Vec::new();
    for (forms, example) in reference_rows(&manual) {
        let forms = forms.split('`').skip(1).step_by(2);
        let names = Vec::from_iter(forms.map(|form| form.split('(').next().unwrap()));
        assert!(names.iter().any(|name| example.contains(name)), "{example}");
        let ran = solve(&format!("{preamble}{example}"), "");
        assert_eq!(ran.status, 0, "{example}: {ran:?}");
        listed.extend(names);
    }
    let loader = cpsolve::Loader::new();
    let offered = cpsolve::editor::Document::new(&loader, "empty.cp", "");
    let offered = offered.completions(cpsolve::editor::Position { line: 0, character: 0 });
    let functions = offered.iter().filter(|it| it.role == cpsolve::editor::Role::Function);
    let names = Vec::from_iter(functions.map(|it| it.name.as_str()));
    assert!(names.len() > 100);
    assert_eq!(Vec::from_iter(names.into_iter().filter(|name| !listed.contains(name))), [""; 0]);
}
