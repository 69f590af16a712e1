//! Restates `x = y or x = z or ...` value by value, so that `x` loses a value as soon as all the others
//! have. In a permutation the converse follows too: if wherever 5 goes a neighbour has 6, then wherever
//! 6 goes a neighbour has 5.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::solver::constraints::Clause;
use crate::solver::engine::{Atom, IntSet, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// A wider variable would need too many clauses.
const MAX_VALUES: u128 = 1_024;

/// `x` equals one of the views, or has a value of which one of the atoms holds.
struct OneOf {
    x: Var,
    views: Vec<Var>,
    escapes: Vec<Atom>,
}

/// `x = value` needs one of the `places` to be `other`.
struct Need {
    x: Var,
    value: i64,
    other: i64,
    places: Vec<Var>,
}

pub(super) fn restate(model: &mut Model) {
    let choices = choices(model);
    if choices.is_empty() {
        return;
    }
    let Some(domains) = model.narrowed(&[]).and_then(|model| model.settled_domains()) else {
        return;
    };
    let size = |choice: &OneOf| domains[choice.x.index()].len() * (choice.views.len() as u128 + 1);
    if choices.iter().map(size).sum::<u128>() > model.tuning.max_restated {
        return;
    }
    let (mut clauses, mut needs) = (Vec::new(), Vec::new());
    let can_be = |x: Var, value: i64| domains[x.index()].contains(value);
    for OneOf { x, views, escapes } in &choices {
        let values = domains[x.index()].iter();
        for value in values.filter(|&value| !escapes.iter().any(|atom| atom.admits(value))) {
            let options = views.iter().map(|view| view.equals(value));
            let options = Vec::from_iter(options.filter(|atom| can_be(atom.var(), atom.value)));
            clauses.push(Clause::new(options.iter().copied().chain([x.differs(value)])));
            if let Some(other) = common_value(views, value) {
                needs.push(Need {
                    x: *x,
                    value,
                    other,
                    places: options.iter().map(|atom| atom.var()).collect(),
                });
            }
        }
    }
    model.tuning.take(Route::ByValue);
    for constraint in model.stop.until_due(&model.constraints) {
        if let Structure::AllDifferent(xs) = constraint.structure()
            && model.values_of(xs).len() == xs.len() as u128
        {
            let more = converses(xs, &needs, &domains);
            if !more.is_empty() {
                model.tuning.take(Route::Converse);
            }
            clauses.extend(more);
        }
    }
    clauses.into_iter().for_each(|clause| model.post(clause));
}

/// The value that the variable of each view has if the view has this one, unless they differ in that.
fn common_value(views: &[Var], value: i64) -> Option<i64> {
    let plain = |view: &Var| value.checked_sub(view.offset).map(|_| view.invert(value));
    plain(&views[0]).filter(|&first| views.iter().all(|view| plain(view) == Some(first)))
}

/// The clauses whose atoms all make one variable equal another, or are about that variable.
fn choices(model: &Model) -> Vec<OneOf> {
    // For each atom: two plain variables, and how far it puts the first above the second.
    let mut equations = FxHashMap::<Atom, (Var, Var, i64)>::default();
    let mut clauses = Vec::new();
    for constraint in model.stop.until_due(&model.constraints) {
        match constraint.structure() {
            Structure::LinearIf(
                atom,
                terms,
                Relation::Equal,
                total @ -0xffff_ffff..=0xffff_ffff,
            ) => {
                if let [(1, x), (-1, y)] | [(-1, y), (1, x)] = terms[..]
                    && [x, y].iter().all(|&x| {
                        x == Var::new(x.index()) && model.domains[x.index()].len() <= MAX_VALUES
                    })
                {
                    equations.insert(atom, (x, y, total));
                }
            }
            Structure::Clause(atoms) => clauses.push(atoms),
            _ => {}
        }
    }
    let one_of = |atoms: &[Atom], x: Var| {
        let mut choice = OneOf { x, views: Vec::new(), escapes: Vec::new() };
        for atom in atoms {
            match equations.get(atom) {
                Some(&(own, y, gap)) if own == x => choice.views.push(y + gap),
                Some(&(y, own, gap)) if own == x => choice.views.push(y - gap),
                _ if atom.var() == x => choice.escapes.push(*atom),
                _ => return None,
            }
        }
        Some(choice).filter(|choice| choice.views.len() > 1)
    };
    let read = |atoms: &[Atom]| {
        let &(x, y, _) = atoms.iter().find_map(|atom| equations.get(atom))?;
        one_of(atoms, x).or_else(|| one_of(atoms, y))
    };
    if equations.is_empty() { Vec::new() } else { clauses.into_iter().filter_map(read).collect() }
}

/// For each value that needs another wherever it goes in a permutation: that the other, wherever it
/// goes, has the value at some place that it serves.
fn converses(xs: &[Var], needs: &[Need], domains: &[IntSet]) -> Vec<Clause> {
    let can_be = |x: Var, value: i64| {
        value.checked_sub(x.offset).is_some() && domains[x.index()].contains(x.invert(value))
    };
    let members: FxHashSet<Var> = xs.iter().copied().collect();
    let mut by_values = IndexMap::<[i64; 2], Vec<&Need>, FxBuildHasher>::default();
    for need in needs {
        if need.places.iter().chain([&need.x]).all(|x| members.contains(x)) {
            by_values.entry([need.value, need.other]).or_default().push(need);
        }
    }
    let mut clauses = Vec::new();
    for ([value, other], needs) in by_values {
        let needy: FxHashSet<Var> = needs.iter().map(|need| need.x).collect();
        if xs.iter().any(|&x| can_be(x, value) && !needy.contains(&x)) {
            continue;
        }
        let mut served = FxHashMap::<Var, Vec<Atom>>::default();
        for need in needs {
            need.places
                .iter()
                .for_each(|&y| served.entry(y).or_default().push(need.x.equals(value)));
        }
        for &y in xs.iter().filter(|&&y| can_be(y, other)) {
            let options = served.remove(&y).unwrap_or_default();
            clauses.push(Clause::new(options.into_iter().chain([y.differs(other)])));
        }
    }
    clauses
}
