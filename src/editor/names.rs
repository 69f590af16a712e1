//! Where each name of a text is declared and used, and from where it can be seen.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::language::syntax::draft::Draft;
use crate::language::syntax::tree::{
    Body, Def, Loop, Name, Node, NodeKind, Param, Pattern, Prefer, Recipe, Statement, StatementKind,
};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A `var` or a `helper`.
    Variable,
    /// A parameter, a `let`, a loop variable or the like.
    Constant,
    /// An enum, or one of its values.
    Enum,
    /// A function, a constraint or a def.
    Function,
    /// A layer of a `draw`.
    Layer,
    /// A word of the language.
    Keyword,
}

pub(super) struct Declaration {
    pub name: Range<usize>,
    pub role: Role,
    pub visible: RangeInclusive<usize>,
    /// The statement or the generator, up to any block.
    pub source: Range<usize>,
    /// For a def, how it is called.
    pub heading: Option<String>,
}

pub(super) struct Mention {
    pub name: Range<usize>,
    /// `Constant` stands for any value.
    pub role: Role,
    /// For a call, the places of a cursor within its brackets.
    pub brackets: Option<RangeInclusive<usize>>,
    /// Where each of its arguments ends. A bare generator is one argument.
    pub argument_ends: Vec<usize>,
}

/// A `use`.
pub(super) struct Import {
    pub path: String,
    /// The string that says so, with its quotes.
    pub source: Range<usize>,
}

#[derive(Default)]
pub(super) struct Names {
    /// By name. Of two that can both be seen, the later hides the earlier.
    pub declared: FxHashMap<String, Vec<Declaration>>,
    /// A call comes before its arguments.
    pub mentions: Vec<Mention>,
    pub imports: Vec<Import>,
}

impl Names {
    pub fn new(text: &str, draft: &Draft, statements: &[Statement]) -> Names {
        let mut resolver = Resolver { text, draft, names: Names::default() };
        statements.iter().for_each(|statement| resolver.statement(statement, text.len() + 1));
        resolver.names
    }

    pub fn find(&self, name: &str, is_function: bool, at: usize) -> Option<&Declaration> {
        let mut all = self.declared.get(name)?.iter();
        all.rfind(|it| (it.role == Role::Function) == is_function && it.visible.contains(&at))
    }
}

/// What the names of one statement or generator have in common.
struct Scope {
    visible: RangeInclusive<usize>,
    source: Range<usize>,
}

struct Resolver<'a> {
    text: &'a str,
    draft: &'a Draft,
    names: Names,
}

impl Resolver<'_> {
    /// Where something that ends at a byte ends for a cursor: after any spaces.
    fn reach(&self, end: usize) -> usize {
        self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len()
    }

    fn declare(&mut self, name: &Name, role: Role, scope: &Scope) -> &mut Declaration {
        let all = self.names.declared.entry(name.text.to_string()).or_default();
        let (visible, source) = (scope.visible.clone(), scope.source.clone());
        all.push_mut(Declaration { name: name.span.range(), role, visible, source, heading: None })
    }

    fn block(&mut self, statements: &[Statement]) {
        let Some(first) = statements.first() else { return };
        let end = *self.draft.brackets_round(first.span.range().start).end();
        statements.iter().for_each(|statement| self.statement(statement, end));
    }

    /// What it declares can be seen up to `block_end`.
    fn statement(&mut self, statement: &Statement, block_end: usize) {
        let end = self.reach(statement.span.range().end);
        let later = Scope { visible: end + 1..=block_end, source: statement.span.range() };
        match &statement.kind {
            StatementKind::Param(param) | StatementKind::DataEnum(param) => {
                self.param(param, &later)
            }
            StatementKind::Let(pattern, value) => {
                self.pattern(pattern, &later);
                self.expression(value);
            }
            StatementKind::Enum(name, values) => {
                for name in [name].into_iter().chain(values) {
                    self.declare(name, Role::Enum, &later);
                }
            }
            StatementKind::Variables { names, domain, .. } => {
                for (name, shape) in names {
                    self.declare(name, Role::Variable, &later);
                    self.expressions(shape);
                }
                self.expression(domain);
            }
            StatementKind::For(loops, body) => {
                self.loops(loops, None, end);
                self.block(body);
            }
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.expression(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::Def(def) => self.def(def, later, end),
            StatementKind::Use(Node { kind: NodeKind::Characters(path), span })
                if !self.draft.is_in_string(span.range().end) =>
            {
                self.names.imports.push(Import { path: path.to_string(), source: span.range() })
            }
            StatementKind::Use(value)
            | StatementKind::Objective { value, .. }
            | StatementKind::Constraint(value) => self.expression(value),
            StatementKind::Prefer(wish) => self.wish(wish),
            StatementKind::Search(items, _) | StatementKind::Show(items) => self.expressions(items),
            StatementKind::Draw(layers) => {
                for layer in layers {
                    let first = self.names.mentions.len();
                    self.expression(layer);
                    if let Some(mention) = self.names.mentions.get_mut(first) {
                        mention.role = Role::Layer;
                    }
                }
            }
            StatementKind::Make(name, recipe) => self.make(name, recipe, later),
            StatementKind::Labelled(label, statement) => {
                self.expression(label);
                self.statement(statement, block_end);
            }
        }
    }

    /// It declares its name, unless that is a parameter's.
    fn make(&mut self, name: &Name, recipe: &Recipe, later: Scope) {
        let start = name.span.range().start;
        if self.names.find(&name.text, false, start).is_some() {
            self.expression(&Node { kind: NodeKind::Name(name.text.clone()), span: name.span });
        } else {
            let visible = start..=*later.visible.end();
            self.declare(name, Role::Constant, &Scope { visible, ..later });
        }
        match recipe {
            Recipe::Value(value) => self.expression(value),
            Recipe::AnySolution { array: (_, shape), domain, rules } => {
                self.expressions(shape);
                self.expression(domain);
                self.block(rules);
            }
        }
    }

    fn wish(&mut self, wish: &Prefer) {
        if let Some(expr) = &wish.as_constraint {
            let Range { start, end } = expr.span.range();
            let is_call = self.text[start + "prefer".len()..end].trim_start().starts_with('(');
            if self.names.find("prefer", is_call, start).is_some() {
                return self.expression(expr);
            }
        }
        self.expression(&wish.condition);
        self.expressions(&wish.weight);
    }

    fn param(&mut self, param: &Param, later: &Scope) {
        self.declare(&param.name, if param.is_enum { Role::Enum } else { Role::Constant }, later);
        for size in &param.shape {
            // A size that is a new name declares it.
            let start = size.span.range().start;
            if let NodeKind::Name(text) = &size.kind
                && self.names.find(text, false, start).is_none()
            {
                let name = Name { text: text.clone(), span: size.span };
                let visible = start..=*later.visible.end();
                self.declare(
                    &name,
                    Role::Constant,
                    &Scope { visible, source: later.source.clone() },
                );
            }
        }
        self.expressions(&param.shape);
        self.expressions(param.blank.iter().chain(&param.default));
        self.expressions(param.domain_parts().iter().filter(|part| !part.is_any_text()));
    }

    fn def(&mut self, def: &Def, mut later: Scope, end: usize) {
        let Range { start, end: last } = later.source;
        let closer = self.draft.laid_out[start..last].find(')');
        let source = start..closer.map_or(last, |along| start + along + 1);
        if let Body::Block(_) = def.body {
            later.source = source.clone();
        }
        self.declare(&def.name, Role::Function, &later).heading = Some(def.heading());
        let inside = Scope { visible: source.end..=end, source };
        for parameter in &def.parameters {
            self.declare(parameter, Role::Constant, &inside);
        }
        match &def.body {
            Body::Node(value) => self.expression(value),
            Body::Block(body) => self.block(body),
        }
    }

    /// Their variables can be seen up to `end`, and in the `item` of a comprehension.
    fn loops(&mut self, loops: &[Loop], item: Option<RangeInclusive<usize>>, end: usize) {
        for part in loops {
            let (Loop::Each(_, value) | Loop::Where(value)) = part;
            if let Loop::Each(pattern, _) = part {
                let source = pattern.span().to(value.span).range();
                let later = self.reach(source.end) + 1..=end;
                for visible in [later].into_iter().chain(item.clone()) {
                    self.pattern(pattern, &Scope { visible, source: source.clone() });
                }
            }
            self.expression(value);
        }
    }

    fn pattern(&mut self, pattern: &Pattern, scope: &Scope) {
        match pattern {
            Pattern::Name(name) => _ = self.declare(name, Role::Constant, scope),
            Pattern::Unpack(parts, _) => parts.iter().for_each(|part| self.pattern(part, scope)),
        }
    }

    fn expressions<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        nodes.into_iter().for_each(|node| self.expression(node));
    }

    fn expression(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::Name(name) => {
                // The span includes any parentheses round the name.
                let spelt = &self.draft.laid_out[node.span.range()];
                let start = node.span.range().start + spelt.find(&**name).unwrap_or(0);
                self.names.mentions.push(Mention {
                    name: start..start + name.len(),
                    role: Role::Constant,
                    brackets: None,
                    argument_ends: Vec::new(),
                });
            }
            NodeKind::Call(name, arguments) => {
                // A draft has a hole in empty brackets, and after a last comma.
                let [earlier @ .., last] = &arguments[..] else { return };
                let given = if matches!(last.kind, NodeKind::Hole) { earlier } else { arguments };
                self.names.mentions.push(Mention {
                    name: name.span.range(),
                    role: Role::Function,
                    brackets: Some(self.draft.brackets_round(arguments[0].span.range().start)),
                    argument_ends: given.iter().map(|it| it.span.range().end).collect(),
                });
                self.expressions(arguments);
            }
            NodeKind::Comprehension(item, loops) => {
                let brackets = self.draft.brackets_round(item.span.range().start);
                let in_item = *brackets.start()..=self.reach(item.span.range().end);
                self.loops(loops, Some(in_item), *brackets.end());
                self.expression(item);
            }
            NodeKind::Text(items) | NodeKind::List(items) | NodeKind::Set(items) => {
                self.expressions(items)
            }
            NodeKind::Index(base, indices) => {
                self.expression(base);
                self.expressions(indices);
            }
            NodeKind::Chain(first, rest) => {
                self.expression(first);
                self.expressions(rest.iter().map(|(_, operand)| operand));
            }
            NodeKind::Negate(inner) | NodeKind::Not(inner) => self.expression(inner),
            NodeKind::If(parts) => self.expressions(&**parts),
            _ => {}
        }
    }
}
