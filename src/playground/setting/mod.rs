//! A puzzle that someone is setting in its picture.
//!
//! A `draft` is the model with data that may be unfinished. Its parameters show what `tools` there
//! are. `edits` change their values, and `writing` makes the data file of those.

mod draft;
mod edits;
mod exchange;
mod fresh;
mod regions;
mod tools;
mod verdict;
mod view;
mod writing;

pub(super) use exchange::{Form, copy, paste};
pub(super) use fresh::{blank, generate};
pub(super) use verdict::evidence;
pub(super) use view::{puzzle, set};
