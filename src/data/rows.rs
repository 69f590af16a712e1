//! Picks the lines of the grid out of a file, past titles, comments and rulers.

use super::cells::{Cut, Line, is_ruler, is_separator, is_title};
use super::{Size, doubts, is_known};
use crate::diagnostic::{Diagnostic, Span};

pub(super) fn lines<'a>(
    file: u32,
    all: &'a str,
    shape: &[Size],
) -> Result<Vec<Line<'a>>, Diagnostic> {
    // Whether the shape would catch a column too many, and a row too few.
    let has_columns = is_known(shape);
    let has_rows = matches!(shape, [Size::Known(_), ..]) || matches!(shape, [a, b] if a == b);
    let (mut lines, mut start, mut has_begun) = (Vec::<Line>::new(), 0, false);
    for whole in all.split_inclusive('\n') {
        let (text, comment) = whole
            .split_once('#')
            .map_or((whole.trim_end_matches('\n'), None), |(text, rest)| (text, Some(rest)));
        let line = Line { text, span: Span::new(file, start..start + text.trim_end().len()) };
        let hash = Span::new(file, start + text.len()..start + text.len() + 1);
        comment.map_or(Ok(()), |rest| doubts::comment(text, rest, hash, has_rows))?;
        start += whole.len();
        let is_title = is_title(&line);
        if !has_columns && !has_begun && doubts::has_row_labels(text, is_title, &all[start..]) {
            let message = "this looks like a header, with row labels under its empty first cell";
            return Err(Diagnostic::new(line.span, message)
                .hint("delete the header and the labels, or write `.` for a blank first cell"));
        }
        if is_title {
            if has_begun {
                line.cut(Cut::Words).map_err(|error| {
                    error.note("a title must stand above the grid, and a file holds one grid")
                })?;
            } else if !has_rows && doubts::is_mistyped_row(text) {
                line.cut(Cut::Words)
                    .map_err(|error| error.hint("if this is a title, put `#` before it"))?;
            }
            lines.clear();
        } else if line.is_dashes()
            || !(is_ruler(text) || comment.is_some() && text.trim().is_empty())
        {
            let is_grouped = |field| doubts::is_grouped(field, char::is_whitespace);
            if !has_columns && text.contains([';', '\t']) && text.split([';', '\t']).any(is_grouped)
            {
                return Err(doubts::grouped(line.span));
            }
            has_begun |= !line.is_dashes() && !text.chars().all(is_separator);
            lines.push(line);
        }
    }
    Ok(lines)
}
