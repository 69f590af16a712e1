//! Some variables are consecutive numbers in any order, as on a renban line. Each run of values
//! that they could fill is tried, so it prunes all that it can for up to five variables.

use super::all_different::AllDifferent;
use super::arrangements::Sets;
use super::linear::Linear;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Assignment, Constraint, Fingerprint, Knowledge, Relation, Setup, Sieve, Var,
};

/// In some order, each of the variables is one more than the last.
#[derive(Clone, Debug)]
pub struct Consecutive(Vec<Var>);

impl Consecutive {
    /// With no variables, it holds.
    pub fn new(xs: Vec<Var>) -> Consecutive {
        Consecutive(xs)
    }
}

impl Constraint for Consecutive {
    fn scope(&self) -> Vec<Var> {
        self.0.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut sorted = values.values(&self.0);
        sorted.sort_unstable();
        sorted.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    }

    /// Over wide domains, they differ and none is far from another.
    fn post(&self, setup: &mut Setup<'_>) {
        if setup.try_sieve(|knowledge| self.sieve(knowledge)) {
            return;
        }
        AllDifferent::new(self.0.clone()).post(setup);
        for (&x, &y) in self.0.iter().flat_map(|x| self.0.iter().map(move |y| (x, y))) {
            Linear::new([(1, x), (-1, y)], Relation::AtMost, self.0.len() as i64 - 1).post(setup);
        }
    }

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        let origin = knowledge.origin(&self.0)?;
        let values = self.0.iter().fold(0, |all, &x| all | knowledge.word(x, origin));
        if values.unbounded_shr(values.trailing_zeros()) > u32::MAX.into() || self.0.len() > 32 {
            return None;
        }
        Some(Sieve::new(self.0.clone(), origin, sift).spending(8 * self.0.len()))
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("consecutive");
    }
}

fn sift(words: &mut [u64]) -> Option<u64> {
    let (mut values, mut taken) = (0, 0);
    for &word in &*words {
        values |= word;
        taken |= if word.is_power_of_two() { word } else { 0 };
    }
    let starts = (0..words.len()).fold(values, |starts, step| starts & values >> step);
    let (lowest, run) = (values.trailing_zeros(), u32::MAX >> (32 - words.len()));
    let mut runs = Sets::new(lowest);
    Ones(starts >> lowest).for_each(|start| runs.add_if(true, run << start));
    let required = runs.keep_arranged(words)?;
    Some(required & !taken)
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Consecutive::new(case.vars(0..=4, 0..=5)));
    crate::solver::testkit::check(|case| {
        let far = case.int(0..=3) * 30;
        Consecutive::new(vec![case.var(0..=3), case.var(0..=3), case.var(0..=3) + far])
    });
    crate::solver::testkit::check(|case| Consecutive::new(case.vars(7..=7, 0..=7)));
}
