//! Several teams race on one task, a round at a time. The first to finish ends it.
//!
//! In a round each works alone, on whichever thread is free. Between rounds they are heard in the
//! order of the table. Rounds are measured in work, and always played to their end, so what is
//! found never depends on the machine or on the number of threads.

mod dealing;
mod hearing;
mod joining;

use std::collections::VecDeque;

use dashu_int::UBig;

use super::lanes;
use super::member::State;
use super::schedule::{self, Report};
use super::shared::Shared;
use super::task::{Role, Row, Standing, Task};
use super::team::Team;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Goal, Incumbent, Statistics};

/// The nodes of a first descent when they last grew, and the work by then.
#[derive(Default)]
struct Descent {
    nodes: u64,
    since: u64,
}

pub(super) struct Portfolio {
    pub task: Task,
    teams: Vec<Team>,
    pub shared: Shared,
    /// Those of the current question.
    assumptions: Vec<Atom>,
    pub work: u64,
    last_round: u64,
    descent: Descent,
    /// The team that finished, or else that found the latest solution.
    winner: Option<usize>,
    /// The new solutions, for the caller to take.
    pub solutions: VecDeque<Assignment>,
    /// Whether there are no more solutions or, while optimising, no better one.
    pub is_finished: bool,
}

impl Portfolio {
    pub fn new(task: Task) -> Portfolio {
        let (is_divided, is_whole) = (task.shard.is_some(), task.branch.atoms.is_empty());
        let has_part = |row: &&Row| if row.is_divisible { !is_divided } else { is_whole };
        let rows = task.problem.table.iter().filter(has_part);
        Portfolio {
            teams: rows.filter_map(|row| Some(Team::new(row, (row.joins)(&task)?))).collect(),
            shared: Shared::new(&task.model),
            assumptions: Vec::new(),
            work: 0,
            last_round: 0,
            descent: Descent::default(),
            winner: None,
            solutions: VecDeque::new(),
            is_finished: false,
            task,
        }
    }

    /// Does one round, of about this much work at most, and returns the work.
    pub fn round(&mut self, threads: usize, most: u64) -> u64 {
        self.admit(threads);
        let length = self.deal(threads, most);
        let threads = if length >= self.task.plan().tuning.shared_round { threads } else { 1 };
        // In a listing a solution is new unless another team has reported it, so they take turns.
        let at_once = if self.task.plan().goal == Goal::List { 1 } else { self.teams.len() };
        self.last_round = 0;
        for first in (0..self.teams.len()).step_by(at_once) {
            let teams = &mut self.teams[first..first + at_once];
            self.last_round += lanes::work(teams, threads, &self.task.problem, &self.shared);
            (first..first + at_once).for_each(|team| self.hear(team));
        }
        self.work += self.last_round;
        self.last_round
    }

    /// Once the optimum is proved: goes on to the other solutions that reach it.
    pub fn seek_ties(&mut self, optimum: Incumbent) {
        self.shared.incumbent = Some(optimum);
        self.shared.seeks_ties = true;
        self.is_finished = false;
        for team in &mut self.teams {
            if team.row.role == Role::Heuristic {
                team.retire(&self.task);
            }
            for member in &mut team.members {
                member.state = State::Working;
                self.shared.aim(member, &self.task);
            }
        }
    }

    /// Starts on another question. The team that answered the last has a head start.
    pub fn ask(&mut self, assumptions: &[Atom]) {
        for (at, team) in self.teams.iter_mut().enumerate() {
            team.stand_by(match self.winner {
                Some(winner) if winner == at => 0,
                Some(_) => team.usual_start.max(self.task.plan().tuning.head_start),
                None => team.usual_start,
            });
        }
        assumptions.clone_into(&mut self.assumptions);
        self.solutions.clear();
        self.work = 0;
        self.descent = Descent::default();
        self.winner = None;
        self.is_finished = false;
    }

    fn working(&self) -> impl Iterator<Item = &Team> {
        self.teams.iter().filter(|team| team.is_working())
    }

    fn reports(&self) -> Vec<Report> {
        self.working().map(|team| team.report(&self.task, &self.shared)).collect()
    }

    /// The team that expects to finish first, and the work that it expects to need.
    fn favourite(&self) -> Option<(&Team, f64)> {
        let expected = schedule::expected_work(&self.reports());
        self.working().zip(expected).min_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    pub fn standing(&self) -> Standing {
        let counts = self.task.plan().enumerates();
        let solutions = if counts { self.count().to_f64().value() } else { 0.0 };
        let (favourite, remaining) = match self.favourite() {
            Some((team, remaining)) => (team.row.name, remaining),
            None => ("", f64::INFINITY),
        };
        let has_incumbent = self.shared.incumbent.as_ref().is_some_and(|it| it.best.is_some());
        Standing { work: self.work, solutions, has_incumbent, favourite, remaining }
    }

    /// By the favourite's estimate, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        let fraction = |(team, left): (&Team, f64)| team.work as f64 / (team.work as f64 + left);
        if self.is_finished { 1.0 } else { self.favourite().map_or(0.0, fraction) }
    }

    /// In a count, the solutions so far.
    pub fn count(&self) -> UBig {
        self.teams.iter().map(Team::count).max().unwrap_or_default()
    }

    /// Once the task is finished, the techniques are those of the team that finished it.
    pub fn statistics(&self) -> Statistics {
        let mut all: Statistics = self.teams.iter().map(Team::statistics).sum();
        if let (true, Some(winner)) = (self.is_finished, self.winner) {
            all.techniques = self.teams[winner].statistics().techniques;
        }
        all
    }

    /// What the favourite is trying.
    pub fn decisions(&self) -> Vec<Atom> {
        let member = self.favourite().and_then(|(team, _)| team.members.first());
        member.map(|member| member.worker.decisions()).unwrap_or_default()
    }
}
