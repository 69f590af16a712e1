//! Reads the values that `-D` and files give, and finds the parameters that they are for.

use std::path::Path;

use crate::language::compile::compiler::{Builtins, Compiler, Result};
use crate::language::compile::request::{Input, Rows, Setting};
use crate::language::data::{self, Assigned, Datum, Member, is_named};
use crate::language::syntax;
use crate::language::syntax::tree::{Node, NodeKind, Param, Statement, StatementKind};
use crate::report::{Diagnostic, Span, advice, did_you_mean, error};

/// What a file holds.
pub(crate) enum Contents {
    Rows(Rows),
    Value(Datum, Span),
    Named(Vec<Assigned>),
}

impl Compiler<'_> {
    pub fn gather_settings(
        &mut self,
        params: &[&Param],
        settings: &[(String, Setting)],
    ) -> Result<()> {
        for (name, setting) in settings {
            let param = parameter_named(params, name)?;
            let input = match setting {
                Setting::File(path) => self.read_input(path, param)?,
                Setting::Json(text) => self.json_input(text, param)?,
                Setting::Later => Input::Value(Datum::Blank, Span::new(0, 0..0)),
                Setting::Expression(text) => {
                    let (file, source) = self
                        .sources
                        .add(format!("{} {name}", advice::either("-D", "parameter")), text);
                    let parsed = syntax::parse_value(file, &source.text);
                    Input::Expression(
                        parsed.map_err(|error| error.maybe_hint(file_hint(name, text)))?,
                    )
                }
            };
            if self.supplied.inputs.insert(name.clone(), input).is_some() {
                return Err(Diagnostic::unplaced(format!("the parameter `{name}` is set twice")));
            }
        }
        Ok(())
    }

    fn json_input(&mut self, text: &str, param: &Param) -> Result<Input> {
        let name = format!("<{}>", param.name.text);
        let (file, source) = self.sources.add(&name, text);
        let datum = data::read_json(file, &source.text)?;
        if let (Datum::Word(grid), 2..) = (datum.bare(), param.shape.len()) {
            let grid = data::read_text(grid.as_bytes()).map_err(Diagnostic::unplaced)?;
            let (file, _) = self.sources.add(name, grid);
            return self.parse_data(file, Path::new(""), param);
        }
        Ok(Input::of(datum, Span::new(file, 0..0), param))
    }

    pub fn add_file(&mut self, path: &Path) -> Result<u32> {
        let text = data::read_file(self.files, path).map_err(Diagnostic::unplaced)?;
        Ok(self.sources.add(path.display().to_string(), text).0)
    }

    pub fn classify(&self, file: u32, path: &Path) -> Result<Contents> {
        let source = self.sources.get(file);
        if is_dzn(path) {
            return Ok(Contents::Named(data::read_dzn(file, &source.text)?));
        } else if !data::is_json(path, &source.text) {
            return Ok(Contents::Rows(Rows::Text(file, source.clone())));
        }
        let datum = data::read_json(file, &source.text)?;
        if datum.records().is_some() {
            return Ok(Contents::Rows(Rows::Records(datum.into())));
        }
        let assigned = |Member { name, span, value }| Assigned { name, span, value: Ok(value) };
        Ok(match datum.into_bare() {
            Datum::Object(members) => Contents::Named(members.into_iter().map(assigned).collect()),
            datum => Contents::Value(datum, Span::new(file, 0..0)),
        })
    }

    pub fn read_input(&mut self, path: &Path, param: &Param) -> Result<Input> {
        let file = self.add_file(path)?;
        self.parse_data(file, path, param)
    }

    /// Reads one parameter from a source, which may have it among others.
    pub fn parse_data(&self, file: u32, path: &Path, param: &Param) -> Result<Input> {
        let (mut entries, start) = match self.classify(file, path)? {
            Contents::Rows(rows) => return Ok(rows.into()),
            Contents::Value(datum, span) => return Ok(Input::Value(datum, span)),
            Contents::Named(entries) => (entries, Span::new(file, 0..0)),
        };
        if let Some(at) = entry_for(param, &[], &entries)? {
            let Assigned { span, value, .. } = entries.swap_remove(at);
            return Ok(Input::of(value?, span, param));
        } else if is_dzn(path) {
            return Err(error!(start, "this file does not set `{}`", param.name.text));
        }
        let member = |Assigned { name, span, value }| Ok(Member { name, span, value: value? });
        let members = entries.into_iter().map(member).collect::<Result<_>>()?;
        Ok(Input::Value(Datum::Object(members), start))
    }
}

/// The entry that is spelt as the parameter is or, failing that, as a heading for it might be.
pub(crate) fn entry_for(
    param: &Param,
    params: &[&Param],
    entries: &[Assigned],
) -> Result<Option<usize>> {
    let name = &*param.name.text;
    if let Some(exact) = entries.iter().position(|entry| entry.name == name) {
        return Ok(Some(exact));
    }
    let is_other = |key: &str| {
        params.iter().any(|other| *other.name.text == *key) || sized_by(params, key).is_some()
    };
    let is_alike = |&at: &usize| is_named(&entries[at].name, name) && !is_other(&entries[at].name);
    match Vec::from_iter((0..entries.len()).filter(is_alike))[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        [_, second, ..] => Err(error!(entries[second].span, "two keys are named `{name}`")),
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
    Path::new(text)
        .is_file()
        .then(|| format!("to read a file, write {}", advice::setting(name, &format!("@{text}"))))
}

fn parameter_named<'a>(params: &[&'a Param], name: &str) -> Result<&'a Param> {
    params.iter().copied().find(|param| *param.name.text == *name).ok_or_else(|| {
        let error = Diagnostic::unplaced(format!("the model has no parameter `{name}`"));
        unknown_parameter(params, name, error)
    })
}

/// Adds what may help to an error about a name that is no parameter.
pub(crate) fn unknown_parameter(params: &[&Param], name: &str, error: Diagnostic) -> Diagnostic {
    let names = || params.iter().map(|param| &*param.name.text);
    let hint = sized_by(params, name).map(|param| {
        format!("`{name}` is a size of `{}`, and cannot be set by itself", param.name.text)
    });
    let error = error.maybe_hint(hint.or_else(|| did_you_mean(name, names())));
    error.note(match params {
        [] => "it has none; `param n = 3` declares one".into(),
        _ => format!("its parameters are: {}", names().collect::<Vec<_>>().join(", ")),
    })
}

/// The parameter that holds the clues: the one named, the only one that a statement passes to
/// `given`, the only array, or the one that is called `clues`.
pub(crate) fn clue_parameter(
    named: Option<&str>,
    params: &[&Param],
    statements: &[Statement],
    builtins: &Builtins,
) -> Result<String> {
    if let Some(name) = named {
        return parameter_named(params, name).map(|_| name.into());
    }
    let is_given = |param: &&&Param| {
        statements.iter().any(|statement| match &statement.without_label().kind {
            StatementKind::Constraint(Node { kind: NodeKind::Call(name, arguments), .. }) => {
                let clues = arguments.get(1).map(|clues| &clues.kind);
                builtins.is_given(&name.text)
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
        [first, ..] => Err(Diagnostic::unplaced("several parameters could hold the clues").hint(
            advice::either(
                format!("say which, as in `--clues {}`", first.name.text),
                "name one of them `clues`".into(),
            ),
        )),
    }
}

/// Whether its shape or its default shows it to be a list.
pub(crate) fn is_array(param: &Param) -> bool {
    let is_list =
        |expr: &Node| matches!(expr.kind, NodeKind::List(_) | NodeKind::Comprehension(..));
    !param.shape.is_empty() || param.default.as_ref().is_some_and(is_list)
}

/// The parameter that a data file with no names in it is for.
pub(crate) fn only_array<'a>(unset: &[&'a Param], path: &Path) -> Result<&'a Param> {
    let mut arrays = Vec::from_iter(unset.iter().copied().filter(|param| !param.shape.is_empty()));
    if arrays.is_empty() {
        arrays.extend(unset.iter().filter(|param| param.default.is_none() || is_array(param)));
    }
    let (names, path) = (Vec::from_iter(arrays.iter().map(|it| &*it.name.text)), path.display());
    match arrays[..] {
        [only] => Ok(only),
        [] => {
            Err(Diagnostic::unplaced(format!("the model has no array parameter left for {path}"))
                .hint("declare one, as in `param clues[9, 9]`"))
        }
        _ => Err(Diagnostic::unplaced(format!("{path} could be for any of: {}", names.join(", ")))
            .hint(format!(
                "name its columns so, or say which, as in {}",
                advice::setting(names[0], &format!("@{path}"))
            ))),
    }
}
