//! The shapes of constraint that presolve, counting and local search understand.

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
}

impl Structure<'_> {
    /// What the shape says of these values, if it is one that the solver acts on.
    pub(crate) fn holds(&self, values: &Assignment) -> Option<bool> {
        Some(match self {
            Structure::Opaque | Structure::Schedule(..) => return None,
            Structure::Pieces(cells, labels, pieces) => {
                let places =
                    |label| (0..cells.len()).filter(move |&at| values.value(cells[at]) == label);
                let is_laid = |label| {
                    pieces.iter().any(|it| it.0 == label && places(label).eq(it.1.iter().copied()))
                };
                cells.iter().all(|&x| labels.contains(values.value(x)))
                    && labels.iter().all(is_laid)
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
