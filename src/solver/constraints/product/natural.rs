//! The product of two different variables that are never negative. Each bound then follows from just
//! two others, and its reason is as weak as will do.

use crate::solver::engine::{Atom, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

struct NaturalProduct {
    factors: [Var; 2],
    product: Var,
}

/// The hints. That of a factor's bound has the factor's place added.
const LEAST_PRODUCT: u32 = 0;
const GREATEST_PRODUCT: u32 = 2;
const LEAST_FACTOR: u32 = 4;
const GREATEST_FACTOR: u32 = 6;

/// Posts the product if it suits this propagator.
pub(super) fn try_post(factors: [Var; 2], product: Var, setup: &mut Setup<'_>) -> bool {
    let (domains, [x, y]) = (setup.domains(), factors);
    let is_natural = |x: Var, limit: i64| domains.min(x) >= 0 && domains.max(x) < limit;
    let suits = x.parts().0 != y.parts().0
        && factors.iter().all(|&x| is_natural(x, 1 << 31))
        && is_natural(product, 1 << 62);
    if suits {
        setup.add(NaturalProduct { factors, product }, Wake::Bounds, &[x, y, product]);
    }
    suits
}

/// For a numerator that is not negative.
fn ceiling(numerator: i64, denominator: i64) -> i64 {
    (numerator + denominator - 1) / denominator
}

impl Propagator for NaturalProduct {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let NaturalProduct { factors: [x, y], product } = *self;
        domains.spend(6);
        let (least, most) = (domains.min(x) * domains.min(y), domains.max(x) * domains.max(y));
        let (low, high) = (domains.min(product), domains.max(product));
        domains.set_min(product, least.min(high + 1), |why| why.later(LEAST_PRODUCT))?;
        domains.set_max(product, most.max(low - 1), |why| why.later(GREATEST_PRODUCT))?;
        for (place, (own, other)) in (0..).zip([(x, y), (y, x)]) {
            let (least, most) = (domains.min(other), domains.max(other));
            if domains.max(own) * least > high {
                domains.set_max(own, high / least, |why| why.later(GREATEST_FACTOR + place))?;
            }
            if domains.min(own) * most < low && most > 0 {
                let needed = ceiling(low, most).min(domains.max(own) + 1);
                domains.set_min(own, needed, |why| why.later(LEAST_FACTOR + place))?;
            }
        }
        Ok(Status::Again)
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (product, place) = (self.product, hint as usize % 2);
        let (own, other) = (self.factors[place], self.factors[1 - place]);
        let subject = if hint < LEAST_FACTOR { product } else { own };
        let (least, most) = (why.min(other), why.max(other));
        // The goal is that the subject is at least `above`, or that it is at most `below`.
        let above = (!goal).upper_bound_of(subject).unwrap_or(why.max(subject)) + 1;
        let below = goal.upper_bound_of(subject).unwrap_or(why.min(subject) - 1);
        match hint - place as u32 {
            LEAST_PRODUCT => why.all([other.at_least(least), own.at_least(ceiling(above, least))]),
            GREATEST_PRODUCT if most == 0 => why.add(other.at_most(0)),
            GREATEST_PRODUCT if why.max(own) == 0 => why.add(own.at_most(0)),
            GREATEST_PRODUCT => why.all([other.at_most(most), own.at_most(below / most)]),
            LEAST_FACTOR => {
                why.all([other.at_most(most), product.at_least((above - 1) * most + 1)])
            }
            _ => why.all([other.at_least(least), product.at_most((below + 1) * least - 1)]),
        }
    }
}
