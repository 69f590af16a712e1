//! The shapes of constraint that presolve, the relaxation, counting and local search understand.

use std::fmt::Debug;

use dashu_int::IBig;

use super::assignment::Assignment;
use super::int_set::IntSet;
use super::var::{Atom, Var};

/// How a sum compares with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<=`
    AtMost,
}

impl Relation {
    /// Whether the two sides stand in this relation.
    pub fn holds<N: Ord>(self, left: N, right: N) -> bool {
        match self {
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::AtMost => left <= right,
        }
    }
}

/// A shape that is exactly equivalent to a constraint.
#[derive(Debug)]
#[non_exhaustive]
pub enum Structure<'a> {
    /// None of the others.
    Opaque,
    /// A sum of `coefficient * variable` terms, compared with a constant.
    Linear(Vec<(i64, Var)>, Relation, i64),
    /// The same, but required only when the atom holds.
    LinearIf(Atom, Vec<(i64, Var)>, Relation, i64),
    /// At least one of the atoms holds.
    Clause(&'a [Atom]),
    /// The variables take the values of one of the rows.
    Table(&'a [Var], &'a [Vec<i64>]),
    /// No two of these variables are equal.
    AllDifferent(&'a [Var]),
    /// The variable is in the set.
    Member(Var, &'a IntSet),
    /// Tasks, each a start, a length and a use, never use more than a capacity. No length, use or
    /// capacity is negative. `--svg` draws these.
    Schedule(Vec<[Var; 3]>, Var),
    /// Every cell has one of the labels, and the cells with each label are one of its pieces. A
    /// piece is a label, and the places of some cells in ascending order.
    Pieces(&'a [Var], &'a IntSet, &'a [(i64, Vec<usize>)]),
    /// The item that an index from 0 picks equals a result.
    Element(Var, &'a [Var], Var),
    /// The greatest of some variables equals another.
    Maximum(&'a [Var], Var),
    /// The first variable times the second equals the third.
    Product(Var, Var, Var),
    /// Each value occurs among the variables as often as its count says.
    Cardinality(&'a [Var], &'a [(i64, Var)]),
    /// The successors, whose indices start at the number, form one cycle through every index.
    Circuit(&'a [Var], i64),
    /// The same, except for the indices that are their own successors.
    Subcircuit(&'a [Var], i64),
    /// Two lists, each with its first index, undo each other.
    Inverse([(&'a [Var], i64); 2]),
}

impl Structure<'_> {
    /// What the shape says of these values, unless it is opaque.
    pub(crate) fn holds(&self, values: &Assignment) -> Option<bool> {
        let pick = |list: &[Var], first: i64, x: Var| {
            usize::try_from(values.value(x).checked_sub(first)?).ok().filter(|&at| at < list.len())
        };
        Some(match self {
            Structure::Opaque => return None,
            Structure::Schedule(tasks, capacity) => is_within(tasks, *capacity, values),
            Structure::Pieces(cells, labels, pieces) => {
                let places =
                    |label| (0..cells.len()).filter(move |&at| values.value(cells[at]) == label);
                let is_laid = |label| {
                    pieces.iter().any(|it| it.0 == label && places(label).eq(it.1.iter().copied()))
                };
                cells.iter().all(|&x| labels.contains(values.value(x)))
                    && labels.iter().all(is_laid)
            }
            Structure::Element(index, items, result) => pick(items, 0, *index)
                .is_some_and(|at| values.value(items[at]) == values.value(*result)),
            Structure::Maximum(xs, top) => {
                values.values(xs).into_iter().max() == Some(values.value(*top))
            }
            Structure::Product(x, y, z) => {
                values.value(*x).checked_mul(values.value(*y)) == Some(values.value(*z))
            }
            Structure::Cardinality(xs, counts) => counts.iter().all(|&(value, count)| {
                xs.iter().filter(|&&x| values.value(x) == value).count() as i64
                    == values.value(count)
            }),
            Structure::Circuit(next, first) | Structure::Subcircuit(next, first) => {
                let step = |&at: &usize| pick(next, *first, next[at]);
                let is_due =
                    |at: &usize| matches!(self, Structure::Circuit(..)) || step(at) != Some(*at);
                let due = Vec::from_iter((0..next.len()).filter(is_due));
                due.first().is_none_or(|&start| {
                    let mut onward = std::iter::successors(step(&start), step).take(due.len());
                    onward.position(|at| at == start) == Some(due.len() - 1)
                })
            }
            Structure::Inverse([(f, f_first), (g, g_first)]) => {
                let back = |&x: &Var| pick(f, *f_first, g[pick(g, *g_first, x)?]);
                f.len() == g.len() && f.iter().map(back).eq((0..f.len()).map(Some))
            }
            Structure::Member(x, set) => set.contains(values.value(*x)),
            Structure::AllDifferent(xs) => {
                IntSet::from_iter(values.values(xs)).len() == xs.len() as u128
            }
            Structure::Clause(atoms) => atoms.iter().any(|&atom| values.satisfies(atom)),
            Structure::Table(xs, rows) => rows.contains(&values.values(xs)),
            Structure::LinearIf(atom, ..) if !values.satisfies(*atom) => true,
            Structure::Linear(terms, relation, total)
            | Structure::LinearIf(_, terms, relation, total) => {
                let sum = terms.iter().map(|&(a, x)| IBig::from(a) * values.value(x)).sum();
                relation.holds(sum, IBig::from(*total))
            }
        })
    }
}

/// Whether the tasks keep within the capacity.
fn is_within(tasks: &[[Var; 3]], capacity: Var, values: &Assignment) -> bool {
    let value = |x: Var| i128::from(values.value(x));
    let mut changes = Vec::with_capacity(2 * tasks.len());
    for task in tasks {
        let [start, length, used] = task.map(value);
        if length < 0 || used < 0 {
            return false;
        }
        changes.extend([(start, used), (start + length, -used)]);
    }
    // At equal times, what is released comes first.
    changes.sort_unstable();
    let mut free = value(capacity);
    free >= 0
        && changes.iter().all(|(_, taken)| {
            free -= taken;
            free >= 0
        })
}
