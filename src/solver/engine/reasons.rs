//! Keeps the reasons that propagators have built on demand. A change low on the trail takes part in
//! one conflict after another, and its reason is then built once.

use super::var::Atom;

/// With more atoms, all the reasons are forgotten. Most are then of changes that have been undone.
const MAX_ATOMS: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Kept {
    /// What the reason forces, which may be weaker than the change.
    goal: Atom,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct KeptReasons {
    by_position: Vec<Option<Kept>>,
    atoms: Vec<Atom>,
}

impl KeptReasons {
    #[inline]
    pub fn get(&self, position: u32, goal: Atom) -> Option<&[Atom]> {
        match self.by_position.get(position as usize) {
            Some(Some(kept)) if kept.goal == goal => {
                Some(&self.atoms[kept.start as usize..kept.end as usize])
            }
            _ => None,
        }
    }

    pub fn keep(&mut self, position: u32, goal: Atom, reason: &[Atom]) {
        if self.atoms.len() > MAX_ATOMS {
            self.truncate(0);
            self.atoms.clear();
        }
        if self.by_position.len() <= position as usize {
            self.by_position.resize(position as usize + 1, None);
        }
        let start = self.atoms.len() as u32;
        self.atoms.extend(reason);
        self.by_position[position as usize] =
            Some(Kept { goal, start, end: self.atoms.len() as u32 });
    }

    /// To be called when the trail is cut to this length.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.by_position.truncate(length);
    }
}
