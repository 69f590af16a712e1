//! `cpsolve explain`: the constraints that conflict, as text or JSON.

use std::io::Write;
use std::time::Instant;

use serde_json::{Value, json};

use super::flags::Explain;
use super::{Failure, Opened, terminal};
use crate::compile::{Claim, Loader, Program, Request};
use crate::diagnostic::plural;
use crate::error::Error;
use crate::tools::explain::{Conflict, explain};

pub(super) fn run(loader: Loader, flags: &Explain, out: &mut impl Write) -> Result<u8, Failure> {
    let mut opened = Opened::new(loader, &flags.input)?;
    let options = opened.start(&flags.effort, Instant::now());
    let loaded = opened.load(Request { keeps_claims: true, ..Request::default() });
    let (status, text, code) =
        match loaded.and_then(|program| Ok((explain(&program, &options)?, program))) {
            Ok((Some(conflict), program)) => {
                match flags.json {
                    true => writeln!(out, "{}", as_json(&program, &conflict))?,
                    false => write_text(&program, &conflict, out)?,
                }
                return Ok(terminal::signal()
                    .filter(|_| !conflict.is_minimal)
                    .map_or(1, |signal| 128 + signal));
            }
            Ok((None, _)) => {
                ("satisfiable", "the model has a solution, so no constraints conflict".into(), 0)
            }
            Err(Error::Stopped { .. }) => {
                let text = format!(
                    "unknown: {} before any solution or conflict was found",
                    terminal::cause_of_stop()
                );
                ("unknown", text, terminal::status_of_stop())
            }
            Err(error) => return Err(error.into()),
        };
    writeln!(
        out,
        "{}",
        if flags.json { json!({"status": status, "conflict": []}).to_string() } else { text }
    )?;
    Ok(code)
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
