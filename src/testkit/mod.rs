//! Checks a constraint's propagators against its [`holds`](crate::Constraint::holds).
//!
//! ```
//! use cpsolve::constraints::AllDifferent;
//!
//! cpsolve::testkit::check(|case| AllDifferent::new(case.vars(0..=4, 1..=4)));
//! ```
//!
//! Each of a few hundred seeded cases has small random domains with holes, views, constants and
//! repeated variables, in every representation. Its whole search tree is walked, with learning
//! and without, and at each node:
//! - no solution has been lost, and none is invented;
//! - every reason cites only what was true, and forces what it explains;
//! - no propagator that claimed a fixpoint, or was not woken, could prune more.

mod case;
mod trial;

use std::sync::Arc;

pub use case::Case;
use trial::{Trial, brute_force};

use crate::engine::{Constraint, IntSet, Var};

const CASES: u64 = 300;

/// What went wrong, and on which domains and decisions.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Counterexample(String);

/// Tests the constraints that `build` makes.
///
/// # Panics
/// With the counterexample, if there is one.
#[track_caller]
pub fn check<C: Constraint>(build: impl Fn(&mut Case) -> C) {
    if let Err(counterexample) = try_check(build) {
        panic!("{counterexample}");
    }
}

/// Like [`check`], but returns the counterexample: the one with the fewest assignments.
pub fn try_check<C: Constraint>(build: impl Fn(&mut Case) -> C) -> Result<(), Counterexample> {
    let failures = (0..CASES).filter_map(|seed| {
        let mut case = Case::new(seed);
        let constraint: Arc<dyn Constraint> = Arc::new(build(&mut case));
        let fault = examine(&mut case, &constraint).err()?;
        let mut text = format!("{fault}\n  constraint: {constraint:?}");
        for (var, values) in case.domains.iter().enumerate().skip(1) {
            text += &format!(
                "\n  {:?} in {:?}",
                Var::new(var),
                values.iter().copied().collect::<IntSet>()
            );
        }
        Some((case.domains.iter().map(Vec::len).product::<usize>(), text))
    });
    failures.min().map_or(Ok(()), |(_, text)| Err(Counterexample(text)))
}

fn examine(case: &mut Case, constraint: &Arc<dyn Constraint>) -> Result<(), String> {
    let solutions = brute_force(case, &**constraint)?;
    for (learning, mode) in [(false, "without"), (true, "with")] {
        let mut trial = Trial::new(case, constraint, &solutions, learning);
        if let Err(fault) = trial.explore(&solutions.iter().collect::<Vec<_>>()) {
            return Err(format!(
                "{fault}\n  {mode} learning, after the decisions {:?}",
                trial.decisions
            ));
        }
    }
    Ok(())
}
