//! Tells each constraint which variables differ, so that it can make a [`Sieve`](crate::Sieve).

use std::sync::Arc;

use super::combinations;
use super::row::{Infeasible, Row, Rows};
use crate::solver::constraints::Linear;
use crate::solver::engine::{Constraint, Differing, Knowledge, Relation, Sifted, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// How many of a model's solutions are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Few,
    All,
}

/// From every all-different, `!=`, `<` and table of two, over variables that a sieve could take.
fn differing(model: &Model) -> Differing {
    let is_small = |x: &Var| {
        let (min, max) = model.bounds(x.index());
        max.abs_diff(min) < 64
    };
    let (mut differing, mut pairs) = (Differing::default(), 0);
    for constraint in model.stop.until_due(&model.constraints) {
        let xs = match constraint.structure() {
            Structure::AllDifferent(xs) if xs.len() <= 64 => xs.to_vec(),
            Structure::Table(&[x, y], rows) if rows.iter().all(|row| row[0] != row[1]) => {
                vec![x, y]
            }
            Structure::Linear(terms, Relation::NotEqual, 0)
            | Structure::Linear(terms, Relation::AtMost, ..0) => match terms[..] {
                [(1, x), (-1, y)] | [(-1, x), (1, y)] => vec![x, y],
                _ => continue,
            },
            _ => continue,
        };
        pairs += xs.len() * xs.len();
        if pairs > model.tuning.max_differing {
            break;
        } else if xs.iter().all(is_small) {
            differing.add(&xs);
        }
    }
    differing.finish();
    differing
}

/// Gives sieves to the constraints that make one, and adds short equations that follow from the
/// stated ones and the totals of the permutations.
pub(super) fn add(model: &mut Model, rows: &Rows, wanted: Wanted) -> Result<(), Infeasible> {
    let differing = differing(model);
    if differing.is_empty() {
        return Ok(());
    }
    let mut constraints = std::mem::take(&mut model.constraints);
    let knowledge = Knowledge { domain: &|x| model.domain(x), differing: &differing };
    // A listing or a count spends its time among solutions, where little is left to prune.
    let sift = |constraint: &Arc<dyn Constraint>| {
        let is_permutation = matches!(constraint.structure(), Structure::AllDifferent(_));
        if is_permutation && wanted == Wanted::All {
            return None;
        }
        let sifted = Sifted::new(constraint, &knowledge)?;
        // An all-different has faster ways to prune its own variables.
        let pays = if is_permutation {
            sifted.has_overlaps()
        } else {
            wanted == Wanted::Few || !sifted.is_optional()
        };
        if pays { Some(sifted) } else { None }
    };
    let mut has_sums = false;
    for constraint in model.stop.until_due(&mut constraints) {
        if let Some(sifted) = sift(constraint) {
            model.tuning.take(Route::Sieve);
            has_sums |= matches!(constraint.structure(), Structure::Linear(..));
            *constraint = Arc::new(sifted);
        }
    }
    let implied = if has_sums {
        combinations::short_rows(rows, &knowledge, model.tuning)?
    } else {
        Vec::new()
    };
    for Row { terms, total, .. } in implied {
        model.tuning.take(Route::Combination);
        let equation: Arc<dyn Constraint> = Arc::new(Linear::new(terms, Relation::Equal, total));
        constraints.push(sift(&equation).map_or(equation, |sifted| Arc::new(sifted.implied())));
    }
    model.constraints = constraints;
    Ok(())
}
