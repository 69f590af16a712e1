//! Strings at compile time, and their meaning as values of an enum.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cells::cell_name;
use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::value::{Enum, Kind, Text, Value};
use crate::report::{Span, did_you_mean, error, limits};

pub(crate) const FUNCTIONS: &[Function] = &[
    ("is_text(value)", &|_, call| Ok(Value::Bool(matches!(call.values[0], Value::String(_))))),
    ("lower(text)", &|compiler, call| {
        Ok(Value::String(string(compiler, &call, 0)?.to_lowercase().into()))
    }),
    ("upper(text)", &|compiler, call| {
        Ok(Value::String(string(compiler, &call, 0)?.to_uppercase().into()))
    }),
    ("split(text, separator?)", &split),
    ("joined(list, separator?)", &joined),
];

fn string(compiler: &Compiler<'_>, call: &Call, at: usize) -> Result<String> {
    let text = compiler.spelt(&call.values[at]);
    text.ok_or_else(|| compiler.mismatch("a constant string", &call.values[at], call.spans[at]))
}

/// With no separator, at each run of spaces and commas.
fn split(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let text = string(compiler, &call, 0)?;
    let parts: Vec<&str> = match call.values.len() {
        1 => text
            .split(|c: char| c.is_whitespace() || c == ',')
            .filter(|it| !it.is_empty())
            .collect(),
        _ => match &*string(compiler, &call, 1)? {
            "" => return Err(error!(call.spans[1], "the separator is empty")),
            separator => text.split(separator).collect(),
        },
    };
    Ok(Value::list(parts.into_iter().map(|part| Value::String(part.into())).collect()))
}

fn joined(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let mut pieces = Vec::new();
    for item in &compiler.list(&call.values[0], call.spans[0])?.items {
        pieces.extend(call.values.get(1).filter(|_| !pieces.is_empty()).cloned());
        pieces.push(item.clone());
    }
    compiler.joined(pieces, call.span)
}

impl Compiler<'_> {
    /// A single constant, as it stands in a string.
    pub fn spelt(&self, value: &Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text.to_string()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Cell(cell) => Some(cell_name(*cell)),
            Value::Bool(_) | Value::MaybeBlank(_) => self.brief(value),
            Value::Number(number) if number.is_decimal => self.brief(value),
            _ => self.brief(value).filter(|_| matches!(value.kind(), Kind::Enum(_))),
        }
    }

    /// The pieces, one after another.
    pub fn joined(&mut self, pieces: Vec<Value>, span: Span) -> Result<Value> {
        let mut text = String::new();
        for piece in &pieces {
            let Some(piece) = self.spelt(piece) else {
                return Ok(Value::Text(Arc::new(Text::Joined(pieces))));
            };
            text += &piece;
            limits::check(text.len() as u128, limits::LIST_LENGTH, "bytes in a string", span)?;
        }
        Ok(Value::String(text.into()))
    }

    /// The value of an enum that a string names.
    pub fn named_value(&self, text: &str, index: u32, span: Span) -> Result<Value> {
        let Enum { name, values, .. } = &self.enums[index as usize];
        let found = self.enums[index as usize].find(text).ok_or_else(|| {
            let nearest = did_you_mean(text, values.iter().map(String::as_str));
            error!(span, "{text:?} is not a value of `{name}`").maybe_hint(nearest)
        });
        Ok(Value::of_kind(found?, Kind::Enum(index)))
    }

    /// If it is a string, the enum value that it names or the number that it spells, as `kind`
    /// needs; or else the same.
    pub fn as_kind(&self, value: &Value, kind: Kind, span: Span) -> Result<Value> {
        match (value, kind) {
            (Value::String(text), Kind::Enum(index)) => self.named_value(text, index, span),
            (Value::String(text), Kind::Integer)
                if let Ok(number) = text.parse::<i64>()
                    && number.to_string() == **text =>
            {
                Ok(Value::Integer(number.into()))
            }
            _ => Ok(value.clone()),
        }
    }

    /// The domain of a variable that takes some strings. It is an enum with no names of its own,
    /// which all the variables that take the same strings share.
    pub fn string_domain(&mut self, items: &[Value], span: Span) -> Result<Value> {
        let spelt =
            |item| self.spelt(item).ok_or_else(|| self.mismatch("a constant string", item, span));
        let values = Vec::from_iter(items.iter().map(spelt).collect::<Result<IndexSet<_>>>()?);
        let (all, name) = (1..=values.len() as i64, self.sources.text(span).to_string());
        let is_same = |known: &Enum| known.keys.is_none() && known.values == values;
        let index = self.enums.iter().position(is_same).unwrap_or_else(|| {
            self.enums.push(Enum::new(name, values));
            self.enums.len() - 1
        });
        Ok(Value::Set(all.into(), Kind::Enum(index as u32)))
    }
}
