//! The built-in functions that are neither constraint types nor in the prelude.

use dashu_int::IBig;

use super::arithmetic::reduce_evenly;
use super::compiler::{Call, Callee, Compiler, Result};
use super::value::{Number, Text, Value};
use crate::language::syntax::tree::Operator;
use crate::report::{Diagnostic, error, limits};
use crate::solver::model::Sum;

pub(super) const FUNCTIONS: [(&str, &Callee); 20] = [
    ("sum(items...)", &sum),
    ("product(items...)", &product),
    ("min(items...)", &|compiler, call| extreme(compiler, call, IBig::NEG_ONE)),
    ("max(items...)", &|compiler, call| extreme(compiler, call, IBig::ONE)),
    ("abs(x)", &abs),
    ("all(conditions...)", &|compiler, call| compiler.join(call.items(), true, call.span)),
    ("any(conditions...)", &|compiler, call| compiler.join(call.items(), false, call.span)),
    ("count(conditions...)", &count),
    ("number(digits...)", &number),
    ("distinct_count(items...)", &distinct_count),
    ("len(list)", &len),
    ("flatten(items...)", &|_, mut call| Ok(call.values.remove(0))),
    ("reverse(list)", &reverse),
    ("transpose(grid)", &transpose),
    ("diagonal(grid)", &|compiler, call| diagonal(compiler, call, false)),
    ("antidiagonal(grid)", &|compiler, call| diagonal(compiler, call, true)),
    ("neighbours(grid, row, column)", &|compiler, call| adjacent(compiler, call, false)),
    ("around(grid, row, column)", &|compiler, call| adjacent(compiler, call, true)),
    ("assert(condition, message)", &assert),
    ("given(grid, clues, blank?)", &super::given::given),
];

impl Call {
    /// The arguments of a function that flattens them.
    fn items(&self) -> &[Value] {
        if let [Value::List(list)] = &self.values[..] { &list.items } else { &[] }
    }

    fn numbers(&self, compiler: &mut Compiler<'_>) -> Result<Vec<Number>> {
        self.items().iter().map(|item| compiler.number(item, self.span)).collect()
    }
}

fn sum(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let numbers = call.numbers(compiler)?;
    Ok(compiler.add(numbers, call.span)?.into())
}

fn assert(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    fn spell(compiler: &Compiler<'_>, value: &Value) -> String {
        let Value::Text(text) = value else { return compiler.brief(value).unwrap_or("…".into()) };
        match &**text {
            Text::Characters(text) => text.clone(),
            Text::Joined(parts) => parts.iter().map(|part| spell(compiler, part)).collect(),
            Text::OneOf(..) => "…".into(),
        }
    }
    match call.values[0] {
        Value::Bool(true) => Ok(Value::Bool(true)),
        Value::Bool(false) => Err(Diagnostic::new(call.spans[0], spell(compiler, &call.values[1]))),
        _ => Err(error!(call.spans[0], "`assert` takes a condition on constants")
            .hint("a condition on variables is a constraint, and stands by itself")),
    }
}

fn product(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let product =
        reduce_evenly(call.numbers(compiler)?, |a, b| compiler.multiply(a, b, call.span))?;
    Ok(product.unwrap_or(Number::constant(1)).into())
}

fn extreme(compiler: &mut Compiler<'_>, call: Call, sign: IBig) -> Result<Value> {
    let numbers = compiler.scalars(call.items(), call.span)?;
    if numbers.is_empty() {
        return Err(error!(call.span, "this is undefined, because the list is empty"));
    }
    Ok(compiler.extreme(numbers, sign, call.span)?.into())
}

fn abs(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let number = compiler.number(&call.values[0], call.spans[0])?;
    let top = compiler.graph.max(vec![number.top.clone(), number.top.clone().negated()]);
    Ok(Number { top, ..number }.into())
}

fn count(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    if let Some(item) = call.items().iter().find(|item| !item.is_condition()) {
        let error = compiler.mismatch("conditions to count", item, call.span);
        return Err(
            error.hint("write `count(x = 3 for x in xs)`, or `len(xs)` for the length of a list")
        );
    }
    sum(compiler, call)
}

fn number(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    // Each digit keeps its own power of ten, so the memory grows with the square of the length.
    if call.items().len() > limits::NUMBER_BITS / 32 {
        return Err(limits::too_large(call.span));
    }
    let (mut place, mut terms) = (IBig::ONE, Vec::new());
    for digit in call.numbers(compiler)?.into_iter().rev() {
        terms.push(Number { top: digit.top.scaled(&place), ..digit });
        place *= 10;
    }
    Ok(compiler.add(terms, call.span)?.into())
}

/// Counts the values that occur or, if there are more of those to try, the items that are new.
fn distinct_count(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (items, span) = (call.items(), call.span);
    let numbers = compiler.scalars(items, span)?;
    let ranges: Vec<_> = numbers.iter().map(|number| compiler.graph.range(&number.top)).collect();
    let low = ranges.iter().map(|range| range.0.clone()).min().unwrap_or_default();
    let values = usize::try_from(
        ranges.into_iter().map(|range| range.1).max().unwrap_or_default() - &low + 1,
    );
    let by_value = values.ok().filter(|&values| {
        values <= 2 * items.len() && numbers.iter().all(|number| number.bottom.is_one())
    });
    let mut counted = Vec::new();
    for at in 0..by_value.unwrap_or(items.len()) {
        let (value, others) = match by_value {
            Some(_) => {
                (Number::whole(Sum::constant(&low + at), numbers[0].kind, true).into(), items)
            }
            None => (items[at].clone(), &items[..at]),
        };
        compiler.tick(others.len() as u64, span)?;
        let tests =
            others.iter().map(|other| compiler.compare(Operator::Equal, other, &value, [span; 2]));
        let tests = tests.collect::<Result<Vec<_>>>()?;
        let occurs = compiler.join(&tests, false, span)?;
        let counts = if by_value.is_some() { occurs } else { compiler.not(&occurs, span)? };
        counted.push(compiler.number(&counts, span)?);
    }
    let (total, is_constant) =
        (compiler.add(counted, span)?, numbers.iter().all(|number| number.is_constant));
    Ok(Number { defined: compiler.all_defined(&numbers), is_constant, ..total }.into())
}

fn len(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    Ok(Value::Integer(match &call.values[0] {
        Value::Set(set, _) => set.len().into(),
        list => compiler.list(list, call.spans[0])?.items.len().into(),
    }))
}

fn reverse(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let list = compiler.list(&call.values[0], call.spans[0])?;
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

fn adjacent(compiler: &mut Compiler<'_>, call: Call, with_corners: bool) -> Result<Value> {
    let (row, _) = compiler.constant(&call.values[1], call.spans[1])?;
    let (column, _) = compiler.constant(&call.values[2], call.spans[2])?;
    let centre = [1, 2].map(|at| (Some(call.values[at].clone()), call.spans[at]));
    compiler.pick_strictly(&call.values[0], &centre)?;
    let (rows, mut cells) = (compiler.list(&call.values[0], call.spans[0])?, Vec::new());
    for down in -1..=1 {
        let Some(line) = rows.get(&(IBig::from(row) + down)) else { continue };
        let line = compiler.list(line, call.spans[0])?;
        let steps = (-1..=1)
            .filter(|&right| (down, right) != (0, 0) && (with_corners || down * right == 0));
        cells.extend(steps.filter_map(|right| line.get(&(IBig::from(column) + right)).cloned()));
    }
    Ok(Value::list(cells))
}
