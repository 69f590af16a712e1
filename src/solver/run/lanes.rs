//! Puts one round's work on the threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::member::Member;
use super::shared::Shared;
use super::task::{Problem, Role};
use super::team::Team;
use crate::solver::search::Goal;
use crate::solver::threads;

/// Some members of a team, who use one thread and one allowance in turn.
struct Lane<'a> {
    members: Vec<&'a mut Member>,
    allowance: u64,
    /// What the team's lanes are owed, and have spent, between them.
    team_allowance: u64,
    spent: &'a AtomicU64,
}

impl Lane<'_> {
    fn run(self, problem: &Problem, shared: &Shared) {
        if problem.plan.goal == Goal::Count {
            return self.run_in_common(problem);
        }
        let mut work = 0;
        for member in self.members {
            if work < self.allowance {
                work += member.take_turn(self.allowance - work, problem, shared.incumbent.as_ref());
            }
        }
        self.spent.fetch_add(work, Relaxed);
    }

    /// A count may depend on the threads, so its lanes draw on one allowance, and end together.
    fn run_in_common(self, problem: &Problem) {
        for member in self.members {
            loop {
                let left = self.team_allowance.saturating_sub(self.spent.load(Relaxed));
                if left == 0 {
                    return;
                }
                let work = member.take_turn(left.min(problem.plan.tuning.turn), problem, None);
                if work == 0 {
                    break;
                }
                self.spent.fetch_add(work, Relaxed);
            }
        }
    }
}

/// Shares what a team is owed among those of its members who are ready.
fn lanes_of<'a>(team: &'a mut Team, spent: &'a AtomicU64, problem: &Problem) -> Vec<Lane<'a>> {
    let owed = team.owed;
    if owed == 0 {
        return Vec::new();
    }
    let ready = Vec::from_iter(team.members.iter_mut().filter(|member| member.is_ready(problem)));
    // The branches of a division are many, and take no memory until they start.
    let count =
        if team.row.role == Role::Division { team.lanes.min(ready.len()) } else { ready.len() };
    let lane = |_| Lane {
        members: Vec::new(),
        allowance: owed.div_ceil(count as u64),
        team_allowance: owed,
        spent,
    };
    let mut lanes = Vec::from_iter((0..count).map(lane));
    for (at, member) in ready.into_iter().enumerate() {
        lanes[at % count].members.push(member);
    }
    lanes
}

/// Has the teams do the work that they are owed, and returns how much they did.
pub(super) fn work(teams: &mut [Team], threads: usize, problem: &Problem, shared: &Shared) -> u64 {
    let spent = Vec::from_iter(teams.iter().map(|_| AtomicU64::new(0)));
    let owed_to_all: u64 = teams.iter().map(|team| team.owed).sum();
    let (mut all_lanes, mut side_by_side) = (Vec::new(), threads);
    for (team, spent) in teams.iter_mut().zip(&spent) {
        // A team that has most of the work is offered the threads that its lanes would leave idle.
        let has_most = 4 * team.owed >= 3 * owed_to_all;
        let mut lanes = lanes_of(team, spent, problem);
        let count = lanes.len();
        let each = if has_most { (threads / count.max(1)).max(1) } else { 1 };
        for member in lanes.iter_mut().flat_map(|lane| &mut lane.members) {
            if member.worker.offer_threads(each) && each > 1 {
                side_by_side = count;
            }
        }
        all_lanes.append(&mut lanes);
    }
    all_lanes.sort_by_cached_key(|lane| std::cmp::Reverse(lane.allowance));
    threads::for_each(side_by_side, all_lanes, |lane| lane.run(problem, shared));
    let spent = spent.into_iter().map(AtomicU64::into_inner);
    teams.iter_mut().zip(spent).map(|(team, spent)| team.charge(spent, problem)).sum()
}
