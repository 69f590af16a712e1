//! `cpsolve explain`: the constraints that conflict, as text or JSON.

use std::io::Write;
use std::sync::Mutex;
use std::time::Instant;

use serde_json::{Value, json};

use super::flags::Explain;
use super::watchdog::watch;
use super::{Failure, Opened, Out, terminal};
use crate::language::compile::{Claim, Loader, Program, Request};
use crate::report::diagnostic::plural;
use crate::report::error::Error;
use crate::solver::run::threads::lock;
use crate::tools::explain::explain;

struct Conflict {
    claims: Vec<usize>,
    /// False if the search was cut short.
    is_minimal: bool,
}

pub(super) fn run(loader: Loader, flags: &Explain, out: &mut impl Out) -> Result<u8, Failure> {
    let mut opened = Opened::new(loader, &flags.input)?;
    let options = opened.start(&flags.effort, Instant::now());
    let unknown = |out: &mut _| no_conflict(false, flags, out);
    let request = Request { keeps_claims: true, ..Request::default() };
    let program = match opened.load_promptly(request, out, unknown) {
        Err(Error::Stopped { .. }) => return unknown(out),
        loaded => loaded?,
    };
    let smallest = Mutex::new(None);
    let report = |claims: &[usize]| *lock(&smallest) = Some(claims.to_vec());
    let conclude = |is_whole: bool, out: &mut _| match lock(&smallest).clone() {
        Some(claims) => print(program, &Conflict { claims, is_minimal: is_whole }, flags, out),
        None => no_conflict(is_whole, flags, out),
    };
    let last_words = |out: &mut _| conclude(false, out);
    match watch(Some(&options.stop), out, last_words, |_| explain(program, &options, &report)) {
        Err(Error::Stopped { .. }) => conclude(false, out),
        result => conclude(result.map(|()| true)?, out),
    }
}

fn no_conflict(has_solution: bool, flags: &Explain, out: &mut impl Write) -> Result<u8, Failure> {
    let status = if has_solution { "satisfiable" } else { "unknown" };
    let cause = terminal::cause_of_stop();
    match (flags.json, has_solution) {
        (true, _) => writeln!(out, "{}", json!({"status": status, "conflict": []}))?,
        (_, true) => writeln!(out, "the model has a solution, so no constraints conflict")?,
        (_, false) => writeln!(out, "unknown: {cause} before any solution or conflict was found")?,
    }
    Ok(if has_solution { 0 } else { terminal::status_of_stop() })
}

fn print(
    program: &Program,
    conflict: &Conflict,
    flags: &Explain,
    out: &mut impl Write,
) -> Result<u8, Failure> {
    match flags.json {
        true => writeln!(out, "{}", as_json(program, conflict))?,
        false => write_text(program, conflict, out)?,
    }
    Ok(terminal::signal().filter(|_| !conflict.is_minimal).map_or(1, |signal| 128 + signal))
}

fn as_json(program: &Program, conflict: &Conflict) -> Value {
    let entry = |&at: &usize| {
        let claim = &program.claims[at];
        let (file, line, text) = program.quote(claim.span);
        let value = |text: &String| serde_json::from_str(text).unwrap_or(json!(text));
        let bindings = claim.bindings.iter().map(|(name, text)| (name.clone(), value(text)));
        let bindings = Value::Object(bindings.collect());
        json!({"file": file, "line": line, "text": claim.clue.clone().unwrap_or(text), "bindings": bindings})
    };
    let entries: Vec<Value> = conflict.claims.iter().map(entry).collect();
    json!({"status": "unsatisfiable", "minimal": conflict.is_minimal, "conflict": entries})
}

fn write_text(program: &Program, conflict: &Conflict, out: &mut impl Write) -> std::io::Result<()> {
    let count = plural(conflict.claims.len(), "constraint");
    match (conflict.is_minimal, conflict.claims.len()) {
        (false, _) => writeln!(
            out,
            "no solution: a conflict of {count}, perhaps not minimal ({})",
            terminal::cause_of_stop()
        )?,
        (_, 1) => {
            writeln!(out, "no solution: this constraint cannot hold within the variables' domains")?
        }
        _ => writeln!(
            out,
            "no solution: these {count} conflict; drop any one and the rest can hold"
        )?,
    }
    let mut statements = indexmap::IndexMap::<_, Vec<&Claim>>::new();
    for claim in conflict.claims.iter().map(|&at| &program.claims[at]) {
        statements.entry(claim.span).or_default().push(claim);
    }
    statements.sort_by_key(|span, _| (span.file, span.start));
    for (span, claims) in statements {
        let (file, line, text) = program.quote(span);
        writeln!(out, "\n{file}:{line}: {text}")?;
        for claim in
            claims.iter().filter(|claim| claim.clue.is_some() || !claim.bindings.is_empty())
        {
            let bindings = claim.bindings.iter().map(|(name, value)| format!("{name} = {value}"));
            let parts: Vec<String> = claim.clue.iter().cloned().chain(bindings).collect();
            writeln!(
                out,
                "  {} {}",
                if claim.clue.is_some() { "clue" } else { "for" },
                parts.join(", ")
            )?;
        }
    }
    Ok(())
}
