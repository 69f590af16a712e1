//! Runs the solver and prints what it finds.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::ending::{Ending, Reason};
use super::flags::Solving;
use super::printer::Printer;
use super::terminal::{self, Progress, say};
use super::{Failure, candidates, progress};
use crate::compile::Program;
use crate::error::{Count, Error};
use crate::picture::{self, Tree};
use crate::search::{Event, Goal, Options, Order, Run, Trace};

/// Adds what the flags say about the search.
pub(super) fn options(flags: &Solving, effort: Options) -> Options {
    let order = match flags.seed {
        Some(seed) => Order::Random(seed),
        None if flags.random => Order::Random(terminal::draw_seed()),
        None if flags.ordered => Order::Dictionary,
        None if flags.free => Order::Free,
        None => Order::Model,
    };
    let trace =
        (flags.trace || flags.tree.is_some()).then(|| Arc::new(Trace::new(flags.tree.is_some())));
    Options { order, symmetry: !flags.no_symmetry, shard: flags.shard, trace, ..effort }
}

/// Does what the flags ask with a program, or with the news that compiling it was cut short.
pub(super) fn run(
    loaded: Result<Program, Error>,
    flags: &Solving,
    options: Options,
    start: Instant,
    out: &mut impl Write,
) -> Result<u8, Failure> {
    let ending = match loaded {
        Ok(program) if flags.candidates => {
            return candidates::run(&program, &options, flags.json, out);
        }
        Ok(program) => search(&program, flags, options, start, out)?,
        Err(Error::Stopped { .. }) => Ending {
            elapsed: start.elapsed(),
            shard: flags.shard.map(|shard| (shard, String::new())),
            ..Ending::default()
        },
        Err(error) => return Err(error.into()),
    };
    finish(&ending, flags, out)
}

/// Prints what follows the solutions, and returns the exit status.
pub(super) fn finish(
    ending: &Ending,
    flags: &Solving,
    out: &mut impl Write,
) -> Result<u8, Failure> {
    let lines = if flags.json { vec![ending.json()] } else { ending.lines(flags) };
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    if flags.stats {
        out.flush()?;
        say(ending.statistics_text());
    }
    Ok(ending.exit_status(flags))
}

fn save(path: &Path, text: &str) -> Result<(), Error> {
    let explain = |error| Error::Invalid(format!("cannot write {}: {error}", path.display()));
    std::fs::write(path, text).map_err(explain)
}

fn search(
    program: &Program,
    flags: &Solving,
    options: Options,
    start: Instant,
    out: &mut impl Write,
) -> Result<Ending, Failure> {
    // What to look for, and how many solutions to print.
    let (goal, wanted) = match flags {
        Solving { count: true, show: None | Some(0), .. } => (Goal::Count, 0),
        Solving { count: true, show: Some(shown), .. } => (Goal::List, *shown),
        Solving { unique: true, .. } => (Goal::List, 2),
        Solving { most: Some(most @ 2..), .. } => (Goal::List, *most),
        Solving { most: None, all: true, .. } => (Goal::List, u64::MAX),
        _ => (Goal::One, 1),
    };
    let trace = options.trace.clone();
    let mut tree = flags.tree.as_ref().map(|_| Tree::new(flags.tree_nodes as usize));
    let mut run = Run::new(program.model(), options, goal)?;
    let mut progress = Progress::new(start, !flags.trace && flags.each.is_none());
    let mut printer = Printer::new(program, flags, std::iter::empty());
    let reason = loop {
        let event = run.next();
        if let Some(trace) = &trace {
            for entry in trace.take() {
                tree.iter_mut().for_each(|tree| tree.add(program, &entry));
                flags.trace.then(|| say(progress::traced(program, &entry)));
            }
            if !flags.trace && tree.as_ref().is_some_and(Tree::is_cut_off) {
                trace.close();
            }
        }
        match event {
            Event::Solution if printer.count < wanted => {
                progress.clear();
                printer.print(run.solution()?, out)?;
                if flags.trace {
                    out.flush()?;
                }
                match printer.count == wanted {
                    true if flags.count && trace.is_none() => run.count_instead(),
                    true if goal == Goal::One && run.is_optimal() => break Reason::Exhausted,
                    true if !flags.count => break Reason::Enough,
                    _ => {}
                }
            }
            Event::Solution => {}
            Event::Tick => {
                out.flush()?;
                progress.update(|| progress::line(program, &run, start));
            }
            Event::Finished => break Reason::Exhausted,
            Event::Stopped => break Reason::CutShort,
        }
    };
    progress.clear();
    let mut found = run.found();
    if found == 0 && run.objective().is_some() && !flags.count && flags.shard.is_none() {
        printer.print(run.solution()?, out)?;
        found = Count(1u8.into());
    }
    if printer.is_multiline && printer.count > 1 && (flags.count || flags.unique) {
        writeln!(out)?;
    }
    if flags.unique && !flags.json {
        printer.differences(out)?;
    }
    match (&flags.svg, printer.first_two.first()) {
        (Some(path), Some(values)) => save(path, &picture::svg(program, values))?,
        (Some(path), None) => {
            say(format_args!("warning: there is no solution to draw in {}", path.display()))
        }
        (None, _) => {}
    }
    flags.tree.iter().zip(tree).try_for_each(|(path, tree)| save(path, &tree.finish()))?;
    let (objective, is_optimal) = (run.objective(), run.is_optimal());
    Ok(Ending {
        reason,
        found,
        objective,
        is_optimal,
        statistics: run.statistics(),
        elapsed: start.elapsed(),
        symmetries: (flags.stats && flags.count && !flags.no_symmetry)
            .then(|| run.symmetries())
            .flatten(),
        shard: flags.shard.map(|shard| (shard, run.fingerprint())),
    })
}
