//! Depth-first search without learning: the cheapest possible node.

use super::brancher::Brancher;
use super::method::{Choice, Method, Statistics, Step, Traced, Tracer, is_left_of};
use super::plan::Plan;
use crate::engine::{Assignment, Atom, Engine, Propagation, Var};
use crate::model::Model;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Propagating,
    /// At a solution that has been reported.
    Solved,
    Exhausted,
}

pub(super) struct Plain<'a> {
    engine: Engine,
    brancher: Brancher,
    plan: Plan,
    /// Each choice that is not flipped has a level of its own. Level 1 is for the ceiling and for
    /// flips of the first choice, so that the search can start again from the root.
    path: Vec<Choice>,
    state: State,
    cost: Option<Var>,
    ceiling: i64,
    statistics: Statistics,
    tracer: Option<Tracer<'a>>,
}

impl<'a> Plain<'a> {
    pub fn new(model: &Model, plan: Plan, tracer: Option<Tracer<'a>>) -> Plain<'a> {
        let engine = model.engine(false);
        let brancher =
            Brancher::new(&plan.phases).and_the_rest(&engine, |var| plan.separates(var), plan.seed);
        Plain {
            engine,
            brancher,
            plan,
            path: Vec::new(),
            state: State::Propagating,
            cost: model.objective.map(|objective| objective.cost),
            ceiling: i64::MAX,
            statistics: Statistics::default(),
            tracer,
        }
    }

    fn within_ceiling(&self) -> Atom {
        self.cost.map_or(Atom::TRUE, |cost| cost.at_most(self.ceiling))
    }

    /// Moves to the next branch that has not been tried.
    #[inline]
    fn next_branch(&mut self, after_solution: bool) {
        // Other values of the helpers would give the same solution again.
        let mut skips_helpers = after_solution && self.plan.enumerates;
        let mut level = self.engine.level();
        while let Some(choice) = self.path.pop() {
            level -= usize::from(!choice.is_flipped);
            skips_helpers &= !choice.separates;
            if choice.is_flipped || skips_helpers {
                continue;
            }
            self.engine.backtrack(level);
            self.brancher.cursor = choice.cursor;
            self.statistics.nodes += 1;
            if self.engine.assume(!choice.atom).is_ok()
                && self.engine.assume(self.within_ceiling()).is_ok()
            {
                self.path.push(Choice { is_flipped: true, ..choice });
                self.state = State::Propagating;
                return;
            }
            self.statistics.failures += 1;
        }
        self.state = State::Exhausted;
    }

    #[cold]
    fn trace(&self, tracer: Tracer<'_>, outcome: Propagation) {
        let event =
            self.path.last().map_or(Traced::Start, |choice| Traced::Branch(choice.current()));
        let depth = self.engine.level()
            + usize::from(self.path.last().is_some_and(|choice| choice.is_flipped));
        let domains = (outcome == Propagation::Fixpoint).then_some(&self.engine.domains);
        tracer(event, depth.saturating_sub(1), domains);
    }
}

impl Method for Plain<'_> {
    fn run(&mut self, limit: u64) -> Step {
        if self.state == State::Solved {
            self.next_branch(true);
        }
        while self.state == State::Propagating {
            let outcome = self.engine.propagate(limit);
            if outcome == Propagation::Paused {
                return Step::Paused;
            } else if outcome == Propagation::Fixpoint && self.engine.level() == 0 {
                self.engine.push_level();
                if self.engine.assume(self.within_ceiling()).is_err() {
                    self.state = State::Exhausted;
                }
                continue;
            }
            if let Some(tracer) = self.tracer {
                self.trace(tracer, outcome);
            }
            self.engine.domains.spend(8);
            if outcome == Propagation::Conflict {
                self.statistics.failures += 1;
                self.brancher.blame(self.engine.culprits());
                self.next_branch(false);
            } else if let Some(atom) = self.brancher.choose(&mut self.engine.domains) {
                let (separates, cursor) = (self.plan.separates(atom.index()), self.brancher.cursor);
                self.path.push(Choice { atom, is_flipped: false, separates, cursor });
                self.statistics.nodes += 1;
                self.engine.push_level();
                self.engine.assume(atom).expect("a decision is about an open variable");
            } else {
                self.state = State::Solved;
                return Step::Solution;
            }
        }
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.engine.work()
    }

    fn bytes(&self) -> usize {
        self.engine.branch_bytes()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn read(&self, values: &mut Assignment) {
        self.engine.read(values);
    }

    fn has_reported(&self, values: &Assignment) -> bool {
        is_left_of(&self.path, values).unwrap_or(self.state != State::Propagating)
    }

    fn aim(&mut self, _: &Assignment, ceiling: i64) {
        let is_looser = ceiling > self.ceiling;
        self.ceiling = ceiling;
        if is_looser && self.engine.level() > 0 {
            // The finished branches were finished only for the lower ceiling.
            self.engine.backtrack(0);
            self.path.clear();
            self.brancher.cursor = 0;
            self.state = State::Propagating;
        } else if self.state == State::Propagating
            && self.engine.level() > 0
            && self.engine.assume(self.within_ceiling()).is_err()
        {
            self.next_branch(false);
        }
    }

    fn path(&self) -> &[Choice] {
        &self.path
    }
}
