//! The syntax tree.

use std::rc::Rc;

use dashu_int::IBig;

use crate::report::diagnostic::Span;

#[derive(Clone)]
pub(crate) struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    Param(Param),
    Let(Name, Expr),
    Enum(Name, Vec<Name>),
    Variables {
        names: Vec<(Name, Vec<Expr>)>,
        domain: Expr,
        are_helpers: bool,
    },
    For(Vec<Loop>, Vec<Statement>),
    /// Conditions with their blocks, and the `else` block.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Def(Rc<Def>),
    Use(Expr),
    Objective {
        value: Expr,
        maximizes: bool,
    },
    Search(Vec<Expr>, Vec<Name>),
    Show(Vec<Expr>),
    Constraint(Expr),
}

pub(crate) struct Param {
    pub name: Name,
    pub shape: Vec<Expr>,
    pub blank: Option<Expr>,
    pub default: Option<Expr>,
}

pub(crate) struct Def {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Body,
}

pub(crate) enum Body {
    Expr(Expr),
    Block(Vec<Statement>),
}

/// One part of the head of a `for` or a comprehension.
pub(crate) enum Loop {
    Each(Pattern, Expr),
    Where(Expr),
}

pub(crate) enum Pattern {
    Name(Name),
    Unpack(Vec<Pattern>, Span),
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Runs of one operator are flat, so that a sum of 100,000 terms is not a deep tree.
pub(crate) enum ExprKind {
    Integer(IBig),
    Bool(bool),
    /// The domain `bool`.
    Bools,
    Name(Rc<str>),
    Characters(String),
    /// A string: its characters and its `{…}` parts.
    Text(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Loop>),
    Call(Name, Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    /// A bare `..` among indices.
    Whole,
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// The first operand, and then operators of one precedence, each with its right operand.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    If(Box<[Expr; 3]>),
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
