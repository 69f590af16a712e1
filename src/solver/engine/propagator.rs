//! Code that prunes domains, and when it runs.

use std::fmt::Debug;
use std::sync::Arc;

use super::domains::{Conflict, Domains};
use super::fence::Fence;
use super::var::Atom;
use super::why::{Why, whole_scope};

/// Code that removes values which a constraint rules out.
pub trait Propagator: Send + 'static {
    /// Prunes `domains`. Once all its variables are fixed it must fail if they break the
    /// constraint. Rather than loop for long, return [`Status::Again`], so that limits are noticed.
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict>;

    /// Gives a reason that was put off with [`Why::later`]. `goal` is the atom that was enforced,
    /// or a weaker bound if that is all that is needed, or [`Atom::FALSE`] for a failure.
    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let _ = (hint, goal);
        whole_scope(why);
    }

    /// When to run it.
    fn priority(&self) -> Priority {
        Priority::Cheap
    }
}

/// What a propagator knows after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its own changes may let it prune more. This is always a safe answer.
    Again,
    /// Running it again straight away would change nothing.
    Fixpoint,
    /// Every assignment of the remaining values satisfies it, so it need not run again.
    Done,
}

/// The changes to a variable that make a propagator run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Wake {
    /// It has one value left.
    Fixed,
    /// Its least value rose.
    Min,
    /// Its greatest value fell.
    Max,
    /// Either bound moved.
    Bounds,
    /// It lost any value.
    Domain,
}

/// The order in which waiting propagators run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// About one look at each variable. These run first.
    Cheap,
    /// These run when no cheap one is waiting.
    Costly,
    /// Extra pruning for a constraint that other propagators already enforce. These run last,
    /// and less often the less they prune.
    Optional,
}

/// A propagator that runs behind its constraint's fence.
pub(super) struct Fenced<P> {
    pub propagator: P,
    /// It is lent to the domains during a run.
    pub fence: Option<Arc<Fence>>,
    /// The same fence, which is not.
    pub keeper: Arc<Fence>,
}

impl<P: Propagator> Propagator for Fenced<P> {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        std::mem::swap(&mut self.fence, &mut domains.fence);
        let result = self.keeper.guard("propagate", || self.propagator.propagate(domains));
        std::mem::swap(&mut self.fence, &mut domains.fence);
        result.unwrap_or(Ok(Status::Done))
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        self.propagator.explain(hint, goal, why);
    }

    fn priority(&self) -> Priority {
        self.propagator.priority()
    }
}
