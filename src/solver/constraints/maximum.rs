//! A variable is the greatest of some others, by bounds.

use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Propagator, Reader, Reading, Setup, Status,
    Structure, Tie, Var, Wake, Why,
};

/// A variable equals the greatest of some others. For the least, negate them all.
#[derive(Clone, Debug)]
pub struct Maximum {
    xs: Vec<Var>,
    top: Var,
}

impl Maximum {
    /// `max(xs) = top`. With no `xs`, it never holds.
    pub fn new(xs: Vec<Var>, top: Var) -> Maximum {
        Maximum { xs, top }
    }
}

impl Constraint for Maximum {
    fn scope(&self) -> Vec<Var> {
        [&self.xs[..], &[self.top]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.xs.iter().map(|&x| values.value(x)).max() == Some(values.value(self.top))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(self.clone(), Wake::Bounds, &self.scope());
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Maximum(&self.xs, self.top)
    }

    /// Until `top` is read, the residue is how far the greatest value is above the least that `top`
    /// could be, if it is not below. After that it is `top`, and whether it has been met.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (last, top) = (self.xs.len(), reading.turn(self.xs.len()));
        let floor = reading.bounds(last).0;
        let reader = Reader::new(2, move |turn, value, residue| {
            let (is_met, known) = (residue[0] == 1, floor.wrapping_add_unsigned(residue[1]));
            if turn == top || turn < top && value >= known {
                residue[1] = value.abs_diff(floor);
                residue[0] = u64::from(turn < top || is_met && value == known);
            } else if turn > top {
                residue[0] |= u64::from(value == known);
            }
            let fits = turn < top || if turn == top { value >= known } else { value <= known };
            fits && (turn < last || residue[0] == 1)
        });
        Some(reader.within(move |turn, residue| match floor.wrapping_add_unsigned(residue[1]) {
            known if turn == top && top == last => known..=known,
            known if turn > top => i64::MIN..=known,
            _ => i64::MIN..=i64::MAX,
        }))
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        let (min, max) = reading.bounds(self.xs.len());
        vec![Tie::new(0..=self.xs.len(), max.abs_diff(min) as f64 + 2.0)]
    }
}

#[doc(hidden)]
impl Propagator for Maximum {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (xs, top) = (&self.xs, self.top);
        for (at, &x) in (0..).zip(xs) {
            domains.set_min(top, domains.min(x), |why| why.later(2 * at))?;
            domains.set_max(x, domains.max(top), |why| why.later(2 * at + 1))?;
        }
        let Some(highest) = xs.iter().map(|&x| domains.max(x)).max() else {
            return Err(domains.fail(|_| {}));
        };
        domains.set_max(top, highest, |why| why.all(xs.iter().map(|x| x.at_most(highest))))?;
        let floor = domains.min(top);
        let mut reaching = xs.iter().filter(|&&x| domains.max(x) >= floor);
        if let (Some(&only), None) = (reaching.next(), reaching.next()) {
            domains.set_min(only, floor, |why| {
                why.add(top.at_least(floor));
                why.all(xs.iter().filter(|&&x| x != only).map(|x| !x.at_least(floor)));
            })?;
        }
        Ok(Status::Again)
    }

    /// The hint is twice the place of an `x <= top`, and one more if it was `x` that moved.
    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (x, top) = (self.xs[hint as usize / 2], self.top);
        why.in_step(match hint % 2 {
            0 => !x.at_most((!goal).upper_bound_of(top).expect("a lower bound was set")),
            _ => top.at_most(goal.upper_bound_of(x).expect("an upper bound was set")),
        });
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Maximum::new(case.vars(0..=3, -2..=3), case.var(-2..=3)));
}
