//! The sizes past which a model is refused.

/// Variables in one model, those that stand for subexpressions included.
pub(crate) const VARIABLES: usize = 5_000_000;
/// Constraints in one model.
pub(crate) const CONSTRAINTS: usize = 5_000_000;
/// Items in one list, those of its inner lists included.
pub(crate) const LIST_LENGTH: usize = 10_000_000;
/// Loop turns and evaluations in one model. Long lists, sums and numbers count for several.
pub(crate) const STEPS: u64 = 100_000_000;
/// Calls of defs in one model.
pub(crate) const CALLS: u64 = 3_000_000;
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
/// Bytes in one file.
pub(crate) const FILE_BYTES: u64 = 256 << 20;

/// Calls `work` with at least a megabyte of stack, which it takes from the heap if need be. Each
/// recursion that can go deeper than [`NESTING`] passes through here.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 4 << 20, work)
}
