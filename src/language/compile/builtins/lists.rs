//! The built-in functions on lists that the library could not say, or not quickly.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::value::{Key, Kind, Number, Value};
use crate::report::{Diagnostic, Span, error, limits};
use crate::solver::model::Sum;

pub(crate) const FUNCTIONS: &[Function] = &[
    ("len(list)", &len),
    ("indices(list)", &indices),
    ("flatten(items...)", &|_, mut call| Ok(call.values.remove(0))),
    ("concat(lists)", &concat),
    ("reverse(list)", &reverse),
    ("sorted(list)", &sorted),
    ("grouped(pairs)", &grouped),
    ("transpose(grid)", &transpose),
    ("diagonal(grid)", &|compiler, call| diagonal(compiler, call, false)),
    ("antidiagonal(grid)", &|compiler, call| diagonal(compiler, call, true)),
];

impl Compiler<'_> {
    pub fn key(&mut self, value: &Value, span: Span) -> Result<Key> {
        Ok(match value {
            Value::Integer(number) => Key::Number(number.clone().into()),
            Value::Number(it) if it.is_constant => Key::Number(it.as_ratio()),
            Value::Cell(cell) => Key::Cell(*cell),
            Value::String(text) => Key::String(text.clone()),
            _ if value.is_list() => {
                let list = self.list(value, span)?;
                self.tick(list.items.len() as u64, span)?;
                Key::List(
                    list.items.iter().map(|item| self.key(item, span)).collect::<Result<_>>()?,
                )
            }
            _ => Key::Number(self.constant(value, span)?.0.into()),
        })
    }

    /// The two items of a pair.
    pub fn pair(&mut self, value: &Value, span: Span) -> Result<[Value; 2]> {
        if let Value::List(list) = value
            && let ([a, b], false) = (&list.items[..], list.has_optional)
        {
            return Ok([a.clone(), b.clone()]);
        }
        match value
            .is_sequence()
            .then(|| self.list(value, span))
            .transpose()?
            .as_ref()
            .map(|it| &it.items[..])
        {
            Some([a, b]) => Ok([a.clone(), b.clone()]),
            _ => Err(error!(span, "expected a list of pairs, such as `[[1, 2], [2, 3]]`")),
        }
    }
}

fn len(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    Ok(Value::Integer(match &call.values[0] {
        Value::Set(set, _) => set.len().into(),
        Value::List(list) if list.has_optional => {
            return Ok(Number::whole(compiler.length(list), Kind::Integer, false).into());
        }
        list => compiler.list(list, call.spans[0])?.items.len().into(),
    }))
}

fn indices(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let list = compiler.loose_list(&call.values[0], call.spans[0])?;
    if list.has_optional {
        let length = compiler.length(&list);
        return compiler.variable_range([Sum::constant(1), length], Kind::Integer, call.span);
    } else if let Some(keys) = compiler.keys_of(&list) {
        return Ok(Value::list(keys.values().cloned().collect()));
    }
    Ok(Value::Set((list.first..=list.last()).into(), list.index_kind))
}

fn concat(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let mut items = Vec::new();
    for list in &compiler.list(&call.values[0], call.spans[0])?.items {
        items.extend_from_slice(&compiler.loose_list(list, call.spans[0])?.items);
        if items.len() > limits::LIST_LENGTH {
            return Err(limits::too_long(call.span));
        }
    }
    compiler.tick(items.len() as u64 / 4, call.span)?;
    Ok(Value::list(items))
}

fn sorted(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (list, span) = (compiler.list(&call.values[0], call.spans[0])?, call.spans[0]);
    if !list.is_constant {
        return Err(compiler
            .not_constant(span)
            .hint("`sort(xs, ys)` requires `ys` to be `xs` in order"));
    }
    compiler.tick(list.items.len() as u64, span)?;
    let keyed = list.items.iter().map(|item| Ok((compiler.key(item, span)?, item.clone())));
    let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Value::list(keyed.into_iter().map(|it| it.1).collect()))
}

/// From `[key, item]` pairs to `[key, items]`, in the order that the keys first come.
fn grouped(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (list, span) = (compiler.list(&call.values[0], call.spans[0])?, call.spans[0]);
    compiler.tick(list.items.len() as u64, span)?;
    let mut groups = IndexMap::<_, _, FxBuildHasher>::default();
    for pair in &list.items {
        let [key, item] = compiler.pair(pair, span)?;
        let entry = groups.entry(compiler.key(key.filled(), span)?);
        let (_, items) = entry.or_insert_with(|| (key, Vec::new()));
        items.push(item);
    }
    let group = |(key, items)| Value::list(vec![key, Value::list(items)]);
    Ok(Value::list(groups.into_values().map(group).collect()))
}

fn reverse(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    if let Value::String(text) = &call.values[0] {
        return Ok(Value::String(String::from_iter(text.chars().rev()).into()));
    }
    let list = compiler.loose_list(&call.values[0], call.spans[0])?;
    Ok(list.with_items(list.items.iter().rev().cloned().collect()))
}

fn transpose(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (outer, rows) = (
        compiler.list(&call.values[0], call.spans[0])?,
        compiler.grid(&call.values[0], call.spans[0])?,
    );
    let Some(first) = rows.first() else { return Ok(Value::list(Vec::new())) };
    let column =
        |at: usize| outer.with_items(rows.iter().map(|row| row.items[at].clone()).collect());
    Ok(first.with_items((0..first.items.len()).map(column).collect()))
}

fn diagonal(compiler: &mut Compiler<'_>, call: Call, is_anti: bool) -> Result<Value> {
    let rows = compiler.grid(&call.values[0], call.spans[0])?;
    if let Some(row) = rows.first().filter(|row| row.items.len() != rows.len()) {
        let message = format!(
            "only a square grid has diagonals, and this one is {}×{}",
            rows.len(),
            row.items.len()
        );
        return Err(Diagnostic::new(call.spans[0], message));
    }
    let cell = |at: usize| rows[at].items[if is_anti { rows.len() - 1 - at } else { at }].clone();
    Ok(Value::list((0..rows.len()).map(cell).collect()))
}
