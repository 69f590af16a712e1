//! What a search says while it runs.

use super::layout::{Look, Printed};
use super::scores;
use crate::language::compile::{Kind, Program};
use crate::report::advice;
use crate::solver::run::{Run, Summary};
use crate::solver::search::{Contribution, Statistics, TraceNode, Traced};

/// The progress line.
pub(crate) fn line(program: &Program, run: &Run, seconds: f64) -> String {
    let summary = run.summary();
    let mut parts = vec![span(seconds)];
    parts.extend(run.fraction_done().map(|done| match done {
        1e-9.. => {
            format!("{:.1}%, about {} left", 100.0 * done, span(seconds * (1.0 - done) / done))
        }
        _ => "0.0%".into(),
    }));
    let Statistics { nodes, states, overflows, .. } = summary.statistics;
    if overflows > 0 {
        parts.push(advice::either("more --memory would be faster", "short of memory").into());
    }
    parts.push(if states > nodes { format!("{states} states") } else { format!("{nodes} nodes") });
    parts.extend(scores::values(&summary).map(|best| {
        format!("{} {best}", if summary.is_optimal() { "optimum" } else { "best so far" })
    }));
    if summary.objective.is_none() || summary.is_optimal() {
        parts.push(format!("{} solutions", summary.solutions));
    }
    parts.extend(scores::bounds(&summary).filter(|_| !summary.is_optimal()));
    let decisions: Vec<String> =
        run.decisions().into_iter().take(4).map(|atom| program.describe(atom)).collect();
    parts.extend((!decisions.is_empty()).then(|| format!("trying {}", decisions.join(", "))));
    parts.join(" | ")
}

/// A line for each kind of worker: its share of the work, and what came of that.
pub(crate) fn workers(summary: &Summary) -> Vec<String> {
    let total: u64 = summary.workers.iter().map(|worker| worker.work).sum();
    let line = |worker: &Contribution| {
        let mut parts = Vec::new();
        if worker.work > 0 {
            parts.push(format!("{:.0}% of the work", 100.0 * worker.work as f64 / total as f64));
        }
        let results = [
            ("found", worker.solutions, "solution"),
            ("made", worker.improvements, "improvement"),
            ("proved", worker.bounds, "bound"),
            ("shared", worker.facts, "fact"),
            ("shared", worker.clauses, "clause"),
        ];
        for (verb, count, noun) in results {
            if count > 0 {
                parts.push(format!("{verb} {count} {noun}{}", if count == 1 { "" } else { "s" }));
            }
        }
        match worker.finishes {
            0 => {}
            1 => parts.push("finished first".into()),
            times => parts.push(format!("finished first {times} times")),
        }
        format!("worker {}: {}", worker.name, parts.join(", "))
    };
    summary.workers.iter().map(line).collect()
}

/// A length of time in the largest unit of which it has two.
fn span(seconds: f64) -> String {
    let units = [(31_557_600.0, " years"), (86_400.0, " days"), (3_600.0, "h"), (60.0, "m")];
    let (size, name) = units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "s"));
    format!("{:.0}{name}", seconds / size)
}

pub(crate) fn traced(program: &Program, entry: &TraceNode) -> String {
    let indent = "  ".repeat(entry.depth.min(40));
    let head = match entry.event {
        Traced::Start => format!("{indent}start"),
        Traced::Branch(atom) => format!("{indent}try {}", program.describe(atom)),
        Traced::Learned(atom) => format!("{indent}learned {}", program.describe(atom)),
    };
    let Ok(values) = &entry.outcome else { return head + ": fails" };
    let cell = |var: usize, kind: Kind| {
        Printed::Cell(values[var].map_or(".".into(), |value| kind.show(value, &program.enums)))
    };
    program
        .variables_text(&Look::default(), cell)
        .lines()
        .fold(head, |text, line| format!("{text}\n{indent}| {line}"))
}
