//! The trail of the learning mode: which atom became true when, and why.
//!
//! Whatever a domain infers by itself (a bound that skips holes, two bounds that meet) gets an
//! entry of its own. So every true atom is either true at the root or implied by the atom of one
//! earliest entry, its *position*. Position 0 stands for the root.

use rustc_hash::FxHashMap;

use super::bits::{Ones, span};
use super::literals::Literal;
use super::reasons::KeptReasons;
use super::store::Store;
use super::var::{Atom, Comparison, Var};

/// The tests check them even without debug assertions.
pub(super) const CHECKS_REASONS: bool = cfg!(any(test, debug_assertions));

/// Why an atom became true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Decision,
    /// The atoms in this range of `Domains::reasons`.
    Listed {
        start: u32,
        end: u32,
    },
    /// The propagator will say when asked.
    Later {
        propagator: u32,
        hint: u32,
    },
    /// The domains of the propagator's whole scope.
    Scope {
        propagator: u32,
    },
    /// The rest of this clause is false.
    Clause(u32),
    /// This deduction from an inequality that the search derived.
    Inequality(u32),
    /// This edge of the graph of differences set a bound, or could not hold.
    Precedence(u32),
    Refusal(u32),
    /// A binary clause and this true literal.
    Implied(Literal),
    /// This variable took its value.
    ValueOf(u32),
    /// The bound moved over holes.
    Skip,
    /// The two bounds met.
    BoundsMet,
}

#[derive(Clone, Copy)]
pub(super) struct TrailEntry {
    pub atom: Atom,
    pub reason: Reason,
    pub level: u32,
    /// The variable's bounds before this entry, and the entries that set them.
    pub old: [i64; 2],
    previous: [u32; 2],
    jump: Jump,
}

#[derive(Clone, Copy)]
struct History {
    root: [i64; 2],
    /// The latest entry for each bound.
    last: [u32; 2],
    fixed_at: u32,
    /// Where the variable's values start in `Trail::removed_at`, unless its domain is sparse.
    first_slot: Option<u32>,
    has_two_values: bool,
}

/// A way back past several bounds of one side. The lengths are skew-binary (Myers, 1983), so that a
/// bound which has crept for a million steps is still found in a few dozen.
#[derive(Clone, Copy, Default)]
struct Jump {
    to: u32,
    length: u32,
}

/// In `removed_at`: the value was removed at the root.
const AT_ROOT: u32 = u32::MAX;

pub(super) struct Trail {
    pub entries: Vec<TrailEntry>,
    /// Whether changes at the root get entries too, as they do while creeping is looked for.
    pub covers_root: bool,
    pub kept: KeptReasons,
    histories: Vec<History>,
    /// The `NotEqual` entry that removed each value, or 0 if there is none.
    removed_at: Vec<u32>,
    sparse_removed_at: FxHashMap<(u32, i64), u32>,
}

impl Trail {
    pub fn new() -> Trail {
        let (old, previous) = ([0; 2], [0; 2]);
        Trail {
            entries: vec![TrailEntry {
                atom: Atom::TRUE,
                reason: Reason::Decision,
                level: 0,
                old,
                previous,
                jump: Jump::default(),
            }],
            covers_root: false,
            kept: KeptReasons::default(),
            histories: Vec::new(),
            removed_at: Vec::new(),
            sparse_removed_at: FxHashMap::default(),
        }
    }

    /// A trail for which the domains as they are now are the root.
    pub fn starting_from(store: &Store) -> Trail {
        let mut trail = Trail::new();
        for (var, state) in store.states.iter().enumerate() {
            trail.histories.push(History {
                root: state.bounds,
                last: [0; 2],
                fixed_at: 0,
                first_slot: None,
                has_two_values: false,
            });
            let inside = span(state.bits.trailing_zeros().into(), (state.bits | 1).ilog2().into());
            for bit in Ones(inside & !state.bits) {
                trail.set_removed_at(
                    store,
                    Var::new(var).differs(state.base + bit as i64),
                    AT_ROOT,
                );
            }
        }
        for &(var, value) in &store.undo_holes {
            trail.set_removed_at(store, Var::new(var as usize).differs(value), AT_ROOT);
        }
        trail
    }

    /// Follows the variable that `store` added last.
    pub fn add(&mut self, store: &Store) {
        let var = self.histories.len();
        let root = store.states[var].bounds;
        let reach = (!root[1]).abs_diff(root[0]);
        let first_slot = (!store.is_sparse(var)).then(|| {
            let first = self.removed_at.len();
            self.removed_at.resize(first + reach as usize + 1, 0);
            first as u32
        });
        let has_two_values = reach == 1;
        self.histories.push(History {
            root,
            last: [0; 2],
            fixed_at: 0,
            first_slot,
            has_two_values,
        });
    }

    pub fn root_bound(&self, side: u32) -> i64 {
        self.histories[side as usize / 2].root[side as usize & 1]
    }

    /// Spells statements about two-valued variables as bounds, so that each has one form.
    #[inline]
    pub fn canonical(&self, store: &Store, atom: Atom) -> Atom {
        if atom.test == Comparison::AtLeast || !self.histories[atom.index()].has_two_values {
            return atom;
        }
        let base = store.states[atom.index()].base;
        let equal = match atom.value.checked_sub(base) {
            Some(0) => atom.var().at_most(base),
            Some(1) => atom.var().at_least(base + 1),
            _ => Atom::FALSE,
        };
        if atom.test == Comparison::Equal { equal } else { !equal }
    }

    /// Notes that `store` has just enforced `atom`, a canonical one, on a domain with bounds `old`.
    pub fn record(&mut self, store: &Store, atom: Atom, reason: Reason, old: [i64; 2]) {
        let var = atom.index();
        let state = store.states[var];
        if store.level() == 0 && !self.covers_root {
            self.histories[var].root = state.bounds;
            if atom.test == Comparison::NotEqual {
                self.set_removed_at(store, atom, AT_ROOT);
            }
            return;
        }
        let mut bounds = old;
        self.push(store, atom, reason, &mut bounds);
        for side in 0..2 {
            if state.bounds[side] > bounds[side] {
                let skipped = Atom::bound((2 * var + side) as u32, state.bounds[side]);
                self.push(store, skipped, Reason::Skip, &mut bounds);
            }
        }
        if state.is_fixed() && atom.test != Comparison::Equal && !self.histories[var].has_two_values
        {
            self.push(store, Var::new(var).equals(bounds[0]), Reason::BoundsMet, &mut bounds);
        }
    }

    #[inline]
    fn push(&mut self, store: &Store, atom: Atom, reason: Reason, bounds: &mut [i64; 2]) {
        let position = self.entries.len() as u32;
        let (level, previous) = (store.level() as u32, self.histories[atom.index()].last);
        let jump = match (atom.test, previous[atom.side as usize & 1]) {
            (Comparison::AtLeast, earlier @ 1..) => self.jump_after(earlier),
            _ => Jump::default(),
        };
        self.entries.push(TrailEntry { atom, reason, level, old: *bounds, previous, jump });
        let history = &mut self.histories[atom.index()];
        match atom.test {
            Comparison::AtLeast => {
                history.last[atom.side as usize & 1] = position;
                bounds[atom.side as usize & 1] = atom.value;
            }
            Comparison::Equal => {
                (history.last, history.fixed_at) = ([position; 2], position);
                *bounds = [atom.value, !atom.value];
            }
            Comparison::NotEqual => self.set_removed_at(store, atom, position),
        }
    }

    #[inline]
    fn slot(&self, store: &Store, atom: Atom) -> Option<usize> {
        let first = self.histories[atom.index()].first_slot? as usize;
        Some(first + atom.value.abs_diff(store.states[atom.index()].base) as usize)
    }

    #[inline]
    fn set_removed_at(&mut self, store: &Store, atom: Atom, position: u32) {
        match self.slot(store, atom) {
            Some(slot) => self.removed_at[slot] = position,
            None if position == 0 => _ = self.sparse_removed_at.remove(&(atom.side, atom.value)),
            None => _ = self.sparse_removed_at.insert((atom.side, atom.value), position),
        }
    }

    /// The earliest entry that implies `atom`, which must be canonical and true.
    #[inline]
    pub fn position(&self, store: &Store, atom: Atom) -> u32 {
        assert!(
            !CHECKS_REASONS || store.is_true(atom),
            "a reason cites {atom:?}, which is not true"
        );
        let history = &self.histories[atom.index()];
        match atom.test {
            Comparison::AtLeast => self.bound_position(atom.side, atom.value),
            Comparison::Equal if history.root[0] == !history.root[1] => 0,
            Comparison::Equal => history.fixed_at,
            Comparison::NotEqual
                if atom.value < history.root[0] || !atom.value < history.root[1] =>
            {
                0
            }
            Comparison::NotEqual => {
                let removed_at = match self.slot(store, atom) {
                    Some(slot) => self.removed_at[slot],
                    None => *self.sparse_removed_at.get(&(atom.side, atom.value)).unwrap_or(&0),
                };
                match removed_at {
                    AT_ROOT => 0,
                    0 if store.bound(atom.side) > atom.value => {
                        self.bound_position(atom.side, atom.value + 1)
                    }
                    0 => self.bound_position(atom.side ^ 1, !atom.value + 1),
                    position => position,
                }
            }
        }
    }

    #[inline]
    fn bound_position(&self, side: u32, value: i64) -> u32 {
        if self.histories[side as usize / 2].root[side as usize & 1] >= value {
            return 0;
        }
        self.walk_back(side, |_, entry| entry.old[side as usize & 1] >= value)[1]
    }

    /// A side's bound just before the entry at `position`.
    #[inline]
    pub fn bound_before(&self, store: &Store, side: u32, position: u32) -> i64 {
        match self.walk_back(side, |at, _| at >= position)[0] {
            0 => store.bound(side),
            earliest => self.entries[earliest as usize].old[side as usize & 1],
        }
    }

    /// The latest entry before `position` that moved a side's bound, or 0.
    pub fn move_before(&self, side: u32, position: u32) -> u32 {
        self.walk_back(side, |at, _| at >= position)[1]
    }

    /// Goes back over the entries for a side's bound while `passes` holds. Returns the last that it
    /// passed and the first that it did not, or 0 for either.
    #[inline]
    fn walk_back(&self, side: u32, passes: impl Fn(u32, &TrailEntry) -> bool) -> [u32; 2] {
        let passes = |at: u32| at != 0 && passes(at, &self.entries[at as usize]);
        let (mut passed, mut next) = (0, self.histories[side as usize / 2].last[side as usize & 1]);
        while passes(next) {
            let jump = self.entries[next as usize].jump;
            passed = if jump.length > 1 && passes(jump.to) { jump.to } else { next };
            next = self.entries[passed as usize].previous[side as usize & 1];
        }
        [passed, next]
    }

    fn jump_after(&self, previous: u32) -> Jump {
        let first = self.entries[previous as usize].jump;
        let second = self.entries[first.to as usize].jump;
        if first.length == second.length && first.to != 0 {
            Jump { to: second.to, length: 2 * first.length + 1 }
        } else {
            Jump { to: previous, length: 1 }
        }
    }

    /// Ends a spell of covering the root: what its entries say holds from now on without a reason.
    pub fn settle_root(&mut self, store: &Store) {
        self.covers_root = false;
        self.kept.truncate(1);
        for entry in self.entries.split_off(1) {
            let history = &mut self.histories[entry.atom.index()];
            history.root = store.states[entry.atom.index()].bounds;
            history.last = [0; 2];
            if entry.atom.test == Comparison::NotEqual {
                self.set_removed_at(store, entry.atom, AT_ROOT);
            }
        }
    }

    /// Forgets every entry above `level`.
    pub fn backtrack(&mut self, store: &Store, level: usize) {
        while let Some(entry) = self.entries.pop_if(|entry| entry.level as usize > level) {
            self.histories[entry.atom.index()].last = entry.previous;
            if entry.atom.test == Comparison::NotEqual {
                self.set_removed_at(store, entry.atom, 0);
            }
        }
        self.kept.truncate(self.entries.len());
    }
}
