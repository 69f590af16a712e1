//! The few shapes that all of FlatZinc's constraints come down to.
//!
//! Here the variables are numbered as they were declared, from 1.

use std::sync::Arc;

use super::annotations::Annotations;
use super::output::OutputItem;
use crate::report::Error;
use crate::solver::engine::{Atom, Constraint, IntSet, Relation, Var};
use crate::solver::model::Objective;

/// A statement holds if `atom` does and, if the link is both ways, only then.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub atom: Atom,
    pub is_both_ways: bool,
}

impl Link {
    pub const ALWAYS: Link = Link { atom: Atom::TRUE, is_both_ways: false };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Maximum,
    Product,
    /// These two round toward zero.
    Quotient,
    Remainder,
    Power,
    /// The first argument, from 1, picks one of the others.
    Element,
}

/// Makes a constraint from the model's counterparts of some lists of variables.
pub(super) type Constructor =
    Arc<dyn Fn(Vec<Vec<Var>>) -> Result<Arc<dyn Constraint>, Error> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Item {
    Linear(Vec<(i64, Var)>, Relation, i64, Link),
    AnyOf(Vec<Atom>, Link),
    Member(Var, IntSet, Link),
    /// An odd number of the atoms hold.
    Odd(Vec<Atom>),
    /// The arguments, and the result.
    Function(Function, Vec<Var>, Var),
    Global(Vec<Vec<Var>>, Constructor),
}

impl Item {
    pub fn vars(&self) -> Vec<Var> {
        match self {
            Item::Linear(terms, _, _, link) => {
                terms.iter().map(|it| it.1).chain([link.atom.var()]).collect()
            }
            Item::AnyOf(atoms, link) => {
                atoms.iter().chain([&link.atom]).map(|it| it.var()).collect()
            }
            Item::Member(x, _, link) => vec![*x, link.atom.var()],
            Item::Odd(atoms) => atoms.iter().map(|atom| atom.var()).collect(),
            Item::Function(_, arguments, result) => [&arguments[..], &[*result]].concat(),
            Item::Global(lists, _) => lists.concat(),
        }
    }

    /// Roughly the work of one visit.
    pub fn size(&self) -> usize {
        1 + match self {
            Item::Linear(terms, ..) => terms.len(),
            Item::AnyOf(atoms, _) | Item::Odd(atoms) => atoms.len(),
            Item::Function(_, arguments, _) => arguments.len(),
            Item::Member(..) | Item::Global(..) => 0,
        }
    }
}

/// The comparison that holds exactly when this one does not.
pub(super) fn negated(
    terms: &[(i64, Var)],
    relation: Relation,
    total: i64,
) -> (Vec<(i64, Var)>, Relation, i64) {
    match relation {
        Relation::Equal => (terms.into(), Relation::NotEqual, total),
        Relation::NotEqual => (terms.into(), Relation::Equal, total),
        Relation::AtMost => (terms.iter().map(|&(a, x)| (-a, x)).collect(), relation, !total),
    }
}

/// The range of a variable that was declared without one.
pub(super) const ANY: std::ops::RangeInclusive<i64> = -i64::MAX..=i64::MAX;

/// What the file says.
#[derive(Default)]
pub(super) struct Draft {
    pub domains: Vec<IntSet>,
    /// The variables that were declared without a range.
    pub unbounded: Vec<usize>,
    pub items: Vec<Item>,
    pub outputs: Vec<OutputItem>,
    pub objective: Option<Objective>,
    pub search: Annotations,
}

impl Draft {
    pub fn var(&mut self, domain: IntSet) -> Var {
        self.domains.push(domain);
        Var::new(self.domains.len() - 1)
    }

    pub fn restrict(&mut self, x: Var, set: &IntSet) {
        let domain = &mut self.domains[x.index()];
        let narrowed = domain.intersection(&x.preimage(set));
        if narrowed.is_empty() {
            self.items.push(Item::AnyOf(Vec::new(), Link::ALWAYS));
        } else if narrowed != *domain {
            *domain = narrowed;
        }
    }
}
