//! From a fraction to a whole number, or to one with fewer decimals.

use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::value::{Number, Value};
use crate::report::error;
use crate::solver::model::Sum;

pub(crate) const FUNCTIONS: &[Function] =
    &[("floor(x)", &floor), ("ceil(x)", &ceil), ("round(x, places?)", &round)];

const MAX_PLACES: i64 = 100;

fn floor(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let x = compiler.number(&call.values[0], call.spans[0])?;
    let top = compiler.graph.quotient(x.top, x.bottom);
    Ok(Number { top, bottom: Sum::constant(1), is_decimal: false, ..x }.into())
}

fn ceil(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let x = compiler.number(&call.values[0], call.spans[0])?;
    let top = compiler.graph.quotient(x.top.negated(), x.bottom).negated();
    Ok(Number { top, bottom: Sum::constant(1), is_decimal: false, ..x }.into())
}

/// A half goes away from zero.
fn round(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let x = compiler.number(&call.values[0], call.spans[0])?;
    let places = match call.values.get(1) {
        Some(places) => compiler.constant(places, call.spans[1])?.0,
        None => 0,
    };
    if !(0..=MAX_PLACES).contains(&places) {
        return Err(error!(call.spans[1], "the places must be in 0..{MAX_PLACES}"));
    }
    let (unit, two) = (IBig::from(10).pow(places as usize), IBig::from(2));
    let is_negative = compiler.graph.at_most_zero(x.top.clone().shifted(1));
    let doubled = x.top.scaled(&(&unit * &two));
    let nudged = doubled.plus(x.bottom.clone()).minus(compiler.graph.truth(is_negative));
    let top = compiler.graph.quotient(nudged, x.bottom.scaled(&two));
    Ok(Number { top, bottom: Sum::constant(unit), is_decimal: places > 0, ..x }.into())
}
