//! Splits an order of the variables into those to branch on and those that equations then force.
//!
//! Gaussian elimination from the last variable backwards finds every variable that earlier ones
//! determine, even when no one stated equation says so.

use super::shape::{MAX_SIZE, Shape, SweepSum};
use crate::solver::engine::Relation;
use crate::solver::presolve::gcd;

/// A variable to branch on, which the first step lacks, and what follows from it.
pub(super) struct Placement {
    pub chosen: Option<usize>,
    /// Each with the equation that gives its value. These equations imply all the others.
    pub forced: Vec<(usize, usize)>,
}

pub(super) struct Schedule {
    pub steps: Vec<Placement>,
    /// The shape's sums, and then any derived equations that the steps use.
    pub sums: Vec<SweepSum>,
}

impl Schedule {
    /// `None` if the equations contradict each other, or their numbers grow too large.
    pub fn new(shape: &Shape, order: &[usize]) -> Option<Schedule> {
        let mut pending = eliminate(shape, order)?;
        let free = order.iter().filter(|&&var| pending.iter().all(|row| row.0 != var));
        let choices: Vec<_> = [None].into_iter().chain(free.copied().map(Some)).collect();
        let mut schedule = Schedule { steps: Vec::new(), sums: shape.sums.clone() };
        let mut is_placed = vec![false; order.len()];
        for chosen in choices {
            chosen.inspect(|&var| is_placed[var] = true);
            let gives = |sum: &SweepSum, var: usize, is_placed: &[bool]| {
                sum.terms.iter().all(|term| term.0 == var || is_placed[term.0])
            };
            let mut ready: Vec<_> =
                pending.extract_if(.., |(var, row)| gives(row, *var, &is_placed)).collect();
            let mut forced = Vec::new();
            while !ready.is_empty() {
                // A stated equation is cheaper, since its partial sum is being kept anyway.
                let stated = ready.iter().enumerate().find_map(|(place, &(var, _))| {
                    let is_apt = |sum: &SweepSum| {
                        sum.is_equation()
                            && sum.terms.iter().any(|term| term.0 == var)
                            && gives(sum, var, &is_placed)
                    };
                    Some((place, shape.sums.iter().position(is_apt)?))
                });
                let lightest = (0..ready.len()).min_by_key(|&place| ready[place].1.size())?;
                let (place, sum) = stated.unwrap_or((lightest, schedule.sums.len()));
                let (var, row) = ready.swap_remove(place);
                schedule.sums.extend(stated.is_none().then_some(row));
                is_placed[var] = true;
                forced.push((var, sum));
            }
            schedule.steps.push(Placement { chosen, forced });
        }
        Some(schedule)
    }

    /// The variables as they are placed.
    pub fn order(&self) -> Vec<usize> {
        let placed = |step: &Placement| {
            step.chosen.into_iter().chain(step.forced.iter().map(|f| f.0)).collect::<Vec<_>>()
        };
        self.steps.iter().flat_map(placed).collect()
    }
}

/// Each forced variable, with an equation in it and in earlier variables that are not forced.
fn eliminate(shape: &Shape, order: &[usize]) -> Option<Vec<(usize, SweepSum)>> {
    let width = order.len();
    let dense = |sum: &SweepSum| {
        let mut row = vec![0; width + 1];
        sum.terms.iter().for_each(|&(var, factor)| row[var] = factor);
        row[width] = sum.total;
        row
    };
    let mut rows: Vec<Vec<i64>> =
        shape.sums.iter().filter(|sum| sum.is_equation()).map(dense).collect();
    let mut pivots = Vec::new();
    for &var in order.iter().rev() {
        let done = pivots.len();
        let candidates = (done..rows.len()).filter(|&row| rows[row][var] != 0);
        let Some(row) = candidates.min_by_key(|&row| rows[row][var].unsigned_abs()) else {
            continue;
        };
        rows.swap(done, row);
        let pivot = std::mem::take(&mut rows[done]);
        for other in rows.iter_mut().filter(|other| other.get(var).is_some_and(|&a| a != 0)) {
            let scale = other[var];
            for (entry, &p) in other.iter_mut().zip(&pivot) {
                *entry = entry.checked_mul(pivot[var])?.checked_sub(p.checked_mul(scale)?)?;
            }
            let common =
                |factor, &entry: &i64| if factor == 1 { 1 } else { gcd(factor, entry.into()) };
            if let factor @ 2.. = i64::try_from(other.iter().fold(0, common)).ok()? {
                other.iter_mut().for_each(|entry| *entry /= factor);
            }
        }
        rows[done] = pivot;
        pivots.push(var);
    }
    if !rows[pivots.len()..].iter().all(|row| row[width] == 0) {
        return None;
    }
    let sparse = |(var, row): (usize, Vec<i64>)| {
        let terms = row[..width].iter().copied().enumerate().filter(|term| term.1 != 0).collect();
        let sum = SweepSum { terms, relation: Relation::Equal, total: row[width] };
        (sum.size() <= MAX_SIZE).then_some((var, sum))
    };
    pivots.into_iter().zip(rows).map(sparse).collect()
}
