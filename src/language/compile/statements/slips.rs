//! Refuses habits from other notations, which would have a meaning here that nobody intends.

use crate::language::compile::compiler::Result;
use crate::language::syntax::errors::open_range;
use crate::language::syntax::tree::{Node, NodeKind, Operator, Pattern};
use crate::report::{Diagnostic, Span, error};

/// The two sides, if the expression is a list or set with one item, and that is `a operator b`.
fn lone(expr: &Node, operator: Operator) -> Option<[&Node; 2]> {
    let (NodeKind::List(items) | NodeKind::Set(items)) = &expr.kind else { return None };
    let [Node { kind: NodeKind::Chain(first, rest), .. }] = &items[..] else { return None };
    let [(found, second)] = &rest[..] else { return None };
    (*found == operator).then_some([first, second])
}

/// `for i in [1..9]`
pub(crate) fn refuse_boxed_range(pattern: &Pattern, source: &Node) -> Result<()> {
    if let (Pattern::Name(name), NodeKind::List(_)) = (pattern, &source.kind)
        && lone(source, Operator::Range).is_some()
    {
        let name = &name.text;
        return Err(error!(
            source.span,
            "this loop would run once, with the whole range as `{name}`"
        )
        .hint("leave out the `[` and `]`"));
    }
    Ok(())
}

/// `var x in {1-9}`
pub(crate) fn refuse_dashed_domain(domain: &Node) -> Result<()> {
    let sides = lone(domain, Operator::Minus).map(|sides| sides.map(|side| &side.kind));
    if let Some([NodeKind::Integer(low), NodeKind::Integer(high)]) = sides {
        return Err(error!(domain.span, "this domain would have the one value {}", low - high)
            .hint(format!("a range is `{low}..{high}`")));
    }
    Ok(())
}

/// `var x in 0..` has taken the next line for its upper end. For a domain that has some error.
pub(crate) fn range_left_open(text: &str, span: Span) -> Option<Diagnostic> {
    let first_line = text.split_once('\n')?.0.split('#').next()?.trim_end();
    let dots = span.range().start + first_line.strip_suffix("..")?.len();
    Some(open_range(Span::new(span.file, dots..dots + 2)))
}
