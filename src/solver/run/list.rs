//! Lists solutions on several threads, in an order that does not depend on their number.
//!
//! After each fixed amount of work, a job gives its largest untouched branch to a new job, which
//! comes next in line. Only the first job in line is heard; the others keep what they find.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::portfolio::Portfolio;
use super::threads;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::search::method::{Choice, Statistics, Step};
use crate::solver::search::plan::Plan;
use crate::solver::tuning::Route;

const ROUND: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Job {
    atoms: Vec<Atom>,
    /// Its part of the whole tree.
    share: f64,
    search: Option<Box<Portfolio>>,
    is_done: bool,
    gifts: u64,
    solutions: VecDeque<Assignment>,
    /// Jobs that it has made, and that are not yet in line.
    made: Vec<Job>,
    statistics: Statistics,
}

pub(super) struct Lister {
    model: Model,
    plan: Plan,
    jobs: VecDeque<Job>,
    earlier: Statistics,
}

impl Lister {
    /// Lists the solutions of each branch in turn.
    pub fn new(model: Model, plan: Plan, branches: Vec<Vec<Atom>>) -> Lister {
        let share = 1.0 / branches.len() as f64;
        let jobs =
            branches.into_iter().map(|atoms| Job { atoms, share, ..Job::default() }).collect();
        Lister { model, plan, jobs, earlier: Statistics::default() }
    }

    /// The next solution, or why there is none yet.
    pub fn next(&mut self) -> Result<Assignment, Step> {
        if self.jobs.front().ok_or(Step::Exhausted)?.solutions.is_empty() {
            self.search();
        }
        let first = &mut self.jobs[0];
        let solution = first.solutions.pop_front();
        if first.is_done && solution.is_none() {
            self.earlier += first.statistics;
            self.jobs.pop_front();
        }
        solution.ok_or(if self.jobs.is_empty() { Step::Exhausted } else { Step::Paused })
    }

    fn search(&mut self) {
        let (model, plan, threads) = (&self.model, &self.plan, self.plan.options.threads);
        if self.jobs[0].is_done {
            return;
        } else if threads == 1 || self.jobs.len() == 1 {
            self.jobs[0].advance(model, plan);
        } else {
            let room = plan.tuning.max_kept / model.domains.len() + 1;
            let mut kept = 0;
            let line = self.jobs.iter_mut().take_while(|job| {
                kept += job.solutions.len();
                kept < room
            });
            let end = Instant::now() + ROUND;
            threads::for_each(
                threads,
                line.filter(|job| !job.is_done).take(4 * threads).collect(),
                |job| {
                    while !job.is_done && job.solutions.len() < room && Instant::now() < end {
                        job.advance(model, plan);
                    }
                },
            );
        }
        let searched = if threads == 1 { 1 } else { self.jobs.len() };
        for index in (0..searched).rev() {
            for job in std::mem::take(&mut self.jobs[index].made) {
                self.jobs.insert(index + 1, job);
            }
        }
    }

    pub fn fraction_done(&self) -> f64 {
        let done = |job: &Job| {
            job.search.as_ref().map_or(job.is_done.into(), |search| search.fraction_done())
        };
        1.0 - self.jobs.iter().map(|job| job.share * (1.0 - done(job))).sum::<f64>()
    }

    pub fn statistics(&self) -> Statistics {
        let of =
            |job: &Job| job.search.as_ref().map_or(job.statistics, |search| search.statistics());
        self.jobs.iter().map(of).chain([self.earlier]).sum()
    }

    /// What the first job assumes, and what it has decided.
    pub fn path(&self) -> (&[Atom], &[Choice]) {
        self.jobs.front().map_or((&[], &[]), |job| {
            (&job.atoms, job.search.as_ref().map_or(&[], |search| search.path()))
        })
    }
}

impl Job {
    fn advance(&mut self, model: &Model, plan: &Plan) {
        if self.search.is_none() {
            self.search = model
                .narrowed(&self.atoms)
                .map(|model| Box::new(Portfolio::new(model, plan.clone())));
        }
        let Some(search) = &mut self.search else { return self.is_done = true };
        match search.step() {
            Step::Solution => self.solutions.push_back(search.solution()),
            Step::Exhausted => {
                (self.statistics, self.search, self.is_done) = (search.statistics(), None, true)
            }
            Step::Paused => {
                let period = plan.tuning.donation_work
                    + 10 * plan.tuning.building_work
                        * (model.domains.len() + model.constraints.len()) as u64;
                // Each new job would have to learn all over again, so a hard search stays whole.
                if search.work() / period > self.gifts
                    && search.is_plain()
                    && plan.options.trace.is_none()
                {
                    self.gifts += 1;
                    let donated =
                        search.donate().inspect(|_| plan.tuning.take(Route::ListingDonation));
                    self.made.extend(donated.map(|(atoms, share)| Job {
                        atoms: [&self.atoms[..], &atoms].concat(),
                        share: self.share * share,
                        ..Job::default()
                    }));
                }
            }
        }
    }
}
