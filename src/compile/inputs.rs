//! Matches `-D` settings and the data file with the model's parameters.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Compiler, Result};
use crate::data::{self, Datum};
use crate::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::syntax;
use crate::syntax::tree::{Expr, ExprKind, Param, Statement, StatementKind};

/// A parameter's value as the user gave it.
#[derive(Clone)]
pub(super) enum Setting {
    Expression(String),
    File(PathBuf),
    /// It comes with the request.
    Later,
}

/// The same, parsed as far as it can be before the parameter's shape is known.
pub(super) enum Input {
    Expression(Expr),
    /// The number of a source.
    Grid(u32),
    Json(Datum, Span),
}

impl Compiler<'_> {
    pub fn gather_inputs(
        &mut self,
        params: &[&Param],
        settings: &[(String, Setting)],
        data: Option<&Path>,
    ) -> Result<()> {
        for (name, setting) in settings {
            check_known(
                params,
                name,
                Diagnostic::unplaced(format!("the model has no parameter `{name}`")),
            )?;
            let input = match setting {
                Setting::File(path) => self.read_input(path, name)?,
                Setting::Later => Input::Json(Datum::Blank, Span::new(0, 0..0)),
                Setting::Expression(text) => {
                    let (file, source) = self.sources.add(format!("-D {name}"), text);
                    let parsed = syntax::parse_value(file, &source.text);
                    Input::Expression(
                        parsed.map_err(|error| error.maybe_hint(file_hint(name, text)))?,
                    )
                }
            };
            if self.inputs.insert(name.clone(), input).is_some() {
                return Err(Diagnostic::unplaced(format!("the parameter `{name}` is set twice")));
            }
        }
        let Some(path) = data else { return Ok(()) };
        let file = self.add_file(path)?;
        match self.classify(file, path)? {
            Input::Json(Datum::Object(fields), span) => {
                for (name, datum) in fields {
                    let span = self.key_span(span.file, &name);
                    check_known(
                        params,
                        &name,
                        Diagnostic::new(span, format!("the model has no parameter `{name}`")),
                    )?;
                    self.inputs.entry(name).or_insert(Input::Json(datum, span));
                }
            }
            input => _ = self.inputs.insert(only_array(params, &self.inputs, path)?, input),
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<u32> {
        let text = data::read_file(path).map_err(Diagnostic::unplaced)?;
        Ok(self.sources.add(path.display().to_string(), text).0)
    }

    fn classify(&self, file: u32, path: &Path) -> Result<Input> {
        let text = &self.sources.get(file).text;
        match data::is_json(path, text) {
            true => Ok(Input::Json(data::read_json(file, text)?, Span::new(file, 0..0))),
            false => Ok(Input::Grid(file)),
        }
    }

    pub fn read_input(&mut self, path: &Path, name: &str) -> Result<Input> {
        let file = self.add_file(path)?;
        self.parse_data(file, path, name)
    }

    /// Reads one parameter from a source, which may be a JSON object that has it among others.
    pub fn parse_data(&self, file: u32, path: &Path, name: &str) -> Result<Input> {
        let input = self.classify(file, path)?;
        let Input::Json(Datum::Object(fields), span) = &input else { return Ok(input) };
        let field = fields.iter().find(|field| field.0 == name);
        Ok(field
            .map(|field| Input::Json(field.1.clone(), self.key_span(span.file, name)))
            .unwrap_or(input))
    }

    fn key_span(&self, file: u32, key: &str) -> Span {
        let quoted = format!("\"{key}\"");
        Span::new(
            file,
            self.sources.get(file).text.find(&quoted).map_or(0..0, |at| at..at + quoted.len()),
        )
    }
}

fn file_hint(name: &str, text: &str) -> Option<String> {
    Path::new(text).is_file().then(|| format!("to read a file, write `-D {name}=@{text}`"))
}

fn check_known(params: &[&Param], name: &str, error: Diagnostic) -> Result<()> {
    let names = || params.iter().map(|param| &*param.name.text);
    if names().any(|other| other == name) {
        return Ok(());
    }
    let is_size = |size: &Expr| matches!(&size.kind, ExprKind::Name(size) if **size == *name);
    let sized = params.iter().find(|param| param.shape.iter().any(is_size));
    let hint = sized.map(|param| {
        format!("`{name}` is a size of `{}`, and cannot be set by itself", param.name.text)
    });
    let error = error.maybe_hint(hint.or_else(|| did_you_mean(name, names())));
    Err(error.note(match params {
        [] => "it has none; `param n = 3` declares one".into(),
        _ => format!("its parameters are: {}", names().collect::<Vec<_>>().join(", ")),
    }))
}

/// The parameter that holds the clues: the one named, the only one that a statement passes to
/// `given`, or the only array.
pub(super) fn clue_parameter(
    named: Option<&str>,
    params: &[&Param],
    statements: &[Statement],
) -> Result<String> {
    if let Some(name) = named {
        let unknown = Diagnostic::unplaced(format!("the model has no parameter `{name}`"));
        return check_known(params, name, unknown).map(|()| name.into());
    }
    let is_given = |param: &&&Param| {
        statements.iter().any(|statement| match &statement.kind {
            StatementKind::Constraint(Expr { kind: ExprKind::Call(name, arguments), .. }) => {
                let clues = arguments.get(1).map(|clues| &clues.kind);
                &*name.text == "given"
                    && matches!(clues, Some(ExprKind::Name(it)) if *it == param.name.text)
            }
            _ => false,
        })
    };
    let mut found: Vec<&&Param> = params.iter().filter(is_given).collect();
    if found.is_empty() {
        found.extend(params.iter().filter(|param| !param.shape.is_empty()));
    }
    match found[..] {
        [only] => Ok(only.name.text.to_string()),
        [] => Err(Diagnostic::unplaced("the model has no parameter for clues")
            .hint("declare one, as in `param clues[9, 9]`, and write `given(grid, clues)`")),
        [first, ..] => Err(Diagnostic::unplaced("several parameters could hold the clues")
            .hint(format!("say which, as in `--clues {}`", first.name.text))),
    }
}

/// The parameter that a data file is for.
fn only_array(params: &[&Param], inputs: &IndexMap<String, Input>, path: &Path) -> Result<String> {
    let is_list =
        |expr: &Expr| matches!(expr.kind, ExprKind::List(_) | ExprKind::Comprehension(..));
    let unset = || params.iter().filter(|param| !inputs.contains_key(&*param.name.text));
    let mut arrays: Vec<&str> =
        unset().filter(|param| !param.shape.is_empty()).map(|param| &*param.name.text).collect();
    if arrays.is_empty() {
        arrays = unset()
            .filter(|param| param.default.as_ref().is_none_or(is_list))
            .map(|param| &*param.name.text)
            .collect();
    }
    match arrays[..] {
        [name] => Ok(name.into()),
        [] => Err(Diagnostic::unplaced(format!(
            "the model has no array parameter left for {}",
            path.display()
        ))
        .hint("declare one, as in `param clues[9, 9]`")),
        [first, ..] => Err(Diagnostic::unplaced(format!(
            "{} could be for any of: {}",
            path.display(),
            arrays.join(", ")
        ))
        .hint(format!("say which, as in `-D {first}=@{}`", path.display()))),
    }
}
