//! Matches `-D` settings and the data file with the model's parameters.

use std::path::Path;

use indexmap::IndexMap;

use super::compiler::{Compiler, Result};
use super::request::{Input, Setting};
use super::scope::{Meaning, Namespace, Scope};
use super::value::{Kind, Value};
use crate::language::data::{self, Assignments, Datum};
use crate::language::syntax;
use crate::language::syntax::tree::{Node, NodeKind, Param, Statement, StatementKind};
use crate::report::{Diagnostic, Span, did_you_mean, error};

/// A data file, which may give values to several names.
enum Contents {
    One(Input),
    Named(Assignments),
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
                Setting::Later => Input::Value(Datum::Blank, Span::new(0, 0..0)),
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
        let fields = match self.classify(file, path)? {
            Contents::One(Input::Sheet(..)) => return self.share_sheet(params, file, path),
            Contents::One(input) => {
                self.inputs.insert(only_array(params, &self.inputs, path)?, input);
                return Ok(());
            }
            Contents::Named(fields) => fields,
        };
        for (name, (datum, span)) in fields {
            let unknown = error!(span, "the model has no parameter `{name}`");
            match check_known(params, &name, unknown) {
                Ok(()) if self.inputs.contains_key(&name) => {}
                Ok(()) => _ = self.inputs.insert(name, Input::Value(datum?, span)),
                // A MiniZinc model needs its sizes and enums as data, and may need more than ours.
                Err(error) if is_dzn(path) || sized_by(params, &name).is_some() => {
                    self.stated.push((name, datum.ok(), error));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Gives a table to the parameters that its header names, or a grid to the only array.
    fn share_sheet(&mut self, params: &[&Param], file: u32, path: &Path) -> Result<()> {
        let mut unset = params.to_vec();
        unset.retain(|param| !self.inputs.contains_key(&*param.name.text));
        let lists = unset.iter().filter(|param| param.shape.len() < 2);
        let names = Vec::from_iter(lists.map(|param| &*param.name.text));
        let named = data::header_names(&self.sources.get(file).text, &names);
        let is_named = |param: &Param| named.contains(&&*param.name.text);
        let only = match only_array(params, &self.inputs, path) {
            Err(error) if named.is_empty() => return Err(error),
            only => only.ok(),
        };
        // A grid's columns `A,B,C` do not set a parameter `a` that has a value.
        let is_grid = only.as_ref().is_some_and(|only| !named.contains(&&**only));
        for param in unset {
            let (name, has_default) = (param.name.text.to_string(), param.default.is_some());
            if only.as_ref() == Some(&name) {
                self.inputs.insert(name, Input::Sheet(file, false));
            } else if is_named(param) && !(is_grid && has_default)
                || !param.shape.is_empty() && !has_default
            {
                self.inputs.insert(name, Input::Sheet(file, true));
            } else if param.shape.len() == 1 {
                let message = format!("{} has no column `{name}`", path.display());
                self.warn(Diagnostic::new(param.name.span, message).note("it keeps its default"));
            }
        }
        Ok(())
    }

    /// Compares what the data says of names that are not parameters with what they have become.
    pub fn check_stated(&mut self, scope: &Scope) -> Result<()> {
        for (name, datum, unknown) in std::mem::take(&mut self.stated) {
            let span = unknown.0.span;
            let own = match (
                self.modules.find(scope, Namespace::Values, &name.as_str().into()),
                &datum,
            ) {
                (Some(Meaning::Value(Value::Integer(own))), Some(Datum::Integer(number))) => {
                    (own != number).then(|| own.to_string())
                }
                (
                    Some(Meaning::Value(Value::Set(_, Kind::Enum(at)))),
                    Some(Datum::Set(members)),
                ) => {
                    let own = &self.enums[*at as usize].values;
                    let words = own.iter().map(|word| Datum::Word(word.clone()));
                    (!words.eq(members.iter().map(|ends| ends[0].clone()))).then(|| own.join(", "))
                }
                _ => {
                    self.warn(unknown.note("its value is not used"));
                    None
                }
            };
            if let (Some(own), Some(span)) = (own, span) {
                let message =
                    format!("this does not agree with the model, where `{name}` is {own}");
                return Err(Diagnostic::new(span, message));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<u32> {
        let text = data::read_file(self.files, path).map_err(Diagnostic::unplaced)?;
        Ok(self.sources.add(path.display().to_string(), text).0)
    }

    fn classify(&self, file: u32, path: &Path) -> Result<Contents> {
        let text = &self.sources.get(file).text;
        if is_dzn(path) {
            return Ok(Contents::Named(data::read_dzn(file, text)?));
        } else if !data::is_json(path, text) {
            return Ok(Contents::One(Input::Sheet(file, false)));
        }
        Ok(match data::read_json(file, text)? {
            Datum::Object(fields) => {
                let placed = |(key, datum): (String, Datum)| {
                    let quoted = format!("\"{key}\"");
                    let range = text.find(&quoted).map_or(0..0, |at| at..at + quoted.len());
                    (key, (Ok(datum), Span::new(file, range)))
                };
                Contents::Named(fields.into_iter().map(placed).collect())
            }
            datum => Contents::One(Input::Value(datum, Span::new(file, 0..0))),
        })
    }

    pub fn read_input(&mut self, path: &Path, name: &str) -> Result<Input> {
        let file = self.add_file(path)?;
        self.parse_data(file, path, name)
    }

    /// Reads one parameter from a source, which may have it among others.
    pub fn parse_data(&self, file: u32, path: &Path, name: &str) -> Result<Input> {
        let (mut fields, start) = match self.classify(file, path)? {
            Contents::One(input) => return Ok(input),
            Contents::Named(fields) => (fields, Span::new(file, 0..0)),
        };
        if let Some((datum, span)) = fields.swap_remove(name) {
            return Ok(Input::Value(datum?, span));
        } else if is_dzn(path) {
            return Err(error!(start, "this file does not set `{name}`"));
        }
        let fields = fields.into_iter().map(|(key, (datum, _))| Ok((key, datum?)));
        Ok(Input::Value(Datum::Object(fields.collect::<Result<_>>()?), start))
    }
}

fn is_dzn(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dzn"))
}

/// A parameter that has this name as one of its sizes.
fn sized_by<'a>(params: &[&'a Param], name: &str) -> Option<&'a Param> {
    let is_size = |size: &Node| matches!(&size.kind, NodeKind::Name(size) if **size == *name);
    params.iter().copied().find(|param| param.shape.iter().any(is_size))
}

fn file_hint(name: &str, text: &str) -> Option<String> {
    Path::new(text).is_file().then(|| format!("to read a file, write `-D {name}=@{text}`"))
}

fn check_known(params: &[&Param], name: &str, error: Diagnostic) -> Result<()> {
    let names = || params.iter().map(|param| &*param.name.text);
    if names().any(|other| other == name) {
        return Ok(());
    }
    let hint = sized_by(params, name).map(|param| {
        format!("`{name}` is a size of `{}`, and cannot be set by itself", param.name.text)
    });
    let error = error.maybe_hint(hint.or_else(|| did_you_mean(name, names())));
    Err(error.note(match params {
        [] => "it has none; `param n = 3` declares one".into(),
        _ => format!("its parameters are: {}", names().collect::<Vec<_>>().join(", ")),
    }))
}

/// The parameter that holds the clues: the one named, the only one that a statement passes to
/// `given`, the only array, or the one that is called `clues`.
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
        statements.iter().any(|statement| match &statement.without_label().kind {
            StatementKind::Constraint(Node { kind: NodeKind::Call(name, arguments), .. }) => {
                let clues = arguments.get(1).map(|clues| &clues.kind);
                &*name.text == "given"
                    && matches!(clues, Some(NodeKind::Name(it)) if *it == param.name.text)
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
        _ if found.iter().any(|param| &*param.name.text == "clues") => Ok("clues".into()),
        [] => Err(Diagnostic::unplaced("the model has no parameter for clues")
            .hint("declare one, as in `param clues[9, 9]`, and write `given(grid, clues)`")),
        [first, ..] => Err(Diagnostic::unplaced("several parameters could hold the clues")
            .hint(format!("say which, as in `--clues {}`", first.name.text))),
    }
}

/// The parameter that a data file is for.
fn only_array(params: &[&Param], inputs: &IndexMap<String, Input>, path: &Path) -> Result<String> {
    let is_list =
        |expr: &Node| matches!(expr.kind, NodeKind::List(_) | NodeKind::Comprehension(..));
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
