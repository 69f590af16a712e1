//! Goes through all the solutions of a model, with plain and learning search taking turns.
//!
//! Each method goes through the whole problem by itself, so the first to finish ends the search,
//! and a solution is new unless the other's decisions show that it has passed it already, or
//! given its branch to another job.

use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::clause_learning::ClauseLearning;
use crate::solver::search::depth_first::DepthFirst;
use crate::solver::search::method::{Choice, Method, Statistics, Step};
use crate::solver::search::plan::{Learning, Plan};
use crate::solver::tuning::Route;

const PLAIN: usize = 0;
const LEARNER: usize = 1;

#[derive(Default)]
struct Member {
    /// Built at its first turn.
    method: Option<Box<dyn Method>>,
    /// Its work so far, with each turn weighted by how unpromising the method was.
    charge: f64,
    /// Solutions found, whether new or not.
    found: u64,
    is_resting: bool,
}

pub(super) struct Portfolio {
    model: Model,
    plan: Plan,
    members: [Member; 2],
    /// Whose turn it is, and that method's work at the start and the end of the turn.
    current: usize,
    turn: (u64, u64),
    scratch: Assignment,
    /// Different solutions found.
    pub found: u64,
}

impl Portfolio {
    pub fn new(model: Model, plan: Plan) -> Portfolio {
        let mut members = <[Member; 2]>::default();
        match plan.options.learning {
            // A trace of two methods at once would tell a reader nothing.
            Learning::Auto if plan.options.trace.is_none() => {
                members[LEARNER].charge = plan.tuning.head_start as f64
            }
            Learning::On => members[PLAIN].is_resting = true,
            _ => members[LEARNER].is_resting = true,
        }
        let scratch = Assignment::new(vec![0; model.domains.len()]);
        let mut portfolio =
            Portfolio { model, plan, members, current: 0, turn: (0, 0), scratch, found: 0 };
        portfolio.start_turn(portfolio.plan.tuning.first_turn);
        portfolio
    }

    fn methods(&self) -> impl Iterator<Item = &dyn Method> {
        self.members.iter().filter_map(|member| member.method.as_deref())
    }

    #[inline]
    fn method(&mut self) -> &mut dyn Method {
        self.members[self.current]
            .method
            .as_deref_mut()
            .expect("a turn starts by building its method")
    }

    /// Gives the turn to the method that has cost least for each solution found.
    fn start_turn(&mut self, length: u64) {
        let price = |&index: &usize| {
            let Member { charge, found, is_resting, .. } = self.members[index];
            (is_resting, (charge / (found as f64 + 2.0)).to_bits())
        };
        self.current = std::cmp::min_by_key(PLAIN, LEARNER, price);
        let (model, plan) = (&self.model, &self.plan);
        let method = self.members[self.current].method.get_or_insert_with(|| {
            if self.current == LEARNER {
                return Box::new(ClauseLearning::new(model, plan.clone()));
            }
            // After a failure, the kernel's domains would not show what failed.
            let is_for_tree = plan.options.trace.as_ref().is_some_and(|trace| trace.is_for_tree);
            match model.kernel().filter(|_| !is_for_tree) {
                Some(kernel) => {
                    plan.tuning.take(Route::Kernel);
                    Box::new(DepthFirst::new(kernel, model, plan.clone()))
                }
                None => Box::new(DepthFirst::new(model.engine(false), model, plan.clone())),
            }
        });
        self.turn = (method.work(), method.work() + length);
    }

    fn end_turn(&mut self) {
        let (spent, is_overgrown) =
            (self.method().work() - self.turn.0, self.method().bytes() > self.plan.tuning.room);
        let weight = if is_overgrown { 50.0 } else { self.method().handicap() };
        self.members[self.current].charge += spent as f64 * weight;
        if is_overgrown && self.current == LEARNER {
            self.plan.tuning.take(Route::LearningRetires);
            (self.members[PLAIN].is_resting, self.members[LEARNER].is_resting) = (false, true);
        }
    }

    /// Runs until a new solution, the end of the search, or the end of a turn.
    #[inline]
    pub fn step(&mut self) -> Step {
        loop {
            let limit = self.turn.1;
            let step = self.method().run(limit);
            match step {
                Step::Solution if self.is_repeat() => {
                    self.plan.tuning.take(Route::Overlap);
                    continue;
                }
                Step::Solution => self.found += 1,
                Step::Paused => {
                    self.end_turn();
                    self.start_turn(self.plan.tuning.turn);
                }
                Step::Exhausted => {}
            }
            return step;
        }
    }

    #[inline]
    fn is_repeat(&mut self) -> bool {
        self.members[self.current].found += 1;
        let (own, other) = (&self.members[self.current], &self.members[1 - self.current]);
        // Even a method that has found nothing may have given the branch away to another job.
        let (Some(own), Some(other)) = (&own.method, &other.method) else { return false };
        own.read(&mut self.scratch);
        other.has_reported(&self.scratch)
    }

    /// The solution that `step` has just reported.
    pub fn solution(&mut self) -> Assignment {
        let mut values = self.scratch.clone();
        self.method().read(&mut values);
        values
    }

    /// Whether plain search has been finding solutions so fast that learning was never tried.
    pub fn is_plain(&self) -> bool {
        self.members[LEARNER].method.is_none()
    }

    /// For a count: says whether plain search is doing well enough to share its work out. If so,
    /// it forgets any solutions that only learning search has found, as plain search will too.
    pub fn rely_on_plain(&mut self) -> bool {
        let [plain, learner] = &mut self.members;
        let is_on_course = plain.method.as_mut().is_some_and(|method| method.handicap() < 1.0);
        let leads =
            plain.found > 4 * learner.found || (is_on_course && plain.found >= learner.found);
        if leads && learner.found > 0 {
            *learner = Member { charge: learner.charge, ..Member::default() };
            self.found = plain.found;
            self.start_turn(self.plan.tuning.turn);
        }
        leads || self.is_plain()
    }

    /// Gives up the largest branch that plain search has yet to start: the atoms that describe it,
    /// and its share of the tree.
    pub fn donate(&mut self) -> Option<(Vec<Atom>, f64)> {
        let [plain, learner] = &mut self.members;
        plain.method.as_mut().filter(|_| learner.found == 0)?.donate()
    }

    /// The share of the tree that is finished or given away.
    pub fn fraction_done(&self) -> f64 {
        self.methods()
            .map(|method| crate::solver::search::method::shares(method.path()).0)
            .fold(0.0, f64::max)
    }

    pub fn work(&self) -> u64 {
        self.methods().map(|method| method.work()).sum()
    }

    pub fn statistics(&self) -> Statistics {
        self.methods().map(|method| method.statistics()).sum()
    }

    /// The decisions of the first method.
    pub fn path(&self) -> &[Choice] {
        self.methods().next().map_or(&[], |method| method.path())
    }
}
