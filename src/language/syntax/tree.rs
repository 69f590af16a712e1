//! The syntax tree.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

pub(crate) use super::identifier::Identifier;
use crate::report::Span;

#[derive(Clone)]
pub(crate) struct Name {
    pub text: Identifier,
    pub span: Span,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    Param(Param),
    Let(Pattern, Node),
    Enum(Name, Vec<Name>),
    /// An enum whose values come from the data, as a parameter's would.
    DataEnum(Param),
    Variables {
        names: Vec<(Name, Vec<Node>)>,
        domain: Node,
        are_helpers: bool,
    },
    For(Vec<Loop>, Vec<Statement>),
    /// Conditions with their blocks, and the `else` block.
    If(Vec<(Node, Vec<Statement>)>, Vec<Statement>),
    Def(Rc<Def>),
    Use(Node),
    Objective {
        value: Node,
        maximizes: bool,
    },
    Prefer(Box<Prefer>),
    Search(Vec<Node>, Vec<Name>),
    Show(Vec<Node>),
    Draw(Vec<Node>),
    /// How `generate` makes a parameter, or a value on the way to one.
    Make(Name, Recipe),
    /// A string, and the statement whose constraints it puts in words.
    Labelled(Node, Box<Statement>),
    Constraint(Node),
}

impl Statement {
    /// Whether it is a `draw`, or has one anywhere within.
    pub fn draws(&self) -> bool {
        self.has(|kind| matches!(kind, StatementKind::Draw(_)))
    }

    /// The same for a `prefer`.
    pub fn has_wishes(&self) -> bool {
        self.has(|kind| matches!(kind, StatementKind::Prefer(_)))
    }

    fn has(&self, is_meant: fn(&StatementKind) -> bool) -> bool {
        let any = |block: &[Statement]| block.iter().any(|statement| statement.has(is_meant));
        match &self.kind {
            StatementKind::Labelled(_, statement) => statement.has(is_meant),
            StatementKind::For(_, body) => any(body),
            StatementKind::If(branches, otherwise) => {
                any(otherwise) || branches.iter().any(|(_, body)| any(body))
            }
            StatementKind::Def(def) => matches!(&def.body, Body::Block(body) if any(body)),
            kind => is_meant(kind),
        }
    }

    /// Whether it may change which assignments are solutions.
    pub fn constrains(&self) -> bool {
        use StatementKind::{Constraint, For, If, Objective, Prefer};
        let kind = &self.without_label().kind;
        matches!(kind, Constraint(_) | For(..) | If(..) | Objective { .. } | Prefer(_))
    }

    pub fn without_label(&self) -> &Statement {
        if let StatementKind::Labelled(_, statement) = &self.kind { statement } else { self }
    }
}

pub(crate) enum Recipe {
    Value(Node),
    /// Variables, which get any values that keep some rules.
    AnySolution {
        array: (Name, Vec<Node>),
        domain: Node,
        rules: Vec<Statement>,
    },
}

pub(crate) struct Prefer {
    pub condition: Node,
    pub weight: Option<Node>,
    /// The same text as an expression, if it can be read so. A model that has the name `prefer` means that.
    pub as_constraint: Option<Node>,
}

pub(crate) struct Param {
    pub name: Name,
    pub shape: Vec<Node>,
    pub blank: Option<Node>,
    pub domain: Option<Node>,
    pub default: Option<Node>,
    /// Whether it is an enum that takes its values from the data.
    pub is_enum: bool,
}

impl Param {
    /// The members of its domain, if that is a set, and otherwise the domain as a whole.
    pub fn domain_parts(&self) -> &[Node] {
        match &self.domain {
            Some(Node { kind: NodeKind::Set(parts), .. }) => parts,
            domain => domain.as_slice(),
        }
    }
}

pub(crate) struct Def {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Body,
    /// Whether some call of it has been worth remembering.
    pub is_remembered: Cell<bool>,
}

impl Def {
    /// How it is called, as in `gap(a, b)`.
    pub fn heading(&self) -> String {
        let parameters = Vec::from_iter(self.parameters.iter().map(|name| &*name.text));
        format!("{}({})", self.name.text, parameters.join(", "))
    }
}

pub(crate) enum Body {
    Node(Node),
    Block(Vec<Statement>),
}

/// One part of the head of a `for` or a comprehension.
pub(crate) enum Loop {
    Each(Pattern, Node),
    Where(Node),
}

impl Loop {
    pub fn pattern_span(&self) -> Option<Span> {
        if let Loop::Each(pattern, _) = self { Some(pattern.span()) } else { None }
    }
}

pub(crate) enum Pattern {
    Name(Name),
    Unpack(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn span(&self) -> Span {
        match self {
            Pattern::Name(name) => name.span,
            Pattern::Unpack(_, span) => *span,
        }
    }
}

pub(crate) struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

impl Node {
    /// Whether it is the word `text`, which in a parameter's domain stands for any string.
    pub fn is_any_text(&self) -> bool {
        matches!(&self.kind, NodeKind::Name(name) if &**name == "text")
    }
}

/// Runs of one operator are flat, so that a sum of 100,000 terms is not a deep tree.
pub(crate) enum NodeKind {
    Integer(IBig),
    Decimal(Box<RBig>),
    Bool(bool),
    /// The domain `bool`.
    Bools,
    Name(Identifier),
    Characters(Arc<str>),
    /// A string that has `{…}` parts: those, and its characters.
    Text(Vec<Node>),
    List(Vec<Node>),
    Set(Vec<Node>),
    Comprehension(Box<Node>, Vec<Loop>),
    Call(Name, Vec<Node>),
    Index(Box<Node>, Vec<Node>),
    /// A bare `..` among indices.
    Whole,
    /// In a draft, the place of an operand that is not there.
    Hole,
    Negate(Box<Node>),
    Not(Box<Node>),
    /// The first operand, and then operators of one precedence, each with its right operand.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    If(Box<[Node; 3]>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Operator {
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Range,
    Plus,
    Minus,
    Times,
    Over,
    Div,
    Mod,
    Power,
}

impl Operator {
    /// For a comparison: whether it holds of two values that are in this order.
    pub fn accepts(self, order: std::cmp::Ordering) -> Option<bool> {
        match self {
            Operator::Equal => Some(order.is_eq()),
            Operator::NotEqual => Some(order.is_ne()),
            Operator::Less => Some(order.is_lt()),
            Operator::AtMost => Some(order.is_le()),
            Operator::Greater => Some(order.is_gt()),
            Operator::AtLeast => Some(order.is_ge()),
            _ => None,
        }
    }
}
