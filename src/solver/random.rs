//! Random numbers that are the same on every machine, so that a search in a browser is too.

use std::ops::{Deref, DerefMut, RangeBounds};

/// `fastrand`'s generator, in which a `usize` takes 64 bits of it whatever the size of a word.
#[derive(Clone, Debug)]
pub(crate) struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Rng {
        Rng(fastrand::Rng::with_seed(seed))
    }

    #[inline]
    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let ends = [range.start_bound(), range.end_bound()].map(|end| end.map(|&it| it as u64));
        self.0.u64((ends[0], ends[1])) as usize
    }

    #[inline]
    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
    ) -> Option<I::Item> {
        let mut items = items.into_iter();
        let at = (items.len() > 0).then(|| self.usize(..items.len()))?;
        items.nth(at)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.usize(..=at)));
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}
