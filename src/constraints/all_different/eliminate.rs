//! Removes the value of each fixed variable from the others, for domains of any width.

use crate::{Cell, Conflict, Domains, Propagator, Setup, Status, Var, Wake};

struct Eliminate {
    /// The variables whose values have been removed come first.
    xs: Vec<Var>,
    settled: Cell,
}

pub(super) fn post(xs: &[Var], setup: &mut Setup<'_>) {
    let settled = setup.new_cell(0);
    setup.add(Eliminate { xs: xs.to_vec(), settled }, Wake::Fixed, xs);
}

impl Propagator for Eliminate {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let mut settled = domains.get(self.settled) as usize;
        let unsettled = settled..self.xs.len();
        for index in unsettled {
            let x = self.xs[index];
            let Some(value) = domains.value(x) else { continue };
            self.xs.swap(index, settled);
            settled += 1;
            domains.spend(2 * (self.xs.len() - settled));
            for &other in &self.xs[settled..] {
                domains.remove(other, value, |why| why.add(x.equals(value)))?;
            }
        }
        domains.set(self.settled, settled as u64);
        Ok(Status::Again)
    }
}
