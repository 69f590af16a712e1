//! Reads one variable: from a state to those that each of its values leads to.

use std::ops::Range;
use std::sync::Arc;

use super::automaton::DEAD;
use super::fields::Field;
use crate::solver::engine::{IntSet, Reader, Var};

/// A domain with more values is narrowed by its readers' ranges before they are tried.
const FEW_VALUES: u128 = 4;

/// A move of a tabulated constraint.
pub(super) struct Lookup {
    pub from: Field,
    pub to: Field,
    /// For each state and value, the bits to set in `to`.
    pub moves: Vec<u32>,
    /// Whether those are the values that the constraint's last variable may not have.
    pub bans: bool,
}

/// A turn of any other constraint.
pub(super) struct Call {
    pub reader: Arc<Reader>,
    pub turn: usize,
    pub view: Var,
    pub words: Range<usize>,
    /// At its first open variable, the residue that its fixed ones left.
    pub start: Option<Box<[u64]>>,
    /// Whether an earlier call of this step is to the same reader.
    pub is_repeat: bool,
    pub is_last: bool,
}

pub(super) struct Step {
    /// The variable's index in the model.
    pub name: usize,
    pub domain: IntSet,
    pub size: u128,
    /// The work of trying one value.
    pub price: u64,
    /// A bit for each of its values that is ruled out.
    pub banned: Field,
    pub lookups: Vec<Lookup>,
    pub calls: Vec<Call>,
}

impl Step {
    pub fn new(name: usize, domain: IntSet) -> Step {
        let (banned, lookups, calls) = Default::default();
        Step { name, size: domain.len(), price: 3, domain, banned, lookups, calls }
    }

    /// The least and greatest values that are worth trying from a state.
    #[inline]
    pub fn range(&self, state: &[u64]) -> (i64, i64) {
        let ranges = self.domain.ranges();
        let (mut low, mut high) = (ranges[0].0, ranges[ranges.len() - 1].1);
        for call in self.calls.iter().take_while(|_| self.size > FEW_VALUES) {
            let (Some(range), false) = (&call.reader.range, call.is_repeat) else { continue };
            let range =
                range(call.turn, call.start.as_deref().unwrap_or(&state[call.words.clone()]));
            let [a, b] = [low, high].map(|end| call.view.apply(end));
            let (least, most) = (a.min(b).max(*range.start()), a.max(b).min(*range.end()));
            if least > most {
                return (i64::MAX, i64::MIN);
            }
            let [a, b] = [least, most].map(|end| call.view.invert(end));
            (low, high) = (a.min(b), a.max(b));
        }
        (low, high)
    }

    /// Calls `each` with every value in a range, and its rank. Returns
    /// how many there are, or `None` if that would be more than `most`.
    #[inline(always)]
    pub fn values(
        &self,
        (low, high): (i64, i64),
        most: u64,
        mut each: impl FnMut(i64, usize),
    ) -> Option<u64> {
        let (mut rank, mut count) = (0usize, 0u64);
        for &(start, end) in self.domain.ranges() {
            let (from, to) = (start.max(low), end.min(high));
            if from <= to {
                count = count.checked_add(to.abs_diff(from)).filter(|&it| it < most)? + 1;
                // A rank matters only in a small domain.
                let first = rank.wrapping_add(from.abs_diff(start) as usize);
                for at in 0..to.abs_diff(from) as usize + 1 {
                    each(from + at as i64, first.wrapping_add(at));
                }
            }
            rank = rank.wrapping_add(end.abs_diff(start) as usize).wrapping_add(1);
        }
        Some(count)
    }

    /// Appends the state that a value leads to, unless a constraint rejects it.
    #[inline(always)]
    pub fn take(&self, state: &[u64], value: i64, rank: usize, out: &mut Vec<u64>) {
        if self.banned.of(state) >> (rank % 64) & 1 == 1 {
            return;
        }
        let start = out.len();
        out.extend_from_slice(state);
        if !self.advance(state, value, rank, &mut out[start..]) {
            out.truncate(start);
        }
    }

    #[inline(always)]
    fn advance(&self, state: &[u64], value: i64, rank: usize, next: &mut [u64]) -> bool {
        next[self.banned.word] &= !self.banned.mask;
        self.lookups.iter().for_each(|lookup| next[lookup.from.word] &= !lookup.from.mask);
        for Lookup { from, to, moves, bans } in &self.lookups {
            let bits = moves[from.of(state) as usize * self.size as usize + rank];
            next[to.word] |= u64::from(bits) << to.shift;
            if bits == DEAD || *bans && next[to.word] & to.mask == to.mask {
                return false;
            }
        }
        for call in &self.calls {
            let residue = &mut next[call.words.clone()];
            call.start.as_ref().inspect(|start| residue.copy_from_slice(start));
            if !(call.reader.read)(call.turn, call.view.apply(value), residue) {
                return false;
            } else if call.is_last {
                residue.fill(0);
            }
        }
        true
    }
}
