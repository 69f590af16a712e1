//! What `--trace` is told.

use std::sync::Mutex;

use super::threads::lock;
use crate::engine::{Atom, Space, Var};

#[derive(Clone, Copy)]
pub(crate) enum Traced {
    /// A decision, or the opposite of an earlier one, has been propagated.
    Branch(Atom),
    /// So has the consequence of a learned clause.
    Learned(Atom),
    /// The constraints have been propagated before any decision.
    Start,
}

pub(crate) struct Entry {
    pub event: Traced,
    pub depth: usize,
    /// The value of each variable that is fixed afterwards, or `None` if it failed.
    pub values: Option<Vec<Option<i64>>>,
}

/// Entries that have yet to be shown.
#[derive(Default)]
pub(crate) struct Trace(Mutex<Vec<Entry>>);

impl Trace {
    #[cold]
    pub(super) fn record(
        &self,
        event: Traced,
        depth: usize,
        space: &mut dyn Space,
        has_failed: bool,
    ) {
        let count = space.degrees().len();
        let value = |var| {
            Some(space.bounds(Var::new(var))).filter(|(min, max)| min == max).map(|bounds| bounds.0)
        };
        let values = (!has_failed).then(|| (0..count).map(value).collect());
        lock(&self.0).push(Entry { event, depth, values });
        // This ends the turn before too many pile up.
        space.spend(count);
    }

    pub fn take(&self) -> Vec<Entry> {
        std::mem::take(&mut lock(&self.0))
    }
}
