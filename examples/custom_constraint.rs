//! Adds a constraint type, `apart(x, y, gap)`, and solves a model that uses it.

use cpsolve::*;

/// `x` and `y` differ by at least `gap`.
#[derive(Clone, Copy, Debug)]
pub struct Apart(pub Var, pub Var, pub u8);

impl Constraint for Apart {
    fn scope(&self) -> Vec<Var> {
        vec![self.0, self.1]
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.value(self.0).abs_diff(values.value(self.1)) >= self.2.into()
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(*self, Wake::Fixed, &self.scope());
    }
}

impl Propagator for Apart {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Apart(x, y, gap) = *self;
        for (fixed, other) in [(x, y), (y, x)] {
            let Some(value) = domains.value(fixed) else { continue };
            for near in (1 - i64::from(gap)..gap.into()).flat_map(|by| value.checked_add(by)) {
                domains.remove(other, near, |why| why.add(fixed.equals(value)))?;
            }
        }
        Ok(Status::Again)
    }
}

fn main() -> std::process::ExitCode {
    let registry = Registry::new().with("apart(x, y, gap)", |a| {
        let (x, y, gap) = (a.var()?, a.var()?, a.int()?);
        Ok(Apart(x, y, gap.try_into().map_err(|_| a.reject("the gap must be from 0 to 255"))?))
    });
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/custom_constraint.cp");
    let default = (std::env::args().len() == 1).then(|| model.into());
    cli::run(registry, std::env::args_os().chain(default))
}

#[test]
fn agrees_with_its_definition() {
    testkit::check(|case| Apart(case.var(0..=6), case.var(0..=6), case.size(0..=3) as u8));
}
