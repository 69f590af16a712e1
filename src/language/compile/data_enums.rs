//! Enums whose values come from the data.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::compiler::{Compiler, Result};
use super::request::{EnumUse, Input};
use super::scope::{Meaning, Scope};
use super::value::{Enum, Kind, Value};
use crate::language::data::{self, Datum, Size, Symbols, Wanted};
use crate::language::syntax::tree::{NodeKind, Param, Statement, StatementKind};
use crate::report::{Diagnostic, Span, error, limits};

/// The names in a value, at any depth.
fn add_words(datum: &Datum, words: &mut Vec<String>) {
    match datum {
        Datum::Word(word) => words.push(word.clone()),
        Datum::Integer(number) => words.push(number.to_string()),
        Datum::Bool(holds) => words.push(holds.to_string()),
        Datum::Placed(_, inner) | Datum::Indexed(_, inner) => add_words(inner, words),
        Datum::List(items) => items.iter().for_each(|item| add_words(item, words)),
        Datum::Object(fields) => fields.iter().for_each(|field| add_words(&field.1, words)),
        Datum::Set(ranges) => {
            for ends in ranges {
                match ends {
                    [Datum::Integer(first), Datum::Integer(last)]
                        if let (Ok(first), Ok(last)) =
                            (i32::try_from(first), i32::try_from(last)) =>
                    {
                        words.extend(
                            (first..=last)
                                .take(limits::VARIABLES + 1 - words.len().min(limits::VARIABLES))
                                .map(|it| it.to_string()),
                        )
                    }
                    _ => ends.iter().for_each(|end| add_words(end, words)),
                }
            }
        }
        Datum::Blank => {}
    }
}

/// The keys of the objects at this depth.
fn keys(datum: &Datum, depth: usize) -> Option<Vec<String>> {
    match (datum, depth) {
        (Datum::Object(fields), 0) => Some(fields.iter().map(|field| field.0.clone()).collect()),
        (Datum::Object(fields), _) => keys(&fields.first()?.1, depth - 1),
        (Datum::List(items), 1..) => keys(items.first()?, depth - 1),
        _ => None,
    }
}

impl Compiler<'_> {
    pub fn note_enum_uses(&mut self, params: &[&Param], statements: &[Statement]) {
        let enums = statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Enum(name, _) | StatementKind::DataEnum(Param { name, .. }) => {
                Some(&name.text)
            }
            _ => None,
        });
        let enums = Vec::from_iter(enums);
        for param in params {
            let indices = param.shape.iter().enumerate().map(|(depth, size)| (Some(depth), size));
            for (depth, node) in indices.chain(param.domain.iter().map(|domain| (None, domain))) {
                if let NodeKind::Name(name) = &node.kind
                    && enums.contains(&name)
                {
                    let (enum_name, dimensions) = (name.to_string(), param.shape.len());
                    self.enum_uses.push(EnumUse {
                        enum_name,
                        param: param.name.text.to_string(),
                        dimensions,
                        depth,
                    });
                }
            }
        }
    }

    /// Its values have no names in the model, which knows them as strings.
    pub fn data_enum(&mut self, param: &Param, scope: &mut Scope) -> Result<()> {
        let name = &param.name;
        let words = match self.inputs.swap_remove(&*name.text) {
            Some(input) => Some(self.words_in(&input, &name.text, vec![Vec::new()], scope)?),
            None => self.implied_words(&name.text, scope)?,
        };
        let mut values = words.ok_or_else(|| {
            error!(name.span, "the data does not say what the values of `{}` are", name.text).lacking_data()
                .hint(format!("list them, as in `enum {0} = a, b`; or give a table with a header and a column of names, or `-D {0}=@FILE`", name.text))
        })?;
        limits::check(values.len() as u128, limits::VARIABLES, "values in an enum", name.span)?;
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.to_lowercase()));
        let mut bare = HashMap::new();
        for value in &values {
            let letters = value.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
            if let Some(other) = bare.insert(String::from_iter(letters), value) {
                let message = format!(
                    "{other:?} and {value:?} are taken to be different values of `{}`",
                    name.text
                );
                self.warn(
                    Diagnostic::new(name.span, message).hint("if they are one, spell them alike"),
                );
            }
        }
        let all = Value::Set((1..=values.len() as i64).into(), Kind::Enum(self.enums.len() as u32));
        self.enums.push(Enum { name: name.text.to_string(), values });
        self.declare(scope, name, Meaning::Value(all))
    }

    /// The labels of a parameter that it is the index of, or else the cells of those that it is the
    /// domain of.
    fn implied_words(&mut self, name: &str, scope: &Scope) -> Result<Option<Vec<String>>> {
        let (all, inputs) = (std::mem::take(&mut self.enum_uses), std::mem::take(&mut self.inputs));
        let params = Vec::from_iter(
            all.iter().map(|it| &*it.param).chain(inputs.keys().map(String::as_str)),
        );
        let uses = || {
            all.iter()
                .filter(|it| it.enum_name == name)
                .filter_map(|it| Some((it, inputs.get(&it.param)?)))
        };
        let mut words =
            uses().find_map(|(used, input)| self.labels_in(input, &params, used.depth?));
        if words.is_none() {
            for (used, input) in uses().filter(|it| it.0.depth.is_none()) {
                // The labels of a table's rows and columns are not among its cells.
                let mut labels = vec![Vec::new(); used.dimensions];
                for index in all.iter().filter(|it| it.param == used.param && it.dimensions > 1) {
                    let Some(depth) = index.depth else { continue };
                    let known = self
                        .enums
                        .iter()
                        .find(|it| it.name == index.enum_name)
                        .map(|it| it.values.clone());
                    labels[depth] =
                        known.or_else(|| self.labels_in(input, &params, depth)).unwrap_or_default();
                }
                let is_bare = labels.len() > 1 && labels.iter().all(Vec::is_empty);
                let more = self.words_in(input, &used.param, labels, scope)?;
                if let (Input::Sheet(file, _), true) = (input, is_bare) {
                    self.warn_of_header(*file, &more, name);
                }
                words.get_or_insert_default().extend(more);
            }
        }
        (self.enum_uses, self.inputs) = (all, inputs);
        Ok(words)
    }

    /// Any word may be a value, so a header shows only in that none of its words comes again.
    fn warn_of_header(&mut self, file: u32, words: &[String], name: &str) {
        let text = &self.sources.get(file).text;
        let first = text
            .lines()
            .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
            .unwrap_or_default();
        let (head, rest) = words.split_at(
            words
                .iter()
                .take_while(|word| first.contains(*word))
                .count()
                .min(first.split([',', ';', '\t', ' ']).count()),
        );
        if !rest.is_empty() && !head.iter().any(|word| rest.contains(word)) {
            let start = first.as_ptr() as usize - text.as_ptr() as usize;
            let warning = error!(
                Span::new(file, start..start + first.len()),
                "this line is read as values of `{name}`"
            );
            self.warn(warning.hint("if it is a header, put `# ` before it"));
        }
    }

    /// What the data calls the indices of one dimension of a parameter.
    fn labels_in(&self, input: &Input, params: &[&str], depth: usize) -> Option<Vec<String>> {
        match input {
            Input::Sheet(file, _) => {
                data::index_names(*file, &self.sources.get(*file).text, params, depth)
            }
            Input::Value(datum, _) => keys(datum, depth),
            _ => None,
        }
    }

    /// `labels` has a list for each dimension, which may be empty.
    fn words_in(
        &mut self,
        input: &Input,
        name: &str,
        labels: Vec<Vec<String>>,
        scope: &Scope,
    ) -> Result<Vec<String>> {
        let mut words = Vec::new();
        match input {
            Input::Value(datum, _) => add_words(datum, &mut words),
            Input::Sheet(file, is_shared) => {
                let shape = &Vec::from_iter((0..labels.len()).map(Size::Open));
                let mut wanted = Wanted {
                    name,
                    shape,
                    labels,
                    symbols: Some(Symbols::Any),
                    is_shared: *is_shared,
                    ..Wanted::default()
                };
                add_words(
                    &data::read_sheet(*file, &self.sources.get(*file).text, &mut wanted)?,
                    &mut words,
                );
            }
            Input::Expression(expr) => {
                let value = self.eval(expr, scope)?;
                for item in self.flatten(&[value], expr.span)? {
                    words.push(
                        self.spelt(&item)
                            .ok_or_else(|| self.mismatch("a name in quotes", &item, expr.span))?,
                    );
                }
            }
        }
        Ok(words)
    }
}
