//! The heads of `for` statements and comprehensions.

use super::slips;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::value::Value;
use crate::language::syntax::tree::{Loop, Name, Node, Pattern};
use crate::report::limits::with_stack;
use crate::report::{Diagnostic, error, plural};
use crate::solver::model::Condition;
use crate::solver::tuning::Route;

const IDLE_PATIENCE: usize = 3;
/// What a turn that is passed over counts for toward the limit on steps.
const IDLE_STEPS: u64 = 3;

type LoopBody<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, &Scope, Condition) -> Result<()>;

impl<'a> Compiler<'a> {
    /// The body is told when its turn counts: where `guard` holds, and any `where` on variables, and the
    /// item is there.
    pub fn for_each(
        &mut self,
        loops: &[Loop],
        scope: &Scope,
        guard: Condition,
        body: LoopBody<'_, 'a>,
    ) -> Result<()> {
        self.for_each_if(loops, None, scope, guard, body)
    }

    /// The same for a body that does nothing where `test` is the constant `false`.
    pub fn for_each_if(
        &mut self,
        loops: &[Loop],
        test: Option<&Node>,
        scope: &Scope,
        guard: Condition,
        body: LoopBody<'_, 'a>,
    ) -> Result<()> {
        let (pattern, source, rest) = match loops {
            [] => return body(self, scope, guard),
            [Loop::Each(pattern, source), rest @ ..] => (pattern, source, rest),
            [Loop::Where(filter), rest @ ..] => {
                let value = self.eval(filter, scope)?.tested();
                let holds = self.negatable(&value, filter.span)?;
                return match value {
                    Value::Bool(false) => Ok(()),
                    _ => {
                        let guard = self.graph.both(guard, holds);
                        self.for_rest(rest, test, scope, guard, body)
                    }
                };
            }
        };
        let collection = match self.eval(source, scope)? {
            text @ (Value::String(_) | Value::Cell(_)) => {
                Value::List(self.list(&text, source.span)?)
            }
            collection => collection,
        };
        self.warn_of_hiding(pattern, scope);
        slips::refuse_boxed_range(pattern, source)?;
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
        self.budget.afford(count, source.span)?;
        // A look ahead is worth it until it has failed a few times more often than not.
        let may_idle = (test.is_some() || !rest.is_empty())
            && self.puzzle.clues.is_none()
            && self.puzzle.turning.is_none();
        let mut patience = if may_idle { IDLE_PATIENCE } else { 0 };
        for (at, item) in items.enumerate() {
            self.tick(1, source.span)?;
            // The first turn is always taken, since it shows the mistakes in the head itself.
            if patience > 0 && at > 0 {
                if self.is_idle((pattern, &item), rest, test, scope) {
                    self.graph.model.tuning.take(Route::IdleTurn);
                    self.tick(IDLE_STEPS, source.span)?;
                    patience += 1;
                    continue;
                }
                patience -= 1;
            }
            let (is_there, item) = item.presence();
            let guard = self.graph.both(guard, is_there);
            let mut turn = |compiler: &mut Self| {
                let mut inner = scope.inner();
                compiler.bind(pattern, item, &mut inner)?;
                let result = compiler.for_rest(rest, test, &inner, guard, body);
                result.map_err(|error| compiler.with_pattern(error, pattern, item))
            };
            if self.puzzle.turning.is_some() {
                self.by_cases(guard, &mut turn)?
            } else {
                self.with_own_bindings(turn)?
            }
        }
        Ok(())
    }

    #[inline]
    fn for_rest(
        &mut self,
        rest: &[Loop],
        test: Option<&Node>,
        scope: &Scope,
        guard: Condition,
        body: LoopBody<'_, 'a>,
    ) -> Result<()> {
        match rest {
            [] => body(self, scope, guard),
            _ => with_stack(|| self.for_each_if(rest, test, scope, guard, body)),
        }
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value, scope: &mut Scope) -> Result<()> {
        self.unpack(pattern, value, &mut |compiler, name, value| {
            compiler.note_binding(name, value);
            compiler.declare(scope, name, Meaning::Value(value.clone()))
        })
    }

    /// Gives `take` each name of a pattern but `_`, with its part of the value.
    pub fn unpack(
        &mut self,
        pattern: &Pattern,
        value: &Value,
        take: &mut impl FnMut(&mut Self, &Name, &Value) -> Result<()>,
    ) -> Result<()> {
        match pattern {
            Pattern::Name(name) if &*name.text == "_" => Ok(()),
            Pattern::Name(name) => take(self, name, value),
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
                    .try_for_each(|(part, item)| self.unpack(part, item, take))
            }
        }
    }

    fn warn_of_hiding(&mut self, pattern: &Pattern, scope: &Scope) {
        match pattern {
            Pattern::Unpack(parts, _) => {
                parts.iter().for_each(|part| self.warn_of_hiding(part, scope))
            }
            Pattern::Name(name) if scope.module == 0 && self.outputs.contains_key(&*name.text) => {
                let hidden = self
                    .modules
                    .find(scope, Namespace::Values, &name.text)
                    .and(self.outputs.get(&*name.text));
                if let Some(span) = hidden.map(|output| output.span) {
                    let warning =
                        error!(name.span, "this loop variable hides the variable `{}`", name.text);
                    self.warn(warning.label(span, "declared here"));
                }
            }
            Pattern::Name(_) => {}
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
