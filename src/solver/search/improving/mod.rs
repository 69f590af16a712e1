//! Methods that find better solutions sooner than a complete search, and prove nothing.

mod neighbourhood;
mod proposals;
mod selection;
mod tour;

pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use proposals::Proposals;
