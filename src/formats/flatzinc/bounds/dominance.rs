//! Shows that the far values of a hidden variable add no solution.
//!
//! In `(let { var int: z; constraint z = x * y } in z > 5) \/ b`, nothing bounds `z` when `b`
//! holds. But a far `z` makes the first half false, so the solution does not rest on it: move `z`
//! to any value, compute again what is defined from it, and it is still a solution.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::intervals::Intervals;
use crate::formats::flatzinc::draft::{Function, Item, Link};
use crate::solver::engine::{Atom, Relation, Var};

/// The values that a variable may be moved to, if the facts agree.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freedom {
    /// It is printed or optimised, or its domain has holes.
    Pinned,
    WithinBounds,
    AnyTruth,
    AnyInteger,
}

/// Whether, in any solution within `supposed`, `root` can move to any value within its own bounds
/// without changing the output or the objective.
pub(super) fn is_idle(
    facts: &Facts,
    supposed: &mut Intervals,
    freedoms: &[Freedom],
    root: usize,
) -> bool {
    if freedoms[root] == Freedom::Pinned {
        return false;
    }
    // The variables that change, each with those that are computed straight from it.
    let mut moved = FxHashMap::<usize, Vec<usize>>::from_iter([(root, Vec::new())]);
    let mut results = FxHashMap::<usize, usize>::default();
    let mut pending = vec![root];
    while let Some(var) = pending.pop() {
        for &place in &facts.uses[var] {
            let fact = &facts.list[place];
            supposed.work += fact.size();
            if is_unharmed(fact, supposed, var, root) {
                continue;
            } else if !is_total_in(fact, var) {
                return false;
            }
            let is_new = |x: &usize| !moved.contains_key(x);
            let known = results.get(&place).copied();
            let Some(result) = known.or_else(|| solvable(fact, freedoms).filter(is_new).max())
            else {
                return false;
            };
            if known.is_none() {
                if fact.vars().iter().filter(|x| x.index() == result).count() > 1 {
                    return false;
                }
                results.insert(place, result);
                moved.insert(result, Vec::new());
                pending.push(result);
            }
            moved.entry(var).or_default().extend((result != var).then_some(result));
        }
    }
    is_acyclic(&moved, root)
}

/// Whether the fact holds without the help of `var`, or only says what the root's bounds do.
fn is_unharmed(fact: &Item, supposed: &Intervals, var: usize, root: usize) -> bool {
    match fact {
        Item::AnyOf(atoms, Link { atom: Atom::TRUE, .. }) => {
            !atoms.iter().any(|&atom| atom.index() == var && supposed.allows(atom))
        }
        Item::Linear(terms, Relation::AtMost, _, Link { atom: Atom::TRUE, .. }) => {
            var == root && terms.iter().filter(|term| term.1.index() != 0).count() == 1
        }
        _ => false,
    }
}

/// Whether a function has a result wherever `var` moves.
fn is_total_in(fact: &Item, var: usize) -> bool {
    match fact {
        Item::Function(Function::Quotient | Function::Remainder, xs, _) => xs[1].index() != var,
        Item::Function(Function::Power, xs, _) => xs[1].index() == 0 && xs[1].offset >= 0,
        Item::Function(Function::Element, xs, _) => xs[0].index() != var,
        _ => true,
    }
}

/// The variables that can make the fact hold whatever the others are.
fn solvable(fact: &Item, freedoms: &[Freedom]) -> impl Iterator<Item = usize> {
    let (vars, needed): (Vec<Var>, _) = match fact {
        Item::Linear(terms, Relation::Equal, _, Link { atom: Atom::TRUE, .. }) => {
            let units = terms.iter().filter(|term| term.0.abs() == 1);
            (units.map(|term| term.1).collect(), Freedom::AnyInteger)
        }
        Item::Function(_, _, result) => (vec![*result], Freedom::AnyInteger),
        Item::Linear(.., link) | Item::AnyOf(_, link) | Item::Member(.., link) => {
            (vec![link.atom.var()], Freedom::AnyTruth)
        }
        Item::Odd(_) => (fact.vars(), Freedom::AnyTruth),
        Item::Global(..) => (Vec::new(), Freedom::Pinned),
    };
    vars.into_iter().map(Var::index).filter(move |&var| freedoms[var] == needed)
}

/// Kahn's algorithm, for a graph in which `root` reaches every node and has no edge into it.
fn is_acyclic(successors: &FxHashMap<usize, Vec<usize>>, root: usize) -> bool {
    let mut waits = FxHashMap::<usize, usize>::default();
    successors.values().flatten().for_each(|&node| *waits.entry(node).or_default() += 1);
    let mut ready = vec![root];
    while let Some(node) = ready.pop() {
        for &next in &successors[&node] {
            let left = waits.entry(next).or_default();
            *left -= 1;
            ready.extend((*left == 0).then_some(next));
        }
    }
    waits.values().all(|&left| left == 0)
}
