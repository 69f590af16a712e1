//! Turns a word sum such as `SEND + MORE = MONEY` into the text of a model.

use indexmap::IndexSet;
use pest::unicode::{XID_CONTINUE, XID_START};
use unicode_normalization::UnicodeNormalization;

use crate::report::{Diagnostic, Span, error};
use crate::solver::engine::IntSet;

pub(crate) struct Rules {
    pub base: u32,
    pub digits: IntSet,
    pub allows_leading_zeros: bool,
}

/// One place of a word.
enum Place {
    Letter(String),
    Digit(u32),
}

enum Piece {
    Word(Vec<Place>),
    Symbol(char),
}

fn word(text: &str, span: Span, base: u32) -> Result<Vec<Place>, Diagnostic> {
    let mut places = Vec::new();
    for c in text.nfc() {
        match (c.to_digit(10), places.last_mut()) {
            (Some(digit), _) if digit < base => places.push(Place::Digit(digit)),
            (Some(_), _) => {
                return Err(error!(span, "base {base} has no digit {c}"));
            }
            _ if XID_START(c) => {
                let upper: String = c.to_uppercase().collect();
                // `ß` has no capital of one letter, and must not turn into `SS`.
                places.push(Place::Letter(if upper.chars().count() == 1 {
                    upper
                } else {
                    c.into()
                }));
            }
            // An accent or a vowel sign belongs to the letter before it.
            (_, Some(Place::Letter(letter))) if !c.is_numeric() => letter.push(c),
            _ => {
                return Err(error!(span, "`{c}` is neither a letter nor a digit from 0 to 9"));
            }
        }
    }
    Ok(places)
}

/// Splits the puzzle into equations, and checks that each is well formed.
fn equations(file: u32, text: &str, base: u32) -> Result<Vec<Vec<Piece>>, Diagnostic> {
    let is_in_word = |c: char| XID_CONTINUE(c) && c != '_' && c != '·';
    let (mut equations, mut tokens, mut open) = (Vec::new(), Vec::new(), Vec::new());
    let (mut at, mut wants_word) = (0, true);
    while at <= text.len() {
        let rest = &text[at..];
        let c = rest.chars().next().unwrap_or(';');
        let length = match c {
            _ if is_in_word(c) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            '=' if rest.starts_with("==") => 2,
            _ => c.len_utf8(),
        };
        let span = Span::new(file, at..(at + length).min(text.len()));
        let error = |message: &str| {
            Err(Diagnostic::new(span, message).hint("a puzzle looks like \"SEND + MORE = MONEY\""))
        };
        at += length;
        let symbol = match c {
            _ if c.is_whitespace() => continue,
            '−' | '–' => '-',
            '×' | '·' => '*',
            '÷' => '/',
            c => c,
        };
        match (symbol, wants_word) {
            (_, true) if is_in_word(c) => {
                tokens.push(Piece::Word(word(&rest[..length], span, base)?));
                wants_word = false;
                continue;
            }
            ('(', true) => open.push(span),
            ('-', true) => {}
            (';', true) if tokens.is_empty() && !equations.is_empty() => continue,
            ('+' | '*' | '/' | '^' | '=' | ')' | ';', true) => {
                return error("expected a word or a number here");
            }
            ('+' | '-' | '*' | '/' | '^', false) => wants_word = true,
            (')', false) if open.pop().is_some() => {}
            (')', false) => return error("this `)` closes nothing"),
            ('=' | ';', false) if !open.is_empty() => {
                return Err(error!(open[0], "this `(` is never closed"));
            }
            ('=', false) => wants_word = true,
            (';', false) if tokens.iter().any(|token| matches!(token, Piece::Symbol('='))) => {
                equations.push(std::mem::take(&mut tokens));
                wants_word = true;
                continue;
            }
            (';', false) => return error("this equation has no `=`"),
            _ if is_in_word(c) || c == '(' => return error("expected an operator before this"),
            _ => return error(&format!("unexpected character `{c}`")),
        }
        tokens.push(Piece::Symbol(symbol));
    }
    Ok(equations)
}

/// An equation with each word spelt by `spell`.
fn write(tokens: &[Piece], spell: impl Fn(&[Place]) -> String) -> String {
    let (mut text, mut follows_word) = (String::new(), false);
    for token in tokens {
        text += &match token {
            Piece::Word(places) => spell(places),
            Piece::Symbol(symbol) if follows_word && *symbol != ')' => format!(" {symbol} "),
            Piece::Symbol(symbol) => symbol.to_string(),
        };
        follows_word = matches!(token, Piece::Word(_) | Piece::Symbol(')'));
    }
    text
}

fn name(place: &Place) -> String {
    match place {
        Place::Letter(letter) => letter.clone(),
        Place::Digit(digit) => digit.to_string(),
    }
}

pub(crate) fn model(file: u32, puzzle: &str, rules: &Rules) -> Result<String, Diagnostic> {
    let (base, equations) = (rules.base, equations(file, puzzle, rules.base)?);
    let words = || {
        equations
            .iter()
            .flatten()
            .filter_map(|token| if let Piece::Word(places) = token { Some(places) } else { None })
    };
    let is_letter = |place: &&Place| matches!(place, Place::Letter(_));
    let letters: IndexSet<String> = words().flatten().filter(is_letter).map(name).collect();
    let initials: IndexSet<String> = words()
        .filter(|word| word.len() > 1)
        .map(|word| &word[0])
        .filter(is_letter)
        .map(name)
        .collect();
    let written = |spell: &dyn Fn(&[Place]) -> String| {
        equations.iter().map(|tokens| write(tokens, spell)).collect::<Vec<_>>()
    };

    let mut lines =
        vec![format!("# {}", written(&|word| word.iter().map(name).collect()).join("; "))];
    if !letters.is_empty() {
        let (letters, digits) = (Vec::from_iter(letters).join(", "), format!("{:?}", rules.digits));
        let digits = if matches!(rules.digits.ranges(), [(low, high)] if low < high) {
            digits.trim_matches(['{', '}'])
        } else {
            &digits
        };
        lines.extend([format!("var {letters} in {digits}\n"), format!("all_different({letters})")]);
    }
    lines.extend(
        initials
            .iter()
            .filter(|_| !rules.allows_leading_zeros)
            .map(|letter| format!("{letter} != 0")),
    );
    if base != 10 {
        lines.push(format!(
            "def word(digits) = sum(digits[i] * {base}^(len(digits) - i) for i in 1..len(digits))"
        ));
    }
    let values = written(&|word| {
        let places: Vec<String> = word.iter().map(name).collect();
        match base {
            _ if word.len() == 1 => places.concat(),
            10 if !word.iter().any(|place| is_letter(&place)) => places.concat(),
            10 => format!("number({})", places.join(", ")),
            _ => format!("word([{}])", places.join(", ")),
        }
    });
    // A line that starts with a minus would read as a continuation of the one before.
    lines.extend(
        values
            .into_iter()
            .map(|line| line.strip_prefix('-').map_or(line.clone(), |rest| format!("0 - {rest}"))),
    );
    lines.push(String::new());
    if base > 10 {
        let symbols = (0..base)
            .filter_map(|digit| char::from_digit(digit, base))
            .map(|c| format!("\"{}\"", c.to_ascii_uppercase()));
        lines.push(format!("let symbol = [{}]", symbols.collect::<Vec<_>>().join(", ")));
    }
    let filled = |place: &Place| match place {
        Place::Letter(letter) if base > 10 => format!("{{symbol[{letter} + 1]}}"),
        Place::Letter(letter) => format!("{{{letter}}}"),
        Place::Digit(digit) => digit.to_string(),
    };
    lines.push(format!(
        "show \"{}\"\n",
        written(&|word| word.iter().map(filled).collect()).join("; ")
    ));
    Ok(lines.join("\n"))
}
