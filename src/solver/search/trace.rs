//! What `--trace` and `--tree` are told.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::solver::engine::{Atom, IntSet, Space, Var};

/// The holes of a wider domain are left out of a failure.
const MAX_WIDTH: u64 = 1_024;

#[derive(Clone, Copy)]
pub(crate) enum Traced {
    /// A decision, or the opposite of an earlier one, has been propagated.
    Branch(Atom),
    /// So has the consequence of a learned clause.
    Learned(Atom),
    /// The constraints have been propagated before any decision.
    Start,
}

/// It is empty unless the trace is one for a tree.
#[derive(Default)]
pub(crate) struct DeadEnd {
    /// The domains when propagation gave up.
    pub domains: Vec<IntSet>,
    /// The variables of whatever failed.
    pub culprits: Vec<u32>,
}

pub(crate) struct TraceNode {
    pub event: Traced,
    /// The open choices above it, and all the choices on the way to it.
    pub depth: usize,
    pub decisions: usize,
    /// The value of each variable that is fixed afterwards.
    pub outcome: Result<Vec<Option<i64>>, DeadEnd>,
}

/// Entries that have yet to be shown.
#[derive(Default)]
pub(crate) struct Trace {
    entries: Mutex<Vec<TraceNode>>,
    pub is_for_tree: bool,
    is_closed: AtomicBool,
}

impl Trace {
    pub fn new(is_for_tree: bool) -> Trace {
        Trace { is_for_tree, ..Trace::default() }
    }

    /// Records nothing more.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    #[cold]
    pub(crate) fn record(
        &self,
        event: Traced,
        [depth, decisions]: [usize; 2],
        space: &mut dyn Space,
        has_failed: bool,
    ) {
        if self.is_closed.load(Ordering::Relaxed) {
            return;
        }
        let count = space.degrees().len();
        let bounds = (0..count).map(|var| (Var::new(var), space.bounds(Var::new(var))));
        let domain = |(x, (min, max)): (Var, (i64, i64))| {
            if max.abs_diff(min) < MAX_WIDTH {
                (min..=max).filter(|&value| space.contains(x, value)).collect()
            } else {
                (min..=max).into()
            }
        };
        let outcome = match (has_failed, self.is_for_tree) {
            (false, _) => Ok(bounds.map(|(_, (min, max))| (min == max).then_some(min)).collect()),
            (true, true) => Err(DeadEnd {
                domains: bounds.map(domain).collect(),
                culprits: space.culprits().into(),
            }),
            (true, false) => Err(DeadEnd::default()),
        };
        self.lock().push(TraceNode { event, depth, decisions, outcome });
        // This ends the turn before too many pile up.
        space.spend(count);
    }

    pub fn take(&self) -> Vec<TraceNode> {
        std::mem::take(&mut self.lock())
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Vec<TraceNode>> {
        self.entries.lock().expect("a traced run has one thread")
    }
}
