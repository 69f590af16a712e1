//! Compares what some counts of flags need with what others allow. If 861 dominoes must be laid, and
//! there are 861 kinds with at most one of each, then there is exactly one of each.
//!
//! It adds up *families* of counts: all of one kind, and each layer of them that do not overlap.

use std::cmp::Ordering;

use super::row::{Infeasible, Row};
use crate::solver::constraints::{Clause, Linear};
use crate::solver::engine::{Relation, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

const MAX_LAYERS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    AtLeast,
    Exactly,
    AtMost,
}

struct Count {
    flags: Vec<usize>,
    kind: Kind,
    total: u64,
}

/// The sum of some counts.
struct Family<'a> {
    kind: Kind,
    members: Vec<&'a Count>,
    /// For each variable, how many of them it is in.
    weights: Vec<u32>,
    total: u64,
}

impl<'a> Family<'a> {
    fn new(kind: Kind, vars: usize) -> Family<'a> {
        Family { kind, members: Vec::new(), weights: vec![0; vars], total: 0 }
    }

    fn add(&mut self, count: &'a Count) {
        count.flags.iter().for_each(|&flag| self.weights[flag] += 1);
        self.total += count.total;
        self.members.push(count);
    }

    /// How its total compares with the most that the counts of `limits` leave it.
    fn against(&self, limits: &Family<'_>) -> Option<Ordering> {
        // So many times the limits cover each flag that they have. Any other flag is at most 1.
        let (mut times, mut over, mut uncovered) = (0, 1, 0);
        for (&own, &limited) in self.weights.iter().zip(&limits.weights) {
            let (own, limited) = (u128::from(own), u128::from(limited));
            if limited == 0 {
                uncovered += own;
            } else if own * over > times * limited {
                (times, over) = (own, limited);
            }
        }
        let most = times * u128::from(limits.total) + over * uncovered;
        if times == 0 { None } else { Some((over * u128::from(self.total)).cmp(&most)) }
    }
}

/// The rows that count flags, without those that some row makes 0.
fn counts(model: &Model, rows: &[Row]) -> Vec<Count> {
    let mut counts = Vec::new();
    for row in rows {
        let sign = row.terms[0].0;
        if row.terms.iter().all(|&(a, x)| a == sign && model.bounds(x.index()) == (0, 1))
            && let Ok(total) = u32::try_from(sign * row.total)
        {
            let kind = match (row.is_equation, sign) {
                (true, _) => Kind::Exactly,
                (false, 1) => Kind::AtMost,
                (false, _) => Kind::AtLeast,
            };
            let flags = row.terms.iter().map(|term| term.1.index()).collect();
            counts.push(Count { flags, kind, total: total.into() });
        }
    }
    let mut is_zero = vec![false; model.domains.len()];
    for count in counts.iter().filter(|count| count.total == 0 && count.kind != Kind::AtLeast) {
        count.flags.iter().for_each(|&flag| is_zero[flag] = true);
    }
    counts.iter_mut().for_each(|count| count.flags.retain(|&flag| !is_zero[flag]));
    counts.retain(|count| !count.flags.is_empty());
    counts
}

fn families(counts: &[Count], vars: usize) -> Vec<Family<'_>> {
    let mut families = Vec::new();
    for kind in [Kind::AtLeast, Kind::Exactly, Kind::AtMost] {
        let mut own = counts.iter().filter(|count| count.kind == kind).peekable();
        if own.peek().is_none() {
            continue;
        }
        let mut whole = Family::new(kind, vars);
        let mut layers = Vec::from_iter((0..MAX_LAYERS).map(|_| Family::new(kind, vars)));
        for count in own {
            whole.add(count);
            let has_room =
                |layer: &&mut Family<'_>| count.flags.iter().all(|&flag| layer.weights[flag] == 0);
            layers.iter_mut().find(has_room).into_iter().for_each(|layer| layer.add(count));
        }
        layers.retain(|layer| (1..whole.members.len()).contains(&layer.members.len()));
        families.extend(layers.into_iter().chain([whole]));
    }
    families
}

/// Posts as equations the counts that have no room to be anything else.
pub(super) fn tighten(model: &mut Model, rows: &[Row]) -> Result<(), Infeasible> {
    let counts = counts(model, rows);
    if counts.iter().all(|count| count.kind == counts[0].kind && count.kind != Kind::Exactly) {
        return Ok(());
    }
    let families = families(&counts, model.domains.len());
    let (mut tight, mut forced) = (Vec::<&Count>::new(), Vec::new());
    for needs in families.iter().filter(|family| family.kind != Kind::AtMost) {
        for limits in families.iter().filter(|family| family.kind != Kind::AtLeast) {
            match needs.against(limits) {
                Some(Ordering::Greater) => return Err(Infeasible),
                Some(Ordering::Equal) => {
                    tight.extend(needs.members.iter().chain(&limits.members));
                    let is_unlimited =
                        |&flag: &usize| needs.weights[flag] > 0 && limits.weights[flag] == 0;
                    forced.extend((0..needs.weights.len()).filter(is_unlimited));
                }
                _ => {}
            }
        }
    }
    forced.into_iter().for_each(|flag| model.post(Clause::new([Var::new(flag).at_least(1)])));
    tight.retain(|count| count.kind != Kind::Exactly);
    tight.sort_by_cached_key(|count| (&count.flags, count.total));
    tight.dedup_by_key(|count| (&count.flags, count.total));
    for count in tight {
        model.tuning.take(Route::Pigeonholes);
        let terms = count.flags.iter().map(|&flag| (1, Var::new(flag)));
        model.post(Linear::new(terms, Relation::Equal, count.total as i64));
    }
    Ok(())
}
