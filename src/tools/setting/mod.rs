//! Makes puzzles, and checks a setter's clues.
//!
//! A `judge` says whether some clues leave one solution, and finds a full set that does. `generate`
//! and `review` then take clues away for as long as that stays so. Cages, regions and lines come
//! from a `maker`.

mod climbing;
mod generate;
mod judge;
mod maker;
mod planted;
mod puzzle;
mod review;
mod spare_rules;
mod turned;

pub use generate::Generator;
pub use puzzle::Puzzle;
#[cfg(feature = "playground")]
pub(crate) use puzzle::{grid_text, json_text};
pub use review::{Clue, Clues, Review, review};
