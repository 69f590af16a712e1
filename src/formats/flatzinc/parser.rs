//! Reads the items of a FlatZinc file into a [`Draft`].

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builtins;
use super::draft::{ANY, Draft};
use super::output::OutputItem;
use super::tokens::{Token, Tokens};
use super::value::{Argument, FlatValue};
use crate::report::{Diagnostic, Span, Stop, error, limits};
use crate::solver::engine::{IntSet, Var};
use crate::solver::model::Objective;

type Parsed<T> = Result<T, Diagnostic>;

enum Type {
    Bool,
    Int(Option<IntSet>),
    Float,
    Set,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: FxHashMap<&'a str, FlatValue<'a>>,
    draft: Draft,
    /// Whether an unknown name is an annotation, and not a mistake.
    is_in_annotation: bool,
    depth: usize,
    /// The domain of every Boolean, which they share.
    two_values: IntSet,
}

/// If it is stopped, the draft is unfinished.
pub(super) fn parse(text: &str, stop: &Stop) -> Parsed<Draft> {
    refuse_json(text)?;
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        names: FxHashMap::default(),
        draft: Draft::default(),
        is_in_annotation: false,
        depth: 0,
        two_values: (0..=1).into(),
    };
    parser.draft.var([0].into());
    for count in 0u64.. {
        match parser.tokens.next {
            _ if count % 256 == 0 && stop.is_due() => break,
            Token::Word("predicate") => parser.skip_predicate()?,
            Token::Word("constraint") => parser.constraint()?,
            Token::Word("solve") => return parser.solve(),
            Token::End => return Err(parser.tokens.unexpected("its `solve` item")),
            _ => parser.declaration()?,
        }
        parser.tokens.expect(";")?;
    }
    Ok(parser.draft)
}

/// An item may start with a set of numbers, but not with one of strings.
fn refuse_json(text: &str) -> Parsed<()> {
    let start = text.len() - text.trim_start().len();
    match text[start..].strip_prefix('{') {
        Some(rest) if rest.trim_start().starts_with('"') => {
            let message = "this is FlatZinc in JSON (`.fzn.json`), which cpsolve does not read";
            Err(Diagnostic::new(Span::new(0, start..start + 1), message)
                .hint("compile the model to a `.fzn` file, without `--fzn-format json`"))
        }
        _ => Ok(()),
    }
}

fn refuse_floats(span: Span) -> Diagnostic {
    error!(span, "cpsolve has no float variables")
        .hint("in MiniZinc `x / 2` is a float; write `x div 2`, or multiply both sides by 2")
}

impl<'a> Parser<'a> {
    fn skip_predicate(&mut self) -> Parsed<()> {
        while !matches!(self.tokens.next, Token::Mark(";") | Token::End) {
            self.tokens.take()?;
        }
        Ok(())
    }

    fn declaration(&mut self) -> Parsed<()> {
        let length = self.tokens.accept("array")?.then(|| self.array_length()).transpose()?;
        let (is_var, type_span) = (self.tokens.accept("var")?, self.tokens.span());
        let kind = self.kind()?;
        self.tokens.expect(":")?;
        let (span, name) = (self.tokens.span(), self.tokens.word()?);
        let annotations = self.annotations()?;
        let annotation = |wanted: &str| {
            annotations.iter().find_map(|value| match value {
                FlatValue::Annotation(call) if call.0 == wanted => Some(&call.1),
                _ => None,
            })
        };
        let value = match (&kind, is_var && length.is_none()) {
            (Type::Float, true) => return Err(refuse_floats(type_span)),
            (Type::Set, true) => {
                return Err(error!(type_span, "cpsolve has no set variables")
                    .hint("`minizinc --solver cpsolve` turns them into Booleans"));
            }
            (_, true) if self.tokens.next != Token::Mark("=") => self.fresh(&kind),
            _ => self.definition(&kind, length)?,
        };
        limits::check(self.draft.domains.len() as u128, limits::VARIABLES, "variables", span)?;
        if let Some(arguments) = annotation("output_var").or(annotation("output_array")) {
            let output = OutputItem::new(name, &value, arguments);
            self.draft.outputs.push(output.map_err(|cause| Diagnostic::new(span, cause))?);
        }
        match self.names.insert(name, value) {
            Some(_) => Err(error!(span, "`{name}` is declared twice")),
            None => Ok(()),
        }
    }

    fn array_length(&mut self) -> Parsed<usize> {
        self.tokens.expect("[")?;
        if self.tokens.next != Token::Int(1) {
            return Err(self.tokens.unexpected("a range that starts at 1"));
        }
        self.tokens.take()?;
        self.tokens.expect("..")?;
        let length = self.tokens.int()?;
        self.tokens.expect("]")?;
        self.tokens.expect("of")?;
        Ok(length.try_into().unwrap_or(0))
    }

    fn kind(&mut self) -> Parsed<Type> {
        let is_set = self.tokens.accept("set")?;
        if is_set {
            self.tokens.expect("of")?;
        }
        let wrong = self.tokens.span();
        let kind = match self.tokens.next {
            Token::Word("bool") => self.tokens.take().map(|_| Type::Bool)?,
            Token::Word("int") => self.tokens.take().map(|_| Type::Int(None))?,
            Token::Word("float") => self.tokens.take().map(|_| Type::Float)?,
            Token::Int(_) | Token::Float(_) | Token::Mark("{") => match self.expression()? {
                FlatValue::Set(set) => Type::Int(Some(set)),
                FlatValue::Float(_) => Type::Float,
                _ => return Err(error!(wrong, "expected a range or a set")),
            },
            _ => return Err(self.tokens.unexpected("a declaration, `constraint` or `solve`")),
        };
        Ok(if is_set { Type::Set } else { kind })
    }

    fn fresh(&mut self, kind: &Type) -> FlatValue<'a> {
        let Type::Int(domain) = kind else {
            return FlatValue::Bool(self.draft.var(self.two_values.clone()));
        };
        let first = domain.clone().filter(|domain| !domain.is_empty());
        let x = self.draft.var(first.unwrap_or_else(|| ANY.into()));
        match domain {
            None => self.draft.unbounded.push(x.index()),
            Some(domain) if domain.is_empty() => self.draft.restrict(x, domain),
            Some(_) => {}
        }
        FlatValue::Int(x)
    }

    /// The part from `=` on. The declared type narrows the variables in it.
    fn definition(&mut self, kind: &Type, length: Option<usize>) -> Parsed<FlatValue<'a>> {
        self.tokens.expect("=")?;
        let (span, value) = (self.tokens.span(), self.expression()?);
        let items = match (&value, length) {
            (FlatValue::Array(items), Some(length)) if items.len() == length => items,
            (_, Some(length)) => {
                return Err(error!(span, "expected an array of {length} items"));
            }
            (_, None) => std::slice::from_ref(&value),
        };
        for item in items {
            match (kind, item) {
                (Type::Int(Some(domain)), FlatValue::Int(x)) => self.draft.restrict(*x, domain),
                (Type::Int(None), FlatValue::Int(_)) | (Type::Bool, FlatValue::Bool(_)) => {}
                (Type::Set, FlatValue::Set(_) | FlatValue::Float(_)) => {}
                (Type::Float, FlatValue::Float(_) | FlatValue::Int(_)) => {}
                _ => return Err(error!(span, "this is not of the declared type")),
            }
        }
        Ok(value)
    }

    fn constraint(&mut self) -> Parsed<()> {
        self.tokens.take()?;
        let (span, name) = (self.tokens.span(), self.tokens.word()?);
        if name.contains("float") {
            return Err(refuse_floats(span));
        }
        limits::check(
            self.draft.items.len() as u128 + 1,
            limits::CONSTRAINTS,
            "constraints",
            span,
        )?;
        self.tokens.expect("(")?;
        let arguments = self.list(")")?;
        self.annotations()?;
        match builtins::post(&mut self.draft, name, &arguments) {
            Ok(true) => Ok(()),
            Ok(false) => Err(error!(span, "unknown constraint `{name}`")
                .hint("compile the model for cpsolve: `minizinc --solver cpsolve MODEL.mzn`")),
            Err(cause) => Err(error!(span, "in `{name}`, {cause}")),
        }
    }

    fn solve(mut self) -> Parsed<Draft> {
        let span = self.tokens.span();
        self.tokens.take()?;
        for annotation in self.annotations()? {
            self.draft.search.read(&annotation).map_err(|cause| Diagnostic::new(span, cause))?;
        }
        if !self.tokens.accept("satisfy")? {
            let Token::Word(goal @ ("minimize" | "maximize")) = self.tokens.next else {
                return Err(self.tokens.unexpected("`satisfy`, `minimize` or `maximize`"));
            };
            self.tokens.take()?;
            let span = self.tokens.span();
            let value = Var::read(&self.expression()?)
                .ok_or_else(|| error!(span, "the objective must be an integer"))?;
            let objective = if goal == "minimize" {
                Objective::least(value)
            } else {
                Objective::greatest(value)
            };
            self.draft.objective = Some(objective);
        }
        self.tokens.expect(";")?;
        match self.tokens.next {
            Token::End => Ok(self.draft),
            _ => Err(self.tokens.unexpected("nothing after the `solve` item")),
        }
    }

    fn annotations(&mut self) -> Parsed<Vec<FlatValue<'a>>> {
        let mut annotations = Vec::new();
        self.is_in_annotation = true;
        while self.tokens.accept("::")? {
            annotations.push(self.expression()?);
        }
        self.is_in_annotation = false;
        Ok(annotations)
    }

    /// The items up to and including `closer`.
    fn list(&mut self, closer: &str) -> Parsed<Vec<FlatValue<'a>>> {
        if self.depth == limits::NESTING {
            return Err(limits::too_deep(self.tokens.span()));
        }
        self.depth += 1;
        let mut items = Vec::new();
        while !self.tokens.accept(closer)? {
            items.push(self.expression()?);
            if !self.tokens.accept(",")? && self.tokens.next != Token::Mark(closer) {
                return Err(self.tokens.unexpected(&format!("`,` or `{closer}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    fn expression(&mut self) -> Parsed<FlatValue<'a>> {
        let span = self.tokens.span();
        if matches!(self.tokens.next, Token::End | Token::Mark(_))
            && !matches!(self.tokens.next, Token::Mark("[" | "{"))
        {
            return Err(self.tokens.unexpected("a value"));
        }
        Ok(match self.tokens.take()? {
            Token::Int(low) if self.tokens.accept("..")? => {
                FlatValue::Set((low..=self.tokens.int()?).into())
            }
            Token::Int(value) => FlatValue::Int(value.into()),
            Token::Float(low) if self.tokens.accept("..")? => {
                self.tokens.take().map(|_| FlatValue::Float(low))?
            }
            Token::Float(value) => FlatValue::Float(value),
            Token::Word(word @ ("true" | "false")) => {
                FlatValue::Bool(i64::from(word == "true").into())
            }
            Token::Word(name) => self.named(name, span)?,
            Token::Mark("[") => FlatValue::Array(self.list("]")?.into()),
            Token::Mark(_) => match &self.list("}")?[..] {
                [FlatValue::Float(first), ..] => FlatValue::Float(*first),
                members => FlatValue::Set(
                    members
                        .iter()
                        .map(i64::read)
                        .collect::<Option<_>>()
                        .ok_or_else(|| error!(span, "a set must hold whole numbers"))?,
                ),
            },
            Token::Text | Token::End => FlatValue::Text,
        })
    }

    fn named(&mut self, name: &'a str, span: Span) -> Parsed<FlatValue<'a>> {
        if self.is_in_annotation && self.tokens.accept("(")? {
            return Ok(FlatValue::Annotation(Rc::new((name, self.list(")")?))));
        }
        match self.names.get(name) {
            Some(FlatValue::Array(items)) if self.tokens.accept("[")? => {
                let (span, index) = (self.tokens.span(), self.tokens.int()?);
                self.tokens.expect("]")?;
                let item = usize::try_from(index - 1).ok().and_then(|at| items.get(at)).cloned();
                item.ok_or_else(|| error!(span, "`{name}` has no such item"))
            }
            Some(value) => Ok(value.clone()),
            None if self.is_in_annotation => Ok(FlatValue::Annotation(Rc::new((name, Vec::new())))),
            None => Err(error!(span, "`{name}` has not been declared")),
        }
    }
}
