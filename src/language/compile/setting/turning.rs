//! Turns a model round: compiles it with a variable for each clue, so that a solution of the result
//! is a puzzle together with its answer.
//!
//! A `where` on a clue then makes an item optional, or a constraint conditional. If one turn of a
//! loop needs a clue to be a constant, that turn is run again for each thing that the clue may be.

use dashu_int::IBig;

use super::clues::{Choice, OpenClues, Turning};
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::expressions::comparison::plainly_equal;
use crate::language::compile::scope::{Block, Scope};
use crate::language::compile::value::{Enum, Kind, Number, Value};
use crate::language::data::{Datum, Symbols};
use crate::language::syntax::tree::{Loop, Param, Statement};
use crate::report::{Span, error, limits};
use crate::solver::engine::IntSet;
use crate::solver::model::{Condition, Sum, Term};

/// How many clues one turn may need as constants.
const MAX_SETTLED: usize = 2;

type Turn<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Result<()>;
type Maker<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, &Scope, Condition) -> Result<Value>;

/// The choices of a clue for which a turn made the same.
struct Case {
    choices: Vec<usize>,
    made: Vec<Value>,
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Condition(a), Value::Condition(b)) => a == b,
        (Value::Optional(a, first), Value::Optional(b, second)) => a == b && is_same(first, second),
        _ => plainly_equal(a, b) == Some(true),
    }
}

impl<'a> Compiler<'a> {
    fn state(&mut self) -> &mut Turning {
        self.puzzle.turning.as_mut().expect("the clues are variables")
    }

    /// A new variable in place of each cell of the clue parameter.
    pub fn open_clues(
        &mut self,
        like: &Value,
        param: &Param,
        blank: &Value,
        scope: &Scope,
    ) -> Result<Value> {
        let Param { name, domain, .. } = param;
        let allowed = domain.as_ref().map(|it| self.allowed(it, scope, true)).transpose()?;
        let Some((Symbols::Listed(words), numbers, kind)) =
            allowed.map(|it| (it.symbols, it.values, it.kind))
        else {
            let error = error!(name.span, "the model does not list what a clue may be");
            return Err(error.hint("declare that, as in `in 0..8` or `in {\"w\", \"b\"}`"));
        };
        let count = numbers.len() + words.len() as u128;
        limits::check(count, limits::CLUE_VALUES, "values of a clue", name.span)?;
        let words = words.into_iter().filter(|_| !matches!(kind, Kind::Enum(_)));
        let values = words.map(|word| Value::String(word.into()));
        let values = values.chain(numbers.iter().map(|number| Value::of_kind(number, kind)));
        let clues = values.filter(|value| self.spelt(value) != self.spelt(blank));
        let values = Vec::from_iter([blank.clone()].into_iter().chain(clues));
        let are_numbers = values.iter().all(|value| matches!(value, Value::Integer(_)));
        let spellings = Vec::from_iter(values.iter().flat_map(|value| self.spelt(value)));
        let choice = |(at, value): (usize, Value)| Choice {
            code: spellings[at].parse().ok().filter(|_| are_numbers).unwrap_or(at as i64 + 1),
            datum: match &value {
                _ if at == 0 => Datum::Blank,
                Value::Integer(number) => Datum::Integer(number.clone()),
                Value::Bool(holds) => Datum::Bool(*holds),
                _ => Datum::Word(spellings[at].clone()),
            },
            value,
            alike: if are_numbers { at } else { at.min(1) },
        };
        let choices = Vec::from_iter(values.into_iter().enumerate().map(choice));
        let kind = if are_numbers { Kind::Integer } else { Kind::Enum(self.enums.len() as u32) };
        self.enums.push(Enum::new(&name.text, spellings));
        let (codes, mut vars) = (IntSet::from_iter(choices.iter().map(|it| it.code)), Vec::new());
        let value = like.refilled(&mut || {
            vars.push(self.graph.model.helper(codes.clone()));
            Value::Variable(vars[vars.len() - 1].index() as u32, kind)
        });
        let (settled, unsettled, reads, guards, made) = Default::default();
        let clues = OpenClues { vars, choices };
        self.puzzle.turning =
            Some(Box::new(Turning { clues, are_numbers, settled, unsettled, reads, guards, made }));
        Ok(value)
    }

    /// If this is a clue, the value that it has in the case in hand. Without one, a number stays a
    /// variable, and a symbol is an error that `by_cases` mends.
    #[inline(never)]
    pub fn settle(&mut self, value: Value, span: Span) -> Result<Value> {
        let (Some(turning), &Value::Variable(var, _)) = (&mut self.puzzle.turning, &value) else {
            return Ok(value);
        };
        let vars = &turning.clues.vars;
        if vars
            .first()
            .and_then(|x| (var as usize).checked_sub(x.index()))
            .is_none_or(|at| at >= vars.len())
        {
            return Ok(value);
        }
        turning.reads += 1;
        if let Some((_, settled)) = turning.settled.iter().find(|it| it.0 == var) {
            return Ok(settled.clone());
        }
        turning.unsettled = Some(var);
        if turning.are_numbers { Ok(value) } else { Err(self.not_constant(span)) }
    }

    /// What `make` makes in each turn of a loop. Some of it may be optional.
    pub fn turned_each(
        &mut self,
        loops: &[Loop],
        scope: &Scope,
        make: Maker<'_, 'a>,
    ) -> Result<Vec<Value>> {
        let start = self.state().made.len();
        let result = self.for_each(loops, scope, Condition::TRUE, &mut |compiler, scope, guard| {
            compiler.state().guards.push(guard);
            let item = make(compiler, scope, guard);
            compiler.state().guards.pop();
            item.map(|item| compiler.state().made.push(item))
        });
        let made = self.state().made.split_off(start);
        result.map(|()| made)
    }

    pub fn turned_loop(
        &mut self,
        loops: &[Loop],
        body: &[Statement],
        scope: &Scope,
        block: &mut Block,
        span: Span,
    ) -> Result<()> {
        let inner = || Block { parts: Some(Vec::new()), helper: None, ..*block };
        let made = self.turned_each(loops, scope, &mut |compiler, scope, guard| {
            let all = compiler.collect(body, scope, inner())?;
            let all = compiler.condition(&all, span)?;
            Ok(Value::Condition(compiler.graph.implies(guard, all)))
        })?;
        self.flatten(&made, span)?.into_iter().try_for_each(|item| {
            let Value::Optional(guard, item) = item else { return self.impose(item, span, block) };
            let condition = self.condition(&item, span)?;
            let implication = self.graph.implies(guard, condition);
            self.impose(Value::Condition(implication), span, block)
        })
    }

    /// Runs one turn of a loop, which counts if `guard` holds: with the clues as variables or,
    /// failing that, for each value of the last that it read.
    pub fn by_cases(&mut self, guard: Condition, turn: Turn<'_, 'a>) -> Result<()> {
        let (start, outer) = (self.state().made.len(), self.state().unsettled.take());
        self.state().guards.push(guard);
        let mut result = turn(self);
        if let (Err(_), Some(var)) = (&result, self.state().unsettled)
            && self.state().settled.len() < MAX_SETTLED
            && !self.budget.is_stopped()
        {
            self.state().made.truncate(start);
            result = self.cases(var, turn).and_then(|cases| self.merge(var, cases));
        }
        self.state().guards.pop();
        self.state().unsettled = outer;
        result
    }

    fn cases(&mut self, var: u32, turn: Turn<'_, 'a>) -> Result<Vec<Case>> {
        let (mut cases, start) = (Vec::<Case>::new(), self.state().made.len());
        let guards = self.state().guards.clone();
        let sets = guards.iter().filter_map(|&it| self.graph.values_allowed(it, u128::MAX));
        let sets = Vec::from_iter(sets.filter(|set| set.0 == var as usize));
        for at in 0..self.state().clues.choices.len() {
            let Turning { clues, settled, .. } = self.state();
            if sets.iter().any(|set| !set.1.contains(clues.choices[at].code)) {
                continue;
            }
            settled.push((var, clues.choices[at].value.clone()));
            let result = self.by_cases(Condition::TRUE, turn);
            self.state().settled.pop();
            result?;
            let made = self.state().made.split_off(start);
            let is_like = |case: &&mut Case| {
                case.made.len() == made.len()
                    && case.made.iter().zip(&made).all(|(a, b)| is_same(a, b))
            };
            match cases.iter_mut().find(is_like) {
                Some(case) => case.choices.push(at),
                None => cases.push(Case { choices: vec![at], made }),
            }
        }
        let choices = &mut self.state().clues.choices;
        let before = Vec::from_iter(choices.iter().map(|choice| choice.alike));
        for case in &cases {
            for &at in &case.choices {
                let first = case.choices.iter().find(|&&other| before[other] == before[at]);
                choices[at].alike = *first.unwrap_or(&at);
            }
        }
        Ok(cases)
    }

    /// Where every case has made one condition or one number, so does the turn.
    fn merge(&mut self, var: u32, mut cases: Vec<Case>) -> Result<()> {
        if let [only] = &mut cases[..] {
            self.state().made.append(&mut only.made);
            return Ok(());
        }
        let (span, mut items) = (self.graph.span, Vec::new());
        let is_one_each = !cases.is_empty() && cases.iter().all(|case| case.made.len() == 1);
        for Case { choices, made } in cases {
            let codes = choices.iter().map(|&at| self.state().clues.choices[at].code).collect();
            let guard = self.graph.is_in(Sum::of(Term::Var(var)), &codes);
            items.extend(made.into_iter().map(|item| (guard, item)));
        }
        let integer =
            |item: &Value| if let Value::Integer(it) = item { Some(it.clone()) } else { None };
        let integers: Option<Vec<IBig>> = items.iter().map(|item| integer(&item.1)).collect();
        if is_one_each && items.iter().all(|item| item.1.is_condition()) {
            let mut parts = Vec::new();
            for (guard, item) in items {
                let condition = self.condition(&item, span)?;
                parts.push(self.graph.implies(guard, condition));
            }
            let all = Value::Condition(self.graph.all(parts));
            self.state().made.push(all);
        } else if let (true, Some(integers)) = (is_one_each, integers) {
            let terms = items.iter().zip(integers).map(|(it, n)| self.graph.truth(it.0).scaled(&n));
            let total = Number::whole(Sum::total(terms), Kind::Integer, false);
            self.state().made.push(total.into());
        } else {
            for (guard, item) in items {
                let item = match item {
                    Value::Optional(inner, it) => {
                        Value::Optional(self.graph.both(guard, inner), it)
                    }
                    item => item.only_if(guard),
                };
                self.state().made.push(item);
            }
        }
        Ok(())
    }
}
