//! Passes over the turns of a loop that would do nothing, as most do in a loop over all pairs.
//!
//! It looks ahead through the rest of the loop's head, and the condition of an `if` that is its whole
//! body. It knows only small integers, cells and constant lists, which it borrows, so it allocates
//! nothing. At anything else, or at any mistake, it leaves the turn to the compiler.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::language::compile::compiler::Compiler;
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::{Kind, List, Value};
use crate::language::syntax::tree::{Identifier, Loop, Node, NodeKind, Operator, Pattern};

/// A deeper expression is left to the compiler, which guards its stack.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
enum Plain<'a> {
    Integer(i64),
    Bool(bool),
    Cell([i64; 2]),
    String(&'a str),
    List(&'a List),
}

impl<'a> Plain<'a> {
    #[inline]
    fn of(value: &'a Value) -> Option<Plain<'a>> {
        match value {
            Value::Integer(number) => number.try_into().ok().map(Plain::Integer),
            Value::Bool(holds) => Some(Plain::Bool(*holds)),
            Value::Cell(cell) => Some(Plain::Cell(*cell)),
            Value::String(text) => Some(Plain::String(text)),
            Value::List(list) if !list.has_optional => Some(Plain::List(list)),
            _ => None,
        }
    }

    #[inline]
    fn item(self, index: Plain<'_>) -> Option<Plain<'a>> {
        match (self, index) {
            (Plain::Cell([row, _]), Plain::Integer(1)) => Some(Plain::Integer(row)),
            (Plain::Cell([_, column]), Plain::Integer(2)) => Some(Plain::Integer(column)),
            (Plain::List(list), Plain::Cell(cell)) if list.index_kind == Kind::Integer => {
                Plain::of(list.cell(cell)?)
            }
            (Plain::List(list), Plain::Integer(at)) if list.index_kind == Kind::Integer => {
                Plain::of(list.at(at)?)
            }
            _ => None,
        }
    }

    #[inline]
    fn order(self, other: Plain<'_>) -> Option<Ordering> {
        match (self, other) {
            (Plain::Integer(a), Plain::Integer(b)) => Some(a.cmp(&b)),
            (Plain::Cell(a), Plain::Cell(b)) => Some(a.cmp(&b)),
            (Plain::String(a), Plain::String(b)) => Some(a.cmp(b)),
            _ => None,
        }
    }
}

struct Lookahead<'a> {
    compiler: &'a Compiler<'a>,
    scope: &'a Scope,
    /// The names that the turn has bound so far.
    bound: SmallVec<[(&'a Identifier, Plain<'a>); 8]>,
}

impl Compiler<'_> {
    /// Whether a turn with this item is sure to end at a `where` in the `rest` of the head, or at `test`.
    pub(super) fn is_idle(
        &self,
        (pattern, item): (&Pattern, &Value),
        rest: &[Loop],
        test: Option<&Node>,
        scope: &Scope,
    ) -> bool {
        let mut lookahead = Lookahead { compiler: self, scope, bound: SmallVec::new() };
        Plain::of(item).and_then(|item| lookahead.is_idle(pattern, item, rest, test)) == Some(true)
    }
}

impl<'a> Lookahead<'a> {
    fn is_idle(
        &mut self,
        pattern: &'a Pattern,
        item: Plain<'a>,
        rest: &'a [Loop],
        test: Option<&'a Node>,
    ) -> Option<bool> {
        self.bind(pattern, item)?;
        for head in rest {
            match head {
                Loop::Where(test) if !self.holds(test, 0)? => return Some(true),
                Loop::Where(_) => {}
                // `x in [value]` only names the value.
                Loop::Each(pattern, Node { kind: NodeKind::List(items), .. })
                    if items.len() == 1 =>
                {
                    self.bind(pattern, self.value(&items[0], 0)?)?;
                }
                Loop::Each(..) => return None,
            }
        }
        Some(!self.holds(test?, 0)?)
    }

    fn bind(&mut self, pattern: &'a Pattern, value: Plain<'a>) -> Option<()> {
        match (pattern, value) {
            (Pattern::Name(name), _) if &*name.text == "_" => {}
            (Pattern::Name(name), _) => self.bound.push((&name.text, value)),
            (Pattern::Unpack(parts, _), Plain::List(list)) if parts.len() == list.items.len() => {
                for (part, item) in parts.iter().zip(&list.items) {
                    self.bind(part, Plain::of(item)?)?;
                }
            }
            (Pattern::Unpack(parts, _), Plain::Cell(cell)) if parts.len() == 2 => {
                for (part, number) in parts.iter().zip(cell) {
                    self.bind(part, Plain::Integer(number))?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    #[inline]
    fn holds(&self, test: &'a Node, depth: usize) -> Option<bool> {
        if let Plain::Bool(holds) = self.value(test, depth)? { Some(holds) } else { None }
    }

    #[inline]
    fn value(&self, node: &'a Node, depth: usize) -> Option<Plain<'a>> {
        match &node.kind {
            NodeKind::Integer(number) => number.try_into().ok().map(Plain::Integer),
            NodeKind::Name(name) => match self.bound.iter().rfind(|bound| bound.0 == name) {
                Some(&(_, value)) => Some(value),
                None => match self.compiler.modules.find(self.scope, Namespace::Values, name)? {
                    Meaning::Value(value) => Plain::of(value),
                    Meaning::Function(..) => None,
                },
            },
            kind if depth < MAX_DEPTH => self.compound(kind, depth + 1),
            _ => None,
        }
    }

    fn compound(&self, kind: &'a NodeKind, depth: usize) -> Option<Plain<'a>> {
        use Operator::*;
        match kind {
            NodeKind::Not(inner) => Some(Plain::Bool(!self.holds(inner, depth)?)),
            NodeKind::Index(base, indices) => {
                let base = self.value(base, depth)?;
                indices.iter().try_fold(base, |list, index| list.item(self.value(index, depth)?))
            }
            NodeKind::Chain(first, rest) if matches!(rest[0].0, And | Or) => {
                let decider = rest[0].0 == Or;
                for operand in std::iter::once(&**first).chain(rest.iter().map(|link| &link.1)) {
                    if self.holds(operand, depth)? == decider {
                        return Some(Plain::Bool(decider));
                    }
                }
                Some(Plain::Bool(!decider))
            }
            NodeKind::Chain(first, rest) if matches!(rest[0].0, Plus | Minus | Times) => {
                let Plain::Integer(first) = self.value(first, depth)? else { return None };
                let step = |left: i64, (operator, operand): &'a (Operator, Node)| match (
                    operator,
                    self.value(operand, depth)?,
                ) {
                    (Plus, Plain::Integer(right)) => left.checked_add(right),
                    (Minus, Plain::Integer(right)) => left.checked_sub(right),
                    (Times, Plain::Integer(right)) => left.checked_mul(right),
                    _ => None,
                };
                rest.iter().try_fold(first, step).map(Plain::Integer)
            }
            NodeKind::Chain(first, rest) => {
                let (mut left, mut all_hold) = (self.value(first, depth)?, true);
                for (operator, operand) in rest {
                    let right = self.value(operand, depth)?;
                    all_hold &= operator.accepts(left.order(right)?)?;
                    left = right;
                }
                Some(Plain::Bool(all_hold))
            }
            _ => None,
        }
    }
}
