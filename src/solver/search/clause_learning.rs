//! Lazy clause generation (Ohrimenko, Stuckey and Codish, 2009), with activity-based
//! branching, saved values, restarts and backjumps.
//!
//! It enumerates without blocking clauses. After a solution it flips the deepest open decision,
//! and that level becomes the *floor*, which no backjump or restart goes below. So the decisions
//! down to the floor describe all that has been reported, and memory stays flat.

use super::activity::Activity;
use super::brancher::{Brancher, middle};
use super::method::{Choice, Method, Statistics, Step, is_left_of};
use super::plan::Plan;
use super::trace::Traced;
use crate::solver::engine::{Assignment, Atom, Engine, Nogood, Propagation, Space, Var};
use crate::solver::model::{Model, Restarts};
use crate::solver::tuning::Route;

pub(crate) struct ClauseLearning {
    engine: Engine,
    plan: Plan,
    stated: Brancher,
    /// The model's own, if it has any.
    restarts: Option<Restarts>,
    activity: Activity,
    /// The value that each variable last had, or is to be tried at first.
    targets: Vec<i64>,
    /// The best solution so far, whose values are tried before the saved ones.
    guide: Vec<i64>,
    /// The decision of each level.
    path: Vec<Choice>,
    floor: usize,
    /// The levels up to here are assumed or stated, and a restart would only repeat them.
    settled: usize,
    /// Facts learned while the floor kept the search away from the root.
    facts: Vec<Atom>,
    cost: Option<Var>,
    /// To be decided before all else. Nothing learned depends on it.
    assumption: Atom,
    solution: Assignment,
    /// After a solution that was reached through decisions on helpers, the search makes its way
    /// to it again without them. This is the next variable to look at.
    replay: Option<usize>,
    has_failed: bool,
    is_exhausted: bool,
    nogood: Nogood,
    /// About how many levels a recent clause spans, and how many there were at its conflict.
    typical: [f64; 2],
    next_restart: u64,
    statistics: Statistics,
    last_event: Traced,
}

impl ClauseLearning {
    pub fn new(model: &Model, plan: Plan) -> ClauseLearning {
        let engine = model.engine(true);
        let (domains, count) = (&engine.domains, engine.var_count());
        let mut order: Vec<u32> = (0..count as u32).collect();
        let mut targets: Vec<i64> = (0..count).map(|var| domains.min(Var::new(var))).collect();
        if let Some(mut random) = plan.seed.map(fastrand::Rng::with_seed) {
            random.shuffle(&mut order);
            for (var, target) in targets.iter_mut().enumerate() {
                *target = random.i64(*target..=domains.max(Var::new(var)));
            }
        }
        let is_wide = |var: usize| domains.size(Var::new(var)) > plan.tuning.max_stepped;
        ClauseLearning {
            stated: Brancher::new(&[&plan.phases[..], plan.advice(model)].concat(), &engine, &plan),
            restarts: model.restarts,
            activity: Activity::new(order, is_wide, plan.tuning.max_active_atoms),
            targets,
            guide: Vec::new(),
            path: Vec::new(),
            floor: 0,
            settled: 0,
            facts: Vec::new(),
            cost: model.objective.map(|objective| objective.cost),
            assumption: Atom::TRUE,
            solution: Assignment::new(vec![0; model.domains.len()]),
            replay: None,
            has_failed: false,
            is_exhausted: false,
            nogood: Nogood::default(),
            typical: [1.0; 2],
            next_restart: model
                .restarts
                .unwrap_or(Restarts::Luby(plan.tuning.restart_unit))
                .length(1),
            statistics: Statistics::default(),
            last_event: Traced::Start,
            engine,
            plan,
        }
    }

    fn backtrack(&mut self, level: usize) {
        let Some(choice) = self.path.get(level) else { return };
        self.stated.cursor = choice.cursor;
        for var in self.engine.changed_above(level) {
            let (min, max) = self.engine.bounds(Var::new(var));
            self.targets[var] = self.targets[var].clamp(min, max);
            if min == max {
                self.activity.reopen(var);
            }
        }
        self.activity.backtrack(level);
        self.engine.backtrack(level);
        self.path.truncate(level);
        self.settled = self.settled.min(level);
    }

    fn enter(&mut self, choice: Choice) {
        self.path.push(choice);
        self.statistics.nodes += 1;
        self.last_event = Traced::Branch(choice.current());
        self.engine.domains.spend(40);
        self.engine.push_level();
        self.engine.assume(choice.current()).expect("a decision is about an open variable");
    }

    fn decide(&mut self, atom: Atom) {
        let (separates, cursor) = (self.plan.separates(atom.index()), self.stated.cursor);
        self.enter(Choice::new(atom, separates, 0.5, cursor));
    }

    /// Everything below the first `depth` decisions is done: flips the deepest that is open.
    fn next_branch(&mut self, depth: usize) {
        let Some(level) = self.path[..depth].iter().rposition(|choice| !choice.is_flipped) else {
            self.is_exhausted = true;
            return;
        };
        let choice = self.path[level];
        self.backtrack(level);
        self.enter(Choice { is_flipped: true, ..choice });
        self.floor = level + 1;
        self.has_failed = self.facts.iter().any(|&fact| self.engine.assert_fact(fact).is_err());
    }

    fn resolve_conflict(&mut self) {
        self.statistics.failures += 1;
        self.stated.blame(self.engine.culprits());
        if self.engine.analyse(self.floor, &mut self.nogood) <= self.floor {
            return self.next_branch(self.floor);
        }
        self.statistics.learned += 1;
        for (mean, latest) in
            self.typical.iter_mut().zip([self.nogood.glue, self.path.len() as u32])
        {
            *mean += (f64::from(latest) - *mean) / self.statistics.learned.min(2_000) as f64;
        }
        self.activity.bump(&mut self.nogood.involved);
        self.backtrack(self.nogood.backjump_level().max(self.floor));
        let consequence = self.nogood.consequence();
        if self.nogood.backjump_level() == 0 && self.floor > 0 {
            self.facts.retain(|&fact| !consequence.implies(fact));
            self.facts.push(consequence);
        }
        self.last_event = Traced::Learned(consequence);
        self.has_failed = self.engine.learn(&self.nogood).is_err();
    }

    /// A decision that brings `x` nearer to `target`.
    fn toward(&self, x: Var, target: i64) -> Atom {
        let domains = &self.engine.domains;
        let (min, max) = (domains.min(x), domains.max(x));
        if domains.size(x) > self.plan.tuning.max_stepped {
            let lower_half = x.at_most(middle(&self.engine, x));
            if target <= middle(&self.engine, x) { lower_half } else { !lower_half }
        } else if target <= min {
            x.at_most(min)
        } else if target < max && domains.contains(x, target) {
            x.equals(target)
        } else {
            x.at_least(target.min(max))
        }
    }

    fn free_decision(&mut self) -> Option<Atom> {
        let domains = &self.engine.domains;
        let target = |var: usize| match self.cost.filter(|cost| cost.index() == var) {
            Some(cost) => cost.invert(domains.min(cost)),
            None => *self.guide.get(var).unwrap_or(&self.targets[var]),
        };
        // Neither atoms nor whole variables suit every model, so they take turns.
        if (self.statistics.restarts / self.plan.tuning.restarts_per_turn).is_multiple_of(2)
            && let Some(atom) = self.activity.best_atom(domains, self.path.len())
        {
            return Some(if atom.admits(target(atom.index())) { atom } else { !atom });
        }
        let var = self.activity.best_var(domains)?;
        Some(self.toward(Var::new(var), target(var)))
    }

    fn replay(&mut self, from: usize) {
        let is_open =
            |&var: &usize| self.plan.separates(var) && !self.engine.domains.is_fixed(Var::new(var));
        self.replay = (from..self.solution.plain.len()).find(is_open);
        match self.replay {
            Some(var) => self.decide(self.toward(Var::new(var), self.solution.plain[var])),
            None => self.next_branch(self.path.len()),
        }
    }

    /// Takes the next step from a fixpoint, and says what to tell the caller, if anything.
    fn advance(&mut self) -> Option<Step> {
        if let Some(from) = self.replay {
            self.replay(from);
            return None;
        }
        if self.statistics.learned >= self.next_restart {
            self.plan.tuning.take(Route::Restart);
            self.statistics.restarts += 1;
            let length = self
                .restarts
                .unwrap_or(Restarts::Luby(self.plan.tuning.restart_unit))
                .length(self.statistics.restarts + 1);
            self.next_restart = self.statistics.learned.saturating_add(length);
            self.backtrack(self.floor.max(self.settled));
        }
        let domains = &self.engine.domains;
        if domains.is_false(self.assumption) {
            return Some(Step::Exhausted);
        }
        let assumption = Some(self.assumption).filter(|&atom| !domains.is_true(atom));
        // Advice is followed only until the first restart.
        let is_bound = !self.plan.phases.is_empty();
        let follows = is_bound || self.statistics.restarts == 0;
        let stated = || follows.then(|| self.stated.choose(&mut self.engine)).flatten();
        if let Some(atom) = assumption.or_else(stated) {
            self.decide(atom);
            if assumption.is_some() || (is_bound && self.restarts.is_none()) {
                self.settled = self.path.len();
            }
        } else if let Some(atom) = self.free_decision() {
            self.decide(atom);
        } else {
            self.engine.read(&mut self.solution);
            if self.plan.enumerates {
                self.backtrack(self.path.iter().take_while(|choice| choice.separates).count());
                self.replay = Some(0);
            }
            return Some(Step::Solution);
        }
        None
    }
}

impl Method for ClauseLearning {
    fn run(&mut self, limit: u64) -> Step {
        while !self.is_exhausted {
            let outcome = match std::mem::take(&mut self.has_failed) {
                true => Propagation::Conflict,
                false => self.engine.propagate(limit),
            };
            if outcome == Propagation::Paused {
                return Step::Paused;
            }
            if let (Some(trace), None) = (&self.plan.options.trace, self.replay) {
                let has_failed = outcome == Propagation::Conflict;
                trace.record(self.last_event, [self.path.len(); 2], &mut self.engine, has_failed);
            }
            if outcome == Propagation::Conflict {
                self.resolve_conflict();
            } else if let Some(step) = self.advance() {
                return step;
            }
        }
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn handicap(&mut self) -> f64 {
        // Clauses are worth most when they leave out most of the decisions that led to them.
        // The full handicap comes at about two levels in three, or at 50 levels in a clause.
        let [glue, depth] = self.typical;
        (2.5 * (glue / depth).powi(2)).max(glue / 50.0).clamp(0.25, 1.0)
    }

    fn bytes(&self) -> usize {
        self.engine.bytes()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn read(&self, values: &mut Assignment) {
        values.plain.clone_from(&self.solution.plain);
    }

    fn has_reported(&self, values: &Assignment) -> bool {
        let agrees =
            |var: usize| !self.plan.separates(var) || values.plain[var] == self.solution.plain[var];
        self.is_exhausted
            || is_left_of(&self.path[..self.floor], values) == Some(true)
            || (self.replay.is_some() && (0..values.plain.len()).all(agrees))
    }

    fn aim(&mut self, best: &Assignment, ceiling: i64) {
        let Some(cost) = self.cost else { return };
        self.backtrack(0);
        self.has_failed = false;
        self.guide.clone_from(&best.plain);
        self.assumption = cost.at_most(ceiling);
        self.is_exhausted |= self.engine.assert_fact(!cost.at_least(best.value(cost))).is_err();
    }

    fn path(&self) -> &[Choice] {
        &self.path
    }
}
