//! Works out the successors of a batch of states. Batches can be expanded side by side.

use super::layer::{Layer, hash};
use super::step::Step;

/// The most values to try from one state, and the most words that a state may have. Past these,
/// one state could outlast a turn, or outgrow the memory.
const MAX_VALUES: u64 = 1 << 20;
const MAX_WORDS: usize = 1 << 18;
/// The same for a whole batch, which its helpers may swell: about a tenth of a second.
const MAX_WORK: u64 = 40_000_000;

#[derive(Default)]
pub(super) struct Expansion {
    /// For each move: its hash, its value, where its parent starts and its own length, its state.
    moves: Vec<u64>,
    scratch: Vec<u64>,
    pub work: u64,
    /// Whether it gave up, or met a state of several members.
    pub is_too_wide: bool,
    pub has_sets: bool,
}

pub(super) struct Move<'a> {
    pub parent: usize,
    pub value: i64,
    pub hash: u64,
    pub state: &'a [u64],
}

impl Expansion {
    /// Expands the records from `start` up to `end`, whose members have this many `words`.
    pub fn run(
        &mut self,
        layer: &Layer,
        (start, end): (usize, usize),
        (choice, helpers): (Option<&Step>, &[Step]),
        words: usize,
    ) {
        self.moves.clear();
        self.work = 0;
        let mut parent = start;
        while let Some(record) = layer.record(parent).filter(|_| parent < end && !self.is_too_wide)
        {
            // The compiler makes much faster code for the usual lengths, once it knows them.
            match (choice, record.state) {
                (Some(step), &[a]) => self.choose(step, &[a], parent, helpers, 1),
                (Some(step), &[a, b]) if words == 2 => {
                    self.choose(step, &[a, b], parent, helpers, 2)
                }
                (Some(step), state) => self.choose(step, state, parent, helpers, words),
                (None, state) => {
                    self.moves.extend([0; 3].iter().chain(state));
                    self.finish(self.moves.len() - state.len(), parent, 0, helpers, words);
                }
            }
            parent = record.end;
        }
    }

    /// Makes the moves from one state.
    #[inline(always)]
    fn choose(
        &mut self,
        step: &Step,
        state: &[u64],
        parent: usize,
        helpers: &[Step],
        words: usize,
    ) {
        let ranges = state.chunks_exact(words).map(|member| step.range(member));
        let range = ranges.fold((i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let tried = step.values(
            range,
            MAX_VALUES / state.len() as u64 + 1,
            #[inline(always)]
            |value, rank| {
                self.moves.extend_from_slice(&[0; 3]);
                let first = self.moves.len();
                for member in state.chunks_exact(words) {
                    step.take(member, value, rank, &mut self.moves);
                }
                self.finish(first, parent, value, helpers, words);
            },
        );
        self.is_too_wide |= tried.is_none();
        self.work +=
            4 + tried.unwrap_or(0) * (step.price + words as u64) * (state.len() / words) as u64;
    }

    /// Takes the members from `first` on through the helpers, and makes a move of any that are
    /// left.
    #[inline(always)]
    fn finish(&mut self, first: usize, parent: usize, value: i64, helpers: &[Step], words: usize) {
        self.sort(first, words);
        for step in helpers {
            if self.moves.len() == first || self.is_too_wide {
                break;
            }
            self.hide(first, step, words);
        }
        let state = &self.moves[first..];
        if state.is_empty() {
            return self.moves.truncate(first - 3);
        }
        let header = [hash(state), value as u64, (parent as u64) << 32 | state.len() as u64];
        self.moves[first - 3..first].copy_from_slice(&header);
    }

    /// Replaces the members by all that any value of a helper leads to.
    fn hide(&mut self, first: usize, step: &Step, words: usize) {
        self.scratch.clear();
        self.scratch.extend(self.moves.drain(first..));
        for member in self.scratch.chunks_exact(words) {
            let take = |value, rank| step.take(member, value, rank, &mut self.moves);
            let tried = step.values(step.range(member), MAX_VALUES / words as u64, take);
            self.work += tried.unwrap_or(0) * (step.price + words as u64);
            if tried.is_none() || self.moves.len() - first > MAX_WORDS || self.work > MAX_WORK {
                self.is_too_wide = true;
                return;
            }
        }
        self.sort(first, words);
    }

    /// Puts the members in order, with none twice, so that equal sets look alike.
    #[inline(always)]
    fn sort(&mut self, first: usize, words: usize) {
        if self.moves.len() > first + words {
            self.sort_several(first, words);
        }
    }

    fn sort_several(&mut self, first: usize, words: usize) {
        self.scratch.clear();
        self.scratch.extend(self.moves.drain(first..));
        let mut members = Vec::from_iter(self.scratch.chunks_exact(words));
        members.sort_unstable();
        self.work += 20 + 10 * members.len() as u64;
        members.dedup();
        self.has_sets |= members.len() > 1;
        self.moves.extend(members.into_iter().flatten());
    }

    pub fn moves(&self) -> impl Iterator<Item = Move<'_>> {
        let mut rest = &self.moves[..];
        std::iter::from_fn(move || {
            let (&[hash, value, both], after) = rest.split_first_chunk()?;
            let state;
            (state, rest) = after.split_at(both as u32 as usize);
            Some(Move { parent: (both >> 32) as usize, value: value as i64, hash, state })
        })
    }
}
