//! Warnings about what is valid, but seldom what was meant.

use super::compiler::Compiler;
use crate::language::syntax::tree::{Node, NodeKind, Operator, Pattern};
use crate::report::Diagnostic;

/// The two sides, if the expression is a list or set with one item, and that is `a operator b`.
fn lone(expr: &Node, operator: Operator) -> Option<[&Node; 2]> {
    let (NodeKind::List(items) | NodeKind::Set(items)) = &expr.kind else { return None };
    let [Node { kind: NodeKind::Chain(first, rest), .. }] = &items[..] else { return None };
    let [(found, second)] = &rest[..] else { return None };
    (*found == operator).then_some([first, second])
}

impl Compiler<'_> {
    /// `for i in [1..9]`
    pub fn warn_of_boxed_range(&mut self, pattern: &Pattern, source: &Node) {
        if let (Pattern::Name(name), NodeKind::List(_)) = (pattern, &source.kind)
            && lone(source, Operator::Range).is_some()
        {
            let message = format!("this loop runs once, with the whole range as `{}`", name.text);
            self.warn(Diagnostic::new(source.span, message).hint("leave out the `[` and `]`"));
        }
    }

    /// `var x in {1-9}`
    pub fn warn_of_dashed_domain(&mut self, domain: &Node) {
        let sides = lone(domain, Operator::Minus).map(|sides| sides.map(|side| &side.kind));
        if let Some([NodeKind::Integer(low), NodeKind::Integer(high)]) = sides {
            let message = format!("this domain has the one value {}", low - high);
            let hint = format!("a range is `{low}..{high}`");
            self.warn(Diagnostic::new(domain.span, message).hint(hint));
        }
    }
}
