//! Pruning as a pure function on small domains, and what follows from it for other variables.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bits::Ones;
use super::knowledge::Knowledge;
use super::var::Var;

type Sift = dyn Fn(&mut [u64]) -> Option<u64> + Send + Sync;

/// Prunes up to 64 variables whose values all lie within 64 of each other: see
/// [`Constraint::sieve`](super::Constraint::sieve).
pub struct Sieve {
    pub(super) xs: Vec<Var>,
    pub(super) origin: i64,
    pub(super) sift: Box<Sift>,
    /// About the work of one call.
    pub(super) work: usize,
    pub(super) is_optional: bool,
    pub(super) overlaps: Vec<Overlap>,
}

/// Variables outside a sieve that differ from the same ones of its members. They lose a value that
/// must be taken, and that only those members can take.
pub(super) struct Overlap {
    /// A bit for each member that they need not differ from.
    pub elsewhere: u64,
    pub outsiders: Vec<Var>,
}

impl Sieve {
    /// `sift` gets a word for each of `xs`, in which bit `i` says whether it can be `origin + i`.
    /// No word is 0. It clears the bits that it can rule out, and returns
    /// - `None` if there is no solution, which it must see once each word has one bit;
    /// - or else the values that at least one of `xs` must take, as far as it knows. 0 is safe.
    ///
    /// It needs no reasons: the engine finds short ones, by trying it on wider domains.
    ///
    /// # Panics
    /// If there are more than 64 variables. [`Knowledge::origin`] checks that.
    pub fn new(
        xs: Vec<Var>,
        origin: i64,
        sift: impl Fn(&mut [u64]) -> Option<u64> + Send + Sync + 'static,
    ) -> Sieve {
        assert!(xs.len() <= 64, "a sieve takes at most 64 variables");
        Sieve {
            work: 4 * xs.len(),
            xs,
            origin,
            sift: Box::new(sift),
            is_optional: false,
            overlaps: Vec::new(),
        }
    }

    /// Says about how many simple steps a call takes, if that is not four for each variable.
    pub fn spending(self, steps: usize) -> Sieve {
        Sieve { work: steps, ..self }
    }

    /// Says that the constraint's other propagators are much cheaper. The sieve then runs beside them,
    /// and less often the less it prunes.
    pub fn optional(self) -> Sieve {
        Sieve { is_optional: true, ..self }
    }

    /// Finds the variables outside that differ from at least two members. A value with one place
    /// left is taken there, and so needs no more help.
    pub(super) fn find_overlaps(&mut self, knowledge: &Knowledge<'_>) {
        let neighbours = |x: &Var| knowledge.differing.neighbours(x.index());
        let room = self.xs.iter().map(|x| neighbours(x).len()).sum();
        let mut seen_by = FxHashMap::<u32, u64>::with_capacity_and_hasher(room, FxBuildHasher);
        for (at, x) in self.xs.iter().enumerate().filter(|it| *it.1 == Var::new(it.1.index())) {
            neighbours(x).iter().for_each(|&other| *seen_by.entry(other).or_default() |= 1 << at);
        }
        self.xs.iter().for_each(|x| _ = seen_by.remove(&(x.index() as u32)));
        let seen_twice = seen_by.into_iter().filter(|(_, members)| !members.is_power_of_two());
        let mut outsiders = Vec::from_iter(seen_twice.map(|(var, members)| (members, var)));
        outsiders.sort_unstable();
        let all = u64::MAX.unbounded_shr(64 - self.xs.len() as u32);
        let overlap = |alike: &[(u64, u32)]| Overlap {
            elsewhere: all ^ alike[0].0,
            outsiders: alike.iter().map(|&(_, var)| Var::new(var as usize)).collect(),
        };
        self.overlaps = outsiders.chunk_by(|a, b| a.0 == b.0).map(overlap).collect();
    }

    pub(crate) fn has_overlaps(&self) -> bool {
        !self.overlaps.is_empty()
    }
}

impl Overlap {
    /// Those of the `required` values that the outsiders lose.
    #[inline]
    pub fn lost(&self, words: &[u64], required: u64) -> u64 {
        Ones(self.elsewhere).fold(required, |lost, at| lost & !words[at])
    }
}
