//! How often an optional propagator runs: the less it has pruned lately, the more turns it skips.

/// What one useful run is worth, in idle runs.
const REWARD: u32 = 6;
/// Idle runs that are free, and the most that are remembered.
const GRACE: u32 = 32;
const MAX_DEBT: u32 = 400;

#[derive(Default)]
pub(super) struct Pacing {
    debt: u32,
    skips: u32,
}

impl Pacing {
    #[inline]
    pub fn skips_turn(&mut self) -> bool {
        let skips = self.skips > 0;
        self.skips -= u32::from(skips);
        skips
    }

    #[inline]
    pub fn note(&mut self, pruned: bool) {
        self.debt = match pruned {
            true => self.debt.saturating_sub(REWARD),
            false => (self.debt + 1).min(MAX_DEBT),
        };
        self.skips = self.debt.saturating_sub(GRACE) / 4;
    }
}
