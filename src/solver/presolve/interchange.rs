//! Finds variables whose values are mere *labels*, as bins and colours are, so that a search for an
//! optimum may take new labels in order (value precedence: Law and Lee, 2004).
//!
//! Other variables, such as a bin's load, go with a label. Colour refinement guesses which: those
//! that look alike form a group, with one for each label in order. The guess is then checked, by
//! mapping every constraint through two permutations that generate them all.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::solver::engine::{Atom, Constraint, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::random::Rng;
use crate::solver::tuning::Route;

/// The rounds of refinement, and the largest model that is looked at.
const ROUNDS: usize = 6;
const MAX_CONSTRAINTS: usize = 200_000;

/// A variable's part in a constraint: its role there, its index, and the label that it is about.
type Part = ([i128; 3], usize, Option<i64>);
/// A constraint as a head and a sorted list of parts. Equal shapes are equal constraints.
type Shape = ([i64; 3], Vec<Part>);

struct Labelled<'a> {
    model: &'a Model,
    vars: &'a [Var],
    is_member: Vec<bool>,
    labels: (i64, i64),
}

impl Labelled<'_> {
    fn number(&self, role: i64, x: Var, label: Option<i64>) -> Option<Part> {
        let (plain, sign, shift) = x.parts();
        (!self.is_member[plain.index()]).then_some((
            [role.into(), sign.into(), shift],
            plain.index(),
            label,
        ))
    }

    fn member(&self, role: i64, x: Var) -> Option<Part> {
        (self.is_member[x.index()] && x == Var::new(x.index())).then_some((
            [role.into(), 0, 0],
            x.index(),
            None,
        ))
    }

    fn atom(&self, atom: Atom) -> Option<Part> {
        let (var, domain) = (atom.index(), &self.model.domains[atom.index()]);
        let sides = [atom, !atom].map(|atom| domain.intersection(&atom.values()));
        let side = (0..2)
            .find(|&side| sides[side].len() == 1)
            .map(|side| (side as i128, sides[side].nth(0)));
        match side {
            _ if self.is_member[var] => side.map(|(side, label)| ([side, 2, 0], var, Some(label))),
            Some((side, value)) => Some(([side, 2, value.into()], var, None)),
            None => Some((
                [atom.test as i128 + 4 * i128::from(atom.side & 1), 3, atom.value.into()],
                var,
                None,
            )),
        }
    }

    /// `None` if the constraint may treat labels as numbers.
    fn shape(&self, at: usize, constraint: &dyn Constraint) -> Option<Shape> {
        let sum = |atom: Atom, terms: Vec<(i64, Var)>, relation: Relation, total: i64| {
            let condition = (atom != Atom::TRUE).then(|| self.atom(atom));
            let parts: Option<_> = match terms[..] {
                [(a, x), (b, y)] if self.is_member[x.index()] => {
                    if a.checked_neg() != Some(b) || total != 0 || relation == Relation::AtMost {
                        return None;
                    }
                    [self.member(0, x), self.member(0, y)].into_iter().chain(condition).collect()
                }
                _ => terms.iter().map(|&(a, x)| self.number(a, x, None)).chain(condition).collect(),
            };
            Some(([1, relation as i64, total], parts?))
        };
        let (head, mut parts): Shape = match constraint.structure() {
            Structure::Clause(atoms) => {
                ([0; 3], atoms.iter().map(|&atom| self.atom(atom)).collect::<Option<_>>()?)
            }
            Structure::Linear(terms, relation, total) => sum(Atom::TRUE, terms, relation, total)?,
            Structure::LinearIf(atom, terms, relation, total) => sum(atom, terms, relation, total)?,
            Structure::AllDifferent(xs) if xs.iter().any(|x| self.is_member[x.index()]) => {
                ([2; 3], xs.iter().map(|&x| self.member(0, x)).collect::<Option<_>>()?)
            }
            Structure::Maximum(xs, top) => {
                let parts =
                    xs.iter().map(|&x| self.number(0, x, None)).chain([self.number(1, top, None)]);
                ([3; 3], parts.collect::<Option<_>>()?)
            }
            Structure::Cardinality(xs, counts) if xs.iter().any(|x| self.is_member[x.index()]) => {
                let counts =
                    counts.iter().map(|&(label, count)| self.number(1, count, Some(label)));
                (
                    [4; 3],
                    xs.iter().map(|&x| self.member(0, x)).chain(counts).collect::<Option<_>>()?,
                )
            }
            Structure::Element(index, items, result) if self.is_member[index.index()] => {
                let item = |label: i64| {
                    self.number(
                        1,
                        *items.get(usize::try_from(index.apply(label)).ok()?)?,
                        Some(label),
                    )
                };
                let ends = [self.member(0, Var::new(index.index())), self.number(2, result, None)];
                (
                    [5; 3],
                    (self.labels.0..=self.labels.1).map(item).chain(ends).collect::<Option<_>>()?,
                )
            }
            // Any other must stay as it is.
            _ => (
                [6, at as i64, 0],
                (0..)
                    .zip(constraint.scope())
                    .map(|(at, x)| self.number(at, x, None))
                    .collect::<Option<_>>()?,
            ),
        };
        parts.sort_unstable();
        Some((head, parts))
    }

    /// The shapes of all the constraints but those that only ask for small labels, which labels that
    /// are taken in order satisfy best.
    fn shapes(&self) -> Option<Vec<Shape>> {
        let (model, mut shapes, mut capped) = (self.model, Vec::new(), FxHashSet::default());
        let (cost, is_member) = (model.objective?.cost, |x: &Var| self.member(0, *x).is_some());
        let mut caps = FxHashSet::default();
        for (at, constraint) in model.stop.until_due(model.constraints.iter().enumerate()) {
            match constraint.structure() {
                Structure::Maximum(xs, top) if xs.iter().all(is_member) && xs.len() > 1 => {
                    let domain = model.domain(top);
                    let may_fall = domain.ranges().len() == 1
                        && domain.nth(0) <= self.labels.0
                        && top.parts().1 == cost.parts().1;
                    let is_alone =
                        top.index() == cost.index() && model.uses(|_| true)[top.index()] == 1;
                    (may_fall && is_alone)
                        .then(|| capped.extend(xs.iter().map(|&x| (x, top, i64::MIN))))?;
                    caps.insert((top, i64::MIN));
                }
                Structure::Linear(terms, Relation::AtMost, total)
                    if let [(1, x), (-1, top)] | [(-1, top), (1, x)] = terms[..]
                        && is_member(&x)
                        && top.index() == cost.index()
                        && total > i64::MIN =>
                {
                    capped.insert((x, top, total));
                    caps.insert((top, total));
                }
                _ => shapes.push(self.shape(at, &**constraint)?),
            }
        }
        if capped.len() != caps.len() * self.vars.len() {
            return None;
        }
        shapes.push(([7; 3], vec![self.number(0, cost, None)?]));
        Some(shapes)
    }

    /// Groups of variables with one for each label.
    fn groups(&self, shapes: &[Shape]) -> Vec<Vec<usize>> {
        fn hash(value: impl std::hash::Hash) -> u64 {
            Rng::with_seed(FxBuildHasher.hash_one(value)).u64(..)
        }
        let first = |var: usize| {
            hash((self.is_member[var].then_some(var), self.model.domains[var].ranges()))
        };
        let mut colours = Vec::from_iter((0..self.is_member.len()).map(first));
        for _ in self.model.stop.until_due(0..ROUNDS) {
            let mut next = Vec::from_iter(colours.iter().map(hash));
            for (head, parts) in shapes {
                let all = parts
                    .iter()
                    .map(|it| hash((head, it.0, colours[it.1])))
                    .fold(0, u64::wrapping_add);
                parts.iter().for_each(|it| next[it.1] = next[it.1].wrapping_add(hash((all, it.0))));
            }
            colours = next;
        }
        let mut groups = IndexMap::<u64, Vec<usize>, FxBuildHasher>::default();
        (1..colours.len()).for_each(|var| groups.entry(colours[var]).or_default().push(var));
        let is_alike = |group: &Vec<usize>| {
            group.iter().all(|&var| {
                self.model.domains[var] == self.model.domains[group[0]] && !self.is_member[var]
            })
        };
        groups
            .into_values()
            .filter(|group| group.len() as i64 == self.labels.1 - self.labels.0 + 1)
            .filter(is_alike)
            .collect()
    }

    /// The shapes, if every permutation of the labels maps them onto themselves.
    fn checked(&self) -> Option<Vec<Shape>> {
        let (shapes, (min, max)) = (self.shapes()?, self.labels);
        let (groups, known) = (self.groups(&shapes), FxHashSet::from_iter(&shapes));
        let is_symmetry = |cycle: i64| {
            let turn =
                |place: i64| if (0..cycle).contains(&place) { (place + 1) % cycle } else { place };
            let mut images = Vec::from_iter(0..self.is_member.len());
            for group in &groups {
                (0..)
                    .zip(group)
                    .for_each(|(place, &var)| images[var] = group[turn(place) as usize]);
            }
            shapes.iter().all(|(head, parts)| {
                let label = |label: i64| min.wrapping_add(turn(label.wrapping_sub(min)));
                let mut parts =
                    Vec::from_iter(parts.iter().map(|it| (it.0, images[it.1], it.2.map(label))));
                parts.sort_unstable();
                known.contains(&(*head, parts))
            })
        };
        (is_symmetry(2) && is_symmetry(max - min + 1)).then_some(shapes)
    }

    /// The variables that are hardest to place come first: a clique of differing ones, or the heaviest.
    fn order(&self, shapes: &[Shape]) -> Vec<Var> {
        let (mut weights, mut rivals) =
            (vec![0; self.is_member.len()], vec![Vec::new(); self.is_member.len()]);
        for (head, parts) in shapes {
            let members =
                Vec::from_iter(parts.iter().map(|it| it.1).filter(|&var| self.is_member[var]));
            if *head == [2; 3] || *head == [1, Relation::NotEqual as i64, 0] && parts.len() == 2 {
                members.iter().for_each(|&var| rivals[var].extend(members.iter().take(500)));
            } else if *head == [1, Relation::AtMost as i64, head[2]]
                || *head == [1, Relation::Equal as i64, head[2]]
            {
                parts.iter().for_each(|it| weights[it.1] += it.0[0].abs());
            }
        }
        for (_, parts) in shapes.iter().filter(|shape| shape.0 == [0; 3]) {
            if let [a, b] = parts[..] {
                let [member, flag] = if self.is_member[a.1] { [a.1, b.1] } else { [b.1, a.1] };
                weights[member] = weights[member].max(weights[flag]);
            }
        }
        let (mut left, mut order) = (self.vars.to_vec(), Vec::new());
        let mut clashes = vec![0; rivals.len()];
        while order.len() < self.model.tuning.max_ordered {
            let rank = |x: Var| {
                (clashes[x.index()], rivals[x.index()].len(), weights[x.index()], Reverse(x))
            };
            let Some(best) = (0..left.len()).max_by_key(|&at| rank(left[at])) else { break };
            FxHashSet::<&usize>::from_iter(&rivals[left[best].index()])
                .into_iter()
                .for_each(|&var| clashes[var] += 1);
            order.push(left.swap_remove(best));
        }
        order
    }
}

/// Clauses that all hold in some best solution.
pub(super) fn precedence(model: &Model) -> Vec<Vec<Atom>> {
    let mut families = IndexMap::<(i64, i64), Vec<Var>, FxBuildHasher>::default();
    let cost = model.objective.map_or(0, |objective| objective.cost.index());
    let advised = model.advice.iter().flat_map(|phase| &phase.vars).map(|x| Var::new(x.index()));
    for x in indexmap::IndexSet::<Var, FxBuildHasher>::from_iter(model.visible().chain(advised)) {
        if let &[(min, max)] = model.domains[x.index()].ranges()
            && (2..500).contains(&max.abs_diff(min))
            && x.index() != cost
        {
            families.entry((min, max)).or_default().push(x);
        }
    }
    families.retain(|_, vars| vars.len() > 1 && model.constraints.len() <= MAX_CONSTRAINTS);
    families.sort_by_key(|_, vars| Reverse(vars.len()));
    for (&labels, vars) in families.iter().take(4) {
        let mut is_member = vec![false; model.domains.len()];
        vars.iter().for_each(|x| is_member[x.index()] = true);
        let labelled = Labelled { model, vars, is_member, labels };
        if let Some(shapes) = labelled.checked() {
            model.tuning.take(Route::Interchange);
            let (order, mut clauses) = (labelled.order(&shapes), Vec::new());
            for (at, x) in order.iter().enumerate() {
                let most = labels.0.saturating_add(at as i64).min(labels.1);
                clauses.push(vec![x.at_most(most)]);
                for label in labels.0 + 1..most {
                    let earlier = order[..at].iter().map(|y| y.equals(label));
                    clauses.push(earlier.chain([x.at_most(label)]).collect());
                }
            }
            return clauses;
        }
    }
    Vec::new()
}
