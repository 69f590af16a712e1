//! Fits a grid file to a parameter's shape.
//!
//! Every plausible reading of the file is tried. If exactly one fits the shape, that is the value.
//! Two that fit and differ are an error, never a guess.

use dashu_int::IBig;

use super::cells::{
    ambiguous, is_grouped, is_name, is_number, is_separator, thousands, whole_number,
};
use super::datum::{Datum, Size, nest};
use super::letters;
use super::line::{Cut, Line, Separator};
use super::skipping::{Parts, split};
use crate::language::pasted::DASHES;
use crate::report::{Diagnostic, Span, error, plural};

/// Why a reading gives no value.
enum Misfit {
    /// It has the wrong shape, so another reading may be the right one.
    Shape(Diagnostic),
    /// It fits in more than one way.
    Doubt(Diagnostic),
}

struct GridRow<'a> {
    line: &'a Line<'a>,
    cells: Vec<Datum>,
}

fn is_known(shape: &[Size]) -> bool {
    !shape.is_empty() && shape.iter().all(|size| matches!(size, Size::Known(_)))
}

/// An empty `shape` takes one list for each line.
pub(super) fn read_grid(
    file: u32,
    text: &str,
    name: &str,
    shape: &[Size],
) -> Result<Datum, Diagnostic> {
    match (shape, one_digit_a_cell(text, shape)) {
        (&[Size::Known(rows), Size::Known(width)], Some(cells)) => {
            Ok(nest(&mut cells.into_iter(), &[rows, width]))
        }
        _ => letters::read(file, text, shape)
            .unwrap_or_else(|| any_layout(file, text, name, shape, false)),
    }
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

/// `is_placed` is whether each cell is to come with its place.
pub(super) fn any_layout(
    file: u32,
    text: &str,
    name: &str,
    shape: &[Size],
    is_placed: bool,
) -> Result<Datum, Diagnostic> {
    let is_square = matches!(shape, [a, b] if a == b);
    let has_height = matches!(shape, [Size::Known(_), ..]);
    let parts = split(file, text, name, has_height || is_square)?;
    if !is_known(shape) {
        parts.check_corner()?;
        parts.rows.iter().try_for_each(refuse_thousands)?;
    }
    let reading = only_reading(file, &parts, shape, is_placed);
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

/// Refuses `1 200` as one field, or with a no-break space.
fn refuse_thousands(line: &Line) -> Result<(), Diagnostic> {
    let is_field = |field: &&str| is_grouped(field, char::is_whitespace);
    let is_word = |word: &str| is_grouped(word, char::is_whitespace);
    let has_fields = line.has_separators() && line.separator != Separator::Bars;
    match has_fields && line.fields.iter().any(is_field)
        || !line.text.is_ascii()
            && line.text.split(|c: char| c.is_ascii() && is_separator(c)).any(is_word)
    {
        true => Err(thousands(line.span)),
        false => Ok(()),
    }
}

fn only_reading(
    file: u32,
    parts: &Parts,
    shape: &[Size],
    is_placed: bool,
) -> Result<(Cut, Datum), Diagnostic> {
    let lines = &parts.rows;
    let Some(first) = lines.iter().find(|line| !line.is_empty() && !line.is_dashes()) else {
        let has_number = |line: &&Line| line.has_separators() && line.words().any(is_number);
        parts.titles.iter().find(has_number).map(|line| line.cut(Cut::Words)).transpose()?;
        let hint = "cells are whole numbers or blanks; a line with letters or a row label is skipped as a title";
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
    let is_header = |line: &Line| line.has_separators() && line.fields.iter().all(|it| is_name(it));
    let has_header = parts.titles.last().is_some_and(is_header);
    let (mut fits, mut faults) = (Vec::new(), Vec::new());
    for cut in cuts {
        let rows = lines.iter().filter(|line| cut == Cut::Characters || !line.is_dashes());
        let read = if is_placed { Line::placed } else { Line::cut };
        let rows = rows.map(|line| Ok(GridRow { line, cells: read(line, cut)? }));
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
            let best = match faults.iter().filter(has_odd_cell).count() == faults.len() {
                true => faults.pop(),
                false => faults.into_iter().rev().max_by_key(|fault| fault.0),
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
    let is_decimal = |word: &str| {
        word.split_once('.')
            .is_some_and(|(a, b)| [a, b].iter().all(|part| part.parse::<u64>().is_ok()))
    };
    let is_negative = |word: &str| {
        !word.starts_with(|c: char| c.is_ascii_digit())
            && whole_number(word).is_some_and(|number| number < IBig::ZERO)
    };
    let could_be_numbers = words().all(is_decimal) || words().any(is_negative);
    if !words().any(|word| word.chars().count() > 1) || (could_be_numbers && !is_known) {
        false
    } else if lines.iter().all(|line| line.words().count() <= 1) {
        // With no shape, a column of numbers is just that.
        !shape.is_empty()
            || words()
                .any(|word| word.parse::<i64>().is_err() || word.len() > 1 && word.starts_with('0'))
    } else {
        let has_blanks = words().any(|word| word.contains(['.', '_']) && !is_decimal(word));
        let shortest = words().map(|word| word.chars().count()).min().unwrap_or(0);
        (shortest >= 2 && has_blanks) || (shortest >= 3 && is_known && shape.len() > 1)
    }
}

/// The lengths of `shape` that make `total` cells, if there is just one way.
fn solve(shape: &[Size], total: usize) -> Option<Vec<usize>> {
    let open: Vec<Size> =
        shape.iter().copied().filter(|size| matches!(size, Size::Open(_))).collect();
    let lengths = |open: usize| {
        shape.iter().map(move |size| if let Size::Known(length) = *size { length } else { open })
    };
    let cells = |open: usize| lengths(open).fold(1, usize::saturating_mul);
    let root = (total as f64 / cells(1).max(1) as f64).powf(1.0 / open.len().max(1) as f64).round()
        as usize;
    (open.iter().all(|size| *size == open[0]) && cells(root) == total)
        .then(|| lengths(root).collect())
}

fn fit(
    mut rows: Vec<GridRow>,
    shape: &[Size],
    cut: Cut,
    has_header: bool,
) -> Result<Datum, Misfit> {
    let is_sure = |row: &&GridRow| !row.line.is_doubtful();
    let filled: Vec<&GridRow> = rows.iter().filter(|row| !row.line.is_empty()).collect();
    let sure: Vec<&GridRow> = filled.iter().copied().filter(is_sure).collect();
    let (first, last) = (filled[0].line.span, filled[filled.len() - 1].line.span);
    let single = match (&filled[..], &sure[..]) {
        ([row], _) => Some(*row),
        (_, [row]) if shape.len() == 1 => Some(*row),
        _ => None,
    };
    if let Some((row, lengths)) = single
        .filter(|_| !shape.is_empty())
        .and_then(|row| Some((row, solve(shape, row.cells.len())?)))
    {
        return Ok(nest(&mut row.cells.iter().cloned(), &lengths));
    }
    let is_inside = |row: &GridRow| (first.start..=last.start).contains(&row.line.span.start);
    let Some((&last_size, outer)) = shape.split_last() else {
        rows.retain(is_inside);
        return match rows.iter().find(|row| row.line.is_doubtful()) {
            Some(row) => Err(doubtful(row)),
            None => Ok(Datum::List(rows.into_iter().map(|row| Datum::List(row.cells)).collect())),
        };
    };
    let width = match last_size {
        _ if outer.is_empty() && sure.iter().all(|row| row.cells.len() == 1) => 1,
        Size::Open(_) if outer.is_empty() && sure.iter().all(|row| is_one_number(row)) => {
            let grouped = sure.iter().find(|row| row.cells.len() > 1);
            return Err(Misfit::Doubt(thousands(grouped.map_or(first, |row| row.line.span))));
        }
        Size::Open(_)
            if outer.is_empty() && cut != Cut::Characters && (has_header || is_table(&sure)) =>
        {
            let error = ambiguous(first, "a row of a table, or part of one long list");
            return Err(Misfit::Doubt(error.hint(
                "name the parameter's column in a header, or put the whole list on one line",
            )));
        }
        _ if outer.is_empty() => {
            return wrapped_list(&sure, last_size, cut, first.to(last)).map_err(Misfit::Shape);
        }
        Size::Known(width) => width,
        Size::Open(_) => usual_width(if sure.is_empty() { &filled } else { &sure }),
    };
    if let Some(row) = sure.iter().find(|row| row.cells.len() != width) {
        let message =
            format!("this row has {}, and {width} were expected", plural(row.cells.len(), "cell"));
        return Err(Misfit::Shape(
            Diagnostic::new(row.line.span, message).hint("write `.` for each blank"),
        ));
    }
    let mut outer: Vec<Size> = outer
        .iter()
        .map(|&size| if size == last_size { Size::Known(width) } else { size })
        .collect();
    if shape.len() == 1 {
        outer = shape.to_vec();
    }
    let needed =
        outer.iter().map(|size| if let Size::Known(length) = size { Some(*length) } else { None });
    let needed = needed
        .collect::<Option<Vec<usize>>>()
        .map(|lengths| lengths.into_iter().fold(1, usize::saturating_mul));
    // Where other rows have `-` for a blank, `- - -` is a row, and must be as wide as they are.
    let is_dash = |piece: &&str| *piece == "-" || piece.strip_prefix(DASHES) == Some("");
    let has_dashes = needed.is_none()
        && (sure.is_empty() || sure.iter().any(|row| row.line.pieces(cut).iter().any(is_dash)));
    let is_blanks = |row: &GridRow| {
        has_dashes && row.cells.len() > 1 && row.line.pieces(cut).iter().all(is_dash)
    };
    if let Some(row) = rows.iter().find(|row| is_blanks(row) && row.cells.len() != width) {
        return Err(doubtful(row));
    }
    // An empty line is a blank only in a column.
    rows.retain(|row| match row.line.is_empty() {
        true => width == 1 && (needed.is_some() || is_inside(row)),
        false => row.cells.len() == width,
    });
    if !rows.iter().filter(|row| row.line.is_doubtful()).all(is_blanks) {
        choose_rows(&mut rows, needed)?;
    }
    let Some(mut lengths) = solve(&outer, rows.len()) else {
        let wanted = needed.map_or("that does not fit the parameter's shape".into(), |needed| {
            format!("{} were expected", plural(needed, "row"))
        });
        let message = format!(
            "found {} of {}, and {wanted}",
            plural(rows.len(), "row"),
            plural(width, "cell")
        );
        let extra = needed.and_then(|needed| rows.get(needed));
        return Err(Misfit::Shape(Diagnostic::new(
            extra.map_or(last, |row| row.line.span),
            message,
        )));
    };
    lengths.extend((shape.len() > 1).then_some(width));
    let cells = |row: GridRow| if row.line.is_empty() { vec![Datum::Blank] } else { row.cells };
    Ok(nest(&mut rows.into_iter().flat_map(cells), &lengths))
}

/// Whether the row is one number, perhaps in groups that commas set apart.
fn is_one_number(row: &GridRow) -> bool {
    row.cells.len() == 1 || is_grouped(row.line.text, |c| c == ',')
}

fn is_table(rows: &[&GridRow]) -> bool {
    rows.iter().all(|row| row.cells.len() == rows[0].cells.len())
}

fn doubtful(row: &GridRow) -> Misfit {
    Misfit::Doubt(
        ambiguous(row.line.span, "a row of blanks, or something to skip")
            .hint("write `.` for each blank, or delete the line"),
    )
}

/// The most common length of a row, or the first of those that are equally common.
fn usual_width(rows: &[&GridRow]) -> usize {
    let mut counts = indexmap::IndexMap::<usize, usize>::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width)
}

/// A list that runs over several lines.
fn wrapped_list(rows: &[&GridRow], size: Size, cut: Cut, span: Span) -> Result<Datum, Diagnostic> {
    let cells: Vec<Datum> = rows.iter().flat_map(|row| row.cells.clone()).collect();
    let may_wrap = cut != Cut::Characters || matches!(size, Size::Known(_));
    match size {
        Size::Known(length) if length != cells.len() => {
            Err(error!(span, "found {}, and {length} were expected", plural(cells.len(), "cell")))
        }
        _ if !may_wrap => Err(error!(span, "this is a grid, and the parameter is a list")),
        _ => Ok(Datum::List(cells)),
    }
}

/// Keeps as many doubtful rows as make up the number needed, if it is clear which.
fn choose_rows(rows: &mut Vec<GridRow>, needed: Option<usize>) -> Result<(), Misfit> {
    let doubts: Vec<usize> = (0..rows.len()).filter(|&at| rows[at].line.is_doubtful()).collect();
    let (Some(&first), Some(&last)) = (doubts.first(), doubts.last()) else { return Ok(()) };
    let Some(needed) = needed else { return Err(doubtful(&rows[first])) };
    let spare = rows.len().saturating_sub(needed).min(doubts.len());
    // Within one unbroken run of blank rows, it makes no difference which go.
    if 0 < spare && spare < doubts.len() && last - first >= doubts.len() {
        return Err(doubtful(&rows[first]));
    }
    let mut dropped = 0;
    rows.retain(|row| {
        let drops = row.line.is_doubtful() && dropped < spare;
        dropped += usize::from(drops);
        !drops
    });
    Ok(())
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
                any_layout(0, &text, "", &sizes, false).ok().map(Datum::into_cells),
                "{shape:?} {text:?}"
            );
            read += 1;
        }
    }
    assert!(read > 500);
}
