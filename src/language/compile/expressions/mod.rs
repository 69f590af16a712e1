//! Works out expressions: to constants, or to nodes of the graph.

pub(super) mod arithmetic;
pub(super) mod blanks;
pub(super) mod calls;
pub(super) mod coerce;
pub(super) mod comparison;
pub(super) mod expression;
pub(super) mod indexing;
pub(super) mod keys;
pub(super) mod logic;
pub(super) mod membership;
pub(super) mod memo;
pub(super) mod modular;
pub(super) mod optional;
pub(super) mod standard;
