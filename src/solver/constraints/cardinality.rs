//! How often some values occur. Each count lies between the number of variables that have the
//! value and the number that may; at either end, the undecided ones are settled.

use std::sync::Arc;

use super::linear::Linear;
use crate::report::Error;
use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, IntSet, Propagator, Reader, Reading, Relation,
    Setup, Status, Structure, Tie, Var, Wake, Why,
};

/// Each of some values occurs as often as its count says. Other values are free.
#[derive(Clone, Debug)]
pub struct Cardinality {
    xs: Arc<[Var]>,
    counts: Vec<(i64, Var)>,
}

impl Cardinality {
    /// `values[k]` occurs `counts[k]` times among `xs`.
    pub fn new(xs: Vec<Var>, values: Vec<i64>, counts: Vec<Var>) -> Result<Cardinality, Error> {
        crate::solver::constraints::lists::same_length(
            ("the values", values.len()),
            ("the counts", counts.len()),
        )?;
        Ok(Cardinality { xs: xs.into(), counts: values.into_iter().zip(counts).collect() })
    }
}

impl Constraint for Cardinality {
    fn scope(&self) -> Vec<Var> {
        self.xs.iter().copied().chain(self.counts.iter().map(|count| count.1)).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let occurrences =
            |value: i64| self.xs.iter().filter(|&&x| values.value(x) == value).count();
        self.counts.iter().all(|&(value, count)| occurrences(value) as i64 == values.value(count))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        for &(value, count) in &self.counts {
            setup
                .add(Occurrences { xs: self.xs.clone(), value, count }, Wake::Domain, &self.xs)
                .and_on(Wake::Bounds, &[count]);
        }
        let counted: IntSet = self.counts.iter().map(|count| count.0).collect();
        if self.counts.len() > 1 && counted.iter().count() == self.counts.len() {
            let covers = |&x: &Var| setup.domains().values(x).all(|value| counted.contains(value));
            let relation =
                if self.xs.iter().all(covers) { Relation::Equal } else { Relation::AtMost };
            Linear::new(
                self.counts.iter().map(|count| (1, count.1)),
                relation,
                self.xs.len() as i64,
            )
            .post(setup);
        }
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Cardinality(&self.xs, &self.counts)
    }

    /// The residue has a half word for each value: how often it has come, less its count once that
    /// is read.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (length, order) = (self.xs.len(), reading.order().to_vec());
        let values = Vec::from_iter(self.counts.iter().map(|count| count.0));
        // For each turn and value, the balances from which the later turns can come to 0.
        let (mut goals, mut goal) = (Vec::new(), vec![(0i64, 0i64); values.len()]);
        if length >= 1 << 30 || length.saturating_mul(values.len()) >= 1 << 22 {
            return None;
        }
        for &place in order.iter().rev() {
            goals.push(goal.clone());
            for (at, (goal, &value)) in goal.iter_mut().zip(&values).enumerate() {
                if place == length + at {
                    let (min, max) = reading.bounds(place);
                    *goal = (goal.0.saturating_add(min), goal.1.saturating_add(max));
                } else if place < length && reading.domain(place).contains(value) {
                    goal.0 = goal.0.saturating_sub(1);
                }
            }
        }
        goals.reverse();
        Some(Reader::new(values.len().div_ceil(2), move |turn, value, residue| {
            let balances: &mut [i32] = bytemuck::cast_slice_mut(residue);
            match order[turn].checked_sub(length) {
                Some(_) if !(0..=length as i64).contains(&value) => return false,
                Some(at) => balances[at] -= value as i32,
                None => balances
                    .iter_mut()
                    .zip(&values)
                    .for_each(|it| *it.0 += i32::from(*it.1 == value)),
            }
            balances
                .iter()
                .zip(&goals[turn])
                .all(|(&it, goal)| (goal.0..=goal.1).contains(&it.into()))
        }))
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        let places = self.xs.len()..reading.order().len();
        let balances =
            places.map(|at| reading.bounds(at).1.clamp(0, self.xs.len() as i64) as f64 + 1.0);
        vec![Tie::new(0..reading.order().len(), balances.product())]
    }
}

struct Occurrences {
    xs: Arc<[Var]>,
    value: i64,
    count: Var,
}

impl Occurrences {
    /// Cites the variables that have the value or, if `has_it` is false, those that cannot.
    fn cite(&self, why: &mut Why<'_>, has_it: bool) {
        for x in self.xs.iter() {
            let atom = if has_it { x.equals(self.value) } else { x.differs(self.value) };
            if why.is_true(atom) {
                why.add(atom);
            }
        }
    }
}

impl Propagator for Occurrences {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (value, count) = (self.value, self.count);
        let (mut sure, mut possible) = (0, 0);
        for &x in self.xs.iter() {
            let may = domains.contains(x, value);
            (sure, possible) =
                (sure + i64::from(may & domains.is_fixed(x)), possible + i64::from(may));
        }
        domains.set_min(count, sure, |why| self.cite(why, true))?;
        domains.set_max(count, possible, |why| self.cite(why, false))?;
        let is_full = domains.max(count) == sure;
        if sure < possible && (is_full || domains.min(count) == possible) {
            let limit = if is_full { count.at_most(sure) } else { count.at_least(possible) };
            for &x in self.xs.iter() {
                if domains.contains(x, value) && !domains.is_fixed(x) {
                    domains.enforce(
                        if is_full { x.differs(value) } else { x.equals(value) },
                        |why| {
                            self.cite(why, is_full);
                            why.add(limit);
                        },
                    )?;
                }
            }
        }
        Ok(if sure == possible { Status::Done } else { Status::Again })
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let (xs, values) = (case.vars(0..=4, 0..=2), case.ints(0..=3, 0..=2));
        Cardinality::new(xs, values.clone(), case.vars(values.len()..=values.len(), 0..=3)).unwrap()
    });
}
