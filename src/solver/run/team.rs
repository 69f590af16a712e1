//! The workers that one row of the table has on a task.
//!
//! A team starts as one member, as a rule. To use more cores, a member donates a part of its branch
//! to a new one, so that their branches never overlap and always cover what is left. They stand in
//! the order of those branches, and the team has finished when the last of them has.

use dashu_int::UBig;

use super::member::{Member, State};
use super::schedule::Report;
use super::shared::Shared;
use super::task::{Problem, Role, Row, Task};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Goal, Part, Statistics, Worker};
use crate::solver::tuning::Route;

/// In a listing with an order, members wait with their solutions until those before them have
/// finished. A team may have this many members for each lane.
const MEMBERS_PER_LANE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// It joins after this much work on the task.
    Waiting(u64),
    Working,
    Retired,
}

pub(super) struct Team {
    pub row: &'static Row,
    status: Status,
    /// When its row has it join.
    pub usual_start: u64,
    pub members: Vec<Member>,
    /// Searches that have finished a branch, and keep what they learned for the next.
    pub spares: Vec<Box<dyn Worker>>,
    pub work: u64,
    /// Its work when it last found a better solution.
    pub improved_at: u64,
    /// The least cost that it has proved by itself.
    pub bound: i64,
    /// Its allowances less its work. If it overruns one, the next pay for that.
    credit: i64,
    /// For this round: the work that it is to do, and on how many threads at most.
    pub owed: u64,
    pub lanes: usize,
    /// Of the members that have left: their part of the tree, their solutions, and their statistics.
    finished_share: f64,
    finished_count: UBig,
    earlier: Statistics,
}

impl Team {
    pub fn new(row: &'static Row, start: u64) -> Team {
        Team {
            row,
            status: Status::Waiting(start),
            usual_start: start,
            members: Vec::new(),
            spares: Vec::new(),
            work: 0,
            improved_at: 0,
            bound: i64::MIN,
            credit: 0,
            owed: 0,
            lanes: 1,
            finished_share: 0.0,
            finished_count: UBig::ZERO,
            earlier: Statistics::default(),
        }
    }

    /// If it has yet to join, when it does.
    pub fn start(&self) -> Option<u64> {
        if let Status::Waiting(start) = self.status { Some(start) } else { None }
    }

    pub fn is_working(&self) -> bool {
        self.status == Status::Working
    }

    /// Starts work on the solutions in which the assumptions hold, or retires if it cannot.
    pub fn join(&mut self, assumptions: &[Atom], task: &Task, shared: &Shared) {
        self.status = Status::Retired;
        if !assumptions.is_empty() || !self.spares.is_empty() {
            let Some(member) = self.recruit(assumptions.to_vec(), task, shared) else { return };
            self.members.push(member);
        } else {
            let Some(workers) = (self.row.build)(task) else { return };
            let share = 1.0 / workers.len() as f64;
            for worker in workers {
                let mut member = Member::new(worker, share);
                shared.brief(&mut member, task);
                self.members.push(member);
            }
        }
        self.status = Status::Working;
    }

    /// A member for a branch: a spare, if there is one.
    fn recruit(&mut self, branch: Vec<Atom>, task: &Task, shared: &Shared) -> Option<Member> {
        let mut member;
        if let Some(worker) = self.spares.pop() {
            member = Member::new(worker, 1.0);
        } else {
            member = Member::new((self.row.build)(task)?.pop()?, 1.0);
            shared.brief(&mut member, task);
        }
        member.worker.restart_under(&branch);
        member.branch = branch;
        Some(member)
    }

    /// Leaves its branches, and waits to join again.
    pub fn stand_by(&mut self, start: u64) {
        let mut spares = std::mem::take(&mut self.spares);
        spares.extend(self.members.drain(..).map(|member| member.worker));
        let fresh = Team::new(self.row, self.usual_start);
        *self = Team { status: Status::Waiting(start), spares, earlier: self.earlier, ..fresh };
    }

    /// In a listing, a search that retires still says which solutions it has reported.
    pub fn retire(&mut self, task: &Task) {
        self.status = Status::Retired;
        self.owed = 0;
        if task.plan().goal != Goal::List || self.row.role != Role::Search {
            self.earlier = self.statistics();
            self.members.clear();
            self.spares.clear();
        }
    }

    /// Has members donate until one is ready for each lane, if they can.
    pub fn grow(&mut self, task: &Task, shared: &Shared) {
        let (problem, lanes) = (&*task.problem, self.lanes);
        let ready = self.members.iter().filter(|member| member.is_ready(problem)).count();
        for _ in ready..lanes {
            if self.members.len() >= MEMBERS_PER_LANE * lanes {
                return;
            }
            let mut donors = Vec::from_iter(
                (0..self.members.len()).filter(|&at| self.members[at].is_ready(problem)),
            );
            if !is_ordered(task) {
                let left = |at: usize| self.members[at].progress().left;
                donors.sort_by(|&a, &b| left(b).total_cmp(&left(a)));
            }
            if !donors.into_iter().any(|at| self.split(at, task, shared)) {
                return;
            }
        }
    }

    /// Says whether the member had anything to donate.
    fn split(&mut self, at: usize, task: &Task, shared: &Shared) -> bool {
        let donor = &mut self.members[at];
        let left = donor.progress().left;
        let Some(donation) = donor.worker.donate() else { return false };
        let share = left * donation.share;
        donor.share -= share;
        let member = match donation.part {
            Part::Worker(worker) => Member::new(worker, share),
            Part::Branch(atoms) => {
                let member = self.recruit(atoms, task, shared);
                // A stop can cut building short, and then nothing more is asked of the team.
                let Some(mut member) = member else {
                    self.retire(task);
                    return true;
                };
                member.share = share;
                member
            }
        };
        task.plan().tuning.take(Route::Splits(self.row.name));
        self.members.insert(at + 1, member);
        true
    }

    /// Adds its allowance for a round. What it left unused of the last is gone.
    pub fn allow(&mut self, allowance: u64) {
        self.credit = self.credit.min(0) + allowance as i64;
        self.owed = self.credit.max(0) as u64;
    }

    /// Notes the work that it has done in a round, and returns it.
    pub fn charge(&mut self, spent: u64, problem: &Problem) -> u64 {
        self.work += spent;
        self.credit -= spent as i64;
        self.owed = 0;
        // The work of a division is that of the workers on its branches.
        if spent > 0 && self.row.role != Role::Division {
            problem.ledger.note(self.row.name, |entry| entry.work += spent);
        }
        spent
    }

    pub fn has_solutions(&self) -> bool {
        self.members.iter().any(|member| !member.found.is_empty())
    }

    /// Takes the solutions that may be heard now, and lets go of the members who have finished.
    pub fn take_solutions(&mut self, task: &Task) -> Vec<Assignment> {
        let (mut solutions, mut at) = (Vec::new(), 0);
        while let Some(member) = self.members.get_mut(at) {
            solutions.extend(member.found.drain(..));
            if member.state == State::Finished {
                let member = self.members.remove(at);
                self.release(member);
            } else if is_ordered(task) {
                break;
            } else {
                at += 1;
            }
        }
        solutions
    }

    fn release(&mut self, member: Member) {
        self.finished_share += member.share;
        self.finished_count += member.count();
        let statistics = member.worker.statistics();
        self.earlier.techniques |= statistics.techniques;
        if self.row.role == Role::Search {
            self.spares.push(member.worker);
        } else {
            self.earlier += statistics;
        }
    }

    /// In a listing: whether it has reported this solution, which another team has found.
    pub fn has_reported(&self, solution: &Assignment, task: &Task) -> bool {
        if self.row.role != Role::Search || self.members.is_empty() {
            return false;
        }
        let is_ahead_of = |(at, member): (usize, &Member)| {
            let is_heard = at == 0 || !is_ordered(task);
            member.branch.iter().all(|&atom| solution.satisfies(atom))
                && !(is_heard && member.worker.has_passed(solution))
        };
        !self.members.iter().enumerate().any(is_ahead_of)
    }

    /// The solutions that it has been through.
    pub fn count(&self) -> UBig {
        self.members.iter().map(Member::count).sum::<UBig>() + &self.finished_count
    }

    /// The rest of the tree should cost as much, for its size, as the part that is done. But it cannot
    /// end before a member who has been at work for long enough to know better.
    pub fn remaining(&self) -> f64 {
        let (mut done, mut left, mut slowest) = (self.finished_share, 0.0, 0.0f64);
        for member in &self.members {
            let progress = member.progress();
            done += progress.done;
            left += progress.left;
            if progress.done > 0.0 && progress.left > 0.0 && member.work() > self.work / 10 {
                slowest = slowest.max(member.worker.remaining());
            }
        }
        if done > 0.0 { slowest.max((self.work + 1) as f64 * left / done) } else { f64::INFINITY }
    }

    pub fn report(&self, task: &Task, shared: &Shared) -> Report {
        let first = self.members.first().map(|member| &member.worker);
        let mut report = Report {
            is_search: self.row.role == Role::Search,
            work: self.work as f64 + 1.0,
            remaining: self.remaining(),
            idle: (self.work - self.improved_at) as f64,
            patience: first.map_or(0.0, |worker| worker.patience()),
            gap: None,
            solutions: 0.0,
            expected_solutions: 0.0,
        };
        if let Some(incumbent) = &shared.incumbent
            && self.bound > i64::MIN
        {
            let (_, max) = task.model.domain(incumbent.cost).bounds().unwrap_or_default();
            let best = incumbent.best_cost().unwrap_or(max);
            report.gap = Some(best.abs_diff(self.bound.min(best)) as f64 + 1.0);
        }
        if task.plan().enumerates() {
            report.solutions = self.count().to_f64().value().min(f64::MAX);
            let sampled = first.map_or(0.0, |worker| worker.expected_solutions());
            let by_pace = report.solutions * (1.0 + report.remaining / report.work);
            report.expected_solutions =
                if by_pace.is_finite() { sampled.max(by_pace) } else { sampled };
        }
        report
    }

    /// The techniques are only those of the members that have finished.
    pub fn statistics(&self) -> Statistics {
        let workers = self.members.iter().map(|member| &member.worker).chain(&self.spares);
        let all: Statistics = workers.map(|worker| worker.statistics()).chain([self.earlier]).sum();
        Statistics { techniques: self.earlier.techniques, ..all }
    }
}

/// If so, only the first member of a team is heard.
fn is_ordered(task: &Task) -> bool {
    task.plan().goal == Goal::List && !task.plan().phases.is_empty()
}
