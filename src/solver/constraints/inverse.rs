//! Two lists that undo each other. Each variable passes every value that it loses or takes on to
//! the other list, and both lists are all-different.

use std::sync::Arc;

use super::all_different::AllDifferent;
use super::lists::{indices, position};
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Assignment, Cell, Conflict, Constraint, Domains, Propagator, Setup, Status, Structure, Var,
    Wake,
};

/// Every value is an index of the other list, and `f[i] = j` exactly when `g[j] = i`.
#[derive(Clone, Debug)]
pub struct Inverse([(Arc<[Var]>, i64); 2]);

impl Inverse {
    /// Each list comes with its first index.
    pub fn new(f: (Vec<Var>, i64), g: (Vec<Var>, i64)) -> Inverse {
        Inverse([(f.0.into(), f.1), (g.0.into(), g.1)])
    }
}

impl Constraint for Inverse {
    fn scope(&self) -> Vec<Var> {
        [&self.0[0].0[..], &self.0[1].0[..]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let [(f, f_first), (g, g_first)] = &self.0;
        let comes_back = |(at, &x): (usize, &Var)| {
            let there = position(values.value(x), *g_first, g.len());
            there.and_then(|there| position(values.value(g[there]), *f_first, f.len())) == Some(at)
        };
        f.len() == g.len() && f.iter().enumerate().all(comes_back)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let [f, g] = &self.0;
        if f.0.len() != g.0.len() {
            return setup.clause([]);
        }
        for ((xs, first), (others, others_first)) in [(f, g), (g, f)] {
            let values = indices(*others_first, others.len());
            for (&x, index) in xs.iter().zip(indices(*first, xs.len()).iter()) {
                setup.restrict(x, &values);
                let known = others
                    .chunks(64)
                    .map(|chunk| setup.new_cell(!0 >> (64 - chunk.len())))
                    .collect();
                setup.add(
                    Channel { x, index, others: others.clone(), first: *others_first, known },
                    Wake::Domain,
                    &[x],
                );
            }
        }
        AllDifferent::new(f.0.iter().copied()).post(setup);
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Inverse(self.0.each_ref().map(|(xs, first)| (&xs[..], *first)))
    }
}

/// Keeps `others[j] = index` in step with `x = j`.
struct Channel {
    x: Var,
    index: i64,
    others: Arc<[Var]>,
    first: i64,
    /// The values that `x` had at the last run.
    known: Vec<Cell>,
}

impl Propagator for Channel {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Channel { x, index, first, .. } = *self;
        for (word, &cell) in self.known.iter().enumerate() {
            let gone = domains.get(cell) & !domains.window(x, first + 64 * word as i64);
            domains.set(cell, domains.get(cell) ^ gone);
            for at in Ones(gone).map(|bit| 64 * word + bit) {
                domains
                    .remove(self.others[at], index, |why| why.add(x.differs(first + at as i64)))?;
            }
        }
        if let Some(value) = domains.value(x) {
            domains.fix(self.others[(value - first) as usize], index, |why| {
                why.add(x.equals(value))
            })?;
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        Inverse::new((case.vars(2..=3, 0..=2), 1), (case.vars(3..=3, 1..=3), 0))
    });
    crate::solver::testkit::check(|case| {
        Inverse::new((case.vars(0..=2, 0..=2), 0), (case.vars(0..=2, 0..=2), 0))
    });
}
