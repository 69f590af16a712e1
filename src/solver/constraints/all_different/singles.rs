//! With exactly as many values as variables, every value must be used. This places each value
//! that has only one variable left, and fails if one has none: a sudoku's "hidden singles".

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Conflict, Domains, Knowledge, Priority, Propagator, Setup, Sieve, Status, Var, Wake, Why,
};

/// The widest range of values to look at.
const MAX_SPAN: usize = 1024;

struct Singles {
    xs: Vec<Var>,
    /// The values, as windows of 64.
    windows: Vec<(i64, u64)>,
    priority: Priority,
}

pub(super) fn post(xs: &[Var], (min, max): (i64, i64), setup: &mut Setup<'_>) {
    let domains = setup.domains();
    if max.abs_diff(min) >= setup.threshold(MAX_SPAN) as u64 {
        return;
    }
    let union = |from: i64| (from, xs.iter().fold(0, |all, &x| all | domains.window(x, from)));
    let windows: Vec<(i64, u64)> = (min..=max).step_by(64).map(union).collect();
    let values: usize = windows.iter().map(|window| window.1.count_ones() as usize).sum();
    if values < xs.len() {
        setup.clause([]);
    } else if values == xs.len() {
        // Its reasons are far shorter than a matching's, so learning should hear from it first.
        let is_first = setup.is_learning() && windows.len() == 1;
        let priority = if is_first { Priority::Cheap } else { Priority::Optional };
        setup.add(Singles { xs: xs.to_vec(), windows, priority }, Wake::Domain, xs);
    }
}

impl Propagator for Singles {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        domains.spend(self.xs.len() * (self.windows.len() - 1));
        let nowhere_but = |why: &mut Why<'_>, value: i64, place: usize| {
            let others = self.xs.iter().enumerate().filter(|&(index, _)| index != place);
            why.all(others.map(|(_, x)| x.differs(value)));
        };
        for &(from, values) in &self.windows {
            let (mut once, mut twice, mut placed) = (0, 0, 0);
            for &x in &self.xs {
                let window = domains.window(x, from);
                twice |= once & window;
                once |= window;
                placed |= if domains.is_fixed(x) { window } else { 0 };
            }
            if let Some(bit) = Ones(values & !once).next() {
                return Err(domains.fail(|why| nowhere_but(why, from + bit as i64, usize::MAX)));
            }
            let singles = once & !twice & !placed;
            for (place, &x) in self.xs.iter().enumerate().take_while(|_| singles != 0) {
                for value in Ones(domains.window(x, from) & singles).map(|bit| from + bit as i64) {
                    domains.fix(x, value, |why| nowhere_but(why, value, place))?;
                }
            }
        }
        Ok(Status::Again)
    }

    fn priority(&self) -> Priority {
        self.priority
    }
}

/// The same as a sieve, for a permutation. It says that each value is required.
pub(super) fn sieve(xs: &[Var], knowledge: &Knowledge<'_>) -> Option<Sieve> {
    let origin = knowledge.origin(xs)?;
    let values = xs.iter().fold(0, |all, &x| all | knowledge.word(x, origin));
    if values.count_ones() as usize != xs.len() {
        return None;
    }
    let sift = move |words: &mut [u64]| {
        let (mut once, mut twice, mut placed) = (0, 0, 0);
        for &word in &*words {
            twice |= once & word;
            once |= word;
            placed |= if word & (word - 1) == 0 { word } else { 0 };
        }
        if once != values {
            return None;
        }
        let singles = once & !twice & !placed;
        if singles != 0 {
            for word in words.iter_mut().filter(|word| **word & singles != 0) {
                *word &= singles;
                if !word.is_power_of_two() {
                    return None;
                }
            }
        }
        Some(twice)
    };
    Some(Sieve::new(xs.to_vec(), origin, sift).spending(2 * xs.len()))
}
