//! Runs statements.

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::program::Shown;
use crate::language::compile::scope::{Block, Meaning, Scope};
use crate::language::compile::value::{Text, Value, verdict};
use crate::language::syntax::tree::{Loop, Name, Node, Pattern, Statement, StatementKind};
use crate::report::limits::{self, with_stack};
use crate::report::{Span, did_you_mean, error};
use crate::solver::engine::Var;
use crate::solver::model::{Condition, ValueRule, VarRule};

/// Whether some statements do nothing but print.
fn only_shows(statements: &[Statement]) -> bool {
    statements.iter().all(|statement| match &statement.kind {
        StatementKind::Show(_) | StatementKind::Draw(_) | StatementKind::Let(..) => true,
        StatementKind::For(_, body) => only_shows(body),
        StatementKind::If(branches, otherwise) => {
            only_shows(otherwise) && branches.iter().all(|it| only_shows(&it.1))
        }
        _ => false,
    })
}

/// The condition of an `if` that has no `else`, and is all of these statements.
fn sole_test(statements: &[Statement]) -> Option<&Node> {
    let [Statement { kind: StatementKind::If(branches, otherwise), .. }] = statements else {
        return None;
    };
    match (&branches[..], &otherwise[..]) {
        ([(test, _)], []) => Some(test),
        _ => None,
    }
}

pub(crate) const SEARCH_RULES: [&str; 5] = ["in_order", "first_fail", "min", "max", "split"];

impl Compiler<'_> {
    pub fn run(
        &mut self,
        statements: &[Statement],
        scope: &mut Scope,
        block: &mut Block,
    ) -> Result<()> {
        with_stack(|| {
            statements.iter().try_for_each(|statement| self.statement(statement, scope, block))
        })
    }

    /// The condition that all of a block's constraints hold.
    pub fn collect(
        &mut self,
        statements: &[Statement],
        scope: &Scope,
        mut block: Block,
    ) -> Result<Value> {
        self.run(statements, &mut scope.inner(), &mut block)?;
        self.finish(block)
    }

    fn finish(&mut self, block: Block) -> Result<Value> {
        let all = self.join(&block.parts.unwrap_or_default(), true, self.graph.span)?;
        let Some(helper) = block.helper else { return Ok(all) };
        let condition = self.condition(&all, helper)?;
        Ok(Value::Condition(self.graph.with_helper(condition, helper)))
    }

    pub fn impose(&mut self, value: Value, span: Span, block: &mut Block) -> Result<()> {
        let condition = self.condition(&value, span)?;
        match &mut block.parts {
            Some(parts) if !matches!(value, Value::Bool(true)) => parts.push(value),
            Some(_) => {}
            None => {
                if let Some(given) = self.puzzle.givens.last_mut() {
                    given.note_required(span);
                }
                self.require(condition, span, None)?
            }
        }
        let count = self.graph.model.constraints.len().max(self.graph.len());
        limits::check(count as u128, limits::CONSTRAINTS, "constraints", span)?;
        self.afford_variables(0, span)
    }

    pub fn declare(&mut self, scope: &mut Scope, name: &Name, meaning: Meaning) -> Result<()> {
        self.modules.declare(scope, name, meaning).map_err(|first| {
            error!(name.span, "`{}` is declared twice", name.text)
                .label(first, "first declared here")
        })
    }

    /// One of the model's own is kept for its solutions, if it could be shown.
    fn declare_let(&mut self, scope: &mut Scope, name: &Name, value: Value) -> Result<()> {
        if scope.is_top_level()
            && name.span.file == 0
            && (value.is_constant() || self.check_shown(&value, name.span).is_ok())
        {
            self.showing.lets.insert(name.text.to_string(), value.clone());
        }
        self.declare(scope, name, Meaning::Value(value))
    }

    pub fn statement(
        &mut self,
        statement: &Statement,
        scope: &mut Scope,
        block: &mut Block,
    ) -> Result<()> {
        let span = statement.span;
        if self.here.library_call.is_none() {
            self.graph.span = span;
        }
        self.check_place(statement, scope, block)?;
        self.here.required_span = block.parts.is_none().then_some(span);
        match &statement.kind {
            StatementKind::Param(param) => self.param(param, scope),
            StatementKind::Let(Pattern::Name(name), value) => {
                let value = self.eval(value, scope)?;
                self.declare_let(scope, name, value)
            }
            StatementKind::Let(pattern, value) => {
                let value = self.eval(value, scope)?;
                self.unpack(pattern, &value, &mut |compiler, name, item| {
                    compiler.declare_let(scope, name, item.clone())
                })
            }
            StatementKind::Enum(name, values) => self.declare_enum(name, values, scope),
            StatementKind::DataEnum(param) => self.data_enum(param, scope),
            StatementKind::Variables { names, domain, are_helpers } => {
                self.declare_variables(names, domain, *are_helpers, scope, block)
            }
            StatementKind::For(loops, body) if self.puzzle.turning.is_some() => {
                self.turned_loop(loops, body, scope, block, span)
            }
            StatementKind::For(loops, body)
                if !block.is_in_def
                    && matches!(body.last(), Some(last) if !matches!(last.kind, StatementKind::Let(..)))
                    && only_shows(body) =>
            {
                self.without_constraining(|compiler| compiler.repeat(loops, body, scope, block))
            }
            StatementKind::For(loops, body) => self.repeat(loops, body, scope, block),
            StatementKind::If(branches, otherwise) => {
                self.branch(branches, otherwise, scope, block)
            }
            StatementKind::Def(def) => {
                self.declare(scope, &def.name, Meaning::Function(def.clone(), scope.clone()))
            }
            StatementKind::Use(path) => self.use_file(path, scope),
            StatementKind::Objective { value, maximizes } => {
                self.objective(value, *maximizes, scope, span)
            }
            StatementKind::Prefer(wish) => match self.as_constraint(wish, scope) {
                Some(expr) => self.constraint(expr, scope, block, span),
                None => self.wish(wish, scope, block, span),
            },
            StatementKind::Search(lists, rules) => self.search(lists, rules, scope, span),
            StatementKind::Make(..) => Ok(()),
            StatementKind::Show(_) if self.showing.is_skipped => Ok(()),
            StatementKind::Draw(_) if self.showing.drawing.is_none() => Ok(()),
            StatementKind::Draw(layers) => self.without_constraining(|compiler| {
                layers.iter().try_for_each(|layer| compiler.draw(layer, scope, block.guard))
            }),
            StatementKind::Labelled(label, statement) if statement.has_wishes() => {
                self.labelled_wishes(label, statement, scope, block)
            }
            StatementKind::Labelled(label, statement) => {
                self.labelled(label, statement, scope, block)
            }
            StatementKind::Show(items) => {
                let values = self.eval_shown(items, scope)?;
                let labels = items.iter().map(|item| self.sources.text(item.span).to_string());
                self.showing
                    .shows
                    .push(Shown { guard: block.guard, items: labels.zip(values).collect() });
                Ok(())
            }
            StatementKind::Constraint(expr) => self.constraint(expr, scope, block, span),
        }
    }

    fn constraint(
        &mut self,
        expr: &Node,
        scope: &Scope,
        block: &mut Block,
        span: Span,
    ) -> Result<()> {
        if block.parts.is_none()
            && (self.take_apart(expr, scope, block)? || self.state_clue(expr, scope, block)?)
        {
            return Ok(());
        }
        let value = self.eval(expr, scope)?;
        if value.is_condition() {
            return self.impose(value, span, block);
        }
        let hint = match value {
            Value::Text(_) | Value::String(_) => {
                "to print it, put `show` in front; a label has `:` and its constraint after it"
            }
            _ if value.is_list() => "`all(…)` requires every condition in a list",
            _ => "compare it with something, as in `x + y = 10`",
        };
        Err(self.mismatch("a constraint", &value, span).hint(hint))
    }

    fn check_place(&self, statement: &Statement, scope: &Scope, block: &Block) -> Result<()> {
        let place = match &statement.kind {
            StatementKind::Variables { are_helpers: false, .. } if !scope.is_top_level() => {
                let error = error!(statement.span, "`var` may stand only at the top level");
                return Err(error.hint(
                    "declare an array above, or write `helper` for a variable that is not printed",
                ));
            }
            StatementKind::Param(_)
            | StatementKind::Enum(..)
            | StatementKind::DataEnum(_)
            | StatementKind::Use(_)
            | StatementKind::Make(..)
                if !scope.is_top_level() =>
            {
                "in a block"
            }
            StatementKind::Objective { .. }
            | StatementKind::Search(..)
            | StatementKind::Show(_)
                if block.is_in_def =>
            {
                "in a def"
            }
            StatementKind::Objective { .. } | StatementKind::Search(..)
                if block.parts.is_some() =>
            {
                "under a condition on variables"
            }
            _ => return Ok(()),
        };
        let word = self
            .sources
            .text(statement.span)
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        Err(error!(statement.span, "`{word}` may not stand {place}"))
    }

    /// What a `show` or a `draw` is given.
    pub fn eval_shown(&mut self, items: &[Node], scope: &Scope) -> Result<Vec<Value>> {
        let values = self.without_constraining(|compiler| compiler.eval_all(items, scope))?;
        values
            .iter()
            .zip(items)
            .try_for_each(|(value, item)| self.check_shown(value, item.span))?;
        Ok(values)
    }

    /// A shown condition may be false, so it must not declare a helper.
    fn check_shown(&mut self, value: &Value, span: Span) -> Result<()> {
        let parts = match value {
            Value::Condition(_) => return self.negatable(value, span).map(drop),
            Value::List(list) => &list.items[..],
            Value::Optional(_, item) => std::slice::from_ref(&**item),
            Value::Text(text) => match &**text {
                Text::Joined(parts) | Text::OneOf(_, _, parts) => parts,
            },
            _ => &[],
        };
        parts.iter().try_for_each(|part| self.check_shown(part, span))
    }

    /// Variables that are only shown or searched do not count as constrained.
    fn without_constraining<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.mentions.pause();
        let result = work(self);
        self.mentions.resume();
        result
    }

    fn branch(
        &mut self,
        branches: &[(Node, Vec<Statement>)],
        otherwise: &[Statement],
        scope: &Scope,
        block: &mut Block,
    ) -> Result<()> {
        let whole = self.graph.span;
        // That no earlier condition on variables held, once there has been one.
        let mut none_yet: Option<Condition> = None;
        for (test, body) in
            branches.iter().map(|(test, body)| (Some(test), &body[..])).chain([(None, otherwise)])
        {
            let span = test.map_or(self.graph.span, |test| test.span);
            let value = test.map_or(Ok(Value::Bool(true)), |test| self.eval(test, scope))?.tested();
            let holds = self.negatable(&value, span)?;
            match (&value, none_yet) {
                (Value::Bool(false), _) => continue,
                (Value::Bool(true), None) => return self.run(body, &mut scope.inner(), block),
                _ => {}
            }
            let reached = none_yet.unwrap_or(Condition::TRUE);
            let taken = self.graph.both(reached, holds);
            self.run_if(taken, body, scope, block, whole)?;
            if matches!(value, Value::Bool(true)) {
                break;
            }
            none_yet = Some(self.graph.both(reached, !holds));
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        loops: &[Loop],
        body: &[Statement],
        scope: &Scope,
        block: &mut Block,
    ) -> Result<()> {
        let (whole, outer) = (self.graph.span, self.wishes.loop_patterns.len());
        if !block.is_in_def {
            self.wishes.loop_patterns.extend(loops.iter().filter_map(Loop::pattern_span));
        }
        self.for_each_if(
            loops,
            sole_test(body),
            scope,
            Condition::TRUE,
            &mut |compiler, scope, counts| match counts {
                Condition::TRUE => compiler.run(body, &mut scope.inner(), block),
                // Its indices may be out of range, as those of a turn past the end are.
                Condition::FALSE => Ok(()),
                _ => compiler.run_if(counts, body, scope, block, whole),
            },
        )?;
        self.wishes.loop_patterns.truncate(outer);
        Ok(())
    }

    /// Runs statements that apply only under a condition on variables, as one rule.
    fn run_if(
        &mut self,
        applies: Condition,
        body: &[Statement],
        scope: &Scope,
        block: &mut Block,
        span: Span,
    ) -> Result<()> {
        let guard = self.graph.both(block.guard, applies);
        let inner = Block { parts: Some(Vec::new()), guard, helper: None, ..*block };
        let body = self.assuming(applies, |compiler| compiler.collect(body, scope, inner))?;
        let body = self.condition(&body, span)?;
        let implication = verdict(self.graph.implies(applies, body), false);
        self.impose(implication, span, block)
    }

    fn search(&mut self, lists: &[Node], rules: &[Name], scope: &Scope, span: Span) -> Result<()> {
        let (mut var_rule, mut value_rule) = (None, None);
        for rule in rules {
            let is_second = match &*rule.text {
                "in_order" => var_rule.replace(VarRule::InOrder).is_some(),
                "first_fail" => var_rule.replace(VarRule::FirstFail).is_some(),
                "min" => value_rule.replace(ValueRule::Min).is_some(),
                "max" => value_rule.replace(ValueRule::Max).is_some(),
                "split" => value_rule.replace(ValueRule::Split).is_some(),
                other => {
                    let nearest = did_you_mean(other, SEARCH_RULES.into_iter());
                    let error =
                        error!(rule.span, "unknown search rule `{other}`").maybe_hint(nearest);
                    return Err(error.note("variables go `in_order` or by `first_fail`; values by `min`, `max` or `split`"));
                }
            };
            if is_second {
                return Err(error!(
                    rule.span,
                    "a search has one rule for variables and one for values"
                ));
            }
        }
        let vars = self.without_constraining(|compiler| {
            let lists = compiler.eval_all(lists, scope)?;
            let var = |compiler: &mut Self, item: &Value| -> Result<Var> {
                let number = compiler.scalar(item, span)?;
                let number = compiler.whole(number, span)?;
                Ok(compiler.graph.var(&number.top)?)
            };
            compiler
                .flatten(&lists, span)?
                .iter()
                .map(|item| var(compiler, item))
                .collect::<Result<Vec<_>>>()
        })?;
        self.graph.model.search(
            &vars,
            var_rule.unwrap_or_default(),
            value_rule.unwrap_or_default(),
        );
        Ok(())
    }
}
