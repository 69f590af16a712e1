//! Lets the search methods take turns, and merges what they find.
//!
//! Each complete method goes through the whole problem by itself, so the first to finish ends the
//! run, and a solution is new unless another method's decisions show that it has passed it already.

use super::learner::Learner;
use super::local::Local;
use super::method::{Choice, Method, Statistics, Step, Tracer};
use super::neighbourhood::Neighbourhood;
use super::plain::Plain;
use super::plan::{Learning, Plan};
use crate::engine::{Assignment, Kernel};
use crate::model::{Model, Objective};

/// The work in one turn: well under a millisecond.
const TURN: u64 = 100_000;
/// The work that the first method does alone, so that an easy model never pays for the others.
const HEAD_START: u64 = 2_000_000;
/// The memory that one branch may take before its method makes way for the others.
const ROOM: usize = 120 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Learner,
    Incomplete,
}

struct Member<'a> {
    kind: Kind,
    /// Built at its first turn.
    method: Option<Box<dyn Method + 'a>>,
    /// Its work so far, with each turn weighted by how unpromising the method was.
    charge: f64,
    /// Solutions found, whether new or not.
    found: u64,
    is_retired: bool,
}

pub(super) struct Portfolio<'a> {
    original: &'a Model,
    pub model: Model,
    plan: Plan,
    tracer: Option<Tracer<'a>>,
    members: Vec<Member<'a>>,
    /// Whose turn it is, and that method's work at the start of the turn.
    pub current: usize,
    turn_start: u64,
    scratch: Assignment,
}

impl<'a> Portfolio<'a> {
    pub fn new(
        original: &'a Model,
        model: Model,
        plan: Plan,
        learning: Learning,
        tracer: Option<Tracer<'a>>,
    ) -> Portfolio<'a> {
        // A trace of several methods at once would tell a reader nothing.
        let mut kinds = match learning {
            Learning::Auto if tracer.is_none() => vec![Kind::Plain, Kind::Learner],
            Learning::On => vec![Kind::Learner],
            _ => vec![Kind::Plain],
        };
        if !plan.enumerates && plan.phases.is_empty() && tracer.is_none() {
            kinds.push(Kind::Incomplete);
        }
        let scratch = Assignment { plain: vec![0; model.domains.len()] };
        let mut portfolio = Portfolio {
            original,
            model,
            plan,
            tracer,
            members: Vec::new(),
            current: 0,
            turn_start: 0,
            scratch,
        };
        kinds.into_iter().for_each(|kind| portfolio.enlist(kind));
        portfolio.members[0].charge = 0.0;
        portfolio.start_turn();
        portfolio
    }

    fn enlist(&mut self, kind: Kind) {
        self.members.push(Member {
            kind,
            method: None,
            charge: HEAD_START as f64,
            found: 0,
            is_retired: false,
        });
    }

    fn methods(&self) -> impl Iterator<Item = &(dyn Method + 'a)> {
        self.members.iter().filter_map(|member| member.method.as_deref())
    }

    /// The method whose turn it is.
    #[inline]
    pub fn method(&mut self) -> &mut (dyn Method + 'a) {
        self.members[self.current]
            .method
            .as_deref_mut()
            .expect("a turn starts by building its method")
    }

    /// `None` if the method does not suit the model.
    fn build(&self, kind: Kind) -> Option<Box<dyn Method + 'a>> {
        let (model, plan, tracer) = (&self.model, self.plan.clone(), self.tracer);
        let seed = plan.seed.unwrap_or(0);
        // The kernel's nodes are cheaper, but the engine's stronger pruning finds a first solution
        // more surely.
        if kind == Kind::Plain
            && plan.enumerates
            && let Some(kernel) = Kernel::new(&model.domains, &model.constraints)
        {
            return Some(Box::new(Plain::new(kernel, model, plan, tracer)));
        }
        let plain = |plan: Plan| Plain::new(model.engine(false), model, plan, tracer);
        Some(match (kind, model.objective) {
            (Kind::Plain, _) => Box::new(plain(plan)),
            (Kind::Learner, _) => Box::new(Learner::new(model, plan, tracer)),
            (Kind::Incomplete, None) => Box::new(Local::new(self.original, model, seed)?),
            (Kind::Incomplete, Some(Objective { cost, .. })) => {
                let vars = model.visible().filter(|x| x.index() != cost.index()).collect();
                Box::new(Neighbourhood::new(plain(plan), vars, cost, seed))
            }
        })
    }

    /// Gives the turn to the method that has cost least, for each solution found if all are wanted.
    fn start_turn(&mut self) {
        loop {
            let price = |&index: &usize| {
                let Member { charge, found, .. } = self.members[index];
                (charge / if self.plan.enumerates { found as f64 + 2.0 } else { 1.0 }).to_bits()
            };
            let active = (0..self.members.len()).filter(|&index| !self.members[index].is_retired);
            let index = active.min_by_key(price).expect("the plain search never retires");
            if self.members[index].method.is_none() {
                self.members[index].method = self.build(self.members[index].kind);
            }
            match &self.members[index].method {
                Some(method) => return (self.current, self.turn_start) = (index, method.work()),
                None => self.members[index].is_retired = true,
            }
        }
    }

    fn end_turn(&mut self) {
        let (spent, is_overgrown) =
            (self.method().work() - self.turn_start, self.method().bytes() > ROOM);
        let weight = if is_overgrown { 50.0 } else { self.method().handicap() };
        let member = &mut self.members[self.current];
        member.charge += spent as f64 * weight;
        if is_overgrown && member.kind == Kind::Learner {
            member.is_retired = true;
            if self.members.iter().all(|member| member.kind != Kind::Plain) {
                self.enlist(Kind::Plain);
            }
        }
    }

    /// Runs until a new solution, the end of the search, or the end of a turn.
    #[inline]
    pub fn step(&mut self) -> Step {
        loop {
            let limit = self.turn_start + TURN;
            match self.method().run(limit) {
                Step::Solution if self.is_repeat() => {}
                Step::Paused => {
                    self.end_turn();
                    self.start_turn();
                    return Step::Paused;
                }
                step => return step,
            }
        }
    }

    #[inline]
    fn is_repeat(&mut self) -> bool {
        self.members[self.current].found += 1;
        let others = || {
            let others = self
                .members
                .iter()
                .enumerate()
                .filter(|(index, member)| *index != self.current && member.found > 0);
            others.filter_map(|(_, member)| member.method.as_deref())
        };
        if !self.plan.enumerates || others().next().is_none() {
            return false;
        }
        if let Some(method) = &self.members[self.current].method {
            method.read(&mut self.scratch);
        }
        others().any(|method| method.has_reported(&self.scratch))
    }

    pub fn statistics(&self) -> Statistics {
        let mut total = Statistics::default();
        self.methods().for_each(|method| total += method.statistics());
        total
    }

    /// The decisions of the first complete method.
    pub fn path(&self) -> &[Choice] {
        self.methods().next().map_or(&[], |method| method.path())
    }
}
