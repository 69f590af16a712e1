//! Tells the variables of one model from those of another.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{self, AtomicU32};

/// The model that made a variable, if that is known. It plays no part in comparing variables.
#[derive(Clone, Copy, Eq)]
pub(crate) struct ModelId(u32);

impl ModelId {
    pub const UNKNOWN: ModelId = ModelId(0);

    pub fn new() -> ModelId {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        ModelId(NEXT.fetch_add(1, atomic::Ordering::Relaxed))
    }

    pub fn may_be(self, other: ModelId) -> bool {
        self.0 == 0 || self.0 == other.0
    }
}

impl PartialEq for ModelId {
    fn eq(&self, _: &ModelId) -> bool {
        true
    }
}

impl PartialOrd for ModelId {
    fn partial_cmp(&self, other: &ModelId) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for ModelId {
    fn cmp(&self, _: &ModelId) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for ModelId {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
