//! Which propagators are waiting to run.
//!
//! Propagators are numbered so that each word of 64 has one priority. A change to a variable then
//! wakes all its propagators in a word with a single OR.

use std::collections::VecDeque;

use super::propagator::{Priority, Wake};
use super::store::Store;
use super::var::Var;

const RING: usize = (super::pacing::MAX_SLEEP + 1).next_power_of_two();

/// Bits that describe a change to a domain. Every change has `ANY`.
pub(super) mod change {
    pub const ANY: usize = 1;
    pub const MIN: usize = 2;
    pub const MAX: usize = 4;
    pub const FIXED: usize = 8;
}

/// The propagators in one word that watch one variable, for each bit of [`change`].
#[derive(Clone, Copy)]
struct Subscription {
    word: u32,
    masks: [u64; 4],
}

/// A propagator that is to watch a variable, for one bit of [`change`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    var: u32,
    id: u32,
    mask: u8,
}

struct Word {
    waiting: u64,
    /// The propagators that are not asleep.
    awake: u64,
    priority: usize,
    /// Whether the word is in its bucket's queue.
    queued: bool,
    /// The cell with a bit for each propagator that is not done.
    alive: usize,
}

#[derive(Default)]
struct Bucket {
    queue: VecDeque<u32>,
    /// The bits of the front word that have had their turn in this round.
    passed: u64,
    /// The next unused number in this bucket's newest word.
    free: Option<usize>,
}

#[derive(Default)]
pub(super) struct Queue {
    words: Vec<Word>,
    buckets: [Bucket; 3],
    /// `watches[starts[var]..starts[var + 1]]` belong to `var`.
    watches: Vec<Subscription>,
    starts: Vec<u32>,
    /// The sleepers to wake at each of the coming nodes, as a ring, and the current place in it.
    /// Most small engines never put one to sleep, so the ring is empty until then.
    alarms: Vec<Vec<u32>>,
    clock: usize,
    /// These wait for `finish`.
    requests: Vec<Request>,
}

impl Queue {
    /// Numbers a new propagator, which starts out waiting.
    pub fn add(&mut self, priority: Priority, store: &mut Store) -> usize {
        let priority = priority as usize;
        let id = self.buckets[priority].free.unwrap_or_else(|| {
            store.cells.push(!0);
            self.words.push(Word {
                waiting: 0,
                awake: !0,
                priority,
                queued: false,
                alive: store.cells.len() - 1,
            });
            (self.words.len() - 1) * 64
        });
        self.buckets[priority].free = Some(id + 1).filter(|next| next % 64 != 0);
        self.wake_word(id / 64, 1 << (id % 64));
        id
    }

    pub fn watch(&mut self, id: usize, x: Var, wake: Wake) {
        let flip = u8::from(x.is_flipped());
        let masks: &[u8] = match wake {
            Wake::Domain => &[0],
            Wake::Min => &[1 + flip],
            Wake::Max => &[2 - flip],
            Wake::Bounds => &[1, 2],
            Wake::Fixed => &[3],
        };
        self.requests.extend(masks.iter().map(|&mask| Request {
            var: x.index() as u32,
            id: id as u32,
            mask,
        }));
    }

    pub fn finish(&mut self, var_count: usize) {
        let mut requests = std::mem::take(&mut self.requests);
        requests.sort_unstable();
        let old = std::mem::take(&mut self.watches);
        let old_starts = std::mem::replace(&mut self.starts, vec![0]);
        let mut groups =
            requests.chunk_by(|a, b| a.var == b.var && a.id / 64 == b.id / 64).peekable();
        for var in 0..var_count {
            if let Some(&[start, end]) = old_starts.get(var..var + 2) {
                self.watches.extend(&old[start as usize..end as usize]);
            }
            while let Some(group) = groups.next_if(|group| group[0].var as usize == var) {
                let mut watch = Subscription { word: group[0].id / 64, masks: [0; 4] };
                for &Request { id, mask, .. } in group {
                    watch.masks[mask as usize] |= 1 << (id % 64);
                }
                self.watches.push(watch);
            }
            self.starts.push(self.watches.len() as u32);
        }
    }

    /// Wakes the propagators that watch `var` for any of `changes`.
    #[inline]
    pub fn wake(&mut self, var: usize, changes: usize, cells: &[u64]) {
        let select = |bit: usize| (((changes / bit) & 1) as u64).wrapping_neg();
        for index in self.starts[var]..self.starts[var + 1] {
            let Subscription { word, masks } = self.watches[index as usize];
            let woken = masks[0]
                | masks[1] & select(change::MIN)
                | masks[2] & select(change::MAX)
                | masks[3] & select(change::FIXED);
            let Word { awake, alive, .. } = self.words[word as usize];
            self.wake_word(word as usize, woken & awake & cells[alive]);
        }
    }

    #[inline]
    fn wake_word(&mut self, index: usize, woken: u64) {
        let word = &mut self.words[index];
        word.waiting |= woken;
        if !word.queued & (woken != 0) {
            word.queued = true;
            self.buckets[word.priority].queue.push_back(index as u32);
        }
    }

    #[inline]
    pub fn cancel(&mut self, id: usize) {
        self.words[id / 64].waiting &= !(1 << (id % 64));
    }

    /// Stops waking a propagator for some nodes.
    pub fn sleep(&mut self, id: usize, nodes: usize) {
        self.words[id / 64].awake &= !(1 << (id % 64));
        self.alarms.resize(RING, Vec::new());
        self.alarms[(self.clock + nodes) % RING].push(id as u32);
    }

    /// Counts a node.
    #[inline]
    pub fn tick(&mut self) {
        self.clock = (self.clock + 1) % RING;
        while let Some(id) = self.alarms.get_mut(self.clock).and_then(Vec::pop) {
            self.words[id as usize / 64].awake |= 1 << (id % 64);
        }
    }

    /// Stops waking a propagator until the search backtracks.
    #[inline]
    pub fn retire(&mut self, id: usize, store: &mut Store) {
        let cell = self.words[id / 64].alive;
        store.set_cell(cell, store.cells[cell] & !(1 << (id % 64)));
    }

    /// The next propagator to run: by priority, and in rotation within a priority.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        for bucket in &mut self.buckets {
            while let Some(&index) = bucket.queue.front() {
                let word = &mut self.words[index as usize];
                let ahead = word.waiting & !bucket.passed;
                if ahead != 0 {
                    bucket.passed = ahead ^ (ahead - 1);
                    word.waiting ^= ahead & bucket.passed;
                    return Some(index as usize * 64 + ahead.trailing_zeros() as usize);
                }
                bucket.passed = 0;
                bucket.queue.pop_front();
                word.queued = word.waiting != 0;
                if word.queued {
                    bucket.queue.push_back(index);
                }
            }
        }
        None
    }

    #[inline]
    pub fn clear(&mut self) {
        for bucket in &mut self.buckets {
            bucket.passed = 0;
            while let Some(index) = bucket.queue.pop_front() {
                let word = &mut self.words[index as usize];
                word.waiting = 0;
                word.queued = false;
            }
        }
    }
}
