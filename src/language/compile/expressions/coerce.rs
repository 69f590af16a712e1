//! Takes a value as the kind of thing that its place needs, or says what is wrong with it.

use std::sync::Arc;

use super::optional::varying_length;
use crate::language::compile::builtins::cells::cell_name;
use crate::language::compile::compiler::{Compiler, Result, try_map};
use crate::language::compile::value::{Kind, List, Number, Value};
use crate::report::{Diagnostic, Span, error, limits};
use crate::solver::model::{Condition, Sum, Term, TooWide, abridged};

impl From<TooWide> for Diagnostic {
    fn from(wide: TooWide) -> Diagnostic {
        let error = Diagnostic::new(wide.span, wide.to_string());
        error
            .hint("give its variables smaller domains, or bound them in an earlier statement")
            .hint("a product may be set equal to a variable with a smaller domain, to use in its place")
    }
}

impl Compiler<'_> {
    pub fn kind_name(&self, kind: Kind) -> String {
        match kind {
            Kind::Enum(index) => format!("a value of `{}`", self.enums[index as usize].name),
            _ => "a number".into(),
        }
    }

    pub fn mismatch(&self, wanted: &str, found: &Value, span: Span) -> Diagnostic {
        let found = match found {
            _ if found.is_condition() => "a condition".into(),
            _ if found.is_list() => "a list".into(),
            Value::String(text) if text.len() < 30 => format!("the string {text:?}"),
            Value::Text(_) | Value::String(_) => "a string".into(),
            Value::Cell(_) => "a cell".into(),
            _ if found.is_blank() => "a blank".into(),
            Value::Optional(..) => "an item of a list whose length depends on a variable".into(),
            Value::Variable(_, kind) => self.kind_name(*kind),
            Value::Number(number) => self.kind_name(number.kind),
            _ => "a number".into(),
        };
        error!(span, "expected {wanted}, found {found}")
    }

    /// A constant as it would be written, if it is short.
    pub fn brief(&self, value: &Value) -> Option<String> {
        match value {
            Value::Integer(number) => Some(abridged(number)),
            Value::Bool(holds) => Some(holds.to_string()),
            Value::String(text) if text.len() < 30 => Some(format!("{text:?}")),
            Value::Cell(cell) => Some(cell_name(*cell)),
            Value::MaybeBlank(_) if value.is_blank() => Some(".".into()),
            Value::Number(number) if number.is_constant => Some(match number.kind {
                Kind::Enum(_) => {
                    number.kind.show((&number.top.constant).try_into().ok()?, &self.enums)
                }
                _ if number.is_decimal => {
                    number.fraction_text(&number.top.constant, &number.bottom.constant)
                }
                _ => format!(
                    "{}/{}",
                    abridged(&number.top.constant),
                    abridged(&number.bottom.constant)
                ),
            }),
            Value::List(list) if list.size <= 10 => {
                let items: Option<Vec<String>> =
                    list.items.iter().map(|item| self.brief(item)).collect();
                Some(format!("[{}]", items?.join(", ")))
            }
            _ => None,
        }
    }

    /// Notes that a constraint mentions a variable.
    pub fn mention(&mut self, index: u32) -> Term {
        self.mentions.note(index as usize);
        Term::Var(index)
    }

    pub fn condition(&mut self, value: &Value, span: Span) -> Result<Condition> {
        match *value.filled() {
            Value::Bool(holds) => Ok(Condition::constant(holds)),
            Value::Condition(condition) => Ok(condition),
            Value::Variable(index, Kind::Bool) => {
                self.mention(index);
                Ok(self.graph.flag(index))
            }
            _ => Err(self.mismatch("a condition", value, span).hint(if value.is_list() {
                "`all(…)` and `any(…)` make one condition of a list"
            } else {
                "compare it with something, as in `x = 1`, or declare the variable `in bool`"
            })),
        }
    }

    /// A condition for a place where it may turn out false.
    pub fn negatable(&mut self, value: &Value, span: Span) -> Result<Condition> {
        let condition = self.condition(value, span)?;
        match self.graph.helper_in(condition) {
            None => Ok(condition),
            Some(helper) => Err(error!(
                span,
                "a def that declares a helper may stand only where it is required to hold"
            )
            .label(helper, "the helper is declared here")
            .hint("state it without a helper, or write its opposite as a def of its own")),
        }
    }

    /// A number or an enum value. A condition counts as 1 or 0.
    pub fn scalar(&mut self, value: &Value, span: Span) -> Result<Number> {
        Ok(match value {
            Value::Integer(number) => Number::constant(number.clone()),
            Value::Bool(holds) => Number::constant(u8::from(*holds)),
            Value::Variable(index, Kind::Bool) => {
                Number::whole(Sum::of(self.mention(*index)), Kind::Integer, false)
            }
            Value::Variable(index, kind) => {
                Number::whole(Sum::of(self.mention(*index)), *kind, false)
            }
            Value::Number(number) => (**number).clone(),
            Value::MaybeBlank(value) => self.unless_blank(value, Condition::TRUE, span)?,
            Value::List(list)
                if list.is_one_number
                    && let Some(one) = list.items.iter().find(|it| !it.is_blank()) =>
            {
                self.scalar(one, span)?
            }
            Value::Condition(_) => {
                let condition = self.negatable(value, span)?;
                Number::whole(self.graph.truth(condition), Kind::Integer, false)
            }
            _ => {
                let hint = value.is_list().then(|| {
                    "pick one item with `[i]`, add them up with `sum(…)`, or use a `for` loop"
                        .into()
                });
                return Err(self.mismatch("a number", value, span).maybe_hint(hint));
            }
        })
    }

    pub fn number(&mut self, value: &Value, span: Span) -> Result<Number> {
        match self.scalar(value, span)? {
            number if number.kind == Kind::Integer => Ok(number),
            _ => Err(self
                .mismatch("a number", value, span)
                .note("enum values can be compared, but not used in arithmetic")),
        }
    }

    pub fn same_kind(&self, a: Kind, b: Kind, span: Span) -> Result<()> {
        let plain = |kind: Kind| if kind == Kind::Bool { Kind::Integer } else { kind };
        if plain(a) == plain(b) {
            Ok(())
        } else {
            Err(error!(span, "this mixes {} with {}", self.kind_name(a), self.kind_name(b)))
        }
    }

    /// Numbers, or values of one enum.
    pub fn scalars(&mut self, values: &[Value], span: Span) -> Result<Vec<Number>> {
        let numbers = try_map(values, |value| self.scalar(value, span))?;
        numbers.iter().try_for_each(|number| self.same_kind(numbers[0].kind, number.kind, span))?;
        Ok(numbers)
    }

    /// The same number with the denominator 1: undefined where it is a fraction. That would drop
    /// most decimals unseen, so they are refused.
    pub fn whole(&mut self, number: Number, span: Span) -> Result<Number> {
        if number.bottom.is_one() {
            return Ok(number);
        }
        let hint = if number.is_decimal {
            "count in a smaller unit, as in `100 * price`, or use `round`, `floor` or `ceil`"
        } else {
            "`/` is exact; `div` rounds down"
        };
        if number.is_constant {
            return match Value::from(number) {
                Value::Integer(value) => Ok(Number::constant(value)),
                fraction => {
                    let found = self.brief(&fraction).unwrap_or_default();
                    Err(error!(span, "expected a whole number, found {found}").hint(hint))
                }
            };
        } else if number.is_decimal {
            return Err(
                error!(span, "expected a whole number, and this may have decimals").hint(hint)
            );
        }
        let remainder = self.graph.remainder(number.top.clone(), number.bottom.clone());
        let divides = self.graph.is_zero(remainder);
        let top = self.graph.quotient(number.top, number.bottom);
        Ok(Number {
            defined: self.graph.both(number.defined, divides),
            ..Number::whole(top, number.kind, false)
        })
    }

    pub fn not_constant(&self, span: Span) -> Diagnostic {
        error!(span, "this must be a constant, but it depends on a variable")
    }

    /// A constant whole number or enum value.
    pub fn constant(&mut self, value: &Value, span: Span) -> Result<(i64, Kind)> {
        if let Value::Integer(number) = value
            && let Ok(number) = number.try_into()
        {
            return Ok((number, Kind::Integer));
        }
        let number = self.scalar(value, span)?;
        if !number.is_constant {
            return Err(self.not_constant(span));
        }
        let Number { top, kind, .. } = self.whole(number, span)?;
        match i64::try_from(&top.constant) {
            Ok(value) => Ok((value, kind)),
            Err(_) => Err(error!(span, "{} does not fit in 64 bits", abridged(&top.constant))),
        }
    }

    #[inline]
    pub fn list(&mut self, value: &Value, span: Span) -> Result<Arc<List>> {
        match value {
            Value::List(list) if !list.has_optional => Ok(list.clone()),
            _ => self.made_list(value, span),
        }
    }

    /// The same, but some of its items may be optional.
    #[inline]
    pub fn loose_list(&mut self, value: &Value, span: Span) -> Result<Arc<List>> {
        if let Value::List(list) = value { Ok(list.clone()) } else { self.made_list(value, span) }
    }

    fn made_list(&mut self, value: &Value, span: Span) -> Result<Arc<List>> {
        let plain = |items| Arc::new(List::new(items, 1, Kind::Integer));
        match value {
            Value::List(_) => Err(varying_length(span)),
            Value::Cell(cell) => {
                Ok(plain(cell.iter().map(|&it| Value::Integer(it.into())).collect()))
            }
            Value::String(text) => {
                self.tick(text.len() as u64, span)?;
                Ok(plain(
                    text.chars()
                        .map(|c| Value::String((&*c.encode_utf8(&mut [0; 4])).into()))
                        .collect(),
                ))
            }
            Value::Set(set, _) if set.len() > limits::LIST_LENGTH as u128 => {
                Err(limits::too_long(span))
            }
            Value::Set(set, kind) => {
                self.tick(set.len() as u64, span)?;
                Ok(plain(set.iter().map(|value| Value::of_kind(value, *kind)).collect()))
            }
            _ => Err(self.mismatch("a list", value, span)),
        }
    }

    /// The rows of a list of lists that are all as long.
    pub fn grid(&mut self, value: &Value, span: Span) -> Result<Vec<Arc<List>>> {
        let row = |compiler: &mut Self, row: &Value| {
            if row.is_list() {
                compiler.list(row, span)
            } else {
                Err(error!(span, "expected a grid, which is a list of rows, found a plain list"))
            }
        };
        let rows = self
            .list(value, span)?
            .items
            .iter()
            .map(|item| row(self, item))
            .collect::<Result<Vec<_>>>()?;
        if rows.iter().all(|row| row.items.len() == rows[0].items.len()) {
            Ok(rows)
        } else {
            Err(error!(span, "expected a grid, but these rows differ in length"))
        }
    }

    /// The items of some values, at whatever depth.
    pub fn flatten(&mut self, values: &[Value], span: Span) -> Result<Vec<Value>> {
        let sizes = values.iter().map(|value| value.extent().0).fold(0, usize::saturating_add);
        let mut flat = Vec::with_capacity(sizes.min(limits::LIST_LENGTH));
        self.flatten_into(values, &mut flat, span)?;
        Ok(flat)
    }

    fn flatten_into(&mut self, values: &[Value], flat: &mut Vec<Value>, span: Span) -> Result<()> {
        self.tick(values.len() as u64 / 4, span)?;
        for value in values {
            match value {
                Value::List(list) => self.flatten_into(&list.items, flat, span)?,
                Value::Set(..) => flat.extend_from_slice(&self.list(value, span)?.items),
                Value::Optional(is_there, item) => {
                    for item in self.flatten(std::slice::from_ref(item), span)? {
                        flat.push(match item {
                            Value::Optional(inner, item) => {
                                Value::Optional(self.graph.both(*is_there, inner), item)
                            }
                            item => Value::Optional(*is_there, item.into()),
                        });
                    }
                }
                _ => flat.push(value.clone()),
            }
            if flat.len() > limits::LIST_LENGTH {
                return Err(limits::too_long(span));
            }
        }
        Ok(())
    }
}
