//! The heads of `for` statements and comprehensions.

use super::compiler::{Compiler, Result};
use super::scope::{Meaning, Namespace, Scope};
use super::value::Value;
use crate::language::syntax::tree::{Loop, Name, Pattern};
use crate::report::limits::with_stack;
use crate::report::{Diagnostic, error, plural};

type LoopBody<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, &Scope) -> Result<()>;

impl<'a> Compiler<'a> {
    pub fn for_each(
        &mut self,
        loops: &[Loop],
        scope: &Scope,
        body: LoopBody<'_, 'a>,
    ) -> Result<()> {
        let (pattern, source, rest) = match loops {
            [] => return body(self, scope),
            [Loop::Each(pattern, source), rest @ ..] => (pattern, source, rest),
            [Loop::Where(test), rest @ ..] => {
                let value = self.eval(test, scope)?;
                self.condition(&value, test.span)?;
                return match value {
                    Value::Bool(true) => with_stack(|| self.for_each(rest, scope, body)),
                    Value::Bool(false) => Ok(()),
                    _ => Err(self
                        .not_constant(test.span)
                        .hint("for a condition on variables, write `C -> …` or `if C { … }`")),
                };
            }
        };
        let collection = self.eval(source, scope)?;
        self.warn_of_hiding(pattern, scope);
        self.warn_of_boxed_range(pattern, source);
        let (count, items): (u128, Box<dyn Iterator<Item = Value>>) = match &collection {
            Value::List(list) => (list.items.len() as u128, Box::new(list.items.iter().cloned())),
            Value::Set(set, kind) => {
                (set.len(), Box::new(set.iter().map(|value| Value::of_kind(value, *kind))))
            }
            _ => {
                return Err(self
                    .mismatch("a list or a range", &collection, source.span)
                    .hint("to count, write `for i in 1..n`"));
            }
        };
        self.afford(count, source.span)?;
        for item in items {
            self.tick(1, source.span)?;
            let mut inner = scope.inner();
            self.with_own_bindings(|compiler| {
                compiler.bind(pattern, &item, &mut inner)?;
                let result = with_stack(|| compiler.for_each(rest, &inner, body));
                result.map_err(|error| compiler.with_pattern(error, pattern, &item))
            })?;
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value, scope: &mut Scope) -> Result<()> {
        match pattern {
            Pattern::Name(name) if &*name.text == "_" => Ok(()),
            Pattern::Name(name) => {
                self.note_binding(name, value);
                self.declare(scope, name, Meaning::Value(value.clone()))
            }
            Pattern::Unpack(parts, span) => {
                let list = self.list(value, *span)?;
                if list.items.len() != parts.len() {
                    let message = format!(
                        "this takes {}, and the list has {}",
                        plural(parts.len(), "item"),
                        list.items.len()
                    );
                    return Err(Diagnostic::new(*span, message));
                }
                parts
                    .iter()
                    .zip(&list.items)
                    .try_for_each(|(part, item)| self.bind(part, item, scope))
            }
        }
    }

    fn warn_of_hiding(&mut self, pattern: &Pattern, scope: &Scope) {
        match pattern {
            Pattern::Unpack(parts, _) => {
                parts.iter().for_each(|part| self.warn_of_hiding(part, scope))
            }
            Pattern::Name(name) => {
                let hidden = self
                    .modules
                    .find(scope, Namespace::Values, &name.text)
                    .and(self.outputs.get(&*name.text));
                if let Some(span) = hidden.filter(|_| scope.module == 0).map(|output| output.span) {
                    let warning =
                        error!(name.span, "this loop variable hides the variable `{}`", name.text);
                    self.warn(warning.label(span, "declared here"));
                }
            }
        }
    }

    fn with_pattern(&self, error: Diagnostic, pattern: &Pattern, value: &Value) -> Diagnostic {
        match (pattern, value) {
            (Pattern::Name(name), _) => self.with_binding(error, name, value),
            (Pattern::Unpack(parts, _), Value::List(list)) => parts
                .iter()
                .zip(&list.items)
                .rev()
                .fold(error, |error, (part, item)| self.with_pattern(error, part, item)),
            _ => error,
        }
    }

    /// Adds `name = value` to an error, in front of the bindings further in.
    pub fn with_binding(&self, mut error: Diagnostic, name: &Name, value: &Value) -> Diagnostic {
        if let Some(value) = self.brief(value).filter(|_| error.0.bindings.len() < 12) {
            error.0.bindings.insert(0, format!("{} = {value}", name.text));
        }
        error
    }
}
