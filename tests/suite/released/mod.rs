//! What was promised to users of the release at commit 579e4de: its Rust API, flags, exit statuses
//! and JSON, and the models, data and shard files that it read or wrote.
//!
//! That release wrote or read everything in `tests/released`. None of it may be edited.

mod api;

use serde_json::Value;

use crate::command::{Ran, finish, start};

fn run(command: &str) -> Ran {
    let arguments = command.split_whitespace().map(|word| word.trim_matches('\''));
    finish(start("tests/released", &Vec::from_iter(arguments), ""))
}

/// An object may gain fields, and statistics may change.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => old.iter().all(|(key, value)| match &**key {
            "stats" => value.as_object().unwrap().keys().all(|name| new[key][name].is_number()),
            _ => keeps(value, &new[key]),
        }),
        _ => old == new,
    }
}

#[test]
fn commands_print_what_they_did_and_end_as_they_did() {
    let text = include_str!("../../released/commands.txt");
    assert_eq!(text.matches("$ ").count(), 36);
    for record in text.split("$ ").skip(1) {
        let (command, rest) = record.split_once('\n').unwrap();
        let (out, status) = rest.rsplit_once("? ").unwrap();
        let ran = run(command);
        let is_kept = |(old, new): (&str, &str)| match serde_json::from_str(old) {
            Ok(old @ Value::Object(_)) => keeps(&old, &serde_json::from_str(new).unwrap()),
            _ => old == new,
        };
        assert!(
            ran.status.to_string() == status.trim()
                && ran.out.lines().count() == out.lines().count()
                && out.lines().zip(ran.out.lines()).all(is_kept),
            "{record}{ran:?}"
        );
    }
}

#[test]
fn every_flag_is_still_offered() {
    for line in include_str!("../../released/flags.txt").lines() {
        let (command, flags) = line.split_once(": ").unwrap();
        let help = run(&format!("{command} --help")).out;
        let offered = Vec::from_iter(help.split([' ', ',', '\n']));
        assert!(flags.split(' ').all(|flag| offered.contains(&flag)), "{line}\n{help}");
    }
}

#[test]
fn a_count_that_the_release_began_can_be_finished() {
    for stored in ["shard1.json shard2.json", "shard2.json shard3.json", "shard3.json shard1.json"]
    {
        let missing = (1..=3).find(|k| !stored.contains(&k.to_string())).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        let shard = run(&format!("queens.cp -D n=9 --count --json --shard {missing}/3"));
        std::fs::write(&file, shard.out).unwrap();
        assert_eq!(run(&format!("merge {stored} {}", file.path().display())).out, "352\n");
    }
}
