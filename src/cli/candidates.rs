//! `--candidates`: pencil marks, as text or JSON.

use std::io::Write;
use std::sync::Mutex;

use super::watchdog::watch;
use super::{Failure, Out, terminal};
use crate::language::compile::{Kind, Program};
use crate::report::error::Error;
use crate::report::limits::Stop;
use crate::solver::engine::IntSet;
use crate::solver::run::threads::lock;
use crate::solver::search::Options;
use crate::tools::candidates::Candidates;

pub(super) fn run(
    program: &Program,
    options: &Options,
    watched: Option<&Stop>,
    is_json: bool,
    out: &mut impl Out,
) -> Result<u8, Failure> {
    let found = Mutex::new(Candidates::new(program.model()));
    let cut_short = |out: &mut _| print(program, &lock(&found), false, is_json, out);
    match watch(watched, out, cut_short, |_| Candidates::find(&found, program.model(), options)) {
        Ok(()) => print(program, &lock(&found), true, is_json, out),
        Err(Error::Stopped { .. }) => cut_short(out),
        Err(error) => Err(error.into()),
    }
}

fn print(
    program: &Program,
    &Candidates { ref values, has_solution }: &Candidates,
    is_complete: bool,
    is_json: bool,
    out: &mut impl Write,
) -> Result<u8, Failure> {
    let shown = |var: usize, kind: Kind| {
        values[var].iter().map(move |&value| kind.show(value, &program.enums))
    };
    if is_json {
        let list = |var: usize, kind: Kind| {
            let quote = if matches!(kind, Kind::Enum(_)) { "\"" } else { "" };
            format!(
                "[{}]",
                shown(var, kind)
                    .map(|text| format!("{quote}{text}{quote}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        let status = match (has_solution, is_complete) {
            (true, _) => "satisfiable",
            (false, true) => "unsatisfiable",
            (false, false) => "unknown",
        };
        let all = program.variables_json(list);
        writeln!(
            out,
            r#"{{"candidates": {all}, "status": "{status}", "complete": {is_complete}}}"#
        )?;
    } else if has_solution {
        // A grid of single digits gets pencil marks such as `137`.
        let mut is_digits = vec![false; values.len()];
        for output in program.outputs.values().filter(|output| output.dimensions.len() > 1) {
            let mut all = values[output.cells()].iter().flatten();
            is_digits[output.cells()].fill(all.all(|value| (0..10).contains(value)));
        }
        let marks = |var: usize, kind: Kind| match kind {
            Kind::Integer if is_digits[var] => shown(var, kind).collect(),
            Kind::Integer => format!("{:?}", IntSet::from_iter(values[var].iter().copied())),
            _ => format!("{{{}}}", shown(var, kind).collect::<Vec<_>>().join(", ")),
        };
        write!(out, "{}", program.variables_text(marks))?;
    }
    match (is_complete, has_solution) {
        _ if is_json => {}
        (false, _) => writeln!(out, "{}; there may be more candidates", terminal::cause_of_stop())?,
        (true, false) => writeln!(out, "no solution")?,
        (true, true) => {}
    }
    Ok(if is_complete { u8::from(!has_solution) } else { terminal::status_of_stop() })
}
