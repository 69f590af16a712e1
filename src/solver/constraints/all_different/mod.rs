//! No two variables are equal.
//!
//! Removing each fixed variable's value from the others enforces it. The other propagators here
//! are mostly optional: the engine runs each about as often as it turns out to prune.

mod eliminate;
mod except;
mod intervals;
mod matching;
mod singles;
mod taken;

pub use except::AllDifferentExcept;

use crate::solver::engine::{
    Assignment, Constraint, Knowledge, Reader, Reading, Setup, Sieve, Structure, Tie, Var,
};

/// No two of the variables are equal.
#[derive(Clone, Debug)]
pub struct AllDifferent(Vec<Var>);

impl AllDifferent {
    /// The variables may be views, as in `queens[row] + row`.
    pub fn new(xs: impl IntoIterator<Item = Var>) -> AllDifferent {
        AllDifferent(xs.into_iter().collect())
    }
}

impl Constraint for AllDifferent {
    fn scope(&self) -> Vec<Var> {
        self.0.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        // Values that differ in their last six bits are different.
        let seen = self.0.iter().fold(0u64, |seen, &x| seen | 1 << (values.value(x) & 63));
        if seen.count_ones() as usize == self.0.len() {
            return true;
        }
        let mut values = values.values(&self.0);
        values.sort_unstable();
        values.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return setup.clause([]);
        }
        if !setup.try_differ(&self.0) {
            eliminate::post(&self.0, None, setup);
        }
        if self.0.len() > 2 {
            let bounds = self.0.iter().map(|&x| (setup.domains().min(x), setup.domains().max(x)));
            let hull =
                bounds.fold((i64::MAX, i64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
            singles::post(&self.0, hull, setup);
            // A matching finds all that intervals do. They are cheaper, which counts only without learning.
            if !(setup.is_learning() && matching::suits(&self.0, hull)) {
                intervals::post(&self.0, setup);
            }
            matching::post(&self.0, hull, setup);
        }
    }

    fn sieve(&self, knowledge: &Knowledge<'_>) -> Option<Sieve> {
        singles::sieve(&self.0, knowledge)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::AllDifferent(&self.0)
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        taken::reader(self.0.len(), None, reading)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        taken::ties(self.0.len(), reading)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| AllDifferent::new(case.vars(0..=5, 0..=4)));
    crate::solver::testkit::check(|case| AllDifferent::new(case.vars(4..=4, 62..=65)));
}
