//! Splits a file of many puzzles into the text of each, without holding more than one.
//!
//! A puzzle is one long field or line, or rows that end at a title or an empty line. If the number
//! of rows is known, empty lines may also stand between the bands of one grid.

use std::collections::VecDeque;

use super::cells::{is_cell, is_separator, words};
use super::datum::{Datum, Size, Wanted};
use super::grid::{one_digit_a_cell, read_grid};
use super::letters;
use super::line::{Line, uncommented};
use super::skipping::Sections;

/// With no shape to go by, a word that is at least this long is a whole puzzle.
const LONG_WORD: usize = 16;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub(crate) struct Entry {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    pub text: String,
}

impl Entry {
    /// The cells, row by row, or `None` if they do not fit the shape.
    pub fn cells(&self, shape: &[usize]) -> Option<Vec<Datum>> {
        let sizes: Vec<Size> = shape.iter().map(|&length| Size::Known(length)).collect();
        one_digit_a_cell(&self.text, &sizes).or_else(|| {
            Some(
                read_grid(0, &self.text, &Wanted { shape: &sizes, ..Wanted::default() })
                    .ok()?
                    .cells(),
            )
        })
    }
}

pub(crate) struct Entries<L> {
    lines: std::iter::Enumerate<L>,
    /// The rows and the width of a puzzle, if they are known.
    size: Option<(usize, usize)>,
    ready: VecDeque<Entry>,
    sections: Sections,
    /// The puzzle being read, its rows so far, and those of its last band and its longest one.
    current: Option<Entry>,
    rows: usize,
    bands: [usize; 2],
}

impl<L: Iterator<Item = Result<String, String>>> Entries<L> {
    pub fn new(lines: L, shape: Option<&[usize]>) -> Self {
        let size = shape
            .and_then(<[_]>::split_last)
            .map(|(&width, outer)| (outer.iter().product(), width));
        Entries {
            lines: lines.enumerate(),
            size,
            ready: VecDeque::new(),
            sections: Sections::default(),
            current: None,
            rows: 0,
            bands: [0; 2],
        }
    }

    /// The part of the line that is a whole puzzle, if any, without an id, a rating or a solution.
    /// It need not be a sound one, so that its mistake is reported.
    fn puzzle_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        // Anything nearer to a puzzle than to a row in length counts.
        let least = self.size.map_or(LONG_WORD, |(rows, width)| (rows + 1) * width / 2 + 1);
        let (rows, width) = self.size.unwrap_or_default();
        if rows > 1 && line.len() < least {
            return None;
        } else if rows == 1 {
            return (!Line::alone(line).is_wordy()).then_some(line);
        }
        let count = words(line).count();
        if count == width && count > 2 && words(line).all(is_cell) {
            return None;
        }
        let is_long = |field: &&str| match letters::symbols(field) {
            Some((side, symbols)) if field.contains(char::is_alphabetic) => symbols.len() > side,
            _ => field.chars().count() >= least && is_mostly_cells(field),
        };
        let fields = line.split(|c| is_separator(c) || c == ':' || c == '"');
        let mut long = Vec::from_iter(fields.filter(is_long));
        if count == width && words(line).all(|word| word.parse::<u64>().is_ok()) {
            long.retain(|field| field.starts_with('0') || field.len() > 9);
        }
        let fits = |field: &&str| match self.size {
            Some(_) => field.chars().count() == rows * width,
            None => field.len().isqrt().pow(2) == field.len(),
        };
        if long.iter().any(fits) {
            long.retain(fits);
        }
        // A solution has no blanks, though one in hex has zeros.
        for blanks in ["._-*?", "0"] {
            let has_blanks = |field: &&str| field.contains(|c| blanks.contains(c));
            if long.iter().any(has_blanks) {
                long.retain(has_blanks);
            }
        }
        match long[..] {
            [only] if self.size.is_some() || count == 1 || fits(&only) => Some(only),
            [first, ..] if long.iter().all(|field| *field == first) && self.size.is_some() => {
                Some(first)
            }
            [_, _, ..] => Some(line),
            _ => self.size.and_then(|_| spread_puzzle(line, least, rows * width, width)),
        }
    }

    fn end_puzzle(&mut self) {
        // A spreadsheet's empty rows are a puzzle only if they make a whole grid of blanks.
        let gaps = self.size.map_or(usize::MAX, |(rows, width)| rows * width.saturating_sub(1));
        let is_puzzle = |entry: &Entry| {
            words(&entry.text).next().is_some() || entry.text.matches(SEPARATORS).count() >= gaps
        };
        self.ready.extend(self.current.take().filter(is_puzzle));
        (self.rows, self.bands) = (0, [0; 2]);
    }

    fn read(&mut self, line: usize, text: &str) {
        if self.sections.skips(text) {
            return self.end_puzzle();
        }
        let content = uncommented(text);
        let role = role(text, content);
        if let LineRole::Row | LineRole::Title = role
            && let Some(puzzle) = self.puzzle_in(content)
        {
            // Messages keep their columns. A `#` is checked if it touches the puzzle.
            let start = Line::alone(text).offset(puzzle);
            let is_touched = start + puzzle.len() == content.len();
            let kept = if is_touched { &text[start..] } else { puzzle };
            let text = " ".repeat(text[..start].chars().count()) + kept;
            self.end_puzzle();
            return self.ready.push_back(Entry { line, text });
        }
        let [last, longest] = &mut self.bands;
        match role {
            LineRole::Row => {
                self.current.get_or_insert(Entry { line, text: String::with_capacity(256) });
                (self.rows, *last, *longest) =
                    (self.rows + 1, *last + 1, (*last + 1).max(*longest));
            }
            LineRole::Empty
                if self
                    .size
                    .is_some_and(|(rows, _)| 2 * rows.saturating_sub(self.rows) > *longest) =>
            {
                *last = 0
            }
            LineRole::Empty | LineRole::Title => self.end_puzzle(),
            LineRole::Other => {}
        }
        self.current.iter_mut().for_each(|entry| entry.text.extend([text, "\n"]));
    }
}

fn is_mostly_cells(text: &str) -> bool {
    2 * text.chars().filter(|c| c.is_alphabetic()).count() < text.chars().count()
}

/// A puzzle on one line with separators in it, without any words before and after.
fn spread_puzzle(line: &str, least: usize, cells: usize, width: usize) -> Option<&str> {
    let mut plain = words(line).filter(|word| !word.contains(char::is_alphabetic));
    let first = plain.next()?;
    let [start, last] = [first, plain.last().unwrap_or(first)];
    let [start, end] = [start, &last[last.len()..]].map(|part| Line::alone(line).offset(part));
    let is_bare = |text: &str| words(text).next().is_none();
    let start = if is_bare(&line[..start]) { 0 } else { start };
    let part = if is_bare(&line[end..]) { &line[start..] } else { &line[start..end] };
    let (count, length) =
        (words(part).count(), words(part).map(|it| it.chars().count()).sum::<usize>());
    let fields = count.max(part.matches(SEPARATORS).count() + 1);
    let is_letters = letters::symbols(line).is_some_and(|(side, symbols)| symbols.len() > side);
    // In `Puzzle 12 of 1000` the digits are not cells.
    let is_packed = length == cells && count != width && (part == line || cells >= LONG_WORD);
    let is_plain = is_mostly_cells(part) && (fields >= least || is_packed);
    is_letters.then_some(line).or(is_plain.then_some(part))
}

/// What a line is, as far as that shows without its neighbours.
#[derive(Clone, Copy)]
enum LineRole {
    Empty,
    Title,
    Row,
    /// A comment or a ruler.
    Other,
}

/// `content` is what comes before any comment.
fn role(whole: &str, content: &str) -> LineRole {
    let line = Line::alone(content);
    let is_plain = whole.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b' '));
    // `1 2 . easy one` and `.xx.` are rows, whose mistakes must be reported.
    let is_like_row = || {
        let cells = line.words().filter(|word| is_cell(word)).count();
        content.starts_with(['.', '_']) || cells > 2 && line.words().take(2).all(is_cell)
    };
    match () {
        _ if line.is_empty() && content.len() == whole.len() => LineRole::Empty,
        _ if is_plain => LineRole::Row,
        _ if line.is_empty() || line.is_ruler() => LineRole::Other,
        _ if line.is_wordy() && letters::symbols(content).is_none() && !is_like_row() => {
            LineRole::Title
        }
        _ => LineRole::Row,
    }
}

impl<L: Iterator<Item = Result<String, String>>> Iterator for Entries<L> {
    type Item = Result<Entry, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some((at, Ok(text))) => self.read(at + 1, &text),
                Some((_, Err(error))) => return Some(Err(error)),
                None if self.current.is_none() => return None,
                None => self.end_puzzle(),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
