//! Names, hashed once, so that finding what one stands for compares numbers and not text.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Identifier {
    hash: u64,
    text: Rc<str>,
}

impl From<&str> for Identifier {
    fn from(text: &str) -> Identifier {
        Identifier { hash: FxBuildHasher.hash_one(text), text: text.into() }
    }
}

impl Hash for Identifier {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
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
