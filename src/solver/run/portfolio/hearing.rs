//! Between rounds: takes in what each team has found, and passes it on to the others.

use super::Portfolio;
use crate::solver::engine::Assignment;
use crate::solver::run::member::{Member, State};
use crate::solver::run::task::Role;
use crate::solver::search::{Contribution, Goal, Lemma};
use crate::solver::tuning::Route;

impl Portfolio {
    pub(super) fn hear(&mut self, at: usize) {
        if self.is_finished || !self.teams[at].is_working() {
            return;
        }
        match self.task.plan().goal {
            Goal::List => self.hear_listing(at),
            Goal::Count => _ = self.teams[at].take_solutions(&self.task),
            _ if self.shared.is_optimising() => self.hear_optimiser(at),
            _ => self.hear_solutions(at),
        }
        let plan = self.task.plan();
        let has_listeners = plan.goal == Goal::Few || self.working().count() > 1;
        let is_under_way = self.teams[at].work >= plan.tuning.optimising_head_start;
        // A search that enumerates never returns to the root, where lemmas are taken in.
        if has_listeners && is_under_way && !plan.enumerates() {
            self.hear_lemmas(at);
        }
        let (team, tuning) = (&mut self.teams[at], self.task.plan().tuning);
        let is_through =
            |member: &Member| member.state == State::Finished && member.found.is_empty();
        if team.members.iter().any(|member| member.state == State::GaveUp) {
            tuning.take(Route::GivesUp(team.row.name));
            team.retire(&self.task);
            if team.row.role == Role::Search {
                self.call_searches();
            }
        } else if team.members.iter().all(is_through) {
            tuning.take(Route::Finishes(team.row.name));
            self.note(at, |entry| entry.finishes += 1);
            self.is_finished = true;
            self.winner = Some(at);
        }
    }

    fn note(&self, at: usize, change: impl FnOnce(&mut Contribution)) {
        self.task.problem.ledger.note(self.teams[at].row.name, change);
    }

    fn credit_solutions(&mut self, at: usize, count: usize) {
        if count > 0 && self.teams[at].row.role != Role::Division {
            self.task.plan().tuning.take(Route::Finds(self.teams[at].row.name));
            self.note(at, |entry| entry.solutions += count as u64);
            self.winner = Some(at);
        }
    }

    fn hear_optimiser(&mut self, at: usize) {
        let team = &mut self.teams[at];
        // Until the optimum is known, a team is never split.
        let member = &mut team.members[0];
        let (Some(shared), Some(optimiser)) = (&mut self.shared.incumbent, &member.optimiser)
        else {
            return;
        };
        team.bound = optimiser.own_bound;
        let raises_bound = team.bound > shared.bound;
        let improves = optimiser.incumbent.best.as_ref().is_some_and(|best| shared.offer(best));
        shared.bound = shared.bound.max(team.bound);
        if shared.is_optimal() {
            member.state = State::Finished;
        }
        if improves {
            team.improved_at = team.work;
            self.task.plan().tuning.take(Route::Finds(team.row.name));
            self.note(at, |entry| entry.improvements += 1);
            self.winner = Some(at);
        }
        if raises_bound {
            self.note(at, |entry| entry.bounds += 1);
        }
    }

    fn hear_solutions(&mut self, at: usize) {
        for solution in self.teams[at].take_solutions(&self.task) {
            let wants_more = self.task.plan().goal == Goal::Few;
            let is_wanted =
                if wants_more { self.block(&solution) } else { self.solutions.is_empty() };
            if is_wanted {
                self.solutions.push_back(solution);
                self.credit_solutions(at, 1);
            }
        }
    }

    fn hear_listing(&mut self, at: usize) {
        let team = &self.teams[at];
        if team.row.role == Role::Shortcut && team.has_solutions() {
            // It keeps its solutions until it is the favourite, and from then on lists alone.
            if !self.favourite().is_some_and(|(favourite, _)| std::ptr::eq(favourite, team)) {
                return;
            }
            for other in (0..self.teams.len()).filter(|&other| other != at) {
                self.teams[other].retire(&self.task);
            }
        }
        let mut solutions = self.teams[at].take_solutions(&self.task);
        let found = solutions.len();
        for other in (0..self.teams.len()).filter(|&other| other != at) {
            solutions.retain(|solution| !self.teams[other].has_reported(solution, &self.task));
        }
        if solutions.len() < found {
            self.task.plan().tuning.take(Route::Overlap);
        }
        self.credit_solutions(at, solutions.len());
        self.solutions.extend(solutions);
    }

    fn hear_lemmas(&mut self, at: usize) {
        for member in 0..self.teams[at].members.len() {
            let lemmas = self.teams[at].members[member].worker.export();
            if lemmas.is_empty() {
                continue;
            }
            let facts = lemmas.iter().filter(|lemma| lemma.is_fact()).count();
            self.task.plan().tuning.take(Route::Shares(self.teams[at].row.name));
            self.note(at, |entry| {
                entry.facts += facts as u64;
                entry.clauses += (lemmas.len() - facts) as u64;
            });
            for lemma in &lemmas {
                self.spread(lemma, Some((at, member)));
            }
        }
    }

    /// Rules a solution out from now on, and says whether it is new.
    pub fn block(&mut self, solution: &Assignment) -> bool {
        let Some(lemma) = self.shared.block(solution, &self.task.problem.stated) else {
            return false;
        };
        self.spread(&lemma, None);
        true
    }

    /// Tells a lemma to all but the member who proved it.
    fn spread(&mut self, lemma: &Lemma, author: Option<(usize, usize)>) {
        let lasts = self.shared.keep(lemma);
        for (at, team) in self.teams.iter_mut().enumerate() {
            for (place, member) in team.members.iter_mut().enumerate() {
                if author != Some((at, place)) {
                    member.worker.import(lemma);
                }
            }
            if lasts {
                team.spares.iter_mut().for_each(|spare| spare.import(lemma));
            }
        }
    }
}
