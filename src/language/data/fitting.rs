//! Fits the rows of one reading of a grid file to a shape.

use super::cells::{ambiguous, is_grouped, thousands};
use super::datum::{Datum, Size, known_lengths, nest};
use super::line::{Cut, Line};
use crate::language::pasted::DASHES;
use crate::report::{Diagnostic, Span, error, plural};

/// Why a reading gives no value.
pub(super) enum Misfit {
    /// It has the wrong shape, so another reading may be the right one.
    Shape(Diagnostic),
    /// It fits in more than one way.
    Doubt(Diagnostic),
}

pub(super) struct GridRow<'a> {
    pub line: &'a Line<'a>,
    pub cells: Vec<Datum>,
}

/// The lengths of `shape` that make `total` cells, if there is just one way.
pub(crate) fn lengths_for(shape: &[Size], total: usize) -> Option<Vec<usize>> {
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

pub(super) fn fit(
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
        .and_then(|row| Some((row, lengths_for(shape, row.cells.len())?)))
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
        known_lengths(&outer).map(|lengths| lengths.into_iter().fold(1, usize::saturating_mul));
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
    rows.retain(|row| {
        if row.line.is_empty() {
            width == 1 && (needed.is_some() || is_inside(row))
        } else {
            row.cells.len() == width
        }
    });
    if !rows.iter().filter(|row| row.line.is_doubtful()).all(is_blanks) {
        choose_rows(&mut rows, needed)?;
    }
    let Some(mut lengths) = lengths_for(&outer, rows.len()) else {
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
    let blank = |row: &GridRow| vec![Datum::Placed(row.line.span, Datum::Blank.into())];
    let cells = |row: GridRow| if row.line.is_empty() { blank(&row) } else { row.cells };
    Ok(nest(&mut rows.into_iter().flat_map(cells), &lengths))
}

/// Whether the row is one number, perhaps in groups that commas set apart.
pub(super) fn is_one_number(row: &GridRow) -> bool {
    row.cells.len() == 1 || is_grouped(row.line.text, |c| c == ',')
}

pub(super) fn is_table(rows: &[&GridRow]) -> bool {
    rows.iter().all(|row| row.cells.len() == rows[0].cells.len())
}

pub(super) fn doubtful(row: &GridRow) -> Misfit {
    Misfit::Doubt(
        ambiguous(row.line.span, "a row of blanks, or something to skip")
            .hint("write `.` for each blank, or delete the line"),
    )
}

/// The most common length of a row, or the first of those that are equally common.
pub(super) fn usual_width(rows: &[&GridRow]) -> usize {
    let mut counts = indexmap::IndexMap::<usize, usize>::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width)
}

/// A list that runs over several lines.
pub(super) fn wrapped_list(
    rows: &[&GridRow],
    size: Size,
    cut: Cut,
    span: Span,
) -> Result<Datum, Diagnostic> {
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
pub(super) fn choose_rows(rows: &mut Vec<GridRow>, needed: Option<usize>) -> Result<(), Misfit> {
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
