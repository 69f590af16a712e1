//! What one word of a data file is: a cell, or something that only looks like one.

use dashu_int::IBig;

use super::datum::Datum;
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, error};

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];
/// What people, scripts and spreadsheets write for a value that they lack.
const MISSING: [&str; 10] =
    ["na", "n/a", "nan", "null", "none", "inf", "tbd", "unknown", "missing", "error"];

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';' || BARS.contains(&c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn unquoted(word: &str) -> &str {
    let is_quote = |c: char| c == '"' || QUOTES.contains(&c);
    word.strip_prefix(is_quote).and_then(|word| word.strip_suffix(is_quote)).unwrap_or(word)
}

pub(crate) fn cell(word: &str) -> Option<Datum> {
    match unquoted(word) {
        "" | "." | "_" | "?" | "*" | "-" | "·" => Some(Datum::Blank),
        text if text.strip_prefix(DASHES) == Some("") => Some(Datum::Blank),
        text if text.eq_ignore_ascii_case("true") => Some(Datum::Bool(true)),
        text if text.eq_ignore_ascii_case("false") => Some(Datum::Bool(false)),
        text => whole_number(text).map(Datum::Integer),
    }
}

pub(super) fn is_cell(word: &str) -> bool {
    cell(word).is_some()
}

pub(super) fn is_number(word: &str) -> bool {
    matches!(cell(word), Some(Datum::Integer(_)))
}

/// Whether it was likely meant as a cell, as `10kg`, `NA` and `Err:502` were.
pub(super) fn is_like_cell(word: &str) -> bool {
    let word = unquoted(word).to_lowercase();
    word.starts_with(|c: char| c.is_ascii_digit())
        || word.starts_with("err:")
        || MISSING.contains(&&*word)
}

/// Whether it could be the name of a column or of an item.
pub(super) fn is_name(word: &str) -> bool {
    unquoted(word).starts_with(char::is_alphabetic) && !is_cell(word) && !is_like_cell(word)
}

/// Reads `8`, `+8`, `−8`, `8.0` and the like.
pub(crate) fn whole_number(text: &str) -> Option<IBig> {
    if let Ok(number) = text.parse::<i64>() {
        return Some(number.into());
    }
    let unsigned = text.strip_prefix('-').or(text.strip_prefix(DASHES));
    let body = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
    let (digits, decimals) = body.split_once(['.', ',']).unwrap_or((body, "0"));
    // `1.000` is a thousand in much of the world.
    let is_whole =
        !decimals.is_empty() && decimals.len() != 3 && decimals.bytes().all(|byte| byte == b'0');
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit())
        && digits.len() <= crate::report::limits::NUMBER_BITS / 4;
    let number: IBig = digits.parse().ok().filter(|_| is_whole && is_number)?;
    Some(if unsigned.is_some() { -number } else { number })
}

/// Whether it is one number in groups of three digits, such as `1,200` or `1 200`.
pub(super) fn is_grouped(text: &str, is_gap: impl Fn(char) -> bool) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = unquoted(text.trim()).trim_start_matches('-').split(is_gap).peekable();
    let first = groups.next().unwrap_or_default();
    groups.peek().is_some()
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && digits(first)
        && groups.all(|group| group.len() == 3 && digits(group))
}

/// The error for a word that should have been a cell.
pub(super) fn not_a_cell(word: &str, span: Span) -> Diagnostic {
    let error = error!(span, "`{word}` is neither a whole number nor a blank");
    error.hint(match word {
        _ if is_grouped(word, |c| ",.'’".contains(c) || c.is_whitespace()) => {
            "write it as plain digits, with no thousands separator or decimal mark"
        }
        "O" | "o" => "this is the letter O; a zero is `0`",
        _ => "a cell is plain digits, or one of `.` `_` `?` `*` `-` for a blank",
    })
}

pub(super) fn ambiguous(span: Span, readings: &str) -> Diagnostic {
    error!(span, "this line is ambiguous: it could be {readings}")
}

pub(super) fn thousands(span: Span) -> Diagnostic {
    error!(span, "this line is ambiguous: it could have thousands separators")
        .hint("write each number as plain digits, or give the parameter's sizes as numbers")
}
