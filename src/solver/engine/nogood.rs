//! What conflict analysis makes, and its scratch space.

use super::var::Atom;

/// Atoms that cannot all hold. The first became true at `level`, and the others earlier.
#[derive(Default)]
pub(crate) struct Nogood {
    /// Each atom with the level since which it has been true, the latest two first.
    pub(super) atoms: Vec<(Atom, u32)>,
    /// The literal block distance: the number of different levels.
    pub lbd: u32,
    /// The atoms met on the way.
    pub involved: Vec<Atom>,
}

impl Nogood {
    /// The lowest level at which the nogood forces its first atom false.
    pub fn backjump_level(&self) -> usize {
        self.atoms.get(1).map_or(0, |&(_, level)| level as usize)
    }

    /// The clause that forbids it.
    pub fn clause(&self) -> impl Iterator<Item = Atom> + '_ {
        self.atoms.iter().map(|&(atom, _)| !atom)
    }

    /// The atom that is forced.
    pub fn consequence(&self) -> Atom {
        !self.atoms[0].0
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
    pub level_is_used: Vec<bool>,
}
