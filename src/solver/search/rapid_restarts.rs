//! Short depth-first searches for one solution, each by another branching rule.
//!
//! Many puzzles fall at once to some simple rule, such as "greatest value first", and to no rule
//! that learns from failures. Each round gives every rule twice the failures of the last.

use super::brancher::Brancher;
use super::depth_first::DepthFirst;
use super::plan::Plan;
use super::statistics::Statistics;
use super::worker::{Aim, Step, Worker};
use crate::solver::engine::{Assignment, Engine, Structure, Var};
use crate::solver::model::{Model, Phase, ValueRule, VarRule};

/// With more variables and constraints, another engine costs too much.
const MAX_SIZE: usize = 50_000;

pub(crate) struct RapidRestarts {
    search: DepthFirst<Engine>,
    plan: Plan,
    rules: Vec<Phase>,
    attempts: usize,
    /// The failure count at which to give the current attempt up.
    deadline: u64,
    has_given_up: bool,
}

impl RapidRestarts {
    pub fn new(model: &Model, plan: &Plan) -> Option<RapidRestarts> {
        if model.domains.len() + model.constraints.len() > MAX_SIZE {
            return None;
        }
        let mut distinct = indexmap::IndexSet::<Var>::new();
        for constraint in &model.constraints {
            if let Structure::AllDifferent(xs) = constraint.structure() {
                distinct
                    .extend(xs.iter().filter(|x| x.index() > 0 && !model.is_visible[x.index()]));
            }
        }
        // The values that a model wants distinct are often easier to choose than its variables.
        let pools = [model.visible().collect(), Vec::from_iter(distinct)];
        let mut rules = Vec::new();
        for var_rule in [VarRule::InOrder, VarRule::FirstFail] {
            for value_rule in [ValueRule::Min, ValueRule::Max, ValueRule::Random] {
                let pools = pools.iter().filter(|vars| !vars.is_empty()).cloned();
                rules.extend(pools.map(|vars| Phase { vars, var_rule, value_rule }));
            }
        }
        if rules.is_empty() {
            return None;
        }
        let search = DepthFirst::new(model.engine(false), model, plan.clone());
        Some(RapidRestarts {
            search,
            plan: plan.clone(),
            rules,
            attempts: 0,
            deadline: 0,
            has_given_up: false,
        })
    }

    fn next_attempt(&mut self) {
        let (round, rule) = (self.attempts / self.rules.len(), self.attempts % self.rules.len());
        self.attempts += 1;
        let rule = std::slice::from_ref(&self.rules[rule]);
        self.plan.options.seed = self.plan.options.seed.wrapping_add(1);
        self.search
            .restart_with(|space| Brancher::new(rule, space, &self.plan).and_the_rest(&self.plan));
        self.deadline =
            self.search.statistics().failures + (self.plan.tuning.rule_failures << round.min(30));
    }
}

impl Worker for RapidRestarts {
    fn run(&mut self, limit: u64) -> Step {
        if self.has_given_up {
            return Step::GaveUp;
        }
        if self.search.statistics().failures >= self.deadline {
            self.next_attempt();
        }
        self.search.run(limit)
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    /// It tends to succeed early or never.
    fn patience(&self) -> f64 {
        self.plan.tuning.restarts_patience
    }

    /// Once there is a solution, others are better at improving it.
    fn aim(&mut self, _: Aim<'_>) {
        self.has_given_up = true;
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn solution(&mut self) -> Assignment {
        self.search.solution()
    }
}

#[test]
fn restarts_neither_lose_nor_invent_a_solution() {
    // There are Langford pairings exactly when n leaves 0 or 3 on division by 4.
    for n in 2..=8 {
        let text = format!(
            "var x[{n}] in 1..2 * {n}\nall_different(x, [x[k] + k + 1 for k in 1..{n}])
            for k in 1..{n} {{ x[k] + k < 2 * {n} }}"
        );
        let program = crate::Loader::new().load_text(&text).unwrap();
        let model = program.model();
        let plan = Plan::new(model, &Default::default(), crate::solver::search::plan::Goal::One);
        let mut search = RapidRestarts::new(model, &plan).unwrap();
        let mut steps = std::iter::repeat_with(|| search.run(search.work() + 100));
        let is_solved = steps.find(|&step| step != Step::Paused) == Some(Step::Solution);
        assert_eq!(is_solved, [0, 3].contains(&(n % 4)), "{n}");
        assert!(!is_solved || model.verify(&search.solution()).is_ok());
        assert!(n != 6 || search.attempts > 1);
    }
}
