//! Finds the constraints that say whether a number of flags is odd or even, by what they mean. So it
//! makes no difference whether that was written with `xor`, `!=`, `mod 2` or clauses.

use std::ops::Range;

use smallvec::SmallVec;

use super::row::{Row, reaches_every_multiple};
use crate::solver::engine::{Constraint, IntSet, Relation, Structure, Var};
use crate::solver::model::Model;

/// The most flags whose assignments are tried one by one.
const MAX_TRIED: usize = 5;

/// Plain variables of 0 or 1, and whether their sum is odd.
#[derive(Clone, Default)]
pub(super) struct Parity {
    pub flags: Vec<Var>,
    pub is_odd: bool,
}

/// A parity that follows from the constraints at some places.
pub(super) struct Stated {
    pub parity: Parity,
    pub places: Range<usize>,
    /// Whether they say no more than that, if their helper for the rest of the sum is in no others.
    pub is_exact: bool,
    pub helper: Option<Var>,
}

type Flags = SmallVec<[Var; MAX_TRIED]>;

fn is_flag(model: &Model, x: Var) -> bool {
    model.domains[x.index()].ranges() == [(0, 1)]
}

/// The open variables of a constraint in order, if they are a few flags. Otherwise none.
fn few_flags(model: &Model, constraint: &dyn Constraint) -> Flags {
    let mut flags = Flags::new();
    let mut add = |x: Var| {
        let x = Var::new(x.index());
        let is_fixed = model.domains[x.index()].len() == 1;
        if !is_fixed && !flags.contains(&x) {
            flags.push(x);
        }
        flags.len() <= MAX_TRIED && (is_fixed || is_flag(model, x))
    };
    let suits = match constraint.structure() {
        Structure::Clause(atoms) => atoms.iter().all(|atom| add(atom.var())),
        Structure::Table(xs, _) => xs.iter().all(|&x| add(x)),
        Structure::Linear(terms, Relation::Equal | Relation::NotEqual, _) => {
            terms.iter().all(|it| add(it.1))
        }
        Structure::LinearIf(atom, terms, ..) => add(atom.var()) && terms.iter().all(|it| add(it.1)),
        _ => false,
    };
    flags.sort_unstable();
    if suits { flags } else { Flags::new() }
}

/// All that the model states, unless none has more than two flags. Propagation deals with those.
pub(super) fn stated(model: &Model) -> Vec<Stated> {
    let constraints = model.stop.until_due(&model.constraints);
    let scopes = Vec::from_iter(constraints.map(|it| few_flags(model, &**it)));
    let (mut found, mut pairs, mut start) = (Vec::new(), Vec::new(), 0);
    let mut values = model.lowest();
    let mut by_trying = |flags: &Flags, places: Range<usize>| {
        let mut verdict = |ones: u32| {
            (0..)
                .zip(flags)
                .for_each(|(at, x)| values.plain[x.index()] = i64::from(ones >> at & 1));
            model.constraints[places.clone()].iter().all(|constraint| constraint.holds(&values))
        };
        let is_odd = !verdict(0);
        let is_parity = (1..1 << flags.len())
            .all(|ones: u32| verdict(ones) == (ones.count_ones() % 2 == u32::from(is_odd)));
        let parity = Parity { flags: flags.to_vec(), is_odd };
        if is_parity { Some(Stated { parity, places, is_exact: true, helper: None }) } else { None }
    };
    // The constraints that one condition is lowered to stand together.
    for run in model.stop.until_due(scopes.chunk_by(|a, b| a == b && !a.is_empty())) {
        let places = start..start + run.len();
        start = places.end;
        let first = || model.constraints[places.start].structure();
        match run[0].len() {
            0 => found.extend(of_equation(model, places.start)),
            _ if run.len() == 1 && matches!(first(), Structure::Clause(_)) => {}
            1 | 2 => pairs.push((&run[0], places)),
            // No equation of three flags or more holds for half of their assignments.
            _ if run.len() == 1 && matches!(first(), Structure::Linear(..)) => {
                found.extend(of_equation(model, places.start));
            }
            _ => found.extend(
                by_trying(&run[0], places.clone()).or_else(|| of_equation(model, places.start)),
            ),
        }
    }
    if !found.is_empty() {
        found.extend(pairs.into_iter().filter_map(|(flags, places)| by_trying(flags, places)));
    }
    found
}

/// Of an equation in which some terms are always even or always odd, and the rest are flags.
fn of_equation(model: &Model, place: usize) -> Option<Stated> {
    let Structure::Linear(terms, Relation::Equal, total) = model.constraints[place].structure()
    else {
        return None;
    };
    let has_one_parity = |domain: &IntSet| {
        domain.ranges().iter().all(|&(low, high)| low == high && (low ^ domain.nth(0)) & 1 == 0)
    };
    let is_steady = |&(a, x): &(i64, Var)| a % 2 == 0 || has_one_parity(&model.domains[x.index()]);
    if !terms.iter().any(|term| is_steady(term) && model.domains[term.1.index()].len() > 1) {
        return None;
    }
    let Row { terms, total, .. } = Row::new(model, &terms, Relation::Equal, total).ok()??;
    let (steady, flags): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_steady);
    if steady.is_empty() || flags.is_empty() || !flags.iter().all(|term| is_flag(model, term.1)) {
        return None;
    }
    let is_odd =
        steady.iter().fold(total, |all, &(a, x)| all ^ a & model.bounds(x.index()).0) & 1 == 1;
    let is_exact = match steady[..] {
        [(_, x)] if model.is_visible[x.index()] => false,
        [half @ (2 | -2, _)] => reaches_every_multiple(model, &flags, total, half) == Some(true),
        [(sign @ (1 | -1), x)] => model.range(&flags).is_some_and(|(low, high)| {
            let is_met =
                |sum: i64| model.domains[x.index()].contains(sign * total.saturating_sub(sum));
            high.abs_diff(low) < 1 << 16
                && total.unsigned_abs() < 1 << 60
                && (low..=high).filter(|sum| (sum & 1 == 1) == is_odd).all(is_met)
        }),
        _ => false,
    };
    let parity = Parity { flags: flags.into_iter().map(|term| term.1).collect(), is_odd };
    Some(Stated { parity, places: place..place + 1, is_exact, helper: Some(steady[0].1) })
}
