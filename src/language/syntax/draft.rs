//! A text that may have mistakes: its syntax tree, with holes, and all its syntax errors.
//!
//! The errors come from mending the text where the parser stops, and starting again. So each is the
//! one that the compiler would give, once those before it were put right.

use std::ops::{Range, RangeInclusive};

use pest::Parser;

use super::grammar::{Grammar, Rule};
use super::layout::{Layout, Open, Opener};
use super::parser::parse_laid_out;
use super::statement::TreeBuilder;
use super::tree::Statement;
use crate::report::{Diagnostic, Stop, limits};

#[derive(Default)]
pub(crate) struct Draft {
    /// The text without its comments, and without any characters that the language lacks.
    pub laid_out: String,
    /// For each place of a cursor, whether it is among the characters of a string.
    is_quoted: Vec<bool>,
    /// All that stands where one statement should, in order of their starts.
    attempts: Vec<Range<usize>>,
    /// The places of a cursor within each block, list, set and call, in the same order.
    brackets: Vec<RangeInclusive<usize>>,
    layout_errors: Vec<Diagnostic>,
    /// Where the layout gave up, if it had too many errors.
    given_up: Option<usize>,
}

/// The bracket that opens at `opener` is taken to end at `at`.
struct Cut {
    opener: usize,
    at: usize,
}

/// A closing bracket or quote that the text lacks.
struct Closer {
    symbol: char,
    at: usize,
}

/// One layout pass, to the end of the text or its first error.
struct Pass<'a> {
    layout: Layout<'a>,
    at: usize,
    is_quoted: Vec<bool>,
    closers: Vec<Closer>,
}

impl Pass<'_> {
    fn run(&mut self, length: usize, cuts: &[Cut]) -> Result<(), Diagnostic> {
        let mut cuts = cuts.iter().peekable();
        loop {
            self.is_quoted.resize(self.at + 1, self.layout.is_in_string());
            while let Some(cut) = cuts.next_if(|cut| cut.at <= self.at) {
                self.close_from(cut.opener);
            }
            if self.at == length {
                return self.layout.check_closed();
            }
            self.at += self.layout.step(self.at)?;
        }
    }

    /// Closes all that has opened from a byte on.
    fn close_from(&mut self, start: usize) {
        while let Some(opener) = self.layout.open.last().filter(|opener| opener.at >= start) {
            // One that is past the nesting limit has not been read.
            if opener.at < self.at {
                self.closers.push(Closer { symbol: opener.kind.closer(), at: self.at });
            }
            self.layout.close();
        }
    }
}

/// Where a bracket that is never closed was probably meant to end: before the next line that is
/// indented no further than its own.
fn likely_end(text: &str, Opener { kind: open, at: opener }: Opener) -> usize {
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

impl Draft {
    /// The draft and its tree, which is empty if the text is past a limit.
    pub fn parse(text: &str) -> (Draft, Vec<Statement>) {
        let (mut draft, closers) = Draft::lay_out(text);
        let (mut closed, mut insertions, mut copied) = (String::new(), Vec::new(), 0);
        for Closer { symbol, at } in closers {
            closed += &draft.laid_out[copied..at];
            insertions.push(closed.len());
            closed.push(symbol);
            copied = at;
        }
        closed += &draft.laid_out[copied..draft.given_up.unwrap_or(text.len())];
        let Ok(mut pairs) = Grammar::parse(Rule::draft, &closed) else {
            return (draft, Vec::new());
        };
        let mut builder =
            TreeBuilder { file: 0, offset: 0, depth: 0, insertions: Some(&insertions) };
        for pair in pairs.clone().flatten() {
            let (start, end) = (pair.as_span().start(), pair.as_span().end());
            match pair.as_rule() {
                Rule::attempt => draft.attempts.push(builder.span(&pair).range()),
                Rule::block | Rule::list | Rule::set | Rule::arguments => {
                    draft.brackets.push(builder.place(start) + 1..=builder.place(end - 1))
                }
                _ => {}
            }
        }
        let statements = builder.statements(pairs.next().expect("the rule matched"));
        (draft, statements.unwrap_or_default())
    }

    /// At each error, it cuts a bracket short or blanks a symbol, and lays the text out again.
    fn lay_out(text: &str) -> (Draft, Vec<Closer>) {
        let (mut text, mut cuts, mut draft) = (text.to_string(), Vec::new(), Draft::default());
        loop {
            let layout = Layout::new(0, &text);
            let mut pass = Pass { layout, at: 0, is_quoted: Vec::new(), closers: Vec::new() };
            let error = pass.run(text.len(), &cuts).err();
            draft.layout_errors.extend(error.clone());
            let place = error.as_ref().map(Diagnostic::range).unwrap_or_default();
            if place.is_empty() || draft.layout_errors.len() >= patience(&text) {
                pass.close_from(0);
                draft.given_up = error.map(|_| pass.at);
                draft.is_quoted = pass.is_quoted;
                draft.laid_out = pass.layout.into_text();
                return (draft, pass.closers);
            }
            match pass.layout.open.last() {
                Some(&opener) if opener.at == place.start => {
                    let closer = error.and_then(|it| Some(it.0.labels.first()?.0.start as usize));
                    let at = likely_end(&text, opener).min(closer.unwrap_or(text.len()));
                    cuts.push(Cut { opener: opener.at, at });
                    cuts.sort_by_cached_key(|cut| cut.at);
                }
                _ => {
                    let is_number = text.as_bytes()[place.start].is_ascii_digit();
                    fill(&mut text, place, if is_number { "0" } else { " " });
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.laid_out.chars().all(|c| c.is_whitespace() || c == ';')
    }

    /// Whether there is a comment just before `at`.
    pub fn is_in_comment(&self, text: &str, at: usize) -> bool {
        let line = text[..at].rfind('\n').unwrap_or(0);
        let mut marks = text[line..at].match_indices('#');
        marks.any(|(along, _)| self.laid_out.as_bytes()[line + along] == b' ')
    }

    pub fn is_in_string(&self, at: usize) -> bool {
        self.is_quoted.get(at) == Some(&true)
    }

    /// The places of a cursor within the brackets whose first statement or item starts at `first`.
    pub fn brackets_round(&self, first: usize) -> RangeInclusive<usize> {
        let opened = self.brackets.partition_point(|brackets| *brackets.start() <= first);
        self.brackets[opened - 1].clone()
    }

    /// The innermost statement that has this byte, or ends just before it.
    pub fn statement_at(&self, at: usize) -> Option<Range<usize>> {
        self.attempts.iter().rfind(|attempt| (attempt.start..=attempt.end).contains(&at)).cloned()
    }

    /// The errors, at most one to a statement or a line, and the statements that have them.
    pub fn errors(&self, text: &str, stop: &Stop) -> (Vec<Diagnostic>, Vec<Range<usize>>) {
        let (mut errors, mut broken) = (Vec::new(), Vec::<Range<usize>>::new());
        let (mut laid_out, mut known) = (self.laid_out.clone(), self.layout_errors.iter().cloned());
        let parse = |laid_out: &str| {
            if self.given_up.is_some() || stop.is_due() {
                return None;
            }
            parse_laid_out(0, text, laid_out, Rule::model, TreeBuilder::statements).err()
        };
        for _ in 0..patience(text) {
            let Some(error) = known.next().or_else(|| parse(&laid_out)) else { break };
            let at = error.range().start;
            let is_apart = |other: &Diagnostic| {
                let other = other.range().start;
                text[at.min(other)..at.max(other)].contains('\n')
            };
            if errors.iter().all(is_apart) && !broken.iter().any(|it| it.contains(&at)) {
                errors.push(error);
            }
            if let Some(statement) = self.statement_at(at) {
                fill(&mut laid_out, statement.clone(), " ");
                broken.push(statement);
            }
        }
        if self.given_up.is_some() {
            broken.push(0..text.len());
        }
        errors.sort_by_cached_key(|error| error.range().start);
        (errors, broken)
    }
}
