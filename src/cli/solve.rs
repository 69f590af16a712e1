//! Runs the solver and prints what it finds.

use std::borrow::Borrow;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use atomic_write_file::AtomicWriteFile;

use super::ending::{Ending, Reason};
use super::flags::Solving;
use super::printer::Printer;
use super::terminal::{self, Progress, say};
use super::watchdog::watch;
use super::{Failure, Out, candidates, progress};
use crate::language::compile::Program;
use crate::output::{self, Tree};
use crate::report::error::{Count, Error};
use crate::solver::engine::Assignment;
use crate::solver::run::threads::lock;
use crate::solver::run::{Event, Run};
use crate::solver::search::{Goal, Options, Order, Trace};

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
    loaded: Result<impl Borrow<Program>, Error>,
    flags: &Solving,
    options: Options,
    start: Instant,
    out: &mut impl Out,
) -> Result<u8, Failure> {
    let program = match loaded {
        Err(Error::Stopped { .. }) => {
            return finish(&Ending::before_search(flags, start), flags, out);
        }
        loaded => loaded?,
    };
    let program = program.borrow();
    // The time limit of one puzzle among many must not end the process.
    let stop = flags.each.is_none().then(|| options.stop.clone());
    if flags.candidates {
        return candidates::run(program, &options, stop.as_ref(), flags.json, out);
    }
    let session = Mutex::new(Session {
        program,
        flags,
        start,
        printer: Printer::new(program, flags, std::iter::empty()),
        progress: Progress::new(start, !flags.trace && flags.each.is_none()),
        tree: flags.tree.as_ref().map(|_| Tree::new(flags.tree_nodes as usize)),
        best: None,
        ending: Ending::before_search(flags, start),
    });
    let conclude = |out: &mut _| lock(&session).conclude(out);
    watch(stop.as_ref(), out, conclude, |out| search(&session, options, out))?;
    conclude(out)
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

/// Writes a new file and renames it, so that a failure leaves the old one whole.
fn save(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        if path.starts_with("/dev") || path.exists() && !path.is_file() {
            return std::fs::write(path, text);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(|error| Error::Invalid(format!("cannot write {}: {error}", path.display())))
}

/// What to look for, and how many solutions to print.
fn goal(flags: &Solving) -> (Goal, u64) {
    match flags {
        Solving { count: true, show: None | Some(0), .. } => (Goal::Count, 0),
        Solving { count: true, show: Some(shown), .. } => (Goal::List, *shown),
        Solving { unique: true, .. } => (Goal::List, 2),
        Solving { most: Some(most @ 2..), .. } => (Goal::List, *most),
        Solving { most: None, all: true, .. } => (Goal::List, u64::MAX),
        _ => (Goal::One, 1),
    }
}

/// What is known and printed so far: enough to conclude the run at any moment.
struct Session<'a> {
    program: &'a Program,
    flags: &'a Solving,
    start: Instant,
    printer: Printer<'a>,
    progress: Progress,
    tree: Option<Tree>,
    /// The solution with the best objective.
    best: Option<Assignment>,
    ending: Ending,
}

fn search(
    session: &Mutex<Session>,
    options: Options,
    out: &Mutex<&mut impl Write>,
) -> Result<(), Failure> {
    let Session { program, flags, .. } = *lock(session);
    let ((goal, wanted), trace) = (goal(flags), options.trace.clone());
    let mut run = Run::new(program.model(), options, goal)?;
    loop {
        let event = run.next()?;
        let (mut out, mut session) = (lock(out), lock(session));
        trace.iter().try_for_each(|trace| session.follow(trace))?;
        let prints = event == Event::Solution && session.printer.count < wanted;
        let is_last = prints && session.printer.count + 1 == wanted;
        session.record(&run, event, prints, *out)?;
        session.ending.reason = match event {
            Event::Finished => Reason::Exhausted,
            Event::Stopped => Reason::CutShort,
            _ if is_last && goal == Goal::One && run.is_optimal() => Reason::Exhausted,
            _ if is_last && !flags.count => Reason::Enough,
            _ => {
                drop((out, session));
                if is_last && trace.is_none() {
                    run.count_instead();
                }
                continue;
            }
        };
        session.ending.statistics = run.statistics();
        break;
    }
    let symmetries = (flags.stats && flags.count && !flags.no_symmetry).then(|| run.symmetries());
    let shard = flags.shard.map(|shard| (shard, run.fingerprint()));
    let ending = &mut lock(session).ending;
    (ending.symmetries, ending.shard) = (symmetries.flatten(), shard);
    if flags.each.is_none() {
        // Freeing a large search takes a while, and the process is about to end.
        std::mem::forget(run);
    }
    Ok(())
}

impl Session<'_> {
    fn follow(&mut self, trace: &Trace) -> std::io::Result<()> {
        for entry in trace.take() {
            self.tree.iter_mut().for_each(|tree| tree.add(self.program, &entry));
            if self.flags.trace {
                terminal::try_say(progress::traced(self.program, &entry))?;
            }
        }
        if !self.flags.trace && self.tree.as_ref().is_some_and(Tree::is_cut_off) {
            trace.close();
        }
        Ok(())
    }

    fn record(
        &mut self,
        run: &Run,
        event: Event,
        prints: bool,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        if prints {
            self.progress.clear();
            self.printer.print(run.solution()?, out)?;
        }
        if event == Event::Tick || self.flags.trace {
            out.flush()?;
        }
        if event == Event::Tick {
            self.ending.statistics = run.statistics();
            self.progress.update(|| progress::line(self.program, run, self.start));
        }
        if run.objective() != self.ending.objective {
            (self.best, self.ending.objective) = (run.unchecked().cloned(), run.objective());
        }
        (self.ending.found, self.ending.is_optimal) = (run.found(), run.is_optimal());
        Ok(())
    }

    fn conclude(&mut self, out: &mut impl Write) -> Result<u8, Failure> {
        let Session { program, flags, printer, ending, .. } = self;
        self.progress.clear();
        if let Some(best) = &self.best
            && (ending.found == 0 && !flags.count && flags.shard.is_none())
        {
            program.model().verify(best)?;
            printer.print(best, out)?;
            ending.found = Count(1u8.into());
        }
        if printer.is_multiline && printer.count > 1 && (flags.count || flags.unique) {
            writeln!(out)?;
        }
        if flags.unique && !flags.json {
            printer.differences(out)?;
        }
        match (&flags.svg, printer.first_two.first()) {
            (Some(path), Some(values)) => save(path, &output::svg(program, values))?,
            (Some(path), None) => {
                say(format_args!("warning: there is no solution to draw in {}", path.display()))
            }
            (None, _) => {}
        }
        if let (Some(path), Some(tree)) = (&flags.tree, self.tree.take()) {
            save(path, &tree.finish())?;
        }
        ending.elapsed = self.start.elapsed();
        finish(ending, flags, out)
    }
}
