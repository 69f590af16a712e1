//! One line of a grid or a table, and the ways to cut it into cells.

use super::cells::{self, BARS, is_cell, is_name, is_separator};
use super::datum::Datum;
use crate::language::pasted::DASHES;
use crate::report::{Diagnostic, Span};

/// How many `#` of one line are looked at, since each takes a pass over it.
const MAX_HASHES: usize = 100;

/// Its fields are parts of its text.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
    pub fields: Vec<&'a str>,
    pub separator: Separator,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Separator {
    Csv(u8),
    Bars,
    Spaces,
}

/// One way to cut lines into cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// Each separator ends a cell, even an empty one.
    Fields,
    /// The same, but a run of tabs or `|` is one separator, and a line may end in a separator.
    Words,
    /// Each character but a separator is a cell.
    Characters,
}

/// Every line of a text, the empty ones too. A quoted field may make one of several.
pub(super) fn lines(file: u32, all: &str, separator: Separator) -> impl Iterator<Item = Line<'_>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true);
    let mut records = match separator {
        Separator::Csv(byte) => Some(reader.delimiter(byte).from_reader(all.as_bytes())),
        _ => None,
    };
    let (mut start, mut record) = (0, csv::StringRecord::new());
    std::iter::from_fn(move || {
        let mut text = all.get(start..)?.lines().next()?;
        // The CSV reader passes over empty lines by itself.
        let fields = if let Some(records) = records.as_mut().filter(|_| !text.is_empty()) {
            records.read_record(&mut record).ok()?;
            text = all.get(start..records.position().byte() as usize)?.trim_end_matches('\n');
            locate(&record, text)
        } else if separator == Separator::Bars {
            let inner = text.trim().strip_prefix(BARS).and_then(|rest| rest.strip_suffix(BARS));
            inner.unwrap_or(text).split(BARS).map(str::trim).collect()
        } else {
            text.split_ascii_whitespace().collect()
        };
        let span = Span::new(file, start..start + text.trim_end().len());
        start += text.len() + 1;
        Some(Line { text, span, fields, separator })
    })
}

/// The fields of a record as they stand in its text, so that a message can point at them.
fn locate<'a>(record: &csv::StringRecord, mut rest: &'a str) -> Vec<&'a str> {
    let mut next = |field: &str| {
        let (quote, length) = if rest.starts_with('"') {
            (1, field.len() + field.matches('"').count())
        } else {
            (0, field.len())
        };
        // A field whose quotes are not closed at its end is taken whole, and is no cell.
        let is_closed = quote == 0 || rest.as_bytes().get(1 + length) == Some(&b'"');
        let text = rest.get(quote..quote + length).filter(|_| is_closed).unwrap_or(rest);
        rest = rest.get(2 * quote + length + 1..).unwrap_or(&rest[rest.len()..]);
        text.trim()
    };
    record.iter().map(&mut next).collect()
}

impl<'a> Line<'a> {
    /// A line that is looked at by itself.
    pub fn alone(text: &'a str) -> Line<'a> {
        let span = Span::new(0, 0..0);
        Line { text, span, fields: Vec::new(), separator: Separator::Spaces }
    }

    /// Where a part of its text starts in it.
    pub fn offset(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.text.as_ptr() as usize
    }

    pub fn span_of(&self, part: &str) -> Span {
        let start = self.span.start as usize + self.offset(part);
        Span::new(self.span.file, start..start + part.len())
    }

    /// Drops all from the byte `end` on.
    pub fn truncate(&mut self, end: usize) {
        let kept = self.fields.iter().filter(|field| self.offset(field) <= end);
        let kept = kept.map(|field| field[..field.len().min(end - self.offset(field))].trim_end());
        self.fields = kept.collect();
        self.text = &self.text[..end];
        self.span.end = self.span.start + self.text.trim_end().len() as u32;
        // What stood after a closing bar, or after a space, was no field.
        if !matches!(self.separator, Separator::Csv(_)) {
            self.fields.pop_if(|field| field.is_empty());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() && c != '\t')
    }

    /// Whether more than spaces set its fields apart.
    pub fn has_separators(&self) -> bool {
        self.separator != Separator::Spaces && self.fields.len() > 1
    }

    pub fn is_ruler(&self) -> bool {
        let is_drawing = |c: char| ('\u{2500}'..='\u{257f}').contains(&c) && !BARS.contains(&c);
        let is_part = |c| "-=+:*—".contains(c) || is_drawing(c) || BARS.contains(&c);
        self.text.chars().all(|c| is_part(c) || c.is_whitespace())
            && (self.text.contains("--")
                || self.text.contains("——")
                || self.text.contains(['=', '+'])
                || self.text.contains(is_drawing))
    }

    /// A ruler such as `-----`, which is a row of blanks if each character is a cell.
    pub fn is_dashes(&self) -> bool {
        self.text.contains("--") && self.is_doubtful()
    }

    /// Whether it could be a row of blanks, or something to skip.
    pub fn is_doubtful(&self) -> bool {
        self.text.chars().all(|c| is_separator(c) || c == '-' || c == '"' || DASHES.contains(&c))
    }

    /// Whether it has a word and is not mostly cells, as `1 2 NA` is, or is names such as `A,B,C`.
    pub fn is_wordy(&self) -> bool {
        let mut letters = self.text.split(|c: char| !c.is_alphabetic());
        if !letters.any(|word| word.chars().count() >= 2 && !is_cell(word)) {
            let mut names = std::collections::HashSet::new();
            return self.words().all(|word| is_name(word) && names.insert(word)) && names.len() > 1;
        }
        let cells = self.words().filter(|word| is_cell(word)).count();
        !self.words().next().is_some_and(is_cell) || 2 * cells <= self.words().count()
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        cells::words(if self.is_dashes() { "" } else { self.text })
    }

    pub fn pieces(&self, cut: Cut) -> Vec<&'a str> {
        if cut == Cut::Characters {
            let characters = self.text.char_indices().filter(|&(_, c)| !is_separator(c));
            return characters.map(|(at, c)| &self.text[at..at + c.len_utf8()]).collect();
        }
        let is_soft = matches!(self.separator, Separator::Bars | Separator::Csv(b'\t'));
        let mut pieces = Vec::with_capacity(self.fields.len());
        for (place, field) in (1..).zip(&self.fields) {
            let before = pieces.len();
            let parts = field.split(|c: char| c.is_whitespace() || BARS.contains(&c));
            pieces.extend(parts.filter(|part| !part.is_empty()));
            let is_spare = cut == Cut::Words && (is_soft || place == self.fields.len());
            if pieces.len() == before && self.has_separators() && !is_spare {
                pieces.push(&field[..0]);
            }
        }
        pieces
    }

    pub fn cut(&self, cut: Cut) -> Result<Vec<Datum>, Diagnostic> {
        self.cells(cut, false)
    }

    /// `is_placed` is whether plain integers are to come with their places, as all other cells do.
    pub fn cells(&self, cut: Cut, is_placed: bool) -> Result<Vec<Datum>, Diagnostic> {
        let read = |word: &str| match (word.parse::<i64>(), is_placed) {
            (Ok(number), false) => Ok(Datum::Integer(number.into())),
            _ => match cells::cell(word) {
                Some(cell) => Ok(Datum::Placed(self.span_of(word), cell.into())),
                None => Err(cells::not_a_cell(word, self.span_of(word))),
            },
        };
        self.pieces(cut).into_iter().map(read).collect()
    }
}

/// The first `#` that is not part of a field, as those of `Shift #1` and `Ann,#2` are.
pub(super) fn comment_start(text: &str, has_separators: bool) -> Option<usize> {
    let is_comment = |&at: &usize| {
        let (before, is_spaced) = (&text[..at], text[at + 1..].starts_with(' '));
        if before.trim().is_empty() {
            return true;
        } else if !has_separators {
            return is_spaced || !before.split_whitespace().next_back().is_some_and(is_name);
        }
        let field = before.rsplit([',', ';', '\t', '|']).next().unwrap_or_default();
        let is_quoted = before.matches('"').count() % 2 == 1;
        let is_row = field.split_whitespace().count() > 1;
        !is_quoted && !field.contains(char::is_alphabetic) && (is_spaced || is_row)
    };
    text.match_indices('#').map(|(at, _)| at).take(MAX_HASHES).find(is_comment)
}

/// The same line without its comment, where its separator is not yet known.
pub(super) fn uncommented(text: &str) -> &str {
    if !text.contains('#') {
        return text;
    }
    &text[..comment_start(text, text.contains([',', ';', '\t'])).unwrap_or(text.len())]
}
