//! Depth-first search without learning: the cheapest possible node.

use super::brancher::Brancher;
use super::method::{Choice, Method, Statistics, Step, is_left_of, shares};
use super::plan::Plan;
use super::trace::Traced;
use crate::solver::engine::{Assignment, Atom, Propagation, Space, Var};
use crate::solver::model::Model;
use crate::solver::presolve::AnySpace;
use crate::solver::tuning::Route;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Propagating,
    /// At a solution that has been reported.
    Solved,
    Exhausted,
}

pub(crate) struct DepthFirst<S> {
    space: S,
    brancher: Brancher,
    plan: Plan,
    /// Each choice that is not flipped has a level of its own. Level 1 is for the ceiling and for
    /// flips of the first choice, so that the search can start again from the root.
    path: Vec<Choice>,
    state: State,
    cost: Option<Var>,
    ceiling: i64,
    assumptions: Vec<Atom>,
    /// The work and the fraction done at the last two doublings of the work.
    milestones: [(u64, f64); 2],
    statistics: Statistics,
}

/// Depth-first search on whichever engine suits the model.
pub(crate) fn depth_first_search(model: &Model, plan: Plan) -> Box<dyn Method> {
    // After a failure, the kernel's domains would not show what failed.
    let is_for_tree = plan.options.trace.as_ref().is_some_and(|trace| trace.is_for_tree);
    match if is_for_tree { AnySpace::Engine(model.engine(false)) } else { model.space() } {
        AnySpace::Engine(engine) => Box::new(DepthFirst::new(engine, model, plan)),
        AnySpace::Kernel(kernel) => {
            plan.tuning.take(Route::Kernel);
            Box::new(DepthFirst::new(kernel, model, plan))
        }
    }
}

impl<S: Space> DepthFirst<S> {
    pub fn new(space: S, model: &Model, plan: Plan) -> Self {
        let phases = [&plan.phases[..], plan.advice(model)].concat();
        let brancher = Brancher::new(&phases, &space, &plan).and_the_rest(&plan);
        DepthFirst {
            space,
            brancher,
            plan,
            path: Vec::new(),
            state: State::Propagating,
            cost: model.objective.map(|objective| objective.cost),
            ceiling: i64::MAX,
            assumptions: Vec::new(),
            milestones: [(0, 0.0); 2],
            statistics: Statistics::default(),
        }
    }

    /// Starts again from the root, with another way of choosing.
    pub fn restart_with(&mut self, brancher: impl FnOnce(&S) -> Brancher)
    where
        S: Send,
    {
        self.restart_under(&[]);
        self.brancher = brancher(&self.space);
        self.space.spend(10 * self.space.degrees().len());
    }

    fn within_ceiling(&self) -> Atom {
        self.cost.map_or(Atom::TRUE, |cost| cost.at_most(self.ceiling))
    }

    /// Moves to the next branch that has not been tried.
    #[inline]
    fn next_branch(&mut self, after_solution: bool) {
        // Other values of the helpers would give the same solution again.
        let mut skips_helpers = after_solution && self.plan.enumerates;
        let mut level = self.space.level();
        while let Some(choice) = self.path.pop() {
            level -= usize::from(!choice.is_flipped);
            skips_helpers &= !choice.separates;
            if choice.is_last() || skips_helpers {
                continue;
            }
            self.space.backtrack(level);
            self.brancher.cursor = choice.cursor;
            self.statistics.nodes += 1;
            if self.space.assume(!choice.atom).is_ok()
                && self.space.assume(self.within_ceiling()).is_ok()
            {
                self.path.push(Choice { is_flipped: true, ..choice });
                self.state = State::Propagating;
                return;
            }
            self.statistics.failures += 1;
        }
        self.state = State::Exhausted;
    }

    fn trace(&mut self, outcome: Propagation) {
        let Some(trace) = &self.plan.options.trace else { return };
        let last = self.path.last();
        let event = last.map_or(Traced::Start, |choice| Traced::Branch(choice.current()));
        let depth = self.space.level() + usize::from(last.is_some_and(|choice| choice.is_flipped));
        trace.record(
            event,
            [depth.saturating_sub(1), self.path.len()],
            &mut self.space,
            outcome == Propagation::Conflict,
        );
    }
}

impl<S: Space + Send> Method for DepthFirst<S> {
    fn run(&mut self, limit: u64) -> Step {
        if self.state == State::Solved {
            self.next_branch(true);
        }
        while self.state == State::Propagating {
            let outcome = self.space.propagate(limit);
            if outcome == Propagation::Paused {
                return Step::Paused;
            } else if outcome == Propagation::Fixpoint && self.space.level() == 0 {
                self.space.push_level();
                let mut atoms =
                    [self.within_ceiling()].into_iter().chain(self.assumptions.iter().copied());
                if atoms.any(|atom| self.space.assume(atom).is_err()) {
                    self.state = State::Exhausted;
                }
                continue;
            }
            self.trace(outcome);
            self.space.spend(8);
            if outcome == Propagation::Conflict {
                self.statistics.failures += 1;
                self.brancher.blame(self.space.culprits());
                self.next_branch(false);
            } else if let Some(atom) = self.brancher.choose(&mut self.space) {
                let (separates, cursor) = (self.plan.separates(atom.index()), self.brancher.cursor);
                let share =
                    if atom.is_equation() { 1.0 / self.space.size(atom.var()) as f32 } else { 0.5 };
                self.path.push(Choice::new(atom, separates, share, cursor));
                self.statistics.nodes += 1;
                self.space.push_level();
                self.space.assume(atom).expect("a decision is about an open variable");
            } else {
                self.state = State::Solved;
                return Step::Solution;
            }
        }
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.space.work()
    }

    fn handicap(&mut self) -> f64 {
        let (work, done) = (self.work(), shares(&self.path).0);
        let [(_, done_before), latest] = self.milestones;
        if work >= 2 * latest.0 {
            self.milestones = [latest, (work, done)];
        }
        // The share of what was left that the latest doubling of the work has finished.
        // Early branches are much the largest, so even a search that will soon end looks slow.
        match (done - done_before) / (1.0 - done_before) {
            0.1.. => 0.1,
            1e-3.. => 0.25,
            1e-5.. => 1.0,
            _ => 4.0,
        }
    }

    fn bytes(&self) -> usize {
        self.space.bytes()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn read(&self, values: &mut Assignment) {
        self.space.read(values);
    }

    fn has_reported(&self, values: &Assignment) -> bool {
        is_left_of(&self.path, values).unwrap_or(self.state != State::Propagating)
    }

    fn aim(&mut self, _: &Assignment, ceiling: i64) {
        let is_looser = ceiling > self.ceiling;
        self.ceiling = ceiling;
        if is_looser && self.space.level() > 0 {
            // The finished branches were finished only for the lower ceiling.
            self.restart_under(&[]);
        } else if self.state == State::Propagating
            && self.space.level() > 0
            && self.space.assume(self.within_ceiling()).is_err()
        {
            self.next_branch(false);
        }
    }

    fn restart_under(&mut self, assumptions: &[Atom]) {
        self.space.spend(4 * assumptions.len());
        // A failure at the root holds under any assumptions.
        if self.space.level() > 0 || self.state != State::Exhausted {
            self.space.backtrack(0);
            self.path.clear();
            (self.brancher.cursor, self.state) = (0, State::Propagating);
            assumptions.clone_into(&mut self.assumptions);
        }
    }

    fn donate(&mut self) -> Option<(Vec<Atom>, f64)> {
        let depth = self.path.iter().position(|choice| !choice.is_last())?;
        // The last decision may be yet to fail, and then the other branch would be the whole job.
        let (above, [choice, _, ..]) = self.path.split_at_mut(depth) else { return None };
        choice.is_donated = choice.separates;
        let atoms = above.iter().map(Choice::current).chain([!choice.atom]).collect();
        choice.is_donated.then(|| (atoms, shares(above).1 * f64::from(1.0 - choice.share)))
    }

    fn path(&self) -> &[Choice] {
        &self.path
    }
}
