//! Lists whose length is a decision, such as `xs[1..k]` and `[x for x in xs where x > 3]`.
//!
//! Such a list has every item that could be in it, each with the condition under which it is there.
//! Its indices count only those that are.

use dashu_int::IBig;

use crate::language::compile::compiler::{Compiler, Result, try_map};
use crate::language::compile::value::{Kind, List, Number, Value};
use crate::language::syntax::tree::Operator;
use crate::report::{Diagnostic, Span, error, limits};
use crate::solver::model::{Condition, Sum};

/// A number in such a list.
pub(crate) struct Member {
    pub is_there: Condition,
    pub number: Number,
}

pub(crate) fn varying_length(span: Span) -> Diagnostic {
    error!(span, "this list must have a constant length, but that depends on a variable")
        .hint("keep every item, with a stand-in for those left out: `if c then x else 0`")
}

pub(crate) fn undefined_length(span: Span) -> Diagnostic {
    error!(span, "this may be undefined, and the length of a list depends on it")
        .hint("name it with a variable, as in `helper k in 0..9; k = …`")
}

impl Compiler<'_> {
    pub fn length(&mut self, list: &List) -> Sum {
        Sum::total(list.items.iter().map(|item| self.graph.truth(item.presence().0)))
    }

    /// The whole numbers or enum values from one sum to another.
    pub fn variable_range(
        &mut self,
        [low, high]: [Sum; 2],
        kind: Kind,
        span: Span,
    ) -> Result<Value> {
        let ends = [self.graph.range(&low).0, self.graph.range(&high).1];
        let [Ok(first), Ok(last)] = ends.map(i64::try_from) else {
            return Err(limits::too_long(span));
        };
        let hull = self.list(&Value::Set((first..=last).into(), kind), span)?;
        self.afford_variables(hull.items.len(), span)?;
        let mut items = Vec::new();
        for (value, item) in (first..=last).zip(&hull.items) {
            self.tick((low.terms.len() + high.terms.len()) as u64, span)?;
            let is_above = self.graph.at_most_zero(low.clone().shifted(-IBig::from(value)));
            let is_below = self.graph.at_most_zero(high.clone().negated().shifted(value));
            items.push(item.clone().only_if(self.graph.both(is_above, is_below)));
        }
        Ok(Value::list(items))
    }

    /// For a position from 0 among the items that are there: its place among them all, and whether the
    /// list is that long.
    pub fn place_of_present(
        &mut self,
        list: &List,
        position: Sum,
        span: Span,
    ) -> Result<(Sum, Condition)> {
        let presences = Vec::from_iter(list.items.iter().map(|item| item.presence().0));
        self.tick(presences.len() as u64, span)?;
        let is_start = presences.windows(2).all(|two| self.graph.entails(two[1], two[0]));
        let is_end = presences.windows(2).all(|two| self.graph.entails(two[0], two[1]));
        let constant = position.as_constant().and_then(|at| usize::try_from(at).ok());
        if is_start && let Some(&is_there) = constant.and_then(|at| presences.get(at)) {
            return Ok((position, is_there));
        }
        let length = self.length(list);
        let is_natural = self.graph.at_most_zero(position.clone().negated());
        let is_reached = self.graph.at_most_zero(position.clone().shifted(1).minus(length.clone()));
        let is_within = self.graph.both(is_natural, is_reached);
        if is_start {
            return Ok((position, is_within));
        } else if is_end {
            return Ok((position.shifted(presences.len()).minus(length), is_within));
        }
        // It comes after each item up to which there are too few.
        self.tick(presences.len().pow(2) as u64 / 2, span)?;
        let (mut so_far, mut passed) = (Sum::default(), Vec::new());
        for is_there in presences {
            so_far = so_far.plus(self.graph.truth(is_there));
            let is_passed = self.graph.at_most_zero(so_far.clone().minus(position.clone()));
            passed.push(self.graph.truth(is_passed));
        }
        Ok((Sum::total(passed), is_within))
    }

    /// An item that must be a number.
    pub fn member_of(&mut self, item: &Value, span: Span) -> Result<Member> {
        let (is_there, item) = item.presence();
        let number = self.assuming(is_there, |compiler| compiler.number(item, span))?;
        Ok(Member { is_there, number })
    }

    /// Numbers, or values of one enum.
    pub fn members(&mut self, items: &[Value], span: Span) -> Result<Vec<Member>> {
        let members = try_map(items, |item| {
            let (is_there, item) = item.presence();
            let number = self.assuming(is_there, |compiler| compiler.scalar(item, span))?;
            Ok(Member { is_there, number })
        })?;
        for member in &members {
            self.same_kind(members[0].number.kind, member.number.kind, span)?;
        }
        Ok(members)
    }

    /// The number where it is there, and otherwise the stand-in.
    pub fn or_else(&mut self, Member { is_there, number }: Member, stand_in: &IBig) -> Number {
        if is_there == Condition::TRUE {
            return number;
        }
        let index = self.graph.truth(is_there);
        let top =
            self.graph.element(index, vec![number.bottom.clone().scaled(stand_in), number.top]);
        let defined = self.graph.implies(is_there, number.defined);
        Number { top, defined, is_constant: false, ..number }
    }

    /// A whole number that no member is above, or with a `sign` of -1 below.
    pub fn beyond(&self, members: &[Member], sign: &IBig) -> IBig {
        let reach = |Member { number, .. }: &Member| {
            let (_, most) = self.graph.range(&number.top.clone().scaled(sign));
            if number.bottom.is_one() { most } else { most.max(IBig::ZERO) }
        };
        members.iter().map(reach).max().unwrap_or_default() * sign
    }

    /// The same items, where each that is left out has a value that no other can have.
    pub fn kept_apart(&mut self, items: &[Value], span: Span) -> Result<Vec<Value>> {
        let members = self.members(items, span)?;
        let mut stand_in = self.beyond(&members, &IBig::ONE);
        let filled = |member: Member| {
            stand_in += 1;
            self.or_else(member, &stand_in).into()
        };
        Ok(members.into_iter().map(filled).collect())
    }

    /// Whether two lists are as long, and have the same items.
    pub fn are_equal_if_present(&mut self, lists: [&Value; 2], span: Span) -> Result<Value> {
        let [a, b] = [self.loose_list(lists[0], span)?, self.loose_list(lists[1], span)?];
        let (length, other) = (self.length(&a), self.length(&b));
        let mut parts = vec![self.graph.is_zero(length.clone().minus(other))];
        for at in 0..a.items.len().min(b.items.len()) {
            let [p, q] = [&a, &b].map(|list| {
                if !list.has_optional {
                    return Ok(list.items[at].clone());
                }
                let index = Value::Integer(IBig::from(list.first) + at);
                self.pick_strictly(&Value::List(list.clone()), &[(Some(index), span)])
            });
            let is_reached = !self.graph.at_most_zero(length.clone().shifted(-IBig::from(at)));
            let are_equal = self.compare(Operator::Equal, &p?, &q?, [span; 2])?;
            let are_equal = self.condition(&are_equal, span)?;
            parts.push(self.graph.implies(is_reached, are_equal));
        }
        Ok(Value::Condition(self.graph.all(parts)))
    }
}
