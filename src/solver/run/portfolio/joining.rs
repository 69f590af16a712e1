//! When teams join. Each waits for the time that its row gives, and for longer while the task
//! seems about to end without it.

use super::{Descent, Portfolio};
use crate::solver::run::task::Role;
use crate::solver::run::team::Team;
use crate::solver::search::Statistics;
use crate::solver::threads;

impl Portfolio {
    pub(super) fn admit(&mut self, threads: usize) {
        let Some(earliest) = self.teams.iter().filter_map(Team::start).min() else { return };
        let is_idle = self.working().next().is_none();
        if !is_idle && (self.work < earliest || self.is_descending()) {
            return;
        }
        let (standing, task) = (self.standing(), &self.task);
        let is_due = |team: &&mut Team| match team.start() {
            None => false,
            Some(start) if is_idle => start == earliest,
            Some(start) => {
                let is_near_the_end = standing.remaining < 2.0 * start as f64;
                start <= standing.work && !is_near_the_end && !(team.row.waits)(task, &standing)
            }
        };
        let joining = Vec::from_iter(self.teams.iter_mut().filter(is_due));
        let is_slow = task.problem.building_work() >= task.plan().tuning.shared_round;
        threads::for_each(if is_slow { threads } else { 1 }, joining, |team| {
            team.join(&self.assumptions, task, &self.shared);
        });
        if self.working().any(|team| team.row.role == Role::Division) {
            for team in &mut self.teams {
                if team.row.is_divisible && team.row.role != Role::Division {
                    team.retire(task);
                }
            }
        }
    }

    /// A first descent that hardly fails is left to reach its solution, however large the model,
    /// unless it sticks at one node, as where bounds creep.
    fn is_descending(&mut self) -> bool {
        let tuning = self.task.plan().tuning;
        let mut working = self.teams.iter().filter(|team| team.is_working());
        let (Some(first), None) = (working.next(), working.next()) else { return false };
        let Statistics { nodes, failures, .. } = first.statistics();
        if nodes != self.descent.nodes {
            self.descent = Descent { nodes, since: self.work };
        }
        let patience = 10 * tuning.head_start.max(self.task.problem.building_work());
        first.row.role == Role::Search
            && self.winner.is_none()
            && first.count().is_zero()
            && 100 * failures < nodes
            && self.work - self.descent.since < patience
            && self.work < tuning.descent_work
            && first.members.iter().all(|member| member.worker.bytes() / 5 < tuning.room)
    }

    /// When a complete search gives up, the others need not wait for their time.
    pub(super) fn call_searches(&mut self) {
        for team in &mut self.teams {
            if team.row.role == Role::Search && team.start().is_some() {
                team.stand_by(0);
            }
        }
    }
}
