//! What one word of a data file is: a cell, or something that only looks like one.

use dashu_ratio::RBig;

use super::datum::Datum;
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, error, limits};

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
        text => number(text),
    }
}

pub(super) fn is_cell(word: &str) -> bool {
    cell(word).is_some()
}

pub(super) fn is_number(word: &str) -> bool {
    matches!(cell(word), Some(Datum::Integer(_) | Datum::Decimal(_)))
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

/// Reads `8`, `+8`, `−8`, `4.50`, `4,50`, `5E+02` and the like.
pub(crate) fn number(text: &str) -> Option<Datum> {
    /// From this exponent on, a spreadsheet saves only the first digits of a number.
    const ROUNDED: usize = 11;
    if let Ok(number) = text.parse::<i64>() {
        return Some(Datum::Integer(number.into()));
    }
    let unsigned = text.strip_prefix('-').or(text.strip_prefix(DASHES));
    let body = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
    let (body, exponent) = body.split_once(['e', 'E']).unwrap_or((body, "+0"));
    let (whole, decimals) = body.split_once(['.', ',']).unwrap_or((body, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_rounded = exponent.parse().is_ok_and(|it: usize| it >= ROUNDED && it > decimals.len());
    let whole = if whole.is_empty() && body.starts_with('.') { "0" } else { whole };
    if !is_digits(whole) || !is_digits(decimals) || !exponent.starts_with(['+', '-']) || is_rounded
    {
        return None;
    }
    let sign = if unsigned.is_some() { "-" } else { "" };
    scientific(&format!("{sign}{whole}.{decimals}e{exponent}"))
}

/// A number as JSON and MiniZinc write it, such as `1.5e-6`. `None` if it is past the limit too.
pub(super) fn scientific(text: &str) -> Option<Datum> {
    const MAX_EXPONENT: u32 = 1000;
    if let Ok(number) = text.parse::<i64>() {
        return Some(Datum::Integer(number.into()));
    }
    let exponent = text.split_once(['e', 'E']).map_or(Ok(0), |(_, digits)| digits.parse::<i32>());
    if exponent.ok()?.unsigned_abs() > MAX_EXPONENT || text.len() > limits::NUMBER_BITS / 4 {
        return None;
    }
    RBig::from_str_decimal(text).ok().map(Datum::from)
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
    let error = error!(span, "`{word}` is neither a number nor a blank");
    let is_gap = |c: char| ",.'’".contains(c) || c.is_whitespace();
    error.hint(match word {
        _ if is_grouped(word.rsplit_once(['.', ',']).map_or(word, |(whole, _)| whole), is_gap)
            || is_grouped(word, is_gap) =>
        {
            "write it with no thousands separator"
        }
        "O" | "o" => "this is the letter O; a zero is `0`",
        _ => "a cell is a number such as `12` or `4.50`, or one of `.` `_` `?` `*` `-` for a blank",
    })
}

pub(super) fn ambiguous(span: Span, readings: &str) -> Diagnostic {
    error!(span, "this line is ambiguous: it could be {readings}")
}

pub(super) fn thousands(span: Span) -> Diagnostic {
    error!(span, "this line is ambiguous: it could have thousands separators")
        .hint("write each number as plain digits, or give the parameter's sizes as numbers")
}
