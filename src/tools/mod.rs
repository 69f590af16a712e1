//! Tools for puzzle setters and teachers. Each asks the solver many questions about one model.

mod batch;
mod blame;
mod candidates;
mod census;
mod explain;
mod hints;
mod least;
mod merge;
mod reusable;
mod setting;
mod worksheet;

pub use batch::{Batch, BatchEntry};
pub use blame::{Blamed, Caller};
pub use candidates::{Candidates, candidates, candidates_to_draw};
pub use census::Census;
pub use explain::{Explanation, explain};
pub use hints::{Fact, Grade, Hint, Hints, Inference, Level, Standing, Step, Tutor};
pub(crate) use least::LeastRecord;
pub use least::{Least, Reached, Sought};
pub use merge::merge;
#[cfg(feature = "python")]
pub(crate) use reusable::Reusable;
pub use setting::{Clue, Clues, Generator, Puzzle, Review, review};
#[cfg(feature = "playground")]
pub(crate) use setting::{grid_text, json_text};
pub use worksheet::Worksheet;

pub use crate::output::Verdict;
