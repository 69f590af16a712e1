//! Depth-first search without learning: the cheapest possible node.

use super::brancher::Brancher;
use super::path::{Choice, TreeShares, decisions, is_left_of};
use super::permutations::PermutationBrancher;
use super::plan::Plan;
use super::statistics::{Statistics, Technique};
use super::trace::Traced;
use super::worker::{Aim, Donation, Lemma, Part, Step, Worker};
use crate::solver::engine::{Assignment, Atom, Conflict, Propagation, Space, Var};
use crate::solver::model::Model;
use crate::solver::presolve::AnySpace;
use crate::solver::tuning::Route;

/// A search is stuck while what is left of its tree does not shrink by a fifth. Once that has taken
/// more than the grace, it expects to need this many times as long. Chosen on hard sudokus.
const STUCK_GRACE: f64 = 1e7;
const STUCK_MULTIPLE: f64 = 12.0;
/// The most decisions in a nogood that is shared, and the LBD that it is given at most.
const NOGOOD_DECISIONS: usize = 8;
const NOGOOD_LBD: usize = 2;

struct Milestone {
    at: u64,
    left: f64,
}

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
    /// It chooses first, if the model and the goal suit it.
    permutations: Option<Box<PermutationBrancher>>,
    plan: Plan,
    /// Each choice that is not flipped has a level of its own. Level 1 is for the ceiling and for
    /// flips of the first choice, so that the search can start again from the root.
    path: Vec<Choice>,
    state: State,
    cost: Option<Var>,
    ceiling: i64,
    branch: Vec<Atom>,
    /// The work when it started on that branch.
    started_at: u64,
    /// When what was left of it last fell by a fifth.
    milestone: Milestone,
    /// What other workers have proved. The first so many choices were made without the latest.
    facts: Vec<Atom>,
    uninformed: usize,
    /// The first so many choices are as they were at the last export.
    exported: usize,
    model_vars: usize,
    statistics: Statistics,
}

/// Depth-first search on whichever engine suits the model.
pub(crate) fn depth_first_search(model: &Model, plan: Plan) -> Box<dyn Worker> {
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
        let is_free = phases.is_empty() && plan.seed.is_none() && !plan.enumerates();
        let permutations = if is_free { PermutationBrancher::new(model, &space) } else { None };
        DepthFirst {
            permutations: permutations.map(Box::new),
            space,
            brancher,
            plan,
            path: Vec::new(),
            state: State::Propagating,
            cost: model.objective.map(|objective| objective.cost),
            ceiling: i64::MAX,
            branch: Vec::new(),
            started_at: 0,
            milestone: Milestone { at: 0, left: 1.0 },
            facts: Vec::new(),
            uninformed: 0,
            exported: 0,
            model_vars: model.domains.len(),
            statistics: Statistics::default().by(Technique::Search),
        }
    }

    /// Starts again from the root, with another way of choosing.
    pub fn restart_with(&mut self, brancher: impl FnOnce(&S) -> Brancher)
    where
        S: Send,
    {
        self.restart_under(&[]);
        self.brancher = brancher(&self.space);
        self.permutations = None;
        self.space.spend(10 * self.space.degrees().len());
    }

    fn within_ceiling(&self) -> Atom {
        self.cost.map_or(Atom::TRUE, |cost| cost.at_most(self.ceiling))
    }

    fn assume_facts(&mut self) -> Result<(), Conflict> {
        self.uninformed = self.path.len();
        self.space.spend(self.facts.len());
        self.facts.iter().try_for_each(|&fact| self.space.assume(fact))
    }

    /// Opens level 1.
    fn enter_branch(&mut self) -> Result<(), Conflict> {
        self.space.push_level();
        self.space.assume(self.within_ceiling())?;
        self.branch.iter().try_for_each(|&atom| self.space.assume(atom))?;
        self.assume_facts()
    }

    /// Takes the opposite of a choice that has just been undone.
    #[inline]
    fn flip(&mut self, choice: Choice) -> Result<(), Conflict> {
        self.space.assume(!choice.atom)?;
        self.space.assume(self.within_ceiling())?;
        if self.path.len() < self.uninformed {
            self.assume_facts()?;
        }
        self.exported = self.exported.min(self.path.len());
        self.path.push(Choice { is_flipped: true, ..choice });
        Ok(())
    }

    /// Moves to the next branch that has not been tried. After a solution, other values of the
    /// helpers would only give it again, unless they are to lower its cost.
    #[inline]
    fn next_branch(&mut self, mut skips_helpers: bool) {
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
            if self.flip(choice).is_ok() {
                self.state = State::Propagating;
                return;
            }
            self.statistics.failures += 1;
        }
        self.state = State::Exhausted;
    }

    #[inline]
    fn decide(&mut self, atom: Atom) {
        let share = if atom.is_equation() { 1.0 / self.space.size(atom.var()) as f32 } else { 0.5 };
        let separates = self.plan.separates(atom.index());
        self.path.push(Choice::new(atom, separates, share, self.brancher.cursor));
        self.statistics.nodes += 1;
        self.space.push_level();
        self.space.assume(atom).expect("a decision is about an open variable");
    }

    #[inline]
    fn blame(&mut self) {
        match &mut self.permutations {
            Some(brancher) => {
                brancher.blame(&self.space, self.path.last().map_or(Atom::TRUE, |last| last.atom));
            }
            None => self.brancher.blame(self.space.culprits()),
        }
    }

    #[inline]
    fn choose(&mut self) -> Option<Atom> {
        let first = self.permutations.as_mut().and_then(|it| it.choose(&mut self.space));
        first.or_else(|| self.brancher.choose(&mut self.space))
    }

    fn note_progress(&mut self) {
        let left = TreeShares::of(&self.path).left;
        if left < 0.8 * self.milestone.left {
            self.milestone = Milestone { at: self.space.work(), left };
        }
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

impl<S: Space + Send> Worker for DepthFirst<S> {
    fn run(&mut self, limit: u64) -> Step {
        if self.state == State::Solved {
            self.next_branch(true);
        }
        while self.state == State::Propagating {
            let outcome = self.space.propagate(limit);
            if outcome == Propagation::Paused {
                self.note_progress();
                return Step::Paused;
            } else if outcome == Propagation::Fixpoint && self.space.level() == 0 {
                if self.enter_branch().is_err() {
                    self.state = State::Exhausted;
                }
                continue;
            }
            self.trace(outcome);
            self.space.spend(8);
            if outcome == Propagation::Conflict {
                self.statistics.failures += 1;
                self.blame();
                self.next_branch(false);
            } else if let Some(atom) = self.choose() {
                self.decide(atom);
            } else {
                self.state = State::Solved;
                return Step::Solution;
            }
        }
        Step::Exhausted
    }

    fn solution(&mut self) -> Assignment {
        self.space.solution(self.model_vars)
    }

    fn work(&self) -> u64 {
        self.space.work()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The rest of the tree should cost as much, for its size, as the part that is finished. But if it
    /// has long been stuck, the rest holds larger subtrees than their shares say.
    fn remaining(&self) -> f64 {
        if self.space.bytes() > self.plan.tuning.room {
            return f64::INFINITY;
        }
        let TreeShares { finished, left } = TreeShares::of(&self.path);
        let work = (self.work() - self.started_at + 1) as f64;
        let by_shares = work * left.max(f64::MIN_POSITIVE) / finished;
        let stuck_for = (self.work() - self.milestone.at) as f64 - STUCK_GRACE;
        by_shares.max(STUCK_MULTIPLE * stuck_for)
    }

    /// Its estimate speaks for it.
    fn patience(&self) -> f64 {
        0.0
    }

    fn bytes(&self) -> usize {
        self.space.bytes()
    }

    fn aim(&mut self, aim: Aim<'_>) {
        // The finished branches were finished only for a lower ceiling, or for better solutions.
        let wants_ties = self.cost.is_some_and(|cost| aim.ceiling >= aim.best.value(cost));
        let must_restart = aim.ceiling > self.ceiling || wants_ties;
        self.ceiling = aim.ceiling;
        if self.space.level() == 0 {
            return;
        }
        if must_restart {
            self.restart_under(&[]);
        } else if self.state == State::Solved || self.space.assume(self.within_ceiling()).is_err() {
            self.next_branch(false);
        }
    }

    /// Its finished branches near the root, as nogoods (Lecoutre, Sais, Tabary and Vidal, 2007). Each
    /// needs only the decisions above it that are not flipped, since the others follow from those.
    fn export(&mut self) -> Vec<Lemma> {
        let mut lemmas = Vec::new();
        let mut clause = Vec::from_iter(self.branch.iter().map(|&atom| !atom));
        if self.cost.is_some() {
            clause.push(!self.within_ceiling());
        }
        let longest = clause.len() + NOGOOD_DECISIONS;
        for (depth, choice) in self.path.iter().enumerate() {
            if clause.len() >= longest || choice.atom.index() >= self.model_vars {
                break;
            }
            clause.push(!choice.atom);
            if choice.is_flipped {
                if depth >= self.exported {
                    lemmas.push(Lemma {
                        atoms: clause[..].into(),
                        lbd: clause.len().min(NOGOOD_LBD) as u32,
                    });
                }
                clause.pop();
            }
        }
        self.exported = self.path.len();
        lemmas
    }

    /// It has no use for longer clauses, nor for the variables that only learning has.
    fn import(&mut self, lemma: &Lemma) {
        if let [fact] = lemma.atoms[..]
            && fact.index() < self.model_vars
        {
            self.facts.push(fact);
            self.uninformed = self.path.len();
        }
    }

    /// The largest branch that it has yet to start.
    fn donate(&mut self) -> Option<Donation> {
        let depth = self.path.iter().position(|choice| !choice.is_last())?;
        // The last decision may be yet to fail, and then the other branch would be all there is.
        if depth + 1 == self.path.len() || !self.path[depth].separates {
            return None;
        }
        let left = TreeShares::of(&self.path[depth..]).left;
        let choice = &mut self.path[depth];
        choice.is_donated = true;
        let share = f64::from(1.0 - choice.share) / left.max(f64::MIN_POSITIVE);
        let mut atoms = self.branch.clone();
        atoms.push(!choice.atom);
        atoms.extend(self.path[..depth].iter().map(Choice::current));
        Some(Donation { part: Part::Branch(atoms), share: share.min(1.0) })
    }

    fn restart_under(&mut self, branch: &[Atom]) {
        self.space.spend(4 * branch.len());
        self.started_at = self.work();
        self.milestone = Milestone { at: self.started_at, left: 1.0 };
        // A failure at the root holds in any branch.
        if self.space.level() > 0 || self.state != State::Exhausted {
            self.space.backtrack(0);
            self.path.clear();
            self.brancher.cursor = 0;
            self.state = State::Propagating;
            branch.clone_into(&mut self.branch);
        }
    }

    fn has_passed(&self, values: &Assignment) -> bool {
        is_left_of(&self.path, values).unwrap_or(self.state != State::Propagating)
    }

    fn decisions(&self) -> Vec<Atom> {
        decisions(&self.path)
    }
}
