//! How a run ended, and the ways of saying so.

use std::time::{Duration, Instant};

use super::flags::Solving;
use super::terminal;
use crate::report::error::Count;
use crate::solver::search::{Shard, Statistics};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reason {
    /// The search is over.
    Exhausted,
    /// It has as many solutions as were asked for.
    Enough,
    /// The time limit or a signal.
    #[default]
    CutShort,
}

#[derive(Default)]
pub(super) struct Ending {
    pub reason: Reason,
    pub found: Count,
    /// The best value of the objective, and whether it is proved optimal.
    pub objective: Option<i64>,
    pub is_optimal: bool,
    pub statistics: Statistics,
    pub elapsed: Duration,
    /// The order of the symmetry group, and whether that is more than a lower bound.
    pub symmetries: Option<(dashu_int::UBig, bool)>,
    /// With its fingerprint.
    pub shard: Option<(Shard, String)>,
}

impl Ending {
    /// Of a run that was cut short before it found anything.
    pub fn before_search(flags: &Solving, start: Instant) -> Ending {
        let shard = flags.shard.map(|shard| (shard, String::new()));
        Ending { elapsed: start.elapsed(), shard, ..Ending::default() }
    }

    pub fn exit_status(&self, flags: &Solving) -> u8 {
        match self.reason {
            Reason::CutShort => terminal::status_of_stop(),
            Reason::Enough if flags.unique => 4,
            // A job scheduler would take any other status for a failure, and run the shard again.
            _ if self.shard.is_some() => 0,
            _ => u8::from(self.found == 0),
        }
    }

    /// What follows the solutions in text.
    pub fn lines(&self, flags: &Solving) -> Vec<String> {
        let cause = terminal::cause_of_stop();
        if let (Some(best), false) = (self.objective, self.is_optimal) {
            return vec![format!("best objective so far: {best} ({cause}; not proved best)")];
        }
        let optimum = self
            .objective
            .filter(|_| !flags.count)
            .map(|best| format!("optimal objective: {best}"));
        let verdict = match self.reason {
            Reason::CutShort if flags.count => Some(format!("at least {}", self.found)),
            _ if flags.count => Some(self.found.to_string()),
            Reason::CutShort if self.found == 0 => {
                Some(format!("unknown: {cause} before any solution was found"))
            }
            Reason::CutShort => {
                Some(format!("{cause} after {} found; there may be more", self.found))
            }
            Reason::Exhausted if self.found == 0 && self.shard.is_some() => {
                Some("no solution in this shard".into())
            }
            Reason::Exhausted if self.found == 0 => Some("no solution".into()),
            Reason::Exhausted if flags.unique => Some("the solution is unique".into()),
            _ => None,
        };
        optimum.into_iter().chain(verdict).collect()
    }

    pub fn json(&self) -> String {
        let status = match self.reason {
            _ if self.is_optimal => "optimal",
            _ if self.found != 0 || self.objective.is_some() => "satisfiable",
            Reason::Exhausted => "unsatisfiable",
            _ => "unknown",
        };
        let Statistics { nodes, failures, .. } = self.statistics;
        let shard = self.shard.as_ref().map_or(String::new(), |(Shard { number, total }, fingerprint)| {
            let version = env!("CARGO_PKG_VERSION");
            format!(r#""shard": {{"number": {number}, "total": {total}, "version": "{version}", "fingerprint": "{fingerprint}"}}, "#)
        });
        format!(
            r#"{{"status": "{status}", {}"solutions": {}, "complete": {}, {shard}"stats": {{"nodes": {nodes}, "failures": {failures}, "seconds": {:.6}}}}}"#,
            self.objective.map(|best| format!(r#""objective": {best}, "#)).unwrap_or_default(),
            self.found,
            self.reason == Reason::Exhausted,
            self.elapsed.as_secs_f64(),
        )
    }

    pub fn statistics_text(&self) -> String {
        let Statistics { nodes, failures, learned, restarts, moves } = self.statistics;
        let mut text = format!("solutions: {}\nnodes: {nodes}\nfailures: {failures}\n", self.found);
        for (name, count) in
            [("clauses learned", learned), ("restarts", restarts), ("local search moves", moves)]
        {
            if count > 0 {
                text += &format!("{name}: {count}\n");
            }
        }
        if let Some((order, is_whole)) = &self.symmetries {
            text += &format!(
                "symmetry group order: {}{order}\n",
                if *is_whole { "" } else { "at least " }
            );
        }
        text + &format!("seconds: {:.3}", self.elapsed.as_secs_f64())
    }
}
