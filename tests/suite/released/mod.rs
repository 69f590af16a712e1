//! What was promised to users of the release at commit 579e4de: its Rust API, flags, exit statuses
//! and JSON, and the models, data and shard files that it read or wrote.
//!
//! That release wrote or read the files in `tests/released`, and a later one wrote those in the
//! folder that is named for its commit. The playground's tests open its link and stored work. None of it may be edited.

mod api;

use serde_json::Value;

use crate::command::{Ran, finish, saved, start};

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
fn the_shards_that_a_release_stored_merge_among_themselves() {
    for (files, count) in [
        ("3745803/count1.json 3745803/count2.json 3745803/count3.json", "7040\n"),
        ("3745803/listed2.json 3745803/listed1.json", "40\n"),
    ] {
        assert_eq!(run(&format!("merge {files}")).out, count);
    }
}

/// Their fingerprints were made in another way, so nothing shows that the shares are the same.
#[test]
fn a_stored_shard_is_refused_beside_a_new_one() {
    let new = saved(&run("queens.cp -D n=9 --count --json --shard 3/3").out);
    let ran = run(&format!("merge shard1.json shard2.json {}", new.path().display()));
    assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains("(shard 3/3) is from"));
}
