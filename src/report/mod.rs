//! What is said when something goes wrong: messages, errors, limits and stops.

pub(crate) mod advice;
mod decimal;
mod diagnostic;
mod failure;
pub(crate) mod limits;
mod stop;

pub(crate) use decimal::{Unit, decimal_text};
pub use diagnostic::Report;
pub(crate) use diagnostic::{Diagnostic, Source, Sources, Span, did_you_mean, error, plural};
pub use failure::{Count, Error};
pub use stop::Stop;
