//! What the readers of graphs share: the frontier of Knuth's SIMPATH.
//!
//! A node has a *slot*, a byte of the residue, from the first place that touches it to the last.
//! Byte 0 is not a slot, but says that the region or the loop is [`CLOSED`]. A fixed place is put
//! off until an open one near it is read, so that clues do not widen the frontier.

use std::ops::Range;

use crate::solver::engine::{Reader, Reading};

pub(super) const CLOSED: usize = 0;
/// In the slot of a node that is inside a path. The end of a path holds the slot of the other end.
const INSIDE: u8 = u8::MAX;

/// The places in the order that they are taken, and the part of that order for each turn.
pub(super) struct Walk {
    pub places: Vec<usize>,
    turns: Vec<Range<usize>>,
}

/// One place, as it is taken.
pub(super) struct Visit {
    pub place: usize,
    /// The slot of each node that it touches, and those that no later place does.
    pub slots: Vec<u8>,
    pub leaving: Vec<u8>,
    pub is_last: bool,
}

impl Walk {
    /// Two places are near if they share one of their `nodes`.
    pub fn new(reading: &Reading, nodes: &[Vec<usize>]) -> Walk {
        let count = nodes.iter().flatten().max().map_or(0, |last| last + 1);
        let (mut waiting, mut is_taken) = (vec![Vec::new(); count], vec![false; nodes.len()]);
        for place in (0..nodes.len()).filter(|&place| reading.value(place).is_some()) {
            nodes[place].iter().for_each(|&node| waiting[node].push(place));
        }
        let (mut places, mut turns) = (Vec::new(), Vec::new());
        for &place in reading.order() {
            let start = places.len();
            places.extend(reading.value(place).is_none().then_some(place));
            let mut next = start;
            while let Some(&place) = places.get(next) {
                (is_taken[place], next) = (true, next + 1);
                for other in
                    nodes[place].iter().flat_map(|&node| std::mem::take(&mut waiting[node]))
                {
                    places
                        .extend((!std::mem::replace(&mut is_taken[other], true)).then_some(other));
                }
            }
            turns.push(start..places.len());
        }
        // Those that are near no open place come last.
        places.extend((0..nodes.len()).filter(|&place| !is_taken[place]));
        turns.last_mut().into_iter().for_each(|last| last.end = places.len());
        Walk { places, turns }
    }

    /// A reader that calls `visit(visit, value, bytes)` for each place. `None` if the frontier has
    /// more nodes than a byte can name.
    pub fn reader(
        self,
        reading: &Reading,
        nodes: &[Vec<usize>],
        visit: impl Fn(&Visit, i64, &mut [u8]) -> bool + Send + Sync + 'static,
    ) -> Option<Reader> {
        let count = nodes.iter().flatten().max().map_or(0, |last| last + 1);
        let (mut last, mut slots) = (vec![0; count], vec![0u8; count]);
        self.places
            .iter()
            .for_each(|&place| nodes[place].iter().for_each(|&node| last[node] = place));
        let (mut free, mut bytes, mut visits) = (Vec::from_iter((1..INSIDE).rev()), 1, Vec::new());
        for (at, &place) in self.places.iter().enumerate() {
            for &node in &nodes[place] {
                if slots[node] == 0 {
                    slots[node] = free.pop()?;
                    bytes = bytes.max(usize::from(slots[node]) + 1);
                }
            }
            let touched = nodes[place].iter().map(|&node| slots[node]).collect();
            let leaving = nodes[place].iter().filter(|&&node| last[node] == place);
            let mut leaving = Vec::from_iter(leaving.map(|&node| std::mem::take(&mut slots[node])));
            leaving.retain(|&slot| slot != 0);
            free.extend(&leaving);
            let is_last = at + 1 == self.places.len();
            visits.push((Visit { place, slots: touched, leaving, is_last }, reading.value(place)));
        }
        Some(Reader::new(bytes.div_ceil(8), move |turn, value, residue| {
            let (bytes, visits) =
                (bytemuck::cast_slice_mut(residue), &visits[self.turns[turn].clone()]);
            visits.iter().all(|(it, fixed)| visit(it, fixed.unwrap_or(value), bytes))
        }))
    }
}

/// Adds an edge to some paths, unless they would branch, or close while another is left over.
#[inline]
pub(super) fn extend_paths(bytes: &mut [u8], ends: [u8; 2]) -> bool {
    let [a, b] = ends.map(|end| Some(bytes[usize::from(end)]).filter(|&it| it != 0).unwrap_or(end));
    if bytes[CLOSED] != 0 || a == INSIDE || b == INSIDE || ends[0] == ends[1] && a != ends[0] {
        return false;
    }
    ends.iter().for_each(|&end| bytes[usize::from(end)] = INSIDE);
    if a != ends[1] {
        (bytes[usize::from(a)], bytes[usize::from(b)]) = (b, a);
        return true;
    }
    let is_alone = bytes.iter().all(|&byte| !is_end(byte));
    bytes.fill(0);
    bytes[CLOSED] = 1;
    is_alone
}

#[inline]
pub(super) fn is_end(byte: u8) -> bool {
    byte != 0 && byte != INSIDE
}

/// Takes nodes off the frontier, unless a path ends at one.
#[inline]
pub(super) fn leave_paths(bytes: &mut [u8], slots: &[u8]) -> bool {
    slots.iter().all(|&slot| !is_end(std::mem::take(&mut bytes[usize::from(slot)])))
}

/// Marks a node that no path has come to, so that none can.
#[inline]
pub(super) fn bar(bytes: &mut [u8], slot: u8) -> bool {
    bytes[CLOSED] != 0 || std::mem::replace(&mut bytes[usize::from(slot)], INSIDE) == 0
}

/// Joins two groups. Each slot of a group holds the least of its slots.
#[inline]
pub(super) fn join_groups(bytes: &mut [u8], a: u8, b: u8) {
    let (kept, gone) = (a.min(b), a.max(b));
    bytes[1..].iter_mut().for_each(|byte| *byte = if *byte == gone { kept } else { *byte });
}

/// Takes a node off the frontier, and says whether its whole group has then gone.
#[inline]
pub(super) fn leave_group(bytes: &mut [u8], slot: u8) -> bool {
    if std::mem::take(&mut bytes[usize::from(slot)]) != slot {
        return false;
    }
    let Some(heir) = (usize::from(slot)..bytes.len()).find(|&at| bytes[at] == slot) else {
        return true;
    };
    bytes[heir..]
        .iter_mut()
        .for_each(|byte| *byte = if *byte == slot { heir as u8 } else { *byte });
    false
}
