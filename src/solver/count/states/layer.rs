//! The different states after some stage, each with the number of ways to come to it.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Records, one after another: a word with the state's number and length, the state, and its count.
#[derive(Default)]
pub(super) struct Layer {
    records: Vec<u64>,
    /// The words in each count, least first.
    limbs: usize,
    pub len: usize,
    /// Where each record starts. States are compared whole, so a hash decides nothing.
    index: HashTable<u32>,
}

pub(super) struct Record<'a> {
    pub number: u32,
    pub state: &'a [u64],
    pub count: &'a [u64],
    /// Where the next one starts.
    pub end: usize,
}

/// No layer may outgrow its index.
pub(super) const MAX_BYTES: usize = u32::MAX as usize / 2;

#[inline]
pub(super) fn hash(state: &[u64]) -> u64 {
    let mut hasher = FxHasher::default();
    state.iter().for_each(|&word| hasher.write_u64(word ^ word >> 29));
    hasher.finish()
}

#[inline]
fn state_at(records: &[u64], start: usize) -> &[u64] {
    &records[start + 1..][..records[start] as u32 as usize]
}

impl Layer {
    /// An empty layer with room for about as much as another holds, within `bytes`.
    pub fn after(other: &Layer, bytes: usize) -> Layer {
        let records = Vec::with_capacity((2 * other.records.len()).min(bytes / 8));
        let index = HashTable::with_capacity((other.len + other.len / 4).min(bytes / 64));
        Layer { records, limbs: other.limbs, len: 0, index }
    }

    /// Nothing more can be added after this.
    pub fn closed(self) -> Layer {
        Layer { index: HashTable::new(), ..self }
    }

    pub fn words(&self) -> usize {
        self.records.len()
    }

    pub fn bytes(&self) -> usize {
        8 * self.records.len() + self.index.allocation_size()
    }

    #[inline]
    pub fn record(&self, start: usize) -> Option<Record<'_>> {
        let (number, state) =
            ((self.records.get(start)? >> 32) as u32, state_at(&self.records, start));
        let end = start + 1 + state.len() + self.limbs;
        Some(Record { number, state, count: &self.records[end - self.limbs..end], end })
    }

    pub fn records(&self, start: usize) -> impl Iterator<Item = Record<'_>> {
        std::iter::successors(self.record(start), |record| self.record(record.end))
    }

    /// Adds to the count of a state, and returns the state's number.
    #[inline]
    pub fn add(&mut self, hashed: u64, state: &[u64], count: &[u64]) -> u32 {
        while self.limbs < count.len() {
            self.widen();
        }
        let Layer { records, limbs, len, index } = self;
        let is_equal = |&start: &u32| state_at(records, start as usize).iter().eq(state);
        let start =
            match index.entry(hashed, is_equal, |&start| hash(state_at(records, start as usize))) {
                Entry::Occupied(entry) => *entry.get() as usize,
                Entry::Vacant(entry) => {
                    entry.insert(records.len() as u32);
                    records.push((*len as u64) << 32 | state.len() as u64);
                    state.iter().chain(count).for_each(|&word| records.push(word));
                    (count.len()..*limbs).for_each(|_| records.push(0));
                    *len += 1;
                    return *len as u32 - 1;
                }
            };
        let (number, mut carry) = ((records[start] >> 32) as u32, false);
        for (at, limb) in records[start + 1 + state.len()..][..*limbs].iter_mut().enumerate() {
            (*limb, carry) = limb.carrying_add(count.get(at).copied().unwrap_or(0), carry);
        }
        if carry {
            self.widen();
            // Each record before it has grown by a word too.
            self.records[start + number as usize + state.len() + self.limbs] = 1;
        }
        number
    }

    /// Gives each count one more word.
    #[cold]
    fn widen(&mut self) {
        let mut records = Vec::with_capacity(self.records.len() + self.len);
        let mut start = 0;
        for record in self.records(0) {
            records.extend(self.records[start..record.end].iter().chain(&[0]));
            start = record.end;
        }
        self.index
            .iter_mut()
            .for_each(|start| *start += (self.records[*start as usize] >> 32) as u32);
        (self.records, self.limbs) = (records, self.limbs + 1);
    }
}
