//! Solves a puzzle as a person would, one easy deduction at a time, to give hints and grades.
//!
//! Each constraint of the model is a *rule*. A `derivation` finds what follows from the fewest rules,
//! or from their `sums`. A `telling` keeps the deductions that lead to a value, and `words` says them.

mod chain;
mod derivation;
mod grade;
mod hint;
mod path;
mod rules;
mod spread;
mod sums;
mod telling;
mod trials;
mod tutor;
mod words;

pub use grade::{Grade, Level};
pub use hint::{Fact, Hint, Inference, Standing, Step};
pub use path::Hints;
pub use tutor::Tutor;
