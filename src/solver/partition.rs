//! Disjoint sets of indices that can be joined: union-find.

pub(crate) struct Partition(Vec<u32>);

impl Partition {
    /// Each index below `count` starts in a set of its own.
    pub fn new(count: usize) -> Partition {
        Partition((0..count as u32).collect())
    }

    /// The least member of the set.
    pub fn leader(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    pub fn are_joined(&mut self, a: usize, b: usize) -> bool {
        self.leader(a) == self.leader(b)
    }
}
