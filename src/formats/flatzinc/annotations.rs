//! The search annotations of the `solve` item.

use super::value::{FlatValue, argument};
use crate::solver::model::{Phase, Restarts, ValueRule, VarRule};

#[derive(Default)]
pub(super) struct Annotations {
    pub phases: Vec<Phase>,
    pub restarts: Option<Restarts>,
    /// The names that mean nothing here.
    pub ignored: Vec<String>,
}

const VAR_RULES: [(&str, VarRule); 9] = [
    ("input_order", VarRule::InOrder),
    ("first_fail", VarRule::FirstFail),
    ("anti_first_fail", VarRule::MostValues),
    ("smallest", VarRule::LeastValue),
    ("largest", VarRule::GreatestValue),
    ("occurrence", VarRule::MostConstraints),
    ("most_constrained", VarRule::FirstFailThenMostConstraints),
    ("max_regret", VarRule::WidestFirstGap),
    ("dom_w_deg", VarRule::Weighted),
];

const VALUE_RULES: [(&str, ValueRule); 11] = [
    ("indomain", ValueRule::Min),
    ("indomain_min", ValueRule::Min),
    ("indomain_max", ValueRule::Max),
    ("indomain_split", ValueRule::Split),
    ("indomain_interval", ValueRule::Split),
    ("indomain_reverse_split", ValueRule::UpperHalf),
    ("indomain_middle", ValueRule::Middle),
    ("indomain_median", ValueRule::Median),
    ("indomain_random", ValueRule::Random),
    ("outdomain_min", ValueRule::Max),
    ("outdomain_max", ValueRule::Min),
];

impl Annotations {
    pub fn read(&mut self, annotation: &FlatValue<'_>) -> Result<(), String> {
        let (name, arguments) = match annotation {
            FlatValue::Annotation(call) => (call.0, &call.1[..]),
            FlatValue::Array(items) => return items.iter().try_for_each(|item| self.read(item)),
            _ => return Ok(()),
        };
        let explain = |cause| format!("in `{name}`, {cause}");
        let unit = |place| argument::<i64>(arguments, place).map(|unit| unit.max(1) as u64);
        match name {
            "seq_search" | "warm_start_array" => {
                arguments.iter().try_for_each(|list| self.read(list))?
            }
            "int_search" | "bool_search" => {
                let vars = argument(arguments, 0).map_err(explain)?;
                let var_rule = self.rule(arguments.get(1), &VAR_RULES);
                let value_rule = self.rule(arguments.get(2), &VALUE_RULES);
                self.phases.push(Phase { vars, var_rule, value_rule });
            }
            "restart_none" => self.restarts = None,
            "restart_luby" => self.restarts = Some(Restarts::Luby(unit(0).map_err(explain)?)),
            "restart_linear" => self.restarts = Some(Restarts::Linear(unit(0).map_err(explain)?)),
            "restart_constant" => {
                self.restarts = Some(Restarts::Geometric(unit(0).map_err(explain)?, 1.0))
            }
            "restart_geometric" => {
                let base = match arguments.first() {
                    Some(FlatValue::Float(base)) => base.max(1.0),
                    _ => unit(0).map_err(explain)? as f64,
                };
                self.restarts = Some(Restarts::Geometric(unit(1).map_err(explain)?, base));
            }
            _ => self.ignored.push(name.into()),
        }
        Ok(())
    }

    fn rule<R: Copy + Default>(&mut self, given: Option<&FlatValue<'_>>, known: &[(&str, R)]) -> R {
        let Some(FlatValue::Annotation(call)) = given else { return R::default() };
        let rule = known.iter().find(|rule| rule.0 == call.0);
        self.ignored.extend(rule.is_none().then(|| call.0.into()));
        rule.map_or_else(R::default, |rule| rule.1)
    }
}
