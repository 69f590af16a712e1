//! The built-in functions on numbers and conditions.

use std::borrow::Cow;

use dashu_base::Abs;
use dashu_int::IBig;
use smallvec::smallvec;

use crate::language::compile::compiler::{Call, Compiler, Function, Result, try_map};
use crate::language::compile::expressions::arithmetic::reduce_evenly;
use crate::language::compile::expressions::optional::Member;
use crate::language::compile::value::{Kind, Number, Text, Value};
use crate::language::data::{self, Datum};
use crate::language::syntax::tree::Operator;
use crate::report::{Diagnostic, error, limits};
use crate::solver::model::{Condition, Sum};

pub(crate) const FUNCTIONS: &[Function] = &[
    ("sum(items...)", &sum),
    ("product(items...)", &product),
    ("min(items...)", &|compiler, call| extreme(compiler, call, IBig::NEG_ONE)),
    ("max(items...)", &|compiler, call| extreme(compiler, call, IBig::ONE)),
    ("abs(x)", &abs),
    ("all(conditions...)", &|compiler, call| join(compiler, call, true)),
    ("any(conditions...)", &|compiler, call| join(compiler, call, false)),
    ("count(conditions...)", &count),
    ("number(digits...)", &number),
    ("distinct_count(items...)", &distinct_count),
    ("assert(condition, message)", &assert),
];

impl Call {
    /// The arguments of a function that flattens them.
    pub fn items(&self) -> &[Value] {
        if let [Value::List(list)] = &self.values[..] { &list.items } else { &[] }
    }

    /// The same, with 0 or 1 in place of an optional item wherever it is left out.
    fn items_or(&self, compiler: &mut Compiler<'_>, absent: i64) -> Result<Cow<'_, [Value]>> {
        if !self.values[0].has_optional() {
            return Ok(self.items().into());
        }
        let settled = |item: &Value| {
            let Value::Optional(is_there, item) = item else { return Ok(item.clone()) };
            if item.is_sequence() || matches!(**item, Value::Text(_)) {
                return Ok(Value::clone(item));
            }
            let options = [Value::of_kind(absent, item.kind()), Value::clone(item)].map(Some);
            let position = compiler.graph.truth(*is_there);
            compiler.select(&position, Condition::TRUE, &options, self.span)
        };
        self.items().iter().map(settled).collect()
    }

    /// The same as numbers.
    pub fn numbers_or(&self, compiler: &mut Compiler<'_>, absent: i64) -> Result<Vec<Number>> {
        try_map(self.items(), |item| {
            let member = compiler.member_of(item, self.span)?;
            Ok(compiler.or_else(member, &absent.into()))
        })
    }
}

fn sum(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let items = call.items_or(compiler, 0)?;
    // Integers and plain variables go straight into one sum.
    let (mut plain, mut numbers) = (Sum::default(), Vec::new());
    for item in items.iter() {
        match *item {
            Value::Integer(ref number) => plain.constant += number,
            Value::Bool(holds) => plain.constant += u8::from(holds),
            Value::Variable(index, Kind::Bool | Kind::Integer) => {
                plain.terms.push((compiler.mention(index), IBig::ONE))
            }
            Value::MaybeBlank(ref blank) if compiler.is_no_clue(blank) => {}
            _ => numbers.push(compiler.number(item, call.span)?),
        }
    }
    let is_constant = plain.terms.is_empty();
    let plain = Number::whole(Sum::total([plain]), Kind::Integer, is_constant);
    if numbers.is_empty() {
        return Ok(plain.into());
    }
    numbers.push(plain);
    Ok(compiler.add(numbers, call.span)?.into())
}

fn join(compiler: &mut Compiler<'_>, call: Call, needs_all: bool) -> Result<Value> {
    let items = call.items_or(compiler, needs_all.into())?;
    compiler.join(&items, needs_all, call.span)
}

fn assert(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    fn spell(compiler: &Compiler<'_>, value: &Value) -> String {
        let Value::Text(text) = value else {
            return compiler.spelt(value).or_else(|| compiler.brief(value)).unwrap_or("…".into());
        };
        match &**text {
            Text::Joined(parts) => parts.iter().map(|part| spell(compiler, part)).collect(),
            Text::OneOf(..) => "…".into(),
        }
    }
    match call.values[0].filled() {
        Value::Bool(true) => Ok(Value::Bool(true)),
        Value::Bool(false) if compiler.supplied.is_draft => Ok(Value::Bool(true)),
        Value::Bool(false) => Err(Diagnostic::new(call.spans[0], spell(compiler, &call.values[1]))),
        _ => Err(error!(call.spans[0], "`assert` takes a condition on constants")
            .note("this depends on a variable, or on the length of a list that does")
            .hint("a condition on variables is a constraint, and stands by itself")),
    }
}

fn product(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let product =
        reduce_evenly(call.numbers_or(compiler, 1)?, |a, b| compiler.multiply(a, b, call.span))?;
    Ok(product.unwrap_or(Number::constant(1)).into())
}

fn extreme(compiler: &mut Compiler<'_>, call: Call, sign: IBig) -> Result<Value> {
    let integers =
        call.items().iter().map(|it| if let Value::Integer(it) = it { Some(it) } else { None });
    if let Some(integers) = integers.collect::<Option<Vec<_>>>()
        && let Some(best) =
            if sign.is_one() { integers.iter().max() } else { integers.iter().min() }
    {
        return Ok(Value::Integer((*best).clone()));
    }
    let members = compiler.members(call.items(), call.span)?;
    if members.is_empty() {
        return Err(error!(call.span, "this is undefined, because the list is empty"));
    }
    let has_any = compiler.graph.any(members.iter().map(|member| member.is_there).collect());
    let stand_in = compiler.beyond(&members, &-&sign);
    let numbers = members.into_iter().map(|member| compiler.or_else(member, &stand_in)).collect();
    let extreme = compiler.extreme(numbers, sign, call.span)?;
    Ok(Number { defined: compiler.graph.both(extreme.defined, has_any), ..extreme }.into())
}

fn abs(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    if let Value::Integer(number) = &call.values[0] {
        return Ok(Value::Integer(number.abs()));
    }
    let number = compiler.number(&call.values[0], call.spans[0])?;
    let top = compiler.graph.max(vec![number.top.clone(), number.top.clone().negated()]);
    Ok(Number { top, ..number }.into())
}

fn count(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    if let Some(item) = call.items_or(compiler, 0)?.iter().find(|item| !item.is_condition()) {
        let error = compiler.mismatch("conditions to count", item, call.span);
        return Err(
            error.hint("write `count(x = 3 for x in xs)`, or `len(xs)` for the length of a list")
        );
    }
    sum(compiler, call)
}

fn number(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    if let [Value::String(text)] = call.items() {
        // `1,200` and `1.200` may have a thousands separator.
        let is_clear = !text.contains(',')
            && text.trim().split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3);
        return match data::number(text.trim()).filter(|_| is_clear) {
            Some(Datum::Integer(number)) => Ok(Value::Integer(number)),
            Some(Datum::Decimal(number)) => Ok(Number::decimal(&number).into()),
            _ => Err(error!(call.span, "{text:?} is not a number such as `12` or `4.5`")),
        };
    }
    // Each digit keeps its own power of ten, so the memory grows with the square of the length.
    if call.items().len() > limits::NUMBER_BITS / 32 {
        return Err(limits::too_large(call.span));
    }
    let (mut place, mut terms) = (Number::constant(1), Vec::new());
    for item in call.items().iter().rev() {
        let member = compiler.member_of(item, call.span)?;
        let shift = Member { is_there: member.is_there, number: Number::constant(10) };
        let (digit, shift) =
            (compiler.or_else(member, &IBig::ZERO), compiler.or_else(shift, &IBig::ONE));
        terms.push(compiler.multiply(digit, place.clone(), call.span)?);
        place = compiler.multiply(place, shift, call.span)?;
    }
    Ok(compiler.add(terms, call.span)?.into())
}

/// Counts the values that occur or, if there are more of those to try, the items that are new.
fn distinct_count(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (items, span) = (call.items(), call.span);
    if let [Value::List(list)] = &call.values[..]
        && list.has_optional
    {
        let absent = compiler.length(list).negated().shifted(items.len());
        let filled = Value::list(compiler.kept_apart(items, span)?);
        let all = distinct_count(compiler, Call { values: smallvec![filled], ..call })?;
        let all = compiler.number(&all, span)?;
        return Ok(Number { top: all.top.minus(absent), ..all }.into());
    }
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
