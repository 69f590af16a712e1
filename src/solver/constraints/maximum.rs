//! A variable is the greatest of some others, by bounds.

use super::linear::Linear;
use super::strides::{is_creeping, is_vast};
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Propagator, Reader, Reading, Relation, Setup,
    Status, Structure, Tie, Var, Wake, Why,
};

const MAX_CHOICES: usize = 16;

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
        // A search can then choose which is the greatest, and so find a cycle through it.
        if is_vast(self.top, setup.domains()) && self.xs.len() <= MAX_CHOICES {
            let flags = Vec::from_iter(self.xs.iter().map(|_| setup.new_var(0, 1).at_least(1)));
            for (&x, &flag) in self.xs.iter().zip(&flags) {
                Linear::new([(1, self.top), (-1, x)], Relation::AtMost, 0)
                    .only_if(flag)
                    .post(setup);
            }
            setup.clause(flags);
        }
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
            domains.set_min(top, domains.min(x), |why| why.later(4 * at))?;
            domains.set_max(x, domains.max(top), |why| why.later(4 * at + 1))?;
        }
        let floor = domains.min(top);
        let mut reaching = xs.iter().filter(|&&x| domains.max(x) >= floor);
        if let (Some(&only), None) = (reaching.next(), reaching.next()) {
            let at = xs.iter().position(|&x| x == only).unwrap_or(0) as u32;
            domains.set_min(only, floor, |why| why.later(4 * at + 2))?;
            domains.set_max(top, domains.max(only), |why| why.later(4 * at + 3))?;
        }
        let Some(highest) = xs.iter().map(|&x| domains.max(x)).max() else {
            return Err(domains.fail(|_| {}));
        };
        if !is_creeping(top, highest, domains) {
            domains.set_max(top, highest, |why| why.all(xs.iter().map(|x| x.at_most(highest))))?;
        }
        Ok(Status::Again)
    }

    /// The hint is four times the place of some `x`. It has 2 more for `top <= x`, which holds once no
    /// other can reach `top`, in place of `x <= top`; and 1 more if it was the lesser that moved.
    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (at, top) = (hint as usize / 4, self.top);
        let (lesser, greater) = if hint & 2 == 0 { (self.xs[at], top) } else { (top, self.xs[at]) };
        if hint & 2 != 0 {
            let others = self.xs.iter().enumerate().filter(|other| other.0 != at);
            if let Some(highest) = others.clone().map(|(_, &other)| why.max(other)).max() {
                why.add(!top.at_most(highest));
                why.all(others.map(|(_, other)| other.at_most(highest)));
            }
        }
        why.in_step(match hint % 2 {
            0 => !lesser.at_most((!goal).upper_bound_of(greater).expect("a lower bound was set")),
            _ => greater.at_most(goal.upper_bound_of(lesser).expect("an upper bound was set")),
        });
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| Maximum::new(case.vars(0..=3, -2..=3), case.var(-2..=3)));
    crate::solver::testkit::check(|case| {
        let mut vast =
            || if case.int(0..=2) == 0 { case.var(0..=1 << 18) } else { case.var(0..=2) };
        let top = vast();
        Maximum::new(vec![vast(), vast(), top - 1], top)
    });
}
