//! The constraints as the user wrote them, kept apart so that any subset can be solved.

use std::sync::Arc;

use super::clues::{Claim, Claims, LibraryCall};
use crate::language::compile::builtins::cells::{cell_name, cell_named};
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::program::name_of;
use crate::language::compile::scope::{Block, Meaning, Namespace, Scope};
use crate::language::compile::value::{Text, Value};
use crate::language::syntax::tree::{Body, Def, Name, Node, NodeKind, Operator, Statement};
use crate::report::{Span, error};
use crate::solver::model::Condition;

impl Claim {
    /// The cells that its loops and calls are at.
    pub fn cells_of_loops(&self) -> impl Iterator<Item = [i64; 2]> + '_ {
        self.bindings.iter().filter_map(|(_, value)| cell_named(value))
    }
}

impl Compiler<'_> {
    /// Makes a condition hold or, if the constraints are being kept apart, notes it.
    pub fn require(
        &mut self,
        condition: Condition,
        span: Span,
        clue: Option<String>,
    ) -> Result<()> {
        match &mut self.puzzle.claims {
            Some(_) if condition == Condition::TRUE => {}
            Some(Claims { made, bindings, call, label, maker, .. }) => {
                let span = self.here.library_call.unwrap_or(span);
                let call = call.filter(|&call| call != span);
                let (bindings, label) = (bindings.clone(), label.clone());
                let (is_outright, maker) = (clue.is_some(), maker.clone());
                made.push(Claim {
                    condition,
                    span,
                    call,
                    bindings,
                    clue,
                    label,
                    is_outright,
                    maker,
                })
            }
            None => self.graph.require(condition)?,
        }
        self.origins.note(span, self.graph.model.constraints.len());
        Ok(())
    }

    /// Runs a statement, and gives its claims a label unless one further out does.
    pub fn labelled(
        &mut self,
        label: &Node,
        statement: &Statement,
        scope: &mut Scope,
        block: &mut Block,
    ) -> Result<()> {
        if block.guard != Condition::TRUE && !block.is_in_def && self.puzzle.turning.is_none() {
            let error = error!(label.span, "a label may not stand under a condition on variables");
            return Err(
                error.hint("the whole `if` or `for` is one rule, so put the label before it")
            );
        }
        // Where it is not needed it is still worked out, so that a mistake shows at once.
        let is_checked = !self.showing.is_skipped && self.here.library_call.is_none();
        let is_needed = self.puzzle.claims.as_ref().is_some_and(|claims| claims.label.is_none());
        if block.parts.is_some() || !is_needed && !is_checked {
            return self.statement(statement, scope, block);
        }
        let value = self.eval(label, scope)?;
        let text = self.in_words(&value);
        if text.is_none() && self.here.library_call.is_none() {
            return Err(self.not_constant(label.span));
        }
        if !is_needed {
            return self.statement(statement, scope, block);
        }
        self.claims().label = text;
        self.statement(statement, scope, block)?;
        self.claims().label = None;
        Ok(())
    }

    fn claims(&mut self) -> &mut Claims {
        self.puzzle.claims.as_mut().expect("the constraints are being kept apart")
    }

    /// A piece of a label. A list is its items, and a variable is its cell or its name.
    pub fn in_words(&self, value: &Value) -> Option<String> {
        let all = |parts: &[Value], gap| {
            Some(parts.iter().map(|it| self.in_words(it)).collect::<Option<Vec<_>>>()?.join(gap))
        };
        match value {
            Value::Text(text) if let Text::Joined(parts) = &**text => all(parts, ""),
            Value::List(list) => all(&list.items, " "),
            Value::Set(set, _) => Some(format!("{set:?}")),
            Value::Variable(..) => {
                self.cell_held(value).map(cell_name).or_else(|| self.cells(value))
            }
            _ => self.spelt(value).or_else(|| self.brief(value)),
        }
    }

    #[inline]
    pub fn note_binding(&mut self, name: &Name, value: &Value) {
        if self.puzzle.claims.is_some()
            && let Some(text) = self.brief(value).or_else(|| self.cells(value))
        {
            self.claims().bindings.push((name.text.to_string(), text));
        }
    }

    /// Runs `work`, and then forgets the bindings that it noted.
    pub fn with_own_bindings<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.puzzle.claims.as_ref().map_or(0, |claims| claims.bindings.len());
        let result = work(self);
        if let Some(claims) = &mut self.puzzle.claims {
            claims.bindings.truncate(before);
        }
        result
    }

    /// A variable by its name, and a list by its ends.
    pub fn cells(&self, value: &Value) -> Option<String> {
        let either = |value: &Value| self.brief(value).or_else(|| self.cells(value));
        match value {
            Value::Variable(var, _) => {
                let (name, _) = name_of(&self.outputs, &self.enums, *var as usize);
                Some(name)
            }
            Value::List(list) => Some(match &list.items[..] {
                [first, _, _, .., last] => format!("[{}, …, {}]", either(first)?, either(last)?),
                items => format!(
                    "[{}]",
                    items.iter().map(either).collect::<Option<Vec<_>>>()?.join(", ")
                ),
            }),
            _ => None,
        }
    }

    fn run_apart(
        &mut self,
        def: &Def,
        home: &Scope,
        values: Vec<Value>,
        call: Span,
        block: &mut Block,
    ) -> Result<()> {
        let (Body::Block(body), Some(claims)) = (&def.body, &mut self.puzzle.claims) else {
            return Ok(());
        };
        let (outer, mut inner) = (claims.call, home.inner());
        claims.call = outer.or(Some(call));
        // The def has been called once already, and has drawn its part.
        let drawing = self.showing.drawing.take();
        self.with_own_bindings(|compiler| {
            for (name, value) in def.parameters.iter().zip(values) {
                // A call of the library is quoted with its arguments.
                if compiler.here.library_call.is_none() {
                    compiler.note_binding(name, &value);
                }
                compiler.declare(&mut inner, name, Meaning::Value(value))?;
            }
            compiler.run(body, &mut inner.inner(), block)
        })?;
        self.claims().call = outer;
        self.showing.drawing = drawing;
        Ok(())
    }

    /// If the constraints are being kept apart, notes a statement of the model's own that sets one
    /// variable outright, as `x[2, 1] = 3`, `on[p]` and `not on[p]` do. Says whether it was one.
    pub fn state_clue(&mut self, expr: &Node, scope: &Scope, block: &mut Block) -> Result<bool> {
        if self.puzzle.claims.is_none() || self.here.library_call.is_some() {
            return Ok(false);
        }
        let sides: Vec<&Node> = match &expr.kind {
            NodeKind::Chain(first, rest) if rest.iter().all(|(it, _)| *it == Operator::Equal) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, side)| side)).collect()
            }
            NodeKind::Not(inner) => vec![inner],
            _ => vec![expr],
        };
        let is_name = |side: &Node| matches!(side.kind, NodeKind::Name(_) | NodeKind::Index(..));
        let mut has_variable = false;
        for side in sides.into_iter().filter(|side| is_name(side)) {
            has_variable |= matches!(self.eval(side, scope)?, Value::Variable(..));
        }
        if !has_variable {
            return Ok(false);
        }
        let value = self.eval(expr, scope)?;
        if !value.is_condition() {
            return Ok(false);
        }
        let count = self.claims().made.len();
        self.impose(value, expr.span, block)?;
        for claim in &mut self.claims().made[count..] {
            claim.is_outright = true;
        }
        Ok(true)
    }

    /// If the constraints are being kept apart, takes a statement that calls `given`, or a def with
    /// a block, piece by piece. Says whether it did.
    pub fn take_apart(&mut self, expr: &Node, scope: &Scope, block: &mut Block) -> Result<bool> {
        let (NodeKind::Call(name, arguments), Some(claims)) = (&expr.kind, &self.puzzle.claims)
        else {
            return Ok(false);
        };
        let keeps_calls_whole = claims.keeps_calls_whole;
        match self.modules.find(scope, Namespace::Functions, &name.text).cloned() {
            None if self.builtins.is_given(&name.text) => self.require_clues(expr, scope)?,
            _ if keeps_calls_whole => return Ok(false),
            Some(Meaning::Function(def, home)) if matches!(def.body, Body::Block(_)) => {
                // Calling it first reports any mistake in the usual way.
                self.eval(expr, scope)?;
                let values = self.eval_all(arguments, scope)?;
                self.run_apart(&def, &home, values, expr.span, block)?;
            }
            None if !self.builtins.takes(&name.text, arguments.len())
                && let Some(callee) = self.standard_def(&name.text, arguments.len())?
                && matches!(callee.def.body, Body::Block(_))
                && !callee.is_strict =>
            {
                // What a library says of its own helpers would mean nothing to the user.
                let whole = self.eval(expr, scope)?;
                let condition = self.condition(&whole, expr.span)?;
                if self.graph.helper_in(condition).is_some() {
                    return self.impose(whole, expr.span, block).map(|()| true);
                }
                let (values, home) = (self.eval_all(arguments, scope)?, self.standard_scope());
                let call = LibraryCall { name: name.text.to_string(), arguments: values.clone() };
                let outer = self.claims().maker.replace(Arc::new(call));
                self.in_library(&name.text, expr.span, |compiler| {
                    compiler.run_apart(&callee.def, &home, values, expr.span, block)
                })?;
                self.claims().maker = outer;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Makes each clue of a call of `given` a claim.
    fn require_clues(&mut self, call: &Node, scope: &Scope) -> Result<()> {
        self.eval(call, scope)?;
        let given = self.puzzle.givens.last().expect("it has just been called");
        let (cells, width) =
            (given.cells.clone(), (given.cells.len() / given.clues.items.len().max(1)).max(1));
        for (at, cell) in cells.into_iter().enumerate() {
            let Some((clue, condition)) = cell.clue else { continue };
            let name = match cell.value {
                Value::Variable(var, _)
                    if !self.graph.model.is_visible[var as usize] && width > 1 =>
                {
                    cell_name([at / width, at % width].map(|it| it as i64 + 1))
                }
                _ => self.cells(&cell.value).unwrap_or(format!("cell {}", at + 1)),
            };
            let text = format!("{name} = {}", self.brief(&clue).unwrap_or_default());
            self.require(condition, call.span, Some(text))?;
        }
        Ok(())
    }
}
