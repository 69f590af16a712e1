//! Hints, grades, and puzzles whose clues are not the values of cells.

use std::collections::BTreeMap;
use std::process::Command;

use cpsolve::tools::{Level, Tutor};
use cpsolve::{Loader, Solver, Template};
use tempfile::NamedTempFile;

use crate::heading;
use crate::process::{cpsolve, once, saved, timed};

const SUDOKU: &str = "examples/sudoku.cp";
const GENRES: [&str; 6] = ["slitherlink", "masyu", "akari", "nurikabe", "tapa", "minesweeper"];

/// The median and the greatest.
fn spread(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    [values[values.len() / 2], values[values.len() - 1]]
}

fn generated(model: &str, flags: &[&str]) -> Vec<NamedTempFile> {
    let text = once(cpsolve(&["generate", model, "--seed=1"]).args(flags)).output;
    text.split("\n\n").map(|puzzle| saved(puzzle, ".txt")).collect()
}

pub fn hints() {
    first_hints();
    let puzzles = generated(SUDOKU, &["-n20", "--grade=fiendish..extreme"]);
    let path = |file: &NamedTempFile| once(cpsolve(&["hint", SUDOKU, "--all"]).arg(file.path()));
    let [median, most] = spread(puzzles.iter().map(|file| 1000.0 * path(file).seconds));
    println!("\nThe whole path of 20 fiendish sudokus: {median:.0} ms, and {most:.0} at most.\n");
    levels();
    generating();
}

/// In this process and from the files, so that starting a process does not flatter the ratio.
fn first_hints() {
    heading(&["Puzzles", "Solve ms", "First hint ms", "Ratio", "Worst ratio"]);
    for (title, model, size) in
        [("9×9 sudoku", SUDOKU, None), ("10×10 Masyu", "examples/masyu.cp", Some("--size=10x10"))]
    {
        let time = |file: &NamedTempFile, work: fn(Template) -> String| {
            let run = || work(Loader::new().data(file.path()).open(model).expect("an example"));
            1000.0 * timed(run).seconds
        };
        let puzzles = generated(model, &Vec::from_iter(size.into_iter().chain(["-n20"])));
        let times =
            Vec::from_iter(puzzles.iter().map(|it| [time(it, solve), time(it, first_hint)]));
        let [solving, hinting] = [0, 1].map(|at| spread(times.iter().map(|it| it[at]))[0]);
        let [ratio, worst] = spread(times.iter().map(|it| it[1] / it[0]));
        println!("| {title} | {solving:.2} | {hinting:.2} | {ratio:.1} | {worst:.1} |");
    }
}

fn solve(template: Template) -> String {
    let program = template.compile().expect("an example");
    let outcome = Solver::new(program.model()).solve().expect("it has no limit");
    program.text(outcome.solution().expect("it has one"))
}

fn first_hint(template: Template) -> String {
    let tutor = Tutor::new(&template, &Default::default()).expect("an example");
    let hint = tutor.hints(&[]).expect("it has no limit").next();
    hint.expect("a cell is blank").expect("it has no limit").to_string()
}

fn levels() {
    let text = once(&mut cpsolve(&["generate", SUDOKU, "--seed=1", "-n1000"])).output;
    let lines = text.split("\n\n").map(|puzzle| puzzle.replace([' ', '\n'], "") + "\n");
    let file = saved(&String::from_iter(lines), ".txt");
    let each = format!("clues=@{}", file.path().display());
    let ours = once(&mut cpsolve(&["grade", SUDOKU, "--each", &each, "--json"])).output;
    let qqwing = "qqwing --solve --stats --csv --nosolution < \"$0\"";
    let theirs = once(Command::new("sh").args(["-c", qqwing]).arg(file.path())).output;
    let mut grades = BTreeMap::<&str, Vec<f64>>::new();
    for (ours, theirs) in ours.lines().zip(theirs.lines().skip(1)) {
        let grade =
            serde_json::from_str::<serde_json::Value>(ours).expect("JSON")["grade"].as_f64();
        let level = theirs.trim_end_matches(',').rsplit(',').next().unwrap_or_default();
        grades.entry(level).or_default().extend(grade);
    }
    heading(&["qqwing", "Median grade", "easy", "medium", "hard", "fiendish", "extreme"]);
    for name in ["Simple", "Easy", "Intermediate", "Expert"] {
        let grades = &grades[name];
        let count = |level: &Level| grades.iter().filter(|it| level.grades().contains(it)).count();
        let counts = Vec::from_iter(Level::ALL.iter().map(|level| count(level).to_string()));
        println!("| {name} | {:.2} | {} |", spread(grades.iter().copied())[0], counts.join(" | "));
    }
    println!();
}

fn generating() {
    heading(&["Puzzle", "Median s", "Slowest s"]);
    let row = |title: &str, command: &dyn Fn() -> Command, model: &str| {
        let time = |seed| {
            let made = once(command().args(["-j1", &format!("--seed={seed}")]));
            let file = saved(&made.output, ".txt");
            let count = once(cpsolve(&[model, "--count"]).arg(file.path())).output;
            assert_eq!(count, "1\n", "{title}, seed {seed}");
            made.seconds
        };
        let [median, most] = spread((1..=9).map(time));
        println!("| {title} | {median:.2} | {most:.2} |");
    };
    for genre in GENRES {
        let model = format!("examples/{genre}.cp");
        row(genre, &|| cpsolve(&["generate", &model, "--size=10x10"]), &model);
    }
    for (genre, settings) in [
        ("shikaku", &["--size=10x10"][..]),
        ("star_battle", &["--size=10x10", "-Dstars=2"]),
        ("killer_sudoku", &[]),
    ] {
        let model = format!("examples/{genre}.cp");
        row(genre, &|| cpsolve(&[&["generate", &model], settings].concat()), &model);
    }
    let arguments = ["generate", "benches/models/slitherlink_given.cp"];
    row("slitherlink_given", &|| cpsolve(&arguments), arguments[1]);
}
