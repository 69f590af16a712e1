//! Declares enums, variables and arrays.

use super::slips;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::program::{Declared, Dimension};
use crate::language::compile::scope::{Block, Meaning, Scope};
use crate::language::compile::value::{Enum, Kind, Value};
use crate::language::syntax::tree::{Name, Node};
use crate::report::{Diagnostic, Span, error, limits};
use crate::solver::engine::IntSet;

impl Compiler<'_> {
    pub fn declare_enum(&mut self, name: &Name, values: &[Name], scope: &mut Scope) -> Result<()> {
        let kind = Kind::Enum(self.enums.len() as u32);
        let spellings = values.iter().map(|value| value.text.to_string()).collect();
        self.enums.push(Enum::new(&name.text, spellings));
        self.declare(
            scope,
            name,
            Meaning::Value(Value::Set((1..=values.len() as i64).into(), kind)),
        )?;
        (1..).zip(values).try_for_each(|(number, value)| {
            self.declare(scope, value, Meaning::Value(Value::of_kind(number, kind)))
        })
    }

    pub fn dimension(&mut self, expr: &Node, scope: &Scope) -> Result<Dimension> {
        let value = self.eval(expr, scope)?;
        let wrong = |compiler: &Self| {
            compiler.mismatch("a size, a range, an enum or a list of constants", &value, expr.span)
        };
        match &value {
            Value::Set(set, kind) if set.ranges().len() <= 1 && *kind != Kind::Bool => {
                let length = usize::try_from(set.len()).unwrap_or(usize::MAX);
                Ok(Dimension {
                    first: set.bounds().map_or(1, |bounds| bounds.0),
                    length,
                    kind: *kind,
                })
            }
            Value::Set(_, Kind::Integer | Kind::Enum(_)) => self.keyed_dimension(&value, expr.span),
            Value::List(list) if !list.is_one_number => self.keyed_dimension(&value, expr.span),
            _ if matches!(value, Value::Set(..)) || value.is_condition() => Err(wrong(self)),
            _ => match self.constant(&value, expr.span)? {
                (size @ 0.., Kind::Integer) => {
                    let length = usize::try_from(size).unwrap_or(usize::MAX);
                    Ok(Dimension { first: 1, length, kind: Kind::Integer })
                }
                (size, Kind::Integer) => {
                    Err(error!(expr.span, "a size cannot be negative, and this is {size}"))
                }
                _ => Err(wrong(self)),
            },
        }
    }

    pub fn afford_variables(&self, more: usize, span: Span) -> Result<()> {
        let count = more as u128 + self.graph.model.domains.len() as u128 - 1;
        limits::check(count, limits::VARIABLES, "variables", span)
    }

    fn domain(&mut self, domain: &Node, scope: &Scope) -> Result<(IntSet, Kind)> {
        let value = self.eval(domain, scope)?;
        slips::refuse_dashed_domain(domain)?;
        if value.has_optional() {
            let hint = "declare the widest range, and state the rest as a constraint";
            return Err(self.not_constant(domain.span).hint(hint));
        }
        let set = match &value {
            Value::List(_) | Value::String(_) => {
                let list = self.list(&value, domain.span)?;
                if list.items.iter().any(has_string) {
                    let items = self.flatten(&list.items, domain.span)?;
                    self.string_domain(&items, domain.span)?
                } else {
                    self.set_of(&list.items, domain.span)?
                }
            }
            _ => value,
        };
        let Value::Set(set, kind) = set else {
            return Err(self.mismatch("a domain", &set, domain.span).hint(
                "write a range such as `1..9`, a set such as `{1, 3, 5}`, an enum or `bool`",
            ));
        };
        Ok((set, kind))
    }

    pub fn declare_variables(
        &mut self,
        names: &[(Name, Vec<Node>)],
        domain: &Node,
        are_helpers: bool,
        scope: &mut Scope,
        block: &mut Block,
    ) -> Result<()> {
        let (mut set, kind) = self.domain(domain, scope).map_err(|error| {
            slips::range_left_open(self.sources.text(domain.span), domain.span).unwrap_or(error)
        })?;
        let is_empty = set.is_empty();
        if is_empty {
            // The block fails instead, which under a condition need not fail the whole model.
            set = [1].into();
        }
        for (name, shape) in names {
            let span = shape.last().map_or(name.span, |last| name.span.to(last.span));
            if shape.len() > limits::NESTING {
                return Err(limits::too_deep(span));
            }
            let dimensions =
                shape.iter().map(|size| self.dimension(size, scope)).collect::<Result<Vec<_>>>()?;
            // The rows of an empty array take room too.
            self.afford_variables(
                dimensions
                    .iter()
                    .fold(1, |count, dimension| dimension.length.max(1).saturating_mul(count)),
                span,
            )?;
            let (first, count) = (
                self.graph.model.domains.len(),
                dimensions.iter().map(|dimension| dimension.length).product(),
            );
            for _ in 0..count {
                self.graph.model.add_var(set.clone(), !are_helpers);
            }
            if is_empty && count > 0 {
                if scope.is_top_level() {
                    let message = "this domain is empty, so there is no solution";
                    let hint = "a range goes from low to high, as in `1..9`";
                    self.warn(Diagnostic::new(domain.span, message).hint(hint));
                }
                self.impose(Value::Bool(false), span, block)?;
            }
            let array =
                nest(&mut (first as u32..).map(|index| Value::Variable(index, kind)), &dimensions);
            let array = self.planted(name, array, kind);
            self.declare(scope, name, Meaning::Value(array))?;
            if are_helpers {
                block.helper = Some(name.span);
            } else {
                self.outputs.insert(
                    name.text.to_string(),
                    Declared { span: name.span, first, dimensions, kind, domain: set.clone() },
                );
            }
        }
        Ok(())
    }
}

fn has_string(value: &Value) -> bool {
    if let Value::List(list) = value {
        list.items.iter().any(has_string)
    } else {
        matches!(value, Value::String(_))
    }
}

fn nest(cells: &mut impl Iterator<Item = Value>, dimensions: &[Dimension]) -> Value {
    match dimensions {
        [] => cells.next().expect("the cells never run out"),
        [outer, inner @ ..] => Value::indexed(
            (0..outer.length).map(|_| nest(cells, inner)).collect(),
            outer.first,
            outer.kind,
        ),
    }
}
