//! The graph of differences: every "if the condition holds, `x + y <= total`", where either variable may be
//! negated. It is the commonest inequality, so the engine runs them itself. When a bound moves, it looks
//! at the edges of that bound alone.

use std::collections::VecDeque;

use super::domains::{Conflict, Domains};
use super::link::Link;
use super::store::Store;
use super::trail::{Reason, Trail};
use super::var::{Atom, Var};

/// With smaller totals and bounds, nothing here overflows.
const MAX_NUMBER: u64 = 1 << 61;

/// If the condition holds, the two sides add up to at most the total.
#[derive(Clone, Copy)]
struct Precedence {
    condition: Atom,
    sides: [u32; 2],
    total: i64,
}

/// A precedence, with the side whose rise it waits for first.
#[derive(Clone, Copy)]
struct Edge {
    precedence: Precedence,
    /// Twice its number, and 1 more if its sides are swapped.
    number: u32,
}

/// Each variable has three *triggers*: the rise of either side, and any change to it as a condition.
fn trigger_of_side(side: u32) -> usize {
    side as usize / 2 * 3 + (side as usize & 1)
}

fn trigger_of_condition(var: usize) -> usize {
    3 * var + 2
}

#[derive(Default)]
pub(super) struct Precedences {
    all: Vec<Precedence>,
    /// How many of those have edges. `edges[starts[trigger]..starts[trigger + 1]]` belong to a trigger.
    finished: usize,
    edges: Vec<Edge>,
    starts: Vec<u32>,
    waiting: VecDeque<u32>,
    /// By trigger: whether it has edges and is not waiting.
    may_wait: Vec<bool>,
}

impl Precedences {
    /// Returns false if the numbers are too large.
    pub fn add(&mut self, store: &Store, condition: Atom, xs: [Var; 2], total: i64) -> bool {
        let total = total.checked_sub(xs[0].offset).and_then(|it| it.checked_sub(xs[1].offset));
        let is_small = |number: i64| number.unsigned_abs() < MAX_NUMBER;
        let has_small_bounds = |x: &Var| store.states[x.index()].bounds.into_iter().all(is_small);
        match total {
            Some(total) if is_small(total) && xs.iter().all(has_small_bounds) => {
                self.all.push(Precedence { condition, sides: xs.map(|x| x.side), total });
                true
            }
            _ => false,
        }
    }

    /// Makes the edges, if there are new ones. They all start out waiting.
    pub fn finish(&mut self, var_count: usize) {
        if std::mem::replace(&mut self.finished, self.all.len()) == self.all.len() {
            return;
        }
        let mut edges = Vec::with_capacity(4 * self.all.len());
        for number in 0..2 * self.all.len() as u32 {
            let edge = Edge { precedence: self.turned(number), number };
            edges.push((trigger_of_side(edge.precedence.sides[0]), edge));
            if edge.precedence.condition != Atom::TRUE {
                edges.push((trigger_of_condition(edge.precedence.condition.index()), edge));
            }
        }
        edges.sort_by_cached_key(|&(trigger, _)| trigger);
        self.starts = vec![0; 3 * var_count + 1];
        edges.iter().for_each(|&(trigger, _)| self.starts[trigger + 1] += 1);
        self.may_wait = self.starts[1..].iter().map(|&count| count > 0).collect();
        (1..self.starts.len()).for_each(|at| self.starts[at] += self.starts[at - 1]);
        self.edges = edges.into_iter().map(|(_, edge)| edge).collect();
        self.waiting.clear();
        (0..2 * var_count as u32).for_each(|side| self.wake(trigger_of_side(side)));
    }

    fn turned(&self, number: u32) -> Precedence {
        let mut precedence = self.all[number as usize / 2];
        precedence.sides.rotate_left(number as usize % 2);
        precedence
    }

    #[inline(always)]
    fn wake(&mut self, trigger: usize) {
        if let Some(may_wait @ true) = self.may_wait.get_mut(trigger) {
            *may_wait = false;
            self.waiting.push_back(trigger as u32);
        }
    }

    /// Takes note of a change to a variable, and of whether each of its sides has risen.
    #[inline(always)]
    pub fn report(&mut self, var: usize, has_risen: [bool; 2]) {
        if self.edges.is_empty() {
            return;
        }
        for side in (0..2).filter(|&side| has_risen[side]) {
            self.wake(3 * var + side);
        }
        self.wake(trigger_of_condition(var));
    }

    #[inline]
    pub fn next(&mut self) -> Option<usize> {
        let trigger = self.waiting.pop_front()? as usize;
        self.may_wait[trigger] = true;
        Some(trigger)
    }

    #[inline]
    pub fn clear(&mut self) {
        while self.next().is_some() {}
    }

    /// The error has the variables of the precedence that failed.
    #[inline]
    pub fn propagate(&self, trigger: usize, domains: &mut Domains) -> Result<(), [u32; 3]> {
        let edges = &self.edges[self.starts[trigger] as usize..self.starts[trigger + 1] as usize];
        domains.work += 4 + 2 * edges.len() as u64;
        for edge in edges {
            let Precedence { condition, sides: [x, y], .. } = edge.precedence;
            edge.propagate(domains).map_err(|_| [x / 2, y / 2, condition.index() as u32])?;
        }
        Ok(())
    }

    /// Appends the reason for a bound that an edge has set.
    pub fn explain_bound(&self, number: u32, goal: Atom, atoms: &mut Vec<Atom>) {
        let Precedence { condition, sides: [x, _], total } = self.turned(number);
        atoms.extend([condition, Atom::bound(x, total - !goal.value)]);
    }

    /// Appends the reason why an edge could not hold, just before the entry at `position`.
    pub fn explain_refusal(
        &self,
        number: u32,
        (store, trail): (&Store, &Trail),
        position: u32,
        atoms: &mut Vec<Atom>,
    ) {
        let Precedence { sides: [x, y], total, .. } = self.turned(number);
        let low = trail.bound_before(store, y, position);
        atoms.extend([Atom::bound(y, low), Atom::bound(x, total + 1 - low)]);
    }

    pub fn link(&self, number: u32) -> Option<Link> {
        let Precedence { condition, sides, total } = self.turned(number);
        let terms = sides.map(|side| (1, Var { side, ..Var::constant(0) }));
        let mut link = Link::new(terms, total.into())?;
        link.premises.push(condition);
        Some(link)
    }
}

impl Edge {
    #[inline(always)]
    fn propagate(&self, domains: &mut Domains) -> Result<(), Conflict> {
        let Precedence { condition, sides: [x, y], total } = self.precedence;
        let store = &domains.store;
        let most = total - store.bound(x);
        if store.bound(y) > most {
            domains.apply(!condition, Reason::Refusal(self.number))
        } else if (!store.bound(y ^ 1) > most) & store.is_true(condition) {
            domains.apply(Atom::bound(y ^ 1, !most), Reason::Precedence(self.number))
        } else {
            Ok(())
        }
    }
}
