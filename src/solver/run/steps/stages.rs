//! A query as a small program over portfolios. Its stages are some of these, in this order:
//!
//! 1. prove the optimum of each objective in turn;
//! 2. find solutions one at a time, with the same workers, and block each by a clause;
//! 3. list the rest;
//! 4. count them all.

use std::sync::Arc;

use super::{Event, Run, Stage};
use crate::report::Error;
use crate::solver::engine::{Assignment, Var};
use crate::solver::model::Model;
use crate::solver::presolve::pruned;
use crate::solver::run::counter::Counter;
use crate::solver::run::portfolio::Portfolio;
use crate::solver::run::query::{Ending, Query};
use crate::solver::run::shard;
use crate::solver::run::table::WORKERS;
use crate::solver::run::task::{Problem, Task};
use crate::solver::search::{Goal, Incumbent, Options, Order, Plan};
use crate::solver::tuning::Route;

impl Run {
    /// Takes the smallest step: a report, a round, or the start of a stage.
    pub(super) fn advance(&mut self) -> Result<Event, Error> {
        let is_proved = self.query == Query::ONE
            && self.objective().is_some()
            && self.settled.iter().all(|costs| costs.start() == costs.end());
        let is_enough = self.listed >= self.query.most;
        let is_capped = is_enough && self.query.is_capped(|| self.found().0);
        let ending = match &mut self.stage {
            _ if is_enough && is_proved => Ending::Complete,
            _ if is_enough && !self.query.counts => Ending::Enough,
            Stage::Optimising(_) => return self.optimise(),
            Stage::Finding(it) if self.query == Query::ONE && !it.solutions.is_empty() => {
                return self.find();
            }
            // This comes before the rest, since a count that the stop has cut short may look empty.
            _ if self.options.stop.is_due() => Ending::CutShort,
            _ if is_capped => Ending::Enough,
            Stage::Starting => return Ok(self.switch(Run::first_stage)),
            Stage::Finding(_) => return self.find(),
            Stage::Known(all) if all.is_empty() => Ending::Complete,
            Stage::Known(all) => {
                let solution = all.remove(0);
                return Ok(self.report(solution));
            }
            Stage::Counting(counter) if counter.is_done() => Ending::Complete,
            Stage::Counting(counter) => {
                self.work += counter.advance();
                return Ok(Event::Paused);
            }
        };
        self.ending = Some(ending);
        Ok(Event::Paused)
    }

    /// Ends the stage that is under way. The next is `None` if there is plainly no solution.
    fn switch(&mut self, next: fn(&mut Run) -> Option<Stage>) -> Event {
        self.earlier = self.statistics();
        if let Stage::Finding(portfolio) = std::mem::replace(&mut self.stage, Stage::Starting) {
            self.seen = portfolio.shared.into_blocked();
        }
        self.stage = next(self).unwrap_or(Stage::Known(Vec::new()));
        Event::Paused
    }

    fn task(&self, model: Model, goal: Goal) -> Option<Task> {
        let plan = Plan::new(&model, &self.options, goal);
        Some(Task::whole(Problem::new(model, plan, WORKERS, self.ledger.clone())?))
    }

    fn first_stage(&mut self) -> Option<Stage> {
        let model = self.narrowed();
        let optimises = model.objective.is_some();
        let is_plain = self.options.shard.is_none() && self.options.trace.is_none();
        let is_last = self.model.objectives().count() <= self.settled.len() + 1;
        let may_block = self.query != Query::ONE
            && is_last
            && (optimises || self.query == Query::first(2))
            && is_plain
            && !Plan::new(&model, &self.options, Goal::Few).has_repeats;
        if !may_block && !optimises && self.query != Query::ONE {
            return self.enumeration(model);
        }
        let mut task = self.task(model, if may_block { Goal::Few } else { Goal::One })?;
        if !optimises {
            return Some(Stage::Finding(Box::new(Portfolio::new(task))));
        }
        let Plan { phases, seed, options, .. } = task.plan();
        let may_prune = phases.is_empty() && seed.is_none() && options.trace.is_none();
        if may_prune && let Some(model) = pruned(&task.problem.stated, &task.model) {
            task.model = Arc::new(model);
        }
        Some(Stage::Optimising(Box::new(Portfolio::new(task))))
    }

    /// Passes on a better solution or bound that the last round found, or else runs another.
    fn optimise(&mut self) -> Result<Event, Error> {
        let gap = self.scores()[self.settled.len()].gap();
        let is_near = self.query == Query::ONE && gap.is_some_and(|gap| gap <= self.options.gap);
        let Stage::Optimising(portfolio) = &mut self.stage else { return Ok(Event::Paused) };
        let incumbent = portfolio.shared.incumbent.as_ref().expect("there is an objective");
        let latest_cost = self.latest.as_ref().map(|latest| latest.value(incumbent.cost));
        if incumbent.best_cost().is_some_and(|best| latest_cost.is_none_or(|latest| best < latest))
        {
            self.latest.clone_from(&incumbent.best);
            return Ok(Event::Improved);
        } else if portfolio.is_finished {
            self.least_cost = latest_cost;
            return self.settle();
        } else if self.least_cost.replace(incumbent.bound) != Some(incumbent.bound) {
            return Ok(Event::Bounded);
        } else if is_near {
            return self.settle();
        } else if self.options.stop.is_due() {
            self.ending = Some(Ending::CutShort);
        } else {
            self.work += portfolio.round(self.options.threads, u64::MAX);
        }
        Ok(Event::Paused)
    }

    /// Goes on once the latest solution is the best by the objective in hand, or near enough.
    fn settle(&mut self) -> Result<Event, Error> {
        self.solution()?;
        let old = std::mem::replace(&mut self.stage, Stage::Known(Vec::new()));
        let Stage::Optimising(mut portfolio) = old else { return Ok(Event::Paused) };
        let optimum = portfolio.shared.incumbent.take().expect("there is an objective");
        let (Some(best), Some(least_cost)) = (self.latest.clone(), self.least_cost.take()) else {
            self.earlier += portfolio.statistics();
            return Ok(Event::Paused);
        };
        self.settled.push(least_cost..=best.value(optimum.cost));
        if portfolio.task.plan().goal == Goal::Few {
            self.stage = self.ties(portfolio, optimum);
            return Ok(Event::Paused);
        }
        self.earlier += portfolio.statistics();
        if self.objective_in_hand().is_some() {
            self.model.tuning.take(Route::NextObjective);
            let vars = (1..self.model.domains.len()).map(Var::new);
            self.options.start = vars.map(|x| (x, best.value(x))).collect();
            Ok(self.switch(Run::first_stage))
        } else if self.query == Query::ONE {
            Ok(self.report(best))
        } else {
            Ok(self.switch(|run| run.enumeration(run.narrowed())))
        }
    }

    /// The search for all the optimal solutions. It keeps the workers that proved the optimum,
    /// unless they were spared some of those.
    fn ties(&mut self, mut portfolio: Box<Portfolio>, optimum: Incumbent) -> Stage {
        let Task { problem, model, .. } = &portfolio.task;
        if Arc::ptr_eq(model, &problem.presolved) {
            self.model.tuning.take(Route::KeptForTies);
        } else {
            self.earlier += portfolio.statistics();
            *portfolio = Portfolio::new(Task::whole(problem.clone()));
        }
        // With an order, the best that is known may not be the first.
        let first = optimum.best.clone().filter(|_| portfolio.task.plan().phases.is_empty());
        portfolio.seek_ties(optimum);
        if let Some(first) = first {
            portfolio.block(&first);
            portfolio.solutions.push_back(first);
        }
        Stage::Finding(portfolio)
    }

    /// A listing, or a count. That starts afresh, even after a listing.
    fn enumeration(&mut self, model: Model) -> Option<Stage> {
        if self.only_counts() {
            let plan = Plan::new(&model, &self.options, Goal::Count);
            let counter = Counter::new(model, plan, self.ledger.clone())?;
            return Some(Stage::Counting(Box::new(counter)));
        }
        let mut task = self.task(model, Goal::List)?;
        if let Some(shard) = self.options.shard {
            self.split = shard::narrow(&mut task, shard);
        }
        Some(Stage::Finding(Box::new(Portfolio::new(task))))
    }

    /// A trace of a count shows the search that would list it.
    fn only_counts(&self) -> bool {
        self.listed >= self.query.most && self.options.trace.is_none()
    }

    /// Passes on a solution that the last round found, or else runs another.
    fn find(&mut self) -> Result<Event, Error> {
        let (only_counts, tuning) = (self.only_counts(), self.model.tuning);
        let Stage::Finding(portfolio) = &mut self.stage else { return Ok(Event::Paused) };
        let Plan { goal, has_repeats, .. } = *portfolio.task.plan();
        // Blocking is for solutions that are few, or hard to find.
        let most_blocked = tuning.few_blocked + portfolio.work / tuning.blocking_work;
        let has_too_many = goal == Goal::Few && self.listed >= most_blocked.min(tuning.max_blocked);
        if goal == Goal::List && only_counts {
            return Ok(self.switch(|run| run.enumeration(run.narrowed())));
        } else if let Some(solution) = portfolio.solutions.pop_front() {
            self.model.verify(&solution)?;
            let is_new = self.is_new(&solution, has_repeats);
            return Ok(if is_new { self.report(solution) } else { Event::Paused });
        } else if portfolio.is_finished {
            self.ending = Some(Ending::Complete);
        } else if has_too_many {
            tuning.take(Route::TooManyToBlock);
            return Ok(self.switch(|run| run.enumeration(run.narrowed())));
        } else {
            self.work += portfolio.round(self.options.threads, u64::MAX);
            if has_repeats && self.has_listed_all() {
                self.ending = Some(Ending::Complete);
            }
        }
        Ok(Event::Paused)
    }

    fn is_new(&mut self, solution: &Assignment, may_come_again: bool) -> bool {
        if may_come_again {
            self.seen.insert(self.model.visible_values(solution))
        } else {
            self.seen.is_empty() || !self.seen.remove(&self.model.visible_values(solution))
        }
    }

    fn report(&mut self, solution: Assignment) -> Event {
        self.latest = Some(solution);
        self.listed += 1;
        if self.listed <= self.query.most { Event::Solution } else { Event::Paused }
    }

    /// Lets the count that runs beside a listing with repeats catch up with it.
    fn has_listed_all(&mut self) -> bool {
        let options =
            Options { order: Order::Free, trace: None, shard: None, ..self.options.clone() };
        let new = || Box::new(Run::at(Stage::Starting, self.model.clone(), options, Query::COUNT));
        let counter = self.counter.get_or_insert_with(new);
        _ = counter.step(self.work.saturating_sub(counter.work));
        counter.ending == Some(Ending::Complete) && counter.found() == self.listed
    }
}
