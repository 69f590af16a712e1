//! The jobs of one part, and the threads that work through them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use dashu_int::UBig;

use super::job::{Job, Progress, Task};
use crate::solver::count::symmetry::Branch;
use crate::solver::engine::Atom;
use crate::solver::run::threads::{lock, together};
use crate::solver::search::method::Statistics;

/// How long a thread with nothing to do waits before it looks again.
const NAP: Duration = Duration::from_micros(100);

#[derive(Default)]
pub(super) struct Pool {
    /// The last is next, which keeps few jobs started at a time.
    jobs: Vec<Job>,
    /// From the jobs that are over.
    count: UBig,
    statistics: Statistics,
    /// How many threads have a job in hand.
    busy: usize,
}

impl Pool {
    pub fn new(branches: Vec<Branch>) -> Pool {
        Pool { jobs: Job::all(branches, 1.0), ..Pool::default() }
    }

    pub fn is_done(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Works until `end`, or until the count is done.
    pub fn run(&mut self, task: &Task, threads: usize, end: Instant) {
        let (pool, idle) = (Mutex::new(self), AtomicUsize::new(0));
        let is_late = || Instant::now() >= end || task.plan.options.stop.is_due();
        let take = || loop {
            let mut pool = lock(&pool);
            if let Some(job) = pool.jobs.pop() {
                pool.busy += 1;
                return Some(job);
            } else if pool.busy == 0 || is_late() {
                return None;
            }
            drop(pool);
            idle.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(NAP);
            idle.fetch_sub(1, Ordering::Relaxed);
        };
        together(threads, || {
            while let Some(mut job) = take() {
                let mut progress = job.advance(task);
                while matches!(progress, Progress::Going) && !is_late() {
                    if idle.load(Ordering::Relaxed) + task.plan.tuning.spare_jobs
                        > lock(&pool).jobs.len()
                    {
                        let gift = job.split(task.plan.tuning);
                        lock(&pool).jobs.extend(gift);
                    }
                    progress = job.advance(task);
                }
                lock(&pool).give_back(job, progress);
                if is_late() {
                    return;
                }
            }
        });
    }

    fn give_back(&mut self, job: Job, progress: Progress) {
        self.busy -= 1;
        match progress {
            Progress::Going => return self.jobs.push(job),
            Progress::Done => self.count += job.found(),
            Progress::Split(jobs) => self.jobs.extend(jobs),
        }
        self.statistics += job.statistics();
    }

    pub fn found(&self) -> UBig {
        self.jobs.iter().map(Job::found).sum::<UBig>() + &self.count
    }

    pub fn remaining(&self) -> f64 {
        self.jobs.iter().map(Job::remaining).sum()
    }

    pub fn statistics(&self) -> Statistics {
        self.jobs.iter().map(Job::statistics).chain([self.statistics]).sum()
    }

    pub fn decisions(&self) -> Vec<Atom> {
        self.jobs.last().map(Job::decisions).unwrap_or_default()
    }
}
