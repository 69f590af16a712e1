//! A faster stand-in for the plain engine, for the commonest kind of puzzle.
//!
//! It takes a model whose every domain fits in one word, and whose every constraint is a sum, an
//! all-different or a membership, or has a sieve. A domain is then nothing but its word, a
//! level is a copy of all the words, and the waiting constraints are the bits of one integer.

mod build;
mod exclusions;
mod rules;
mod sieves;
mod words;

use rules::KernelRule;
use words::{MAX_VARS, Pending, Slot, VarSet, Words};

use super::bits::{Ones, shifted, span};
use super::domains::Conflict;
use super::pacing::Pacing;
use super::space::{Propagation, Space};
use super::var::{Atom, Comparison, Var};

const MAX_RULES: usize = 128;

pub(crate) struct Kernel {
    words: Box<Words>,
    /// The value of each variable's bit 0.
    bases: Vec<i64>,
    degrees: Vec<f32>,
    /// The variables that each must differ from. If `x` is fixed at bit `b`, and its pattern for
    /// `y` is `[down, up]`, then `y` loses `down >> (63 - b)` and `up << b`.
    neighbours: Vec<VarSet>,
    patterns: Vec<[u64; 2]>,
    /// The optional rules come last, so that they run when nothing else is waiting.
    rules: Vec<KernelRule>,
    /// For each rule: its variables, the work of a run, and how it has been doing if it is optional.
    scopes: Vec<Vec<u32>>,
    costs: Vec<u64>,
    pacings: Vec<Pacing>,
    /// The rules that always run, and those of them that the model states.
    required: u128,
    stated: u128,
    /// The optional rules that are not asleep, and the node at which each sleeper wakes.
    awake: u128,
    alarms: Vec<u64>,
    next_alarm: u64,
    nodes: u64,
    /// The rules that have had their turn in this round.
    passed: u128,
    /// The words and the state of each level but the current one.
    saved: Vec<u64>,
    saved_open: Vec<VarSet>,
    culprit: Result<usize, [u32; 2]>,
    last_fixed: Atom,
    work: u64,
}

impl Kernel {
    /// Prunes the open neighbours of a variable that is fixed at `bit`, and returns the work.
    #[inline(always)]
    fn exclude(&mut self, var: Slot, bit: u32) -> u64 {
        let (var, count, words) = (var.index(), self.bases.len(), &mut *self.words);
        let patterns = &self.patterns[var * count..][..count];
        words.open[var / 64] &= !(1 << (var % 64));
        let (mut pending, mut work) = (words.pending, 4);
        for (chunk, neighbours) in self.neighbours[var].iter().enumerate().take(count.div_ceil(64))
        {
            for other in Ones(neighbours & words.open[chunk]).map(|at| 64 * chunk + at) {
                let [down, up] = patterns[other];
                words.keep_with(&mut pending, Slot::new(other), !(down >> (63 - bit) | up << bit));
                work += 1;
            }
        }
        words.pending = pending;
        work
    }

    /// The next rule to run: the stated ones in rotation, then the implied ones, and then the
    /// optional ones.
    #[inline]
    fn pop(&mut self) -> Option<usize> {
        let stated = self.words.pending.rules & self.stated;
        let required = if stated != 0 { stated } else { self.words.pending.rules & self.required };
        let ahead = required & !self.passed;
        let choices = match (ahead, required) {
            (0, 0) => self.words.pending.rules & self.awake,
            (0, _) => required,
            _ => ahead,
        };
        self.passed = choices ^ choices.wrapping_sub(1);
        self.words.pending.rules &= !(choices & self.passed);
        (choices != 0).then(|| choices.trailing_zeros() as usize)
    }

    fn pace(&mut self, rule: usize, pruned: bool) {
        let nodes = self.pacings[rule].note(pruned) as u64;
        if nodes > 0 {
            self.awake &= !(1 << rule);
            self.alarms[rule] = self.nodes + nodes;
            self.next_alarm = self.next_alarm.min(self.alarms[rule]);
        }
    }

    #[cold]
    fn ring_alarms(&mut self) {
        self.next_alarm = u64::MAX;
        for (rule, &alarm) in
            self.alarms.iter().enumerate().skip(self.required.count_ones() as usize)
        {
            if alarm <= self.nodes {
                self.awake |= 1 << rule
            } else {
                self.next_alarm = self.next_alarm.min(alarm)
            }
        }
    }
}

impl Space for Kernel {
    fn degrees(&self) -> &[f32] {
        &self.degrees
    }

    #[inline]
    fn bounds(&self, x: Var) -> (i64, i64) {
        let (word, base) = (self.word(x.index()), self.bases[x.index()]);
        let [a, b] = [word.trailing_zeros(), 63 ^ word.leading_zeros()]
            .map(|bit| x.apply(base + i64::from(bit)));
        (a.min(b), a.max(b))
    }

    #[inline]
    fn size(&self, x: Var) -> u64 {
        self.word(x.index()).count_ones().into()
    }

    fn contains(&self, x: Var, value: i64) -> bool {
        let (min, max) = self.bounds(x);
        (min..=max).contains(&value)
            && self.word(x.index()) >> (x.invert(value) - self.bases[x.index()]) & 1 == 1
    }

    #[inline]
    fn word(&self, var: usize) -> u64 {
        self.words.bits[var % MAX_VARS]
    }

    fn base(&self, var: usize) -> i64 {
        self.bases[var]
    }

    fn level(&self) -> usize {
        self.saved_open.len()
    }

    #[inline]
    fn push_level(&mut self) {
        self.saved.extend_from_slice(&self.words.bits[..self.bases.len()]);
        self.saved.extend_from_slice(&self.words.state);
        self.saved_open.push(self.words.open);
        self.nodes += 1;
        if self.nodes >= self.next_alarm {
            self.ring_alarms();
        }
    }

    #[inline]
    fn backtrack(&mut self, level: usize) {
        if level < self.level() {
            let start = level * (self.bases.len() + self.words.state.len());
            let (bits, rest) = self.saved[start..].split_at(self.bases.len());
            self.words.bits[..bits.len()].copy_from_slice(bits);
            if !self.words.state.is_empty() {
                let count = self.words.state.len();
                self.words.state.copy_from_slice(&rest[..count]);
            }
            self.saved.truncate(start);
            (self.words.open, self.words.pending) = (self.saved_open[level], Pending::default());
            self.saved_open.truncate(level);
        }
    }

    #[inline]
    fn assume(&mut self, atom: Atom) -> Result<(), Conflict> {
        let base = self.bases[atom.index()];
        let mask = match atom.test {
            Comparison::Equal => shifted(1, atom.value.saturating_sub(base)),
            Comparison::NotEqual => !shifted(1, atom.value.saturating_sub(base)),
            Comparison::AtLeast if atom.side & 1 == 0 => span(atom.value.saturating_sub(base), 63),
            Comparison::AtLeast => span(0, (!atom.value).saturating_sub(base)),
        };
        self.words.keep(Slot::new(atom.index()), mask);
        if self.word(atom.index()) == 0 { Err(Conflict(())) } else { Ok(()) }
    }

    #[inline]
    fn propagate(&mut self, limit: u64) -> Propagation {
        // Domains this small cannot keep propagation going for long, so one look is enough.
        if self.work >= limit {
            return Propagation::Paused;
        }
        let mut reason = Err([0; 2]);
        loop {
            while self.words.pending.fixed > 0 {
                self.words.pending.fixed -= 1;
                let var = self.words.fixed[self.words.pending.fixed % (2 * MAX_VARS)];
                let word = self.words.bits[var.index()];
                if word == 0 {
                    self.culprit = reason.map_err(|[other, _]| [other, var.index() as u32]);
                    return Propagation::Conflict;
                }
                let bit = word.trailing_zeros();
                self.last_fixed =
                    Var::new(var.index()).equals(self.bases[var.index()] + i64::from(bit));
                self.work += self.exclude(var, bit);
                reason = Err([var.index() as u32, 0]);
            }
            let Some(rule) = self.pop() else { return Propagation::Fixpoint };
            self.work += self.costs[rule];
            let outcome = self.rules[rule].apply(&mut self.words, 1 << rule);
            if self.required >> rule & 1 == 0 {
                self.pace(rule, outcome != Some(false));
            }
            reason = Ok(rule);
            if outcome.is_none() {
                self.culprit = reason;
                return Propagation::Conflict;
            }
        }
    }

    #[inline]
    fn culprits(&self) -> &[u32] {
        match &self.culprit {
            Ok(rule) => &self.scopes[*rule],
            Err(pair) => pair,
        }
    }

    fn last_fixed(&self) -> Atom {
        self.last_fixed
    }

    fn work(&self) -> u64 {
        self.work
    }

    #[inline]
    fn spend(&mut self, work: usize) {
        self.work += work as u64;
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.saved[..])
    }
}
