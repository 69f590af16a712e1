//! Lines of a grid file that have a reading, but were likely meant another way.
//!
//! Most are let through where the parameter's shape would catch a wrong reading.

use super::cells::{is_cell, is_separator, words};
use crate::diagnostic::{Diagnostic, Span};

/// What spreadsheets and scripts write for a value that they lack.
const FAILURES: [&str; 7] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"];
const MISSING: [&str; 6] = ["na", "n/a", "nan", "null", "none", "inf"];

/// Refuses a `#` at `span` that looks like a wall, as in `1.#`, or like a spreadsheet's error.
pub(super) fn comment(
    before: &str,
    after: &str,
    span: Span,
    has_rows: bool,
) -> Result<(), Diagnostic> {
    let after = after.trim_end();
    let is_packed = after.chars().all(|c| c.is_ascii_digit() || "#._".contains(c))
        && (before.ends_with(|c| !is_separator(c)) || after.contains(['.', '_']));
    let is_spaced = words(after).all(|word| word == "#" || is_cell(word))
        && (words(before).next().is_some() && words(after).all(|word| word == "#")
            || words(after).any(|word| word == "." || word == "_"));
    if is_packed || is_spaced && !has_rows || FAILURES.iter().any(|word| after.starts_with(word)) {
        let error = Diagnostic::new(span, "this `#` starts a comment, but looks like a cell");
        return Err(error.hint("write a number or `.` for a cell; start a comment with a word"));
    }
    Ok(())
}

/// Whether a line with a word in it is more like a mistyped row: `10kg`, `NA,3` or `sizes: 3 4 5`.
pub(super) fn is_mistyped_row(title: &str) -> bool {
    let (cells, others): (Vec<&str>, Vec<&str>) = words(title).partition(|word| is_cell(word));
    let is_like_cell = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_digit()) || MISSING.contains(&&*word.to_lowercase())
    };
    cells.len() > 2 * others.len() || others.iter().all(is_like_cell)
}

/// Whether it is one number in groups of three digits, such as `1,200` or `1 200`.
pub(super) fn is_grouped(text: &str, is_gap: impl Fn(char) -> bool) -> bool {
    let groups: Vec<&str> = text.trim().trim_start_matches('-').split(is_gap).collect();
    groups.len() > 1
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
}

pub(super) fn grouped(span: Span) -> Diagnostic {
    Diagnostic::new(span, "this line is ambiguous: it could have thousands separators")
        .hint("write each number as plain digits, or give the parameter's sizes as numbers")
}

/// Whether the line has an empty corner and then a label over each column, as an export with row
/// labels does. Labels that are numbers must count up, both across and down.
pub(super) fn has_row_labels(line: &str, is_title: bool, below: &str) -> bool {
    let Some(separator) = line.chars().next().filter(|c| ",;\t".contains(*c)) else {
        return false;
    };
    let labels: Vec<&str> = line.trim_end_matches(' ').split(separator).skip(1).collect();
    let rows = || below.lines().filter(|row| !row.chars().all(is_separator));
    let counts_up = |labels: &[&str]| {
        let from = |first: usize| (first..).zip(labels).all(|(k, label)| label.parse() == Ok(k));
        labels.len() > 1 && (from(0) || from(1))
    };
    let down = || rows().flat_map(|row| row.split(separator).next()).collect::<Vec<_>>();
    labels.iter().all(|label| !label.trim().is_empty())
        && rows().next().is_some_and(|row| row.split(separator).count() == labels.len() + 1)
        && (is_title || counts_up(&labels) && counts_up(&down()))
}
