//! How near an equation's total is to the least or the greatest that its terms can make, given which
//! of them differ. Two loose equations may add up to a tight one, if the terms of one differ from
//! those of the other.

use super::row::{Infeasible, Row};
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Knowledge, Var};

/// The most equations that are tried in pairs, and the most terms in a sum of them.
const MAX_ROWS: usize = 24;
const MAX_TERMS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Tightness {
    /// How far the total is from the nearer end.
    pub slack: i64,
    /// The groups of terms that all differ, and how far they can vary in all.
    groups: usize,
    range: i64,
}

impl Tightness {
    /// For a row of small variables whose coefficients are 1 and -1.
    pub fn new(row: &Row, knowledge: &Knowledge<'_>) -> Result<Option<Tightness>, Infeasible> {
        let (mut least, mut most, mut groups) = (0, 0, 0);
        for sign in [1, -1] {
            let xs = row.terms.iter().filter(|term| term.0 == sign).map(|term| term.1);
            for group in knowledge.groups(&Vec::from_iter(xs)) {
                let Some(origin) = knowledge.origin(&group) else { return Ok(None) };
                let values = group.iter().fold(0, |all, &x| all | knowledge.word(x, origin));
                let spare = (values.count_ones() as usize).checked_sub(group.len());
                let value = |bit: usize| sign * (origin + bit as i64);
                let low: i64 = Ones(values).take(group.len()).map(value).sum();
                let high: i64 = Ones(values).skip(spare.ok_or(Infeasible)?).map(value).sum();
                least += low.min(high);
                most += low.max(high);
                groups += 1;
            }
        }
        let slack = (row.total - least).min(most - row.total);
        if slack < 0 {
            return Err(Infeasible);
        }
        Ok(Some(Tightness { slack, groups, range: most - least }))
    }

    /// How much the slack cuts from the groups' ranges. It is negative if there is slack to spare.
    fn bite(self) -> i64 {
        self.range - self.groups as i64 * self.slack
    }
}

struct Part {
    row: Row,
    tightness: Tightness,
    is_stated: bool,
}

/// Adds up the two rows whose sum bites hardest, for as long as that is harder than either does.
pub(super) fn tight_sums(rows: &[&Row], knowledge: &Knowledge<'_>) -> Result<Vec<Row>, Infeasible> {
    let mut parts = Vec::new();
    for &row in rows.iter().filter(|row| row.terms.len() > 3) {
        if parts.len() < MAX_ROWS
            && let Some(tightness) = Tightness::new(row, knowledge)?
            && tightness.groups > 1
        {
            parts.push(Part { row: row.clone(), tightness, is_stated: true });
        }
    }
    let (mut is_used, mut sums) = (vec![false; parts.len()], Vec::new());
    for at in 0.. {
        if at == parts.len() {
            sums.retain(|&([a, b], _): &([usize; 2], Part)| !is_used[a] && !is_used[b]);
            let best = (0..sums.len()).max_by_key(|&at| sums[at].1.tightness.bite());
            let Some(([a, b], sum)) = best.map(|best| sums.swap_remove(best)) else { break };
            (is_used[a], is_used[b]) = (true, true);
            is_used.push(false);
            parts.push(sum);
        }
        for other in (0..at).filter(|&other| !is_used[other]) {
            sums.extend(sum(&parts[other], &parts[at], knowledge)?.map(|sum| ([other, at], sum)));
        }
    }
    let is_wanted = |part: &Part| !part.is_stated && part.tightness.bite() > 0;
    Ok(parts.into_iter().filter(is_wanted).map(|part| part.row).collect())
}

/// The sum of two rows that share no variable, if it bites harder than they do.
fn sum(a: &Part, b: &Part, knowledge: &Knowledge<'_>) -> Result<Option<Part>, Infeasible> {
    let mut terms: Vec<(i64, Var)> = [&a.row.terms[..], &b.row.terms].concat();
    terms.sort_unstable_by_key(|term| term.1);
    if terms.len() > MAX_TERMS || terms.windows(2).any(|pair| pair[0].1 == pair[1].1) {
        return Ok(None);
    }
    let row = Row { terms, is_equation: true, total: a.row.total + b.row.total };
    let Some(tightness) = Tightness::new(&row, knowledge)? else { return Ok(None) };
    let (first, second) = (a.tightness.bite(), b.tightness.bite());
    if tightness.bite() <= first.max(second).min(first + second) {
        return Ok(None);
    }
    Ok(Some(Part { row, tightness, is_stated: false }))
}
