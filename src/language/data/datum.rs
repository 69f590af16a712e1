//! What a data file holds, and what is wanted of it.

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::report::{Diagnostic, Span, decimal_text};

/// The contents of a data file, before the model gives them a meaning.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Integer(IBig),
    /// It is not whole.
    Decimal(Box<RBig>),
    Bool(bool),
    Blank,
    /// The name of an enum value, a symbol or any text.
    Word(String),
    /// A value, and where it stands. Plain integers in bulk go without, which halves their cost.
    Placed(Span, Box<Datum>),
    List(Vec<Datum>),
    Array(Box<Array>),
    /// The ends of each range.
    Set(Vec<[Datum; 2]>),
    Object(Vec<Member>),
}

/// The index sets of an array, and its items row by row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Array {
    pub axes: Vec<Axis>,
    pub items: Vec<Datum>,
}

/// An index set, as far as the file defines it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub first: Option<i64>,
    pub length: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub name: String,
    /// The place of its name.
    pub span: Span,
    pub value: Datum,
}

/// A name that a file sets. A value that cannot be read is an error only for a model that needs it.
pub(crate) struct Assigned {
    pub name: String,
    pub span: Span,
    pub value: Result<Datum, Diagnostic>,
}

/// A heading or a key, which may be meant for a parameter.
pub(crate) struct Offer {
    pub name: String,
    pub span: Span,
    /// Whether it holds one number.
    pub is_one: bool,
}

/// What a column holds besides blanks: its one value, or the first that differs from the others.
pub(crate) enum Variety<'a> {
    Once(&'a Datum),
    Repeated(&'a Datum),
    Several(&'a Datum),
}

impl From<RBig> for Datum {
    fn from(number: RBig) -> Datum {
        if number.denominator().is_one() {
            Datum::Integer(number.into_parts().0)
        } else {
            Datum::Decimal(number.into())
        }
    }
}

impl Datum {
    pub fn span(&self) -> Option<Span> {
        if let Datum::Placed(span, _) = self { Some(*span) } else { None }
    }

    /// The same without its place.
    pub fn bare(&self) -> &Datum {
        if let Datum::Placed(_, datum) = self { datum } else { self }
    }

    pub fn into_bare(self) -> Datum {
        if let Datum::Placed(_, datum) = self { *datum } else { self }
    }

    pub fn is_blank(&self) -> bool {
        *self.bare() == Datum::Blank
    }

    /// A single value as it would be written.
    pub fn text(&self) -> Option<String> {
        match self.bare() {
            Datum::Integer(number) => Some(number.to_string()),
            Datum::Decimal(number) => decimal_text(number),
            Datum::Bool(holds) => Some(holds.to_string()),
            Datum::Word(word) => Some(word.clone()),
            _ => None,
        }
    }

    /// A list or a single value in JSON. A blank is `null`.
    pub fn json(&self) -> serde_json::Value {
        match self.bare() {
            Datum::List(items) => items.iter().map(Datum::json).collect(),
            Datum::Word(word) => word.as_str().into(),
            Datum::Bool(holds) => (*holds).into(),
            other => other.text().and_then(|digits| digits.parse().ok()).unwrap_or_default(),
        }
    }

    /// A number if the text spells one, a blank if it is empty, and otherwise a word.
    pub fn of_text(text: &str) -> Datum {
        match text.parse() {
            Ok(number) => Datum::Integer(number),
            Err(_) if text.is_empty() => Datum::Blank,
            Err(_) => Datum::Word(text.into()),
        }
    }

    /// None, unless it is a list.
    pub fn items(&self) -> &[Datum] {
        if let Datum::List(items) = self.bare() { items } else { &[] }
    }

    /// None, unless it is an object.
    pub fn members(&self) -> &[Member] {
        if let Datum::Object(members) = self.bare() { members } else { &[] }
    }

    /// Its items, if it is a list of objects.
    pub fn records(&self) -> Option<&[Datum]> {
        let Datum::List(items) = self.bare() else { return None };
        let is_object = |item: &Datum| matches!(item.bare(), Datum::Object(_));
        (!items.is_empty() && items.iter().all(is_object)).then_some(items)
    }

    /// `None` unless it is a column. One with nothing in it holds a blank once.
    pub fn variety(&self) -> Option<Variety<'_>> {
        let Datum::List(cells) = self else { return None };
        let top = cells.first().filter(|top| !matches!(top, Datum::List(_)))?;
        Some(match Vec::from_iter(cells.iter().filter(|cell| !cell.is_blank()))[..] {
            [] => Variety::Once(top),
            [only] => Variety::Once(only),
            [first, ref rest @ ..] => match rest.iter().find(|cell| cell.bare() != first.bare()) {
                Some(other) => Variety::Several(other),
                None => Variety::Repeated(first),
            },
        })
    }

    /// Offers a key that holds this, and any keys inside it.
    pub fn add_offers(&self, name: &str, span: Span, offers: &mut Vec<Offer>) {
        let is_one = matches!(self.bare(), Datum::Integer(_) | Datum::Decimal(_) | Datum::Bool(_));
        offers.push(Offer { name: name.into(), span, is_one });
        for member in self.members() {
            member.value.add_offers(&member.name, member.span, offers);
        }
    }

    /// Visits what is not a list, at any depth, in order.
    pub fn for_each_cell(&self, visit: &mut impl FnMut(&Datum)) {
        match self.bare() {
            Datum::List(items) => items.iter().for_each(|item| item.for_each_cell(visit)),
            _ => visit(self),
        }
    }

    /// The same cells, without their places.
    pub fn cells(&self) -> Vec<Datum> {
        let mut cells = Vec::new();
        self.for_each_cell(&mut |cell| cells.push(cell.bare().clone()));
        cells
    }
}

/// Values for parameters, by their names.
pub(crate) type Data = indexmap::IndexMap<String, Datum>;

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

/// The lengths of a shape, if none of them is open.
pub(crate) fn known_lengths(shape: &[Size]) -> Option<Vec<usize>> {
    let length = |size: &Size| match *size {
        Size::Known(length) => Some(length),
        Size::Open(_) => None,
    };
    shape.iter().map(length).collect()
}

/// The words that a parameter's cells may be.
#[derive(Clone)]
pub(crate) enum Symbols {
    Listed(Vec<String>),
    Any,
}

/// Which of `words` is spelt so or, failing that, in another letter case.
pub(crate) fn spelling(words: &[String], text: &str) -> Option<usize> {
    let exact = words.iter().position(|word| word == text);
    if exact.is_some() || !text.contains(char::is_alphabetic) {
        return exact;
    }
    let folded = || text.chars().flat_map(char::to_lowercase);
    words.iter().position(|word| word.chars().flat_map(char::to_lowercase).eq(folded()))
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
    /// If it declares what its cells may be.
    pub symbols: Option<Symbols>,
    /// The other parameters that the file sets.
    pub others: Vec<&'a str>,
    /// Whether the file may not be for this one, so that only a header can say what is its own.
    pub is_shared: bool,
}

impl Wanted<'_> {
    pub(super) fn is_of_numbers(&self) -> bool {
        match &self.symbols {
            Some(Symbols::Listed(listed)) => listed.is_empty(),
            Some(Symbols::Any) => false,
            None => true,
        }
    }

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
pub(crate) fn is_named(heading: &str, name: &str) -> bool {
    letters(name).next().is_some() && letters(heading).eq(letters(name))
}
