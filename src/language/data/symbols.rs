//! Grids whose cells may be symbols or any text.
//!
//! Each such cell is swapped for a digit, so that the rules for a grid of numbers apply unchanged.
//! The cells and any error are then traced back to the file as it is.

use super::cells::{is_cell, is_number, is_separator, unquoted};
use super::datum::{Datum, Size, Symbols, Wanted, is_named, spelling};
use super::grid::any_layout;
use super::line::{Cut, Line, lines};
use super::skipping::separator;
use crate::report::{Diagnostic, Span, error};

/// Every cell comes with its place. A word that is no symbol is read too, for the caller to refuse.
pub(super) fn read(
    file: u32,
    text: &str,
    wanted: &Wanted,
    symbols: &Symbols,
) -> Result<Datum, Diagnostic> {
    let Wanted { name, shape, .. } = *wanted;
    if let Symbols::Listed(listed) = symbols
        && let Some(symbol) =
            listed.iter().find(|symbol| !symbol.is_empty() && symbol.chars().all(is_separator))
    {
        let error = error!(
            Span::new(file, 0..0),
            "in a grid file {symbol:?} sets cells apart, and cannot be one"
        );
        return Err(error.hint("give the rows as strings in JSON"));
    }
    let mut mask =
        Mask { original: text, text: String::new(), anchors: vec![(0, 0)], words: Vec::new() };
    let all = Vec::from_iter(lines(file, text, separator(text)));
    let rows = symbols.rows(&all, name, shape);
    let is_packed = symbols.are_packed(&rows, shape);
    let mut rows = rows.into_iter().peekable();
    for line in &all {
        match rows.next_if(|row| row.0.span == line.span) {
            Some((_, words)) => words.iter().for_each(|word| mask.cover(word, symbols, is_packed)),
            // In a list of words an empty line is no blank.
            None if shape.len() == 1 && line.is_empty() => mask.replace(
                line.span.start as usize,
                (line.span.start as usize + line.text.len() + 1).min(text.len()),
                "",
            ),
            None => {}
        }
    }
    mask.replace(text.len(), text.len(), "");
    match any_layout(file, &mask.text, wanted) {
        Ok(datum) => Ok(mask.restored(datum)),
        Err(mut error) => {
            error.0.span = error.0.span.map(|span| mask.traced(span));
            Err(error)
        }
    }
}

type Row<'a> = (&'a Line<'a>, Vec<&'a str>);

impl Symbols {
    fn has(&self, word: &str) -> bool {
        match self {
            Symbols::Listed(listed) => spelling(listed, unquoted(word)).is_some(),
            Symbols::Any => !super::cells::cell(word).is_some_and(|cell| cell.is_blank()),
        }
    }

    /// Whether it is a word of a title or a comment, and not a cell or a run of them.
    fn is_prose(&self, word: &str) -> bool {
        let is_known = |word: &str| matches!(self, Symbols::Listed(_)) && self.has(word);
        let strangers =
            characters(word).filter(|c| c.contains(char::is_alphabetic) && !is_known(c));
        !is_known(word) && !is_cell(word) && strangers.count() >= 2
    }

    fn admits(&self, word: &str) -> bool {
        self.has(word) || is_cell(word)
    }

    /// The pieces of a line that would be its cells.
    fn words<'a>(&self, line: &Line<'a>, is_column: bool) -> Vec<&'a str> {
        let mut words = match line.has_separators() {
            true if line.fields.iter().all(|field| self.admits(field)) => line.fields.clone(),
            false if is_column && self.has(line.text.trim()) => vec![line.text.trim()],
            _ => line.pieces(Cut::Words),
        };
        words.retain(|word| !word.is_empty());
        if !self.has("#") {
            words.truncate(words.iter().position(|it| it.starts_with('#')).unwrap_or(words.len()));
        }
        words
    }

    /// Whether a line above the rows could not be one of them, even with a mistake in it. `row` is
    /// the words of one that is.
    fn is_title(&self, words: &[&str], row: &[&str]) -> bool {
        let is_mark =
            |word: &str| matches!(self, Symbols::Any) || self.admits(word) && !is_number(word);
        let is_like_row = match (words, row) {
            ([word], [other]) => {
                word.chars().count() == other.chars().count()
                    || self.admits(other)
                    || characters(word).any(is_mark)
            }
            _ => words.len() == row.len() || words.iter().any(|word| is_mark(word)),
        };
        !is_like_row && words.iter().any(|word| self.is_prose(word))
    }

    /// The lines that hold cells, each with its words.
    fn rows<'a>(&self, all: &'a [Line<'a>], name: &str, shape: &[Size]) -> Vec<Row<'a>> {
        let is_column = shape.len() == 1 && all.iter().filter(|it| !it.is_empty()).count() > 1;
        let is_ruler = |line: &Line| {
            let is_symbols = matches!(self, Symbols::Listed(_))
                && characters(line.text).all(|c| c == " " || self.admits(c));
            line.is_ruler() && !line.is_dashes() && !is_symbols
        };
        let lines = all.iter().filter(|line| !line.is_empty() && !is_ruler(line));
        let mut rows = Vec::from_iter(lines.map(|line| (line, self.words(line, is_column))));
        rows.retain(|row| !row.1.is_empty());
        // Where `#` may be a cell, a comment starts with `# `, has words, and is not as wide as a
        // row.
        let is_remark =
            |row: &Row| row.0.text.starts_with("# ") && row.0.words().any(|it| self.is_prose(it));
        let last =
            rows.iter().rfind(|row| !is_remark(row)).map(|row| row.1.clone()).unwrap_or_default();
        rows.retain(|row| {
            !is_remark(row) || shape.len() > 1 && row.1.len() == last.len() && row.1[0] == "#"
        });
        let is_title = |row: &&Row| is_named(row.0.text, name) || self.is_title(&row.1, &last);
        rows.drain(..rows.iter().take_while(is_title).count());
        rows
    }

    /// Whether each character is a cell, as in `w..b.` or `w.. b..`.
    fn are_packed(&self, rows: &[Row], shape: &[Size]) -> bool {
        let words = || rows.iter().flat_map(|row| row.1.iter().copied());
        let has_one_word_each = rows.iter().all(|row| row.1.len() == 1);
        match self {
            Symbols::Any => shape.len() > 1 && has_one_word_each,
            Symbols::Listed(listed) => {
                listed.iter().all(|symbol| symbol.chars().count() == 1)
                    && words().all(|word| word.chars().count() > 1)
                    && words().any(|word| !is_cell(word))
                    && (has_one_word_each || words().any(|word| word.contains(['.', '_'])))
            }
        }
    }
}

fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|_| true)
}

struct Mask<'a> {
    original: &'a str,
    text: String,
    /// Places in `text` and in `original` from which the two run alike, in order.
    anchors: Vec<(usize, usize)>,
    /// Where each word that was swapped starts in `text`.
    words: Vec<usize>,
}

impl Mask<'_> {
    /// Replacements must come in order.
    fn replace(&mut self, start: usize, end: usize, with: &str) {
        let done = self.anchors[self.anchors.len() - 1].1;
        self.text.extend([&self.original[done..start], with]);
        self.anchors.push((self.text.len(), end));
    }

    fn cover(&mut self, word: &str, symbols: &Symbols, is_packed: bool) {
        let start = word.as_ptr() as usize - self.original.as_ptr() as usize;
        if is_packed {
            for cell in characters(word) {
                self.cover(cell, symbols, false);
                let end = cell.as_ptr() as usize - self.original.as_ptr() as usize + cell.len();
                self.replace(end, end, " ");
            }
        } else if symbols.has(word) || !is_cell(word) && !Line::alone(word).is_dashes() {
            self.replace(start, start + word.len(), "1");
            self.words.push(self.text.len() - 1);
        }
    }

    fn traced(&self, span: Span) -> Span {
        let trace = |at: u32| {
            let (masked, original) =
                self.anchors[self.anchors.partition_point(|it| it.0 <= at as usize) - 1];
            (original + (at as usize - masked)).min(self.original.len())
        };
        let end = self.original[..trace(span.end)].trim_end().len();
        Span::new(span.file, trace(span.start)..end.max(trace(span.start)))
    }

    fn restored(&self, datum: Datum) -> Datum {
        match datum {
            Datum::List(items) => {
                Datum::List(items.into_iter().map(|it| self.restored(it)).collect())
            }
            Datum::Placed(masked, mut cell) => {
                let span = self.traced(masked);
                if self.words.binary_search(&(masked.start as usize)).is_ok() {
                    let word = &self.original[span.start as usize..span.end as usize];
                    *cell = Datum::Word(unquoted(word).replace("\"\"", "\""));
                }
                Datum::Placed(span, cell)
            }
            other => other,
        }
    }
}
