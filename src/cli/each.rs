//! `--each NAME=@FILE`: one model, many puzzles, on all threads, with the results in order.
//!
//! Where clues only fix cells, the model is compiled once and each puzzle is a question to a
//! [`Incremental`]. Any other puzzle, and any that has several solutions, gets an ordinary run.

use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use super::ending::{Ending, Reason};
use super::flags::{Effort, Solving};
use super::printer::Printer;
use super::watchdog::watch;
use super::{Failure, Opened, Out, solve, terminal};
use crate::language::compile::{Board, ClueSource, Clues, Program, Request};
use crate::language::data::{self, Entries, Entry};
use crate::report::error::{Count, Error};
use crate::solver::run::{Incremental, threads};
use crate::solver::search::Options;

/// How many puzzles each thread gets between two writes, at first and at most.
const ROUNDS: [usize; 2] = [2, 512];
/// The first that any puzzle gives is the exit status.
const STATUSES: [u8; 4] = [2, 3, 1, 4];

struct Job<'a> {
    opened: &'a Opened,
    flags: &'a Solving,
    options: Options,
    name: &'a str,
    path: &'a Path,
    template: Option<(&'a Program, Board<'a>)>,
    /// Those that no thread is using.
    probers: Mutex<Vec<Incremental<'a>>>,
}

pub(super) fn run(
    opened: &mut Opened,
    flags: &Solving,
    (name, path): (&str, &Path),
    out: &mut impl Out,
) -> Result<u8, Failure> {
    let options = solve::options(
        flags,
        opened.start(&Effort { time_limit: None, ..flags.effort }, Instant::now()),
    );
    // A model that needs its clues to compile, if only for their shape, has no template.
    opened.loader.ask = None;
    let interrupted = |_: &mut _| Ok(terminal::status_of_stop());
    let blank =
        opened.load_promptly(Request::clues(Some(name), ClueSource::Sized), out, interrupted);
    let (blank, mistake) = (blank.as_ref().ok().copied(), blank.as_ref().err());
    let template = blank.and_then(|program| Some((program, program.board()?)));
    let shape = blank.and_then(|program| program.clues.as_ref()).map(Clues::shape);
    let mut batch = Entries::new(data::read_lines(path).map_err(Error::Invalid)?, shape.as_deref());
    let threads = options.threads;
    let job = Job {
        opened,
        flags,
        options: Options { threads: 1, ..options },
        name,
        path,
        template,
        probers: Mutex::default(),
    };
    let (mut count, mut seen) = (0, [false; 256]);
    while terminal::signal().is_none() {
        let round = batch.by_ref().take(threads * count.clamp(ROUNDS[0], ROUNDS[1]));
        let solved = watch(Some(&job.options.stop), out, interrupted, |_| {
            let entries = round.map(|entry| Ok((entry?, Vec::new(), Ok(0))));
            let mut solved = entries.collect::<Result<Vec<_>, _>>().map_err(Error::Invalid)?;
            threads::for_each(threads, solved.iter_mut().collect(), |(entry, text, status)| {
                *status = job.solve(entry, text);
            });
            Ok::<_, Error>(solved)
        })?;
        if solved.is_empty() {
            break;
        }
        for (entry, text, status) in solved {
            if let (Err(Failure::Model(error)), Some(mistake), 0) = (&status, mistake, count)
                && error.to_string() == mistake.to_string()
            {
                // It is not the puzzle's fault, and would be the same for all the others.
                return status;
            }
            count += 1;
            write_result(flags, (count, entry.line), &text, status.as_ref().err(), out)?;
            seen[usize::from(status.unwrap_or(2))] = true;
        }
        out.flush()?;
    }
    if count == 0 && terminal::signal().is_none() {
        return Err(Error::Invalid(format!("{} holds no puzzle", path.display())).into());
    }
    let status = STATUSES.into_iter().find(|&status| seen[usize::from(status)]).unwrap_or(0);
    Ok(terminal::signal().map_or(status, |signal| 128 + signal))
}

fn write_result(
    flags: &Solving,
    (number, line): (usize, usize),
    text: &[u8],
    failure: Option<&Failure>,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let message = failure.map(|failure| failure.report().message().to_string());
    if flags.json {
        let start = format!(r#"{{"puzzle": {number}, "line": {line}, "#);
        for json in text.split_inclusive(|&byte| byte == b'\n') {
            out.write_all(&[start.as_bytes(), &json[1..]].concat())?;
        }
        message.iter().try_for_each(|message| {
            writeln!(
                out,
                r#"{start}"status": "error", "message": {}}}"#,
                serde_json::json!(message)
            )
        })?;
    } else {
        writeln!(out, "{}# puzzle {number}, line {line}", if number > 1 { "\n" } else { "" })?;
        out.write_all(text)?;
        message.iter().try_for_each(|message| writeln!(out, "error: {message}"))?;
    }
    if let Some(failure) = failure {
        out.flush()?;
        terminal::say_report(&failure.report());
    }
    Ok(())
}

impl Job<'_> {
    fn solve(&self, entry: &Entry, out: &mut Vec<u8>) -> Result<u8, Failure> {
        let start = Instant::now();
        if let Some(ending) = self.quickly(entry, start, out)? {
            return solve::finish(&ending, self.flags, out);
        }
        let mut options = self.options.clone();
        options.stop.deadline =
            self.flags.effort.time_limit.and_then(|limit| start.checked_add(limit));
        let source =
            ClueSource::Text { path: self.path.into(), line: entry.line, text: entry.text.clone() };
        let request =
            Request { stop: Some(options.stop.clone()), ..Request::clues(Some(self.name), source) };
        solve::run(self.opened.load_quietly(request), self.flags, options, start, out)
    }

    /// `None` if the puzzle needs an ordinary run.
    fn quickly(
        &self,
        entry: &Entry,
        start: Instant,
        out: &mut Vec<u8>,
    ) -> Result<Option<Ending>, Failure> {
        let flags = self.flags;
        let Some((program, board)) =
            self.template.as_ref().filter(|_| !flags.candidates && !flags.stats)
        else {
            return Ok(None);
        };
        let cells = entry.cells(&board.shape);
        let Some(atoms) = cells.and_then(|cells| board.assumptions(&cells)) else {
            return Ok(None);
        };
        let idle = threads::lock(&self.probers).pop();
        let mut prober = idle.unwrap_or_else(|| Incremental::new(program.model(), &self.options));
        let before = prober.statistics();
        let found = prober.quickly(&atoms, 2);
        let mut statistics = prober.statistics();
        threads::lock(&self.probers).push(prober);
        let Some(found) = found?.filter(|found| found.len() < 2) else { return Ok(None) };
        if let Some(values) = found.first().filter(|_| !flags.count || flags.show > Some(0)) {
            Printer::new(program, flags, atoms.iter().map(|atom| atom.index()))
                .print(values, out)?;
        }
        (statistics.nodes, statistics.failures) =
            (statistics.nodes - before.nodes, statistics.failures - before.failures);
        let (found, elapsed) = (Count(found.len().into()), start.elapsed());
        let wants_one =
            !(flags.all || flags.count || flags.unique) && flags.most.is_none_or(|most| most == 1);
        let reason = if wants_one && found == 1 { Reason::Enough } else { Reason::Exhausted };
        Ok(Some(Ending { reason, found, statistics, elapsed, ..Ending::default() }))
    }
}
