//! `x * y = z`, by bounds. A variable times itself, or itself and a constant, also gets its roots.

mod natural;

use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Propagator, Reader, Reading, Setup, Status,
    Structure, Var, Wake, Why,
};

/// The first variable times the second equals the third.
#[derive(Clone, Debug)]
pub struct Product {
    x: Var,
    y: Var,
    z: Var,
}

impl Product {
    /// `x * y = z`.
    pub fn new(x: Var, y: Var, z: Var) -> Product {
        Product { x, y, z }
    }
}

impl Constraint for Product {
    fn scope(&self) -> Vec<Var> {
        vec![self.x, self.y, self.z]
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.value(self.x).checked_mul(values.value(self.y)) == Some(values.value(self.z))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if natural::try_post([self.x, self.y], self.z, setup) {
            return;
        }
        for factor in [self.x, self.y] {
            setup.clause([factor.differs(0), self.z.equals(0)]);
        }
        setup.add(self.clone(), Wake::Bounds, &self.scope());
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Product(self.x, self.y, self.z)
    }

    /// The residue is the product of the factors so far, and `z` if that came first.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (result, first) = (reading.turn(2), reading.turn(0).min(reading.turn(1)));
        let reader = Reader::new(2, move |turn, value, residue| {
            let so_far = if turn == first { 1 } else { residue[0] as i64 };
            match so_far.checked_mul(value) {
                _ if turn == result => residue[1] = value as u64,
                Some(product) => residue[0] = product as u64,
                None => return false,
            }
            turn < 2 || residue[0] == residue[1]
        });
        Some(reader.within(move |turn, residue| {
            let [so_far, z] = [residue[0] as i64, residue[1] as i64];
            match z.checked_div(so_far) {
                _ if turn == 2 && result == 2 => so_far..=so_far,
                Some(factor) if turn == 2 => factor..=factor,
                _ => i64::MIN..=i64::MAX,
            }
        }))
    }
}

fn ends(domains: &Domains, x: Var) -> [i128; 2] {
    [domains.min(x).into(), domains.max(x).into()]
}

/// Keeps `x` between the least and the greatest of some bounds, because of the bounds of `cited`.
fn confine(
    domains: &mut Domains,
    x: Var,
    lows: &[i128],
    highs: &[i128],
    cited: [Var; 2],
) -> Result<(), Conflict> {
    let why = |why: &mut Why<'_>| cited.into_iter().for_each(|x| why.bounds(x));
    let low = lows.iter().copied().min().unwrap_or(i128::MAX).max(i64::MIN.into());
    let high = highs.iter().copied().max().unwrap_or(i128::MIN).min(i64::MAX.into());
    let (Ok(low), Ok(high)) = (low.try_into(), high.try_into()) else {
        return Err(domains.fail(why));
    };
    domains.set_min(x, low, why)?;
    domains.set_max(x, high, why)
}

/// Narrows `x` to the quotients `z / y`.
fn divide(domains: &mut Domains, x: Var, y: Var, z: Var) -> Result<(), Conflict> {
    let ([y_min, y_max], [z_min, z_max]) = (ends(domains, y), ends(domains, z));
    if (y_min..=y_max).contains(&0) && (z_min..=z_max).contains(&0) {
        return Ok(());
    }
    let (mut lows, mut highs) = ([i128::MAX; 4], [i128::MIN; 4]);
    for (at, divisor) in [y_min, y_max, 1, -1].into_iter().enumerate() {
        if divisor != 0 && (y_min..=y_max).contains(&divisor) {
            let (least, most) = if divisor > 0 { (z_min, z_max) } else { (-z_max, -z_min) };
            (lows[at], highs[at]) =
                (-(-least).div_euclid(divisor.abs()), most.div_euclid(divisor.abs()));
        }
    }
    confine(domains, x, &lows, &highs, [y, z])
}

#[doc(hidden)]
impl Propagator for Product {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Product { x, y, z } = *self;
        domains.spend(30);
        let ([a, b], [c, d]) = (ends(domains, x), ends(domains, y));
        let corners = [a * c, a * d, b * c, b * d];
        let ((plain, sign, shift), (other, other_sign, other_shift)) = (x.parts(), y.parts());
        let step = other_shift - shift;
        if (plain, sign) != (other, other_sign) || step.abs() >= 1 << 62 {
            confine(domains, z, &corners, &corners, [x, y])?;
            divide(domains, x, y, z)?;
            divide(domains, y, x, z)?;
            return Ok(Status::Again);
        }
        let lowest = (-step / 2).clamp(a, b);
        confine(domains, z, &[lowest * (lowest + step)], &[a * c, b * d], [x, x])?;
        // Completing the square gives `(2 * x + step)^2 = 4 * z + step^2`.
        let [least, most] = ends(domains, z).map(|end| (4 * end + step * step).max(0));
        let (up, down) = (
            |twice: i128| -(step - twice).div_euclid(2),
            |twice: i128| (twice - step).div_euclid(2),
        );
        confine(domains, x, &[up(-most.isqrt())], &[down(most.isqrt())], [z, z])?;
        // The values between the roots are out.
        let root = if least > 0 { (least - 1).isqrt() + 1 } else { 0 };
        let (below, above, floor) =
            (down(-root) as i64, up(root) as i64, z.at_least(domains.min(z)));
        if domains.min(x) > below {
            domains.set_min(x, above, |why| why.all([floor, x.at_least(below + 1)]))?;
        } else if domains.max(x) < above {
            domains.set_max(x, below, |why| why.all([floor, x.at_most(above - 1)]))?;
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        Product::new(case.var(0..=4), case.var(0..=5), case.var(0..=14))
    });
    crate::solver::testkit::check(|case| {
        Product::new(case.var(-4..=4), case.var(-4..=4), case.var(-9..=9))
    });
    crate::solver::testkit::check(|case| {
        let x = case.var(-4..=4);
        Product::new(x, x + case.int(-3..=3), case.var(-2..=10))
    });
}
