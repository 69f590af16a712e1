//! What a depth-first search needs from whatever holds the domains.

use super::assignment::Assignment;
use super::domains::Conflict;
use super::var::{Atom, Var};

/// How a round of propagation ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Propagation {
    Fixpoint,
    Conflict,
    /// The work allowed ran out. Calling again carries on.
    Paused,
}

pub(crate) trait Space {
    /// For each variable, those that constraints made for themselves included, about how many
    /// constraints it is in.
    fn degrees(&self) -> &[f32];

    /// The least and greatest values of `x`.
    fn bounds(&self, x: Var) -> (i64, i64);

    /// The number of values of `x`, or a little more for a wide domain. It is 1 only if `x` is
    /// fixed.
    fn size(&self, x: Var) -> u64;

    fn contains(&self, x: Var, value: i64) -> bool;

    /// For a plain variable that began with at most 64 values: bit `i` says whether it can be its
    /// `base` plus `i`.
    fn word(&self, var: usize) -> u64;

    fn base(&self, var: usize) -> i64;

    /// The values of the first `count` variables, which must be fixed.
    fn solution(&self, count: usize) -> Assignment {
        Assignment::new((0..count).map(|var| self.bounds(Var::new(var)).0).collect())
    }

    fn level(&self) -> usize;

    /// Opens a level. Propagation must have reached its fixpoint.
    fn push_level(&mut self);

    /// Undoes every level above `level`.
    fn backtrack(&mut self, level: usize);

    /// Makes `atom` true with no reason. In the learning mode that is sound only at the root or
    /// as the first change in a level.
    fn assume(&mut self, atom: Atom) -> Result<(), Conflict>;

    /// Propagates until nothing changes, something fails, or the total work reaches `limit`.
    fn propagate(&mut self, limit: u64) -> Propagation;

    /// The variables of whatever ran into the last conflict.
    fn culprits(&self) -> &[u32];

    /// The variable that was last seen to be fixed, and its value.
    fn last_fixed(&self) -> Atom;

    /// A machine-independent measure of the time spent, a few nanoseconds to the unit.
    fn work(&self) -> u64;

    fn spend(&mut self, work: usize);

    /// Roughly how much memory the current branch holds.
    fn bytes(&self) -> usize;
}
