//! Which lines of a grid file are not rows. A line is skipped only when it cannot be one.

use indexmap::IndexMap;

use super::cells::{self, BARS, is_cell, is_like_cell, is_name, words};
use super::line::{Cut, Line, Separator, lines, uncommented};
use crate::report::{Diagnostic, error};

/// What follows the `#` where a spreadsheet's formula has failed.
const FAILURES: [&str; 7] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"];

/// The lines of a file, without its comments and its sure rulers.
pub(super) struct Parts<'a> {
    /// The wordy lines above the rows, and any empty ones among them.
    pub titles: Vec<Line<'a>>,
    pub rows: Vec<Line<'a>>,
}

/// `has_height` is whether the parameter's shape would show that a row is missing.
pub(super) fn split<'a>(
    file: u32,
    text: &'a str,
    name: &str,
    has_height: bool,
) -> Result<Parts<'a>, Diagnostic> {
    let all: Vec<Line> = lines(file, text, separator(text)).collect();
    if !has_height {
        refuse_lone_hashes(&all)?;
    }
    let (mut titles, mut rows) = (Vec::new(), Vec::<Line>::new());
    let (mut has_begun, mut sections) = (false, Sections::default());
    for mut line in all {
        if sections.skips(line.text) {
            continue;
        }
        let is_comment = strip_comment(&mut line, has_height)? && line.text.trim().is_empty();
        if line.is_wordy() && has_begun {
            let note = "a title must stand above the grid, and a file holds one grid";
            line.cut(Cut::Words).map_err(|error| error.note(note))?;
        } else if line.is_wordy() || !has_begun && is_name(name) && line.text.trim() == name {
            titles.append(&mut rows);
            titles.push(line);
        } else if line.is_dashes() || !(line.is_ruler() || is_comment) {
            has_begun |= line.words().next().is_some();
            rows.push(line);
        }
    }
    Ok(Parts { titles, rows })
}

/// The one that most lines use, where a line with letters counts only if all have them.
pub(super) fn separator(text: &str) -> Separator {
    let mut votes: [IndexMap<Option<Separator>, usize>; 2] = Default::default();
    for line in text.lines().map(uncommented).map(Line::alone) {
        if !line.is_empty() && !line.is_ruler() {
            let has_letters = line.text.contains(char::is_alphabetic);
            let vote = separator_of(line.text, has_letters);
            *votes[usize::from(has_letters)].entry(vote).or_default() += 1;
        }
    }
    let votes = votes.into_iter().find(|votes| !votes.is_empty()).unwrap_or_default();
    let used = votes.into_iter().filter_map(|(separator, count)| Some((separator?, count)));
    used.max_by_key(|vote| vote.1).map_or(Separator::Spaces, |vote| vote.0)
}

fn separator_of(line: &str, has_letters: bool) -> Option<Separator> {
    // In `1,000 2,000` or `1,5<tab>2,5` the comma is part of a number.
    let is_in_numbers = || {
        let is_inside = |word: &str| !word.starts_with(',') && !word.ends_with(',');
        line.split_whitespace().count() > 1 && line.split_whitespace().all(is_inside)
    };
    match () {
        _ if line.contains(';') => Some(Separator::Csv(b';')),
        _ if line.contains(',') && (has_letters || line.contains(BARS) || !is_in_numbers()) => {
            Some(Separator::Csv(b','))
        }
        _ if line.contains(BARS) => Some(Separator::Bars),
        _ => line.contains('\t').then_some(Separator::Csv(b'\t')),
    }
}

/// In an `.sdk` file, the sections after `[Puzzle]` hold a player's progress.
#[derive(Default)]
pub(super) struct Sections {
    is_in_puzzle: Option<bool>,
}

impl Sections {
    /// It must see every line, in order.
    pub fn skips(&mut self, line: &str) -> bool {
        let name = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match name.map(str::to_lowercase) {
            Some(name) if name == "puzzle" => self.is_in_puzzle = Some(true),
            Some(name) if self.is_in_puzzle.is_some() => {
                self.is_in_puzzle = Some(name.starts_with("puzzle"));
            }
            _ => {}
        }
        self.is_in_puzzle == Some(false)
    }
}

/// Says whether there was one. A `#` that looks like a wall, as in `1.#`, or like what a
/// spreadsheet shows in place of a number, is refused.
pub(super) fn strip_comment(line: &mut Line, has_height: bool) -> Result<bool, Diagnostic> {
    let Some((before, after)) = line.text.trim_end().split_once('#') else { return Ok(false) };
    let is_hashes = |word: &str| word.bytes().all(|byte| byte == b'#');
    let (follows_cells, rest) = (words(before).next().is_some(), after.trim_start_matches('#'));
    let is_all_cells = words(after).all(|word| is_hashes(word) || is_cell(word));
    let is_packed = after.chars().all(|c| c.is_ascii_digit() || "#._".contains(c))
        && (before.ends_with(|c| !cells::is_separator(c)) || after.contains(['.', '_']));
    let is_spaced = follows_cells && words(after).all(is_hashes)
        || words(after).any(|word| word == "." || word == "_");
    let is_field = line.has_separators()
        && line.fields.iter().any(|field| field.len() > 1 && is_hashes(field))
        && (follows_cells || words(rest).next().is_some());
    let has_failed = FAILURES.iter().any(|word| after.starts_with(word));
    if is_packed || has_failed || is_all_cells && (is_field || is_spaced && !has_height) {
        return Err(hash_as_cell(line, before.len()));
    }
    line.truncate(before.len());
    Ok(true)
}

fn hash_as_cell(line: &Line, at: usize) -> Diagnostic {
    let span = line.span_of(&line.text[at..at + 1]);
    error!(span, "this `#` starts a comment, but looks like a cell")
        .hint("write a number or `.` for a cell; start a comment with a word")
}

/// `###` beside one-word rows, and beside no other comment, is a number or a row of walls.
fn refuse_lone_hashes(lines: &[Line]) -> Result<(), Diagnostic> {
    for (at, line) in lines.iter().enumerate() {
        let others = || lines[at.saturating_sub(1)..].iter().take(2 + usize::from(at > 0));
        if line.text.starts_with("###")
            && line.text.trim_end().bytes().all(|byte| byte == b'#')
            && others().filter(|other| other.text.contains('#')).count() == 1
            && others().filter(|other| other.words().count() == 1 && !other.is_wordy()).count() > 1
        {
            return Err(hash_as_cell(line, 0));
        }
    }
    Ok(())
}

impl Parts<'_> {
    /// Whether the line above the rows has a name for each field of the first.
    pub fn has_header(&self) -> bool {
        let (Some(title), Some(row)) = (self.titles.last(), self.rows.first()) else {
            return false;
        };
        let names =
            if title.has_separators() { title.fields.clone() } else { title.words().collect() };
        names.len() == row.words().count() && names.iter().all(|name| is_name(name))
    }

    /// Refuses a title that could be a row with a mistake in it. A line that is just the
    /// parameter's name is a header for certain.
    pub fn check_titles(&self, name: &str, is_packed: bool) -> Result<(), Diagnostic> {
        let Some(row) = self.rows.iter().find(|row| !row.is_doubtful()) else { return Ok(()) };
        let width = row.pieces(Cut::Fields).len();
        let is_header = |line: &Line| {
            !is_packed && line.fields.len() == width && line.fields.iter().all(|it| is_name(it))
        };
        for (at, title) in self.titles.iter().enumerate().filter(|(_, title)| title.is_wordy()) {
            let is_under_header = at > 0
                && is_header(&self.titles[at - 1])
                && (width == 1 || title.fields.len() == width);
            if !crate::language::data::datum::is_named(title.text, name)
                && (is_under_header || could_be_row(title, row, is_packed))
            {
                let cut = if is_packed && !is_like_cell(title.text) {
                    Cut::Characters
                } else {
                    Cut::Words
                };
                title
                    .cut(cut)
                    .map_err(|error| error.hint("if this is a title, put `#` before it"))?;
            }
        }
        Ok(())
    }

    /// Refuses a header with an empty corner, as an export with row labels has. Labels that are
    /// numbers must count up, both across and down.
    pub fn check_corner(&self) -> Result<(), Diagnostic> {
        let rows = Vec::from_iter(self.rows.iter().filter(|row| !row.is_doubtful()));
        let counts_up = |labels: &[&str]| {
            let from = |first| (first..).zip(labels).all(|(k, it)| it.parse::<usize>() == Ok(k));
            labels.len() > 1 && (from(0) || from(1))
        };
        let has_corner = |line: &Line, below: &[&Line]| {
            let ["", labels @ ..] = &line.fields[..] else { return false };
            let down = || Vec::from_iter(below.iter().flat_map(|row| row.fields.first().copied()));
            matches!(line.separator, Separator::Csv(_))
                && !labels.contains(&"")
                && below.first().is_some_and(|row| row.fields.len() == line.fields.len())
                && (line.is_wordy() || counts_up(labels) && counts_up(&down()))
        };
        let title = self.titles.last().filter(|title| has_corner(title, &rows));
        let first = rows.first().copied().filter(|first| has_corner(first, &rows[1..]));
        title.or(first).map_or(Ok(()), |line| {
            let message = "this looks like a header, with row labels under its empty first cell";
            Err(Diagnostic::new(line.span, message)
                .hint("delete the header and the labels, or write `.` for a blank first cell"))
        })
    }
}

/// Whether a wordy line is laid out as `row` is, or says little besides numbers.
fn could_be_row(title: &Line, row: &Line, is_packed: bool) -> bool {
    let (cells, others): (Vec<&str>, Vec<&str>) = title.words().partition(|word| is_cell(word));
    let is_number = |word: &&str| !word.is_empty() && (is_cell(word) || is_like_cell(word));
    if cells.len() > 2 * others.len() || others.iter().all(is_number) {
        true
    } else if is_packed {
        let lengths = |line: &Line| Vec::from_iter(line.words().map(|word| word.chars().count()));
        let characters = title.pieces(Cut::Characters);
        lengths(title) == lengths(row)
            && (characters.iter().any(|c| is_cell(c))
                || characters.iter().all(|c| *c == characters[0]))
    } else if row.has_separators() {
        let numbers = title.fields.iter().filter(|field| is_cell(field) && !field.is_empty());
        title.fields.len() == row.fields.len() && numbers.count() > 0
    } else {
        let names = indexmap::IndexSet::<&&str>::from_iter(others.iter().filter(|it| is_name(it)));
        let (count, width) = (cells.len() + others.len(), row.words().count());
        // `My puzzle 7` is a sentence, and `about 12 40` is a row with a word beside it.
        count == width && 2 * names.len() <= count && !cells.is_empty()
            || cells.len() == width && others.len() == 1
    }
}
