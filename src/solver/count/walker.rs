//! What the sweep and exact cover have in common.

use crate::solver::engine::Assignment;

/// A listing pauses once about this many solutions are waiting.
pub(super) const LISTED: usize = 256;

/// Goes through all the solutions of one kind of model, far faster than search.
pub(crate) trait Walker: Send {
    /// Does about this much more work, and says whether it has come to the end. If it was made to
    /// list, it appends the solutions to `listed`.
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool;

    fn tally(&self) -> Tally;

    /// The work that seems to be left.
    fn remaining(&self) -> f64;

    /// Hands over half of the branches nearest the root.
    fn split(&mut self) -> Option<Box<dyn Walker>>;
}

/// What a walker has done so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub solutions: u128,
    pub nodes: u64,
    pub work: f64,
}
