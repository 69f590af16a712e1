//! The wishes that a solution breaks, as text and as JSON.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Map, Number, Value};

use crate::language::compile::{Program, Wish};
use crate::solver::engine::Assignment;
use crate::solver::model::Evaluator;

#[derive(Serialize)]
pub(crate) struct WishRecord<'a> {
    wish: &'a str,
    #[serde(rename = "for")]
    loop_values: Map<String, Value>,
    weight: Number,
    line: usize,
}

impl Program {
    fn broken_wishes<'a>(&'a self, values: &Assignment) -> Vec<&'a Wish> {
        let mut evaluator = Evaluator::new(&self.graph, values);
        self.wishes.iter().filter(|wish| evaluator.holds(wish.is_broken)).collect()
    }

    /// Nothing, if the model has no wishes.
    pub(super) fn wishes_text(&self, values: &Assignment) -> String {
        if self.wishes.is_empty() {
            return String::new();
        }
        let broken = self.broken_wishes(values);
        if broken.is_empty() {
            return "every wish is kept\n".into();
        }
        let mut text = String::from("broken wishes:\n");
        for wish in broken {
            let bindings = wish.loop_values.iter().map(|it| format!("{} = {}", it.name, it.text));
            let mut details = Vec::from_iter(bindings);
            if wish.weight != "1" {
                details.push(format!("weight {}", wish.weight));
            }
            _ = if details.is_empty() {
                writeln!(text, "  {}", wish.words)
            } else {
                writeln!(text, "  {} ({})", wish.words, details.join(", "))
            };
        }
        text
    }

    /// `None` if the model has no wishes.
    pub(super) fn wish_records<'a>(&'a self, values: &Assignment) -> Option<Vec<WishRecord<'a>>> {
        if self.wishes.is_empty() {
            return None;
        }
        let record = |wish: &'a Wish| {
            let mut loop_values = Map::new();
            for value in &wish.loop_values {
                let literal = if value.is_name { None } else { value.text.parse().ok() };
                loop_values
                    .insert(value.name.clone(), literal.unwrap_or(value.text.clone().into()));
            }
            let (_, line, _) = self.quote(wish.span);
            let weight = wish.weight.parse().expect("these are the digits of a number");
            WishRecord { wish: &wish.words, loop_values, weight, line }
        };
        Some(self.broken_wishes(values).into_iter().map(record).collect())
    }
}
