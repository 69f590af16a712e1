//! Grids whose cells may be symbols or any text.
//!
//! Each such cell is swapped for a digit, so that the rules for a grid of numbers apply unchanged.
//! The cells and any error are then traced back to the file as it is.

use super::cells::{is_cell, unquoted};
use super::datum::{Datum, Size, Symbols, is_named, spelling};
use super::grid::any_layout;
use super::letters;
use super::line::{Cut, Line, lines};
use super::skipping::separator;
use crate::report::{Diagnostic, Span};

/// Every cell comes with its place. A word that is no symbol is read too, for the caller to refuse.
pub(super) fn read(
    file: u32,
    text: &str,
    name: &str,
    shape: &[Size],
    symbols: &Symbols,
) -> Result<Datum, Diagnostic> {
    if matches!(symbols, Symbols::Listed(listed) if listed.is_empty()) {
        return letters::read(file, text, shape)
            .unwrap_or_else(|| any_layout(file, text, name, shape, true));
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
    match any_layout(file, &mask.text, name, shape, true) {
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

    /// The lines that hold cells, each with its words.
    fn rows<'a>(&self, all: &'a [Line<'a>], name: &str, shape: &[Size]) -> Vec<Row<'a>> {
        let (is_any, mut rows) = (matches!(self, Symbols::Any), Vec::<Row>::new());
        let is_column =
            is_any && shape.len() == 1 && all.iter().filter(|it| !it.is_empty()).count() > 1;
        for line in all.iter().filter(|line| !line.is_empty()) {
            let mut words = match is_any {
                true if line.has_separators() => line.fields.clone(),
                true if is_column => vec![line.text.trim()],
                _ => line.pieces(Cut::Words),
            };
            words.retain(|word| !word.is_empty());
            let is_comment = |rest: &[&str]| {
                rest[0].starts_with('#')
                    && (!self.has("#") || rest.iter().any(|it| self.is_prose(it)))
            };
            let searched = if is_any { words.len().min(1) } else { words.len() };
            words.truncate(
                (0..searched).find(|&at| is_comment(&words[at..])).unwrap_or(words.len()),
            );
            let Some(first) = words.first() else { continue };
            let known = words.iter().filter(|word| self.has(word) || is_cell(word)).count();
            let is_wordy = self.is_prose(first)
                || 2 * known <= words.len() && words.iter().any(|it| self.is_prose(it));
            let is_title = rows.is_empty() && (is_named(line.text, name) || !is_any && is_wordy);
            if !is_title
                && !(line.is_ruler() && (is_any || known < words.len()) && !line.is_dashes())
            {
                rows.push((line, words));
            }
        }
        rows
    }

    /// Whether each character is a cell, as in `w..b.`.
    fn are_packed(&self, rows: &[Row], shape: &[Size]) -> bool {
        let mut words = rows.iter().flat_map(|row| &row.1);
        match self {
            Symbols::Any => shape.len() > 1 && rows.iter().all(|row| row.1.len() == 1),
            Symbols::Listed(listed) => {
                listed.iter().all(|symbol| symbol.chars().count() == 1)
                    && words.clone().all(|word| word.chars().count() > 1)
                    && words.any(|word| characters(word).any(|c| self.has(c)))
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
