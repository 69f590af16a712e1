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
//! - no propagator that claimed a fixpoint, or was not woken, could prune more;
//! - no variable outside the scope is used.
//!
//! Its `structure` and its `reader` must also agree with `holds` on every assignment. Its `sieve` is
//! tried in the same way, with some of the variables known to differ.
//!
//! A test also fails if `holds` gives the same verdict throughout, since it then checks nothing.

mod case;
mod trial;

use std::sync::Arc;

pub use case::Case;
use trial::{Trial, brute_force};

use super::constraints::AllDifferent;
use super::engine::{
    Assignment, Constraint, Differing, IntSet, Knowledge, ModelId, Outside, Sifted, Var,
};
use super::model::Auditor;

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
    let mut outcomes = Outcomes::default();
    let failures = (0..CASES).filter_map(|seed| {
        let mut case = Case::new(seed);
        let outside = Arc::new(Outside::new(build(&mut case), ""));
        let result = examine(&mut case, &outside, &mut outcomes);
        let fault = outside.fault().map(String::from).or(result.err())?;
        let mut text = format!("{fault}\n  constraint: {outside:?}");
        for (var, values) in case.domains.iter().enumerate().skip(1) {
            text += &format!("\n  {:?} in {:?}", Var::new(var), IntSet::from_iter(values.clone()));
        }
        // Leaving the scope comes first, since it may be the cause of the rest.
        Some((outside.fault().is_none(), case.assignments(), text))
    });
    let fault = failures.min().map(|(.., text)| text).or_else(|| outcomes.emptiness());
    fault.map_or(Ok(()), |text| Err(Counterexample(text)))
}

/// What `holds` has said in the cases that have a variable in their scope.
#[derive(Default)]
struct Outcomes {
    has_accepted: bool,
    has_rejected: bool,
}

impl Outcomes {
    fn emptiness(&self) -> Option<String> {
        let cause = match (self.has_accepted, self.has_rejected) {
            (true, true) => return None,
            (true, false) => {
                "`holds` accepted every assignment; choose ranges in which it can fail"
            }
            (false, true) => {
                "`holds` rejected every assignment; choose ranges in which it can hold"
            }
            (false, false) => "no `scope` had a variable; take them from `case.var`",
        };
        Some(format!("the test checked nothing: {cause}"))
    }
}

fn examine(case: &mut Case, outside: &Arc<Outside>, outcomes: &mut Outcomes) -> Result<(), String> {
    let (constraint, scope) = (&(outside.clone() as Arc<dyn Constraint>), outside.scope());
    if scope.iter().any(|x| x.index() >= case.domains.len() || !x.model_id.may_be(ModelId::UNKNOWN))
    {
        return Err("its `scope` has a variable that is not from `case.var`".into());
    }
    let domains = Vec::from_iter(case.domains.iter().cloned().map(IntSet::from_iter));
    Auditor::new(&domains, std::slice::from_ref(outside)).audit(outside);
    let solutions = brute_force(case, &**constraint)?;
    if scope.iter().any(|x| x.index() > 0) {
        outcomes.has_accepted |= !solutions.is_empty();
        outcomes.has_rejected |= solutions.len() < case.assignments();
    }
    walk(case, std::slice::from_ref(constraint), &solutions)?;
    examine_sieve(case, constraint, &domains, solutions)
}

/// Tries the sieve that a constraint makes when some of the variables are known to differ.
fn examine_sieve(
    case: &mut Case,
    constraint: &Arc<dyn Constraint>,
    domains: &[IntSet],
    mut solutions: Vec<Assignment>,
) -> Result<(), String> {
    let (mut differing, mut constraints) =
        (Differing::default(), Vec::<Arc<dyn Constraint>>::new());
    let views = Vec::from_iter(case.views());
    for _ in 0..case.size(1..=3) {
        let odds = case.size(1..=4);
        let group = Vec::from_iter(views.iter().copied().filter(|_| case.size(1..=4) <= odds));
        differing.add(&group);
        constraints.push(Arc::new(AllDifferent::new(group)));
    }
    differing.finish();
    let domain = |x: Var| domains[x.index()].iter().map(|value| x.apply(value)).collect();
    let knowledge = Knowledge { domain: &domain, differing: &differing };
    let Some(sifted) = Sifted::new(constraint, &knowledge) else { return Ok(()) };
    solutions.retain(|values| constraints.iter().all(|group| group.holds(values)));
    let context = format!("\n  in its sieve, beside {constraints:?}");
    constraints.push(Arc::new(sifted.alone()));
    walk(case, &constraints, &solutions).map_err(|fault| fault + &context)
}

/// Goes through the whole search tree, with learning and without.
fn walk(
    case: &mut Case,
    constraints: &[Arc<dyn Constraint>],
    solutions: &[Assignment],
) -> Result<(), String> {
    for (learning, mode) in [(false, "without"), (true, "with")] {
        let mut trial = Trial::new(case, constraints, solutions, learning);
        if let Err(fault) = trial.explore(&solutions.iter().collect::<Vec<_>>()) {
            return Err(format!(
                "{fault}\n  {mode} learning, after the decisions {:?}",
                trial.decisions
            ));
        }
    }
    Ok(())
}
