//! How often an optional propagator runs: the less it has pruned lately, the longer it sleeps.

/// What one useful run is worth, in idle runs.
const REWARD: u32 = 12;
/// Idle runs that are free, and the most that are remembered.
const GRACE: u32 = 16;
const MAX_DEBT: u32 = 100;
/// The longest sleep, in search nodes.
pub(super) const MAX_SLEEP: usize = sleep(MAX_DEBT);

/// A square grows slowly enough to spare a propagator that is useful now and then, and still cuts
/// an idle one to about one run in a thousand nodes.
const fn sleep(debt: u32) -> usize {
    debt.saturating_sub(GRACE).pow(2) as usize / 8
}

#[derive(Default)]
pub(super) struct Pacing {
    debt: u32,
}

impl Pacing {
    /// Notes how a run went, and returns for how many nodes to sleep.
    #[inline]
    pub fn note(&mut self, pruned: bool) -> usize {
        self.debt =
            if pruned { self.debt.saturating_sub(REWARD) } else { (self.debt + 1).min(MAX_DEBT) };
        sleep(self.debt)
    }
}
