//! Runs the solver and prints what it finds.

use std::io::Write;
use std::time::Instant;

use super::Failure;
use super::ending::{Ending, Reason};
use super::flags::{LearningFlag, Solving};
use super::terminal::{Progress, say};
use crate::compile::{Kind, Program};
use crate::diagnostic::plural;
use crate::engine::{Assignment, Space, Var};
use crate::error::Count;
use crate::limits::Stop;
use crate::search::{Event, Goal, Learning, Options, Order, Run, Traced, Tracer};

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
    let learning = match flags.learning {
        LearningFlag::Auto => Learning::Auto,
        LearningFlag::On => Learning::On,
        LearningFlag::Off => Learning::Off,
    };
    Options { learning, order, stop, assumptions: Vec::new() }
}

pub(super) fn solve(
    program: &Program,
    flags: &Solving,
    stop: Stop,
    start: Instant,
    out: &mut impl Write,
) -> Result<Ending, Failure> {
    // How many solutions to find, and how many of them to print.
    let (goal, wanted, printed) = match flags {
        Solving { count: true, show: None | Some(0), .. } => (Goal::Count, None, 0),
        Solving { count: true, show: Some(shown), .. } => (Goal::List, None, *shown),
        Solving { unique: true, .. } => (Goal::List, Some(2), 2),
        Solving { most: Some(most @ 2..), .. } => (Goal::List, Some(*most), *most),
        Solving { most: None, all: true, .. } => (Goal::List, None, u64::MAX),
        _ => (Goal::One, Some(1), 1),
    };
    let tracer = |event, depth, domains: Option<&dyn Space>| trace(program, event, depth, domains);
    let mut run = Run::new(
        program.model(),
        options(flags, stop),
        goal,
        flags.trace.then_some(&tracer as Tracer<'_>),
    )?;
    let mut progress = Progress::new(start, !flags.trace);
    let mut printer = Printer {
        program,
        is_json: flags.json,
        count: 0,
        is_multiline: false,
        first_two: Vec::new(),
    };
    let reason = loop {
        match run.next() {
            Event::Solution if printer.count < printed => {
                progress.clear();
                printer.print(run.solution()?, out)?;
                if flags.trace {
                    out.flush()?;
                }
                if wanted == Some(printer.count) {
                    break if goal == Goal::One && run.is_optimal() {
                        Reason::Exhausted
                    } else {
                        Reason::Enough
                    };
                }
            }
            Event::Solution => {}
            Event::Tick => {
                out.flush()?;
                progress.update(|| progress_line(program, &run, start));
            }
            Event::Finished => break Reason::Exhausted,
            Event::Stopped => break Reason::CutShort,
        }
    };
    progress.clear();
    let mut found = run.found();
    if found == 0 && run.objective().is_some() && !flags.count {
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

fn progress_line(program: &Program, run: &Run<'_>, start: Instant) -> String {
    let mut parts = vec![
        format!("{}s", start.elapsed().as_secs()),
        format!("{} nodes", run.statistics().nodes),
    ];
    parts.extend(run.objective().map(|best| {
        format!("{} {best}", if run.is_optimal() { "optimum" } else { "best so far" })
    }));
    if run.objective().is_none() || run.is_optimal() {
        parts.push(format!("{} solutions", run.found()));
    }
    let decisions: Vec<String> =
        run.decisions().take(4).map(|atom| program.describe(atom)).collect();
    parts.extend((!decisions.is_empty()).then(|| format!("trying {}", decisions.join(", "))));
    parts.join("  |  ")
}

fn trace(program: &Program, event: Traced, depth: usize, domains: Option<&dyn Space>) {
    let indent = "  ".repeat(depth.min(40));
    let mut text = match event {
        Traced::Start => format!("{indent}start"),
        Traced::Branch(atom) => format!("{indent}try {}", program.describe(atom)),
        Traced::Learned(atom) => format!("{indent}learned {}", program.describe(atom)),
    };
    match domains {
        None => text += ": fails",
        Some(domains) => {
            let cell = |var, kind: Kind| match domains.bounds(Var::new(var)) {
                (min, max) if min == max => kind.show(min, &program.enums),
                _ => ".".into(),
            };
            program
                .variables_text(cell)
                .lines()
                .for_each(|line| text += &format!("\n{indent}| {line}"));
        }
    }
    say(text);
}
