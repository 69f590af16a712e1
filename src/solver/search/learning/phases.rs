//! The value that the learning search tries first for each variable: its *phase*.
//!
//! As a rule that is the value that it last had (phase saving: Pipatsrisawat and Darwiche, 2007). In the
//! *stable* mode it is the *target phase*: the value that it had when the search got furthest without
//! a conflict. Now and then the search *rephases*, to the targets or to its first values by turns. Both
//! are from CaDiCaL (Biere and Fleury, 2020). Once there is a solution, its values come before all these.

use crate::solver::tuning::{Route, Tuning};

pub(super) struct Phases {
    pub saved: Vec<i64>,
    first: Vec<i64>,
    targets: Vec<i64>,
    /// How long the trail was at the targets.
    reach: usize,
    /// The best solution so far.
    pub guide: Vec<i64>,
    is_stable: bool,
    rephases: u64,
    /// The conflict after which it next rephases.
    next_rephase: u64,
    tuning: &'static Tuning,
}

impl Phases {
    pub fn new(first: Vec<i64>, tuning: &'static Tuning) -> Phases {
        Phases {
            saved: first.clone(),
            first,
            targets: Vec::new(),
            reach: 0,
            guide: Vec::new(),
            is_stable: false,
            rephases: 0,
            next_rephase: tuning.rephase_unit,
            tuning,
        }
    }

    #[inline]
    pub fn of(&self, var: usize) -> i64 {
        match (self.guide.get(var), self.targets.get(var)) {
            (Some(&best), _) => best,
            (None, Some(&target)) if self.is_stable => target,
            _ => self.saved[var],
        }
    }

    /// After a backjump from a conflict below a trail of this length. Returns the work.
    pub fn note_conflict(&mut self, reach: usize) -> usize {
        if !self.is_stable || !self.guide.is_empty() || reach <= self.reach {
            return 0;
        }
        self.tuning.take(Route::TargetPhases);
        self.reach = reach;
        self.targets.clone_from(&self.saved);
        self.targets.len() / 8
    }

    /// The gaps between rephases grow by a unit each time.
    pub fn restart(&mut self, conflicts: u64, is_stable: bool) {
        self.is_stable = is_stable;
        if conflicts < self.next_rephase || !self.guide.is_empty() {
            return;
        }
        self.tuning.take(Route::Rephase);
        self.rephases += 1;
        self.next_rephase = conflicts + self.tuning.rephase_unit * (self.rephases + 1);
        let values = if self.rephases % 2 == 1 { &self.targets } else { &self.first };
        self.saved[..values.len()].copy_from_slice(values);
        self.targets.clear();
        self.reach = 0;
    }
}
