//! Runs the solver and prints what it finds.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use super::ending::{Ending, Reason};
use super::flags::Solving;
use super::terminal::{Progress, say};
use super::{Failure, progress};
use crate::compile::Program;
use crate::diagnostic::plural;
use crate::engine::{Assignment, Var};
use crate::error::Count;
use crate::limits::Stop;
use crate::search::{Event, Goal, Options, Order, Run};

/// How many differences between two solutions `--unique` lists.
const MAX_DIFFERENCES: usize = 20;

fn options(flags: &Solving, stop: Stop) -> Options {
    let order = match flags.seed {
        Some(seed) => Order::Random(seed),
        None if flags.random => {
            let seed = fastrand::u32(..).into();
            say(format_args!("seed: {seed}"));
            Order::Random(seed)
        }
        None if flags.ordered => Order::Dictionary,
        None if flags.free => Order::Free,
        None => Order::Model,
    };
    let threads = match flags.threads {
        Some(threads) => threads.into(),
        None => std::thread::available_parallelism().map_or(1, usize::from),
    };
    let trace = flags.trace.then(Arc::default);
    Options {
        learning: flags.learning.into(),
        order,
        seed: 0,
        symmetry: !flags.no_symmetry,
        threads,
        shard: flags.shard,
        stop,
        assumptions: Vec::new(),
        trace,
    }
}

pub(super) fn solve(
    program: &Program,
    flags: &Solving,
    stop: Stop,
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
    let options = options(flags, stop);
    let trace = options.trace.clone();
    let mut run = Run::new(program.model(), options, goal)?;
    let mut progress = Progress::new(start, !flags.trace);
    let mut printer = Printer {
        program,
        is_json: flags.json,
        count: 0,
        is_multiline: false,
        first_two: Vec::new(),
    };
    let reason = loop {
        let event = run.next();
        trace
            .iter()
            .flat_map(|trace| trace.take())
            .for_each(|entry| say(progress::traced(program, &entry)));
        match event {
            Event::Solution if printer.count < wanted => {
                progress.clear();
                printer.print(run.solution()?, out)?;
                if flags.trace {
                    out.flush()?;
                }
                match printer.count == wanted {
                    true if flags.count && !flags.trace => run.count_instead(),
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

struct Printer<'a> {
    program: &'a Program,
    is_json: bool,
    count: u64,
    /// Whether the last solution took several lines, and so needs an empty one after it.
    is_multiline: bool,
    first_two: Vec<Assignment>,
}

impl Printer<'_> {
    fn print(&mut self, values: &Assignment, out: &mut impl Write) -> std::io::Result<()> {
        self.count += 1;
        self.first_two.extend((self.count <= 2).then(|| values.clone()));
        if self.is_json {
            let objective =
                self.program.model().objective.map(|objective| {
                    format!(r#", "objective": {}"#, values.value(objective.value))
                });
            return writeln!(
                out,
                r#"{{"solution": {}{}}}"#,
                self.program.json(values),
                objective.unwrap_or_default()
            );
        }
        let text = Some(self.program.text(values))
            .filter(|text| !text.is_empty())
            .unwrap_or("satisfiable\n".into());
        let gap = if std::mem::replace(&mut self.is_multiline, text.lines().nth(1).is_some()) {
            "\n"
        } else {
            ""
        };
        write!(out, "{gap}{text}")
    }

    fn differences(&self, out: &mut impl Write) -> std::io::Result<()> {
        let [first, second] = &self.first_two[..] else { return Ok(()) };
        let differing: Vec<Var> =
            self.program.model().visible().filter(|&x| first.value(x) != second.value(x)).collect();
        writeln!(
            out,
            "not unique: these two solutions differ in {}",
            plural(differing.len(), "place")
        )?;
        for &x in differing.iter().take(MAX_DIFFERENCES) {
            let (name, kind) = self.program.name_of(x.index());
            let [a, b] =
                [first, second].map(|values| kind.show(values.value(x), &self.program.enums));
            writeln!(out, "  {name}: {a} or {b}")?;
        }
        if differing.len() > MAX_DIFFERENCES {
            writeln!(out, "  and {} more", differing.len() - MAX_DIFFERENCES)?;
        }
        Ok(())
    }
}
