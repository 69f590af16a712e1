//! JSON data files.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::{is_name, scientific};
use super::datum::{Datum, Member};
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, error, limits};

pub(crate) fn is_json(path: &std::path::Path, text: &str) -> bool {
    let start = text.trim_start();
    // `[Puzzle]` is a title.
    let first = || start[1..].split([',', ']']).next().unwrap_or_default();
    let is_title = || first().starts_with(char::is_alphabetic) && is_name(first().trim_end());
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        || start.starts_with('{')
        || start.starts_with('[') && !is_title()
}

/// The text with plain quotes, dashes and spaces for pasted ones. Every other byte keeps its place.
fn plain(text: &str) -> String {
    let (mut plain, mut opener, mut is_escaped) = (String::with_capacity(text.len()), None, false);
    for c in text.chars() {
        let is_quote = !is_escaped && (c == '"' || QUOTES.contains(&c) && opener != Some('"'));
        match (opener, c.is_ascii()) {
            (None, false) if is_quote => plain.push_str("  \""),
            (_, false) if is_quote => plain.push_str("\"  "),
            (None, false) if DASHES.contains(&c) => plain.push_str("  -"),
            (None, false) if c.is_whitespace() => plain.push_str(&"   "[..c.len_utf8()]),
            _ => plain.push(c),
        }
        opener = if is_quote { opener.xor(Some(c)) } else { opener };
        is_escaped = !is_escaped && c == '\\';
    }
    plain
}

pub(crate) fn read_json(file: u32, original: &str) -> Result<Datum, Diagnostic> {
    let mended = (!original.is_ascii()).then(|| plain(original));
    let text = mended.as_deref().unwrap_or(original);
    let reader = JsonReader { file, original, text };
    reader.value(reader.parse(text)?, 0)
}

struct JsonReader<'a> {
    file: u32,
    original: &'a str,
    text: &'a str,
}

impl<'a> JsonReader<'a> {
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        let end = self.original.ceil_char_boundary(start + part.len());
        Span::new(self.file, self.original.floor_char_boundary(start)..end)
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Diagnostic> {
        serde_json::from_str(part).map_err(|error| {
            let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
            let at = part.floor_char_boundary(at);
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            error!(self.span(&part[at..at]), "this is not valid JSON: {cause}")
        })
    }

    fn value(&self, raw: &'a RawValue, depth: usize) -> Result<Datum, Diagnostic> {
        let (text, span) = (raw.get(), self.span(raw.get()));
        if depth > limits::NESTING {
            return Err(limits::too_deep(span));
        }
        let datum = match text.as_bytes()[0] {
            b'n' => Datum::Blank,
            b't' | b'f' => Datum::Bool(text == "true"),
            b'"' => Datum::Word(self.parse(text)?),
            b'[' => {
                let items = self.parse::<Vec<&RawValue>>(text)?.into_iter();
                let items = items.map(|item| match item.get().parse::<i64>() {
                    Ok(number) => Ok(Datum::Integer(number.into())),
                    Err(_) => self.value(item, depth + 1),
                });
                Datum::List(items.collect::<Result<_, _>>()?)
            }
            b'{' => self.object(text, depth)?,
            _ => scientific(text).ok_or_else(|| limits::too_large(span))?,
        };
        Ok(Datum::Placed(span, datum.into()))
    }

    fn object(&self, text: &'a str, depth: usize) -> Result<Datum, Diagnostic> {
        let (mut members, mut names) = (Vec::new(), HashSet::new());
        for (key, value) in self.parse::<RawMembers>(text)?.0 {
            let (name, span): (String, _) = (self.parse(key.get())?, self.span(key.get()));
            if !names.insert(name.clone()) {
                return Err(error!(span, "{name:?} is given twice"));
            }
            members.push(Member { name, span, value: self.value(value, depth + 1)? });
        }
        Ok(Datum::Object(members))
    }
}

/// The keys and values of an object as they are written. A map would drop a repeated key.
#[derive(Default)]
struct RawMembers<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for RawMembers<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers::default())
    }
}

impl<'a> Visitor<'a> for RawMembers<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
