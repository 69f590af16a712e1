//! Merges variables that say the same thing.
//!
//! MiniZinc names every subexpression. The engine needs no variable for `x + 3` or `not b`, which
//! are views, nor for the truth of `x = 3` or `x <= 3`, which are atoms. The language never makes such
//! variables, and the model's presolve cannot merge any, since a constraint keeps its scope.
//!
//! In the MiniZinc benchmark suite, mario takes over 100 times the work without views, and solbat
//! 3 times; without atoms, each takes about 1.5 times.

use super::draft::{Draft, Item, Link};
use crate::solver::engine::{Atom, IntSet, Relation, Var};

/// Views with larger offsets are not made, so that none can overflow.
const MAX_OFFSET: u64 = 1 << 60;

pub(super) struct Aliases {
    /// A view of an earlier variable, or the variable itself if it is a *root*.
    parents: Vec<Var>,
    /// For a root with two values, an atom that holds exactly when it has the greater one.
    meanings: Vec<Option<Atom>>,
    /// The lesser of those values.
    lows: Vec<i64>,
}

/// `outer`, with `inner` in place of its variable.
pub(super) fn substituted(outer: Var, inner: Var) -> Var {
    (if outer.is_flipped() { inner.mirrored() } else { inner }) + outer.offset
}

/// `atom`, said of `x` in place of its variable.
pub(super) fn restated(atom: Atom, x: Var) -> Atom {
    let restated = atom.about(x);
    match restated.index() {
        0 if restated.admits(0) => Atom::TRUE,
        0 => Atom::FALSE,
        _ => restated,
    }
}

impl Aliases {
    /// Takes out of the draft the items that aliases can say.
    pub fn find(draft: &mut Draft) -> Aliases {
        let count = draft.domains.len();
        let parents = (0..count).map(Var::new).collect();
        let mut this = Aliases { parents, meanings: vec![None; count], lows: vec![0; count] };
        let mut items = std::mem::take(&mut draft.items);
        items.retain(|item| match this.equation(item) {
            Some((x, y)) => !this.merge(draft, x, y),
            None => true,
        });
        items.retain(|item| match this.definition(item) {
            Some((truth, meaning)) => !this.define(&draft.domains, truth, meaning),
            None => true,
        });
        items.append(&mut draft.items);
        draft.items = items;
        this
    }

    /// Whether the variable is neither a view nor an atom.
    pub fn is_own(&self, var: usize) -> bool {
        self.parents[var].index() == var && self.meanings[var].is_none()
    }

    /// `x` as a view of a root.
    pub fn view(&mut self, mut x: Var) -> Var {
        loop {
            let parent = self.parents[x.index()];
            if parent.index() == x.index() {
                return x;
            }
            let higher = substituted(parent, self.parents[parent.index()]);
            self.parents[x.index()] = higher;
            x = substituted(x, higher);
        }
    }

    /// For a root that stands for an atom: that atom, and the root's lesser value.
    pub fn meaning(&self, root: usize) -> Option<(Atom, i64)> {
        Some((self.meanings[root]?, self.lows[root]))
    }

    /// The same statement about a variable that is its own.
    pub fn atom(&mut self, atom: Atom) -> Atom {
        let mut atom = restated(atom, self.view(atom.var()));
        while let Some((meaning, low)) = self.meaning(atom.index()) {
            atom = match (atom.admits(low), atom.admits(low + 1)) {
                (true, true) => Atom::TRUE,
                (false, true) => meaning,
                (true, false) => !meaning,
                (false, false) => Atom::FALSE,
            };
        }
        atom
    }

    /// Two views, if the item says only that they are equal.
    fn equation(&self, item: &Item) -> Option<(Var, Var)> {
        match item {
            Item::Linear(terms, Relation::Equal, total, Link { atom: Atom::TRUE, .. }) => {
                let [(a @ (1 | -1), x), (b @ (1 | -1), y)] = terms[..] else { return None };
                let is_small =
                    [*total, x.offset, y.offset].iter().all(|n| n.unsigned_abs() < MAX_OFFSET);
                is_small.then(|| (x, (if a == b { -y } else { y }) + a * total))
            }
            Item::Odd(atoms) => {
                let [a, b, Atom::TRUE] = atoms[..] else { return None };
                Some((indicator(a)?, indicator(b)?))
            }
            _ => None,
        }
    }

    /// Makes the later of two equal variables a view of the other, and says whether it could.
    fn merge(&mut self, draft: &mut Draft, x: Var, y: Var) -> bool {
        let (x, y) = (self.view(x), self.view(y));
        let (kept, gone) = if x.index() < y.index() { (x, y) } else { (y, x) };
        let parent = substituted(Var { offset: 0, ..gone }, kept - gone.offset);
        let is_small = |x: Var| {
            let (low, high) = draft.domains[x.index()].bounds().unwrap_or_default();
            [low, high, x.offset].iter().all(|n| n.unsigned_abs() < MAX_OFFSET)
        };
        if x.index() == y.index() || !is_small(x) || !is_small(y) {
            return false;
        }
        let (_, sign, shift) = parent.parts();
        let own = draft.domains[gone.index()].clone();
        let theirs = draft.domains[kept.index()].mapped(sign, shift);
        if own.intersection(&theirs).is_empty() {
            return false;
        }
        draft.restrict(parent, &own);
        self.parents[gone.index()] = parent;
        true
    }

    /// Two atoms, if the item says only that both hold or neither does.
    fn definition(&mut self, item: &Item) -> Option<(Atom, Atom)> {
        let (meaning, link) = match item {
            Item::Linear(terms, relation, total, link) => {
                (self.as_atom(terms, *relation, *total)?, link)
            }
            Item::AnyOf(atoms, link) if atoms.len() == 1 => (atoms[0], link),
            Item::Member(x, set, link) => (member_atom(*x, set)?, link),
            _ => return None,
        };
        link.is_both_ways.then_some((link.atom, meaning))
    }

    /// The comparison as an atom, if it is about one variable.
    pub fn as_atom(
        &mut self,
        terms: &[(i64, Var)],
        relation: Relation,
        total: i64,
    ) -> Option<Atom> {
        let (mut rest, mut only) = (total, None);
        for &(a, x) in terms {
            match self.view(x) {
                x if x.index() == 0 => rest = rest.checked_sub(a.checked_mul(x.offset)?)?,
                x if a != 0 && only.replace((a, x)).is_none() => {}
                _ => return None,
            }
        }
        let (a, x) = only?;
        let floor = rest.div_euclid(a.abs());
        let exact = if rest.checked_rem(a)? == 0 { x.equals(rest / a) } else { Atom::FALSE };
        Some(match relation {
            Relation::Equal => exact,
            Relation::NotEqual => !exact,
            Relation::AtMost if a > 0 => x.at_most(floor),
            Relation::AtMost => x.at_least(floor.checked_neg()?),
        })
    }

    /// Lets the variable of `truth` stand for `meaning`, if it has two values and no meaning yet.
    /// Says whether it did.
    pub fn define(&mut self, domains: &[IntSet], truth: Atom, meaning: Atom) -> bool {
        let (truth, meaning) = (restated(truth, self.view(truth.var())), self.atom(meaning));
        let root = truth.index();
        let Some((low, high)) = domains[root].bounds() else { return false };
        let is_open = high.abs_diff(low) == 1 && truth.admits(low) != truth.admits(high);
        if !is_open || self.meanings[root].is_some() || meaning.index() == root {
            return false;
        }
        self.meanings[root] = Some(if truth.admits(high) { meaning } else { !meaning });
        self.lows[root] = low;
        true
    }
}

/// For an atom about a Boolean, a view that is 1 if the atom holds and 0 if not.
fn indicator(atom: Atom) -> Option<Var> {
    let b = atom.var();
    match (atom.index(), atom.admits(1)) {
        (0, _) => None,
        (_, true) => Some(b),
        (_, false) => Some(-b + 1),
    }
}

fn member_atom(x: Var, set: &IntSet) -> Option<Atom> {
    (set.len() == 1).then(|| x.equals(set.ranges()[0].0))
}
