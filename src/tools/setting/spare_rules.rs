//! The same checks for a puzzle whose clues are statements of its model.

use crate::language::compile::Program;
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::run::{Incremental, Refuter};
use crate::solver::search::Options;

/// The claims that could each go, with the solution still the only one; and some that could all go.
pub(super) fn spare_claims(
    program: &Program,
    solution: &Assignment,
    options: &Options,
) -> Result<[Vec<usize>; 2], Error> {
    let (model, selectors) = program.model_with_selectors()?;
    let mut refuter = Refuter::of_solvable(model, options)?;
    let is_other = refuter.other_than(solution);
    let mut can_go = |gone: &[usize]| {
        let atom =
            |(at, &selector): (usize, &Atom)| if gone.contains(&at) { !selector } else { selector };
        let atoms = [is_other].into_iter().chain(selectors.iter().enumerate().map(atom));
        refuter.core(&Vec::from_iter(atoms)).map(|core| core.is_some())
    };
    let (mut each, mut together) = (Vec::new(), Vec::new());
    // The genre's rules tend to come first, and the clues are what a setter would drop.
    for claim in (0..selectors.len()).rev() {
        if can_go(&[claim])? {
            each.insert(0, claim);
            let more = [&[claim], &together[..]].concat();
            together = if together.is_empty() || can_go(&more)? { more } else { together };
        }
    }
    Ok([each, together])
}

/// Some variables whose values in a solution rule out every other, and of which none is spare.
pub(super) fn telling_values(
    search: &mut Incremental,
    visible: &[Var],
    solution: &Assignment,
) -> Result<Vec<Var>, Error> {
    let mut other = |told: &[Var]| {
        let atoms = Vec::from_iter(told.iter().map(|&x| x.equals(solution.value(x))));
        let found = search.solutions(&atoms, 2)?;
        let differs = |&&x: &&Var| found.iter().any(|other| other.value(x) != solution.value(x));
        Ok::<_, Error>(visible.iter().find(differs).copied())
    };
    let mut told = Vec::new();
    while let Some(x) = other(&told)? {
        told.push(x);
    }
    for at in (0..told.len()).rev() {
        let rest = [&told[..at], &told[at + 1..]].concat();
        told = if other(&rest)?.is_none() { rest } else { told };
    }
    Ok(told)
}
