//! Finds the function that a call names, and calls it.
//!
//! A model's defs come first, then the registry, and then the standard library.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::blanks::is_blank;
use super::standard;
use crate::language::compile::builtins::given::given;
use crate::language::compile::compiler::{Action, Call, Compiler, Result, Signature};
use crate::language::compile::scope::{Block, Meaning, Namespace, Scope};
use crate::language::compile::value::{Kind, List, StandIn, Value};
use crate::language::syntax::tree::{Body, Def, Name, Node};
use crate::report::{Diagnostic, Span, did_you_mean, error, plural};

/// Functions that other languages have.
const HABITS: [(&[&str], &str); 14] = [
    (&["forall"], "write `for i in 1..n { … }`, or `all(… for i in 1..n)`"),
    (&["exists"], "write `any(… for i in 1..n)`"),
    (&["range"], "write `1..n`, which includes both ends"),
    (&["length", "size", "card"], "write `len(…)`"),
    (&["bool2int", "int"], "a condition counts as 1 or 0 by itself"),
    (&["pow"], "write `a^b`"),
    (&["sqrt"], "write `isqrt(x)`, which rounds down; for an exact root, write `root^2 = x`"),
    (&["powmod", "pow_mod", "modpow"], "write `a^x mod m`"),
    (&["factorial"], "write `product(1..n)`"),
    (&["prime"], "write `is_prime(x)`"),
    (&["print", "output"], "write `show x`"),
    (&["draw"], "write `draw text(grid)`, with no brackets round the layers"),
    (&["constraint"], "leave out `constraint`: any condition is one by itself"),
    (&["distinct", "unique", "alldiff"], "write `all_different(…)`"),
];

impl Compiler<'_> {
    pub fn call(
        &mut self,
        name: &Name,
        arguments: &[Node],
        scope: &Scope,
        span: Span,
    ) -> Result<Value> {
        if let Some(Meaning::Function(def, home)) =
            self.modules.find(scope, Namespace::Functions, &name.text).cloned()
        {
            let call = if def.parameters.len() == arguments.len() {
                self.evaluate_each(arguments, scope, span)?
            } else {
                self.evaluate_call(&Signature::new(&def.heading()), arguments, scope, span)?
            };
            return self.call_def(&def, &home, call);
        }
        let builtin = self.builtins.get(&name.text);
        if builtin.is_none_or(|it| !it.signature.takes(arguments.len()))
            && let Some(callee) = self.standard_def(&name.text, arguments.len())?
        {
            let call = self.evaluate_call(&callee.signature, arguments, scope, span)?;
            return self.call_standard(&callee, call);
        } else if let Some(builtin) = builtin {
            let call = self.evaluate_call(&builtin.signature, arguments, scope, span)?;
            return match &builtin.action {
                Action::Call(function) => function(self, call),
                Action::Given => given(self, call),
                Action::IsBlank => is_blank(self, call, self.blank_of(&arguments[0], scope)),
            };
        }
        match standard::signatures(&name.text).next() {
            Some((signature, _)) => Err(wrong_count(&signature, arguments.len(), span)),
            None => Err(self.unknown_function(name, scope)),
        }
    }

    fn evaluate_flat(&mut self, arguments: &[Node], scope: &Scope, span: Span) -> Result<Call> {
        let mut call = self.evaluate_each(arguments, scope, span)?;
        let is_flat = |list: &List| {
            list.depth == 1
                && (list.first, list.index_kind) == (1, Kind::Integer)
                && list.stand_in == StandIn::Unstated
        };
        match &call.values[..] {
            [Value::List(list)] if is_flat(list) => self.tick(list.size as u64 / 4, span)?,
            values => call.values = smallvec![Value::list(self.flatten(values, span)?)],
        }
        call.spans = smallvec![span];
        Ok(call)
    }

    fn evaluate_call(
        &mut self,
        signature: &Signature,
        arguments: &[Node],
        scope: &Scope,
        span: Span,
    ) -> Result<Call> {
        match signature.counts {
            None => self.evaluate_flat(arguments, scope, span),
            _ if signature.takes(arguments.len()) => self.evaluate_each(arguments, scope, span),
            _ => Err(wrong_count(signature, arguments.len(), span)),
        }
    }

    #[inline]
    fn evaluate_each(&mut self, arguments: &[Node], scope: &Scope, span: Span) -> Result<Call> {
        let mut call = Call { values: SmallVec::new(), spans: SmallVec::new(), span };
        for argument in arguments {
            call.values.push(self.eval(argument, scope)?);
            call.spans.push(argument.span);
        }
        Ok(call)
    }

    pub fn call_def(&mut self, def: &Rc<Def>, home: &Scope, call: Call) -> Result<Value> {
        self.budget.afford_call(self.here.library_call.is_none(), call.span)?;
        if let Some(result) = self.memo.recall(def, &call.values) {
            return Ok(result);
        }
        let (mut scope, steps, effects) = (home.inner(), self.budget.steps(), self.effects());
        for (name, value) in def.parameters.iter().zip(&call.values) {
            self.declare(&mut scope, name, Meaning::Value(value.clone()))?;
        }
        self.budget.enter_call();
        let result = match &def.body {
            Body::Node(body) => self.eval(body, &scope),
            Body::Block(body) => self.collect(body, &scope, Block::in_def()),
        };
        self.budget.leave_call();
        let result = result.map_err(|error| {
            let bindings = def.parameters.iter().zip(&call.values).rev();
            let mut error =
                bindings.fold(error, |error, (name, value)| self.with_binding(error, name, value));
            // Of a long chain of calls, the first few and the model's own are shown.
            error.0.labels.truncate(3);
            error.label(call.span, "in this call")
        })?;
        if home.is_top_level() && effects == self.effects() {
            self.memo.offer(def, &call.values, &result, self.budget.steps() - steps);
        }
        Ok(result)
    }

    /// It grows whenever a call does more than work out its result, and so may not be remembered.
    fn effects(&self) -> usize {
        let figures = self.showing.drawing.as_ref().map_or(0, |drawing| drawing.figures.len());
        self.puzzle.givens.len()
            + figures
            + self.blanks.reads
            + self.puzzle.turning.as_ref().map_or(0, |turning| turning.reads)
    }

    pub fn function_names<'s>(&'s self, scope: &'s Scope) -> impl Iterator<Item = &'s str> {
        let defs = self.modules.visible(scope, Namespace::Functions).map(|(name, _)| name);
        defs.chain(self.builtins.names()).chain(standard::names("def").map(|it| -> &str { it }))
    }

    fn unknown_function(&self, name: &Name, scope: &Scope) -> Diagnostic {
        let text = &name.text;
        let error = error!(name.span, "unknown function `{text}`");
        if let Some(later) = self.modules.declared_at(scope, Namespace::Functions, text) {
            let error = error.label(later, "it can be called only after this def");
            return error.hint("a def may call only the defs above it, so there is no recursion");
        } else if self.modules.find(scope, Namespace::Values, text).is_some() {
            return error
                .hint(format!("to index, write `{text}[…]`; to multiply, write `{text} * (…)`"));
        }
        let habit = HABITS
            .iter()
            .find(|(names, _)| names.contains(&&**text))
            .map(|(_, hint)| hint.to_string());
        error.maybe_hint(habit.or_else(|| did_you_mean(text, self.function_names(scope))))
    }
}

fn wrong_count(signature: &Signature, count: usize, span: Span) -> Diagnostic {
    let (least, most) = signature.counts.clone().unwrap_or(0..=0).into_inner();
    let least = if least < most { format!("{least} or ") } else { String::new() };
    let error = error!(
        span,
        "`{}` takes {least}{}, not {count}",
        signature.name(),
        plural(most, "argument")
    );
    let others = standard::signatures(signature.name())
        .map(|it| it.0.text)
        .filter(|it| *it != signature.text);
    let ways = Vec::from_iter([signature.text.clone()].into_iter().chain(others));
    error.hint(format!("it is called as `{}`", ways.join("` or `")))
}
