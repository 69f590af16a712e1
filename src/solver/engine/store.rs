//! The domains themselves, the propagators' cells, and the undo stack for both.
//!
//! A domain is its bounds plus, by its first width, one of:
//! - *word*, up to 64 values: the exact set, in the same cache line as the bounds;
//! - *dense*, up to `Tuning::dense_width` values: a bit for each hole;
//! - *sparse*: its holes, in a hash set.
//!
//! Nothing here checks or explains anything: each update must shrink a domain without emptying it.

use rustc_hash::FxHashSet;

use super::bits::{shifted, span};
use super::var::{Atom, Comparison, Var};
use crate::solver::tuning::Tuning;

/// How many values all dense domains may span together. Later domains are sparse.
const DENSE_BUDGET: u64 = 1 << 25;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct DomainState {
    /// The least value of each side: the minimum, and the complement of the maximum.
    pub bounds: [i64; 2],
    /// The values, from `base`, of a word domain. Zero for the other kinds.
    pub bits: u64,
    /// The first minimum.
    pub base: i64,
}

impl DomainState {
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.bounds[0] == !self.bounds[1]
    }
}

/// A domain as it was before a run of changes.
#[derive(Clone, Copy)]
pub(super) struct Saved {
    pub var: u32,
    pub bounds: [i64; 2],
    pub bits: u64,
}

#[derive(Clone, Copy)]
struct Holes {
    /// Where a dense domain starts in `Store::hole_words`.
    first_word: Option<u32>,
    count: u32,
}

#[derive(Clone, Copy)]
struct Mark {
    undo: usize,
    holes: usize,
    cells: usize,
}

pub(super) struct Store {
    pub tuning: &'static Tuning,
    pub states: Vec<DomainState>,
    /// The entries from `reported` on are also the changes that nobody has been told of yet.
    pub undo: Vec<Saved>,
    pub reported: usize,
    /// Whether a variable has an unreported undo stack entry.
    pub dirty: Vec<bool>,
    /// The holes made in dense and sparse domains, oldest first.
    pub undo_holes: Vec<(u32, i64)>,
    pub holes_reported: usize,
    holes: Vec<Holes>,
    hole_words: Vec<u64>,
    sparse_holes: FxHashSet<(u32, i64)>,
    pub cells: Vec<u64>,
    undo_cells: Vec<(usize, u64)>,
    marks: Vec<Mark>,
}

impl Store {
    pub fn new(tuning: &'static Tuning) -> Store {
        Store {
            tuning,
            states: Vec::new(),
            undo: Vec::new(),
            reported: 0,
            dirty: Vec::new(),
            undo_holes: Vec::new(),
            holes_reported: 0,
            holes: Vec::new(),
            hole_words: Vec::new(),
            sparse_holes: FxHashSet::default(),
            cells: Vec::new(),
            undo_cells: Vec::new(),
            marks: Vec::new(),
        }
    }

    pub fn add(&mut self, low: i64, high: i64) -> Var {
        let reach = high.abs_diff(low);
        let bits = if reach < 64 { span(0, reach as i64) } else { 0 };
        let used = self.hole_words.len();
        let is_dense =
            bits == 0 && reach < self.tuning.dense_width && (used as u64) * 64 < DENSE_BUDGET;
        if is_dense {
            self.hole_words.resize(used + reach as usize / 64 + 1, 0);
        }
        self.holes.push(Holes { first_word: is_dense.then_some(used as u32), count: 0 });
        self.states.push(DomainState { bounds: [low, !high], bits, base: low });
        self.dirty.push(false);
        Var::new(self.states.len() - 1)
    }

    pub fn is_sparse(&self, var: usize) -> bool {
        self.states[var].bits == 0 && self.holes[var].first_word.is_none()
    }

    #[inline]
    pub fn bound(&self, side: u32) -> i64 {
        self.states[side as usize / 2].bounds[side as usize & 1]
    }

    #[inline]
    pub fn contains(&self, var: usize, value: i64) -> bool {
        let state = &self.states[var];
        if state.bits != 0 {
            let bit = value.wrapping_sub(state.base) as u64;
            // `value >= base` rules out a difference that wrapped.
            return (bit < 64) & (value >= state.base) & (state.bits >> (bit & 63) & 1 == 1);
        }
        value >= state.bounds[0] && !value >= state.bounds[1] && !self.is_hole(var, value)
    }

    /// For a value within the first bounds of a dense or sparse domain.
    #[inline]
    fn is_hole(&self, var: usize, value: i64) -> bool {
        match self.hole_bit(var, value) {
            Some((word, bit)) => self.hole_words[word] & bit != 0,
            None => self.holes[var].count > 0 && self.sparse_holes.contains(&(var as u32, value)),
        }
    }

    #[inline]
    fn hole_bit(&self, var: usize, value: i64) -> Option<(usize, u64)> {
        let first = self.holes[var].first_word? as usize;
        let position = value.abs_diff(self.states[var].base) as usize;
        Some((first + position / 64, 1 << (position % 64)))
    }

    #[inline(always)]
    pub fn is_true(&self, atom: Atom) -> bool {
        match atom.test {
            Comparison::AtLeast => self.bound(atom.side) >= atom.value,
            Comparison::Equal => self.states[atom.index()].bounds == [atom.value, !atom.value],
            Comparison::NotEqual => !self.contains(atom.index(), atom.value),
        }
    }

    /// The number of values. A sparse domain's holes are not subtracted.
    #[inline]
    pub fn size(&self, var: usize) -> u64 {
        match self.states[var].bits {
            0 => self.large_size(var),
            bits => bits.count_ones().into(),
        }
    }

    fn large_size(&self, var: usize) -> u64 {
        let DomainState { bounds, base, .. } = self.states[var];
        let width = (!bounds[1]).abs_diff(bounds[0]).saturating_add(1);
        let Holes { first_word: Some(first), count: 1.. } = self.holes[var] else { return width };
        let (low, high) = (bounds[0] - base, !bounds[1] - base);
        let holes = (low / 64..=high / 64).map(|word| {
            let inside = span(low - word * 64, high - word * 64);
            (self.hole_words[first as usize + word as usize] & inside).count_ones()
        });
        width - u64::from(holes.sum::<u32>())
    }

    /// Bit `i` says whether `x` can be `from + i`.
    #[inline]
    pub fn window(&self, x: Var, from: i64) -> u64 {
        let state = &self.states[x.index()];
        if state.bits == 0 {
            return self.large_window(x, from);
        }
        let distance = x.apply(state.base).saturating_sub(from);
        if !x.is_flipped() {
            shifted(state.bits, distance)
        } else {
            shifted(state.bits.reverse_bits(), distance.saturating_sub(63))
        }
    }

    fn large_window(&self, x: Var, from: i64) -> u64 {
        let [min, max] = [self.bound(x.side), !self.bound(x.side ^ 1)];
        let [min, max] = [min, max].map(|end| end.wrapping_add(x.offset).saturating_sub(from));
        let inside = span(min, max);
        let var = x.index();
        if inside == 0 || self.holes[var].count == 0 {
            return inside;
        }
        let Some(first) = self.holes[var].first_word else {
            let is_hole = |&bit: &usize| self.is_hole(var, x.invert(from + bit as i64));
            return super::bits::Ones(inside).filter(is_hole).fold(inside, |w, bit| w ^ 1 << bit);
        };
        let start = x.invert(from).wrapping_sub(self.states[var].base);
        let start = if x.is_flipped() { start - 63 } else { start };
        // Words beside this domain's own lie outside `inside`, so reading them does no harm.
        let word = |index: i64| {
            let index = usize::try_from(i64::from(first) + index).ok();
            index.and_then(|index| self.hole_words.get(index)).copied().unwrap_or(0)
        };
        let (index, bit) = (start.div_euclid(64), start.rem_euclid(64));
        let holes = shifted(word(index), -bit) | shifted(word(index + 1), 64 - bit);
        inside & !if x.is_flipped() { holes.reverse_bits() } else { holes }
    }

    #[inline(always)]
    fn save(&mut self, var: usize) {
        if !std::mem::replace(&mut self.dirty[var], true) {
            let DomainState { bounds, bits, .. } = self.states[var];
            self.undo.push(Saved { var: var as u32, bounds, bits });
        }
    }

    /// Replaces a word domain.
    #[inline(always)]
    pub fn set_bits(&mut self, var: usize, bits: u64) {
        self.save(var);
        let state = &mut self.states[var];
        let low = state.base.wrapping_add(bits.trailing_zeros().into());
        let high = state.base.wrapping_add((63 ^ bits.leading_zeros()).into());
        state.bounds = [low, !high];
        state.bits = bits;
    }

    #[inline]
    pub fn raise(&mut self, side: u32, value: i64) {
        let var = side as usize / 2;
        let DomainState { bits, base, .. } = self.states[var];
        if bits == 0 {
            return self.raise_large(side, value);
        }
        let kept = match side & 1 {
            0 => !0u64 << (value.wrapping_sub(base) & 63),
            _ => !0u64 >> (63 ^ (!value).wrapping_sub(base) & 63),
        };
        self.set_bits(var, bits & kept);
    }

    fn raise_large(&mut self, side: u32, mut value: i64) {
        let var = side as usize / 2;
        self.save(var);
        while self.is_hole(var, value ^ -i64::from(side & 1)) {
            value += 1;
        }
        self.states[var].bounds[side as usize & 1] = value;
    }

    #[inline]
    pub fn fix(&mut self, var: usize, value: i64) {
        self.save(var);
        let state = &mut self.states[var];
        state.bounds = [value, !value];
        state.bits &= 1 << (value.wrapping_sub(state.base) & 63);
    }

    #[inline]
    pub fn punch(&mut self, var: usize, value: i64) {
        match self.states[var] {
            DomainState { bits: 0, .. } => self.punch_large(var, value),
            DomainState { bits, base, .. } => self.set_bits(var, bits & !(1 << (value - base))),
        }
    }

    fn punch_large(&mut self, var: usize, value: i64) {
        let bounds = self.states[var].bounds;
        if value == bounds[0] {
            self.raise_large(2 * var as u32, value + 1);
        } else if !value == bounds[1] {
            self.raise_large(2 * var as u32 + 1, !value + 1);
        } else {
            self.save(var);
            self.undo_holes.push((var as u32, value));
            self.holes[var].count += 1;
            match self.hole_bit(var, value) {
                Some((word, bit)) => self.hole_words[word] |= bit,
                None => _ = self.sparse_holes.insert((var as u32, value)),
            }
        }
    }

    /// Makes an undecided atom true.
    #[inline]
    pub fn enforce(&mut self, atom: Atom) {
        match atom.test {
            Comparison::AtLeast => self.raise(atom.side, atom.value),
            Comparison::Equal => self.fix(atom.index(), atom.value),
            Comparison::NotEqual => self.punch(atom.index(), atom.value),
        }
    }

    #[inline]
    pub fn set_cell(&mut self, cell: usize, value: u64) {
        let old = std::mem::replace(&mut self.cells[cell], value);
        if old != value {
            self.undo_cells.push((cell, old));
        }
    }

    #[inline]
    pub fn level(&self) -> usize {
        self.marks.len()
    }

    /// Opens a level. Every change so far must have been reported.
    #[inline]
    pub fn push_level(&mut self) {
        debug_assert_eq!(self.reported, self.undo.len());
        let (undo, holes) = (self.undo.len(), self.undo_holes.len());
        self.marks.push(Mark { undo, holes, cells: self.undo_cells.len() });
    }

    /// The variables that changed above `level`, perhaps repeated.
    pub fn changed_above(&self, level: usize) -> impl Iterator<Item = usize> + '_ {
        let start = self.marks.get(level).map_or(self.undo.len(), |mark| mark.undo);
        self.undo[start..].iter().map(|saved| saved.var as usize)
    }

    /// Undoes every level above `level`, which must be below the current one.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        let mark = self.marks[level];
        self.marks.truncate(level);
        for saved in self.undo[mark.undo..].iter().rev() {
            let state = &mut self.states[saved.var as usize];
            (state.bounds, state.bits) = (saved.bounds, saved.bits);
            self.dirty[saved.var as usize] = false;
        }
        self.undo.truncate(mark.undo);
        self.reported = mark.undo;
        for &(cell, old) in self.undo_cells[mark.cells..].iter().rev() {
            self.cells[cell] = old;
        }
        self.undo_cells.truncate(mark.cells);
        if self.undo_holes.len() > mark.holes {
            self.fill_holes(mark.holes);
        }
    }

    fn fill_holes(&mut self, kept: usize) {
        for index in kept..self.undo_holes.len() {
            let (var, value) = self.undo_holes[index];
            self.holes[var as usize].count -= 1;
            match self.hole_bit(var as usize, value) {
                Some((word, bit)) => self.hole_words[word] &= !bit,
                None => _ = self.sparse_holes.remove(&(var, value)),
            }
        }
        self.undo_holes.truncate(kept);
        self.holes_reported = kept;
    }

    /// Keeps only the oldest entry for each variable and cell in this level, so that bounds which
    /// creep for millions of steps take no more memory than bounds which jump.
    pub fn compact(&mut self) {
        let start = self.marks.last().copied().unwrap_or(Mark { undo: 0, holes: 0, cells: 0 });
        if self.reported - start.undo > 4 * self.states.len() + 1024 {
            let mut entries = self.undo.split_off(start.undo);
            let unreported = entries.split_off(self.reported - start.undo);
            let mut seen = FxHashSet::default();
            self.undo.extend(entries.into_iter().filter(|saved| seen.insert(saved.var)));
            self.reported = self.undo.len();
            self.undo.extend(unreported);
        }
        if self.undo_cells.len() - start.cells > 4 * self.cells.len() + 1024 {
            let entries = self.undo_cells.split_off(start.cells);
            let mut seen = FxHashSet::default();
            self.undo_cells.extend(entries.into_iter().filter(|entry| seen.insert(entry.0)));
        }
    }

    /// Roughly how many bytes the search has added.
    pub fn undo_bytes(&self) -> usize {
        32 * self.undo.len() + 16 * self.undo_holes.len() + 32 * self.sparse_holes.len()
    }
}
