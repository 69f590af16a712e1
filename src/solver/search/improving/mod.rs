//! Methods that find better solutions sooner than a complete search, and search no tree to its end.

mod arcs;
mod circuit;
mod knapsack;
mod neighbourhood;
mod proposals;
mod resources;
mod routes;
mod selection;
mod tour;

pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use proposals::Proposals;
