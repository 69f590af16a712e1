//! JSON data files.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::cells::{is_name, whole_number};
use super::datum::Datum;
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, error};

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
    let plain = (!original.is_ascii()).then(|| plain(original));
    let text = plain.as_deref().unwrap_or(original);
    let span = |range: Range<usize>| {
        Span::new(
            file,
            original.floor_char_boundary(range.start)..original.ceil_char_boundary(range.end),
        )
    };
    let value = serde_json::from_str(text).map_err(|error| {
        let line: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = (line + error.column()).saturating_sub(1);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        error!(span(at..at), "this is not valid JSON: {cause}")
    })?;
    if let Some(range) = repeated_key(text) {
        let message = format!("{} is given twice", &text[range.clone()]);
        return Err(Diagnostic::new(span(range), message));
    }
    convert(value).map_err(|number| {
        let range = text.find(&number).map_or(0..0, |at| at..at + number.len());
        error!(span(range), "`{number}` is not a whole number written in full")
    })
}

/// Finds a key that stands twice in one object of valid JSON. The parser would keep the last.
fn repeated_key(text: &str) -> Option<Range<usize>> {
    let (mut objects, mut last_string) = (Vec::new(), 0..0);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'{' => objects.push(HashSet::new()),
            b'}' => _ = objects.pop(),
            b':' if !objects.last_mut()?.insert(&text[last_string.clone()]) => {
                return Some(last_string);
            }
            b'"' => loop {
                match bytes.next()? {
                    (_, b'\\') => _ = bytes.next(),
                    (end, b'"') => break last_string = at..end + 1,
                    _ => {}
                }
            },
            _ => {}
        }
    }
    None
}

/// The error is a number that is not whole.
fn convert(value: Value) -> Result<Datum, String> {
    Ok(match value {
        Value::Null => Datum::Blank,
        Value::Bool(value) => Datum::Bool(value),
        Value::Number(number) => {
            Datum::Integer(whole_number(number.as_str()).ok_or(number.to_string())?)
        }
        Value::String(word) => Datum::Word(word),
        Value::Array(items) => {
            Datum::List(items.into_iter().map(convert).collect::<Result<_, _>>()?)
        }
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| Ok((key, convert(value)?)));
            Datum::Object(fields.collect::<Result<_, String>>()?)
        }
    })
}
