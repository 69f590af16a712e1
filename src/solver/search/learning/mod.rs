//! Lazy clause generation (Ohrimenko, Stuckey and Codish, 2009), with activity-based
//! branching, phases, restarts and backjumps.
//!
//! It enumerates without blocking clauses. After a solution it flips the deepest open decision,
//! and that level becomes the *floor*, which no backjump or restart goes below. So the decisions
//! down to the floor describe all that has been reported, and memory stays flat.

mod assumptions;
mod chooser;
mod heap;
mod incremental;
mod phases;
mod sharing;
mod steering;
mod vsids;

use assumptions::Assumptions;
use chooser::Chooser;
use sharing::Sharing;
use steering::Steering;

use super::brancher::Brancher;
use super::path::{Choice, decisions, is_left_of};
use super::plan::Plan;
use super::statistics::{Statistics, Technique};
use super::trace::Traced;
use super::worker::{Aim, Donation, Lemma, Part, Step, Worker};
use crate::solver::engine::{Assignment, Atom, Engine, Nogood, Propagation, Space, Var};
use crate::solver::model::{Model, Restarts};
use crate::solver::tuning::Route;

/// Moving averages: how many levels a clause spans, and how many there were at its conflict.
struct RecentClauses {
    lbd: f64,
    depth: f64,
}

pub(crate) struct ClauseLearning {
    engine: Engine,
    plan: Plan,
    stated: Brancher,
    /// Whether it follows the model's advice, as it does in one turn of three until there is a solution.
    takes_advice: bool,
    /// The model's own, if it has any.
    restarts: Option<Restarts>,
    chooser: Chooser,
    steering: Option<Box<Steering>>,
    sharing: Sharing,
    /// The decision of each level.
    path: Vec<Choice>,
    floor: usize,
    /// The levels up to here are assumed or stated, and a restart would only repeat them.
    settled: usize,
    /// Facts learned while the floor kept the search away from the root.
    facts: Vec<Atom>,
    cost: Option<Var>,
    /// The least cost that was possible when it was last at the root.
    bound: i64,
    failures_at_aim: u64,
    assumptions: Assumptions,
    /// If the search is within a neighbourhood, the atoms that it has yet to take for granted.
    premises: Option<Vec<Atom>>,
    solution: Assignment,
    solutions: u64,
    /// The work when it started on its branch.
    started_at: u64,
    /// After a solution that was reached through decisions on helpers, the search makes its way
    /// to it again without them. This is the next variable to look at.
    replay: Option<usize>,
    has_failed: bool,
    is_exhausted: bool,
    nogood: Nogood,
    recent: RecentClauses,
    /// How many times its work so far it expects to need, if the kind of model says so.
    multiple: Option<f64>,
    next_restart: u64,
    statistics: Statistics,
    last_event: Traced,
}

impl ClauseLearning {
    pub fn new(model: &Model, plan: Plan) -> ClauseLearning {
        let engine = model.engine(true);
        let cost = model.objective.map(|objective| objective.cost);
        ClauseLearning {
            stated: Brancher::new(&[&plan.phases[..], plan.advice(model)].concat(), &engine, &plan),
            takes_advice: true,
            restarts: model.restarts,
            chooser: Chooser::new(model, &plan, &engine),
            steering: None,
            sharing: Sharing::new(&engine, cost, plan.tuning),
            path: Vec::new(),
            floor: 0,
            settled: 0,
            facts: Vec::new(),
            cost,
            bound: i64::MIN,
            failures_at_aim: 0,
            assumptions: Assumptions::default(),
            premises: None,
            solution: Assignment::new(vec![0; model.domains.len()]),
            solutions: 0,
            started_at: 0,
            replay: None,
            has_failed: false,
            is_exhausted: false,
            nogood: Nogood::default(),
            multiple: None,
            recent: RecentClauses { lbd: 1.0, depth: 1.0 },
            next_restart: model
                .restarts
                .unwrap_or(Restarts::Luby(plan.tuning.restart_unit))
                .length(1),
            statistics: Statistics::default().by(Technique::Search),
            last_event: Traced::Start,
            engine,
            plan,
        }
    }

    /// The same, but it expects to need this many times its work so far.
    pub fn expecting(self, multiple: Option<f64>) -> ClauseLearning {
        ClauseLearning { multiple, ..self }
    }

    /// The same, pruned and steered by a linear relaxation, if the model has one.
    pub fn relaxed(model: &Model, plan: Plan) -> Option<ClauseLearning> {
        if model.constraints.len() > plan.tuning.max_relaxed {
            return None;
        }
        let mut this = ClauseLearning::new(model, plan);
        let limit = this.work() + model.tuning.narrowing_work;
        this.has_failed = this.engine.propagate(limit) == Propagation::Conflict;
        if !this.has_failed {
            this.steering = Some(Box::new(Steering::new(model, &mut this.engine)?));
            this.takes_advice = false;
            this.next_restart = this.restart_length();
        }
        Some(this)
    }

    fn backtrack(&mut self, level: usize) {
        let Some(choice) = self.path.get(level) else { return };
        self.stated.cursor = choice.cursor;
        self.chooser.backtrack(&self.engine, level);
        self.assumptions.backtrack(level);
        if let Some(steering) = &mut self.steering {
            steering.relaxation.backtrack(&self.engine, level);
        }
        self.engine.backtrack(level);
        self.path.truncate(level);
        self.settled = self.settled.min(level);
    }

    fn enter(&mut self, choice: Choice) {
        self.path.push(choice);
        self.statistics.nodes += 1;
        self.last_event = Traced::Branch(choice.current());
        self.engine.domains.spend(60);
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
        self.chooser.is_bold = false;
        self.stated.blame(self.engine.culprits());
        if self.engine.analyse(self.floor, &mut self.nogood) <= self.floor {
            return self.next_branch(self.floor);
        }
        self.statistics.learned += 1;
        let window = self.statistics.learned.min(2_000) as f64;
        self.recent.lbd += (f64::from(self.nogood.lbd) - self.recent.lbd) / window;
        self.recent.depth += (self.path.len() as f64 - self.recent.depth) / window;
        self.sharing.offer(&self.nogood);
        self.engine.spend(10 * self.nogood.involved.len());
        self.chooser.vsids.bump(&self.nogood.involved);
        let reach = self.engine.level_start();
        self.backtrack(self.nogood.backjump_level().max(self.floor));
        let work = self.chooser.phases.note_conflict(reach);
        self.engine.spend(work);
        let consequence = self.nogood.consequence();
        if self.nogood.backjump_level() == 0 && self.floor > 0 && self.premises.is_none() {
            self.facts.retain(|&fact| !consequence.implies(fact));
            self.facts.push(consequence);
        }
        self.last_event = Traced::Learned(consequence);
        self.has_failed = self.engine.learn(&self.nogood).is_err();
    }

    fn turn(&self) -> u64 {
        self.statistics.restarts / self.plan.tuning.restarts_per_turn
    }

    fn free_decision(&mut self) -> Option<Atom> {
        if let Some(steering) = &mut self.steering
            && let Some(atom) = steering.choose(&mut self.engine, &self.chooser.phases.guide)
        {
            return Some(atom);
        }
        // Neither atoms nor whole variables suit every model, so they take turns. Atoms prove
        // optima sooner.
        let takes_atoms = self.turn() % if self.cost.is_some() { 4 } else { 2 } != 1;
        let suggestion = |var| self.steering.as_ref()?.relaxation.suggestion(var);
        self.chooser.choose(&self.engine, takes_atoms, suggestion)
    }

    fn replay(&mut self, from: usize) {
        let is_open =
            |&var: &usize| self.plan.separates(var) && !self.engine.domains.is_fixed(Var::new(var));
        self.replay = (from..self.solution.plain.len()).find(is_open);
        match self.replay {
            Some(var) => self.decide(self.chooser.toward(
                &self.engine,
                Var::new(var),
                self.solution.plain[var],
            )),
            None => self.next_branch(self.path.len()),
        }
    }

    fn restart_length(&self) -> u64 {
        let unit = self.plan.tuning.restart_unit;
        match (self.restarts, &self.steering) {
            (None, Some(steering)) => steering.length(unit),
            (own, _) => own.unwrap_or(Restarts::Luby(unit)).length(self.statistics.restarts + 1),
        }
    }

    fn restart(&mut self) {
        self.plan.tuning.take(Route::Restart);
        self.statistics.restarts += 1;
        let is_seeking = self.chooser.phases.guide.is_empty() && self.steering.is_none();
        let is_focused = self.turn().is_multiple_of(3);
        self.takes_advice = is_seeking && is_focused;
        self.chooser.phases.restart(self.statistics.learned, !is_focused);
        if let Some(steering) = &mut self.steering {
            steering.restart();
        }
        self.next_restart = self.statistics.learned.saturating_add(self.restart_length());
        self.backtrack(if self.sharing.inbox.is_empty() {
            self.floor.max(self.settled)
        } else {
            0
        });
    }

    /// Says whether the relaxation has changed anything, or has more to do.
    fn relax(&mut self) -> bool {
        let Some(steering) = self.steering.as_mut().filter(|_| self.replay.is_none()) else {
            return false;
        };
        let result = steering.relaxation.prune(&mut self.engine);
        self.has_failed = result.is_err();
        result.unwrap_or(true)
    }

    /// Takes the next step from a fixpoint, and says what to tell the caller, if anything.
    fn advance(&mut self) -> Option<Step> {
        if let Some(from) = self.replay {
            self.replay(from);
            return None;
        }
        if self.statistics.learned >= self.next_restart {
            self.restart();
        }
        if self.path.is_empty() {
            if !self.sharing.inbox.is_empty() {
                self.sharing.deliver(&mut self.engine);
                return None;
            }
            self.sharing.note_root(&mut self.engine);
            if let Some(steering) = &mut self.steering {
                steering.compact(&mut self.engine);
            }
            if let Some(cost) = self.cost {
                self.bound = self.engine.domains.min(cost);
            }
        }
        if self.take_premises() || self.relax() {
            return None;
        }
        let Ok(assumption) = self.assumptions.pending(&self.engine) else {
            return Some(Step::Exhausted);
        };
        let is_bound = !self.plan.phases.is_empty();
        let follows = is_bound || self.takes_advice;
        let stated = || follows.then(|| self.stated.choose(&mut self.engine)).flatten();
        if let Some(atom) = assumption.or_else(stated) {
            self.decide(atom);
            if assumption.is_some() || (is_bound && self.restarts.is_none()) {
                self.settled = self.path.len();
            }
        } else if let Some(atom) = self.free_decision() {
            self.decide(atom);
        } else {
            self.solution = self.engine.solution(self.solution.plain.len());
            self.solutions += 1;
            if self.plan.enumerates() {
                self.backtrack(self.path.iter().take_while(|choice| choice.separates).count());
                self.replay = Some(0);
            }
            return Some(Step::Solution);
        }
        None
    }
}

impl Worker for ClauseLearning {
    fn run(&mut self, limit: u64) -> Step {
        while !self.is_exhausted {
            let outcome = if std::mem::take(&mut self.has_failed) {
                Propagation::Conflict
            } else {
                self.engine.propagate(limit)
            };
            if outcome == Propagation::Paused {
                // A relaxation sees at once where bounds that creep at the root will end.
                if self.path.is_empty() {
                    self.relax();
                }
                let has_room = self.engine.bytes() <= self.plan.tuning.room;
                return if has_room { Step::Paused } else { Step::GaveUp };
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

    fn bound(&self) -> i64 {
        self.bound
    }

    /// There is no telling, so it expects some multiple of its work so far. The less its clauses or its
    /// relaxation seem to be worth, the higher that is.
    fn remaining(&self) -> f64 {
        let multiple = match (&self.steering, self.cost) {
            (Some(_), None) => f64::INFINITY,
            (Some(steering), Some(_)) => {
                // A relaxation is worth its price where it finds the conflicts.
                let its_own = steering.relaxation.conflicts + 1;
                8.0 * (self.statistics.failures + 4) as f64 / its_own as f64
            }
            // Clauses are worth most when they leave out most of the decisions that led to them.
            (None, _) => self
                .multiple
                .unwrap_or((20.0 * (self.recent.lbd / self.recent.depth).powi(2)).max(6.0)),
        };
        // Each solution of a listing or a count suggests another.
        let solutions = if self.plan.enumerates() { 4 * (self.solutions + 1) } else { 1 };
        multiple * solutions as f64 * (self.work() - self.started_at + 1) as f64
    }

    fn patience(&self) -> f64 {
        match (&self.steering, self.cost) {
            (Some(steering), Some(_)) => {
                self.plan.tuning.relaxation_patience * steering.patience(self.solutions > 0)
            }
            (Some(_), None) => self.plan.tuning.refutation_patience,
            (None, _) => 0.0,
        }
    }

    fn is_descending(&self) -> bool {
        !self.path.is_empty() && self.statistics.failures == self.failures_at_aim
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn solution(&mut self) -> Assignment {
        self.solution.clone()
    }

    fn has_passed(&self, values: &Assignment) -> bool {
        let agrees =
            |var: usize| !self.plan.separates(var) || values.plain[var] == self.solution.plain[var];
        self.is_exhausted
            || is_left_of(&self.path[..self.floor], values) == Some(true)
            || (self.replay.is_some() && (0..values.plain.len()).all(agrees))
    }

    fn aim(&mut self, aim: Aim<'_>) {
        let Some(cost) = self.cost else { return };
        self.assert_fact(cost.at_most(aim.limit));
        self.chooser.phases.guide.clone_from(&aim.best.plain);
        self.failures_at_aim = self.statistics.failures;
        self.assume(&[cost.at_most(aim.ceiling)]);
    }

    fn export(&mut self) -> Vec<Lemma> {
        // A refutation has too little of the work for its clauses to be worth the others' time.
        let only_refutes = self.steering.is_some() && self.cost.is_none();
        if only_refutes { Vec::new() } else { self.sharing.export(&self.engine) }
    }

    fn import(&mut self, lemma: &Lemma) {
        self.sharing.inbox.push(lemma.clone());
        // A clause that blocks a solution cannot wait for the next restart.
        if lemma.lbd == 0 {
            self.assert_fact(Atom::TRUE);
        }
    }

    /// One side of its most active atom. The branch is assumed, so the clauses of both hold for both.
    fn donate(&mut self) -> Option<Donation> {
        if self.plan.enumerates() || self.has_failed {
            return None;
        }
        self.backtrack(self.settled);
        let atom = self.chooser.choose(&self.engine, true, |_| None)?;
        let own = [self.assumptions.atoms(), &[atom]].concat();
        let other = [self.assumptions.atoms(), &[!atom]].concat();
        self.assume(&own);
        Some(Donation { part: Part::Branch(other), share: 0.5 })
    }

    fn restart_under(&mut self, branch: &[Atom]) {
        self.started_at = self.work();
        self.assume(branch);
    }

    fn decisions(&self) -> Vec<Atom> {
        decisions(&self.path)
    }
}
