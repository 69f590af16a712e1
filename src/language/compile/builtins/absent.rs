//! Constraints that take lists whose length is a decision. An item that is left out gets a stand-in
//! that makes no difference.

use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Result};
use crate::language::compile::value::{Number, Value};
use crate::report::error;
use crate::solver::model::Condition;

/// For `all_different`.
pub(super) fn keep_apart(compiler: &mut Compiler<'_>, call: &mut Call) -> Result<()> {
    if call.values[0].has_optional() {
        call.values[0] = Value::list(compiler.kept_apart(call.items(), call.span)?);
    }
    Ok(())
}

/// For the first `count` arguments, which have an item for each task. A task that is left out has 0 in
/// the last of them, and so takes no room.
pub(super) fn empty_tasks(
    compiler: &mut Compiler<'_>,
    call: &mut Call,
    count: usize,
) -> Result<()> {
    if !call.values[..count].iter().any(Value::has_optional) {
        return Ok(());
    }
    let mut first: Option<Vec<Condition>> = None;
    for at in 0..count {
        let span = call.spans[at];
        let items = compiler.flatten(&call.values[at..=at], span)?;
        let presences = Vec::from_iter(items.iter().map(|item| item.presence().0));
        if *first.get_or_insert_with(|| presences.clone()) != presences {
            return Err(error!(span, "this list must leave out the same tasks as the first")
                .hint("give each list the same `where`, or add a last argument that says which tasks are present"));
        }
        let mut filled = Vec::new();
        for member in compiler.members(&items, span)? {
            let may_be_negative = compiler.graph.range(&member.number.top).0 < IBig::ZERO;
            let number = if at + 1 == count || may_be_negative || !member.number.bottom.is_one() {
                compiler.or_else(member, &IBig::ZERO)
            } else {
                let defined = compiler.graph.implies(member.is_there, member.number.defined);
                Number { defined, is_constant: false, ..member.number }
            };
            filled.push(number.into());
        }
        call.values[at] = Value::list(filled);
    }
    Ok(())
}
