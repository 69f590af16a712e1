//! 16×16 and 25×25 grids that are written with one letter or digit for each cell.

use std::collections::HashSet;

use super::cells::{ambiguous, is_separator, words};
use super::datum::{Datum, Size};
use super::line::{Line, Separator, lines};
use crate::report::Diagnostic;

const SIDES: [usize; 2] = [16, 25];
const BLANKS: &str = "._-*?";

/// The side of the grid, and the symbols, if the line could be one row of it or all of it.
pub(super) fn symbols(line: &str) -> Option<(usize, Vec<char>)> {
    let symbols = Vec::from_iter(line.chars().filter(|&c| !is_separator(c)));
    let side = SIDES.into_iter().find(|&side| [side, side * side].contains(&symbols.len()))?;
    let is_symbol = |c: &char| BLANKS.contains(*c) || c.is_digit(10 + side as u32);
    let lengths = HashSet::<usize>::from_iter(words(line).map(str::len));
    (lengths.len() == 1 && symbols.iter().all(is_symbol)).then_some((side, symbols))
}

/// `None` unless the file is such a grid, with at least half of its symbols in use.
pub(super) fn read(file: u32, text: &str, shape: &[Size]) -> Option<Result<Datum, Diagnostic>> {
    let (&[size, other], true) = (shape, text.contains(char::is_alphabetic)) else { return None };
    let mut rows = Vec::from_iter(lines(file, text, Separator::Spaces));
    rows.iter_mut().for_each(|row| row.truncate(row.text.find('#').unwrap_or(row.text.len())));
    // A row of dashes is a row only if it is as long as one.
    let is_row = |row: &Line| !row.is_empty() && (!row.is_ruler() || symbols(row.text).is_some());
    rows.retain(is_row);
    let rows =
        &rows[rows.iter().position(|row| symbols(row.text).is_some() || !row.is_wordy())?..];
    let read: Vec<_> = rows.iter().map(|row| symbols(row.text)).collect::<Option<_>>()?;
    let side = read[0].0;
    let all: String = read.into_iter().flat_map(|row| row.1).collect();
    let all = all.to_ascii_uppercase();
    let used = HashSet::<char>::from_iter(all.chars());
    let fits = size == other && (size == Size::Known(side) || matches!(size, Size::Open(_)));
    if !fits || all.len() != side * side || used.len() < side / 2 {
        return None;
    }
    let last = used.iter().flat_map(|c| c.to_digit(36)).max().filter(|&last| last >= 10)? as usize;
    let is_zero_a_value = all.contains(|c| BLANKS.contains(c)) && used.contains(&'0')
        || (1..=side).contains(&all.matches('0').count());
    // What is added to a symbol's value as a digit.
    let shift = match () {
        _ if !all.contains(|c| ('1'..='9').contains(&c)) => -9,
        _ if is_zero_a_value && last < side => 1,
        _ if last == side || last < side && used.contains(&'0') => 0,
        _ if last < side => {
            let error = ambiguous(rows[0].span, "in symbols that start at 0, or at 1");
            return Some(Err(error.hint("write its cells as numbers, with spaces between them")));
        }
        _ => return None,
    };
    let cell = |c: char| match c.to_digit(36) {
        Some(digit) if digit > 0 || shift == 1 => Datum::Integer((digit as i32 + shift).into()),
        _ => Datum::Blank,
    };
    Some(Ok(crate::language::data::datum::nest(&mut all.chars().map(cell), &[side, side])))
}
