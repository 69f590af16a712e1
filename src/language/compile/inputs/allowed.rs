//! What a parameter's cells may be.

use crate::language::compile::value::Kind;
use crate::language::data::Symbols;
use crate::solver::engine::IntSet;

#[derive(Clone)]
pub(crate) struct Allowed {
    /// Numbers, conditions or enum values.
    pub values: IntSet,
    pub kind: Kind,
    pub symbols: Symbols,
}

impl Allowed {
    pub fn has_words(&self) -> bool {
        !matches!(&self.symbols, Symbols::Listed(listed) if listed.is_empty())
    }
}
