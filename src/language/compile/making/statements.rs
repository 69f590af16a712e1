//! Runs a model whose parameters are not all there yet.

use super::state::{Making, Stage};
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::scope::{Block, Meaning, Namespace, Scope};
use crate::language::compile::setting::board::datum_of;
use crate::language::compile::value::{Kind, Value};
use crate::language::syntax::tree::{Name, Recipe, Statement, StatementKind};

impl Compiler<'_> {
    pub(super) fn making(&mut self) -> &mut Making {
        self.puzzle.making.as_mut().expect("parameters are being made")
    }

    pub fn run_making(&mut self, statements: &[Statement], scope: &mut Scope) -> Result<()> {
        let made_before = std::mem::take(&mut self.making().made);
        self.making().chances_met = 0;
        let stage = self.making().stage.clone();
        let is_planting = matches!(stage, Stage::Planting);
        for statement in statements {
            match (&statement.kind, &stage) {
                (StatementKind::Param(param), _) if self.is_wanted(&param.name) => {
                    if is_planting && made_before.contains_key(&*param.name.text) {
                        self.param(param, scope)?;
                    } else {
                        self.declare_sizes(param, scope)?;
                    }
                }
                (StatementKind::Param(param), _) => self.param(param, scope)?,
                (StatementKind::Make(name, recipe), Stage::Reading(_)) => {
                    self.make(name, recipe, scope)?
                }
                (StatementKind::Make(name, recipe), Stage::Layout) => {
                    // If it is a mistake, and not for want of a solution, it shows once there is one.
                    if self.make(name, recipe, scope).is_err() {
                        break;
                    }
                }
                (StatementKind::Variables { .. }, Stage::Layout) => {}
                _ if statement.constrains() && !is_planting => {}
                // What fails lacks a parameter. Any mistake shows when the puzzle is compiled whole.
                _ => _ = self.statement(statement, scope, &mut Block::required()),
            }
            self.budget.check(statement.span)?;
        }
        Ok(())
    }

    fn is_wanted(&mut self, name: &Name) -> bool {
        self.making().wanted.iter().any(|wanted| *wanted == *name.text)
    }

    fn make(&mut self, name: &Name, recipe: &Recipe, scope: &mut Scope) -> Result<()> {
        let is_kept = self.puzzle.parameters.contains_key(&*name.text)
            && self.modules.find(scope, Namespace::Values, &name.text).is_some();
        if is_kept {
            return Ok(());
        }
        let value = match recipe {
            Recipe::Value(expr) => {
                let value = self.eval(expr, scope)?;
                if !value.is_constant() {
                    return Err(self.not_constant(expr.span));
                }
                value
            }
            Recipe::AnySolution { array, domain, rules } => {
                self.any_solution(array, domain, rules, scope)?
            }
        };
        if self.is_wanted(name) {
            let datum = datum_of(&value, None, &self.enums);
            self.making().made.insert(name.text.to_string(), datum);
        }
        self.declare(scope, name, Meaning::Value(value))
    }

    /// A new `var`, or else its values if the `make`s are reading a solution.
    pub fn planted(&self, name: &Name, array: Value, kind: Kind) -> Value {
        let Some(Stage::Reading(solution)) = self.puzzle.making.as_ref().map(|it| &it.stage) else {
            return array;
        };
        let Some(values) = solution.get(&*name.text) else { return array };
        let mut values = values.iter();
        array.refilled(&mut || Value::of_kind(values.next().copied().unwrap_or(1), kind))
    }
}
