//! Ranks atoms by their part in recent conflicts, and after them the variables: the VSIDS rule of
//! Chaff, with the growing increment of MiniSat.

use rustc_hash::FxHashMap;

use super::heap::Heap;
use crate::solver::engine::{Atom, Domains, Var};

/// How much each conflict counts, compared with the next.
const DECAY: f64 = 0.95;
/// What a conflict counts for a wide variable. One decision on it settles little, so it waits
/// until the narrow ones are fixed.
const WIDE_SHARE: f64 = 1e-60;

pub(super) struct Vsids {
    /// With more atoms, all are forgotten at the next restart.
    max_atoms: usize,
    vars: Heap,
    shares: Vec<f64>,
    /// The conflicts so far, and the last that each variable was in.
    conflicts: u64,
    bumped_at: Vec<u64>,
    atoms: Heap,
    /// Each atom of that heap, in the lesser of its two signs, and the way back.
    members: Vec<Atom>,
    numbers: FxHashMap<Atom, u32>,
    /// The atoms that left the heap for being decided, each with the level at the time.
    waiting: Vec<(u32, u32)>,
    increment: f64,
}

impl Vsids {
    /// Starts with all the variables, ranked as in `order`.
    pub fn new(order: Vec<u32>, is_wide: impl Fn(usize) -> bool, max_atoms: usize) -> Vsids {
        let shares: Vec<f64> =
            (0..order.len()).map(|var| if is_wide(var) { WIDE_SHARE } else { 1.0 }).collect();
        let mut scores = vec![0.0; order.len()];
        for (place, &var) in order.iter().enumerate() {
            scores[var as usize] = shares[var as usize] * 1e-3 / (place + 1) as f64;
        }
        let mut vars = Heap::default();
        scores.into_iter().for_each(|score| _ = vars.add(score));
        let (atoms, members, numbers, waiting) = Default::default();
        Vsids {
            max_atoms,
            vars,
            conflicts: 0,
            bumped_at: vec![0; shares.len()],
            shares,
            atoms,
            members,
            numbers,
            waiting,
            increment: 1.0,
        }
    }

    /// Takes in the next variable.
    pub fn add(&mut self) {
        self.vars.add(0.0);
        self.shares.push(1.0);
        self.bumped_at.push(0);
    }

    /// Credits the atoms of one conflict, and each of their variables once.
    pub fn bump(&mut self, atoms: &[Atom]) {
        self.conflicts += 1;
        for &atom in atoms {
            let var = atom.index();
            if std::mem::replace(&mut self.bumped_at[var], self.conflicts) != self.conflicts {
                self.vars.raise(var as u32, self.increment * self.shares[var]);
            }
            let atom = atom.min(!atom);
            let number = *self.numbers.entry(atom).or_insert_with(|| {
                self.members.push(atom);
                self.atoms.add(0.0)
            });
            self.atoms.raise(number, self.increment);
        }
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.vars.scale(1e-100);
            self.atoms.scale(1e-100);
            self.increment *= 1e-100;
        }
    }

    /// Notes that a variable is no longer fixed.
    #[inline]
    pub fn reopen(&mut self, var: usize) {
        self.vars.insert(var as u32);
    }

    pub fn backtrack(&mut self, level: usize) {
        if self.members.len() > self.max_atoms && level == 0 {
            (self.atoms, self.members, self.numbers, self.waiting) = Default::default();
        }
        while let Some((number, _)) = self.waiting.pop_if(|entry| entry.1 as usize > level) {
            self.atoms.insert(number);
        }
    }

    /// The most active atom that is neither true nor false.
    pub fn best_atom(&mut self, domains: &Domains, level: usize) -> Option<Atom> {
        let best = self.atoms.best(|number| {
            let atom = self.members[number as usize];
            let is_decided = domains.is_true(atom) || domains.is_false(atom);
            self.waiting.extend(is_decided.then_some((number, level as u32)));
            is_decided
        });
        Some(self.members[best? as usize])
    }

    pub fn best_var(&mut self, domains: &Domains) -> Option<usize> {
        self.vars.best(|var| domains.is_fixed(Var::new(var as usize))).map(|var| var as usize)
    }
}
