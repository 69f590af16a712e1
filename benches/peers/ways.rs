//! Counts that no search could finish, beside a model counter and an exact-cover solver.

use std::process::Command;

use crate::process::{Timing, cpsolve, fastest, once, peak_memory, saved};

/// A peer that has not finished by then is stopped.
const LIMIT_SECONDS: f64 = 20.0;

/// Its seconds, if it ends within the limit. It must give this count.
fn peer(name: &str, (n, count): (&str, &str), encoding: &str, limit: f64) -> Option<f64> {
    let mut command = Command::new("timeout");
    // Python's start, the encoding and compilation come on top of the time that is measured.
    let grace = if encoding == "xcover" { 120.0 } else { 2.0 };
    command.args([
        &format!("{}", limit + grace),
        "benches/solvers/ways_peers.py",
        name,
        n,
        encoding,
    ]);
    let done = command.output().expect("`timeout` runs");
    (done.status.code() != Some(124)).then_some(())?;
    let output = String::from_utf8_lossy(&done.stdout);
    let answer = output.lines().last().and_then(|line| line.split_once(' '));
    let (theirs, seconds) = answer.unwrap_or_else(|| panic!("{command:?}: {done:?}"));
    assert_eq!(theirs, count, "{command:?}");
    seconds.parse().ok()
}

pub fn ways() {
    crate::heading(&["Model", "n", "cpsolve s", "MB", "Ganak s", "Its encoding", "Ratio"]);
    let (models, mut covers) = (include_str!("../models/ways.cp"), String::new());
    for model in models.split("#= ").skip(1) {
        let (name, file) =
            (model.split(':').next().unwrap_or(""), saved(&format!("# {model}"), ".cp"));
        let cases =
            model.lines().filter_map(|it| it.strip_prefix("#> -D n=")?.split_once(" => count "));
        let [small, large] = Vec::from_iter(cases)[..] else { panic!("{name} has two sizes") };
        let command = |flags: &[&str]| {
            let mut command = cpsolve(&["--count", "-j1", &format!("-Dn={}", large.0)]);
            command.arg(file.path()).args(flags);
            command
        };
        let time = |flags: &[&str]| {
            let Timing { seconds, output } = fastest(|| once(&mut command(flags)));
            assert_eq!(output.trim(), large.1, "{name}");
            seconds
        };
        let has_sum = ["coins", "dice", "tickets", "partitions", "halves", "kings", "pentominoes"]
            .contains(&name);
        let (ours, mut best) = (time(&[]), (LIMIT_SECONDS, None));
        for encoding in if has_sum { &["diagram", "adders"][..] } else { &["direct"] } {
            // The small size checks an encoding that may never finish the large.
            peer(name, small, encoding, LIMIT_SECONDS / 3.0);
            if let Some(seconds) = peer(name, large, encoding, best.0).filter(|&it| it < best.0) {
                best = (seconds, Some(encoding));
            }
        }
        let (over, encoding) = best.1.map_or(("over ", "none"), |encoding| ("", encoding));
        let (memory, digits) = (peak_memory(&command(&[])), if best.1.is_some() { 3 } else { 0 });
        println!(
            "| {name} | {} | {ours:.3} | {memory:.0} | {over}{:.digits$} | {encoding} | {over}{:.1} |",
            large.0,
            best.0,
            best.0 / ours
        );
        if name == "pentominoes" {
            let (ours, theirs) = (time(&["--no-symmetry"]), peer(name, large, "xcover", 120.0));
            let theirs = theirs.expect("xcover finishes");
            covers =
                format!("| pentominoes 6×10 | {ours:.2} | {theirs:.2} | {:.1} |", theirs / ours);
        }
    }
    println!();
    crate::heading(&["Model", "`--no-symmetry` s", "xcover s", "Ratio"]);
    println!("{covers}");
}
