//! `check`: a model's errors, warnings and size.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::{Check, ModelArgs};
use super::flatzinc;
use super::terminal::{say, say_report, styled};
use crate::editor::Document;
use crate::language::compile::Loader;
use crate::output::Spaced;
use crate::report::{Error, Report, Stop, limits, plural};
use crate::solver::model::Model;

#[derive(Serialize)]
struct Size {
    #[serde(skip)]
    path: PathBuf,
    variables: usize,
    helpers: usize,
    constraints: usize,
}

#[derive(Serialize)]
struct Findings {
    status: &'static str,
    #[serde(flatten)]
    size: Option<Size>,
    errors: Vec<Report>,
    warnings: Vec<Report>,
}

impl Findings {
    fn sound(path: PathBuf, model: &Model, warnings: Vec<Report>) -> Findings {
        let variables = model.visible().count();
        let (helpers, constraints) = (model.domains.len() - 1 - variables, model.constraints.len());
        let size = Some(Size { path, variables, helpers, constraints });
        Findings { status: "ok", size, errors: Vec::new(), warnings }
    }

    fn faulty(errors: Vec<Report>) -> Findings {
        Findings { status: "error", size: None, errors, warnings: Vec::new() }
    }
}

fn examine(loader: Loader, input: &ModelArgs) -> Result<Findings, Error> {
    if let Some(path) = input.model.as_deref().filter(|path| flatzinc::is_flatzinc(path)) {
        let loaded = flatzinc::load(path, false, &Stop::default())?;
        return Ok(Findings::sound(path.into(), loaded.model(), Vec::new()));
    }
    let template = input.open(loader, true)?;
    match template.compile() {
        Ok(program) => {
            let warnings = [program.warnings(), &program.unmentioned].concat();
            Ok(Findings::sound(template.path, program.model(), warnings))
        }
        Err(first) if template.text.len() > limits::MENDED_BYTES => Err(first),
        Err(first) => {
            let document = Document::new(&template.loader, &template.path, &template.text);
            Ok(Findings::faulty(document.errors_beside(first.report())))
        }
    }
}

pub(super) fn check(loader: Loader, flags: &Check, out: &mut impl Write) -> Result<u8, Error> {
    let findings = examine(loader, &flags.input)
        .unwrap_or_else(|error| Findings::faulty(vec![error.report()]));
    if flags.json {
        writeln!(out, "{}", Spaced::text(&findings))?;
    } else if let Some(Size { path, variables, helpers, constraints }) = &findings.size {
        findings.warnings.iter().for_each(say_report);
        let sizes = [(variables, "variable"), (helpers, "helper"), (constraints, "constraint")];
        let sizes = sizes.map(|(&count, noun)| plural(count, noun));
        writeln!(out, "{}: {}", path.display(), sizes.join(", "))?;
    } else {
        say(Vec::from_iter(findings.errors.iter().map(styled)).join("\n\n"));
    }
    Ok(if findings.size.is_some() { 0 } else { 2 })
}
