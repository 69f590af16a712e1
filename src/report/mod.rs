//! What is said when something goes wrong: messages, errors, limits and stops.

mod diagnostic;
mod failure;
pub(crate) mod limits;
mod stop;

pub use diagnostic::Report;
pub(crate) use diagnostic::{Diagnostic, Sources, Span, did_you_mean, error, plural};
pub use failure::{Count, Error};
pub use stop::Stop;
