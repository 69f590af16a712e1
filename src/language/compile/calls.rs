//! Finds the function that a call names, and calls it.
//!
//! A model's defs come first, then the registry, and then the prelude.

use std::rc::Rc;

use super::compiler::{Call, Compiler, Result, Signature};
use super::scope::{Block, Meaning, Namespace, Scope};
use super::value::{Value, verdict};
use crate::language::syntax::tree::{Body, Def, Name, Node};
use crate::report::{Diagnostic, Span, did_you_mean, error, limits, plural};

const PRELUDE: &str = include_str!("../library/prelude.cp");

/// Functions that other languages have.
const HABITS: [(&[&str], &str); 9] = [
    (&["forall"], "write `for i in 1..n { … }`, or `all(… for i in 1..n)`"),
    (&["exists"], "write `any(… for i in 1..n)`"),
    (&["range"], "write `1..n`, which includes both ends"),
    (&["length", "size", "card"], "write `len(…)`"),
    (&["bool2int", "int"], "a condition counts as 1 or 0 by itself"),
    (&["pow"], "write `a^b`"),
    (&["print", "output"], "write `show x`"),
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
            let call = match def.parameters.len() == arguments.len() {
                true => self.evaluate_each(arguments, scope, span)?,
                false => self.evaluate_call(&signature_of(&def, false), arguments, scope, span)?,
            };
            return self.call_def(&def, &home, call);
        }
        if let Some((signature, function)) = self.builtins.get(&*name.text) {
            let call = self.evaluate_call(signature, arguments, scope, span)?;
            return function(self, call);
        }
        let prelude = self.prelude()?;
        let Some(Meaning::Function(def, home)) =
            self.modules.find(&prelude, Namespace::Functions, &name.text).cloned()
        else {
            return Err(self.unknown_function(name, scope));
        };
        let flattens = matches!(&def.parameters[..], [only] if &*only.text == "items");
        let call = self.evaluate_call(&signature_of(&def, flattens), arguments, scope, span)?;
        let mut parts = Vec::new();
        for item in self.flatten(&call.values, span)? {
            let number = self.scalar(&item, span)?;
            let number = self.whole(number, span)?;
            parts.push(verdict(number.defined, number.is_constant));
        }
        // The user has not seen the prelude, so its errors are put at the call.
        let at_call = |error: Diagnostic| error!(span, "in `{}`: {}", name.text, error.0.message);
        parts.push(self.call_def(&def, &home, call).map_err(at_call)?);
        self.join(&parts, true, span)
    }

    fn evaluate_call(
        &mut self,
        signature: &Signature,
        arguments: &[Node],
        scope: &Scope,
        span: Span,
    ) -> Result<Call> {
        let Some(counts) = signature.counts() else {
            let values = self.eval_all(arguments, scope)?;
            return Ok(Call {
                values: vec![Value::list(self.flatten(&values, span)?)],
                spans: vec![span],
                span,
            });
        };
        if !counts.contains(&arguments.len()) {
            let least = if counts.start() < counts.end() {
                format!("{} or ", counts.start())
            } else {
                String::new()
            };
            let wanted = plural(*counts.end(), "argument");
            let message =
                format!("`{}` takes {least}{wanted}, not {}", signature.name(), arguments.len());
            return Err(
                Diagnostic::new(span, message).hint(format!("it is called as `{}`", signature.0))
            );
        }
        self.evaluate_each(arguments, scope, span)
    }

    fn evaluate_each(&mut self, arguments: &[Node], scope: &Scope, span: Span) -> Result<Call> {
        Ok(Call {
            values: self.eval_all(arguments, scope)?,
            spans: arguments.iter().map(|argument| argument.span).collect(),
            span,
        })
    }

    fn call_def(&mut self, def: &Def, home: &Scope, call: Call) -> Result<Value> {
        self.calls += 1;
        limits::check(self.calls.into(), limits::CALLS, "calls", call.span)?;
        if self.call_depth >= limits::NESTING {
            return Err(limits::too_deep(call.span));
        }
        let mut scope = home.inner();
        for (name, value) in def.parameters.iter().zip(&call.values) {
            self.declare(&mut scope, name, Meaning::Value(value.clone()))?;
        }
        self.call_depth += 1;
        let result = match &def.body {
            Body::Node(body) => self.eval(body, &scope),
            Body::Block(body) => self.collect(body, &scope, Block::in_def()),
        };
        self.call_depth -= 1;
        result.map_err(|error| {
            let bindings = def.parameters.iter().zip(&call.values).rev();
            let error =
                bindings.fold(error, |error, (name, value)| self.with_binding(error, name, value));
            if error.0.labels.len() < 4 { error.label(call.span, "in this call") } else { error }
        })
    }

    pub fn prelude_file(&self) -> Option<u32> {
        self.prelude.as_ref().map(|(file, _)| *file)
    }

    /// It is parsed only when a call needs it.
    fn prelude(&mut self) -> Result<Scope> {
        if let Some((_, scope)) = &self.prelude {
            return Ok(scope.clone());
        }
        let (file, scope) = self.load_library("prelude.cp", PRELUDE.into())?;
        self.prelude = Some((file, scope.clone()));
        Ok(scope)
    }

    pub fn function_names(&self, scope: &Scope) -> Vec<Rc<str>> {
        let defs = self.modules.visible(scope, Namespace::Functions).map(|(name, _)| name);
        let in_prelude = PRELUDE.lines().filter_map(|line| line.strip_prefix("def "));
        let built_in = self.builtins.keys().map(String::as_str);
        defs.chain(built_in).chain(in_prelude.map(Signature::name_in)).map(Rc::from).collect()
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
        error.maybe_hint(
            habit.or_else(|| {
                did_you_mean(text, self.function_names(scope).iter().map(|name| &**name))
            }),
        )
    }
}

fn signature_of(def: &Def, flattens: bool) -> Signature {
    let parameters: Vec<&str> = def.parameters.iter().map(|name| &*name.text).collect();
    Signature(format!(
        "{}({}{})",
        def.name.text,
        parameters.join(", "),
        if flattens { "..." } else { "" }
    ))
}
