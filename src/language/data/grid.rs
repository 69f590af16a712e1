//! Reads a grid file for a parameter of some shape.
//!
//! Every plausible reading of the file is tried. If exactly one fits the shape, that is the value.
//! Two that fit and differ are an error, never a guess.

use super::cells::{ambiguous, is_cell, is_grouped, is_number, is_separator, thousands};
use super::datum::{Datum, Size, Wanted};
use super::fitting::{GridRow, Misfit, fit};
use super::letters;
use super::line::{Cut, Line, Separator};
use super::skipping::{Parts, split};
use crate::report::{Diagnostic, Span, error};

fn is_known(shape: &[Size]) -> bool {
    !shape.is_empty() && shape.iter().all(|size| matches!(size, Size::Known(_)))
}

/// An empty shape takes one list for each line.
pub(super) fn read_grid(file: u32, text: &str, wanted: &Wanted) -> Result<Datum, Diagnostic> {
    letters::read(file, text, wanted.shape).unwrap_or_else(|| any_layout(file, text, wanted))
}

/// The two layouts of large collections, which have no other reading: `53..7....` on one line, and
/// rows such as `5 3 . .`.
pub(super) fn one_digit_a_cell(text: &str, shape: &[Size]) -> Option<Vec<Datum>> {
    let &[Size::Known(rows @ 2..), Size::Known(width @ 2..)] = shape else { return None };
    let (text, count) = (text.trim_matches([' ', '\n']), rows.checked_mul(width)?);
    let stride = [1, 2].into_iter().find(|&stride| {
        text.len().div_ceil(stride) == count && text.len() % stride == 1 % stride
    })?;
    let cell = |(at, piece): (usize, &[u8])| match piece {
        [_, gap] if *gap != if (at + 1) % width == 0 { b'\n' } else { b' ' } => None,
        [b'.', ..] => Some(Datum::Blank),
        _ => piece[0].is_ascii_digit().then(|| Datum::Integer((piece[0] - b'0').into())),
    };
    let mut cells = Vec::with_capacity(count);
    cells.extend(text.as_bytes().chunks(stride).enumerate().map_while(cell));
    (cells.len() == count).then_some(cells)
}

pub(super) fn any_layout(file: u32, text: &str, wanted: &Wanted) -> Result<Datum, Diagnostic> {
    let Wanted { name, shape, .. } = *wanted;
    let is_square = matches!(shape, [a, b] if a == b);
    let has_height = matches!(shape, [Size::Known(_), ..]);
    let mut parts = split(file, text, name, has_height || is_square)?;
    if !is_known(shape) {
        parts.check_corner()?;
        parts.rows.iter().try_for_each(refuse_thousands)?;
    }
    let reading = without_size_line(file, &mut parts, wanted);
    // If the rows fill the shape, no title can be another. One line fills some square or other.
    let has_rows = parts.rows.iter().filter(|row| !row.is_doubtful()).count() > 1;
    if reading.is_err() || !(has_height || is_square && has_rows) {
        let is_packed = match &reading {
            Ok((cut, _)) => *cut == Cut::Characters,
            Err(_) => may_be_characters(&parts.rows, shape),
        };
        parts.check_titles(name, is_packed)?;
    }
    Ok(reading?.1)
}

/// Many collections start a file with its number of rows, and perhaps of columns or of nodes.
fn without_size_line(
    file: u32,
    parts: &mut Parts,
    wanted: &Wanted,
) -> Result<(Cut, Datum), Diagnostic> {
    let (shape, whole) = (wanted.shape, only_reading(file, parts, wanted));
    let Some(top) = parts.rows.iter().position(|row| !row.is_empty()) else { return whole };
    let size = |word: &str| word.parse::<usize>().ok().filter(|size| size.to_string() == word);
    let sizes: Option<Vec<usize>> = parts.rows[top].words().take(3).map(size).collect();
    let Some(sizes) = sizes.filter(|sizes| sizes.len() < 3 && !shape.is_empty()) else {
        return whole;
    };
    let line = parts.rows.remove(top);
    let rest = only_reading(file, parts, wanted);
    let is_alone = parts.rows[top..].iter().all(|row| row.words().count() != sizes.len());
    let span = line.span;
    parts.rows.insert(top, line);
    let Ok((_, Datum::List(rows))) = &rest else { return whole };
    let (height, width) = (rows.len(), rows.first().map_or(0, |row| row.cells().len()));
    let is_grid = shape.len() > 1;
    let is_size =
        sizes == [height] || is_grid && (sizes == [height, width] || sizes == [width, height]);
    let is_node = |cell: &Datum| matches!(cell, Datum::Integer(node) if *node <= sizes[0].into());
    let has_nodes = || rows.iter().all(|row| row.cells().iter().take(2).all(is_node));
    let counts_edges = is_grid && sizes.get(1) == Some(&height) && has_nodes();
    if (is_size || counts_edges) && (whole.is_err() || is_alone && sizes.len() == 1) {
        return rest;
    }
    let is_count = is_size || counts_edges || sizes.first() == Some(&height);
    if is_count && whole.is_ok() && height > 1 && !parts.has_header() {
        return Err(ambiguous(span, "a row, or a count of the rows under it")
            .hint("delete a count; above a row, put a header with a name for each column"));
    }
    whole
}

/// Refuses `1 200` as one field, or with a no-break space.
fn refuse_thousands(line: &Line) -> Result<(), Diagnostic> {
    let is_field = |field: &&str| is_grouped(field, char::is_whitespace);
    let is_word = |word: &str| is_grouped(word, char::is_whitespace);
    let has_fields = line.has_separators() && line.separator != Separator::Bars;
    if has_fields && line.fields.iter().any(is_field)
        || !line.text.is_ascii()
            && line.text.split(|c: char| c.is_ascii() && is_separator(c)).any(is_word)
    {
        Err(thousands(line.span))
    } else {
        Ok(())
    }
}

fn only_reading(file: u32, parts: &Parts, wanted: &Wanted) -> Result<(Cut, Datum), Diagnostic> {
    let (lines, shape) = (&parts.rows, wanted.shape);
    let Some(first) = lines.iter().find(|line| !line.is_empty() && !line.is_dashes()) else {
        let has_number = |line: &&Line| line.has_separators() && line.words().any(is_number);
        parts.titles.iter().find(has_number).map(|line| line.cut(Cut::Words)).transpose()?;
        let hint =
            "cells are numbers or blanks; a line with letters or a row label is skipped as a title";
        let error = error!(Span::new(file, 0..0), "this file holds no grid");
        return Err(error.maybe_hint(parts.titles.first().map(|_| hint.into())));
    };
    let mut cuts = vec![Cut::Fields];
    if lines.iter().any(Line::has_separators) {
        cuts.push(Cut::Words);
    }
    if may_be_characters(lines, shape) {
        cuts.push(Cut::Characters);
    }
    let has_header = parts.has_header() && first.has_separators();
    let (mut fits, mut faults) = (Vec::new(), Vec::new());
    for cut in cuts {
        let rows = lines.iter().filter(|line| cut == Cut::Characters || !line.is_dashes());
        let rows = rows
            .map(|line| Ok(GridRow { line, cells: line.cells(cut, wanted.symbols.is_some())? }));
        match rows.collect::<Result<Vec<GridRow>, Diagnostic>>() {
            Err(error) => faults.push((0, error)),
            Ok(rows) => match fit(rows, shape, cut, has_header) {
                Ok(datum) => fits.push((cut, datum)),
                Err(Misfit::Doubt(error)) => return Err(error),
                Err(Misfit::Shape(error)) => {
                    faults.push((1 + usize::from(cut == Cut::Characters), error))
                }
            },
        }
    }
    // A number that stands alone on its line does not start with 0, or run past 64 bits.
    let is_digits = |line: &Line| {
        line.words().count() == 1
            && line.words().any(|word| word.len() > 19 || word.len() > 1 && word.starts_with('0'))
    };
    if fits.last().is_some_and(|fit| fit.0 == Cut::Characters) && lines.iter().any(is_digits) {
        fits.drain(..fits.len() - 1);
    }
    // In CSV an empty field is a blank, if the shape says that there is such a column.
    let has_width = shape
        .split_last()
        .is_some_and(|(last, outer)| matches!(last, Size::Known(_)) || outer.contains(last));
    if has_width
        && fits.first().is_some_and(|fit| fit.0 == Cut::Fields)
        && matches!(first.separator, Separator::Csv(b',' | b';'))
        && lines.iter().any(Line::has_separators)
    {
        fits.truncate(1);
    }
    fits.dedup_by(|a, b| a.1 == b.1);
    match &fits[..] {
        [] => {
            let has_odd_cell = |fault: &&(usize, Diagnostic)| fault.0 == 0;
            // If every cut met a bad cell, the finest one points at it best.
            let best = if faults.iter().filter(has_odd_cell).count() == faults.len() {
                faults.pop()
            } else {
                faults.into_iter().rev().max_by_key(|fault| fault.0)
            };
            Err(best.expect("some cut was tried").1)
        }
        [_] => Ok(fits.remove(0)),
        [.., (Cut::Characters, _)] => {
            Err(ambiguous(first.span, "one number, or one cell for each digit")
                .hint("put spaces between the cells, or give the parameter's sizes as numbers"))
        }
        _ => {
            let differs = |line: &&Line| line.cut(Cut::Fields).ok() != line.cut(Cut::Words).ok();
            Err(ambiguous(
                lines.iter().find(differs).unwrap_or(first).span,
                "a row with an empty cell, or one with a spare separator",
            )
            .hint("write `.` for a blank, or delete the spare separator"))
        }
    }
}

/// Whether the file could be in the style of `53..7....`, or of `53. .7. ...`.
fn may_be_characters(lines: &[Line], shape: &[Size]) -> bool {
    let words = || lines.iter().flat_map(Line::words);
    let is_known = is_known(shape);
    let is_decimal = |word: &str| word.contains('.') && is_number(word);
    let is_negative =
        |word: &str| !word.starts_with(|c: char| c.is_ascii_digit() || c == '.') && is_number(word);
    // `1.3` over `2.1` could be a grid of three columns, and `.5 .2` a row of four.
    let is_column = shape.len() > 1 && lines.iter().all(|line| line.words().count() <= 1);
    let has_bare_point = !lines.iter().any(Line::has_separators)
        && words().any(|word| word.starts_with('.') && is_number(word));
    let has_decimals =
        !is_column && !has_bare_point && words().any(is_decimal) && words().all(is_cell);
    let could_be_numbers = has_decimals || words().any(is_negative);
    if !words().any(|word| word.chars().count() > 1) || (could_be_numbers && !is_known) {
        false
    } else if lines.iter().all(|line| line.words().count() <= 1) {
        // With no shape, a column of numbers is just that.
        !shape.is_empty()
            || words()
                .any(|word| word.parse::<i64>().is_err() || word.len() > 1 && word.starts_with('0'))
    } else {
        let has_blanks =
            has_bare_point || words().any(|word| word.contains(['.', '_']) && !is_decimal(word));
        let shortest = words().map(|word| word.chars().count()).min().unwrap_or(0);
        (shortest >= 2 && has_blanks) || (shortest >= 3 && is_known && shape.len() > 1)
    }
}

#[test]
fn a_grid_of_digits_has_no_other_reading() {
    let mut read = 0;
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (shape, is_spaced) = ([random.usize(1..5), random.usize(1..5)], random.bool());
        let mut text = Vec::new();
        for at in 1..=shape[0] * shape[1] {
            text.push(b"..0159"[random.usize(..6)]);
            text.extend(is_spaced.then_some(if at % shape[1] == 0 { b'\n' } else { b' ' }));
        }
        if random.bool() {
            let at = random.usize(..text.len());
            text[at] = b" \n.1-,"[random.usize(..6)];
        }
        let (text, sizes) = (String::from_utf8(text).unwrap(), shape.map(Size::Known));
        if let Some(cells) = one_digit_a_cell(&text, &sizes) {
            assert_eq!(
                Some(cells),
                any_layout(0, &text, &Wanted { shape: &sizes, ..Wanted::default() })
                    .ok()
                    .map(|grid| grid.cells()),
                "{shape:?} {text:?}"
            );
            read += 1;
        }
    }
    assert!(read > 500);
}
