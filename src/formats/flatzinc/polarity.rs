//! Drops the half of a reified constraint that nothing needs.
//!
//! If making a Boolean true can only help the other constraints, then `b <-> c` may be `b -> c`.
//! And if two such Booleans appear only in `a or b`, then `b` may be `not a`. The output variables
//! keep exactly the values that they could take.
//!
//! This is half reification. Without it, rcpsp-max in the MiniZinc benchmark suite takes over 6 times
//! the work, and cargo twice.

use super::aliases::Aliases;
use super::draft::{Draft, Item, Link};
use crate::solver::engine::{Atom, Relation, Var};

/// How often a larger and a smaller value of one variable could break a constraint.
type Locks = [u32; 2];

struct LockCounter<'a> {
    aliases: &'a mut Aliases,
    locks: Vec<Locks>,
}

impl LockCounter<'_> {
    /// Notes a constraint that may need `atom` to be true.
    fn want(&mut self, atom: Atom) {
        let atom = self.aliases.atom(atom);
        let locks = &mut self.locks[atom.index()];
        locks[0] += u32::from((!atom).upper_bound_of(atom.var()).is_none());
        locks[1] += u32::from(atom.upper_bound_of(atom.var()).is_none());
    }

    /// Notes a constraint that may need `x` to be small.
    fn want_small(&mut self, x: Var) {
        let x = self.aliases.view(x);
        match self.aliases.meaning(x.index()) {
            Some((meaning, _)) => self.want(if x.is_flipped() { meaning } else { !meaning }),
            None => self.locks[x.index()][usize::from(x.is_flipped())] += 1,
        }
    }

    fn pin(&mut self, xs: impl IntoIterator<Item = Var>) {
        xs.into_iter().for_each(|x| [x, x.mirrored()].into_iter().for_each(|x| self.want_small(x)));
    }

    fn link(&mut self, link: Link) {
        self.want(!link.atom);
        if link.is_both_ways {
            self.want(link.atom);
        }
    }

    fn count(&mut self, item: &Item) {
        match item {
            Item::Linear(terms, Relation::AtMost, _, link) if !link.is_both_ways => {
                terms
                    .iter()
                    .for_each(|&(a, x)| self.want_small(if a > 0 { x } else { x.mirrored() }));
                self.link(*link);
            }
            Item::Linear(terms, _, _, link) => {
                self.pin(terms.iter().map(|term| term.1));
                self.link(*link);
            }
            Item::AnyOf(atoms, link) => {
                let is_both_ways = link.is_both_ways && link.atom != Atom::TRUE;
                atoms.iter().for_each(|&atom| self.link(Link { atom: !atom, is_both_ways }));
                self.link(*link);
            }
            Item::Member(x, _, link) => {
                self.pin([*x]);
                self.link(*link);
            }
            _ => self.pin(item.vars()),
        }
    }

    /// How many constraints may need this bound to be true, and how many to be false.
    fn needs(&self, atom: Atom) -> Option<[u32; 2]> {
        let [small, large] = self.locks[atom.index()];
        match atom.upper_bound_of(atom.var()) {
            _ if atom.index() == 0 => None,
            Some(_) => Some([small, large]),
            None => (!atom).upper_bound_of(atom.var()).map(|_| [large, small]),
        }
    }
}

/// `pinned` are the variables that are printed, searched or optimised.
pub(super) fn relax(draft: &mut Draft, aliases: &mut Aliases, pinned: &[Var]) {
    let mut counter = LockCounter { aliases, locks: vec![[0; 2]; draft.domains.len()] };
    counter.pin(pinned.iter().copied());
    draft.items.iter().for_each(|item| counter.count(item));
    let is_flag = |atom: Atom| {
        let domain = &draft.domains[atom.index()];
        domain.bounds().is_some_and(|(low, high)| {
            high.abs_diff(low) == 1 && atom.admits(low) != atom.admits(high)
        })
    };
    for item in &mut draft.items {
        let Item::Linear(terms, relation, total, link @ Link { is_both_ways: true, .. }) = item
        else {
            continue;
        };
        let flag = counter.aliases.atom(link.atom);
        match counter.needs(flag).filter(|_| is_flag(flag)) {
            Some([_, 1]) => link.is_both_ways = false,
            Some([1, _]) => {
                (*terms, *relation, *total) = super::draft::negated(terms, *relation, *total);
                *link = Link { atom: !link.atom, is_both_ways: false };
            }
            _ => {}
        }
    }

    counter.locks.iter_mut().for_each(|locks| *locks = [0; 2]);
    counter.pin(pinned.iter().copied());
    draft.items.iter().for_each(|item| counter.count(item));
    for item in &draft.items {
        if let Item::AnyOf(atoms, Link { atom: Atom::TRUE, .. }) = item
            && let [a, b] = atoms[..]
            && let [a, b] = [a, b].map(|atom| counter.aliases.atom(atom))
            && [a, b].iter().all(|&atom| {
                is_flag(atom) && counter.needs(atom).is_some_and(|needs| needs[0] == 1)
            })
        {
            counter.aliases.define(&draft.domains, b, !a);
            // Its counts no longer say all that needs it.
            counter.locks[a.index()] = [u32::MAX; 2];
        }
    }
}
