//! The lines of a grid file, and the ways to cut one into cells.

use super::{Datum, whole_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::pasted::{DASHES, QUOTES};

/// A line that is not a comment or a title, and is not surely a ruler.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// One way to cut lines into cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// Each tab, comma, semicolon or `|` ends a cell, even an empty one.
    Fields,
    /// The same, but a run of tabs or `|` is one separator, and a line may end in a separator.
    Words,
    /// Each character but a separator is a cell.
    Characters,
}

const BARS: [char; 4] = ['|', '│', '┃', '║'];

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';' || BARS.contains(&c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn is_ruler(line: &str) -> bool {
    let is_drawing = |c: char| ('\u{2500}'..='\u{257f}').contains(&c) && !BARS.contains(&c);
    line.chars()
        .all(|c| "-=+:*—".contains(c) || is_drawing(c) || c.is_whitespace() || BARS.contains(&c))
        && (line.contains("--")
            || line.contains("——")
            || line.contains(['=', '+'])
            || line.contains(is_drawing))
}

/// Names of columns, such as `A,B,C` or `c1;c2`.
fn is_header(line: &Line) -> bool {
    let mut names = std::collections::HashSet::new();
    let is_new_name = |word| {
        let name = unquoted(word);
        name.starts_with(char::is_alphabetic) && cell(name).is_none() && names.insert(name)
    };
    line.words().all(is_new_name) && names.len() > 1
}

/// `1 2 NA` is a mistyped row, though it has a word.
pub(super) fn is_title(line: &Line) -> bool {
    let mut letters = line.text.split(|c: char| !c.is_alphabetic());
    if !letters.any(|word| word.chars().count() >= 2 && cell(word).is_none()) {
        return is_header(line);
    }
    let are_cells: Vec<bool> = line.words().map(|word| cell(word).is_some()).collect();
    are_cells.first() != Some(&true)
        || 2 * are_cells.iter().filter(|&&is| is).count() <= are_cells.len()
}

/// What a line is, as far as that shows without its neighbours.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Empty,
    Title,
    Row,
    /// A comment or a ruler.
    Other,
}

pub(super) fn role(whole: &str) -> Role {
    if whole.starts_with(|c| c != ' ')
        && whole.bytes().all(|c| matches!(c, b'0'..=b'9' | b'.' | b' '))
    {
        return Role::Row;
    }
    let text = whole.split('#').next().unwrap_or_default();
    let line = Line { text, span: Span::new(0, 0..0) };
    match () {
        _ if line.is_empty() && text.len() == whole.len() => Role::Empty,
        _ if line.is_empty() || is_ruler(text) => Role::Other,
        _ if is_title(&line) => Role::Title,
        _ => Role::Row,
    }
}

pub(super) fn is_cell(word: &str) -> bool {
    cell(unquoted(word)).is_some()
}

fn unquoted(piece: &str) -> &str {
    let is_quote = |c: char| c == '"' || QUOTES.contains(&c);
    piece.strip_prefix(is_quote).and_then(|piece| piece.strip_suffix(is_quote)).unwrap_or(piece)
}

fn cell(text: &str) -> Option<Datum> {
    match text {
        "" | "." | "_" | "?" | "*" | "-" | "·" => Some(Datum::Blank),
        _ if text.strip_prefix(DASHES) == Some("") => Some(Datum::Blank),
        _ if text.eq_ignore_ascii_case("true") => Some(Datum::Bool(true)),
        _ if text.eq_ignore_ascii_case("false") => Some(Datum::Bool(false)),
        _ => whole_number(text).map(Datum::Integer),
    }
}

impl Line<'_> {
    pub fn is_empty(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() && c != '\t')
    }

    /// A ruler such as `-----`, which is a row of blanks if each character is a cell.
    pub fn is_dashes(&self) -> bool {
        self.text.contains("--") && self.is_doubtful()
    }

    /// Whether it could be a row of blanks, or something to skip.
    pub fn is_doubtful(&self) -> bool {
        self.text.chars().all(|c| is_separator(c) || c == '-' || c == '"' || DASHES.contains(&c))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        words(if self.is_dashes() { "" } else { self.text })
    }

    fn pieces(&self, cut: Cut) -> Vec<&str> {
        if cut == Cut::Characters {
            let characters = self.text.char_indices().filter(|&(_, c)| !is_separator(c));
            return characters.map(|(at, c)| &self.text[at..at + c.len_utf8()]).collect();
        }
        if self.text.bytes().all(|byte| byte.is_ascii() && !b",;|\t\x0b".contains(&byte)) {
            return self.text.split_ascii_whitespace().collect();
        }
        let has = |c: &char| self.text.contains(*c);
        // In `1,000 2,000` or `1,5<tab>2,5` the comma is part of a number, which `cell` refuses.
        let is_in_numbers = self.text.split_whitespace().count() > 1
            && !self.text.contains(BARS)
            && self
                .text
                .split_whitespace()
                .all(|word| !word.starts_with(',') && !word.ends_with(','));
        let hard = [';', ','].into_iter().find(|c| has(c) && (*c == ';' || !is_in_numbers));
        let soft = BARS.into_iter().chain(['\t']).find(has).filter(|_| cut == Cut::Fields);
        let is_gap = |c: char| c.is_whitespace() || BARS.contains(&c);
        let Some(separator) = hard.or(soft) else {
            return self.text.split(is_gap).filter(|piece| !piece.is_empty()).collect();
        };
        let mut text = self.text.trim_matches(|c: char| c.is_whitespace() && c != separator);
        if BARS.contains(&separator) {
            text = text.strip_prefix(BARS).and_then(|text| text.strip_suffix(BARS)).unwrap_or(text);
        } else if cut == Cut::Words {
            text = text.strip_suffix(separator).unwrap_or(text);
        }
        let mut pieces = Vec::new();
        for field in text.split(separator) {
            let before = pieces.len();
            pieces.extend(field.split(is_gap).filter(|piece| !piece.is_empty()));
            if pieces.len() == before {
                pieces.push(&field[..0]);
            }
        }
        pieces
    }

    pub fn cut(&self, cut: Cut) -> Result<Vec<Datum>, Diagnostic> {
        let read = |piece: &str| {
            cell(unquoted(piece)).ok_or_else(|| {
                let start = self.span.start as usize
                    + (piece.as_ptr() as usize - self.text.as_ptr() as usize);
                let span = Span::new(self.span.file, start..start + piece.len());
                let error = Diagnostic::new(
                    span,
                    format!("`{piece}` is neither a whole number nor a blank"),
                );
                error.hint(match piece {
                    _ if piece.matches('"').count() == 1 => {
                        "a quoted cell is one number, with no separator inside"
                    }
                    "O" | "o" => "this is the letter O; a zero is `0`",
                    _ => "a cell is plain digits, or one of `.` `_` `?` `*` `-` for a blank",
                })
            })
        };
        self.pieces(cut).into_iter().map(read).collect()
    }
}
