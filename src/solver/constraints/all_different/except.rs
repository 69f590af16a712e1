//! All different, but for one value. Each fixed variable's value is removed from the others.

use crate::solver::engine::{
    Assignment, Constraint, Fingerprint, Reader, Reading, Setup, Tie, Var,
};

/// No value occurs twice among the variables, except that one may.
#[derive(Clone, Debug)]
pub struct AllDifferentExcept {
    xs: Vec<Var>,
    except: Var,
}

impl AllDifferentExcept {
    /// Only the value of `except` may repeat.
    pub fn new(xs: Vec<Var>, except: Var) -> AllDifferentExcept {
        AllDifferentExcept { xs, except }
    }
}

impl Constraint for AllDifferentExcept {
    fn scope(&self) -> Vec<Var> {
        [&self.xs[..], &[self.except]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut sorted = values.values(&self.xs);
        sorted.sort_unstable();
        sorted.windows(2).all(|pair| pair[0] != pair[1] || pair[0] == values.value(self.except))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        super::eliminate::post(&self.xs, Some(self.except), setup);
    }

    fn reader(&self, reading: &Reading) -> Option<Reader> {
        super::taken::reader(self.xs.len(), Some(reading.value(self.xs.len())?), reading)
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        super::taken::ties(self.xs.len(), reading)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("all_different_except");
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        AllDifferentExcept::new(case.vars(0..=4, 0..=3), case.var(0..=3))
    });
}
