//! Looks for an assignment on which a claim about a constraint disagrees with its definition.
//!
//! Where there are too many to try, random ones say little: nearly all of them break a tight
//! constraint, and satisfy a loose one. A wrong claim shows at the edge of what it accepts, so the
//! audit walks among the accepted assignments, and keeps stepping over that edge.

use super::assignment::Assignment;
use super::int_set::IntSet;
use crate::solver::random::Rng;

/// How many random assignments come before the walk.
const SAMPLES: usize = 128;
/// After this many moves for each variable, the walk turns to the next example.
const LEG: usize = 3;

/// A value for each of the audit's variables.
pub(crate) type Point = Vec<i64>;

pub(super) enum Finding {
    Agrees,
    /// The claim accepted nothing that was tried, and there are other assignments.
    Untried,
    Disagrees {
        values: Assignment,
        is_accepted: bool,
    },
}

pub(super) struct Audit<'a> {
    /// In ascending order, from the constant variable.
    vars: &'a [usize],
    domains: &'a [IntSet],
    claim: &'a dyn Fn(&Assignment) -> bool,
    definition: &'a dyn Fn(&Assignment) -> bool,
    random: Rng,
    trials_left: usize,
}

impl<'a> Audit<'a> {
    pub fn new(
        vars: &'a [usize],
        domains: &'a [IntSet],
        claim: &'a dyn Fn(&Assignment) -> bool,
        definition: &'a dyn Fn(&Assignment) -> bool,
        trials: usize,
    ) -> Audit<'a> {
        Audit { vars, domains, claim, definition, random: Rng::with_seed(0), trials_left: trials }
    }

    /// The `examples` are assignments that chance would seldom find, on either side of the edge.
    pub fn run(mut self, examples: impl Iterator<Item = Point>) -> Finding {
        let count = self.domains.iter().map(IntSet::len).fold(1, u128::saturating_mul);
        let searched = if count <= self.trials_left as u128 {
            self.try_all(count)
        } else {
            self.explore(examples)
        };
        searched.unwrap_or_else(|disagreement| disagreement)
    }

    /// The verdict, unless the two disagree.
    fn accepts(&mut self, point: &[i64]) -> Result<bool, Finding> {
        self.trials_left = self.trials_left.saturating_sub(1);
        let values = Assignment::scoped(self.vars.iter().copied().zip(point.to_vec()).collect());
        let is_accepted = (self.claim)(&values);
        if is_accepted != (self.definition)(&values) {
            return Err(Finding::Disagrees { values, is_accepted });
        }
        Ok(is_accepted)
    }

    fn try_all(&mut self, count: u128) -> Result<Finding, Finding> {
        for mut number in 0..count {
            let digit = |domain: &IntSet| {
                let value = domain.nth(number % domain.len());
                number /= domain.len();
                value
            };
            self.accepts(&Point::from_iter(self.domains.iter().map(digit)))?;
        }
        Ok(Finding::Agrees)
    }

    fn explore(&mut self, mut examples: impl Iterator<Item = Point>) -> Result<Finding, Finding> {
        let mut here = None;
        for _ in 0..SAMPLES {
            let point = Point::from_iter((0..self.vars.len()).map(|at| self.any_value(at)));
            if self.accepts(&point)? {
                here = Some(point);
            }
        }
        while self.trials_left > 0 {
            match (examples.next(), &mut here) {
                (Some(example), _) if self.accepts(&example)? => here = Some(example),
                (Some(refused), Some(here)) => self.approach(here, &refused)?,
                (None, None) => break,
                _ => {}
            }
            if let Some(here) = &mut here {
                (0..LEG * self.vars.len()).try_for_each(|_| self.step(here))?;
            }
        }
        Ok(if here.is_some() { Finding::Agrees } else { Finding::Untried })
    }

    /// Takes an accepted point as near to a refused one as it can, a variable at a time.
    fn approach(&mut self, here: &mut Point, refused: &[i64]) -> Result<(), Finding> {
        for at in 1..self.vars.len().min(self.trials_left) {
            let before = std::mem::replace(&mut here[at], refused[at]);
            if !self.accepts(here)? {
                here[at] = before;
                here[at] = self.edge(here, at, refused[at])?;
            }
        }
        Ok(())
    }

    /// Tries a random move from an accepted point, which stays accepted.
    fn step(&mut self, here: &mut Point) -> Result<(), Finding> {
        if self.trials_left == 0 {
            return Ok(());
        }
        let [at, other] = [(); 2].map(|()| self.random.usize(1..self.vars.len()));
        let (mut there, nudge) = (here.clone(), if self.random.bool() { 1 } else { -1 });
        match self.random.u8(..6) {
            0 => there[at] = self.any_value(at),
            1 => there[at] = i64::MAX * nudge,
            2 => there[at] = here[other],
            3 => there[at] = here[at].saturating_add(nudge),
            4 => there.swap(at, other),
            _ => {
                there[at] = here[at].saturating_add(nudge);
                there[other] = here[other].saturating_add(if self.random.bool() { 1 } else { -1 });
            }
        }
        for place in [at, other] {
            there[place] = self.allowed(place, there[place]);
        }
        if self.accepts(&there)? {
            *here = there;
        } else if at == other || there[other] == here[other] {
            here[at] = self.edge(here, at, there[at])?;
        }
        Ok(())
    }

    /// Bisects between an accepted point and a value of one variable that is refused there. Returns
    /// an accepted value that is next to a refused one.
    fn edge(&mut self, here: &[i64], at: usize, mut refused: i64) -> Result<i64, Finding> {
        let (mut point, mut accepted) = (here.to_vec(), here[at]);
        loop {
            point[at] = self.allowed(at, accepted.midpoint(refused));
            if point[at] == accepted || point[at] == refused {
                return Ok(accepted);
            } else if self.accepts(&point)? {
                accepted = point[at];
            } else {
                refused = point[at];
            }
        }
    }

    fn any_value(&mut self, at: usize) -> i64 {
        self.domains[at].nth(self.random.u128(..self.domains[at].len()))
    }

    /// The first value of a domain from this one on, or else its last.
    fn allowed(&self, at: usize, value: i64) -> i64 {
        let domain = &self.domains[at];
        domain.at_or_above(value).unwrap_or_else(|| domain.nth(domain.len() - 1))
    }
}
