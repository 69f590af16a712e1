//! What a data file holds, and what is wanted of it.

use dashu_int::IBig;

use crate::report::{Diagnostic, Span};

/// The contents of a data file, before the model gives them a meaning.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Integer(IBig),
    Bool(bool),
    Blank,
    /// The name of an enum value, a symbol or any text.
    Word(String),
    /// A cell, and where it stands.
    Placed(Span, Box<Datum>),
    List(Vec<Datum>),
    /// An array, and the first index that the file gives to each dimension.
    Indexed(Vec<Option<i64>>, Box<Datum>),
    /// The ends of each range.
    Set(Vec<[Datum; 2]>),
    Object(Vec<(String, Datum)>),
}

impl Datum {
    pub fn is_blank(&self) -> bool {
        if let Datum::Placed(_, cell) = self { cell.is_blank() } else { *self == Datum::Blank }
    }

    /// What is not a list, at any depth, in order.
    pub fn into_cells(self) -> Vec<Datum> {
        fn add(datum: Datum, cells: &mut Vec<Datum>) {
            match datum {
                Datum::List(items) => items.into_iter().for_each(|item| add(item, cells)),
                cell => cells.push(cell),
            }
        }
        let mut cells = Vec::new();
        add(self, &mut cells);
        cells
    }
}

/// Lists of these lengths, inside each other.
pub(crate) fn nest(cells: &mut impl Iterator<Item = Datum>, lengths: &[usize]) -> Datum {
    match lengths {
        [] => cells.next().expect("the lengths were solved for these cells"),
        [length, inner @ ..] => Datum::List((0..*length).map(|_| nest(cells, inner)).collect()),
    }
}

/// One dimension of a parameter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    Known(usize),
    /// Taken from the value. Dimensions with the same number are equally long.
    Open(usize),
}

/// The words that a parameter's cells may be.
#[derive(Clone)]
pub(crate) enum Symbols {
    Listed(Vec<String>),
    Any,
}

/// Which of `words` is spelt so or, failing that, in another letter case.
pub(crate) fn spelling(words: &[String], text: &str) -> Option<usize> {
    let folded = |text: &str| text.to_lowercase();
    let exact = words.iter().position(|word| word == text);
    let is_alike = |word: &String| match word.is_ascii() && text.is_ascii() {
        true => word.eq_ignore_ascii_case(text),
        false => folded(word) == folded(text),
    };
    exact.or_else(|| text.contains(char::is_alphabetic).then(|| words.iter().position(is_alike))?)
}

/// The parameter that a grid or a table is read for.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    pub name: &'a str,
    pub shape: &'a [Size],
    /// The names of the indices of each dimension, if it is an enum.
    pub labels: Vec<Vec<String>>,
    /// The enum values that a table's cell may name.
    pub words: Vec<&'a str>,
    /// If it declares what its cells may be. They are then read with their places, to be checked.
    pub symbols: Option<Symbols>,
    /// Whether it declares what a blank is.
    pub has_blank: bool,
    /// Whether the file is for other parameters too, so that only a header can say what is its own.
    pub is_shared: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Wanted<'_> {
    /// The names that the columns would have, if they were the last index.
    pub fn across(&self) -> &[String] {
        self.labels.last().filter(|_| self.shape.len() <= 2).map_or(&[], Vec::as_slice)
    }
}

/// What counts in a heading or a label.
pub(super) fn letters(text: &str) -> impl Iterator<Item = char> {
    let bare = text.split(['(', '[', ',']).next().unwrap_or_default();
    bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Whether a heading such as `Unit price (€)` stands for a name such as `unit_price`.
pub(super) fn is_named(heading: &str, name: &str) -> bool {
    letters(name).next().is_some() && letters(heading).eq(letters(name))
}
