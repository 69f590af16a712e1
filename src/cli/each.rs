//! Does the same for each puzzle of a file, and prints the results in order.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::terminal::say_report;
use super::watchdog::{LOADING_PATIENCE, promptly, signal, status_of_stop};
use crate::language::compile::Template;
use crate::output::Spaced;
use crate::report::Error;
use crate::solver::search::Options;
use crate::tools::{Batch, BatchEntry};

/// The first that any puzzle gives is the exit status of them all.
const STATUSES: [u8; 4] = [2, 3, 1, 4];

/// Which puzzle of many a line of JSON is about.
#[derive(Clone, Copy, Serialize)]
pub(super) struct PuzzleNumber {
    pub puzzle: usize,
    pub line: usize,
}

#[derive(Serialize)]
pub(super) struct Placed<T> {
    #[serde(flatten)]
    pub place: Option<PuzzleNumber>,
    #[serde(flatten)]
    pub fields: T,
}

impl PuzzleNumber {
    pub fn of(entry: &BatchEntry<'_>) -> PuzzleNumber {
        PuzzleNumber { puzzle: entry.number, line: entry.line }
    }
}

/// `work` prints a puzzle's result, and returns its exit status.
pub(super) fn each(
    template: &Template,
    (name, path): &(String, PathBuf),
    options: &Options,
    is_json: bool,
    work: impl Fn(&BatchEntry<'_>, &mut Vec<u8>) -> Result<u8, Error> + Sync,
    out: &mut impl Write,
) -> Result<u8, Error> {
    let interrupted = |_: &mut dyn Write| Ok(status_of_stop());
    let batch = promptly(LOADING_PATIENCE, interrupted, || Batch::new(template, name, options));
    batch.warnings().iter().for_each(say_report);
    let solve = |entry: &BatchEntry<'_>| {
        let (mut text, place @ PuzzleNumber { puzzle, line }) =
            (Vec::with_capacity(256), PuzzleNumber::of(entry));
        if !is_json {
            _ = writeln!(
                text,
                "{}# puzzle {puzzle}, line {line}",
                if puzzle > 1 { "\n" } else { "" }
            );
        }
        let status = work(entry, &mut text);
        if let Err(report) = status.as_ref().map_err(Error::report) {
            let fields = json!({"status": "error", "message": report.message()});
            _ = if is_json {
                writeln!(text, "{}", Spaced::text(&Placed { place: Some(place), fields }))
            } else {
                writeln!(text, "error: {}", report.message())
            };
        }
        (text, status)
    };
    let mut rounds = promptly(LOADING_PATIENCE, interrupted, || batch.map(path, solve))?;
    let mut seen = [false; 256];
    while let Some(round) = promptly(LOADING_PATIENCE, interrupted, || rounds.next()) {
        for (text, status) in round? {
            out.write_all(&text)?;
            if let Err(error) = &status {
                out.flush()?;
                say_report(&error.report());
            }
            seen[usize::from(status.unwrap_or(2))] = true;
        }
        out.flush()?;
    }
    let status = STATUSES.into_iter().find(|&status| seen[usize::from(status)]).unwrap_or(0);
    Ok(signal().map_or(status, |signal| 128 + signal))
}
