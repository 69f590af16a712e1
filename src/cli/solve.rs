//! Solving a model, once or for each puzzle of a file.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use dashu_int::UBig;

use super::each::{PuzzleNumber, each};
use super::flags::{Effort, Solving};
use super::inputs::save;
use super::printer::{Printer, look};
use super::terminal::{Progress, draw_seed, say_report, try_say, warn};
use super::watchdog::{LOADING_PATIENCE, promptly};
use crate::language::compile::{Program, Template};
use crate::language::data::{self, Disk};
use crate::output::{Tree, progress};
use crate::report::{Count, Error};
use crate::solver::run::{Ending, Event, Query, Run, Solver, Summary};
use crate::solver::search::{Options, Order, Trace};
use crate::tools::{BatchEntry, Census, Least, Reached, Sought};

/// The work between two looks at the output: a few milliseconds.
const STEP: u64 = 1_000_000;

pub(super) fn solve(
    mut template: Template,
    flags: &Solving,
    out: &mut impl Write,
) -> Result<u8, Error> {
    template.loader.skips_shows = flags.json && flags.shard.is_none();
    if let Some(file) = &flags.each {
        let time_limit = flags.effort.time_limit;
        let options =
            Options { time_limit, ..options(flags, Effort { time_limit: None, ..flags.effort }) };
        let solve =
            |entry: &BatchEntry<'_>, out: &mut Vec<u8>| one_of_many(entry, flags, &options, out);
        return each(&template, file, &options, flags.json, solve, out);
    }
    let (start, own) = (Instant::now(), flags.clone());
    let (mut options, mut printer) =
        (options(flags, flags.effort), Printer::new(flags, start, out));
    template.loader.stop = options.stop.clone();
    // Freeing a large model or search takes a while, and the process is about to end.
    let mut reached: Option<&Reached> = None;
    let program: &Program = if let Some((name, values)) = &flags.least {
        match seek(Least::new(template, name, values.clone(), &options), &mut printer)? {
            ControlFlow::Continue(found) => &reached.insert(Box::leak(found)).program,
            ControlFlow::Break(status) => return Ok(status),
        }
    } else {
        let last_words = move |out: &mut dyn Write| Printer::new(&own, start, out).nothing();
        match promptly(LOADING_PATIENCE, last_words, || template.compile()) {
            Err(Error::Stopped { .. }) => return printer.nothing(),
            compiled => Box::leak(Box::new(compiled?)),
        }
    };
    program.warnings().iter().for_each(say_report);
    if let Some(path) = &flags.start {
        let text = data::read_file(&Disk, path).map_err(Error::Invalid)?;
        let refusal =
            |cause| Error::Invalid(format!("cannot start from {}: {cause}", path.display()));
        options.start = program.read_json(&text).map_err(refusal)?;
    }
    if flags.candidates {
        return printer.candidates(program, &options);
    } else if let (true, Order::Random(seed)) = (flags.uniform, options.order) {
        return draw(program, &options, seed, &mut printer);
    }
    let run = match reached {
        Some(reached) => reached.start(&options, query(flags))?,
        None => Solver::new(program.model()).options(options).start(query(flags))?,
    };
    follow(program, Box::leak(Box::new(run)), &mut printer)
}

/// Finds the value for `--least`. With none, it prints how far it got, and gives the exit status.
fn seek(
    mut least: Least,
    printer: &mut Printer<'_>,
) -> Result<ControlFlow<u8, Box<Reached>>, Error> {
    let (flags, start) = (Arc::new(printer.flags.clone()), printer.start);
    let mut status_line = Progress::new(start, true);
    let outcome = loop {
        let (flags, words, record) = (flags.clone(), least.words(), least.record());
        let last_words = move |out: &mut dyn Write| {
            Printer::new(&flags, start, out).no_least(&words, record, &Summary::default())
        };
        match promptly(LOADING_PATIENCE, last_words, || least.step(STEP)) {
            Ok(Sought::Paused) => status_line.update(|| least.words()),
            outcome => break outcome,
        }
    };
    status_line.clear();
    let ending = match outcome {
        Ok(Sought::Found(reached)) => {
            printer.least(&least.words(), least.record())?;
            return Ok(ControlFlow::Continue(reached));
        }
        Ok(_) => Ending::Complete,
        Err(Error::Stopped { .. }) => Ending::CutShort,
        Err(error) => return Err(error),
    };
    let summary = Summary { ending, statistics: least.statistics(), ..Summary::default() };
    printer.no_least(&least.words(), least.record(), &summary).map(ControlFlow::Break)
}

fn options(flags: &Solving, effort: Effort) -> Options {
    let order = match flags.seed {
        Some(seed) => Order::Random(seed),
        None if flags.random || flags.uniform => Order::Random(draw_seed()),
        None if flags.ordered => Order::Dictionary,
        None if flags.free => Order::Free,
        None => Order::Model,
    };
    let trace =
        (flags.trace || flags.tree.is_some()).then(|| Arc::new(Trace::new(flags.tree.is_some())));
    let usual = effort.start();
    let memory = flags.memory.unwrap_or(usual.memory);
    Options {
        order,
        gap: flags.gap.unwrap_or(0.0),
        symmetry: !flags.no_symmetry,
        memory,
        shard: flags.shard,
        trace,
        ..usual
    }
}

fn query(flags: &Solving) -> Query {
    match flags {
        Solving { up_to: Some(cap), show, .. } => {
            Query::first(show.unwrap_or(0)).and_count_up_to(*cap)
        }
        Solving { count: true, show, .. } => Query::first(show.unwrap_or(0)).and_count(),
        Solving { unique: true, .. } => Query::first(2),
        Solving { most: None, all: true, .. } => Query::ALL,
        Solving { most, .. } => Query::first(most.unwrap_or(1)),
    }
}

/// Takes a run to its end, and prints what it finds.
fn follow(program: &Program, run: &mut Run, printer: &mut Printer<'_>) -> Result<u8, Error> {
    let (flags, start, trace) = (printer.flags, printer.start, run.options.trace.clone());
    let optimising = [
        ("improving", flags.improving),
        ("gap", flags.gap.is_some()),
        ("start", flags.start.is_some()),
    ];
    if let (Some((name, _)), None) = (optimising.iter().find(|it| it.1), program.model().objective)
    {
        return Err(Error::Invalid(format!(
            "--{name} needs a model with `minimize`, `maximize` or `prefer`"
        )));
    }
    let look = look(program, run.options.assumptions.iter().map(|atom| atom.index()));
    let mut status_line = Progress::new(start, !flags.trace && flags.each.is_none());
    let mut tree = flags.tree.as_ref().map(|_| Tree::new(flags.tree_nodes as usize));
    let mut flushed = 0;
    loop {
        let event = run.step(if trace.is_some() { 1 } else { STEP })?;
        for node in trace.iter().flat_map(|trace| trace.take()) {
            tree.iter_mut().for_each(|tree| tree.add(program, &node));
            flags.trace.then(|| try_say(progress::traced(program, &node))).transpose()?;
        }
        if !flags.trace && tree.as_ref().is_some_and(Tree::is_cut_off) {
            trace.iter().for_each(|trace| trace.close());
        }
        match event {
            Event::Over => break,
            Event::Improved if flags.improving => {
                status_line.clear();
                run.solution()?
                    .map(|values| printer.improvement(program, &look, values))
                    .transpose()?;
            }
            Event::Solution if flags.improving => {}
            Event::Solution => {
                status_line.clear();
                run.solution()?
                    .map(|values| printer.solution(program, &look, values))
                    .transpose()?;
            }
            _ => status_line.update(|| progress::line(program, run, start.elapsed().as_secs_f64())),
        }
        if event != Event::Solution || flags.trace || run.work > flushed + 10 * STEP {
            flushed = run.work;
            printer.out.flush()?;
        }
    }
    status_line.clear();
    let mut summary = run.summary();
    // A run that is cut short prints the best that it has.
    if summary.solutions == 0
        && !flags.count
        && flags.shard.is_none()
        && let Some(best) = run.solution()?
    {
        (!flags.improving).then(|| printer.solution(program, &look, best)).transpose()?;
        summary.solutions = Count(UBig::ONE);
    }
    printer.differences(program)?;
    save_picture(program, printer)?;
    flags.tree.iter().zip(tree).try_for_each(|(path, tree)| save(path, &tree.finish()))?;
    let has_symmetries =
        flags.stats && flags.count && !flags.no_symmetry && summary.ending != Ending::CutShort;
    printer.summary(&summary, has_symmetries.then(|| run.symmetries()).flatten())
}

/// Prints solutions that are drawn with equal chances.
fn draw(
    program: &Program,
    options: &Options,
    seed: u64,
    printer: &mut Printer<'_>,
) -> Result<u8, Error> {
    let census = match Census::new(program.model(), options) {
        Err(Error::Stopped { .. }) => return printer.nothing(),
        census => census?,
    };
    let (look, most) = (look(program, [].into_iter()), query(printer.flags).most);
    let (mut summary, mut drawn) = (census.summary().clone(), 0u64);
    for values in census.draws(seed) {
        match values {
            Err(Error::Stopped { .. }) => summary.ending = Ending::CutShort,
            values => {
                printer.solution(program, &look, &values?)?;
                printer.out.flush()?;
                drawn += 1;
            }
        }
        if drawn == most {
            summary.ending =
                if summary.solutions == drawn { Ending::Complete } else { Ending::Enough };
            break;
        }
    }
    save_picture(program, printer)?;
    printer.summary(&Summary { solutions: Count(drawn.into()), ..summary }, None)
}

fn save_picture(program: &Program, printer: &Printer<'_>) -> Result<(), Error> {
    match (&printer.flags.svg, printer.first_two.first()) {
        (Some(path), Some(values)) => return save(path, &program.svg(values)),
        (Some(path), None) => warn(format!("there is no solution to draw in {}", path.display())),
        (None, _) => {}
    }
    Ok(())
}

fn one_of_many(
    entry: &BatchEntry<'_>,
    flags: &Solving,
    options: &Options,
    out: &mut Vec<u8>,
) -> Result<u8, Error> {
    let mut printer = Printer::new(flags, Instant::now(), out);
    printer.place = Some(PuzzleNumber::of(entry));
    let status = if flags.candidates {
        let options = Options { threads: 1, ..options.started() };
        entry.compile(&options).and_then(|program| printer.candidates(&program, &options))
    } else {
        entry
            .start(query(flags))
            .and_then(|(program, mut run)| follow(&program, &mut run, &mut printer))
    };
    if let Err(Error::Stopped { .. }) = status { printer.nothing() } else { status }
}
