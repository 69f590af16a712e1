//! Indices and slices, constant or variable.

use std::sync::Arc;

use dashu_int::IBig;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::Scope;
use crate::language::compile::value::{Kind, List, Number, Text, Value};
use crate::language::syntax::tree::{Node, NodeKind};
use crate::report::{Diagnostic, Span, error, plural};
use crate::solver::model::{Condition, Sum};

/// An index, or `None` for a bare `..`, and where it stands.
pub(crate) type Index = (Option<Value>, Span);

/// The item at a constant number or cell, if there is one. All else takes the long way.
#[inline]
fn plain_pick<'a>(list: &'a Value, index: &Value) -> Option<&'a Value> {
    match (list, index) {
        (Value::List(list), _) if list.has_optional || list.index_kind != Kind::Integer => None,
        (Value::List(list), Value::Integer(index)) => list.get(index),
        (Value::List(list), Value::Cell(cell)) => list.cell(*cell),
        _ => None,
    }
}

impl Compiler<'_> {
    pub fn index(&mut self, base: &Node, indices: &[Node], scope: &Scope) -> Result<Value> {
        if let ([only], false) = (indices, matches!(base.kind, NodeKind::Index(..)))
            && !matches!(only.kind, NodeKind::Whole)
        {
            let value = self.eval(base, scope)?;
            let index = self.eval(only, scope)?;
            return match plain_pick(&value, &index) {
                Some(item) => Ok(item.clone()),
                None if let (Value::Cell(cell), Value::Integer(at)) = (&value, &index)
                    && let Ok(at @ 1..=2) = usize::try_from(at) =>
                {
                    Ok(Value::Integer(cell[at - 1].into()))
                }
                None => self.pick_strictly(&value, &[(Some(index), only.span)]),
            };
        }
        let (value, indices) = self.gather_indices(base, indices, scope)?;
        if let Some(item) =
            indices.iter().try_fold(&value, |list, index| plain_pick(list, index.0.as_ref()?))
        {
            return Ok(item.clone());
        }
        self.pick_strictly(&value, &indices)
    }

    /// Reads `a[i][j]` as `a[i, j]`, so that `a[i]` need not be one list when the rows are ragged.
    fn gather_indices(
        &mut self,
        base: &Node,
        indices: &[Node],
        scope: &Scope,
    ) -> Result<(Value, Vec<Index>)> {
        let (mut value, mut gathered) = match &base.kind {
            NodeKind::Index(base, indices) => self.gather_indices(base, indices, scope)?,
            _ => (self.eval(base, scope)?, Vec::new()),
        };
        if gathered.iter().any(|(index, _)| index.as_ref().is_none_or(Value::is_list)) {
            value = self.pick_strictly(&value, &std::mem::take(&mut gathered))?;
        }
        for index in indices {
            let value = if matches!(index.kind, NodeKind::Whole) {
                None
            } else {
                Some(self.eval(index, scope)?)
            };
            gathered.push((value, index.span));
        }
        Ok((value, gathered))
    }

    pub fn pick_strictly(&mut self, value: &Value, indices: &[Index]) -> Result<Value> {
        Ok(self.pick(value, indices, true)?.expect("a strict pick reports what is missing"))
    }

    /// Below a variable index it is not strict: a constant index out of range gives `None`.
    fn pick(&mut self, value: &Value, indices: &[Index], is_strict: bool) -> Result<Option<Value>> {
        let [(index, span), rest @ ..] = indices else { return Ok(Some(value.clone())) };
        if let Value::Optional(is_there, item) = value {
            return Ok(self.pick(item, indices, is_strict)?.map(|item| item.only_if(*is_there)));
        } else if let (Value::String(_), Some(slice)) = (value, index)
            && slice.is_list()
        {
            let letters = Value::List(self.list(value, *span)?);
            let Some(Value::List(picked)) = self.pick(&letters, indices, is_strict)? else {
                return Ok(None);
            };
            if picked.has_optional {
                return Ok(Some(Value::List(picked)));
            }
            return self.joined(picked.items.clone(), *span).map(Some);
        } else if !value.is_sequence() {
            return Err(error!(*span, "there is nothing left for this index to pick from")
                .note("it is applied to a single value, not a list"));
        }
        let list = self.loose_list(value, *span)?;
        match index {
            None => {
                self.tick(list.items.len() as u64 / 16, *span)?;
                let items = list.items.iter().map(|item| self.pick(item, rest, is_strict));
                Ok(items.collect::<Result<Option<Vec<_>>>>()?.map(|items| list.with_items(items)))
            }
            Some(slice) if slice.is_list() && !self.is_one_key(&list, slice) => {
                let positions = self.loose_list(slice, *span)?;
                self.tick(positions.items.len() as u64 / 16, *span)?;
                let mut items = Vec::with_capacity(positions.items.len());
                for index in &positions.items {
                    let item = match plain_pick(value, index).filter(|_| rest.is_empty()) {
                        Some(item) => Some(item.clone()),
                        None => self.pick_one(&list, index, *span, rest, is_strict)?,
                    };
                    let Some(item) = item else { return Ok(None) };
                    items.push(item);
                }
                Ok(Some(Value::list(items)))
            }
            Some(index) => self.pick_one(&list, index, *span, rest, is_strict),
        }
    }

    fn pick_one(
        &mut self,
        list: &List,
        index: &Value,
        span: Span,
        rest: &[Index],
        is_strict: bool,
    ) -> Result<Option<Value>> {
        if let (Value::Integer(index), Kind::Integer) = (index, list.index_kind)
            && !list.has_optional
            && let Some(item) = list.get(index)
        {
            return self.pick(item, rest, is_strict);
        }
        if let Value::Optional(is_there, index) = index {
            // An index that is out of range does harm only where it is there.
            let is_cell = matches!(**index, Value::Cell(_));
            let item = match self.pick_one(list, index, span, rest, is_strict && is_cell)? {
                None if !is_cell => self.pick_among(
                    &list.items,
                    Sum::constant(0),
                    Condition::FALSE,
                    (rest, span),
                    is_strict,
                )?,
                item => item,
            };
            return Ok(item.map(|item| item.only_if(*is_there)));
        }
        let keyed;
        let mut index = index;
        if self.keys_of(list).is_some() {
            keyed = self.keyed(list, index, span)?;
            index = match &keyed {
                Some(keyed) => keyed,
                None if is_strict => return Err(self.not_a_key(list, index, span)),
                None => return Ok(None),
            };
        }
        if let Value::Cell(cell) = *index {
            let regular;
            let grid = match list.items.first() {
                Some(Value::List(_)) if !list.has_optional && !list.has_optional_in_rows => list,
                _ => {
                    regular = self.rows_of(&list.with_items(list.items.clone()), span)?;
                    &regular
                }
            };
            return match grid.cell(cell) {
                Some(item) => self.pick(item, rest, is_strict),
                None if is_strict => Err(self.outside(cell, span)),
                None => Ok(None),
            };
        }
        let index = &self.as_kind(index, list.index_kind, span)?;
        let number = self.scalar(index, span)?;
        if number.kind != list.index_kind {
            return Err(self.mismatch(
                &format!("{} as the index", self.kind_name(list.index_kind)),
                index,
                span,
            ));
        }
        let number = self.whole(number, span)?;
        if number.is_constant {
            match list.get(&number.top.constant) {
                Some(_) if list.has_optional => {}
                Some(item) => return self.pick(item, rest, is_strict),
                None if is_strict => return Err(self.out_of_range(list, index, span)),
                None => return Ok(None),
            }
        }
        let (mut position, mut defined) =
            (number.top.shifted(-IBig::from(list.first)), number.defined);
        if list.has_optional {
            let (place, is_within) = self.place_of_present(list, position, span)?;
            (position, defined) = (place, self.graph.both(defined, is_within));
        }
        self.pick_among(&list.items, position, defined, (rest, span), is_strict)
    }

    /// Picks by a position from 0 that depends on variables, and then by the `rest` of the indices.
    fn pick_among(
        &mut self,
        items: &[Value],
        position: Sum,
        defined: Condition,
        (rest, span): (&[Index], Span),
        is_strict: bool,
    ) -> Result<Option<Value>> {
        let (low, high) = self.graph.range(&position);
        let last = IBig::from(items.len().max(1) - 1);
        let [low, high] = [low, high]
            .map(|end| usize::try_from(end.clamp(IBig::ZERO, last.clone())).unwrap_or(0));
        let reachable = items.get(low..=high).unwrap_or_default();
        self.tick(reachable.len() as u64 / 4, span)?;
        let mut options = reachable
            .iter()
            .map(|item| self.pick(item.presence().1, rest, false))
            .collect::<Result<Vec<_>>>()?;
        if options.iter().all(Option::is_none) {
            // Nothing can be picked, but some other item may still show what kind of thing it is.
            let other = items
                .iter()
                .find_map(|item| self.pick(item.presence().1, rest, false).transpose())
                .transpose()?;
            match (other, items.first()) {
                (Some(other), _) => options = vec![Some(other)],
                (None, Some(first)) if is_strict => {
                    return self.pick(first.presence().1, rest, true);
                }
                (None, _) => return Ok(is_strict.then(|| Number::undefined().into())),
            }
            return self.select(&Sum::constant(0), Condition::FALSE, &options, span).map(Some);
        }
        let position = position.shifted(-IBig::from(low));
        let in_range = self.graph.is_in(position.clone(), &(0..=(high - low) as i64).into());
        let defined = self.graph.both(defined, in_range);
        self.select(&position, defined, &options, span).map(Some)
    }

    fn out_of_range(&self, list: &List, index: &Value, span: Span) -> Diagnostic {
        let [first, last] =
            [list.first, list.last()].map(|end| list.index_kind.show(end, &self.enums));
        let error = error!(
            span,
            "index {} is out of range {first}..{last}",
            self.brief(index).unwrap_or_default()
        );
        match index {
            _ if list.items.is_empty() => error.note("the list is empty"),
            Value::Integer(index) if index.is_zero() && list.first == 1 => {
                error.hint("indices start at 1; declare `var x[0..n - 1]` to start at 0")
            }
            Value::Integer(index) if *index < IBig::ZERO && list.first == 1 => {
                error.hint("the last item is `x[len(x)]`")
            }
            _ => error,
        }
    }

    /// The option at `position`, from 0. It is undefined unless `defined` holds and it is `Some`,
    /// as at least one must be.
    pub fn select(
        &mut self,
        position: &Sum,
        defined: Condition,
        options: &[Option<Value>],
        span: Span,
    ) -> Result<Value> {
        let present = || options.iter().flatten();
        let has_conditions = present().any(Value::is_condition);
        if present().any(|value| matches!(value, Value::Text(_) | Value::String(_))) {
            let options =
                options.iter().map(|option| option.clone().unwrap_or(Number::undefined().into()));
            return Ok(Value::Text(Arc::new(Text::OneOf(
                position.clone(),
                defined,
                options.collect(),
            ))));
        } else if present().any(Value::is_sequence) {
            return self.select_list(position, defined, options, span);
        } else if present().any(|value| matches!(value, Value::MaybeBlank(_))) {
            return self.select_with_blanks(position, defined, options, span);
        } else if has_conditions && !present().all(Value::is_condition) {
            return Err(error!(span, "a variable chooses here between a condition and a number")
                .hint("`count(c)` is 1 or 0 for a condition `c`"));
        }
        let mut numbers = if has_conditions {
            Vec::new()
        } else {
            self.scalars(&present().cloned().collect::<Vec<_>>(), span)?
        };
        Compiler::unify(&mut numbers);
        let is_decimal = numbers.iter().any(|number| number.is_decimal);
        let (mut numbers, mut parts) = (numbers.iter(), vec![defined]);
        let mut padded = Vec::new();
        for (at, option) in options.iter().enumerate() {
            let number = option.as_ref().and_then(|_| numbers.next());
            let holds = match (option, number) {
                (_, Some(number)) => number.defined,
                (Some(value), None) => self.condition(value, span)?,
                (None, _) => Condition::FALSE,
            };
            if holds != Condition::TRUE {
                let is_picked = self.graph.is_zero(position.clone().shifted(-IBig::from(at)));
                parts.push(self.graph.implies(is_picked, holds));
            }
            padded.push(number);
        }
        let defined = self.graph.all(parts);
        let Some(filler) = padded.iter().flatten().next() else {
            return Ok(Value::Condition(defined));
        };
        let part = |get: fn(&Number) -> &Sum| {
            padded.iter().map(|number| get(number.unwrap_or(filler)).clone()).collect()
        };
        let top = self.graph.element(position.clone(), part(|number| &number.top));
        let bottom = self.graph.element(position.clone(), part(|number| &number.bottom));
        Ok(Number { top, bottom, defined, kind: filler.kind, is_constant: false, is_decimal }
            .into())
    }

    fn select_list(
        &mut self,
        position: &Sum,
        defined: Condition,
        options: &[Option<Value>],
        span: Span,
    ) -> Result<Value> {
        let lists = options
            .iter()
            .map(|option| option.as_ref().map(|value| self.list(value, span)).transpose());
        let lists = lists.collect::<Result<Vec<_>>>()?;
        let shape =
            |list: &List| -> (usize, i64, Kind) { (list.items.len(), list.first, list.index_kind) };
        let model = lists.iter().flatten().next().expect("an option is present");
        if let Some(other) = lists.iter().flatten().find(|list| shape(list) != shape(model)) {
            let lengths = format!(
                "one has {} and another {}",
                plural(model.items.len(), "item"),
                other.items.len()
            );
            return Err(error!(span, "a variable chooses here between lists whose indices differ")
                .note(lengths));
        }
        let column = |at: usize| {
            lists.iter().map(|list| Some(list.as_ref()?.items[at].clone())).collect::<Vec<_>>()
        };
        let items =
            (0..model.items.len()).map(|at| self.select(position, defined, &column(at), span));
        Ok(model.with_items(items.collect::<Result<_>>()?))
    }
}
