//! What each kind of worker has contributed to a run, in all its portfolios.

use std::sync::{Arc, Mutex};

use crate::solver::search::Contribution;
use crate::solver::threads::lock;

#[derive(Clone, Default)]
pub(super) struct Ledger(Arc<Mutex<Vec<Contribution>>>);

impl Ledger {
    pub fn note(&self, name: &'static str, change: impl FnOnce(&mut Contribution)) {
        let mut entries = lock(&self.0);
        let known = entries.iter().position(|entry| entry.name == name);
        let at = known.unwrap_or(entries.len());
        if known.is_none() {
            entries.push(Contribution { name, ..Contribution::default() });
        }
        change(&mut entries[at]);
    }

    /// The one with the most work comes first.
    pub fn entries(&self) -> Vec<Contribution> {
        let mut entries = lock(&self.0).clone();
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.work));
        entries
    }
}
