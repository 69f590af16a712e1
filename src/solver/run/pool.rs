//! The jobs of one listing, or of one part of a count, and the threads that work through them.
//!
//! The jobs stand in the order of their branches. Only the first is heard, and the others keep what
//! they find, so a listing has the same order on any number of threads.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use dashu_int::UBig;

use super::context::Context;
use super::job::Job;
use super::shard::Splitter;
use super::threads;
use crate::solver::count::Branch;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Plan, Shard, Statistics};

/// How many jobs a round may get to, for each thread.
const JOBS_PER_THREAD: usize = 64;

pub(super) struct Pool {
    context: Context,
    /// For a shard, until its branches are known.
    splitter: Option<Splitter>,
    /// A digest of the way that the search was split into shards.
    pub split: String,
    jobs: VecDeque<Job>,
    /// Of the jobs that have left.
    count: UBig,
    statistics: Statistics,
    work: u64,
}

impl Pool {
    pub fn new(context: Context, shard: Option<Shard>) -> Pool {
        let root = Branch::root(context.uses_symmetry());
        let splitter = shard.map(|shard| Splitter::new(shard, root.clone()));
        let jobs = Job::all(vec![root], 1.0, &context).into();
        let (split, count, statistics, work) = Default::default();
        Pool { context, splitter, split, jobs, count, statistics, work }
    }

    pub fn is_done(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn is_splitting(&self) -> bool {
        self.splitter.is_some()
    }

    /// The next solution of a listing, if it has been found.
    pub fn take(&mut self) -> Option<Assignment> {
        let solution = self.jobs.front_mut()?.solutions.pop_front()?;
        self.tidy(1);
        Some(solution)
    }

    /// Works for a turn or, with jobs for several threads, for a round. Returns the work.
    pub fn advance(&mut self) -> u64 {
        let Context { presolved, plan, counts, .. } = &self.context;
        if let Some(splitter) = &mut self.splitter {
            if let Some((branches, split)) =
                splitter.advance(presolved, plan, self.context.symmetries())
            {
                (self.jobs, self.splitter, self.split) =
                    (Job::all(branches, 1.0, &self.context).into(), None, split);
            }
            return plan.tuning.turn;
        }
        let (threads, count) = (plan.options.threads, self.jobs.len());
        if *counts && count < threads + plan.tuning.spare_jobs {
            self.jobs.iter_mut().for_each(|job| _ = job.donate(&self.context));
            self.tidy(count);
        }
        let (work, touched) = match self.work >= 2 * self.context.plan.tuning.shared_round {
            true if threads > 1 && self.jobs.len() > 1 => self.round(threads),
            _ => (self.jobs.front_mut().map_or(0, |job| job.advance(&self.context)), 1),
        };
        self.tidy(touched);
        self.work += work;
        work
    }

    /// Returns the work, and how many jobs from the front may have changed.
    fn round(&mut self, threads: usize) -> (u64, usize) {
        let Context { presolved, plan: Plan { tuning, options, .. }, .. } = &self.context;
        let (room, mut kept) = (tuning.max_kept / presolved.domains.len() + 1, 0);
        let line = self.jobs.iter_mut().take(JOBS_PER_THREAD * threads).take_while(|job| {
            kept += job.solutions.len();
            kept < room
        });
        let jobs = Vec::from_iter(line.filter(|job| !job.is_done()));
        let width = threads.min(jobs.len());
        // With threads to spare a round is short, since jobs are split only between rounds.
        let longest = if width < threads { tuning.shared_round } else { tuning.longest_round };
        let budget = (self.work / 2).min(longest).max(tuning.turn) * width as u64;
        let (spent, unfinished) = (AtomicU64::new(0), AtomicUsize::new(jobs.len()));
        let goes_on = || spent.load(Relaxed) < budget && unfinished.load(Relaxed) >= width;
        threads::for_each(threads, jobs, |job| {
            while !job.is_done()
                && job.solutions.len() < room
                && goes_on()
                && !options.stop.is_due()
            {
                // A listed solution may take far less than a turn.
                let mut work = 0;
                while work < tuning.turn && !job.is_done() {
                    work += job.advance(&self.context);
                }
                spent.fetch_add(work, Relaxed);
            }
            unfinished.fetch_sub(1, Relaxed);
        });
        (spent.into_inner(), JOBS_PER_THREAD * threads)
    }

    /// Among the first `count` jobs, puts each new one in line, and lets the finished ones go.
    fn tidy(&mut self, count: usize) {
        for at in (0..count.min(self.jobs.len())).rev() {
            for job in std::mem::take(&mut self.jobs[at].offspring).into_iter().rev() {
                self.jobs.insert(at + 1, job);
            }
            if let job = &self.jobs[at]
                && job.is_done()
                && job.solutions.is_empty()
            {
                self.count += job.found();
                self.statistics += job.statistics();
                self.jobs.remove(at);
            }
        }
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
        self.jobs.front().map(Job::decisions).unwrap_or_default()
    }
}
