//! Removes the value of each fixed variable from the others, for domains of any width.

use crate::solver::engine::{Cell, Conflict, Domains, Propagator, Setup, Status, Var, Wake};

struct Eliminate {
    /// The variables whose values have been removed come first.
    xs: Vec<Var>,
    settled: Cell,
    /// A value that may repeat.
    except: Option<Var>,
}

pub(super) fn post(xs: &[Var], except: Option<Var>, setup: &mut Setup<'_>) {
    let settled = setup.new_cell(0);
    setup
        .add(Eliminate { xs: xs.to_vec(), settled, except }, Wake::Fixed, xs)
        .and_on(Wake::Fixed, except.as_slice());
}

impl Propagator for Eliminate {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        if self.except.is_some_and(|except| !domains.is_fixed(except)) {
            return Ok(Status::Fixpoint);
        }
        let mut settled = domains.get(self.settled) as usize;
        let unsettled = settled..self.xs.len();
        for index in unsettled {
            let x = self.xs[index];
            let Some(value) = domains.value(x) else { continue };
            self.xs.swap(index, settled);
            settled += 1;
            if self.except.is_some_and(|except| domains.min(except) == value) {
                continue;
            }
            domains.spend(2 * (self.xs.len() - settled));
            for &other in &self.xs[settled..] {
                domains.remove(other, value, |why| {
                    why.add(x.equals(value));
                    why.all(self.except.map(|except| except.differs(value)));
                })?;
            }
        }
        domains.set(self.settled, settled as u64);
        Ok(Status::Again)
    }
}
