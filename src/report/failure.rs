//! What can go wrong in the public API.

use std::{fmt, io};

use dashu_int::UBig;

use super::diagnostic::{Diagnostic, Report, Sources};

/// A number of solutions, of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub(crate) UBig);

impl Count {
    /// The count, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why a model could not be loaded, built or solved to the end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in the text of a model, or in its data.
    #[error("{0}")]
    Source(Report),
    /// A model built in code, or the arguments of a constraint, make no sense.
    #[error("{0}")]
    Invalid(String),
    /// The time limit or the stop ended the run before its answer was complete.
    #[error("the run was cut short after {found} solutions")]
    #[non_exhaustive]
    Stopped {
        /// How many solutions had been found.
        found: Count,
    },
    /// A constraint disagrees with itself: its propagator or structure accepts an assignment that
    /// its `holds` rejects, or it uses a variable outside its scope.
    #[error("{0}")]
    Unsound(String),
    /// The output could not be written: the kind of failure, and its description.
    #[error("cannot write the output: {1}")]
    Output(io::ErrorKind, String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Output(error.kind(), error.to_string())
    }
}

impl Error {
    pub(crate) fn report(&self) -> Report {
        match self {
            Error::Source(report) => report.clone(),
            other => Diagnostic::unplaced(other.to_string()).report(&Sources::default()),
        }
    }

    /// A fault in cpsolve itself.
    pub(crate) fn broken(what: impl fmt::Display) -> Error {
        Error::Unsound(format!("internal error: the search found an assignment that breaks {what}"))
    }
}
