//! FlatZinc's tokens, one at a time. Files run to many megabytes, so no tree is ever built.

use crate::report::{Diagnostic, Span, error};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Int(i64),
    Float(f64),
    Text,
    Mark(&'a str),
    End,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    pub next: Token<'a>,
    /// Where the next token lies.
    start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Tokens<'a>, Diagnostic> {
        let mut tokens = Tokens { text, next: Token::End, start: 0, end: 0 };
        tokens.take()?;
        Ok(tokens)
    }

    /// The place of the next token.
    pub fn span(&self) -> Span {
        Span::new(0, self.start..self.end)
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        match self.next {
            Token::End => {
                let end = self.text.trim_end().len();
                error!(Span::new(0, end..end), "the file ends before {wanted}")
                    .hint("it may have been cut short")
            }
            _ => error!(self.span(), "expected {wanted}"),
        }
    }

    /// Takes the next token if it is this word or mark.
    #[inline]
    pub fn accept(&mut self, wanted: &str) -> Result<bool, Diagnostic> {
        let is_there = matches!(self.next, Token::Word(text) | Token::Mark(text) if text == wanted);
        Ok(is_there && self.take().map(|_| true)?)
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), Diagnostic> {
        if self.accept(wanted)? { Ok(()) } else { Err(self.unexpected(&format!("`{wanted}`"))) }
    }

    pub fn word(&mut self) -> Result<&'a str, Diagnostic> {
        let Token::Word(word) = self.next else { return Err(self.unexpected("a name")) };
        self.take().map(|_| word)
    }

    pub fn int(&mut self) -> Result<i64, Diagnostic> {
        let Token::Int(value) = self.next else { return Err(self.unexpected("a whole number")) };
        self.take().map(|_| value)
    }

    pub fn take(&mut self) -> Result<Token<'a>, Diagnostic> {
        loop {
            self.skip(|byte| byte.is_ascii_whitespace());
            if self.byte(0) != b'%' {
                break;
            }
            self.skip(|byte| byte != b'\n');
        }
        self.start = self.end;
        let token = match (self.byte(0), self.byte(1)) {
            _ if self.end == self.text.len() => Token::End,
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => {
                self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                Token::Word(self.read())
            }
            (b'0'..=b'9', _) | (b'-' | b'+', b'0'..=b'9') => self.number()?,
            (b'"' | b'\'', _) => self.quoted()?,
            (b':', b':') | (b'.', b'.') => self.mark(2),
            (b':' | b';' | b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}', _) => {
                self.mark(1)
            }
            _ => {
                self.end = self.text.ceil_char_boundary(self.end + 1);
                return Err(error!(self.span(), "this character is not part of FlatZinc")
                    .hint("for a MiniZinc model, run `minizinc --solver cpsolve MODEL.mzn`"));
            }
        };
        Ok(std::mem::replace(&mut self.next, token))
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.end + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn skip(&mut self, wanted: impl Fn(u8) -> bool) {
        self.end +=
            self.text.as_bytes()[self.end..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn read(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    fn mark(&mut self, length: usize) -> Token<'a> {
        self.end += length;
        Token::Mark(self.read())
    }

    fn number(&mut self) -> Result<Token<'a>, Diagnostic> {
        let sign = if self.byte(0) == b'-' { -1 } else { 1 };
        self.end += usize::from(!self.byte(0).is_ascii_digit());
        let radix = match (self.byte(0), self.byte(1)) {
            (b'0', b'x') => 16,
            (b'0', b'o') => 8,
            _ => 10,
        };
        self.end += if radix == 10 { 0 } else { 2 };
        let first = self.end;
        self.skip(|byte| char::from(byte).is_digit(radix));
        if let (b'.', b'0'..=b'9') | (b'e' | b'E', b'0'..=b'9' | b'-' | b'+') =
            (self.byte(0), self.byte(1))
        {
            self.end += 2;
            self.skip(|byte| byte.is_ascii_digit() || b"eE+-".contains(&byte));
            let value = self.read().parse();
            return value.map(Token::Float).map_err(|_| error!(self.span(), "expected a number"));
        }
        // Leaving out -2^63 means that every value can be negated.
        match i64::from_str_radix(&self.text[first..self.end], radix) {
            Ok(size) => Ok(Token::Int(sign * size)),
            Err(_) => Err(error!(self.span(), "expected a number within ±(2^63 - 1)")),
        }
    }

    /// A string, or a name in single quotes.
    fn quoted(&mut self) -> Result<Token<'a>, Diagnostic> {
        let quote = self.byte(0);
        self.end += 1;
        loop {
            self.skip(|byte| ![quote, b'\\', b'\n'].contains(&byte));
            match (self.byte(0), self.byte(1)) {
                (b'\\', next) => self.end += 1 + usize::from(next == quote || next == b'\\'),
                (byte, _) if byte == quote => break,
                _ => return Err(error!(self.span(), "this quote is not closed")),
            }
        }
        self.end += 1;
        Ok(if quote == b'"' { Token::Text } else { Token::Word(self.read()) })
    }
}
