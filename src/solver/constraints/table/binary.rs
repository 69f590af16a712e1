//! A table of two small variables: each value has a mask of the other's values that go with it.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Conflict, Domains, Propagator, Setup, Status, Var, Wake};

struct Side {
    x: Var,
    from: i64,
    partners: Vec<u64>,
}

struct Binary([Side; 2]);

pub(super) fn try_post(xs: &[Var], rows: &[Vec<i64>], setup: &mut Setup<'_>) -> bool {
    let &[x, y] = xs else { return false };
    let from = [0, 1].map(|column| rows.iter().map(|row| row[column]).min().unwrap_or(0));
    let bits: Vec<[u64; 2]> =
        rows.iter().map(|row| [0, 1].map(|column| row[column].abs_diff(from[column]))).collect();
    if bits.iter().flatten().any(|&bit| bit >= 64) {
        return false;
    }
    let side = |x: Var, column: usize| {
        let mut partners =
            vec![0; bits.iter().map(|row| row[column] as usize + 1).max().unwrap_or(0)];
        bits.iter().for_each(|row| partners[row[column] as usize] |= 1 << row[1 - column]);
        Side { x, from: from[column], partners }
    };
    setup.add(Binary([side(x, 0), side(y, 1)]), Wake::Domain, xs);
    true
}

impl Propagator for Binary {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let [first, second] = &self.0;
        for (side, other) in [(first, second), (second, first)] {
            let left = domains.window(other.x, other.from);
            let supported = Ones(left)
                .filter_map(|bit| other.partners.get(bit))
                .fold(0, |all, mask| all | mask);
            domains.remove_window(side.x, side.from, !supported, |why, value| {
                let partners =
                    side.partners.get((value - side.from) as usize).copied().unwrap_or(0);
                if why.min(other.x) == why.max(other.x) && partners.count_ones() > 2 {
                    why.bounds(other.x)
                } else {
                    why.all(Ones(partners).map(|bit| other.x.differs(other.from + bit as i64)))
                }
            })?;
        }
        Ok(Status::Fixpoint)
    }
}
