//! Keeps the bounds of a wide variable out of the gaps of a set.

use super::domains::{Conflict, Domains};
use super::int_set::IntSet;
use super::propagator::{Propagator, Status};
use super::var::Var;

pub(super) struct Within {
    pub x: Var,
    pub set: IntSet,
}

impl Propagator for Within {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (x, ranges) = (self.x, self.set.ranges());
        let first = ranges.partition_point(|range| range.1 < domains.min(x));
        if first > 0 && first < ranges.len() {
            let past_previous = x.at_least(ranges[first - 1].1 + 1);
            domains.set_min(x, ranges[first].0, |why| why.add(past_previous))?;
        }
        let end = ranges.partition_point(|range| range.0 <= domains.max(x));
        if end > 0 && end < ranges.len() {
            let before_next = x.at_most(ranges[end].0 - 1);
            domains.set_max(x, ranges[end - 1].1, |why| why.add(before_next))?;
        }
        Ok(Status::Again)
    }
}
