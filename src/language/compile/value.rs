//! What an expression evaluates to.
//!
//! A value is constant if no variable went into it. `x - x` is not, though it is always 0, so
//! whether a model is accepted never depends on how well its expressions simplify.

use std::sync::Arc;

use dashu_base::Gcd;
use dashu_int::IBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::language::data::spelling;
use crate::report::{Span, decimal_text};
use crate::solver::engine::IntSet;
use crate::solver::model::{Condition, Evaluator, Sum};

/// What the integers of a variable, an index or a set stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Integer,
    Bool,
    /// The values of the enum with this index, numbered from 1.
    Enum(u32),
}

pub(crate) struct Enum {
    pub name: String,
    pub values: Vec<String>,
    /// If it only numbers the constants that index an array, those.
    pub keys: Option<IndexMap<Key, Value, FxBuildHasher>>,
}

/// A constant in a form that can be hashed and put in order.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Key {
    Number(RBig),
    Cell([i64; 2]),
    String(Arc<str>),
    List(Vec<Key>),
}

impl Enum {
    pub fn new(name: impl ToString, values: Vec<String>) -> Enum {
        Enum { name: name.to_string(), values, keys: None }
    }

    /// The number of the value that is spelt so or, failing that, in another letter case.
    pub fn find(&self, text: &str) -> Option<i64> {
        spelling(&self.values, text).map(|at| at as i64 + 1)
    }
}

impl Kind {
    /// The name of an enum value.
    pub fn name(self, value: i64, enums: &[Enum]) -> Option<&str> {
        let Kind::Enum(index) = self else { return None };
        Some(enums[index as usize].values.get(usize::try_from(value).ok()?.checked_sub(1)?)?)
    }

    pub fn show(self, value: i64, enums: &[Enum]) -> String {
        match self {
            Kind::Bool => (value != 0).to_string(),
            _ => self.name(value, enums).map_or_else(|| value.to_string(), String::from),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Value {
    Integer(IBig),
    Bool(bool),
    /// The model's variable with this index.
    Variable(u32, Kind),
    /// Any other number or enum value.
    Number(Arc<Number>),
    /// Any other condition. An undefined part makes it false, so it is never undefined itself.
    Condition(Condition),
    List(Arc<List>),
    /// A range or a set. As a list, it is its members in ascending order.
    Set(IntSet, Kind),
    /// A place in a grid, or a step from one to another: a row and a column.
    Cell([i64; 2]),
    String(Arc<str>),
    /// A string that depends on variables, or that holds a list.
    Text(Arc<Text>),
    /// An item of a list that is there only if the condition holds.
    Optional(Condition, Arc<Value>),
    MaybeBlank(Arc<MaybeBlank>),
}

/// A blank of a parameter that does not say what its blanks are, or an item that a variable picks
/// from among such blanks and other cells.
pub(crate) struct MaybeBlank {
    /// The same with 0 or `false` for a blank.
    pub filled: Value,
    pub cells: Vec<BlankCell>,
    /// The expression in which a variable picks it.
    pub picker: Option<Span>,
}

#[derive(Clone)]
pub(crate) struct BlankCell {
    pub is_picked: Condition,
    pub place: Span,
    pub parameter: Arc<str>,
    /// Whether that is a grid with numbered rows and columns, as a puzzle is.
    pub is_in_grid: bool,
}

/// Arithmetic on what may be a blank.
pub(crate) struct BlankUse {
    pub cell: BlankCell,
    /// The place that needs a number.
    pub span: Span,
    pub picker: Option<Span>,
}

/// The value that stands for a blank in a list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StandIn {
    /// 0, unless the list has real blanks.
    Unstated,
    Value(i64, Kind),
    Nothing,
    /// Its parameter is declared to hold 0, but has no other way of showing a blank.
    Unclear,
}

/// A fraction, which most often has the denominator 1.
#[derive(Clone)]
pub(crate) struct Number {
    pub top: Sum,
    /// Always positive.
    pub bottom: Sum,
    /// Where this is false, the rest means nothing.
    pub defined: Condition,
    pub kind: Kind,
    pub is_constant: bool,
    /// Whether a decimal went into it. It then prints as one.
    pub is_decimal: bool,
}

impl Number {
    pub fn whole(top: Sum, kind: Kind, is_constant: bool) -> Number {
        let (bottom, defined) = (Sum::constant(1), Condition::TRUE);
        Number { top, bottom, defined, kind, is_constant, is_decimal: false }
    }

    pub fn decimal(value: &RBig) -> Number {
        let bottom = Sum::constant(value.denominator().clone());
        Number { bottom, is_decimal: true, ..Number::constant(value.numerator().clone()) }
    }

    /// The value of a constant.
    pub fn as_ratio(&self) -> RBig {
        RBig::from_parts_signed(self.top.constant.clone(), self.bottom.constant.clone())
    }

    /// `4.5` or `9/2`, for a numerator and a denominator that it may have.
    pub fn fraction_text(&self, top: &IBig, bottom: &IBig) -> String {
        let value = RBig::from_parts_signed(top.clone(), bottom.clone());
        if self.is_decimal
            && let Some(text) = decimal_text(&value)
        {
            return text;
        }
        value.to_string()
    }

    /// Takes out any factor that a constant denominator shares with all of the numerator.
    pub fn cancel(&mut self) {
        let Some(bottom) = self.bottom.as_constant().filter(|bottom| !bottom.is_one()) else {
            return;
        };
        let Sum { terms, constant } = &mut self.top;
        let mut parts =
            Vec::from_iter(terms.iter_mut().map(|(_, factor)| factor).chain([constant]));
        let common = parts.iter().fold(bottom.clone(), |common, part| common.gcd(&**part).into());
        parts.iter_mut().for_each(|part| **part /= &common);
        self.bottom.constant /= common;
    }

    pub fn constant(value: impl Into<IBig>) -> Number {
        Number::whole(Sum::constant(value), Kind::Integer, true)
    }

    /// Its numerator and denominator in lowest terms, if it is defined.
    pub fn evaluate(&self, evaluator: &mut Evaluator<'_>) -> Option<(IBig, IBig)> {
        if !evaluator.holds(self.defined) {
            return None;
        }
        let (top, bottom) = (evaluator.sum(&self.top), evaluator.sum(&self.bottom));
        let common = IBig::from(Gcd::gcd(&top, &bottom));
        Some((top / &common, bottom / common))
    }

    pub fn undefined() -> Number {
        Number { defined: Condition::FALSE, is_constant: false, ..Number::constant(0) }
    }
}

impl From<Number> for Value {
    fn from(mut number: Number) -> Value {
        if number.is_constant || number.is_decimal {
            number.cancel();
        }
        if number.is_constant && number.bottom.is_one() && number.kind == Kind::Integer {
            Value::Integer(number.top.constant)
        } else {
            Value::Number(Arc::new(number))
        }
    }
}

pub(crate) struct List {
    pub items: Vec<Value>,
    /// The first index, and what the indices stand for.
    pub first: i64,
    pub index_kind: Kind,
    /// The number of items at all depths, and the greatest depth.
    pub size: usize,
    pub depth: usize,
    /// Whether no variable went into it, and whether some of its own items are optional.
    pub is_constant: bool,
    pub has_optional: bool,
    /// Whether one of its items is a list that has some.
    pub has_optional_in_rows: bool,
    /// Whether an item at any depth is a blank or the empty string.
    pub has_blanks: bool,
    pub stand_in: StandIn,
    /// Whether it is a column that repeats one number, and may stand for that.
    pub is_one_number: bool,
}

pub(crate) enum Text {
    Joined(Vec<Value>),
    /// The option at a position from 0, where the condition holds.
    OneOf(Sum, Condition, Vec<Value>),
}

impl Value {
    pub fn of_kind(value: i64, kind: Kind) -> Value {
        match kind {
            Kind::Integer => Value::Integer(value.into()),
            Kind::Bool => Value::Bool(value != 0),
            Kind::Enum(_) => Number::whole(Sum::constant(value), kind, true).into(),
        }
    }

    /// A list indexed from 1.
    pub fn list(items: Vec<Value>) -> Value {
        Value::indexed(items, 1, Kind::Integer)
    }

    pub fn indexed(items: Vec<Value>, first: i64, index_kind: Kind) -> Value {
        Value::List(Arc::new(List::new(items, first, index_kind)))
    }

    /// The same lists, with other items at the bottom.
    pub fn refilled(&self, item: &mut impl FnMut() -> Value) -> Value {
        match self {
            Value::List(list) => {
                list.with_items(list.items.iter().map(|it| it.refilled(item)).collect())
            }
            Value::Set(set, _) => Value::list(set.iter().map(|_| item()).collect()),
            _ => item(),
        }
    }

    /// As an item of a list, which is there only if `guard` holds.
    pub fn only_if(self, guard: Condition) -> Value {
        if guard == Condition::TRUE { self } else { Value::Optional(guard, self.into()) }
    }

    /// As an item of a list: when it is there, and what it is then.
    pub fn presence(&self) -> (Condition, &Value) {
        match self {
            Value::Optional(is_there, item) => (*is_there, item),
            _ => (Condition::TRUE, self),
        }
    }

    /// Whether it is a list whose length depends on variables.
    pub fn has_optional(&self) -> bool {
        matches!(self, Value::List(list) if list.has_optional)
    }

    /// The same with 0 or `false` for a blank.
    #[inline]
    pub fn filled(&self) -> &Value {
        if let Value::MaybeBlank(it) = self { &it.filled } else { self }
    }

    /// The same with `false` for a blank among conditions.
    #[inline]
    pub fn tested(self) -> Value {
        match &self {
            Value::MaybeBlank(it) if it.filled.is_condition() => it.filled.clone(),
            _ => self,
        }
    }

    /// Whether it is a blank for certain.
    pub fn is_blank(&self) -> bool {
        match self {
            Value::MaybeBlank(it) => it.picker.is_none(),
            Value::String(text) => text.is_empty(),
            _ => false,
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Value::Bool(false)) || matches!(self, Value::Integer(it) if it.is_zero())
    }

    pub fn is_condition(&self) -> bool {
        matches!(
            self.filled(),
            Value::Bool(_) | Value::Condition(_) | Value::Variable(_, Kind::Bool)
        )
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Value::List(_) | Value::Set(..))
    }

    /// Whether it has items to index or loop over: a list, or a string's letters, or a cell's row
    /// and column.
    pub fn is_sequence(&self) -> bool {
        self.is_list() || matches!(self, Value::Cell(_) | Value::String(_))
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        match self {
            Value::Variable(..) | Value::Condition(_) | Value::Text(_) | Value::Optional(..) => {
                false
            }
            Value::Number(number) => number.is_constant,
            Value::List(list) => list.is_constant,
            Value::MaybeBlank(it) => it.picker.is_none(),
            _ => true,
        }
    }

    /// What a single number, condition or enum value stands for.
    pub fn kind(&self) -> Kind {
        match self.filled() {
            Value::Variable(_, kind) => *kind,
            Value::Number(number) => number.kind,
            Value::Bool(_) | Value::Condition(_) => Kind::Bool,
            _ => Kind::Integer,
        }
    }

    /// What working it out counts for toward the limit on steps.
    #[inline]
    pub fn steps(&self) -> u64 {
        let (words, terms) = match self {
            Value::Integer(number) => (number.as_sign_words().1.len(), 0),
            Value::Number(number) => {
                (number.top.constant.as_sign_words().1.len(), number.top.terms.len())
            }
            Value::String(text) => (0, text.len() / 8),
            _ => (0, 0),
        };
        (words.max(1) + words * words / 1024 + terms) as u64
    }

    /// The number of items at all depths, and the greatest depth.
    #[inline]
    pub fn extent(&self) -> (usize, usize) {
        match self {
            Value::List(list) => (list.size, list.depth),
            Value::Set(set, _) => (1, usize::from(!set.is_empty())),
            Value::Optional(_, item) => extent_of(std::slice::from_ref(item)),
            Value::Text(text) => match &**text {
                Text::Joined(parts) | Text::OneOf(_, _, parts) => extent_of(parts),
            },
            _ => (1, 0),
        }
    }
}

#[inline(never)]
fn extent_of(items: &[Value]) -> (usize, usize) {
    let extents = items.iter().map(Value::extent);
    extents.fold((1, 1), |all, item| (all.0.saturating_add(item.0), all.1.max(item.1 + 1)))
}

impl List {
    pub fn new(items: Vec<Value>, first: i64, index_kind: Kind) -> List {
        let (mut size, mut depth, mut is_constant, mut has_optional) = (1usize, 1, true, false);
        let (mut has_blanks, mut has_optional_in_rows) = (false, false);
        for item in &items {
            let (inner_size, inner_depth) = match item {
                Value::Integer(_) | Value::Bool(_) | Value::Cell(_) => (1, 0),
                _ => {
                    is_constant &= item.is_constant();
                    has_optional |= matches!(item, Value::Optional(..));
                    has_optional_in_rows |= matches!(item, Value::List(row) if row.has_optional);
                    has_blanks |=
                        item.is_blank() || matches!(item, Value::List(it) if it.has_blanks);
                    item.extent()
                }
            };
            (size, depth) = (size.saturating_add(inner_size), depth.max(inner_depth + 1));
        }
        List {
            items,
            first,
            index_kind,
            size,
            depth,
            is_constant,
            has_optional,
            has_optional_in_rows,
            has_blanks,
            stand_in: StandIn::Unstated,
            is_one_number: false,
        }
    }

    /// The number that stands for a blank in it.
    pub fn blank_number(&self) -> Option<i64> {
        match self.stand_in {
            StandIn::Value(number, _) => Some(number),
            StandIn::Unstated if !self.has_blanks => Some(0),
            _ => None,
        }
    }

    /// A list with the same indices.
    pub fn with_items(&self, items: Vec<Value>) -> Value {
        Value::indexed(items, self.first, self.index_kind)
    }

    pub fn last(&self) -> i64 {
        self.first.wrapping_add(self.items.len() as i64 - 1)
    }

    pub fn get(&self, index: &IBig) -> Option<&Value> {
        self.at(index.try_into().ok()?)
    }

    #[inline]
    pub fn at(&self, index: i64) -> Option<&Value> {
        self.items.get(usize::try_from(index.checked_sub(self.first)?).ok()?)
    }

    /// The item of a list of lists in a row and a column.
    #[inline]
    pub fn cell(&self, [row, column]: [i64; 2]) -> Option<&Value> {
        match self.at(row)? {
            Value::List(row) if !row.has_optional => row.at(column),
            _ => None,
        }
    }
}

pub(crate) fn verdict(condition: Condition, is_constant: bool) -> Value {
    match condition.as_constant() {
        Some(holds) if is_constant => Value::Bool(holds),
        _ => Value::Condition(condition),
    }
}
