//! `in` and `not in`.

use std::sync::Arc;

use dashu_int::IBig;
use smallvec::smallvec;

use super::comparison::plainly_equal;
use crate::language::compile::builtins::arguments::{Arguments, Part};
use crate::language::compile::compiler::{Call, Compiler, Result};
use crate::language::compile::scope::Scope;
use crate::language::compile::value::{Kind, Number, Value, verdict};
use crate::language::syntax::tree::{Node, NodeKind, Operator};
use crate::report::{Diagnostic, Error, Span, error};
use crate::solver::constraints::Table;

/// The answer, if the item and the members are constants of the plainest kinds.
fn plainly_among(item: &Value, collection: &Value) -> Option<bool> {
    match (item, collection) {
        (Value::Cell(cell), Value::List(list)) => {
            list.items.iter().try_fold(false, |is_found, it| match it {
                Value::Cell(it) => Some(is_found | (it == cell)),
                _ => None,
            })
        }
        (_, Value::List(list)) => list
            .items
            .iter()
            .try_fold(false, |is_found, it| Some(plainly_equal(item, it)? || is_found)),
        (Value::Integer(number), Value::Set(set, Kind::Integer)) => {
            Some(number.try_into().is_ok_and(|it| set.contains(it)))
        }
        (Value::String(text), Value::Set(set, Kind::Integer)) => {
            Some(text.parse().is_ok_and(|it| set.contains(it) && it.to_string() == **text))
        }
        _ => None,
    }
}

impl Compiler<'_> {
    /// `item in collection`, or `not in`. Either is false if anything in it is undefined.
    pub fn member(
        &mut self,
        is_in: bool,
        item: &Node,
        collection: &Node,
        scope: &Scope,
    ) -> Result<Value> {
        let (mut value, span) = (self.eval(item, scope)?, item.span.to(collection.span));
        if value.is_sequence() {
            let collection = self.eval(collection, scope)?;
            return self.is_row_of(is_in, &value, &collection, span);
        }
        let mut operands = Vec::new();
        let holds = match &collection.kind {
            // The ends of this range may be variables, and of any size.
            NodeKind::Chain(low, rest) if rest[0].0 == Operator::Range => {
                for end in [&**low, &rest[0].1] {
                    let value = self.eval(end, scope)?;
                    let number = self.scalar(&value, end.span)?;
                    operands.push(self.whole(number, end.span)?.into());
                }
                // A range that starts above 0 only asks whether a blank is some clue.
                if matches!(&operands[0], Value::Integer(low) if *low > IBig::ZERO) {
                    value = value.filled().clone();
                }
                let above =
                    self.compare(Operator::AtLeast, &value, &operands[0], [item.span, low.span])?;
                let below = self.compare(
                    Operator::AtMost,
                    &value,
                    &operands[1],
                    [item.span, rest[0].1.span],
                )?;
                let is_whole = self.is_whole(&value, item.span)?;
                self.join(&[above, below, is_whole], true, span)?
            }
            _ => {
                let collection = self.eval(collection, scope)?;
                if collection.is_constant() {
                    value = value.filled().clone();
                }
                if let Some(is_found) = plainly_among(&value, &collection) {
                    self.tick(collection.extent().0 as u64 / 16, span)?;
                    return Ok(Value::Bool(is_found == is_in));
                }
                self.is_among(&value, &collection, &mut operands, span)?
            }
        };
        if is_in {
            return Ok(holds);
        }
        operands.push(value);
        let numbers = operands
            .iter()
            .map(|operand| self.scalar(operand, span))
            .collect::<Result<Vec<_>>>()?;
        let (defined, is_out) = (self.all_defined(&numbers), !self.condition(&holds, span)?);
        Ok(verdict(self.graph.both(defined, is_out), matches!(holds, Value::Bool(_))))
    }

    fn is_whole(&mut self, value: &Value, span: Span) -> Result<Value> {
        let number = self.scalar(value, span)?;
        if number.is_decimal && !number.bottom.is_one() {
            return Err(error!(
                span,
                "a range holds whole numbers only, and this may have decimals"
            )
            .hint("write `low <= x <= high`"));
        }
        let remainder = self.graph.remainder(number.top, number.bottom);
        Ok(verdict(self.graph.is_zero(remainder), number.is_constant))
    }

    /// Adds to `operands` the members that could be undefined.
    fn is_among(
        &mut self,
        value: &Value,
        collection: &Value,
        operands: &mut Vec<Value>,
        span: Span,
    ) -> Result<Value> {
        let mut number = self.scalar(value, span)?;
        let collection = match collection {
            Value::List(list) if list.has_optional => {
                return self.is_among_present(value, &list.items, operands, span);
            }
            Value::List(_) | Value::String(_) => {
                let list = self.list(collection, span)?;
                // What cannot be 0 is no blank, whatever a blank is taken for.
                let may_be_zero = self.may_be_zero(value);
                let counts = |item: &&Value| may_be_zero || !item.is_blank();
                let items = list.items.iter().filter(counts);
                let items = items.map(|item| self.as_kind(item, number.kind, span));
                let items = items.collect::<Result<Vec<_>>>()?;
                self.set_of(&items, span).unwrap_or_else(|_| Value::list(items))
            }
            _ => collection.clone(),
        };
        let Value::Set(set, kind) = &collection else {
            let members = self.list(&collection, span)?;
            let equal = |member: &Value| self.compare(Operator::Equal, value, member, [span; 2]);
            let tests = members.items.iter().map(equal).collect::<Result<Vec<_>>>()?;
            let is_found = self.join(&tests, false, span)?;
            operands.extend(members.items.iter().cloned());
            let numbers = self.scalars(&members.items, span)?;
            let defined = verdict(self.all_defined(&numbers), true);
            return self.join(&[is_found, defined], true, span);
        };
        if !set.is_empty() {
            self.same_kind(number.kind, *kind, span)?;
        }
        let is_constant = std::mem::take(&mut number.is_constant);
        let number = self.whole(Number { is_decimal: false, ..number }, span)?;
        let is_in = self.graph.is_in(number.top, set);
        Ok(verdict(self.graph.both(number.defined, is_in), is_constant))
    }

    fn is_among_present(
        &mut self,
        value: &Value,
        items: &[Value],
        operands: &mut Vec<Value>,
        span: Span,
    ) -> Result<Value> {
        let (mut matches, mut numbers) = (Vec::new(), Vec::new());
        for member in self.members(items, span)? {
            let item = Value::from(member.number.clone());
            let is_equal = self.compare(Operator::Equal, value, &item, [span; 2])?;
            let is_equal = self.condition(&is_equal, span)?;
            matches.push(self.graph.both(member.is_there, is_equal));
            numbers.push(self.or_else(member, &IBig::ZERO));
        }
        let (is_found, defined) = (self.graph.any(matches), self.all_defined(&numbers));
        operands.extend(numbers.into_iter().map(Value::from));
        Ok(Value::Condition(self.graph.both(is_found, defined)))
    }

    /// The same for a string, a cell or a list. Variables among constant rows make a table.
    fn is_row_of(
        &mut self,
        is_in: bool,
        item: &Value,
        collection: &Value,
        span: Span,
    ) -> Result<Value> {
        self.tick(collection.extent().0 as u64 / 16, span)?;
        if let Some(is_found) = plainly_among(item, collection) {
            return Ok(Value::Bool(is_found == is_in));
        } else if let (Value::String(text), Value::Set(set, Kind::Enum(index))) = (item, collection)
        {
            let value = self.enums[*index as usize].find(text);
            return Ok(Value::Bool(value.is_some_and(|it| set.contains(it)) == is_in));
        }
        let members = self.list(collection, span)?;
        let rows = if item.has_optional() {
            members.items.clone()
        } else {
            let row = |member| self.as_row(item, member, span).transpose();
            members.items.iter().filter_map(row).collect::<Result<Vec<_>>>()?
        };
        if is_in && !item.is_constant() && members.is_constant && item.extent().1 == 1 {
            return self.table(item, rows, span);
        }
        let operator = if is_in { Operator::Equal } else { Operator::NotEqual };
        let tests = rows.iter().map(|row| self.compare(operator, item, row, [span; 2]));
        let tests = tests.collect::<Result<Vec<_>>>()?;
        let holds = self.join(&tests, !is_in, span)?;
        let defined = self.is_defined(&[item.clone(), Value::List(members)], span)?;
        self.join(&[holds, defined], true, span)
    }

    /// A member, with its strings as values of the item's enums. `None` for a word that the item
    /// cannot spell, by its length or its letters.
    fn as_row(&mut self, item: &Value, member: &Value, span: Span) -> Result<Option<Value>> {
        let (Value::List(cells), true) = (item, member.is_sequence()) else {
            return if item.is_list() {
                Err(self.mismatch("a list of lists or of words", member, span))
            } else {
                Ok(Some(member.clone()))
            };
        };
        let (row, is_word) = (self.list(member, span)?, matches!(member, Value::String(_)));
        if row.items.len() != cells.items.len() {
            return Ok((!is_word).then(|| member.clone()));
        }
        let values = row
            .items
            .iter()
            .zip(&cells.items)
            .map(|(it, cell)| self.as_kind(it, cell.kind(), span));
        match values.collect::<Result<Vec<_>>>() {
            Err(_) if is_word => Ok(None),
            Ok(values)
                if is_word
                    && !cells.is_constant
                    && values
                        .iter()
                        .zip(&cells.items)
                        .any(|it| matches!(it, (Value::String(_), Value::Variable(..)))) =>
            {
                Ok(None)
            }
            values => Ok(Some(Value::list(values?))),
        }
    }

    fn table(&mut self, item: &Value, rows: Vec<Value>, span: Span) -> Result<Value> {
        let call = Call {
            values: smallvec![item.clone(), Value::list(rows)],
            spans: smallvec![span; 2],
            span,
        };
        let mut arguments = Arguments::new(self, call);
        let mut build = || {
            let table = Table::new(arguments.vars()?, arguments.rows()?)?;
            arguments.alike(Part::Items(0), Part::Items(1))?;
            arguments.holds(Arc::new(table))
        };
        build().map_err(|error| match error {
            Error::Source(report) => report.into_diagnostic(),
            other => Diagnostic::new(span, other.to_string()),
        })
    }
}
