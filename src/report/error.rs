//! What can go wrong in the public API.

use std::fmt;

use dashu_int::UBig;

use super::diagnostic::Report;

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
    /// The time limit or the interrupt flag ended the run before its answer was complete.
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
}

impl Error {
    /// A fault in cpsolve itself.
    pub(crate) fn broken(what: impl fmt::Display) -> Error {
        Error::Unsound(format!("internal error: the search found an assignment that breaks {what}"))
    }
}
