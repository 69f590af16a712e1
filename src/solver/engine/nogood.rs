//! What conflict analysis makes, and its scratch space.

use super::var::Atom;

/// A true atom, and the level since which it has been.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Premise {
    pub atom: Atom,
    pub level: u32,
}

/// Atoms that cannot all hold. The first became true at the conflict's level, and the others earlier.
#[derive(Default)]
pub(crate) struct Nogood {
    /// The latest come first.
    pub(super) premises: Vec<Premise>,
    /// The literal block distance: the number of different levels.
    pub lbd: u32,
    /// The atoms met on the way.
    pub involved: Vec<Atom>,
}

impl Nogood {
    /// The lowest level at which the nogood forces its first atom false.
    pub fn backjump_level(&self) -> usize {
        self.premises.get(1).map_or(0, |premise| premise.level as usize)
    }

    /// The clause that forbids it.
    pub fn clause(&self) -> impl Iterator<Item = Atom> + '_ {
        self.premises.iter().map(|premise| !premise.atom)
    }

    /// The atom that is forced.
    pub fn consequence(&self) -> Atom {
        !self.premises[0].atom
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Redundancy {
    Unknown,
    Redundant,
    Essential,
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    /// What the nogood needs from this entry, which may be weaker than the entry's own atom.
    pub needed: Option<Atom>,
    pub verdict: Redundancy,
}

pub(super) const BLANK: Note = Note { needed: None, verdict: Redundancy::Unknown };

/// Scratch space, by trail position.
#[derive(Default)]
pub(super) struct Analysis {
    pub notes: Vec<Note>,
    pub touched: Vec<u32>,
    /// A stack of the reasons being read.
    pub atoms: Vec<Atom>,
    pub earlier: Vec<u32>,
    /// For each level, the first position that the nogood needs.
    pub earliest: Vec<u32>,
}
