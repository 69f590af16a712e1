//! Takes the values that some members must have from the variables that differ from all their places.
//!
//! The [overlaps](crate::solver::engine::sieve::Overlap) of a sieve are worked out side by side, each
//! in a *lane* of one word.

use super::words::{Slot, Words};
use crate::solver::engine::sieve::Overlap;

pub(super) struct Exclusions {
    /// The bits in a lane, and a 1 at the start of each.
    width: u32,
    ones: u64,
    batches: Vec<Batch>,
}

/// As many overlaps as a word has lanes.
struct Batch {
    /// Each member, with the lanes of the overlaps for which it is elsewhere.
    members: Vec<(Slot, u64)>,
    outsiders: Vec<Vec<Slot>>,
    /// Its place in the kernel's state, which has the values that each lane has lost already.
    done: usize,
}

impl Exclusions {
    /// For members whose words have at most `width` bits, and the outsiders whose bits mean the same.
    pub fn new(
        overlaps: &[Overlap],
        members: &[Slot],
        width: u32,
        is_aligned: impl Fn(usize) -> bool,
        state: &mut Vec<u64>,
    ) -> Exclusions {
        let lane = |at: usize| u64::MAX >> (64 - width) << (at as u32 * width);
        let outsiders = |overlap: &Overlap| {
            let vars = overlap.outsiders.iter().map(|x| x.index());
            vars.filter(|&var| is_aligned(var)).map(Slot::new).collect()
        };
        let mut batches = Vec::new();
        for batch in overlaps.chunks(64 / width as usize) {
            let member = |(place, &var): (usize, &Slot)| {
                let lanes = (0..batch.len()).filter(|&at| batch[at].elsewhere >> place & 1 == 1);
                (var, lanes.map(lane).sum())
            };
            batches.push(Batch {
                members: members.iter().enumerate().map(member).collect(),
                outsiders: batch.iter().map(outsiders).collect(),
                done: state.len(),
            });
            state.push(!(0..batch.len()).map(lane).sum::<u64>());
        }
        Exclusions { width, ones: (0..64 / width).map(|at| 1 << (at * width)).sum(), batches }
    }

    /// Says whether it has removed anything.
    #[inline(always)]
    pub fn apply(&self, required: u64, words: &mut Words) -> bool {
        let mut has_pruned = false;
        for batch in &self.batches {
            let mut kept = words.state[batch.done];
            for &(var, lanes) in &batch.members {
                kept |= (words.bits[var.index()] * self.ones) & lanes;
            }
            let lost = (required * self.ones) & !kept;
            if lost != 0 {
                words.state[batch.done] |= lost;
                has_pruned |= self.remove(batch, lost, words);
            }
        }
        has_pruned
    }

    fn remove(&self, batch: &Batch, mut lost: u64, words: &mut Words) -> bool {
        let (mut pending, mut removed) = (words.pending, 0);
        while lost != 0 {
            let lane = lost.trailing_zeros() / self.width;
            let values = lost >> (lane * self.width) & u64::MAX >> (64 - self.width);
            lost ^= values << (lane * self.width);
            for &var in &batch.outsiders[lane as usize] {
                removed |= words.bits[var.index()] & values;
                words.keep_with(&mut pending, var, !values);
            }
        }
        words.pending = pending;
        removed != 0
    }
}
