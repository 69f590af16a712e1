//! Tells the variables of one model from those of another.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{self, AtomicU32};

/// The model that made a variable, if that is known. It plays no part in comparing variables.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Maker(u32);

impl Maker {
    pub const UNKNOWN: Maker = Maker(0);

    pub fn new() -> Maker {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Maker(NEXT.fetch_add(1, atomic::Ordering::Relaxed))
    }

    pub fn may_be(self, other: Maker) -> bool {
        self.0 == 0 || self.0 == other.0
    }
}

impl PartialEq for Maker {
    fn eq(&self, _: &Maker) -> bool {
        true
    }
}

impl PartialOrd for Maker {
    fn partial_cmp(&self, other: &Maker) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Maker {
    fn cmp(&self, _: &Maker) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Maker {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
