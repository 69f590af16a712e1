//! Names, hashed once, so that finding what one stands for compares numbers and not text.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

/// Marks the key of a name that does not fit in it.
const LONG: u64 = 1 << 63;

#[derive(Clone, Eq)]
pub(crate) struct Identifier {
    /// The length and the bytes of a short name, or a hash of a long one.
    key: u64,
    text: Rc<str>,
}

impl From<&str> for Identifier {
    fn from(text: &str) -> Identifier {
        let key = match text.len() {
            0..8 => text.bytes().fold(text.len() as u64, |key, byte| key << 8 | u64::from(byte)),
            _ => FxBuildHasher.hash_one(text) | LONG,
        };
        Identifier { key, text: text.into() }
    }
}

impl PartialEq for Identifier {
    #[inline]
    fn eq(&self, other: &Identifier) -> bool {
        self.key == other.key && (self.key < LONG || self.text == other.text)
    }
}

impl Hash for Identifier {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key);
    }
}

impl Deref for Identifier {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
