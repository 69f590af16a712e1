//! From the contents of a data file to a value.

use rustc_hash::FxHashMap;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::expressions::blanks::Blanks;
use crate::language::compile::program::Dimension;
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::{Kind, Number, Value};
use crate::language::data::{self, Array, Datum, Member, Size};
use crate::language::syntax::tree::Name;
use crate::report::{Span, did_you_mean, error, plural};
use crate::solver::engine::IntSet;

/// One dimension of a parameter: known, or named by a name that the value is to give a meaning.
pub(crate) enum Extent {
    Known(Dimension),
    Open(Name),
}

pub(crate) fn sizes(shape: &[Extent]) -> Vec<Size> {
    let size = |extent: &Extent| match extent {
        Extent::Known(dimension) => Size::Known(dimension.length),
        Extent::Open(name) => {
            let is_same =
                |it: &Extent| matches!(it, Extent::Open(other) if other.text == name.text);
            Size::Open(shape.iter().position(is_same).unwrap_or(0))
        }
    };
    shape.iter().map(size).collect()
}

pub(crate) struct Converter {
    pub blanks: Blanks,
    /// For a parameter with a domain, the place of each cell so far.
    pub places: Option<Vec<Span>>,
    pub scope: Scope,
    /// The place of the whole value.
    pub span: Span,
}

impl Converter {
    pub fn convert(
        &mut self,
        compiler: &mut Compiler<'_>,
        datum: &Datum,
        shape: &[Extent],
    ) -> Result<Value> {
        let (span, inner) = (datum.span().unwrap_or(self.span), shape.get(1..).unwrap_or_default());
        let cell = match datum.bare() {
            Datum::Integer(number) => Value::Integer(number.clone()),
            Datum::Decimal(number) => {
                compiler.has_prices = true;
                Number::decimal(number).into()
            }
            Datum::Bool(holds) => Value::Bool(*holds),
            Datum::Blank => self.blanks.at(span),
            Datum::Word(word) if self.places.is_some() => Value::String(word.as_str().into()),
            Datum::Word(word) => match (self.enum_value(compiler, word, span), word.parse()) {
                (Err(_), Ok(number)) => Value::Integer(number),
                (value, _) => value?,
            },
            Datum::Placed(_, datum) => return self.convert(compiler, datum, shape),
            Datum::List(items) => {
                let items = items.iter().map(|item| self.convert(compiler, item, inner));
                return Ok(Value::list(items.collect::<Result<_>>()?));
            }
            Datum::Array(array) => {
                let lengths = lengths(array, shape, span)?;
                let array = data::nest(&mut array.items.iter().cloned(), &lengths);
                return self.convert(compiler, &array, shape);
            }
            Datum::Set(ranges) => return self.set(compiler, ranges, span),
            Datum::Object(members) => {
                let items = in_order(compiler, members, shape.first(), span)?.into_iter();
                let items = items.map(|item| self.convert(compiler, item, inner));
                return Ok(Value::list(items.collect::<Result<_>>()?));
            }
        };
        if let Some(places) = &mut self.places {
            places.push(span);
        }
        Ok(cell)
    }

    fn enum_value(&self, compiler: &Compiler<'_>, word: &str, span: Span) -> Result<Value> {
        if let Some(Meaning::Value(value @ Value::Number(number))) =
            compiler.modules.find(&self.scope, Namespace::Values, &word.into())
            && number.is_constant
            && number.kind != Kind::Integer
        {
            return Ok(value.clone());
        }
        let enums = (0..).zip(&compiler.enums).filter(|(_, it)| it.keys.is_none());
        let found = enums.filter_map(|(index, it)| Some((index, it.find(word)?)));
        if let [(index, value)] = Vec::from_iter(found)[..] {
            return Ok(Value::of_kind(value, Kind::Enum(index)));
        }
        let values = compiler.enums.iter().flat_map(|known| &known.values);
        Err(error!(span, "\"{word}\" is not a value of any enum declared above the parameter")
            .maybe_hint(did_you_mean(word, values.map(String::as_str)))
            .note("numbers are written without quotes")
            .hint("to read words, declare the parameter `in text`"))
    }

    fn set(
        &mut self,
        compiler: &mut Compiler<'_>,
        ends: &[[Datum; 2]],
        span: Span,
    ) -> Result<Value> {
        let (mut ranges, mut kind, places) = (Vec::new(), Kind::Integer, self.places.take());
        for [first, last] in ends {
            let [first, last] = [first, last].map(|end| {
                let value = self.convert(compiler, end, &[])?;
                compiler.constant(&value, span)
            });
            let ((first, first_kind), (last, _)) = (first?, last?);
            ranges.push((first, last));
            kind = first_kind;
        }
        self.places = places;
        Ok(Value::Set(IntSet::from_ranges(ranges), kind))
    }
}

/// The length of each dimension of an array. The model's shape supplies those that the file lacks.
fn lengths(Array { axes, items }: &Array, shape: &[Extent], span: Span) -> Result<Vec<usize>> {
    let (own, count, mut sizes) = (sizes(shape), items.len(), Vec::new());
    for (depth, axis) in axes.iter().enumerate() {
        let expected = match shape.get(depth) {
            Some(Extent::Known(dimension)) => dimension.first,
            _ => 1,
        };
        if let Some(first) = axis.first.filter(|&first| first != expected && count > 0) {
            let last = i128::from(first) + axis.length.unwrap_or(0) as i128 - 1;
            return Err(error!(
                span,
                "these indices start at {first}, and the parameter's at {expected}"
            )
            .hint(format!("declare that dimension as `{first}..{last}`")));
        }
        let declared = own.get(depth).copied().unwrap_or(Size::Open(depth));
        sizes.push(axis.length.map_or(declared, Size::Known));
    }
    if count == 0 && sizes.iter().any(|&size| matches!(size, Size::Known(0) | Size::Open(_))) {
        return Ok(vec![0]);
    }
    data::lengths_for(&sizes, count).ok_or_else(|| {
        let error =
            error!(span, "{} do not fill these index sets in one way", plural(count, "item"));
        error.hint("the file or the parameter's shape must give their sizes")
    })
}

/// The items of an array that is written with its keys.
fn in_order<'a>(
    compiler: &Compiler<'_>,
    members: &'a [Member],
    extent: Option<&Extent>,
    span: Span,
) -> Result<Vec<&'a Datum>> {
    let dimension = match extent {
        Some(Extent::Known(dimension)) => *dimension,
        _ => Dimension { first: 1, length: members.len(), kind: Kind::Integer },
    };
    if dimension.length > members.len() + 1 {
        let found = plural(members.len(), "key");
        return Err(error!(span, "this has {found}, and {} were expected", dimension.length));
    }
    let labels = Vec::from_iter(dimension.labels(&compiler.enums));
    let exact = FxHashMap::from_iter(labels.iter().map(String::as_str).zip(0..));
    let mut items = vec![None; labels.len()];
    for Member { name, span, value } in members {
        let Some(place) = exact.get(&**name).copied().or_else(|| data::spelling(&labels, name))
        else {
            let hint = match dimension.kind {
                Kind::Enum(_) => did_you_mean(name, labels.iter().map(String::as_str)),
                _ => Some("index it by an enum, or by a range with these keys".into()),
            };
            return Err(
                error!(*span, "`{name}` is not an index of this parameter").maybe_hint(hint)
            );
        };
        if items[place].replace(value).is_some() {
            return Err(error!(*span, "`{name}` is given twice"));
        }
    }
    let absent = |label| error!(span, "the key `{label}` is missing here");
    items.into_iter().zip(labels).map(|(item, label)| item.ok_or_else(|| absent(label))).collect()
}
