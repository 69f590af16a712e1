//! What the targets in `tests/fuzz` do with their input. No ordinary build has this module.
//!
//! Any input may be refused. A finding is a panic, a hang, a solution that breaks a constraint, or
//! two ways of counting that disagree.

use std::time::Duration;

use crate::language::compile::{Loader, Program};
use crate::language::data::{self, Entries, Size};
use crate::report::{Error, Sources, Stop};
use crate::solver::model::Model;
use crate::solver::run::Solver;
use crate::solver::search::Learning;

const PATIENCE: Duration = Duration::from_millis(10);

fn soon() -> Stop {
    Stop::default().started(Some(PATIENCE))
}

/// The value, after showing any error as a user would see it.
fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    let show = |error: &Error| assert!(!error.to_string().starts_with("internal error"), "{error}");
    result.inspect_err(show).ok()
}

fn solve(model: &Model, program: Option<&Program>) {
    if model.domains.len() + model.constraints.len() > 1000 {
        return;
    }
    let solver = Solver::new(model).time_limit(PATIENCE);
    let Some(outcome) = accepted(solver.solve()) else { return };
    if let Some((program, values)) = program.zip(outcome.solution()) {
        _ = (program.text(values), program.json(values), program.svg(values));
    }
    let Some(count) = accepted(solver.count()) else { return };
    let other = accepted(solver.learning(Learning::On).symmetry(false).count());
    assert!(other.is_none_or(|other| other == count));
    assert!(outcome.solution().is_none() || count != 0);
}

fn solve_text(text: &str) {
    let loader = Loader::new().stop(soon());
    if let Some(program) = accepted(loader.load_text(text)) {
        solve(program.model(), Some(&program));
    }
}

/// A model, unless it might name a file.
pub fn model(bytes: &[u8]) {
    data::read_text(bytes)
        .iter()
        .filter(|text| !text.contains("use"))
        .for_each(|text| solve_text(text));
}

/// A grid for each kind of shape, JSON, `.dzn`, and a file of many puzzles.
pub fn data(bytes: &[u8]) {
    use Size::{Known, Open};
    let Ok(text) = data::read_text(bytes) else { return };
    let mut sources = Sources::default();
    let (file, _) = sources.add("data", &text);
    for domain in ["text", "{0..4, \"w\", \"●\", \"#\"}", "Team"] {
        for shape in ["[n]", "[h, w]", "[Person]", "[Person, 2]"] {
            let bytes = bytes.to_vec();
            let loader =
                Loader::new().stop(soon()).files(move |_: &std::path::Path| Ok(bytes.clone()));
            let enums =
                [("Person", shape), ("Team", domain)].into_iter().filter(|it| it.1.contains(it.0));
            let enums = String::from_iter(enums.map(|it| format!("enum {}\n", it.0)));
            accepted(loader.data("data").load_text(&format!("{enums}param p{shape} in {domain}")));
        }
    }
    let shapes: [&[Size]; 7] = [
        &[],
        &[Open(0)],
        &[Known(3)],
        &[Known(2), Known(3)],
        &[Open(0), Open(0)],
        &[Open(0), Open(1)],
        &[Known(2), Open(0), Known(0)],
    ];
    let grids = shapes.map(|shape| {
        let labels = vec![Vec::from(["a", "b", "c"].map(String::from)); shape.len() % 2];
        let wanted = data::Wanted { name: "p", shape, labels, ..Default::default() };
        data::Sheet::Text(file, &text).read(&wanted)
    });
    let dzn = data::read_dzn(file, &text).map(|_| data::Datum::Blank);
    for result in grids.into_iter().chain([data::read_json(file, &text), dzn]) {
        accepted(result.map_err(|error| Error::Source(error.report(&sources))));
    }
    for shape in [None, Some(&[2, 3][..])] {
        for entry in Entries::new(text.lines().map(|line| Ok(line.into())), shape).flatten() {
            assert!(entry.cells(&[2, 3]).is_none_or(|cells| cells.len() == 6));
        }
    }
}

/// A word sum, in a base that depends on its length.
pub fn alphametic(bytes: &[u8]) {
    let Ok(puzzle) = std::str::from_utf8(bytes) else { return };
    let base = [10, 2, 36][bytes.len() % 3];
    let digits = (0..=i64::from(base) - 1).into();
    let rules = crate::formats::alphametic::Rules { base, digits, allows_leading_zeros: false };
    let mut sources = Sources::default();
    let (file, _) = sources.add("puzzle", puzzle);
    let text = crate::formats::alphametic::model(file, puzzle, &rules);
    if let Some(text) = accepted(text.map_err(|error| Error::Source(error.report(&sources)))) {
        solve_text(&text);
    }
}

/// A FlatZinc file.
pub fn flatzinc(bytes: &[u8]) {
    let Ok(text) = data::read_text(bytes) else { return };
    if let Some(instance) = accepted(crate::FlatZinc::parse("model", text, false, &soon())) {
        solve(instance.model(), None);
    }
}

/// Each file in `tests/fuzz/seeds` is a starting point for its target, or an earlier finding.
#[test]
fn the_seeds_find_nothing() {
    let targets: [fn(&[u8]); 4] = [model, data, alphametic, flatzinc];
    for (name, target) in ["model", "data", "alphametic", "flatzinc"].into_iter().zip(targets) {
        for seed in std::fs::read_dir(format!("tests/fuzz/seeds/{name}")).unwrap() {
            target(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
