//! The brackets and statements of a text that may have mistakes, and all its syntax errors.
//!
//! Both come from mending the text where the parser stops, and starting again. So each error is the
//! one that the compiler would give, once those before it were put right.

use std::ops::Range;

use super::grammar::Rule;
use super::layout::{Layout, Open};
use super::parser::parse_laid_out;
use super::statement::TreeBuilder;
use crate::report::{Diagnostic, Stop, limits};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// A word, a number, or one character of an operator.
    Token,
    Brackets,
    /// A string. Inside it are its `{…}` parts.
    Text,
    Block,
    Statement,
}

pub(crate) struct Piece {
    pub form: Form,
    pub range: Range<usize>,
    /// Whether its range ends with a closing bracket or quote.
    pub is_closed: bool,
    pub inside: Vec<Piece>,
}

pub(crate) struct Outline {
    /// A block of all the statements.
    pub root: Piece,
    laid_out: String,
    errors: Vec<Diagnostic>,
    /// Whether it reaches the end of the text. It does not if there are too many errors.
    is_whole: bool,
}

/// The bracket that opens at `opener` is taken to end at `at`.
struct Cut {
    opener: usize,
    at: usize,
}

impl Piece {
    fn new(form: Form, range: Range<usize>) -> Piece {
        Piece { form, range, is_closed: false, inside: Vec::new() }
    }

    /// The pieces within it that a cursor is in or at the end of, outermost first.
    pub fn path_to(&self, at: usize) -> impl Iterator<Item = &Piece> {
        std::iter::successors(Some(self), move |piece| {
            let before = &piece.inside[..piece.inside.partition_point(|it| it.range.start < at)];
            before.last().filter(|it| at + usize::from(it.is_closed) <= it.range.end)
        })
    }

    /// The innermost statement that has this byte, or ends just before it.
    fn statement_at(&self, at: usize) -> Option<&Piece> {
        let before = &self.inside[..self.inside.partition_point(|it| it.range.start <= at)];
        let inner = before.last().filter(|it| at <= it.range.end);
        inner.and_then(|it| it.statement_at(at)).or((self.form == Form::Statement).then_some(self))
    }
}

/// The pieces that are still open, outermost first.
struct Builder(Vec<Piece>);

impl Builder {
    fn top(&mut self) -> &mut Piece {
        self.0.last_mut().expect("the root stays")
    }

    fn add(&mut self, piece: Piece) {
        self.top().range.end = self.top().range.end.max(piece.range.end);
        self.top().inside.push(piece);
    }

    fn end_statement(&mut self) {
        if let Some(statement) = self.0.pop_if(|piece| piece.form == Form::Statement) {
            self.add(statement);
        }
    }

    fn close(&mut self, end: usize, is_closed: bool) {
        self.end_statement();
        let piece = self.0.pop().expect("the layout had it open");
        self.add(Piece { range: piece.range.start..end, is_closed, ..piece });
    }

    /// Follows the layout pass to the end of the text, or its first error.
    fn follow(
        &mut self,
        layout: &mut Layout<'_>,
        text: &str,
        cuts: &[Cut],
    ) -> Result<(), Diagnostic> {
        let (mut at, mut is_after_label, mut cuts) = (0, false, cuts.iter().peekable());
        loop {
            while let Some(cut) = cuts.next_if(|cut| cut.at <= at) {
                while layout.open.last().is_some_and(|open| open.1 >= cut.opener) {
                    layout.close();
                    self.close(at, false);
                }
            }
            if at == text.len() {
                return layout.check_closed();
            }
            let depth = layout.open.len();
            let range = at..at + layout.step(at)?;
            let (is_token, token) = (layout.token == range, &text[range.clone()]);
            at = range.end;
            if layout.open.len() < depth {
                self.close(at, true);
                is_after_label = false;
                continue;
            } else if is_token && token == ";" && self.top().form != Form::Brackets {
                self.end_statement();
                is_after_label = false;
                continue;
            } else if is_token && layout.start == range.start && !is_after_label {
                self.end_statement();
                self.0.push(Piece::new(Form::Statement, range.clone()));
            }
            is_after_label = if is_token { token == ":" } else { is_after_label };
            match layout.open.get(depth) {
                Some((Open::Bracket(_), _)) => self.0.push(Piece::new(Form::Brackets, range)),
                Some((Open::Block, _)) => self.0.push(Piece::new(Form::Block, range)),
                Some((Open::Quote, _)) => self.0.push(Piece::new(Form::Text, range)),
                None if is_token => self.add(Piece::new(Form::Token, range)),
                None => {}
            }
        }
    }
}

/// Where a bracket that is never closed was probably meant to end: before the next line that is
/// indented no further than its own.
fn likely_end(text: &str, (open, opener): (Open, usize)) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let own = indentation(&text[text[..opener].rfind('\n').map_or(0, |end| end + 1)..]);
    let goes_on: &[char] = if open == Open::Block { &['#', '}'] } else { &['#', ')', ']'] };
    let mut lines = text[opener..].split('\n');
    let mut end = opener + lines.next().unwrap_or_default().len();
    for line in lines.take_while(|line| {
        let code = line.trim_start();
        open != Open::Quote
            && (code.is_empty() || indentation(line) > own || code.starts_with(goes_on))
    }) {
        end += 1 + line.len();
    }
    end
}

/// How often a text may be read again.
fn patience(text: &str) -> usize {
    (limits::MENDED_BYTES / text.len().max(1)).clamp(1, limits::ERRORS)
}

fn fill(text: &mut String, range: Range<usize>, with: &str) {
    text.replace_range(range.clone(), &with.repeat(range.len()));
}

impl Outline {
    pub fn new(text: &str) -> Outline {
        let (mut text, mut cuts, mut errors) = (text.to_string(), Vec::new(), Vec::new());
        loop {
            let mut layout = Layout::new(0, &text);
            let mut builder = Builder(vec![Piece::new(Form::Block, 0..text.len())]);
            let error = builder.follow(&mut layout, &text, &cuts).err();
            errors.extend(error.clone());
            let place = error.as_ref().map(Diagnostic::range).unwrap_or_default();
            if place.is_empty() || errors.len() >= patience(&text) {
                while builder.0[1..].iter().any(|piece| piece.form != Form::Statement) {
                    builder.close(text.len(), false);
                }
                builder.end_statement();
                let (root, is_whole) = (builder.0.remove(0), error.is_none());
                return Outline { root, laid_out: layout.into_text(), errors, is_whole };
            }
            match layout.open.last() {
                Some(&open) if open.1 == place.start => {
                    let closer = error.and_then(|it| Some(it.0.labels.first()?.0.start as usize));
                    let at = likely_end(&text, open).min(closer.unwrap_or(text.len()));
                    cuts.push(Cut { opener: open.1, at });
                    cuts.sort_by_key(|cut| cut.at);
                }
                _ => {
                    let is_number = text.as_bytes()[place.start].is_ascii_digit();
                    fill(&mut text, place, if is_number { "0" } else { " " });
                }
            }
        }
    }

    /// Whether there is a comment just before `at`.
    pub fn is_in_comment(&self, text: &str, at: usize) -> bool {
        let line = text[..at].rfind('\n').unwrap_or(0);
        text[line..at].match_indices('#').any(|it| self.laid_out.as_bytes()[line + it.0] == b' ')
    }

    /// The errors, at most one to a statement or a line, and the statements that have them.
    pub fn errors(&self, text: &str, stop: &Stop) -> (Vec<Diagnostic>, Vec<Range<usize>>) {
        let (mut errors, mut broken) = (Vec::new(), Vec::<Range<usize>>::new());
        let (mut laid_out, mut known) = (self.laid_out.clone(), self.errors.iter().cloned());
        let parse = |laid_out: &str| {
            let is_worthwhile = self.is_whole && !stop.is_due();
            let parse = || parse_laid_out(0, text, laid_out, Rule::model, TreeBuilder::statements);
            is_worthwhile.then(parse)?.err()
        };
        for _ in 0..patience(text) {
            let Some(error) = known.next().or_else(|| parse(&laid_out)) else { break };
            let at = error.range().start;
            let is_apart = |other: &Diagnostic| {
                let other = other.range().start;
                text[at.min(other)..at.max(other)].contains('\n')
            };
            let is_new = errors.iter().all(is_apart) && !broken.iter().any(|it| it.contains(&at));
            errors.extend(is_new.then_some(error));
            if let Some(statement) = self.root.statement_at(at) {
                fill(&mut laid_out, statement.range.clone(), " ");
                broken.push(statement.range.clone());
            }
        }
        broken.extend((!self.is_whole).then_some(0..text.len()));
        errors.sort_by_key(|error| error.range().start);
        (errors, broken)
    }
}
