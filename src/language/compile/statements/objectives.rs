//! `minimize`, `maximize` and `prefer`. They rank in the order written. Wishes with no other objective
//! between them make one: the total weight of those that are broken.

use dashu_int::IBig;

use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::{Block, Namespace, Scope};
use crate::language::compile::value::{Kind, Number, Value};
use crate::language::compile::wishes::{LoopValue, Wish};
use crate::language::syntax::tree::{Node, Prefer, Statement, StatementKind};
use crate::report::{Span, Unit, decimal_text, error, limits};
use crate::solver::engine::Var;
use crate::solver::model::Objective;

impl Compiler<'_> {
    pub fn objective(
        &mut self,
        expr: &Node,
        maximizes: bool,
        scope: &Scope,
        span: Span,
    ) -> Result<()> {
        self.rank_wishes()?;
        let value = self.eval(expr, scope)?;
        let number = self.scalar(&value, expr.span)?;
        let direction = if maximizes { Objective::greatest } else { Objective::least };
        let objective = self.lower_objective(number, direction, [span, expr.span])?;
        self.graph.model.add_objective(objective);
        Ok(())
    }

    fn lower_objective(
        &mut self,
        mut number: Number,
        direction: fn(Var) -> Objective,
        [statement, expr]: [Span; 2],
    ) -> Result<Objective> {
        self.origins.objectives.push(statement);
        limits::check(
            self.origins.objectives.len() as u128,
            limits::OBJECTIVES,
            "objectives",
            statement,
        )?;
        number.cancel();
        let denominator = number.bottom.as_constant().and_then(|bottom| bottom.try_into().ok());
        let Some(unit) = denominator.and_then(Unit::new) else {
            let error =
                error!(expr, "an objective is whole or a decimal, and this may be any fraction");
            return Err(error.hint("multiply it out, or round it, as in `round(x / 3, 2)`"));
        };
        self.require(number.defined, statement, None)?;
        Ok(Objective { unit, ..direction(self.graph.var(&number.top)?) })
    }

    /// Makes an objective of the wishes since the last, if there are any.
    pub fn rank_wishes(&mut self) -> Result<()> {
        let penalties = std::mem::take(&mut self.wishes.penalties);
        let Some(first) = self.wishes.all.get(self.wishes.all.len() - penalties.len()) else {
            return Ok(());
        };
        let span = first.span;
        let outer = std::mem::replace(&mut self.graph.span, span);
        let total = self.add(penalties, span)?;
        let objective = self.lower_objective(total, Objective::least, [span; 2])?;
        self.graph.model.add_objective(Objective { is_of_wishes: true, ..objective });
        self.graph.span = outer;
        Ok(())
    }

    /// What `prefer (x)` and the like mean in a model that has that name.
    pub fn as_constraint<'w>(&self, wish: &'w Prefer, scope: &Scope) -> Option<&'w Node> {
        let expr = wish.as_constraint.as_ref()?;
        let is_call = self.sources.text(expr.span)["prefer".len()..].trim_start().starts_with('(');
        let space = if is_call { Namespace::Functions } else { Namespace::Values };
        let is_known = self.modules.find(scope, space, &"prefer".into()).is_some()
            || is_call && self.builtins.get("prefer").is_some();
        if is_known { Some(expr) } else { None }
    }

    pub fn wish(&mut self, wish: &Prefer, scope: &Scope, block: &Block, span: Span) -> Result<()> {
        if block.is_in_def {
            return Err(error!(span, "`prefer` may not stand in a def")
                .hint("have the def state the condition, and write `prefer` before its call"));
        }
        let value = self.eval(&wish.condition, scope)?.tested();
        if !value.is_condition() {
            return Err(self
                .mismatch("a condition to wish for", &value, wish.condition.span)
                .hint(
                    "to wish for a number to be small or large, write `minimize` or `maximize`",
                ));
        }
        let holds = self.negatable(&value, wish.condition.span)?;
        let is_broken = !self.graph.implies(block.guard, holds);
        let (weight, weight_text) = match &wish.weight {
            Some(weight) => self.weight(weight, scope)?,
            None => (Number::constant(1), "1".into()),
        };
        let flag = Number::whole(self.graph.truth(is_broken), Kind::Integer, false);
        let penalty = self.multiply(weight, flag, span)?;
        let words =
            self.wishes.label.clone().unwrap_or_else(|| self.sources.one_line(wish.condition.span));
        let loop_values = self.loop_values(scope);
        self.wishes.penalties.push(penalty);
        self.wishes.all.push(Wish { is_broken, words, loop_values, weight: weight_text, span });
        limits::check(self.wishes.all.len() as u128, limits::CONSTRAINTS, "wishes", span)
    }

    /// A constant, and its text.
    fn weight(&mut self, expr: &Node, scope: &Scope) -> Result<(Number, String)> {
        let value = self.eval(expr, scope)?;
        let weight = self.number(&value, expr.span)?;
        if !weight.is_constant {
            let hint = "for a cost that varies, write `minimize`";
            return Err(self.not_constant(expr.span).hint(hint));
        } else if weight.top.constant < IBig::ZERO {
            let error = error!(expr.span, "a weight cannot be negative");
            return Err(error.hint("wish for the opposite, with `prefer not …`"));
        }
        match decimal_text(&weight.as_ratio()) {
            Some(text) => Ok((weight, text)),
            None => Err(error!(
                expr.span,
                "a weight is whole or a decimal, and this is another fraction"
            )
            .hint("round it, as in `round(1 / 3, 2)`")),
        }
    }

    /// Those of the `for` statements round this place, outermost first.
    fn loop_values(&self, scope: &Scope) -> Vec<LoopValue> {
        let mut values = Vec::new();
        for (name, value) in scope.local_values() {
            let is_within = |pattern: &Span| pattern.range().contains(&name.span.range().start);
            let text =
                self.spelt(value).or_else(|| self.brief(value)).or_else(|| self.cells(value));
            if self.wishes.loop_patterns.iter().any(is_within)
                && let Some(text) = text
            {
                let is_name = !matches!(value, Value::Integer(_) | Value::Bool(_));
                values.push(LoopValue { name: name.text.to_string(), text, is_name });
            }
        }
        values.reverse();
        values
    }

    /// Runs a statement, and gives its wishes a label unless one further in does.
    pub fn labelled_wishes(
        &mut self,
        label: &Node,
        statement: &Statement,
        scope: &mut Scope,
        block: &mut Block,
    ) -> Result<()> {
        let value = self.eval(label, scope)?;
        let words = self.in_words(&value).ok_or_else(|| self.not_constant(label.span))?;
        let outer = self.wishes.label.replace(words);
        match &statement.kind {
            StatementKind::Prefer(wish) if self.as_constraint(wish, scope).is_none() => {
                self.statement(statement, scope, block)?
            }
            _ => self.labelled(label, statement, scope, block)?,
        }
        self.wishes.label = outer;
        Ok(())
    }
}
