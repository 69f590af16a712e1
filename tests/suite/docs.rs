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
