//! Constraints on the nodes and edges of a graph. Nodes are numbered from 0.

mod adjacency;
mod connected;
mod forest;
mod groups;
mod single_loop;

pub use adjacency::sides;
pub use connected::Connected;
pub use forest::Forest;
pub use groups::Groups;
pub use single_loop::Loop;
