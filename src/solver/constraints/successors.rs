//! The reader of `circuit` and `subcircuit`: the chains so far, by their ends on the frontier.

use super::frontier::{self, CLOSED, Walk};
use super::lists::position;
use crate::solver::engine::{Reader, Reading, Tie};

/// For each node, the nodes that may follow it, in order, and then itself. `None` if there are too
/// many for a frontier.
fn arcs(first: i64, reading: &Reading) -> Option<Vec<Vec<usize>>> {
    let count = reading.order().len();
    let from = |node: usize| {
        let values = Vec::from_iter(reading.domain(node).iter().take(256));
        let nodes = values.iter().filter_map(|&value| position(value, first, count));
        (values.len() < 256).then(|| nodes.chain([node]).collect())
    };
    (0..count).map(from).collect()
}

/// If `may_skip`, a node that is its own successor is left out of the cycle.
pub(super) fn reader(first: i64, may_skip: bool, reading: &Reading) -> Option<Reader> {
    let arcs = arcs(first, reading)?;
    let (walk, count) = (Walk::new(reading, &arcs), arcs.len());
    let (mut ranks, targets) = (vec![0; count], arcs.clone());
    walk.places.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
    walk.reader(reading, &arcs, move |visit, value, bytes| {
        let (node, to) = (visit.place, position(value, first, count));
        let Some(at) = targets[node].iter().position(|&it| Some(it) == to) else { return false };
        let (to, [own, other]) =
            (targets[node][at], [visit.slots[visit.slots.len() - 1], visit.slots[at]]);
        let fits = if to == node && (may_skip || count == 1) {
            frontier::bar(bytes, own)
        } else {
            (ranks[to] < ranks[node] || bytes[usize::from(other)] == 0)
                && frontier::extend_paths(bytes, [own, other])
        };
        fits && frontier::leave_paths(bytes, &visit.leaving)
            && (may_skip || bytes[CLOSED] == 0 || visit.is_last)
    })
}

/// Each node ties itself to those that may come before it.
pub(super) fn ties(first: i64, reading: &Reading) -> Vec<Tie> {
    let count = reading.order().len();
    let Some(arcs) = arcs(first, reading) else { return vec![Tie::new(0..count, f64::INFINITY)] };
    let mut sources = vec![Vec::new(); count];
    arcs.iter()
        .enumerate()
        .for_each(|(from, arcs)| arcs.iter().for_each(|&to| sources[to].push(from)));
    sources.into_iter().map(|places| Tie::new(places, 2.0)).collect()
}
