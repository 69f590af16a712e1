//! Before a round: how long it is, what the schedule's shares come to, and which teams are split.

use super::Portfolio;
use crate::solver::run::schedule;
use crate::solver::run::team::Team;
use crate::solver::search::Goal;

/// In a listing or a count, a team is split once its share of a round is more than this part of a lane.
const SPLITTING_SHARE: f64 = 0.6;

impl Portfolio {
    /// Gives each team its allowance, and returns their total.
    pub(super) fn deal(&mut self, threads: usize, most: u64) -> u64 {
        let plan = self.task.plan();
        let is_due = |team: &Team| team.is_working() || team.start().is_some();
        assert!(self.teams.iter().any(is_due), "some worker must be able to finish the task");
        let shares = schedule::shares(&self.reports(), plan.enumerates());
        let lanes = Vec::from_iter(self.working().map(|team| self.lanes(team, threads)));
        let mut length = self.slice(self.work, lanes.iter().copied().max().unwrap_or(1)).min(most);
        if plan.goal == Goal::List {
            // A team stops early when it has all the solutions that it can keep.
            length = length.min(plan.tuning.first_round.max(2 * self.last_round));
        }
        // The moments at which a team is split and swaps clauses can double or halve its time. So in
        // a search for a few solutions they follow from its own work, and it goes as it would alone.
        let is_sliced = plan.goal == Goal::Few && !self.shared.is_optimising();
        let slices = self.working().zip(&lanes).map(|(team, &lanes)| self.slice(team.work, lanes));
        let slices = Vec::from_iter(slices);
        if is_sliced {
            let until_due = slices.iter().zip(&shares).map(|(&slice, share)| slice as f64 / share);
            length = until_due.fold(f64::MAX, f64::min) as u64;
        }
        for (at, team) in self.teams.iter_mut().filter(|team| team.is_working()).enumerate() {
            team.allow((length as f64 * shares[at]).ceil() as u64);
            if is_sliced && team.owed > 0 {
                team.owed = slices[at];
            }
            team.lanes = lanes[at];
            let is_busy = is_sliced || shares[at] * team.lanes as f64 > SPLITTING_SHARE;
            if team.lanes > 1 && is_busy && team.remaining().is_finite() {
                team.grow(&self.task, &self.shared);
            }
        }
        self.working().map(|team| team.owed).sum()
    }

    /// A sixteenth of the work so far keeps both the cost of rounds and the delay of news small.
    fn slice(&self, work: u64, lanes: usize) -> u64 {
        let tuning = self.task.plan().tuning;
        (work / 16).min(tuning.longest_lane * lanes.max(2) as u64).max(tuning.first_round)
    }

    /// How many members of a team may work side by side. A count is the same however it is split,
    /// and has a lane for each thread. Anything else must not depend on the threads. It gets two
    /// lanes once it has run for a while, and twice as many whenever it has run ten times as long.
    fn lanes(&self, team: &Team, threads: usize) -> usize {
        let (plan, tuning) = (self.task.plan(), self.task.plan().tuning);
        if team.work < tuning.splitting_start.max(16 * self.task.problem.building_work()) {
            return 1;
        }
        let may_split = match plan.goal {
            Goal::Count => return threads + tuning.spare_lanes,
            Goal::List => plan.options.trace.is_none(),
            Goal::Few => {
                let is_long = team.work > tuning.splitting_few_start;
                is_long && plan.phases.is_empty() && !self.shared.is_optimising()
            }
            Goal::One | Goal::Questions => false,
        };
        match (team.work / tuning.four_lanes_start).checked_ilog10() {
            _ if !may_split => 1,
            None => 2,
            Some(tenfolds) => 4 << tenfolds.min(2),
        }
    }
}
