//! How a constraint takes part in counting by states: it reads its variables one at a time, and
//! keeps only what its future depends on.

use std::ops::RangeInclusive;

use super::assignment::Assignment;
use super::int_set::IntSet;
use super::var::Var;

/// The order in which a count gives values to a constraint's variables.
///
/// A *place* is a position in the constraint's [`scope`](super::Constraint::scope). Each place has
/// one *turn*, from 0. Those that are fixed come first.
pub struct Reading {
    order: Vec<usize>,
    turns: Vec<usize>,
    domains: Vec<IntSet>,
}

impl Reading {
    /// `domain` gives the values of a view, and `rank` orders the open variables.
    pub(crate) fn new(
        scope: &[Var],
        domain: impl Fn(Var) -> IntSet,
        rank: impl Fn(usize) -> usize,
    ) -> Reading {
        let domains = Vec::from_iter(scope.iter().map(|&x| domain(x)));
        let mut order = Vec::from_iter(0..scope.len());
        order.sort_by_cached_key(|&at| (domains[at].len() > 1).then(|| rank(scope[at].index())));
        let mut turns = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &place)| turns[place] = turn);
        Reading { order, turns, domains }
    }

    /// The place that each turn reads.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The turn of a place.
    pub fn turn(&self, place: usize) -> usize {
        self.turns[place]
    }

    /// The values that a place may have. There is at least one.
    pub fn domain(&self, place: usize) -> &IntSet {
        &self.domains[place]
    }

    /// The least and the greatest of them.
    pub fn bounds(&self, place: usize) -> (i64, i64) {
        self.domains[place].bounds().expect("no domain is empty")
    }

    /// The value of a place, if it is fixed.
    pub fn value(&self, place: usize) -> Option<i64> {
        Some(self.bounds(place)).filter(|(min, max)| min == max).map(|bounds| bounds.0)
    }
}

type Read = dyn Fn(usize, i64, &mut [u64]) -> bool + Send + Sync;
type Range = dyn Fn(usize, &[u64]) -> RangeInclusive<i64> + Send + Sync;

/// A constraint as an automaton: see [`Constraint::reader`](super::Constraint::reader).
pub struct Reader {
    pub(crate) words: usize,
    pub(crate) read: Box<Read>,
    pub(crate) range: Option<Box<Range>>,
}

impl Reader {
    /// `read(turn, value, residue)` is called for each turn in order. The *residue* is this many
    /// words, which start as zeros, and is all that it may remember. It returns false to reject the
    /// values so far. By the last turn it must have rejected just what
    /// [`holds`](super::Constraint::holds) does.
    ///
    /// Equal residues are counted together, so clear whatever no longer matters.
    pub fn new(
        words: usize,
        read: impl Fn(usize, i64, &mut [u64]) -> bool + Send + Sync + 'static,
    ) -> Reader {
        Reader { words, read: Box::new(read), range: None }
    }

    /// Spares a wide domain from being tried value by value: no solution has a value outside
    /// `range(turn, residue)` at that turn.
    pub fn within(
        self,
        range: impl Fn(usize, &[u64]) -> RangeInclusive<i64> + Send + Sync + 'static,
    ) -> Reader {
        Reader { range: Some(Box::new(range)), ..self }
    }

    /// For any constraint: remembers the value of each open place, and at the last asks `holds`.
    pub(crate) fn remembering(
        scope: &[Var],
        reading: &Reading,
        holds: impl Fn(&Assignment) -> bool + Send + Sync + 'static,
    ) -> Reader {
        let turns = scope.len();
        let fixed = reading.order.partition_point(|&place| reading.value(place).is_some());
        // Each variable's index, with its view and its value if fixed, or else its word.
        let source = |(place, &x): (usize, &Var)| {
            (x.index(), x, reading.value(place).ok_or(reading.turn(place).wrapping_sub(fixed)))
        };
        let mut sources = Vec::from_iter(scope.iter().enumerate().map(source));
        sources.push((0, Var::constant(0), Ok(0)));
        sources.sort_by_cached_key(|source| source.0);
        sources.dedup_by_key(|source| source.0);
        Reader::new(turns - fixed, move |turn, value, residue| {
            if turn >= fixed {
                residue[turn - fixed] = value as u64;
            }
            let plain = |&(var, x, source): &(usize, Var, Result<i64, usize>)| {
                (var, x.invert(source.unwrap_or_else(|word| residue[word] as i64)))
            };
            turn + 1 < turns || holds(&Assignment::scoped(sources.iter().map(plain).collect()))
        })
    }

    /// Whether it accepts these values of a scope that is not empty.
    pub(crate) fn accepts(&self, scope: &[Var], reading: &Reading, values: &Assignment) -> bool {
        let mut residue = vec![0; self.words];
        reading.order.iter().enumerate().all(|(turn, &place)| {
            let value = values.value(scope[place]);
            self.range.as_ref().is_none_or(|range| range(turn, &residue).contains(&value))
                && (self.read)(turn, value, &mut residue)
        })
    }
}

/// Some places of a constraint's scope that are best read close together. It guides the choice of
/// an order, and can change no count.
#[derive(Clone, Debug)]
pub struct Tie {
    pub(crate) places: Vec<usize>,
    pub(crate) bits: f64,
}

impl Tie {
    /// While some of the places have been read and some have not, they multiply the number of
    /// residues by about `residues`.
    pub fn new(places: impl IntoIterator<Item = usize>, residues: f64) -> Tie {
        Tie { places: places.into_iter().collect(), bits: residues.max(1.0).log2() }
    }
}
