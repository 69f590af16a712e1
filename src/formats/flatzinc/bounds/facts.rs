//! What is kept of a draft's items to reason about bounds, even once the search is over.

use crate::formats::flatzinc::draft::{Draft, Function, Item, Link};
use crate::solver::engine::{Atom, Relation, Var};

/// As a [`Item`]. Every atom is about a variable within `0..=1`.
pub(super) enum Fact {
    Linear(Vec<(i64, Var)>, Relation, i64, Link),
    AnyOf(Vec<Atom>, Link),
    /// Membership of a set, of which only the least and greatest members are kept.
    Member(Var, (i64, i64), Link),
    Odd(Vec<Atom>),
    Function(Function, Vec<Var>, Var),
    /// A constraint of which only the variables are kept.
    Opaque(Vec<Var>),
}

pub(super) struct Facts {
    pub list: Vec<Fact>,
    /// For each variable but the constant, the places of its facts, once for each mention.
    pub uses: Vec<Vec<usize>>,
}

impl Fact {
    fn of(rule: &Item) -> Fact {
        match rule {
            Item::Linear(terms, relation, total, link) => {
                Fact::Linear(terms.clone(), *relation, *total, *link)
            }
            Item::AnyOf(atoms, link) => Fact::AnyOf(atoms.clone(), *link),
            Item::Member(x, set, link) => Fact::Member(*x, set.bounds().unwrap_or((1, 0)), *link),
            Item::Odd(atoms) => Fact::Odd(atoms.clone()),
            Item::Function(function, xs, z) => Fact::Function(*function, xs.clone(), *z),
            Item::Global(lists, _) => Fact::Opaque(lists.concat()),
        }
    }

    pub fn vars(&self) -> Vec<Var> {
        match self {
            Fact::Linear(terms, _, _, link) => {
                terms.iter().map(|term| term.1).chain([link.atom.var()]).collect()
            }
            Fact::AnyOf(atoms, link) => {
                atoms.iter().chain([&link.atom]).map(|atom| atom.var()).collect()
            }
            Fact::Member(x, _, link) => vec![*x, link.atom.var()],
            Fact::Odd(atoms) => atoms.iter().map(|atom| atom.var()).collect(),
            Fact::Function(_, arguments, result) => [&arguments[..], &[*result]].concat(),
            Fact::Opaque(vars) => vars.clone(),
        }
    }

    /// Roughly the work of one visit.
    pub fn size(&self) -> usize {
        1 + match self {
            Fact::Linear(terms, ..) => terms.len(),
            Fact::AnyOf(atoms, _) | Fact::Odd(atoms) => atoms.len(),
            Fact::Function(_, arguments, _) => arguments.len(),
            Fact::Member(..) | Fact::Opaque(_) => 0,
        }
    }
}

impl Facts {
    /// The items that mention a wanted variable.
    pub fn new(draft: &Draft, is_wanted: impl Fn(Var) -> bool) -> Facts {
        let mut facts = Facts { list: Vec::new(), uses: vec![Vec::new(); draft.domains.len()] };
        for fact in draft.items.iter().map(Fact::of) {
            let vars = fact.vars();
            if vars.iter().any(|&x| is_wanted(x)) {
                for x in vars.iter().filter(|x| x.index() != 0) {
                    facts.uses[x.index()].push(facts.list.len());
                }
                facts.list.push(fact);
            }
        }
        facts
    }
}
