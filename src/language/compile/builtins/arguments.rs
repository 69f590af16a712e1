//! Hands the arguments of a call to the constructor of a constraint or a function.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::language::compile::compiler::{Call, Compiler, Result};
use crate::language::compile::value::{Kind, Number, Value, verdict};
use crate::report::{Diagnostic, Error, Span};
use crate::solver::engine::{Constraint, Outside, Var};
use crate::solver::model::{Condition, Expr};

/// The arguments of one call in a model. Each method reads the next one, and reports a mistake in
/// it at its place in the model.
///
/// Any expression may stand for a variable. Conditions arrive as 0 and 1, and enum values as their
/// positions from 1.
pub struct Arguments<'a, 'b> {
    compiler: &'a mut Compiler<'b>,
    call: Call,
    next: usize,
    /// What must hold for the arguments to be defined.
    defined: Vec<Condition>,
    is_constant: bool,
    /// What the items and the indices of each argument read so far stand for.
    kinds: Vec<(Vec<Kind>, Kind)>,
}

/// Some values of an argument that has been read, for [`Arguments::alike`]. Arguments and columns
/// are numbered from 0.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part {
    /// The items of this argument, in order.
    Items(usize),
    /// The indices of this argument, read by [`Arguments::indexed_vars`].
    Indices(usize),
    /// Of this argument, read by [`Arguments::rows`], this column out of this many.
    Column(usize, usize, usize),
}

impl<'a, 'b> Arguments<'a, 'b> {
    pub(crate) fn new(compiler: &'a mut Compiler<'b>, call: Call) -> Self {
        Arguments {
            compiler,
            call,
            next: 0,
            defined: Vec::new(),
            is_constant: true,
            kinds: Vec::new(),
        }
    }

    /// The value of a call that stands for a constraint.
    pub(crate) fn holds(&mut self, constraint: Arc<dyn Constraint>) -> Result<Value, Error> {
        let graph = &mut self.compiler.graph;
        if let Some(outside) = Outside::of(&constraint) {
            constraint.scope().into_iter().try_for_each(|x| graph.model.accept(x))?;
            graph.model.outsiders.push(outside);
        }
        self.defined.push(graph.global(constraint));
        Ok(verdict(graph.all(self.defined.clone()), self.is_constant))
    }

    /// The value of a call that stands for a number.
    pub(crate) fn value(&mut self, expr: &Expr) -> Result<Value, Error> {
        let top = expr.build(&mut self.compiler.graph)?;
        let is_constant = self.is_constant && top.as_constant().is_some();
        let defined = self.compiler.graph.all(self.defined.clone());
        Ok(Number { defined, ..Number::whole(top, Kind::Integer, is_constant) }.into())
    }

    /// Rewrites the arguments, before any is read.
    pub(crate) fn prepare(
        &mut self,
        rewrite: impl FnOnce(&mut Compiler<'b>, &mut Call) -> Result<()>,
    ) -> Result<(), Error> {
        rewrite(self.compiler, &mut self.call)
            .map_err(|error| Error::Source(error.report(&self.compiler.sources)))
    }

    fn read<T>(
        &mut self,
        read: impl FnOnce(&mut Self, &Value, Span) -> Result<T>,
    ) -> Result<T, Error> {
        let Some(value) = self.call.values.get(self.next).cloned() else {
            return Err(Error::Invalid("an argument is missing".into()));
        };
        self.next += 1;
        self.kinds.push((Vec::new(), Kind::Integer));
        read(self, &value, self.call.spans[self.next - 1])
            .map_err(|error| Error::Source(error.report(&self.compiler.sources)))
    }

    fn lower(&mut self, values: &[Value], span: Span) -> Result<Vec<Var>> {
        let mut vars = Vec::with_capacity(values.len());
        for value in values {
            if let Value::Variable(index, kind) = *value {
                self.compiler.mention(index);
                self.is_constant = false;
                self.kinds[self.next - 1].0.push(if kind == Kind::Bool {
                    Kind::Integer
                } else {
                    kind
                });
                vars.push(Var::new(index as usize));
                continue;
            }
            let number = self.compiler.scalar(value, span)?;
            let number = self.compiler.whole(number, span)?;
            self.defined.extend((number.defined != Condition::TRUE).then_some(number.defined));
            self.is_constant &= number.is_constant;
            self.kinds[self.next - 1].0.push(number.kind);
            vars.push(self.compiler.graph.var(&number.top)?);
        }
        Ok(vars)
    }

    fn constants(&mut self, values: &[Value], span: Span) -> Result<Vec<i64>> {
        let int = |value: &Value| {
            let (int, kind) = self.compiler.constant(value, span)?;
            self.kinds[self.next - 1].0.push(kind);
            Ok(int)
        };
        values.iter().map(int).collect()
    }

    fn items(&mut self, value: &Value, span: Span) -> Result<Vec<Value>> {
        let list = self.compiler.list(value, span)?;
        self.compiler.flatten(&list.items, span)
    }

    /// The next argument, without reading it.
    #[cfg(feature = "python")]
    pub(crate) fn peek(&self) -> Option<&Value> {
        self.call.values.get(self.next)
    }

    #[cfg(feature = "python")]
    pub(crate) fn enums(&self) -> &[crate::language::compile::value::Enum] {
        &self.compiler.enums
    }

    /// How many arguments are left, for a signature with optional ones.
    pub fn remaining(&self) -> usize {
        self.call.values.len() - self.next
    }

    /// A variable.
    pub fn var(&mut self) -> Result<Var, Error> {
        self.read(|this, value, span| Ok(this.lower(std::slice::from_ref(value), span)?[0]))
    }

    /// A constant.
    pub fn int(&mut self) -> Result<i64, Error> {
        self.read(|this, value, span| Ok(this.constants(std::slice::from_ref(value), span)?[0]))
    }

    /// A list of variables. A grid is read row by row.
    pub fn vars(&mut self) -> Result<Vec<Var>, Error> {
        self.read(|this, value, span| {
            this.items(value, span).and_then(|items| this.lower(&items, span))
        })
    }

    /// A list of constants.
    pub fn ints(&mut self) -> Result<Vec<i64>, Error> {
        self.read(|this, value, span| {
            this.items(value, span).and_then(|items| this.constants(&items, span))
        })
    }

    /// A list of variables, and its first index.
    pub fn indexed_vars(&mut self) -> Result<(Vec<Var>, i64), Error> {
        self.read(|this, value, span| {
            let list = this.compiler.list(value, span)?;
            this.kinds[this.next - 1].1 = list.index_kind;
            Ok((this.lower(&list.items, span)?, list.first))
        })
    }

    /// A list of conditions. A grid is read row by row.
    pub fn conditions(&mut self) -> Result<Vec<Var>, Error> {
        self.read(|this, value, span| {
            this.items(value, span).and_then(|items| this.lower_conditions(&items, span))
        })
    }

    /// A grid of conditions, by rows that are all as long.
    pub fn condition_grid(&mut self) -> Result<Vec<Vec<Var>>, Error> {
        self.read(|this, value, span| {
            this.compiler
                .grid(value, span)?
                .iter()
                .map(|row| this.lower_conditions(&row.items, span))
                .collect()
        })
    }

    fn lower_conditions(&mut self, values: &[Value], span: Span) -> Result<Vec<Var>> {
        if let Some(other) = values.iter().find(|value| !value.is_condition()) {
            self.compiler.condition(other, span)?;
        }
        self.lower(values, span)
    }

    /// A list of lists of constants.
    pub fn rows(&mut self) -> Result<Vec<Vec<i64>>, Error> {
        self.read(|this, value, span| {
            let rows = this.compiler.list(value, span)?;
            let row = |row: &Value| {
                let row = this.compiler.list(row, span)?;
                this.constants(&row.items, span)
            };
            rows.items.iter().map(row).collect()
        })
    }

    /// A list of edges, each a pair of any constants. These nodes are numbered from 0, in the order
    /// that they come.
    pub fn edges(&mut self) -> Result<Vec<[usize; 2]>, Error> {
        let mut nodes = IndexSet::<_, FxBuildHasher>::default();
        self.read(|this, value, span| {
            this.compiler.edges(value, span, |compiler, end| {
                Ok(nodes.insert_full(compiler.key(end, span)?).0)
            })
        })
    }

    /// A list of edges, each a pair of indices or cells of an earlier argument, which is numbered
    /// from 0. They arrive as places among its items, row by row from 0.
    pub fn edges_in(&mut self, argument: usize) -> Result<Vec<[usize; 2]>, Error> {
        let nodes = self.call.values.get(argument).cloned();
        let nodes = nodes.ok_or_else(|| Error::Invalid("an argument is missing".into()))?;
        self.read(|this, value, span| this.compiler.edges_in(&nodes, value, span))
    }

    /// Checks that two parts do not mix two enums, or an enum and numbers. They are compared item
    /// by item, and the shorter is repeated.
    pub fn alike(&self, a: Part, b: Part) -> Result<(), Error> {
        let kinds = |part: Part| {
            let (Part::Items(at) | Part::Indices(at) | Part::Column(at, ..)) = part;
            let (items, index) = self.kinds.get(at)?;
            let kinds: Vec<Kind> = match part {
                Part::Items(_) => items.clone(),
                Part::Indices(_) => vec![*index],
                Part::Column(_, column, width) => {
                    items.iter().skip(column).step_by(width.max(1)).copied().collect()
                }
            };
            Some((kinds, at))
        };
        let Some(((a, a_at), (b, b_at))) = kinds(a).zip(kinds(b)) else {
            return Err(Error::Invalid("an argument has not been read".into()));
        };
        let span = self.call.spans[a_at.min(b_at)].to(self.call.spans[a_at.max(b_at)]);
        let mut pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
        let checked = pairs.try_for_each(|(&a, &b)| self.compiler.same_kind(a, b, span));
        checked.map_err(|error| Error::Source(error.report(&self.compiler.sources)))
    }

    /// An error about the last argument read.
    pub fn reject(&self, message: impl Into<String>) -> Error {
        let span = self.call.spans[..self.next].last().unwrap_or(&self.call.span);
        Error::Source(Diagnostic::new(*span, message).report(&self.compiler.sources))
    }
}
