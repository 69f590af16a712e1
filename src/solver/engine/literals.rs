//! Literals: small numbers for the atoms that clauses mention, each with a cached truth value.
//!
//! A literal is made when a clause first needs it. Its value follows the domains as their changes
//! are reported, so it may lag behind them but never runs ahead.

use std::collections::BinaryHeap;
use std::ops::Not;

use super::bits::Ones;
use super::store::{Saved, Store};
use super::var::{Atom, Comparison};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal(pub u32);

impl Literal {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;
    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// The literals of one variable, each list sorted by value.
#[derive(Default)]
struct LiteralTable {
    at_least: Vec<(i64, Literal)>,
    equal: Vec<(i64, Literal)>,
    /// For a word domain, the bits whose values are in each list.
    at_least_bits: u64,
    equal_bits: u64,
}

impl LiteralTable {
    /// Sets the literals that a change to a word domain has decided. It finds each by counting bits.
    #[inline]
    fn report_word(&self, old: u64, new: u64, truth: &mut Truth) {
        let rank = |bits: u64, bit: usize| (bits & ((1 << bit) - 1)).count_ones() as usize;
        let at_least = |bit: usize| self.at_least[rank(self.at_least_bits, bit)].1;
        let equal = |bit: usize| self.equal[rank(self.equal_bits, bit)].1;
        let up_to_min = |word: u64| word ^ (word - 1);
        let up_to_max = |word: u64| u64::MAX >> word.leading_zeros();
        for bit in Ones(up_to_min(new) & !up_to_min(old) & self.at_least_bits) {
            truth.set(at_least(bit));
        }
        for bit in Ones(up_to_max(old) & !up_to_max(new) & self.at_least_bits) {
            truth.set(!at_least(bit));
        }
        if new.is_power_of_two() && new & self.equal_bits != 0 {
            truth.set(equal(new.trailing_zeros() as usize));
        }
        for bit in Ones(old & !new & self.equal_bits) {
            truth.set(!equal(bit));
        }
    }
}

/// Which literals are true, in the order in which they became so.
#[derive(Default)]
pub(super) struct Truth {
    is_true: Vec<bool>,
    pub assigned: Vec<Literal>,
}

impl Truth {
    #[inline]
    pub fn of(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    #[inline]
    pub fn set(&mut self, literal: Literal) {
        if !std::mem::replace(&mut self.is_true[literal.index()], true) {
            self.assigned.push(literal);
        }
    }
}

#[derive(Default)]
pub(super) struct Literals {
    atoms: Vec<Atom>,
    tables: Vec<LiteralTable>,
    pub truth: Truth,
    /// How many were true when each level opened.
    marks: Vec<usize>,
    /// Literals made after their atoms became true, with the level at which that happened.
    late: BinaryHeap<(u32, Literal)>,
    recycled: Vec<Literal>,
}

impl Literals {
    /// The number of literals, counting both signs.
    pub fn len(&self) -> usize {
        self.atoms.len()
    }

    #[inline]
    pub fn atom(&self, literal: Literal) -> Atom {
        self.atoms[literal.index()]
    }

    /// The literal for an atom that was undecided at the root.
    pub fn intern(&mut self, store: &Store, atom: Atom) -> Literal {
        if atom.test == Comparison::NotEqual || atom.side & 1 == 1 {
            return !self.intern(store, !atom);
        }
        if self.tables.len() <= atom.index() {
            self.tables.resize_with(atom.index() + 1, LiteralTable::default);
        }
        let (table, state) = (&mut self.tables[atom.index()], &store.states[atom.index()]);
        let (list, bits) = if atom.test == Comparison::Equal {
            (&mut table.equal, &mut table.equal_bits)
        } else {
            (&mut table.at_least, &mut table.at_least_bits)
        };
        if state.bits != 0 {
            *bits |= 1 << (atom.value - state.base);
        }
        let place = list.partition_point(|entry| entry.0 < atom.value);
        if let Some(&(value, literal)) = list.get(place)
            && value == atom.value
        {
            return literal;
        }
        let literal = self.recycled.pop().unwrap_or_else(|| {
            self.atoms.extend([atom; 2]);
            self.truth.is_true.extend([false; 2]);
            Literal(self.atoms.len() as u32 - 2)
        });
        (self.atoms[literal.index()], self.atoms[(!literal).index()]) = (atom, !atom);
        list.insert(place, (atom.value, literal));
        literal
    }

    /// The literal for an atom that has been true since `level`.
    pub fn intern_true(&mut self, store: &Store, atom: Atom, level: u32) -> Literal {
        let literal = self.intern(store, atom);
        if !std::mem::replace(&mut self.truth.is_true[literal.index()], true) {
            self.late.push((level, literal));
        }
        literal
    }

    /// Sets the literals that a variable's change from `old` has decided.
    #[inline]
    pub fn report(&mut self, store: &Store, old: &Saved) {
        let Some(table) = self.tables.get(old.var as usize) else { return };
        let state = &store.states[old.var as usize];
        let (old_min, old_max) = (old.bounds[0], !old.bounds[1]);
        let (min, max) = (state.bounds[0], !state.bounds[1]);
        let truth = &mut self.truth;
        if state.bits != 0 {
            return table.report_word(old.bits, state.bits, truth);
        }
        if min > old_min {
            between(&table.at_least, old_min + 1, min).for_each(|literal| truth.set(literal));
        }
        if max < old_max {
            between(&table.at_least, max + 1, old_max).for_each(|literal| truth.set(!literal));
        }
        if table.equal.is_empty() {
            return;
        }
        if min == max {
            between(&table.equal, min, min).for_each(|literal| truth.set(literal));
        }
        if min > old_min {
            between(&table.equal, old_min, min - 1).for_each(|literal| truth.set(!literal));
        }
        if max < old_max {
            between(&table.equal, max + 1, old_max).for_each(|literal| truth.set(!literal));
        }
    }

    /// Sets the literal for a new hole in a dense or sparse domain.
    pub fn report_hole(&mut self, var: u32, value: i64) {
        if let Some(table) = self.tables.get(var as usize) {
            between(&table.equal, value, value).for_each(|literal| self.truth.set(!literal));
        }
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.marks.push(self.truth.assigned.len());
    }

    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        for literal in self.truth.assigned.drain(self.marks[level]..) {
            self.truth.is_true[literal.index()] = false;
        }
        self.marks.truncate(level);
        while let Some(&(since, literal)) = self.late.peek()
            && since as usize > level
        {
            self.truth.is_true[literal.index()] = false;
            self.late.pop();
        }
    }

    /// Frees the undecided literals of large domains that no clause uses, so that a long search
    /// over a wide domain does not collect them for ever.
    pub fn recycle(&mut self, store: &Store, is_used: impl Fn(Literal) -> bool) {
        let large = self.tables.iter_mut().zip(&store.states).filter(|(_, state)| state.bits == 0);
        for list in large.flat_map(|(table, _)| [&mut table.at_least, &mut table.equal]) {
            list.retain(|&(_, literal)| {
                let kept = is_used(literal) || self.truth.of(literal) || self.truth.of(!literal);
                if !kept {
                    self.recycled.push(literal);
                }
                kept
            });
        }
    }
}

#[inline]
fn between(list: &[(i64, Literal)], low: i64, high: i64) -> impl Iterator<Item = Literal> + '_ {
    let first = match list {
        [only] => usize::from(only.0 < low),
        _ => list.partition_point(|entry| entry.0 < low),
    };
    list[first..].iter().take_while(move |entry| entry.0 <= high).map(|entry| entry.1)
}
