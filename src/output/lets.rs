//! The values of a model's `let`s in a solution, as JSON.

use serde_json::{Map, Value as Json, json};

use super::layout::Look;
use crate::language::compile::{Kind, List, Program, Value};
use crate::report::decimal_text;
use crate::solver::engine::Assignment;
use crate::solver::model::Evaluator;

/// A larger set is given as its text.
const MAX_LISTED: u128 = 1_000_000;

impl Program {
    /// The value of a top-level `let` in a solution, in the form that `--json --lets` has.
    ///
    /// ```
    /// let program = cpsolve::Loader::new().load_text("var x in {3}; let price = 1.5 * x")?;
    /// let outcome = cpsolve::Solver::new(program.model()).solve()?;
    /// assert_eq!(program.let_json("price", outcome.solution().unwrap()).unwrap(), "4.5");
    /// # Ok::<(), cpsolve::Error>(())
    /// ```
    pub fn let_json(&self, name: &str, values: &Assignment) -> Option<String> {
        let mut evaluator = Evaluator::new(&self.graph, values);
        Some(self.evaluated(self.lets.get(name)?, values, &mut evaluator).to_string())
    }

    /// Those that depend on variables.
    pub(crate) fn lets_record(&self, values: &Assignment) -> Map<String, Json> {
        let mut evaluator = Evaluator::new(&self.graph, values);
        let varying = self.lets.iter().filter(|(_, value)| !value.is_constant());
        varying
            .map(|(name, it)| (name.clone(), self.evaluated(it, values, &mut evaluator)))
            .collect()
    }

    fn evaluated(&self, value: &Value, values: &Assignment, evaluator: &mut Evaluator<'_>) -> Json {
        let number = |digits: String| digits.parse().expect("these are the digits of a number");
        match value {
            Value::Integer(integer) => number(integer.to_string()),
            Value::Bool(holds) => json!(holds),
            Value::Condition(condition) => json!(evaluator.holds(*condition)),
            Value::Variable(var, kind) => {
                json!(self.value_json(values.plain[*var as usize], *kind))
            }
            Value::Number(it) => match it.evaluate(evaluator) {
                None => Json::Null,
                Some((top, _)) if it.kind != Kind::Integer => {
                    json!(top.try_into().ok().map(|top| self.value_json(top, it.kind)))
                }
                Some((top, bottom)) => {
                    let parts = [&top, &bottom].map(|part| number(part.to_string()));
                    match decimal_text(&dashu_ratio::RBig::from_parts_signed(top, bottom)) {
                        Some(text) => number(text),
                        None => json!({"numerator": parts[0], "denominator": parts[1]}),
                    }
                }
            },
            Value::Set(set, kind) if set.len() <= MAX_LISTED => {
                set.iter().map(|item| json!(self.value_json(item, *kind))).collect()
            }
            Value::Cell(cell) => json!(cell),
            Value::MaybeBlank(it) if it.cells.iter().any(|it| evaluator.holds(it.is_picked)) => {
                Json::Null
            }
            Value::MaybeBlank(it) => self.evaluated(&it.filled, values, evaluator),
            Value::Optional(_, item) => self.evaluated(item, values, evaluator),
            Value::List(list) => self.evaluated_list(list, values, evaluator),
            Value::Set(..) | Value::String(_) | Value::Text(_) => {
                let mut text = String::new();
                self.printed(value, values, evaluator, &Look::default())
                    .write(&mut text, &self.enums);
                text.into()
            }
        }
    }

    /// One that is indexed by an enum is an object.
    fn evaluated_list(
        &self,
        list: &List,
        values: &Assignment,
        evaluator: &mut Evaluator<'_>,
    ) -> Json {
        let mut items = Vec::new();
        for item in &list.items {
            if evaluator.holds(item.presence().0) {
                items.push(self.evaluated(item, values, evaluator));
            }
        }
        if list.index_kind == Kind::Integer {
            return items.into();
        }
        let keys = (list.first..).map(|index| list.index_kind.show(index, &self.enums));
        Json::Object(keys.zip(items).collect())
    }
}
