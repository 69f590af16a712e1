//! From the contents of a data file to a value.

use super::compiler::{Compiler, Result};
use super::program::Dimension;
use super::scope::{Meaning, Namespace, Scope};
use super::value::{Kind, Value};
use crate::language::data::Datum;
use crate::language::syntax::tree::Name;
use crate::report::{Diagnostic, Span, did_you_mean, error};
use crate::solver::engine::IntSet;

/// One dimension of a parameter: known, or named by a name that the value is to give a meaning.
pub(super) enum Extent {
    Known(Dimension),
    Open(Name),
}

pub(super) struct Converter {
    pub blank: Value,
    pub has_blanks: bool,
    pub has_zeros: bool,
    /// For a parameter with a domain: the place of each cell so far, and whether it was blank.
    pub cells: Option<Vec<(Option<Span>, bool)>>,
    pub scope: Scope,
    pub span: Span,
}

impl Converter {
    pub fn convert(
        &mut self,
        compiler: &mut Compiler<'_>,
        datum: &Datum,
        shape: &[Extent],
    ) -> Result<Value> {
        let inner = shape.get(1..).unwrap_or_default();
        let (place, datum) = if let Datum::Placed(span, cell) = datum {
            (Some(*span), &**cell)
        } else {
            (None, datum)
        };
        if let (Some(cells), Datum::Integer(_) | Datum::Bool(_) | Datum::Blank | Datum::Word(_)) =
            (&mut self.cells, datum)
        {
            cells.push((place, *datum == Datum::Blank));
        }
        Ok(match datum {
            Datum::Placed(_, cell) => self.convert(compiler, cell, shape)?,
            Datum::Word(word) if self.cells.is_some() => Value::String(word.as_str().into()),
            Datum::Integer(number) => {
                self.has_zeros |= number.is_zero();
                Value::Integer(number.clone())
            }
            Datum::Bool(holds) => Value::Bool(*holds),
            Datum::Blank => {
                self.has_blanks = true;
                self.blank.clone()
            }
            Datum::Word(word) => {
                match compiler.modules.find(&self.scope, Namespace::Values, &word.as_str().into()) {
                    Some(Meaning::Value(value @ Value::Number(number)))
                        if number.is_constant && number.kind != Kind::Integer =>
                    {
                        value.clone()
                    }
                    _ if let [(index, value)] =
                        Vec::from_iter((0..).zip(&compiler.enums).filter_map(|(index, it)| {
                            Some((index, 1 + it.values.iter().position(|value| value == word)?))
                        }))[..] =>
                    {
                        Value::of_kind(value as i64, Kind::Enum(index))
                    }
                    _ => {
                        let nearest = did_you_mean(
                            word,
                            compiler
                                .enums
                                .iter()
                                .flat_map(|known| &known.values)
                                .map(String::as_str),
                        );
                        let message = format!(
                            "\"{word}\" is not a value of any enum declared above the parameter"
                        );
                        return Err(Diagnostic::new(self.span, message)
                            .maybe_hint(nearest)
                            .note("numbers are written without quotes")
                            .hint("to read words, declare the parameter `in text`"));
                    }
                }
            }
            Datum::List(items) => Value::list(
                items
                    .iter()
                    .map(|item| self.convert(compiler, item, inner))
                    .collect::<Result<_>>()?,
            ),
            Datum::Indexed(firsts, array) => {
                for (first, extent) in firsts.iter().zip(shape) {
                    let own =
                        if let Extent::Known(dimension) = extent { dimension.first } else { 1 };
                    if let Some(first) = first.filter(|&first| first != own) {
                        let message =
                            format!("these indices start at {first}, and the parameter's at {own}");
                        compiler.warn(
                            Diagnostic::new(self.span, message).note("the items keep their order"),
                        );
                    }
                }
                self.convert(compiler, array, shape)?
            }
            Datum::Set(ends) => {
                let (mut ranges, mut kind) = (Vec::new(), Kind::Integer);
                let cells = self.cells.take();
                for [first, last] in ends {
                    let [first, last] = [first, last].map(|end| {
                        let value = self.convert(compiler, end, &[])?;
                        compiler.constant(&value, self.span)
                    });
                    let (first, last) = (first?, last?);
                    ranges.push((first.0, last.0));
                    kind = first.1;
                }
                self.cells = cells;
                Value::Set(IntSet::from_ranges(ranges), kind)
            }
            Datum::Object(fields) => {
                let Some(Extent::Known(dimension @ Dimension { kind: Kind::Enum(_), .. })) =
                    shape.first()
                else {
                    return Err(error!(
                        self.span,
                        "a JSON object here can only be an array that is indexed by an enum"
                    ));
                };
                let keys: Vec<String> = dimension.labels(&compiler.enums).collect();
                let wrong_keys =
                    error!(self.span, "this object must have exactly the keys {}", keys.join(", "));
                let items: Option<Vec<_>> =
                    keys.iter().map(|key| fields.iter().find(|field| field.0 == *key)).collect();
                let items = items.filter(|items| items.len() == fields.len()).ok_or(wrong_keys)?;
                Value::list(
                    items
                        .iter()
                        .map(|field| self.convert(compiler, &field.1, inner))
                        .collect::<Result<_>>()?,
                )
            }
        })
    }
}
