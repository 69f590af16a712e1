//! What builds up along the arcs of a circuit, such as time or load, and must stay within its bounds.
//!
//! It is read from each constraint that, once an arc is chosen, compares a variable of the arc's end with
//! one of its start. So `next[i] = j -> time[j] >= time[i] + 5` and `time[next[i]] >= time[i] + 5` say
//! the same. Other constraints are left out, so a tour that fits may still be no solution.

use rustc_hash::FxHashMap;

use super::arcs::{Arcs, Lookup};
use crate::solver::engine::{Atom, Relation, Structure, Var};
use crate::solver::model::Model;

/// The most terms of a sum that is read, and the most rules in all.
const MAX_TERMS: usize = 6;
const MAX_RULES: usize = 3_000_000;
/// A chain of such numbers along a whole tour does not overflow.
const MAX_NUMBER: u64 = 1 << 48;

/// Twice the index of a variable, and 1 more for its negation.
type Side = u32;
/// That of the constant 0.
const ZERO: Side = 0;

/// On its arc, `to >= from + gap`.
#[derive(Clone, Copy)]
struct Rule {
    from: Side,
    to: Side,
    gap: i64,
}

/// A rule that has yet to be turned the way of its arc.
struct Finding {
    arc: [usize; 2],
    rule: Rule,
}

pub(super) struct Resources {
    count: usize,
    /// Those of arc `a` are `rules[starts[a]..starts[a + 1]]`. Empty if there are no rules.
    starts: Vec<u32>,
    rules: Vec<Rule>,
    /// For each node, the sides that the rules into it raise or those out of it read.
    own: Vec<Vec<Side>>,
    /// By side: its bounds, and its least value on the route that is being checked.
    bounds: Vec<[i64; 2]>,
    levels: Vec<i64>,
}

/// Reads the constraints of a model.
struct RuleFinder<'a> {
    model: &'a Model,
    arcs: &'a Arcs,
    lookups: FxHashMap<Var, Lookup<'a>>,
    /// For some atoms, the others that a clause of two says imply them.
    causes: FxHashMap<Atom, Vec<Atom>>,
    found: Vec<Finding>,
}

impl<'a> RuleFinder<'a> {
    fn findings(model: &'a Model, arcs: &'a Arcs) -> Vec<Finding> {
        let lookups = arcs.lookups(model).into_iter().map(|it| (it.result, it)).collect();
        let mut this =
            RuleFinder { model, arcs, lookups, causes: FxHashMap::default(), found: Vec::new() };
        for constraint in model.stop.until_due(&model.constraints) {
            if let Structure::Clause(&[a, b]) = constraint.structure() {
                for (cause, effect) in [(!a, b), (!b, a)] {
                    this.causes.entry(this.canonical(effect)).or_default().push(cause);
                }
            }
        }
        for constraint in model.stop.until_due(&model.constraints) {
            let (condition, terms, relation, total) = match constraint.structure() {
                Structure::Linear(terms, relation, total) => (Atom::TRUE, terms, relation, total),
                Structure::LinearIf(atom, terms, relation, total) => (atom, terms, relation, total),
                _ => continue,
            };
            if relation == Relation::NotEqual || terms.len() > MAX_TERMS {
                continue;
            }
            for arc in this.arcs_under(condition, &terms) {
                this.read(arc, &terms, total, 1);
                if relation == Relation::Equal {
                    this.read(arc, &terms, total, -1);
                }
            }
            if this.found.len() > MAX_RULES {
                break;
            }
        }
        this.found
    }

    /// An atom about a flag has several spellings.
    fn canonical(&self, atom: Atom) -> Atom {
        match self.model.domains[atom.index()].ranges() {
            [(0, 1)] if atom.admits(1) => atom.var().at_least(1),
            [(0, 1)] => atom.var().at_most(0),
            _ => atom,
        }
    }

    /// The arcs on which a sum is in force, if it has to do with any.
    fn arcs_under(&self, condition: Atom, terms: &[(i64, Var)]) -> Vec<[usize; 2]> {
        let mut arcs = Vec::new();
        if condition == Atom::TRUE {
            let lookup = terms.iter().find_map(|term| self.lookups.get(&term.1.parts().0));
            if let Some(&Lookup { node, .. }) = lookup {
                let ends = (0..self.arcs.len()).filter(|&to| self.arcs.exists(node, to));
                arcs.extend(ends.map(|to| [node, to]));
            }
            return arcs;
        }
        // FlatZinc puts up to two flags between an arc and what it implies.
        let mut atoms = vec![condition];
        for _ in 0..3 {
            for atom in std::mem::take(&mut atoms).into_iter().take(MAX_TERMS) {
                match self.arcs.satisfying(atom) {
                    Some((from, ends)) => arcs.extend(ends.into_iter().map(|to| [from, to])),
                    None => {
                        atoms.extend(self.causes.get(&self.canonical(atom)).into_iter().flatten())
                    }
                }
            }
        }
        arcs
    }

    /// Notes `sign * terms <= sign * total`, if on this arc it is a bound or a difference.
    fn read(&mut self, arc: [usize; 2], terms: &[(i64, Var)], total: i64, sign: i64) -> Option<()> {
        let (mut sides, mut gap) = (Vec::new(), -i128::from(total));
        for &(factor, x) in terms {
            let (mut plain, direction, shift) = x.parts();
            let mut factor = i128::from(factor);
            gap = gap.checked_add(factor.checked_mul(shift)?)?;
            factor *= i128::from(direction);
            if let Some(lookup) = self.lookups.get(&plain).filter(|it| it.node == arc[0]) {
                let (item, direction, shift) = self.arcs.item(lookup, arc[1])?.parts();
                gap = gap.checked_add(factor.checked_mul(shift)?)?;
                (plain, factor) = (item, factor * i128::from(direction));
            }
            let (min, max) = self.model.bounds(plain.index());
            if min == max {
                gap = gap.checked_add(factor.checked_mul(min.into())?)?;
            } else if factor.abs() == 1 && min.unsigned_abs().max(max.unsigned_abs()) < MAX_NUMBER {
                sides.push(2 * plain.index() as Side + Side::from(factor != i128::from(sign)));
            } else {
                return None;
            }
        }
        let gap = i64::try_from(gap).ok().filter(|gap| gap.unsigned_abs() < MAX_NUMBER)? * sign;
        let rule = match sides[..] {
            [from] => Rule { from, to: ZERO, gap },
            [from, other] => Rule { from, to: negated(other), gap },
            _ => return None,
        };
        self.found.push(Finding { arc, rule });
        Some(())
    }
}

fn negated(side: Side) -> Side {
    if side == ZERO { ZERO } else { side ^ 1 }
}

/// By index, the node of each variable: the one that is an end of all the arcs whose rules it is in.
fn owners(findings: &[Finding]) -> FxHashMap<Side, usize> {
    let mut candidates = FxHashMap::<Side, Vec<usize>>::default();
    for Finding { arc, rule } in findings {
        for side in [rule.from, rule.to] {
            let nodes = candidates.entry(side / 2).or_insert_with(|| arc.into());
            nodes.retain(|node| arc.contains(node));
        }
    }
    candidates
        .into_iter()
        .filter(|(_, nodes)| nodes.len() == 1)
        .map(|(var, nodes)| (var, nodes[0]))
        .collect()
}

impl Resources {
    pub fn new(model: &Model, arcs: &Arcs) -> Resources {
        let (findings, count) = (RuleFinder::findings(model, arcs), arcs.len());
        let owners = owners(&findings);
        let belongs =
            |side: Side, node: usize| side == ZERO || owners.get(&(side / 2)) == Some(&node);
        let (mut turned, mut own) = (Vec::new(), vec![Vec::new(); count]);
        for Finding { arc: [start, end], rule } in findings {
            let reversed = Rule { from: negated(rule.to), to: negated(rule.from), ..rule };
            let fits = |rule: &Rule| belongs(rule.from, start) && belongs(rule.to, end);
            let Some(rule) = [rule, reversed].into_iter().find(fits) else { continue };
            turned.push((start * count + end, rule));
            for (node, side) in [(start, rule.from), (end, rule.to)] {
                if side != ZERO && !own[node].contains(&side) {
                    own[node].push(side);
                }
            }
        }
        turned.sort_by_key(|&(arc, _)| arc);
        let mut starts = vec![0; if turned.is_empty() { 0 } else { count * count + 1 }];
        turned.iter().for_each(|&(arc, _)| starts[arc + 1] += 1);
        (1..starts.len()).for_each(|arc| starts[arc] += starts[arc - 1]);
        let both_sides = |var: usize| {
            let (min, max) = model.bounds(var);
            [[min, max], [max.saturating_neg(), min.saturating_neg()]]
        };
        let bounds = Vec::from_iter((0..model.domains.len()).flat_map(both_sides));
        let rules = turned.into_iter().map(|(_, rule)| rule).collect();
        Resources { count, starts, rules, own, levels: vec![0; bounds.len()], bounds }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    #[inline]
    fn places(&self, from: usize, to: usize) -> std::ops::Range<usize> {
        match self.starts.get(from * self.count + to..) {
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// Whether anything is carried over an arc. A *route* is a longest run of such arcs.
    #[inline]
    pub fn carries(&self, from: usize, to: usize) -> bool {
        self.rules[self.places(from, to)].iter().any(|rule| rule.from != ZERO && rule.to != ZERO)
    }

    /// Follows an arc, and says whether all stays within bounds. If the route `starts` at its end, nothing is
    /// known of what came before.
    #[inline]
    pub fn travel(&mut self, from: usize, to: usize, starts: bool) -> bool {
        for &side in &self.own[to] {
            self.levels[side as usize] = self.bounds[side as usize][0];
        }
        for rule in &self.rules[self.places(from, to)] {
            if starts && rule.from != ZERO {
                continue;
            }
            let (level, to) = (self.levels[rule.from as usize] + rule.gap, rule.to as usize);
            if level > self.bounds[to][1] {
                return false;
            }
            self.levels[to] = self.levels[to].max(level);
        }
        true
    }
}
