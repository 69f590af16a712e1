//! The built-in functions on whole numbers: divisors, roots, digits and bits.

use dashu_base::{Abs, DivRem};
use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::expressions::arithmetic::reduce_evenly;
use crate::language::compile::expressions::optional::undefined_length;
use crate::language::compile::value::{Kind, Number, Value, verdict};
use crate::language::syntax::tree::Operator;
use crate::report::{Span, error};
use crate::solver::model::{Condition, Numeric, Sum, TooWide, abridged, bits};

pub(crate) const FUNCTIONS: &[Function] = &[
    ("gcd(items...)", &|compiler, call| fold(compiler, call, 0, gcd)),
    ("lcm(items...)", &|compiler, call| fold(compiler, call, 1, lcm)),
    ("is_prime(x)", &is_prime),
    ("isqrt(x)", &isqrt),
    ("digits(x)", &|compiler, call| digits(compiler, call, 10)),
    ("digits_in_base(x, base)", &digits_in_base),
    ("bit_and(items...)", &|compiler, call| bitwise(compiler, call, Operator::And)),
    ("bit_or(items...)", &|compiler, call| bitwise(compiler, call, Operator::Or)),
    ("bit_xor(items...)", &|compiler, call| bitwise(compiler, call, Operator::Xor)),
];

fn first_whole(compiler: &mut Compiler<'_>, call: &Call) -> Result<Number> {
    let number = compiler.number(&call.values[0], call.spans[0])?;
    compiler.whole(number, call.spans[0])
}

fn size(compiler: &mut Compiler<'_>, sum: Sum) -> Sum {
    compiler.graph.max(vec![sum.clone(), sum.negated()])
}

/// Combines whole numbers two at a time. The `neutral` one changes nothing but a sign.
fn fold(
    compiler: &mut Compiler<'_>,
    call: Call,
    neutral: i64,
    combine: impl Fn(&mut Compiler<'_>, [Sum; 2], Span) -> Result<Sum>,
) -> Result<Value> {
    let mut numbers = Vec::new();
    for number in call.numbers_or(compiler, neutral)? {
        numbers.push(compiler.whole(number, call.span)?);
    }
    let defined = compiler.all_defined(&numbers);
    let is_constant = numbers.iter().all(|number| number.is_constant);
    let mut sums = Vec::from_iter(numbers.into_iter().map(|number| number.top));
    if sums.len() < 2 {
        sums.push(Sum::constant(neutral));
    }
    let top = reduce_evenly(sums, |a, b| {
        let words = (a.bits() + b.bits()) as u64 / 64;
        compiler.tick(1 + words * words / 64, call.span)?;
        combine(compiler, [a, b], call.span)
    })?;
    Ok(Number { defined, ..Number::whole(top.unwrap_or_default(), Kind::Integer, is_constant) }
        .into())
}

fn gcd(compiler: &mut Compiler<'_>, mut pair: [Sum; 2], _: Span) -> Result<Sum> {
    pair.sort();
    Ok(compiler.graph.numeric(Numeric::Gcd, pair.into()))
}

fn lcm(compiler: &mut Compiler<'_>, [a, b]: [Sum; 2], span: Span) -> Result<Sum> {
    let common = gcd(compiler, [a.clone(), b.clone()], span)?;
    let (a, b, common) = (size(compiler, a), size(compiler, b), compiler.graph.nonzero(common));
    let own_part = compiler.graph.quotient(a, common);
    let [a, b] = [own_part, b].map(|sum| Number::whole(sum, Kind::Integer, false));
    Ok(compiler.multiply(a, b, span)?.top)
}

fn is_prime(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let x = first_whole(compiler, &call)?;
    let (_, reach) = compiler.graph.range(&x.top);
    if reach > u64::MAX.into() && x.is_constant {
        return Err(error!(call.spans[0], "{} does not fit in 64 bits", abridged(&reach))
            .note("only such numbers can be proved prime here"));
    } else if reach > u64::MAX.into() {
        return Err(TooWide { span: call.spans[0], reach }.into());
    }
    let flag = compiler.graph.numeric(Numeric::IsPrime, vec![x.top]);
    let holds = !compiler.graph.at_most_zero(flag);
    Ok(verdict(compiler.graph.both(x.defined, holds), x.is_constant))
}

fn isqrt(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let x = first_whole(compiler, &call)?;
    let is_natural = compiler.graph.at_most_zero(x.top.clone().negated());
    if x.is_constant && is_natural == Condition::FALSE {
        return Err(error!(call.span, "a negative number has no square root"));
    }
    let natural = compiler.graph.max(vec![x.top, Sum::default()]);
    let top = compiler.graph.numeric(Numeric::SquareRoot, vec![natural]);
    Ok(Number { top, defined: compiler.graph.both(x.defined, is_natural), is_decimal: false, ..x }
        .into())
}

fn digits_in_base(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    match u32::try_from(compiler.constant(&call.values[1], call.spans[1])?.0) {
        Ok(base @ 2..) => digits(compiler, call, base),
        _ => Err(error!(call.spans[1], "a base must be in 2..{}", u32::MAX)),
    }
}

/// From the highest, with no sign and no zeros in front.
fn digits(compiler: &mut Compiler<'_>, call: Call, base: u32) -> Result<Value> {
    let x = first_whole(compiler, &call)?;
    let magnitude = size(compiler, x.top);
    let length = bits(&compiler.graph.range(&magnitude).1) as u64;
    compiler.tick(length * (1 + length / 1_024), call.span)?;
    let mut items = Vec::new();
    if x.is_constant {
        let mut rest = magnitude.constant.abs();
        while items.is_empty() || !rest.is_zero() {
            let (above, digit) = rest.div_rem(IBig::from(base));
            items.push(Value::Integer(digit));
            rest = above;
        }
    } else {
        compiler.tick(length * length, call.span)?;
        for place in 0..compiler.graph.width(&magnitude, base).max(1) {
            let least = if place == 0 { IBig::ZERO } else { IBig::from(base).pow(place as usize) };
            let is_there = compiler.graph.at_most_zero(magnitude.clone().negated().shifted(least));
            if is_there != Condition::TRUE && x.defined != Condition::TRUE {
                return Err(undefined_length(call.spans[0]));
            }
            let digit =
                Number::whole(compiler.graph.digit(&magnitude, base, place), Kind::Integer, false);
            items.push(Value::from(Number { defined: x.defined, ..digit }).only_if(is_there));
        }
    }
    items.reverse();
    Ok(Value::list(items))
}

/// In two's complement, so a negative number has ones in front for ever.
fn bitwise(compiler: &mut Compiler<'_>, call: Call, operator: Operator) -> Result<Value> {
    let neutral = if operator == Operator::And { -1 } else { 0 };
    fold(compiler, call, neutral, |compiler, pair, span| {
        if let [Some(a), Some(b)] = pair.each_ref().map(Sum::as_constant) {
            return Ok(Sum::constant(match operator {
                Operator::And => a & b,
                Operator::Or => a | b,
                _ => a ^ b,
            }));
        }
        let reach = |sum: &Sum| {
            let (low, high) = compiler.graph.range(sum);
            bits(&high.max(-low)) as u32
        };
        let width = reach(&pair[0]).max(reach(&pair[1]));
        compiler.tick(u64::from(width).pow(2), span)?;
        let (graph, mut terms) = (&mut compiler.graph, Vec::new());
        for place in 0..=width {
            let [a, b] = pair.each_ref().map(|sum| {
                let bit = graph.digit(sum, 2, place);
                !graph.at_most_zero(bit)
            });
            let is_set = match operator {
                Operator::And => graph.both(a, b),
                Operator::Or => !graph.both(!a, !b),
                _ => !graph.same(a, b),
            };
            let worth = IBig::ONE << place as usize;
            terms.push(graph.truth(is_set).scaled(&if place == width { -worth } else { worth }));
        }
        Ok(Sum::total(terms))
    })
}
