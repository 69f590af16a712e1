//! What is said when something goes wrong: messages, errors, limits and stops.

pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod limits;
pub(crate) mod stop;
