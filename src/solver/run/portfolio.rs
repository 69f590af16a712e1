//! The scheduler: several methods take turns on one model, in *rounds*.
//!
//! Each complete method covers the whole model, so the first to finish ends the search. For one
//! solution or an optimum, they run side by side and share what they found only between rounds. To
//! enumerate they run one after another, and a solution is new unless another method's decisions
//! show that it has passed it already, or given its branch to another job.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::contender::{Contender, Problem, Strategy};
use super::context::Context;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::presolve::pruned;
use crate::solver::search::{Choice, Learning, Method, Optimiser, Statistics, Step, shares};
use crate::solver::threads;
use crate::solver::tuning::Route;

pub(super) struct Portfolio {
    problem: Problem,
    contenders: Vec<Contender>,
    /// The best solution and the bound, as of the end of the last round.
    pub standing: Optimiser,
    /// The work in all the rounds so far.
    dealt: u64,
    /// The nodes of a first descent when they last grew, and the work then. `None` once it has stalled.
    descent: Option<(u64, u64)>,
    /// While enumerating: whose turn it is, and the work at which it ends.
    turn: Option<(usize, u64)>,
    /// The latest solution that was enumerated, and how many different ones there have been.
    solution: Assignment,
    pub found: u64,
}

impl Portfolio {
    /// `model` is the context's presolved model, or a part of it.
    pub fn new(context: &Context, model: Arc<Model>) -> Portfolio {
        use Strategy::*;
        let plan = &context.plan;
        // A trace of several methods at once would tell a reader nothing.
        let is_mixed = plan.options.learning == Learning::Auto && plan.options.trace.is_none();
        let is_free = !plan.enumerates && plan.phases.is_empty() && plan.options.trace.is_none();
        let (learns, optimises) =
            (is_mixed || plan.options.learning == Learning::On, model.objective.is_some());
        let is_plain = plan.options.trace.is_some();
        let mut strategies = [
            (DepthFirst, plan.options.learning != Learning::On),
            (ClauseLearning, learns),
            (Proposals, optimises && !is_plain),
            (Relaxed, is_mixed),
            (Cores, is_free && is_mixed && optimises),
            (Neighbourhood, is_free && learns && optimises),
            (Local, is_free && !optimises),
            // These would give the same solution for every seed.
            (RapidRestarts, is_free && is_mixed && plan.seed.is_none()),
            (Scout, is_free && is_mixed && !optimises && plan.seed.is_none()),
        ];
        if is_mixed && context.learning_leads {
            plan.tuning.take(Route::LearningLeads);
            strategies.swap(0, 1);
        } else if !plan.options.start.is_empty() {
            strategies[..3].rotate_right(1);
        }
        let may_prune = optimises && is_free && plan.seed.is_none();
        let pruned = may_prune.then(|| pruned(&context.stated, &model)).flatten();
        let mut portfolio = Portfolio {
            contenders: Vec::new(),
            standing: Optimiser::new(&model),
            dealt: 0,
            descent: Some((0, 0)),
            turn: None,
            solution: Assignment::new(vec![0; model.domains.len()]),
            found: 0,
            problem: Problem { stated: context.stated.clone(), model, pruned, plan: plan.clone() },
        };
        strategies.into_iter().filter(|it| it.1).for_each(|it| portfolio.enlist(it.0));
        portfolio
    }

    fn enlist(&mut self, strategy: Strategy) {
        self.contenders.push(Contender::new(strategy, self.standing.clone()));
    }

    /// Shares out the work of the next round, and returns it. A round is a sixteenth of all the
    /// work so far, which keeps both its overhead and the delay in passing on news to a small
    /// share.
    fn deal(&mut self) -> u64 {
        let can_finish = |it: &Contender| {
            it.weight > 0.0
                && matches!(it.strategy, Strategy::DepthFirst | Strategy::ClauseLearning)
        };
        if !self.contenders.iter().any(can_finish) {
            self.enlist(Strategy::DepthFirst);
        }
        // The others join once the first has gone for a head start without two solutions. Building
        // one takes work in proportion to the model, so the head start is at least as long.
        let Model { tuning, constraints, objective, .. } = &*self.problem.model;
        let first = &self.contenders[0];
        let leads = first.strategy == Strategy::ClauseLearning
            && self.problem.plan.options.learning == Learning::Auto;
        let head_start = match objective {
            Some(_) => tuning.optimising_head_start,
            None if leads => tuning.learning_head_start,
            None => tuning.head_start,
        };
        let head_start = head_start.max(tuning.building_work * constraints.len() as u64);
        let is_open = self.dealt / (first.found / 2 + 1) >= head_start || first.weight == 0.0;
        // A first descent that hardly fails is left to reach its solution, however large the model,
        // unless it sticks at one node, as where bounds creep.
        let (nodes, patience) = (self.statistics().nodes, 10 * head_start.max(tuning.head_start));
        self.descent =
            (self.descent.map(|it| if it.0 == nodes { it } else { (nodes, self.dealt) }))
                .filter(|it| self.dealt - it.1 < patience);
        let leader = self.contenders.iter().position(|it| it.weight > 0.0).filter(|&at| {
            let Statistics { nodes, failures, .. } = self.contenders[at].statistics();
            let is_first = self.found == 0 && self.standing.best.is_none();
            let fits =
                self.contenders[at].method.as_ref().is_none_or(|it| it.bytes() / 5 < tuning.room);
            is_first
                && fits
                && self.descent.is_some()
                && self.dealt < tuning.descent_work
                && (100 * failures < nodes
                    || at > 0 && nodes == 0 && self.contenders[at].method.is_none())
        });
        let share = |(at, it): (usize, &Contender)| match it.strategy {
            _ if leader.is_some() => f64::from(leader == Some(at)),
            _ if at > 0 && it.method.is_none() && !is_open => 0.0,
            Strategy::Neighbourhood if self.standing.best.is_none() => 0.0,
            Strategy::RapidRestarts if self.standing.best.is_some() => 0.0,
            Strategy::Scout if self.dealt < tuning.scouting_start => 0.0,
            // With no objective, it is there to show that there is no solution.
            Strategy::Relaxed if objective.is_none() => {
                let is_due = self.dealt >= tuning.relaxation_start.max(10 * head_start / 3)
                    && self.found == 0;
                f64::from(is_due) * it.weight * tuning.restarts_share / 2.0 * it.freshness(tuning)
            }
            _ => it.weight * self.promise(it) * (it.found + 2) as f64,
        };
        let shares = Vec::from_iter(self.contenders.iter().enumerate().map(share));
        let length = (self.dealt / 16).clamp(tuning.turn, tuning.longest_round);
        for (contender, share) in self.contenders.iter_mut().zip(&shares) {
            // However well a bound seems to be going, a search that would end is never starved.
            let is_owed = objective.is_some() && can_finish(contender) && *share > 0.0;
            let share = (share / shares.iter().sum::<f64>()).max(if is_owed { 0.01 } else { 0.0 });
            contender.allowance = (length as f64 * share).ceil() as u64;
        }
        self.dealt += length;
        length
    }

    /// A relaxation or cores earn their turns by how much of the gap that plain learning leaves they
    /// close, and by how near they are to the best bound. With nothing to show, their share fades.
    fn promise(&self, contender: &Contender) -> f64 {
        let tuning = self.problem.plan.tuning;
        let plain = self.contenders.iter().find(|it| it.strategy == Strategy::ClauseLearning);
        // Neither its clauses nor anyone's bound seem to be worth much.
        let is_weak = |plain: &Contender| {
            plain.weight <= 1.0 && self.contenders.iter().all(|it| it.bound() <= plain.bound())
        };
        let is_small = self.problem.model.domains.len() <= tuning.small_model;
        match contender.strategy {
            Strategy::DepthFirst
                if self.standing.best.is_some() && is_small && plain.is_some_and(is_weak) =>
            {
                return 4.0 / contender.weight.max(0.01);
            }
            // A falling ceiling finishes branches, which says little of those that are left.
            Strategy::DepthFirst if self.standing.best.is_some() => {
                return 0.2 / contender.weight.sqrt().max(1.0);
            }
            Strategy::DepthFirst if self.problem.model.objective.is_some() => return 2.0,
            // Its first solve decides much, and gets a quick start.
            Strategy::Relaxed if contender.work() < tuning.first_solve => {
                return tuning.bounding_share * 25.0;
            }
            Strategy::Relaxed | Strategy::Cores => {}
            _ => return 1.0,
        }
        let (plain, fading) =
            (plain.map_or(i64::MIN, Contender::bound), contender.freshness(tuning));
        let Some(best) = self.standing.best_cost() else {
            let lead = if contender.bound() > plain { 8.0 } else { 1.0 };
            return tuning.bounding_share * lead * fading;
        };
        let gap = |bound: i64| best.abs_diff(bound.min(best)).max(1) as f64;
        let (own, plain) = (gap(contender.bound()), gap(plain));
        let least = self.contenders.iter().map(|it| gap(it.bound())).fold(own, f64::min);
        // A good bound that is slow to end the search may never end it.
        let gain = (plain / own).powf(1.5).clamp(1.0, 6.0 + 44.0 * fading);
        tuning.bounding_share * (gain - 1.0 + fading) * (least / own).max(0.1)
    }

    /// Runs one round of the search for one solution or an optimum, and returns its work.
    pub fn optimise(&mut self) -> u64 {
        let (length, problem) = (self.deal(), &self.problem);
        let (options, tuning) = (&problem.plan.options, problem.plan.tuning);
        // Of those that finish in one round, the first in the list wins, and the later ones can
        // stop.
        let winner = AtomicUsize::new(usize::MAX);
        let mut entries =
            Vec::from_iter(self.contenders.iter_mut().enumerate().filter(|it| it.1.allowance > 0));
        entries.sort_by_key(|it| std::cmp::Reverse(it.1.allowance));
        let threads = if length >= tuning.shared_round { options.threads } else { 1 };
        threads::for_each(threads, entries, |(index, contender)| {
            contender.optimiser.learn_from(&self.standing);
            contender.optimise(problem, || winner.load(Relaxed) < index || options.stop.is_due());
            if contender.optimiser.is_settled() {
                winner.fetch_min(index, Relaxed);
            }
        });
        let winner = self.contenders.get(winner.into_inner());
        winner.inspect(|winner| tuning.take(winner.strategy.win()));
        for contender in winner.map_or(&self.contenders[..], std::slice::from_ref) {
            self.standing.learn_from(&contender.optimiser);
        }
        length
    }

    /// Enumerates until a new solution, the end of the search, or the end of a turn.
    #[inline]
    pub fn step(&mut self) -> Step {
        let (at, limit) = self.turn.unwrap_or_else(|| self.start_turn());
        loop {
            let contender = &mut self.contenders[at];
            let step = contender.method.as_mut().expect("a turn starts by building it").run(limit);
            match step {
                Step::Solution if self.is_repeat(at) => continue,
                Step::Solution => self.found += 1,
                Step::Paused => {
                    self.contenders[at].reweigh(self.problem.plan.tuning);
                    self.turn = None;
                }
                Step::Exhausted => {}
            }
            return step;
        }
    }

    fn start_turn(&mut self) -> (usize, u64) {
        let tuning = self.problem.plan.tuning;
        let longest = if self.dealt == 0 { tuning.first_turn } else { tuning.turn };
        loop {
            let Some(at) = self.contenders.iter().position(|it| it.allowance > 0) else {
                self.deal();
                continue;
            };
            let contender = &mut self.contenders[at];
            let length = contender.allowance.min(longest);
            contender.allowance -= length;
            match contender.built(&self.problem) {
                Some(method) => return *self.turn.insert((at, method.work() + length)),
                None => contender.allowance = 0,
            }
        }
    }

    #[inline]
    fn is_repeat(&mut self, at: usize) -> bool {
        self.contenders[at].found += 1;
        // Even a method that has found nothing may have given the branch away to another job.
        if self.methods().count() == 1 {
            return false;
        }
        self.solution();
        let mut others =
            self.contenders.iter().enumerate().filter(|it| it.0 != at).flat_map(|it| &it.1.method);
        let is_repeat = others.any(|other| other.has_reported(&self.solution));
        is_repeat.then(|| self.problem.plan.tuning.take(Route::Overlap)).is_some()
    }

    /// Between turns: whether a solution has been reported or donated.
    pub fn has_reported(&self, values: &Assignment) -> bool {
        self.contenders.iter().flat_map(|it| &it.method).any(|method| method.has_reported(values))
    }

    /// The solution that `step` has just reported.
    pub fn solution(&mut self) -> &Assignment {
        let method = self.turn.and_then(|(at, _)| self.contenders[at].method.as_ref());
        method.inspect(|method| method.read(&mut self.solution));
        &self.solution
    }

    /// Gives up the largest branch that depth-first search has yet to start: the atoms that
    /// describe it, and its share of the tree. Each new job would have to learn all over again, so
    /// a search stays whole unless depth-first search is doing well. A count can forget the
    /// solutions that only learning has found, but a listing has reported them.
    pub fn donate(&mut self, may_forget: bool) -> Option<(Vec<Atom>, f64)> {
        let [first, others @ ..] = &mut self.contenders[..] else { return None };
        let is_alone = others.iter().all(|other| other.method.is_none());
        let theirs: u64 = others.iter().map(|other| other.found).sum();
        let leads = first.found > 4 * theirs || (first.weight > 1.0 && first.found >= theirs);
        let may_give = is_alone || leads && (may_forget || theirs == 0);
        (first.strategy == Strategy::DepthFirst && may_give).then_some(())?;
        if theirs > 0 {
            others.iter_mut().for_each(|other| (other.method, other.found) = (None, 0));
            (self.found, self.turn) = (first.found, None);
        }
        first.method.as_mut()?.donate()
    }

    fn methods(&self) -> impl Iterator<Item = &dyn Method> {
        self.contenders.iter().filter_map(|contender| contender.method.as_deref())
    }

    /// The share of the tree that is finished or given away.
    pub fn fraction_done(&self) -> f64 {
        self.methods().map(|method| shares(method.path()).0).fold(0.0, f64::max)
    }

    pub fn work(&self) -> u64 {
        self.methods().map(|method| method.work()).sum()
    }

    pub fn statistics(&self) -> Statistics {
        self.contenders.iter().map(Contender::statistics).sum()
    }

    /// The decisions of the first method.
    pub fn path(&self) -> &[Choice] {
        self.methods().next().map_or(&[], |method| method.path())
    }
}
