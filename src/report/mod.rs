//! What is said when something goes wrong: messages, errors and limits.

pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod limits;
