//! Enums whose values come from the data.

use std::collections::HashSet;

use super::spellings::{Spellings, Word};
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::request::{EnumUse, Input, Rows};
use crate::language::compile::scope::{Meaning, Scope};
use crate::language::compile::value::{Enum, Kind, Value};
use crate::language::data::{Datum, Size, Symbols, Wanted};
use crate::language::syntax::tree::{NodeKind, Param, Statement, StatementKind};
use crate::report::{Span, advice, error, limits};

/// The names in a value, at any depth.
fn add_words(datum: &Datum, span: Span, words: &mut Vec<Word>) {
    let span = datum.span().unwrap_or(span);
    match datum.bare() {
        Datum::Array(array) => array.items.iter().for_each(|item| add_words(item, span, words)),
        Datum::List(items) => items.iter().for_each(|item| add_words(item, span, words)),
        Datum::Object(members) => members.iter().for_each(|it| add_words(&it.value, span, words)),
        Datum::Set(ranges) => {
            for [first, last] in ranges {
                let small = |end: &Datum| end.text()?.parse::<i32>().ok();
                if let (Some(first), Some(last)) = (small(first), small(last)) {
                    let room = (limits::VARIABLES + 1).saturating_sub(words.len());
                    words.extend(
                        (first..=last).take(room).map(|it| Word { text: it.to_string(), span }),
                    );
                } else {
                    [first, last].into_iter().for_each(|end| add_words(end, span, words));
                }
            }
        }
        cell => words.extend(cell.text().map(|text| Word { text, span })),
    }
}

/// The keys of the objects at this depth.
fn keys(datum: &Datum, depth: usize) -> Option<Vec<String>> {
    match (datum.bare(), depth) {
        (Datum::Object(members), 0) => Some(members.iter().map(|it| it.name.clone()).collect()),
        (Datum::Object(members), _) => keys(&members.first()?.value, depth - 1),
        (Datum::List(items), 1..) => keys(items.first()?, depth - 1),
        _ => None,
    }
}

/// Any word may be a value, so a header shows only in that none of its words comes again.
fn refuse_header(text: &str, words: &[Word], name: &str) -> Result<()> {
    let Some(first) = words.first() else { return Ok(()) };
    let (above, below) = text.split_at(first.span.start as usize);
    let end = above.len() + below.find('\n').unwrap_or(below.len());
    let (top, rest) =
        words.split_at(words.partition_point(|word| (word.span.start as usize) < end));
    let comes_again = top.iter().any(|word| rest.iter().any(|other| other.text == word.text));
    if rest.is_empty() || comes_again || above.contains('#') {
        return Ok(());
    }
    Err(error!(
        first.span.to(top[top.len() - 1].span),
        "this line could be a header, or values of `{name}`"
    )
    .hint("put `# ` before a header; above values, write one, as in `# from, to`"))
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
                    self.supplied.enum_uses.push(EnumUse {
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
        let words = match self.supplied.inputs.swap_remove(&*name.text) {
            Some(input) => {
                let words = self.words_in(&input, &name.text, vec![Vec::new()], scope)?;
                // A list, or a column that names the rows, says that its names are different.
                let mut uses =
                    self.supplied.enum_uses.iter().filter(|it| it.enum_name == *name.text);
                if matches!(input, Input::Sheet { is_shared: true, .. })
                    && uses.all(|it| it.depth.is_none())
                {
                    Spellings::new(&name.text).add(&words)?;
                }
                Some(words.into_iter().map(|word| word.text).collect())
            }
            None => self.implied_words(&name.text, scope)?,
        };
        let mut values = words.ok_or_else(|| {
            error!(name.span, "the data does not say what the values of `{}` are", name.text).lacking_data()
                .hint(format!("list them, as in `enum {0} = a, b`; or give a table with a header and a column of names, or {1}", name.text, advice::setting(&name.text, "@FILE")))
        })?;
        limits::check(values.len() as u128, limits::VARIABLES, "values in an enum", name.span)?;
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.to_lowercase()));
        let all = Value::Set((1..=values.len() as i64).into(), Kind::Enum(self.enums.len() as u32));
        self.enums.push(Enum::new(&name.text, values));
        self.declare(scope, name, Meaning::Value(all))
    }

    /// The labels of a parameter that it is the index of, or else the cells of those that it is the
    /// domain of.
    fn implied_words(&mut self, name: &str, scope: &Scope) -> Result<Option<Vec<String>>> {
        let (all, inputs) = (
            std::mem::take(&mut self.supplied.enum_uses),
            std::mem::take(&mut self.supplied.inputs),
        );
        let params = Vec::from_iter(
            all.iter().map(|it| &*it.param).chain(inputs.keys().map(String::as_str)),
        );
        let uses = || {
            all.iter()
                .filter(|it| it.enum_name == name)
                .filter_map(|it| Some((it, inputs.get(&it.param)?)))
        };
        let labels_in = |used: &EnumUse, input: &Input, depth: usize| match input {
            Input::Sheet { rows, .. } if depth == 0 => rows.sheet().row_labels(&params),
            Input::Sheet { rows, .. } => {
                let has_row_labels =
                    all.iter().any(|it| it.param == used.param && it.depth == Some(0));
                rows.sheet().column_labels(&params, has_row_labels)
            }
            Input::Value(datum, _) => keys(datum, depth),
            Input::Expression(_) => None,
        };
        let mut words = uses().find_map(|(used, input)| labels_in(used, input, used.depth?));
        if words.is_none() {
            let mut spellings = Spellings::new(name);
            for (used, input) in uses().filter(|(used, _)| used.depth.is_none()) {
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
                        known.or_else(|| labels_in(used, input, depth)).unwrap_or_default();
                }
                let is_bare = labels.len() > 1 && labels.iter().all(Vec::is_empty);
                let more = self.words_in(input, &used.param, labels, scope)?;
                if let (Input::Sheet { rows: Rows::Text(_, source), .. }, true) = (input, is_bare) {
                    refuse_header(&source.text, &more, name)?;
                }
                spellings.add(&more)?;
                words.get_or_insert_default().extend(more.into_iter().map(|word| word.text));
            }
        }
        (self.supplied.enum_uses, self.supplied.inputs) = (all, inputs);
        Ok(words)
    }

    /// `labels` has a list for each dimension, which may be empty.
    fn words_in(
        &mut self,
        input: &Input,
        name: &str,
        labels: Vec<Vec<String>>,
        scope: &Scope,
    ) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        match input {
            Input::Value(datum, span) => add_words(datum, *span, &mut words),
            Input::Sheet { rows, others, is_shared } => {
                let wanted = Wanted {
                    name,
                    shape: &Vec::from_iter((0..labels.len()).map(Size::Open)),
                    labels,
                    words: Vec::new(),
                    symbols: Some(Symbols::Any),
                    others: others.iter().map(String::as_str).collect(),
                    is_shared: *is_shared,
                };
                add_words(&rows.sheet().read(&wanted)?, rows.start(), &mut words);
            }
            Input::Expression(expr) => {
                let (value, span) = (self.eval(expr, scope)?, expr.span);
                for item in self.flatten(&[value], span)? {
                    let text = self.spelt(&item);
                    let text =
                        text.ok_or_else(|| self.mismatch("a name in quotes", &item, span))?;
                    words.push(Word { text, span });
                }
            }
        }
        Ok(words)
    }
}
