//! The tools for puzzle setters, on sudokus.

use std::process::Command;

use tempfile::NamedTempFile;

use crate::heading;
use crate::problem::{Data, Problem, Task};
use crate::process::{cpsolve, fastest, once, peak_memory, saved};

const MODEL: &str = "examples/sudoku.cp";

fn each(puzzles: &NamedTempFile) -> Command {
    let each = format!("clues=@{}", puzzles.path().display());
    cpsolve(&[MODEL, "-j1", "--unique", "--each", &each])
}

pub fn tools() {
    let generate = |flags: &[&str]| cpsolve(&[&["generate", MODEL, "-j1"], flags].concat());
    let text = once(&mut generate(&["--seed=1", "-n1000"])).output;
    let (thousand, many) = (saved(&text, ".txt"), saved(&format!("{text}\n").repeat(100), ".txt"));
    let ours = fastest(|| once(&mut each(&thousand)));
    let theirs = once(Command::new("benches/solvers/sudoku_cpsat.py").arg(thousand.path())).output;
    let theirs: f64 = theirs
        .trim()
        .strip_prefix("1000 ")
        .and_then(|time| time.parse().ok())
        .expect("CP-SAT finds all of them unique");
    assert_eq!(ours.output.matches("the solution is unique").count(), 1000);

    let data = Data::Grid("clues", "examples/data/sudoku.txt");
    let one = Problem { name: "sudoku", data, task: Task::Solve };
    let minizinc = fastest(|| once(&mut one.minizinc("gecode", "first_fail"))).seconds;
    let seeds = (1..=20).map(|seed| format!("--seed={seed}"));
    let generating = seeds.map(|seed| once(&mut generate(&[&seed])).seconds).fold(0.0, f64::max);
    let mut explaining: Vec<f64> =
        text.split("\n\n").take(20).flat_map(explain_wrong_clue).collect();
    explaining.sort_by(f64::total_cmp);

    heading(&["Task", "cpsolve ms", "Peer", "Its ms", "Ratio"]);
    let one_sudoku = "`minizinc` solves one sudoku";
    for (task, ours, peer, theirs) in [
        ("solve 1,000 and prove them unique", ours.seconds, "a CP-SAT loop in Python", theirs),
        ("generate one, slowest of 20", generating, one_sudoku, minizinc),
        ("explain a wrong clue, median of 160", explaining[80], one_sudoku, minizinc),
        ("explain a wrong clue, slowest of 160", explaining[159], one_sudoku, minizinc),
    ] {
        let [ours, theirs] = [ours, theirs].map(|seconds| 1000.0 * seconds);
        println!("| {task} | {ours:.0} | {peer} | {theirs:.0} | {:.1} |", theirs / ours);
    }
    let [few, many] = [&thousand, &many].map(|file| peak_memory(&each(file)));
    println!("\n`--each` peaks at {few:.1} MB on 1,000 puzzles, and at {many:.1} MB on 100,000.");
}

/// The time for each of the eight wrong digits that the first blank could be given.
fn explain_wrong_clue(puzzle: &str) -> Vec<f64> {
    let timings = (1..=9).map(|digit| {
        let file = saved(&puzzle.replacen('.', &digit.to_string(), 1), ".txt");
        once(cpsolve(&["explain", MODEL, "-j1"]).arg(file.path()))
    });
    let conflicts = timings.filter(|timing| timing.output.contains("drop any one"));
    let seconds: Vec<f64> = conflicts.map(|timing| timing.seconds).collect();
    assert_eq!(seconds.len(), 8);
    seconds
}
