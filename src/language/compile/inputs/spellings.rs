//! Refuses a slip in the cells that an enum takes its values from, where it would become a value.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::language::compile::compiler::Result;
use crate::report::{Span, advice, error};

/// Shorter words, such as `cat` and `bat` or `II` and `III`, often differ by one letter.
const LEAST_LETTERS: usize = 4;
const MOST_LETTERS: usize = 40;

#[derive(Clone)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
}

/// The different names so far.
pub(crate) struct Spellings<'a> {
    enum_name: &'a str,
    seen: FxHashSet<String>,
    names: Vec<Word>,
    /// The names that are a key when plain, or when one letter is left out too. So two that are one
    /// slip apart share a key, as in Garbe's SymSpell.
    by_key: FxHashMap<String, Vec<usize>>,
}

impl<'a> Spellings<'a> {
    pub fn new(enum_name: &'a str) -> Self {
        let (seen, names, by_key) = Default::default();
        Spellings { enum_name, seen, names, by_key }
    }

    /// Adds the cells of one parameter.
    pub fn add(&mut self, cells: &[Word]) -> Result<()> {
        let earlier = self.names.len();
        for cell in cells {
            if !cell.text.contains(char::is_alphabetic)
                || !self.seen.insert(cell.text.to_lowercase())
            {
                continue;
            }
            for key in keys(&plain_words(&cell.text).concat()) {
                let sharing = self.by_key.entry(key).or_default();
                let is_near =
                    |&&at: &&usize| is_slip(&self.names[at].text, &cell.text, at < earlier);
                if let Some(other) = sharing.iter().rev().take(MOST_LETTERS).find(is_near) {
                    let (other, name) = (&self.names[*other], self.enum_name);
                    return Err(error!(
                        cell.span,
                        "`{}` is nearly `{}`, and would be another value of `{name}`",
                        cell.text,
                        other.text
                    )
                    .label(other.span, "the other is here")
                    .hint(format!(
                        "spell them alike; if they differ, list the values with {}",
                        advice::setting(name, "@FILE")
                    )));
                }
                sharing.push(self.names.len());
            }
            self.names.push(cell.clone());
        }
        Ok(())
    }
}

/// In small letters, without accents and punctuation. The sign of `A-` or `C++` stays.
fn plain_words(text: &str) -> Vec<String> {
    let letters = text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase);
    let text = String::from_iter(letters);
    let (body, sign) = text.split_at(text.trim_end_matches('-').len());
    let words = body.split(|c: char| c.is_whitespace() || "-.,_'’".contains(c)).chain([sign]);
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn keys(plain: &str) -> FxHashSet<String> {
    let without =
        |(at, c): (usize, char)| format!("{}{}", &plain[..at], &plain[at + c.len_utf8()..]);
    let letters = plain.char_indices().take(MOST_LETTERS).filter(|(_, c)| c.is_alphabetic());
    letters.map(without).chain([plain.into()]).collect()
}

/// Within one parameter, names such as `Maria`, `Mario` and `Marian` are taken to be meant.
fn is_slip(a: &str, b: &str, are_apart: bool) -> bool {
    let numbers = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_numeric())
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect()
    };
    let (first, second) = (plain_words(a), plain_words(b));
    if numbers(a) != numbers(b) {
        return false;
    } else if first.concat() == second.concat() {
        return true;
    }
    let differing = Vec::from_iter(first.iter().zip(&second).filter(|(a, b)| a != b));
    let ([(a, b)], true) = (&differing[..], first.len() == second.len()) else { return false };
    let lengths = [a, b].map(|word| word.chars().count());
    let letters = lengths[0].min(lengths[1]);
    let is_replaced = strsim::hamming(a, b) == Ok(1);
    let is_inside = letters > LEAST_LETTERS && !is_replaced && a.chars().last() == b.chars().last();
    let is_long = lengths[0].max(lengths[1]) >= LEAST_LETTERS;
    strsim::osa_distance(a, b) == 1 && (are_apart && is_long || is_inside)
}
