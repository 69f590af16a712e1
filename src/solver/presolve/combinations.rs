//! Short equations that come of adding and subtracting the model's own and the totals of its
//! permutations. Solvers of killer sudoku call them innies and outies.
//!
//! It is a best-first search over equations with coefficients of 1 and -1. A move adds or subtracts
//! an equation that cancels some term, and then others for as long as they make the result shorter.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::row::{Infeasible, Row, Rows};
use super::tightness::{Tightness, tight_sums};
use crate::solver::engine::{Knowledge, Var};
use crate::solver::tuning::{Route, Tuning};

/// No equation on the way has more terms.
const MAX_TERMS: usize = 16;
/// The most that a move's first step may add to them.
const MAX_GROWTH: usize = 5;

/// So many of the shortest are ranked, by their slack plus a weight for each term, and so many of the
/// best are kept. Chosen on hard killer sudokus.
const MAX_RANKED: usize = 150;
const TERM_WEIGHT: i64 = 4;
const MAX_RANK: i64 = 38;
const MAX_KEPT: usize = 30;

/// Twice the index of a variable, and one more if it is subtracted.
type Term = u32;

/// Its terms are in ascending order, and the first is added.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Equation {
    terms: SmallVec<[Term; MAX_TERMS]>,
    total: i64,
}

impl Equation {
    fn new(row: &Row) -> Equation {
        let term = |&(a, x): &(i64, Var)| 2 * x.index() as u32 + u32::from(a < 0);
        Equation { terms: row.terms.iter().map(term).collect(), total: row.total }
    }

    fn row(&self) -> Row {
        let term = |&term: &Term| (if term % 2 == 0 { 1 } else { -1 }, Var::new(term as usize / 2));
        Row { terms: self.terms.iter().map(term).collect(), is_equation: true, total: self.total }
    }

    /// The sum or the difference, in which each shared variable must cancel. `None` if all do.
    fn combined(&self, other: &Equation, subtracts: bool) -> Result<Option<Equation>, Infeasible> {
        let mut terms = SmallVec::<[Term; MAX_TERMS]>::new();
        let mut others = other.terms.iter().map(|term| term ^ u32::from(subtracts)).peekable();
        for &term in &self.terms {
            while let Some(earlier) = others.next_if(|other| other / 2 < term / 2) {
                terms.push(earlier);
            }
            if others.next_if_eq(&(term ^ 1)).is_none() {
                terms.push(term);
            }
        }
        terms.extend(others);
        let mut total = self.total + if subtracts { -other.total } else { other.total };
        match terms.first() {
            None if total == 0 => return Ok(None),
            None => return Err(Infeasible),
            Some(first) if first % 2 == 1 => {
                terms.iter_mut().for_each(|term| *term ^= 1);
                total = -total;
            }
            Some(_) => {}
        }
        Ok(Some(Equation { terms, total }))
    }
}

#[derive(Clone, Copy)]
struct Move {
    part: usize,
    subtracts: bool,
    length: usize,
}

struct Search {
    /// The first so many equations are the *parts*, from which the others are made.
    found: IndexSet<Equation, FxBuildHasher>,
    /// For each variable, the parts that it is in, with its term there.
    uses: Vec<Vec<(usize, Term)>>,
    /// The lengths and places of the equations that have yet to be moved from.
    waiting: BinaryHeap<Reverse<(usize, usize)>>,
    steps: usize,
    /// Scratch space: for each part, how many terms an equation has with the same sign, and with
    /// the other.
    shared: Vec<[u8; 2]>,
}

impl Search {
    /// The ways to cancel some terms of an equation, and double none.
    fn moves(&mut self, place: usize) -> SmallVec<[Move; 32]> {
        let (terms, mut touched) = (&self.found[place].terms, SmallVec::<[usize; 64]>::new());
        for &term in terms {
            for &(part, own) in &self.uses[term as usize / 2] {
                if self.shared[part] == [0; 2] {
                    touched.push(part);
                }
                self.shared[part][usize::from(term != own)] += 1;
            }
        }
        self.steps += terms.len() + touched.len();
        let to_move = |part: usize| {
            let [same, opposite] = std::mem::take(&mut self.shared[part]).map(usize::from);
            let length = terms.len() + self.found[part].terms.len() - 2 * (same + opposite);
            if (same > 0 && opposite > 0) || length > MAX_TERMS {
                return None;
            }
            Some(Move { part, subtracts: same > 0, length })
        };
        touched.into_iter().filter_map(to_move).collect()
    }

    /// Makes a move, and then each that shortens the equation most, unless that undoes the first.
    fn descend(&mut self, mut place: usize, first: Move) -> Result<(), Infeasible> {
        let mut next = Some(first);
        while let Some(Move { part, subtracts, length }) = next {
            let Some(result) = self.found[place].combined(&self.found[part], subtracts)? else {
                return Ok(());
            };
            let is_new;
            (place, is_new) = self.found.insert_full(result);
            if !is_new {
                return Ok(());
            }
            let moves = self.moves(place).into_iter();
            next = moves
                .filter(|it| it.part != first.part && it.length < length)
                .min_by_key(|it| it.length);
        }
        self.waiting.push(Reverse((self.found[place].terms.len(), place)));
        Ok(())
    }
}

/// Whether a row can be a part.
fn suits(row: &Row, knowledge: &Knowledge<'_>) -> bool {
    let has_neighbours = |x: Var| !knowledge.differing.neighbours(x.index()).is_empty();
    row.is_equation
        && row.terms.len() <= MAX_TERMS
        && row.total.unsigned_abs() < 1 << 30
        && row.terms.iter().all(|&(a, x)| a.abs() == 1 && has_neighbours(x))
}

/// Equations to post beside the `stated` ones, the most telling first.
pub(super) fn short_rows(
    Rows { stated, permutations }: &Rows,
    knowledge: &Knowledge<'_>,
    tuning: &Tuning,
) -> Result<Vec<Row>, Infeasible> {
    if !stated.iter().any(|row| suits(row, knowledge)) {
        return Ok(Vec::new());
    }
    let parts = stated.iter().chain(permutations).filter(|row| suits(row, knowledge));
    let found: IndexSet<Equation, _> = parts.map(Equation::new).collect();
    let last = found.iter().flat_map(|it| &it.terms).max().map_or(0, |&term| term as usize / 2);
    let (count, mut uses) = (found.len(), vec![Vec::new(); last + 1]);
    for (part, equation) in found.iter().enumerate() {
        equation.terms.iter().for_each(|&term| uses[term as usize / 2].push((part, term)));
    }
    let waiting = (0..count).map(|place| Reverse((0, place))).collect();
    let mut search = Search { found, uses, waiting, steps: 0, shared: vec![[0; 2]; count] };
    while let Some(Reverse((_, place))) = search.waiting.pop()
        && search.steps < tuning.combination_steps
    {
        let longest = search.found[place].terms.len() + MAX_GROWTH;
        for first in search.moves(place).into_iter().filter(|it| it.length <= longest) {
            search.descend(place, first)?;
        }
    }
    let mut derived = Vec::from_iter(search.found.iter().skip(count));
    derived.sort_by_cached_key(|equation| equation.terms.len());
    let mut ranked = Vec::new();
    for row in derived.into_iter().take(MAX_RANKED).map(Equation::row) {
        if let Some(Tightness { slack, .. }) = Tightness::new(&row, knowledge)? {
            ranked.push((slack + TERM_WEIGHT * row.terms.len() as i64, row));
        }
    }
    ranked.retain(|it| it.0 <= MAX_RANK);
    ranked.sort_by_cached_key(|it| it.0);
    ranked.truncate(MAX_KEPT);
    let stated = Vec::from_iter(stated.iter().filter(|row| suits(row, knowledge)));
    let sums = tight_sums(&stated, knowledge)?;
    if !sums.is_empty() {
        tuning.take(Route::TightSum);
    }
    Ok(ranked.into_iter().map(|it| it.1).chain(sums).collect())
}
