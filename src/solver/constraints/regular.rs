//! A sequence that an automaton accepts. It prunes every value that it can (Pesant, 2004).
//!
//! A backward pass finds the states from which the rest can still be accepted, and a forward pass
//! the states that can be reached; a value stays if it leads from one of the second to one of the
//! first. Sets of states are bits, and all the moves that shift bits alike are made at once.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::sequence;
use crate::report::Error;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Fingerprint, IntSet, Priority, Propagator,
    Reader, Reading, Setup, Status, Tie, Var, Wake, Why,
};

/// The moves on one symbol from the states `mask` in the word `from`, to the word `to`.
#[derive(Clone, Debug)]
struct Shift {
    from: usize,
    to: usize,
    mask: u64,
    rotation: u32,
}

/// An automaton, which may be nondeterministic, accepts the variables' values in order.
#[derive(Clone, Debug)]
pub struct Regular {
    xs: Vec<Var>,
    symbols: Vec<(i64, Vec<Shift>)>,
    /// The start is state 0.
    accepting: Vec<u64>,
}

impl Regular {
    /// Each move is `[from, value, to]`. States may be any numbers.
    pub fn new(
        xs: Vec<Var>,
        moves: &[Vec<i64>],
        start: i64,
        accepting: &[i64],
    ) -> Result<Regular, Error> {
        let mut states = IndexSet::from([start]);
        let mut masks = IndexMap::<i64, IndexMap<(usize, usize, u32), u64>>::new();
        for step in moves {
            let &[from, symbol, to] = &step[..] else {
                return Err(Error::Invalid(format!(
                    "each move is [from, value, to], not {step:?}"
                )));
            };
            let (from, to) = (states.insert_full(from).0, states.insert_full(to).0);
            *masks
                .entry(symbol)
                .or_default()
                .entry((from / 64, to / 64, to.wrapping_sub(from) as u32 % 64))
                .or_default() |= 1 << (from % 64);
        }
        let mut words = vec![0; states.len().div_ceil(64)];
        accepting
            .iter()
            .filter_map(|state| states.get_index_of(state))
            .for_each(|state| words[state / 64] |= 1 << (state % 64));
        let shift = |((from, to, rotation), mask)| Shift { from, to, mask, rotation };
        let symbols = masks
            .into_iter()
            .map(|(symbol, masks)| (symbol, masks.into_iter().map(shift).collect()))
            .collect();
        Ok(Regular { xs, symbols, accepting: words })
    }

    /// The runs of ones among zeros have these lengths, in order. Lengths of 0 are ignored.
    pub fn runs(xs: Vec<Var>, lengths: &[i64]) -> Result<Regular, Error> {
        if let Some(length) = lengths.iter().find(|&&length| length < 0) {
            return Err(Error::Invalid(format!("a run cannot have the length {length}")));
        } else if lengths.iter().map(|&length| i128::from(length)).sum::<i128>() > xs.len() as i128
        {
            return Regular::new(xs, &[], 0, &[]);
        }
        let (mut moves, mut state) = (vec![vec![0, 0, 0]], 0);
        for &length in lengths.iter().filter(|&&length| length > 0) {
            moves.extend((state..state + length).map(|from| vec![from, 1, from + 1]));
            state += length + 1;
            moves.extend([vec![state - 1, 0, state], vec![state, 0, state]]);
        }
        Regular::new(xs, &moves, 0, &[state - 1, state])
    }

    fn start(&self) -> Vec<u64> {
        (0..self.accepting.len()).map(|word| u64::from(word == 0)).collect()
    }

    /// The work of a pass each way.
    fn steps(&self) -> usize {
        2 * self.xs.len() * self.symbols.iter().map(|(_, shifts)| 1 + shifts.len()).sum::<usize>()
    }

    /// For each place and the end, the states that lead on to acceptance by `allowed` values.
    #[inline]
    fn look_back(&self, layers: &mut Vec<u64>, allowed: impl Fn(usize, i64) -> bool) {
        let words = self.accepting.len();
        layers.clear();
        layers.resize(self.xs.len() * words, 0);
        layers.extend(&self.accepting);
        for at in (0..self.xs.len()).rev() {
            let (here, next) = layers[at * words..].split_at_mut(words);
            for (symbol, shifts) in &self.symbols {
                let all = u64::from(allowed(at, *symbol)).wrapping_neg();
                shifts.iter().for_each(|shift| {
                    here[shift.from] |=
                        next[shift.to].rotate_right(shift.rotation) & shift.mask & all
                });
            }
        }
    }
}

#[inline]
fn advance(shifts: &[Shift], states: &[u64], next: &mut [u64]) {
    shifts.iter().for_each(|shift| {
        next[shift.to] |= (states[shift.from] & shift.mask).rotate_left(shift.rotation)
    });
}

#[inline]
fn leads_into(shifts: &[Shift], states: &[u64], goal: &[u64]) -> bool {
    shifts.iter().fold(0, |met, shift| {
        met | (states[shift.from] & shift.mask).rotate_left(shift.rotation) & goal[shift.to]
    }) != 0
}

impl Constraint for Regular {
    fn scope(&self) -> Vec<Var> {
        self.xs.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let last = self.xs.iter().fold(self.start(), |states, &x| {
            let mut next = vec![0; states.len()];
            let read = self.symbols.iter().filter(|symbol| symbol.0 == values.value(x));
            read.for_each(|(_, shifts)| advance(shifts, &states, &mut next));
            next
        });
        last.iter().zip(&self.accepting).any(|(states, accepting)| states & accepting != 0)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let alphabet: IntSet = self.symbols.iter().map(|symbol| symbol.0).collect();
        self.xs.iter().for_each(|&x| setup.restrict(x, &alphabet));
        setup.add(
            Passes {
                automaton: self.clone(),
                layers: Vec::new(),
                states: self.start(),
                next: self.start(),
            },
            Wake::Domain,
            &self.xs,
        );
    }

    /// The residue is the states that can have been reached, and can still lead to acceptance.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (words, mut layers) = (self.accepting.len(), Vec::new());
        self.look_back(&mut layers, |place, symbol| reading.domain(place).contains(symbol));
        let symbols = IndexMap::<_, _, FxBuildHasher>::from_iter(self.symbols.iter().cloned());
        Some(sequence::reader(words, reading, move |place, value, states| {
            states[0] |= u64::from(place == 0);
            let before = SmallVec::<[u64; 4]>::from_slice(states);
            states.fill(0);
            symbols.get(&value).inspect(|shifts| advance(shifts, &before, states));
            states
                .iter_mut()
                .zip(&layers[(place + 1) * words..])
                .for_each(|(it, alive)| *it &= alive);
            states.iter().any(|&word| word != 0)
        }))
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        let mut states = vec![0u64; self.accepting.len()];
        self.symbols.iter().flat_map(|it| &it.1).for_each(|shift| states[shift.from] |= shift.mask);
        sequence::ties(states.iter().map(|word| f64::from(word.count_ones())).sum(), reading)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("regular");
        let members = |word: usize, mask: u64| Ones(mask).map(move |bit| (64 * word + bit) as i64);
        let mut moves = Vec::new();
        for (symbol, shifts) in &self.symbols {
            for shift in shifts {
                let target =
                    |from: i64| 64 * shift.to as i64 + (from + i64::from(shift.rotation)) % 64;
                moves.extend(
                    members(shift.from, shift.mask).map(|from| [from, *symbol, target(from)]),
                );
            }
        }
        moves.sort_unstable();
        fingerprint.numbers(moves.into_flattened());
        fingerprint.numbers(
            self.accepting.iter().enumerate().flat_map(|(word, &mask)| members(word, mask)),
        );
    }
}

struct Passes {
    automaton: Regular,
    layers: Vec<u64>,
    states: Vec<u64>,
    next: Vec<u64>,
}

/// The hint for "no sequence is left", as opposed to a place and a symbol.
const REJECTED: u32 = u32::MAX;

impl Passes {
    /// Goes forward through the layers. `follows` is told each place and symbol, and whether that
    /// symbol leads on to acceptance, and says whether to take it.
    #[inline]
    fn walk<E>(
        &mut self,
        mut follows: impl FnMut(Var, usize, i64, bool) -> Result<bool, E>,
    ) -> Result<(), E> {
        let Passes { automaton: Regular { xs, symbols, .. }, layers, states, next } = self;
        states.fill(0);
        states[0] = 1;
        for ((at, &x), goal) in xs.iter().enumerate().zip(layers.chunks_exact(states.len()).skip(1))
        {
            next.fill(0);
            for (number, (symbol, shifts)) in symbols.iter().enumerate() {
                if follows(
                    x,
                    at * symbols.len() + number,
                    *symbol,
                    leads_into(shifts, states, goal),
                )? {
                    advance(shifts, states, next);
                }
            }
            std::mem::swap(states, next);
        }
        Ok(())
    }
}

impl Propagator for Passes {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Regular { xs, .. } = &self.automaton;
        domains.spend(self.automaton.steps());
        self.automaton.look_back(&mut self.layers, |at, symbol| domains.contains(xs[at], symbol));
        if self.layers[0] & 1 == 0 {
            return Err(domains.fail(|why| why.later(REJECTED)));
        }
        self.walk(|x, hint, symbol, leads_on| {
            if leads_on {
                Ok(domains.contains(x, symbol))
            } else {
                domains.remove(x, symbol, |why| why.later(hint as u32)).map(|()| false)
            }
        })?;
        Ok(Status::Fixpoint)
    }

    /// Supposes the value that was removed, and then gives back every other value that still lets
    /// no sequence through. Those that cannot be given back are the reason.
    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        let Regular { xs, symbols, .. } = &self.automaton;
        why.spend(self.automaton.steps());
        let width = symbols.len().max(1);
        let supposed =
            (hint != REJECTED).then(|| (hint as usize / width, symbols[hint as usize % width].0));
        let is_supposed =
            |at: usize| supposed.filter(|supposed| supposed.0 == at).map(|supposed| supposed.1);
        let allowed = |at: usize, symbol: i64| {
            is_supposed(at).map_or_else(|| why.contains(xs[at], symbol), |only| only == symbol)
        };
        self.automaton.look_back(&mut self.layers, allowed);
        let Ok(()) =
            self.walk(|x, step, symbol, leads_on| -> Result<bool, std::convert::Infallible> {
                let only = is_supposed(step / width);
                if leads_on && only.is_none() {
                    why.add(x.differs(symbol));
                }
                Ok(only.map_or(!leads_on, |only| only == symbol))
            });
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let moves: Vec<_> = (0..case.size(0..=12)).map(|_| case.ints(3..=3, 0..=2)).collect();
        Regular::new(case.vars(0..=5, 0..=3), &moves, 0, &case.ints(0..=2, 0..=2)).unwrap()
    });
    crate::solver::testkit::check(|case| {
        Regular::runs(case.vars(0..=8, 0..=1), &case.ints(0..=3, 0..=3)).unwrap()
    });
    // The first moves use up a word of states.
    crate::solver::testkit::check(|case| {
        let unused = (10..72).map(|state| vec![state, 0, state]);
        let moves: Vec<_> = unused.chain((0..12).map(|_| case.ints(3..=3, 0..=3))).collect();
        Regular::new(case.vars(0..=4, 0..=3), &moves, 0, &[1, 2]).unwrap()
    });
}
