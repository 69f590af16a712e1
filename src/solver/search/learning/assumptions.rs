//! Atoms that are decided before all else, each at a level of its own. Nothing learned depends on
//! them. If they cannot all hold, some of them are a *core* that cannot either.

use crate::solver::engine::{Atom, Engine};

#[derive(Default)]
pub(super) struct Assumptions {
    atoms: Vec<Atom>,
    /// All before this one are true.
    next: usize,
    /// The place of the one that each of the first levels has decided.
    decided: Vec<usize>,
}

impl Assumptions {
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// Takes other atoms, and returns how many levels suit them too.
    pub fn replace(&mut self, atoms: &[Atom]) -> usize {
        let same = self.atoms.iter().zip(atoms).take_while(|pair| pair.0 == pair.1).count();
        atoms.clone_into(&mut self.atoms);
        self.next = self.next.min(same);
        self.decided.partition_point(|&place| place < same)
    }

    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        if let Some(&place) = self.decided.get(level) {
            self.next = self.next.min(place);
            self.decided.truncate(level);
        }
    }

    /// The next that is to be decided, if any is, or an error if it is false.
    #[inline]
    pub fn pending(&mut self, engine: &Engine) -> Result<Option<Atom>, ()> {
        while let Some(&atom) = self.atoms.get(self.next) {
            if engine.domains.is_false(atom) {
                return Err(());
            } else if !engine.domains.is_true(atom) {
                self.decided.push(self.next);
                return Ok(Some(atom));
            }
            self.next += 1;
        }
        Ok(None)
    }

    /// After that error: the places of a core, from the last to the first.
    pub fn core(&self, engine: &mut Engine) -> Vec<usize> {
        let levels = engine.levels_behind(!self.atoms[self.next]);
        [self.next].into_iter().chain(levels.iter().map(|level| self.decided[level - 1])).collect()
    }
}
