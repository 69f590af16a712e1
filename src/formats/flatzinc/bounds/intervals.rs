//! Bounds propagation over the integers themselves, where a bound may be missing.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use crate::formats::flatzinc::draft::{Function, Item, Link};
use crate::solver::engine::{Atom, Relation, Var};

/// How often a variable's better bounds are passed on in one propagation. Without a limit,
/// `0 < x < y < x` would climb for ever.
const MOST_WAKES: u8 = 8;
/// Weakening a bound to this size is safe, and keeps sums from overflowing.
const HUGE: i128 = 1 << 100;

/// The least values of a variable and of its negation, as far as they are known.
pub(super) type Floors = [Option<i128>; 2];

#[derive(Clone, Default)]
pub(super) struct Intervals {
    floors: Vec<Floors>,
    /// Each change since the propagation began: the variable, and what its floors were.
    trail: Vec<(usize, Floors)>,
    has_failed: bool,
    /// The terms visited so far.
    pub work: usize,
}

impl Intervals {
    pub fn new(floors: Vec<Floors>) -> Intervals {
        Intervals { floors, ..Intervals::default() }
    }

    pub fn floors(&self, var: usize) -> Floors {
        self.floors[var]
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn propagate_all(&mut self, facts: &Facts) {
        self.trail.clear();
        self.propagate(facts, (0..facts.list.len()).collect());
    }

    /// Propagates that `direction * x` is at least `floor`, for a direction of 1 or -1.
    pub fn require(&mut self, facts: &Facts, direction: i64, x: Var, floor: i128) {
        self.trail.clear();
        self.raise(direction, x, Some(floor));
        self.propagate(facts, VecDeque::new());
    }

    /// As `require`, but only while `look` runs.
    pub fn suppose<T>(
        &mut self,
        facts: &Facts,
        direction: i64,
        x: Var,
        floor: i128,
        look: impl FnOnce(&mut Intervals) -> T,
    ) -> T {
        let had_failed = self.has_failed;
        self.require(facts, direction, x, floor);
        let seen = look(self);
        self.trail.drain(..).rev().for_each(|(var, floors)| self.floors[var] = floors);
        self.has_failed = had_failed;
        seen
    }

    fn propagate(&mut self, facts: &Facts, mut queue: VecDeque<usize>) {
        let mut queued: FxHashSet<usize> = queue.iter().copied().collect();
        let (mut wakes, mut seen) = (FxHashMap::<usize, u8>::default(), 0);
        while !self.has_failed {
            for &(var, old) in &self.trail[seen..] {
                let count = wakes.entry(var).or_default();
                *count = count.saturating_add(1);
                let has_gained =
                    old.map(|end| end.is_some()) != self.floors[var].map(|end| end.is_some());
                if *count <= MOST_WAKES || has_gained {
                    self.work += facts.uses[var].len();
                    queue.extend(facts.uses[var].iter().filter(|&&place| queued.insert(place)));
                }
            }
            seen = self.trail.len();
            let Some(place) = queue.pop_front() else { return };
            queued.remove(&place);
            self.work += facts.list[place].size();
            self.apply(&facts.list[place]);
        }
    }

    /// The least value of `factor * x`.
    pub fn least(&self, factor: i64, x: Var) -> Option<i128> {
        let (plain, sign, shift) = x.parts();
        let floor = self.floors[plain.index()][usize::from(factor.signum() * sign < 0)];
        let own = floor.or((factor == 0).then_some(0))? + shift * i128::from(factor.signum());
        // Too large a floor may be lowered, and too small a one is dropped.
        own.checked_mul(factor.abs().into()).or((own > 0).then_some(HUGE))
    }

    /// The greatest absolute value.
    fn size(&self, x: Var) -> Option<i128> {
        Some(self.least(1, x)?.abs().max(self.least(-1, x)?.abs()))
    }

    /// The least absolute value.
    fn distance(&self, x: Var) -> i128 {
        self.least(1, x).max(self.least(-1, x)).unwrap_or(0).max(0)
    }

    /// A sign that `x` has unless it is zero.
    fn sign(&self, x: Var) -> Option<i64> {
        [1, -1].into_iter().find(|&sign| self.least(sign, x) >= Some(0))
    }

    /// Whether the atom may hold.
    pub fn allows(&self, atom: Atom) -> bool {
        let [low, high] = self.floors[atom.index()];
        (low <= Some(0) && atom.admits(0)) || (high < Some(0) && atom.admits(1))
    }

    fn raise(&mut self, direction: i64, x: Var, floor: Option<i128>) {
        let (plain, sign, shift) = x.parts();
        let Some(floor) = floor.filter(|&floor| floor > -HUGE) else { return };
        let floor = Some(floor.min(HUGE) - shift * i128::from(direction));
        let (floors, side) = (&mut self.floors[plain.index()], usize::from(direction * sign < 0));
        if floor > floors[side] {
            self.trail.push((plain.index(), *floors));
            floors[side] = floor;
            self.has_failed |= matches!(*floors, [Some(low), Some(high)] if low > -high);
        }
    }

    fn limit_size(&mut self, x: Var, size: Option<i128>) {
        [1, -1].into_iter().for_each(|direction| self.raise(direction, x, size.map(|size| -size)));
    }

    fn make_true(&mut self, atom: Atom) {
        let x = Var::new(atom.index());
        self.raise(1, x, (!atom.admits(0)).then_some(1));
        self.raise(-1, x, (!atom.admits(1)).then_some(0));
    }

    fn apply(&mut self, fact: &Item) {
        match fact {
            Item::Linear(terms, relation, total, link) => {
                let total = i128::from(*total);
                let [holds, fails] = conditions(*link);
                match relation {
                    Relation::AtMost => {
                        self.at_most(holds, 1, terms, total);
                        self.at_most(fails, -1, terms, -total - 1);
                    }
                    Relation::Equal | Relation::NotEqual => {
                        let is_equal = if *relation == Relation::Equal { holds } else { fails };
                        self.at_most(is_equal, 1, terms, total);
                        self.at_most(is_equal, -1, terms, -total);
                    }
                }
            }
            Item::Member(x, set, link) => {
                let (low, high) = set.bounds().unwrap_or((1, 0));
                self.at_most(link.atom, 1, &[(1, *x)], high.into());
                self.at_most(link.atom, -1, &[(1, *x)], -i128::from(low));
            }
            Item::AnyOf(atoms, link) => {
                let [holds, fails] = conditions(*link);
                self.clause(atoms.iter().copied().chain([!holds]));
                atoms.iter().for_each(|&atom| self.clause([!atom, !fails]));
            }
            Item::Odd(atoms) => {
                let is_open = |atom: &&Atom| self.allows(**atom) && self.allows(!**atom);
                if let [&last] = atoms.iter().filter(is_open).collect::<Vec<_>>()[..] {
                    let true_ones = atoms.iter().filter(|&&atom| !self.allows(!atom)).count();
                    self.make_true(if true_ones % 2 == 0 { last } else { !last });
                }
            }
            Item::Function(function, arguments, z) => self.function(*function, arguments, *z),
            Item::Global(..) => {}
        }
    }

    fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let mut open = atoms.into_iter().filter(|&atom| self.allows(atom));
        match (open.next(), open.next()) {
            (None, _) => self.has_failed = true,
            (Some(atom), None) => self.make_true(atom),
            _ => {}
        }
    }

    /// If `condition` holds, `sign` times the sum is at most `total`.
    fn at_most(&mut self, condition: Atom, sign: i64, terms: &[(i64, Var)], total: i128) {
        if !self.allows(condition) {
            return;
        }
        let least: Vec<Option<i128>> =
            terms.iter().map(|&(a, x)| self.least(sign * a, x)).collect();
        let unknown = least.iter().filter(|least| least.is_none()).count();
        let slack = least.iter().flatten().try_fold(total, |left, &n| left.checked_sub(n));
        let Some(slack) = slack else { return };
        if unknown == 0 && slack < 0 {
            self.make_true(!condition);
        } else if !self.allows(!condition) {
            for (&(a, x), least) in terms.iter().zip(least) {
                if a != 0 && unknown == usize::from(least.is_none()) {
                    let room = slack.checked_add(least.unwrap_or(0));
                    let floor = room.and_then(|room| room.div_euclid(a.abs().into()).checked_neg());
                    self.raise(-sign * a.signum(), x, floor);
                }
            }
        }
    }

    fn function(&mut self, function: Function, arguments: &[Var], z: Var) {
        match (function, arguments) {
            (Function::Maximum, items) => {
                self.one_of(items, z);
                for &x in items {
                    self.raise(1, z, self.least(1, x));
                    self.raise(-1, x, self.least(-1, z));
                }
            }
            (Function::Element, [_, items @ ..]) => self.one_of(items, z),
            (Function::Product, &[x, y]) => self.product(x, y, z),
            (Function::Quotient, &[x, y]) => {
                self.limit_size(z, self.size(x));
                self.limit_size(x, times(self.size(y), self.size(z).map(|size| size + 1)));
                if let Some((a, b)) = self.sign(x).zip(self.sign(y)) {
                    self.raise(a * b, z, Some(0));
                }
            }
            (Function::Remainder, &[x, y]) => {
                self.limit_size(z, self.size(x).into_iter().chain(self.size(y)).min());
                self.sign(x).into_iter().for_each(|sign| self.raise(sign, z, Some(0)));
            }
            (Function::Power, &[x, y]) => self.power(x, y, z),
            _ => {}
        }
    }

    fn one_of(&mut self, items: &[Var], z: Var) {
        for direction in [1, -1] {
            let least = items.iter().map(|&x| self.least(direction, x)).min();
            self.raise(direction, z, least.flatten());
        }
    }

    fn product(&mut self, x: Var, y: Var, z: Var) {
        let sizes = [x, y].map(|x| self.size(x));
        self.limit_size(z, times(sizes[0], sizes[1]).or(sizes.contains(&Some(0)).then_some(0)));
        let signs = self.sign(x).zip(self.sign(y));
        if let Some(sign) = (x == y).then_some(1).or(signs.map(|(a, b)| a * b)) {
            self.raise(sign, z, Some(self.distance(x).saturating_mul(self.distance(y))));
        }
        let Some(size) = self.size(z) else { return };
        self.limit_size(x, (x == y).then(|| size.isqrt()));
        for (own, other) in [(x, y), (y, x)] {
            // Neither factor of a product that is not zero is zero.
            self.limit_size(
                own,
                size.checked_div(self.distance(other).max(self.distance(z).min(1))),
            );
        }
    }

    fn power(&mut self, x: Var, y: Var, z: Var) {
        let sizes = self.size(x).zip(self.size(y));
        self.limit_size(z, sizes.and_then(|(a, b)| a.max(1).checked_pow(b.try_into().ok()?)));
        let is_even = y.index() == 0 && y.offset % 2 == 0;
        self.raise(1, z, (is_even || self.sign(x) == Some(1)).then_some(0));
        let Some(size) = self.size(z) else { return };
        self.limit_size(x, (self.least(1, y) > Some(0)).then_some(size));
        self.raise(-1, y, (self.distance(x) > 1).then(|| -i128::from(size.max(1).ilog2())));
    }
}

/// The atoms that make a linked statement hold, and fail.
fn conditions(link: Link) -> [Atom; 2] {
    [link.atom, if link.is_both_ways { !link.atom } else { Atom::FALSE }]
}

fn times(a: Option<i128>, b: Option<i128>) -> Option<i128> {
    a?.checked_mul(b?)
}
