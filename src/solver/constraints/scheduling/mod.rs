//! Tasks in time and rectangles in the plane. In each constraint, lengths and uses are at least 0,
//! and whatever has length 0 occupies nothing.

mod cumulative;
mod detectable;
mod interval;
mod no_overlap;
mod no_overlap_2d;
mod precedence;

pub use cumulative::Cumulative;
pub use no_overlap::NoOverlap;
pub(crate) use no_overlap::OneAtATime;
pub use no_overlap_2d::NoOverlap2d;
