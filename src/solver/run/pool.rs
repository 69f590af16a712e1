//! The jobs of one listing, or of one part of a count, and the threads that work through them.
//!
//! The jobs stand in the order of their branches. Only the first is heard, and the others keep what
//! they find, so a listing has the same order on any number of threads.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use dashu_int::UBig;

use super::context::Context;
use super::job::Job;
use super::rival::{Outlook, Rival};
use super::shard::Splitter;
use crate::solver::count::{Branch, Progress};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::search::{Learning, Plan, Shard, Statistics, Technique};
use crate::solver::threads;
use crate::solver::tuning::Route;

/// How many jobs a round may get to, for each thread.
const JOBS_PER_THREAD: usize = 64;

pub(super) struct Pool {
    context: Arc<Context>,
    /// For a shard, until its branches are known.
    splitter: Option<Splitter>,
    /// A digest of the way that the search was split into shards.
    pub split: String,
    jobs: VecDeque<Job>,
    /// For a count, until it gives up.
    rival: Option<Box<Rival>>,
    /// Of the jobs that have left.
    count: UBig,
    statistics: Statistics,
    work: u64,
}

impl Pool {
    pub fn new(context: Context, shard: Option<Shard>) -> Pool {
        let root = Branch::root(context.uses_symmetry());
        let splitter = shard.map(|shard| Splitter::new(shard, root.clone()));
        let (split, jobs, rival, count, statistics, work) = Default::default();
        let mut pool = Pool {
            context: Arc::new(context),
            splitter,
            split,
            jobs,
            rival,
            count,
            statistics,
            work,
        };
        pool.start(vec![root]);
        pool
    }

    fn start(&mut self, branches: Vec<Branch>) {
        let Context { counts, plan: Plan { options, .. }, .. } = &*self.context;
        let has_rival = *counts && options.memory > 0 && options.learning != Learning::On;
        self.rival = has_rival.then(|| Box::new(Rival::new(branches.iter())));
        self.jobs = Job::all(branches, 1.0, &self.context).into();
    }

    /// What its count by states holds.
    pub fn bytes(&self) -> usize {
        self.rival.as_ref().map_or(0, |rival| rival.bytes())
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

    /// Works for a turn or, with jobs for several threads, for a round. Returns the work. A count
    /// by states may take `memory` bytes.
    pub fn advance(&mut self, memory: usize) -> u64 {
        if let Some(work) = self.race(memory) {
            return work;
        }
        let is_second = self.rival.as_ref().is_some_and(|rival| rival.leads());
        let work = self.advance_jobs(if is_second { 1 } else { self.context.plan.options.threads });
        self.rival.iter_mut().for_each(|rival| rival.earn(work));
        work
    }

    fn advance_jobs(&mut self, threads: usize) -> u64 {
        let Context { presolved, plan, counts, .. } = &*self.context;
        if let Some(splitter) = &mut self.splitter {
            if let Some((branches, split)) =
                splitter.advance(presolved, plan, self.context.symmetries())
            {
                (self.splitter, self.split) = (None, split);
                self.start(branches);
            }
            return self.context.plan.tuning.turn;
        }
        let count = self.jobs.len();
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

    /// Gives the rival a turn, if one is due, and returns its work.
    fn race(&mut self, memory: usize) -> Option<u64> {
        let mut rival = self.rival.take_if(|_| self.splitter.is_none() && self.work > 0)?;
        if !rival.is_due(&self.context, self.work, || self.outlook()) {
            self.rival = Some(rival);
            return None;
        }
        let (threads, tuning) = (self.context.plan.options.threads, self.context.plan.tuning);
        let (work, progress) = match threads > 1 && rival.leads() && rival.is_long(tuning) {
            true => self.side_by_side(&mut rival, memory),
            false => rival.advance(&self.context, memory, threads),
        };
        match progress {
            Progress::Paused => self.rival = Some(rival),
            Progress::Abandoned => self.statistics += rival.statistics(),
            Progress::Counted(count) => {
                self.context.plan.tuning.take(Route::States);
                let mut statistics = Statistics { techniques: 0, ..self.statistics() };
                statistics += rival.statistics();
                (self.count, self.statistics) = (count, statistics.by(Technique::States));
                self.jobs.clear();
            }
        }
        Some(work)
    }

    /// The work left follows from the part of the tree that is done, or from what a walker expects.
    fn outlook(&self) -> Outlook {
        let left: f64 = self.jobs.iter().map(Job::remaining).sum();
        let by_rate = self.work as f64 * left / (1.0 - left).max(1e-30);
        let by_walk = self.jobs.iter().find_map(Job::expected).map(|whole| whole * left);
        let remaining = by_walk.map_or(by_rate, |by_walk| by_walk.min(by_rate));
        Outlook { work: self.work, remaining, finds_many: self.found() > UBig::from(20u8) }
    }

    /// A round for the rival, while one thread goes on with the jobs in case they are underrated.
    fn side_by_side(&mut self, rival: &mut Rival, memory: usize) -> (u64, Progress) {
        let (context, is_over) = (self.context.clone(), AtomicBool::new(false));
        let (Plan { options, tuning, .. }, mut result) = (&context.plan, (0, Progress::Paused));
        tuning.take(Route::SideBySide);
        let before = self.work;
        let mut states = || {
            while result.0 < tuning.longest_round
                && matches!(result.1, Progress::Paused)
                && !options.stop.is_due()
            {
                let (work, progress) = rival.advance(&context, memory, options.threads - 1);
                result = (result.0 + work, progress);
            }
            is_over.store(true, Relaxed);
        };
        let mut jobs = || {
            while !is_over.load(Relaxed) && !self.is_done() {
                self.advance_jobs(1);
            }
        };
        threads::for_each(2, vec![&mut states as &mut (dyn FnMut() + Send), &mut jobs], |side| {
            side()
        });
        rival.earn(self.work - before);
        result
    }

    /// Returns the work, and how many jobs from the front may have changed.
    fn round(&mut self, threads: usize) -> (u64, usize) {
        let Context { presolved, plan: Plan { tuning, options, .. }, .. } = &*self.context;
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
        let leader = self.rival.as_ref().filter(|rival| rival.leads());
        leader.map_or_else(|| self.jobs.iter().map(Job::remaining).sum(), |rival| rival.remaining())
    }

    pub fn statistics(&self) -> Statistics {
        let rival = self.rival.iter().map(|rival| rival.statistics());
        self.jobs.iter().map(Job::statistics).chain(rival).chain([self.statistics]).sum()
    }

    pub fn decisions(&self) -> Vec<Atom> {
        let is_second = self.rival.as_ref().is_some_and(|rival| rival.leads());
        self.jobs.front().filter(|_| !is_second).map(Job::decisions).unwrap_or_default()
    }
}
