//! Random small instances of a constraint.

use std::ops::RangeInclusive;

use crate::solver::engine::{Atom, IntSet, Var};

/// The most assignments that one case may have. Further variables are repeats or constants.
const MAX_ASSIGNMENTS: usize = 3_000;

/// A seeded source of variables and numbers from which to build one instance of a constraint.
pub struct Case {
    pub(super) random: fastrand::Rng,
    /// The values of each variable, starting with the constant one.
    pub(super) domains: Vec<Vec<i64>>,
    /// The bounds that each variable has in the engine, which decide how it is stored.
    pub(super) storage: Vec<(i64, i64)>,
    /// The variables given out so far.
    views: Vec<(Var, IntSet)>,
    /// No domain has more values. It grows from case to case, so the first failure is a small one.
    max_values: usize,
}

impl Case {
    pub(super) fn new(seed: u64) -> Case {
        Case {
            random: fastrand::Rng::with_seed(seed),
            domains: vec![vec![0]],
            storage: vec![(0, 0)],
            views: Vec::new(),
            max_values: 2 + seed as usize / 15,
        }
    }

    pub(super) fn views(&self) -> impl Iterator<Item = Var> + '_ {
        self.views.iter().map(|view| view.0)
    }

    pub(super) fn assignments(&self) -> usize {
        self.domains.iter().map(Vec::len).product()
    }

    /// A variable with some of the values in `range`. It may be a constant, a shifted or negated
    /// view, or a variable that has been given out before.
    pub fn var(&mut self, range: RangeInclusive<i64>) -> Var {
        let room = MAX_ASSIGNMENTS / self.assignments();
        let fits = self
            .views
            .iter()
            .filter(|(_, values)| values.iter().all(|value| range.contains(&value)));
        let repeats: Vec<Var> = fits.map(|view| view.0).collect();
        if let Some(&x) =
            self.random.choice(&repeats).filter(|_| room < 2 || self.random.u32(..10) == 0)
        {
            return x;
        } else if room < 2 || self.random.u32(..12) == 0 {
            return Var::constant(self.int(range));
        }
        let draws = self.random.usize(2..=3 * self.max_values.min(12));
        let mut values: Vec<i64> =
            (0..draws).map(|_| self.int(range.clone())).collect::<IntSet>().iter().collect();
        self.random.shuffle(&mut values);
        values.truncate(room.min(self.max_values));
        let plain = Var::new(self.domains.len());
        let x = match self.random.u32(..6) {
            0 => plain + self.int(-3..=3),
            1 => -plain + self.int(-3..=3),
            _ => plain,
        };
        let domain: IntSet = values.iter().map(|&value| x.invert(value)).collect();
        let (min, max) = domain.bounds().expect("two values were drawn");
        let margin = [0, 0, 0, 0, 0, 70, 5000][self.random.usize(..7)];
        self.storage.push((min.saturating_sub(margin), max.saturating_add(margin)));
        self.domains.push(domain.iter().collect());
        self.views.push((x, values.into_iter().collect()));
        x
    }

    /// Some variables, as from [`var`](Self::var).
    pub fn vars(&mut self, count: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Vec<Var> {
        (0..self.size(count)).map(|_| self.var(range.clone())).collect()
    }

    /// An atom about a variable with values from 0 to 2.
    pub fn atom(&mut self) -> Atom {
        let (x, value) = (self.var(0..=2), self.int(0..=2));
        [x.equals(value), x.differs(value), x.at_least(value), x.at_most(value)][self.size(0..=3)]
    }

    /// A number in `range`.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.random.i64(range)
    }

    /// Some numbers in `range`.
    pub fn ints(&mut self, count: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Vec<i64> {
        (0..self.size(count)).map(|_| self.int(range.clone())).collect()
    }

    /// A length or an index in `range`.
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        self.random.usize(range)
    }
}
