//! `x + y + … = total` over small domains. It prunes bounds, and once two variables are left it
//! prunes every value: each one's domain is the other's, reversed and shifted.

use super::row::Reduced;
use crate::solver::engine::bits::{Ones, shifted};
use crate::solver::engine::{Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why};

struct UnitSum {
    xs: Vec<Var>,
    total: i64,
}

/// Posts the equation if it suits this propagator.
pub(super) fn try_post(row: &Reduced<i64>, setup: &mut Setup<'_>) -> bool {
    let domains = setup.domains();
    // The general propagator has the better reasons for a long sum.
    let longest = if setup.is_learning() { 2 } else { 64 };
    let suits = row.terms.len() <= longest
        && domains.is_true(row.condition)
        && row.terms.iter().all(|&(a, x)| a == 1 && domains.max(x) - domains.min(x) < 64);
    if suits {
        setup.add(UnitSum { xs: row.vars(), total: row.total }, Wake::Domain, &row.vars());
    }
    suits
}

impl UnitSum {
    fn cite_all_but(&self, why: &mut Why<'_>, except: &[Var]) {
        self.xs.iter().filter(|x| !except.contains(x)).for_each(|&x| why.bounds(x));
    }

    /// Keeps the values of `x` and `y` that add up to `rest`.
    #[inline]
    fn pair(&self, domains: &mut Domains, x: Var, y: Var, rest: i64) -> Result<Status, Conflict> {
        let pair = [x, y];
        // Reading a negated view reverses a word, so turn the equation to have as few as can be.
        let (x, y) = if x.parts().1 > 0 {
            (x, y.mirrored() + (rest + 1))
        } else {
            (x.mirrored(), y - (rest + 1))
        };
        let (x_from, y_from) = (domains.min(x), domains.min(y));
        let (x_values, y_values) = (domains.window(x, x_from), domains.window(y, y_from));
        let x_gone = x_values & !shifted(y_values, y_from - x_from);
        let y_gone = y_values & !shifted(x_values, x_from - y_from);
        for (x, from, gone, partner) in [(x, x_from, x_gone, y), (y, y_from, y_gone, x)] {
            if gone != 0 {
                domains.remove_window(x, from, gone, |why, value| {
                    self.cite_all_but(why, &pair);
                    why.add(partner.differs(value));
                })?;
            }
        }
        if (x_values ^ x_gone).is_power_of_two() {
            return Ok(Status::Done);
        }
        Ok(Status::Fixpoint)
    }
}

impl Propagator for UnitSum {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        // How far the total lies above the least sum, and below the greatest.
        let (mut above, mut below) = (self.total, -self.total);
        let (mut open, mut widest) = (0u64, 0);
        for (index, &x) in self.xs.iter().enumerate() {
            let (min, max) = (domains.min(x), domains.max(x));
            (above, below) = (above - min, below + max);
            widest = widest.max(max - min);
            open |= u64::from(min != max) << index;
        }
        if above < 0 || below < 0 {
            return Err(domains.fail(|why| self.cite_all_but(why, &[])));
        }
        let mut indices = Ones(open);
        if let (Some(first), Some(second), None) = (indices.next(), indices.next(), indices.next())
        {
            let (x, y) = (self.xs[first], self.xs[second]);
            return self.pair(domains, x, y, above + domains.min(x) + domains.min(y));
        } else if widest <= above.min(below) {
            return Ok(Status::Fixpoint);
        }
        for x in Ones(open).map(|index| self.xs[index]) {
            let (min, max) = (domains.min(x), domains.max(x));
            domains.set_max(x, min + above, |why| self.cite_all_but(why, &[x]))?;
            domains.set_min(x, max - below, |why| self.cite_all_but(why, &[x]))?;
        }
        Ok(if open & (open - 1) == 0 { Status::Fixpoint } else { Status::Again })
    }
}
