//! Lets the search methods take turns, and merges what they find.
//!
//! Each complete method goes through the whole problem by itself, so the first to finish ends the
//! run, and a solution is new unless another method's decisions show that it has passed it already.

use super::learner::Learner;
use super::local::Local;
use super::method::{Choice, Method, Statistics, Step, Tracer};
use super::plain::Plain;
use super::plan::{Learning, Plan};
use crate::engine::{Assignment, Kernel};
use crate::model::Model;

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
    Local,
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
    /// Who found the last solution. When optimising, that method gets most of the time.
    last_finder: Option<usize>,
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
        if !plan.enumerates
            && plan.phases.is_empty()
            && model.objective.is_none()
            && tracer.is_none()
        {
            kinds.push(Kind::Local);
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
            last_finder: None,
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

    /// Gives the turn to the method that has cost least for each solution found.
    fn start_turn(&mut self) {
        let enumerates = self.plan.enumerates;
        let price = |member: &Member| {
            member.charge / if enumerates { member.found as f64 + 2.0 } else { 1.0 }
        };
        loop {
            let active =
                self.members.iter_mut().enumerate().filter(|(_, member)| !member.is_retired);
            let (index, member) = active
                .min_by(|a, b| price(a.1).total_cmp(&price(b.1)))
                .expect("the plain search never retires");
            if member.method.is_none() {
                let (model, plan) = (&self.model, self.plan.clone());
                member.method = match member.kind {
                    // The kernel's nodes are cheaper, but the engine's stronger pruning finds a first
                    // solution more surely.
                    Kind::Plain => match enumerates
                        .then(|| Kernel::new(&model.domains, &model.constraints))
                        .flatten()
                    {
                        Some(kernel) => {
                            Some(Box::new(Plain::new(kernel, model, plan, self.tracer)))
                        }
                        None => Some(Box::new(Plain::new(
                            model.engine(false),
                            model,
                            plan,
                            self.tracer,
                        ))),
                    },
                    Kind::Learner => Some(Box::new(Learner::new(model, plan, self.tracer))),
                    Kind::Local => Local::new(self.original, model, plan.seed.unwrap_or(0))
                        .map(|local| Box::new(local) as _),
                };
            }
            match &member.method {
                Some(method) => return (self.current, self.turn_start) = (index, method.work()),
                None => member.is_retired = true,
            }
        }
    }

    fn end_turn(&mut self) {
        let (spent, is_overgrown) =
            (self.method().work() - self.turn_start, self.method().bytes() > ROOM);
        let is_outdone =
            !self.plan.enumerates && self.last_finder.is_some_and(|finder| finder != self.current);
        let weight = self.method().handicap()
            * if is_overgrown {
                50.0
            } else if is_outdone {
                4.0
            } else {
                1.0
            };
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
        self.last_finder = Some(self.current);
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
