//! The pass before the grammar. It blanks out comments, turns each line break that ends a
//! statement into `;`, makes pasted dashes and quotes alike, and checks brackets and characters.
//! Every byte keeps its place.

use std::ops::Range;

use super::errors::foreign_symbol;
use super::words::{LEADING_WORDS, is_word_character};
use crate::language::pasted::{DASHES, QUOTES};
use crate::report::{Diagnostic, Span, limits};

/// Words that need something before them, and so never start a statement.
const JOINING_WORDS: [&str; 9] = ["and", "or", "xor", "div", "mod", "in", "then", "else", "where"];
const SYMBOLS: &str = "+-*/^<>=!.,≠≤≥−×÷";

/// What the last token leaves room for.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// A statement may start here.
    Nothing,
    Operand,
    Operator,
    Block,
    /// The `else` of an `if` statement, not of an expression.
    Else,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Open {
    Bracket(char),
    Block,
    Quote,
}

impl Open {
    pub fn closer(self) -> char {
        match self {
            Open::Bracket(closer) => closer,
            Open::Block => '}',
            Open::Quote => '"',
        }
    }
}

/// A bracket, block or string that has not been closed yet.
#[derive(Clone, Copy)]
pub(super) struct Opener {
    pub kind: Open,
    pub at: usize,
}

pub(super) struct Layout<'a> {
    file: u32,
    text: &'a str,
    output: Vec<u8>,
    pub open: Vec<Opener>,
    last: Last,
    /// The last token, the last one before its line, and where the statement starts.
    token: Range<usize>,
    token_above: Range<usize>,
    start: usize,
    /// The first line break since the last token.
    line_break: Option<usize>,
    /// The current statement's first word, and the indentation of its first line.
    head: &'a str,
    indent: usize,
    /// How many `if`s of this statement are still waiting for their `else`.
    open_ifs: usize,
}

pub(super) fn lay_out(file: u32, text: &str) -> Result<String, Diagnostic> {
    let (mut layout, mut at) = (Layout::new(file, text), 0);
    while at < text.len() {
        at += layout.step(at)?;
    }
    layout.check_closed().map(|()| layout.into_text())
}

impl<'a> Layout<'a> {
    pub fn new(file: u32, text: &'a str) -> Layout<'a> {
        Layout {
            file,
            text,
            output: text.as_bytes().to_vec(),
            open: Vec::new(),
            last: Last::Nothing,
            token: 0..0,
            token_above: 0..0,
            start: 0,
            line_break: None,
            head: "",
            indent: 0,
            open_ifs: 0,
        }
    }

    /// Returns how many bytes it has dealt with.
    #[inline]
    pub fn step(&mut self, at: usize) -> Result<usize, Diagnostic> {
        let c = self.text[at..].chars().next().unwrap_or_default();
        if self.is_in_string() { self.in_string(at, c) } else { self.in_code(at, c) }
    }

    fn innermost(&self) -> Option<Open> {
        self.open.last().map(|opener| opener.kind)
    }

    pub fn is_in_string(&self) -> bool {
        self.innermost() == Some(Open::Quote)
    }

    fn is_in_statement(&self) -> bool {
        matches!(self.innermost(), None | Some(Open::Block))
    }

    pub fn check_closed(&self) -> Result<(), Diagnostic> {
        if self.open.is_empty() { Ok(()) } else { Err(self.unclosed()) }
    }

    /// Goes on as if the innermost bracket, string or block had been closed.
    pub fn close(&mut self) {
        let is_block = self.open.pop().is_some_and(|opener| opener.kind == Open::Block);
        self.last = if is_block { Last::Block } else { Last::Operand };
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.output).expect("only whole characters were replaced")
    }

    fn error(&self, at: usize, length: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Span::new(self.file, at..at + length), message)
    }

    fn unclosed(&self) -> Diagnostic {
        let at = self.open.last().map_or(0, |opener| opener.at);
        let opener = self.text[at..].chars().next().unwrap_or_default();
        self.error(at, opener.len_utf8(), format!("this `{opener}` is never closed"))
    }

    fn replace(&mut self, at: usize, with: &str) {
        self.output[at..at + with.len()].copy_from_slice(with.as_bytes());
    }

    fn in_string(&mut self, at: usize, c: char) -> Result<usize, Diagnostic> {
        let rest = &self.text[at..];
        if ["\\\"", "\\\\", "\\n", "{{", "}}"].iter().any(|escape| rest.starts_with(escape)) {
            return Ok(2);
        }
        match c {
            '\n' => return Err(self.unclosed()),
            '\\' => {
                return Err(self
                    .error(at, 1, "unknown escape")
                    .hint(r#"strings know \", \\, \n, {{ and }}"#));
            }
            '}' => {
                return Err(self
                    .error(at, 1, "this `}` closes nothing")
                    .hint("write `}}` to show a brace"));
            }
            '{' => self.push(Open::Bracket('}'), at)?,
            '"' => self.close(),
            _ if QUOTES.contains(&c)
                && self.open.last().is_some_and(|opener| self.output[opener.at] != b'"') =>
            {
                self.replace(at, "”");
                self.close()
            }
            _ => {}
        }
        Ok(c.len_utf8())
    }

    fn in_code(&mut self, at: usize, c: char) -> Result<usize, Diagnostic> {
        let rest = &self.text[at..];
        if c == '#' {
            let length = rest.find('\n').unwrap_or(rest.len());
            self.output[at..at + length].fill(b' ');
            return Ok(length);
        } else if c.is_whitespace() {
            if c == '\n' && self.is_in_statement() {
                self.line_break.get_or_insert(at);
            }
            return Ok(c.len_utf8());
        }
        let length = if is_word_character(c) {
            rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())
        } else {
            c.len_utf8()
        };
        let mut token = &rest[..length];
        if token == ":" && self.is_after_label() {
            (self.last, self.line_break) = (Last::Nothing, None);
            self.token = at..at + length;
            return Ok(length);
        } else if let Some(error) = foreign_symbol(self.file, self.text, at, token) {
            return Err(self.unfinished(at).unwrap_or(error));
        }
        if DASHES.contains(&c) || QUOTES.contains(&c) {
            token = if DASHES.contains(&c) { "−" } else { "“" };
            self.replace(at, token);
        }
        if let Some(line_break) = self.line_break.take() {
            self.token_above = self.token.clone();
            if self.starts_statement(at, token)? {
                (self.output[line_break], self.last) = (b';', Last::Nothing);
            }
        }
        if self.last == Last::Nothing {
            (self.head, self.indent, self.open_ifs) = (token, self.indentation(at), 0);
            self.start = at;
        }
        self.token = at..at + length;
        self.token(at, c, token)?;
        Ok(length)
    }

    /// Whether the statement so far reads `make NAME … in`. `make` is not reserved.
    fn is_in_make(&self, at: usize) -> bool {
        self.head == "make" && self.text[self.start..at].split_whitespace().any(|word| word == "in")
    }

    fn is_after_label(&self) -> bool {
        ["\"", "“"].contains(&self.head) && self.last == Last::Operand && self.is_in_statement()
    }

    /// If the symbol at `at` ends a label, the mistake is that the statement above runs on into it.
    fn unfinished(&self, at: usize) -> Option<Diagnostic> {
        let line = self.text[..at].rfind('\n').filter(|&line| line > self.start)?;
        let label = self.text[line..at].trim();
        if !self.text[at..].starts_with(':') || !label.starts_with('"') || !label.ends_with('"') {
            return None;
        }
        let above = &self.token_above;
        match self.open.last() {
            Some(&Opener { kind: Open::Bracket(_), at }) => (at < line).then(|| self.unclosed()),
            _ => (above.start >= self.start).then(|| {
                let message = format!("expected more after `{}`", &self.text[above.clone()]);
                self.error(above.start, above.len(), message)
            }),
        }
    }

    /// The indentation of the line that `at` is in.
    fn indentation(&self, at: usize) -> usize {
        let before = &self.text[..at];
        let code = before.trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        if code.is_empty() || code.ends_with('\n') {
            before[code.len()..].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
        } else {
            self.indent
        }
    }

    /// Whether the first token of a line starts a new statement.
    fn starts_statement(&self, at: usize, token: &str) -> Result<bool, Diagnostic> {
        let after = &self.text[at + token.len()..];
        let next_word = || after.trim_start().split(|c| !is_word_character(c)).next().unwrap_or("");
        match (self.last, token) {
            (Last::Nothing | Last::Operator | Last::Else, _) => Ok(false),
            (Last::Block, _) => Ok(token != "else"),
            (_, "-" | "−") if !after.starts_with('>') => {
                if after.starts_with(char::is_whitespace) || self.indentation(at) > self.indent {
                    return Err(self
                        .error(at, token.len(), "this `-` could continue the line above or start a new statement")
                        .hint("to continue, move the `-` to the end of the line above")
                        .hint("to start a statement, write `-x` with no space, and no deeper than the statement above"));
                }
                Ok(true)
            }
            (_, "{") => Ok(!["for", "if", "def"].contains(&self.head) && !self.is_in_make(at)),
            (_, "not") => Ok(next_word() != "in"),
            (_, "by") => Ok(self.head != "search" || next_word().is_empty()),
            _ => Ok(!JOINING_WORDS.contains(&token) && !SYMBOLS.contains(token)),
        }
    }

    fn token(&mut self, at: usize, c: char, token: &'a str) -> Result<(), Diagnostic> {
        let in_statement = self.is_in_statement();
        match c {
            '(' => self.push(Open::Bracket(')'), at)?,
            '[' => self.push(Open::Bracket(']'), at)?,
            _ if c == '"' || token == "“" => self.push(Open::Quote, at)?,
            '{' if in_statement && matches!(self.last, Last::Operand | Last::Else) => {
                self.push(Open::Block, at)?;
                self.last = Last::Nothing;
            }
            '{' => self.push(Open::Bracket('}'), at)?,
            ')' | ']' | '}' => match self.innermost() {
                Some(open) if open.closer() == c => self.close(),
                Some(_) if !in_statement => {
                    let found = Span::new(self.file, at..at + 1);
                    return Err(self.unclosed().label(found, format!("`{c}` comes first")));
                }
                _ => return Err(self.error(at, 1, format!("this `{c}` closes nothing"))),
            },
            ';' if in_statement => self.last = Last::Nothing,
            _ if token == "else" && self.last == Last::Block => {
                (self.last, self.head) = (Last::Else, "if")
            }
            _ if is_word_character(c) && !LEADING_WORDS.contains(&token) => {
                self.last = Last::Operand
            }
            _ => {
                self.open_ifs = (self.open_ifs + usize::from(token == "if"))
                    .saturating_sub(usize::from(token == "else"));
                self.check_depth(at)?;
                self.last = Last::Operator;
            }
        }
        Ok(())
    }

    fn push(&mut self, kind: Open, at: usize) -> Result<(), Diagnostic> {
        self.open.push(Opener { kind, at });
        self.last = Last::Operator;
        self.check_depth(at)
    }

    fn check_depth(&self, at: usize) -> Result<(), Diagnostic> {
        if self.open.len() + self.open_ifs > limits::NESTING {
            Err(limits::too_deep(Span::new(self.file, at..at)))
        } else {
            Ok(())
        }
    }
}
