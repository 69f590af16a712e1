//! Splits a file of many puzzles into the text of each, without holding more than one.
//!
//! A puzzle is one long line, or rows that end at a title or an empty line. If the number of rows
//! is known, empty lines may also stand between the bands of one grid.

use std::collections::VecDeque;

use super::cells::{Role, role, words};
use super::{Datum, Size, read_grid};

/// With no shape to go by, a line of one word that is at least this long is a whole puzzle.
const LONG_WORD: usize = 16;

pub(crate) struct Entry {
    /// The line of the file on which it starts, from 1.
    pub line: usize,
    pub text: String,
}

impl Entry {
    /// The cells, row by row, or `None` if they do not fit the shape.
    pub fn cells(&self, shape: &[usize]) -> Option<Vec<Datum>> {
        self.plain_cells(shape).or_else(|| self.any_cells(shape))
    }

    fn any_cells(&self, shape: &[usize]) -> Option<Vec<Datum>> {
        let sizes: Vec<Size> = shape.iter().map(|&length| Size::Known(length)).collect();
        read_grid(0, &self.text, &sizes).ok().map(Datum::into_cells)
    }

    /// The short way, for the two layouts of large collections: `53..7....` on one line, and rows
    /// such as `5 3 . .`.
    fn plain_cells(&self, shape: &[usize]) -> Option<Vec<Datum>> {
        let (&[rows @ (2..), width @ (2..)], text) = (shape, self.text.trim_end_matches('\n'))
        else {
            return None;
        };
        let stride =
            [1, 2].into_iter().find(|stride| text.len() == stride * (rows * width - 1) + 1)?;
        let mut cells = Vec::with_capacity(rows * width);
        for (at, piece) in text.as_bytes().chunks(stride).enumerate() {
            let gap = if (at + 1) % width == 0 { b'\n' } else { b' ' };
            cells.push(match piece[0] {
                _ if piece.get(1).is_some_and(|&next| next != gap) => return None,
                b'.' => Datum::Blank,
                digit @ b'0'..=b'9' => Datum::Integer((digit - b'0').into()),
                _ => return None,
            });
        }
        Some(cells)
    }
}

pub(crate) struct Batch<L> {
    lines: std::iter::Enumerate<L>,
    /// The rows and the width of a puzzle, if they are known.
    size: Option<(usize, usize)>,
    ready: VecDeque<Entry>,
    /// The puzzle being read, its rows so far, and those of its last band and its longest one.
    current: Option<Entry>,
    rows: usize,
    bands: [usize; 2],
}

impl<L: Iterator<Item = Result<String, String>>> Batch<L> {
    pub fn new(lines: L, shape: Option<&[usize]>) -> Self {
        let size = shape
            .and_then(<[_]>::split_last)
            .map(|(&width, outer)| (outer.iter().product(), width));
        Batch {
            lines: lines.enumerate(),
            size,
            ready: VecDeque::new(),
            current: None,
            rows: 0,
            bands: [0; 2],
        }
    }

    fn is_whole_puzzle(&self, line: &str) -> bool {
        if self
            .size
            .is_some_and(|(rows, width)| rows > 1 && 2 * line.len() + 2 <= (rows + 1) * width)
        {
            return false;
        }
        let words: Vec<&str> = words(line).collect();
        let characters = || words.iter().flat_map(|word| word.chars());
        let (length, letters) =
            (characters().count(), characters().filter(|c| c.is_alphabetic()).count());
        let fields = words.len().max(line.matches([',', ';', '\t']).count() + 1);
        2 * letters < length.max(fields)
            && match self.size {
                Some((rows, width)) => {
                    let cells = if words.len() == 1 { length.max(fields) } else { fields };
                    rows == 1
                        || 2 * cells > (rows + 1) * width
                        || (length == rows * width && words.len() != width)
                }
                None => words.len() == 1 && length >= LONG_WORD,
            }
    }

    fn end_puzzle(&mut self) {
        self.ready.extend(self.current.take());
        (self.rows, self.bands) = (0, [0; 2]);
    }

    fn read(&mut self, line: usize, text: &str) {
        let content = text.split('#').next().unwrap_or_default();
        let role = role(text);
        if matches!(role, Role::Row | Role::Title) && self.is_whole_puzzle(content) {
            self.end_puzzle();
            return self.ready.push_back(Entry { line, text: text.into() });
        }
        let [last, longest] = &mut self.bands;
        match role {
            Role::Row => {
                self.current.get_or_insert(Entry { line, text: String::with_capacity(256) });
                (self.rows, *last, *longest) =
                    (self.rows + 1, *last + 1, (*last + 1).max(*longest));
            }
            Role::Empty
                if self
                    .size
                    .is_some_and(|(rows, _)| 2 * rows.saturating_sub(self.rows) > *longest) =>
            {
                *last = 0
            }
            Role::Empty | Role::Title => self.end_puzzle(),
            Role::Other => {}
        }
        self.current.iter_mut().for_each(|entry| entry.text.extend([text, "\n"]));
    }
}

impl<L: Iterator<Item = Result<String, String>>> Iterator for Batch<L> {
    type Item = Result<Entry, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some((at, Ok(text))) => self.read(at + 1, &text),
                Some((_, Err(error))) => return Some(Err(error)),
                None => return self.current.take().map(Ok),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

#[test]
fn the_short_way_reads_what_the_long_way_does() {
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
        let entry = Entry { line: 1, text: String::from_utf8(text).unwrap() };
        if let Some(cells) = entry.plain_cells(&shape) {
            assert_eq!(Some(cells), entry.any_cells(&shape), "{shape:?} {:?}", entry.text);
            read += 1;
        }
    }
    assert!(read > 500);
}
