//! The sizes past which a model is refused.

use super::diagnostic::{Diagnostic, Span, error};

/// Variables in one model, those that stand for subexpressions included.
pub(crate) const VARIABLES: usize = 5_000_000;
/// Constraints in one model.
pub(crate) const CONSTRAINTS: usize = 5_000_000;
/// Objectives in one model. Each takes a search of its own.
pub(crate) const OBJECTIVES: usize = 1_000;
/// Items in one list, those of its inner lists included.
pub(crate) const LIST_LENGTH: usize = 10_000_000;
/// Loop turns and evaluations in one model. Long lists, sums and numbers count for several.
pub(crate) const STEPS: usize = 100_000_000;
/// Calls of defs in one model.
pub(crate) const CALLS: usize = 3_000_000;
/// Brackets, blocks, operators and calls inside each other.
pub(crate) const NESTING: usize = 200;
/// Nonlinear operations and logical connectives that build on each other, through any `let`s.
pub(crate) const EXPRESSION_DEPTH: u32 = 2_000;
/// Files that `use` files.
pub(crate) const USE_DEPTH: usize = 32;
/// Bits in one constant.
pub(crate) const NUMBER_BITS: usize = 1 << 20;
/// Values of one variable that `--candidates` finds.
pub(crate) const CANDIDATES: usize = 100_000;
/// Cells in a picture, with the clues round it.
pub(crate) const PICTURE_CELLS: usize = 1_000_000;
/// Cells in a layout that a `make` draws at random.
pub(crate) const LAYOUT_CELLS: usize = 10_000;
/// Values that a clue may have, if puzzles are to be made.
pub(crate) const CLUE_VALUES: usize = 10_000;
/// Bytes in one file.
pub(crate) const FILE_BYTES: u64 = 256 << 20;
/// Syntax errors, and unknown names, that are reported at once.
pub(crate) const ERRORS: usize = 50;
/// Bytes that are parsed in all, in looking for those.
pub(crate) const MENDED_BYTES: usize = 8 << 20;

/// Refuses a count that is past the limit on `what`.
pub(crate) fn check(count: u128, limit: usize, what: &str, span: Span) -> Result<(), Diagnostic> {
    if count > limit as u128 {
        Err(error!(span, "this takes the model past the limit of {limit} {what}"))
    } else {
        Ok(())
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    error!(span, "this is nested more deeply than the nesting limit of {NESTING}")
}

pub(crate) fn too_large(span: Span) -> Diagnostic {
    error!(span, "this number is past the limit of {NUMBER_BITS} bits")
}

pub(crate) fn too_long(span: Span) -> Diagnostic {
    error!(span, "this list is past the limit of {LIST_LENGTH} items")
}

/// Calls `work` with at least a megabyte of stack, which it takes from the heap if need be. Each
/// recursion that can go deeper than [`NESTING`] passes through here.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 4 << 20, work)
}
