//! Domain consistency by matching (Régin, 1994), for values that fit in one word.
//!
//! Keep each open variable matched to a value of its own. From a value, step to the other values
//! of the variable that holds it. If no free value can be reached that way, the values reached are
//! all needed by their own variables (a Hall set), and are closed to the rest.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Conflict, Domains, Priority, Propagator, Setup, Status, Var, Wake, Why,
};

struct Matching {
    xs: Vec<Var>,
    from: i64,
    /// Each variable's values, and the bit that it was last matched to.
    windows: Vec<u64>,
    matched: Vec<usize>,
    /// The variable that holds each bit of `taken`.
    holder: [usize; 64],
    taken: u64,
}

pub(super) fn suits(xs: &[Var], (min, max): (i64, i64)) -> bool {
    max.abs_diff(min) < 64 && (4..=64).contains(&xs.len())
}

pub(super) fn post(xs: &[Var], (min, max): (i64, i64), setup: &mut Setup<'_>) {
    if suits(xs, (min, max)) {
        let (windows, matched) = (vec![0; xs.len()], vec![0; xs.len()]);
        setup.add(
            Matching { xs: xs.to_vec(), from: min, windows, matched, holder: [0; 64], taken: 0 },
            Wake::Domain,
            xs,
        );
    }
}

impl Matching {
    fn take(&mut self, place: usize, bit: usize) {
        (self.matched[place], self.holder[bit]) = (bit, place);
        self.taken |= 1 << bit;
    }

    /// Matches a variable, moving others if need be. `visited` collects the values tried.
    fn augment(&mut self, place: usize, visited: &mut u64) -> bool {
        let untried = self.windows[place] & !*visited;
        *visited |= untried;
        let free = Ones(untried & !self.taken).next();
        let bit =
            free.or_else(|| Ones(untried).find(|&bit| self.augment(self.holder[bit], visited)));
        bit.inspect(|&bit| self.take(place, bit)).is_some()
    }

    /// Cites that each variable whose values were all in `set` has no others.
    fn cite_within(&self, why: &mut Why<'_>, set: u64) {
        let (low, high) = (set.trailing_zeros(), set.ilog2());
        let gaps = !set & (!0 << low) & (!0 >> (63 - high));
        for (x, _) in self
            .xs
            .iter()
            .zip(&self.windows)
            .filter(|&(_, &window)| window != 0 && window & !set == 0)
        {
            why.all([
                x.at_least(self.from + i64::from(low)),
                x.at_most(self.from + i64::from(high)),
            ]);
            why.all(Ones(gaps).map(|bit| x.differs(self.from + bit as i64)));
        }
    }
}

impl Propagator for Matching {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let mut unmatched = 0u64;
        self.taken = 0;
        for place in 0..self.xs.len() {
            let x = self.xs[place];
            self.windows[place] =
                if domains.is_fixed(x) { 0 } else { domains.window(x, self.from) };
            if (self.windows[place] & !self.taken) >> self.matched[place] & 1 == 1 {
                self.take(place, self.matched[place]);
            } else if self.windows[place] != 0 {
                unmatched |= 1 << place;
            }
        }
        for place in Ones(unmatched) {
            let mut visited = 0;
            if !self.augment(place, &mut visited) {
                return Err(domains.fail(|why| self.cite_within(why, visited)));
            }
        }
        let mut reach = [0; 64];
        Ones(self.taken).for_each(|bit| reach[bit] = self.windows[self.holder[bit]]);
        for via in Ones(self.taken) {
            let onward = reach[via];
            Ones(self.taken).for_each(|bit| reach[bit] |= onward * (reach[bit] >> via & 1));
        }
        domains.spend(2 * self.xs.len() + self.taken.count_ones().pow(2) as usize / 2);
        let mut closed = Ones(self.taken)
            .filter(|&bit| reach[bit] & !self.taken == 0)
            .fold(0u64, |all, bit| all | 1 << bit);
        while let Some(hall) = Ones(closed).map(|bit| reach[bit]).next() {
            closed &=
                !Ones(hall).filter(|&bit| reach[bit] == hall).fold(0, |all, bit| all | 1 << bit);
            for place in Ones(self.taken & !hall)
                .map(|bit| self.holder[bit])
                .filter(|&place| self.windows[place] & hall != 0)
            {
                domains.remove_window(self.xs[place], self.from, hall, |why, _| {
                    self.cite_within(why, hall)
                })?;
            }
        }
        Ok(Status::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }
}
