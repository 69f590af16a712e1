//! `items[index] = result`. It prunes every value that it can when the result has at most 64, and
//! otherwise bounds.

mod lookup;

use super::lists::position;
use super::strides::is_creeping;
use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Priority, Propagator, Reader, Reading, Setup,
    Status, Structure, Var, Wake, Why,
};

/// The hints for a bound of the result, and of the picked item. Any other is how far a removed value
/// is above the result's least.
const BOUND: u32 = u32::MAX;
const PICKED: u32 = BOUND - 1;

/// The item that a variable index picks equals a result.
#[derive(Clone, Debug)]
pub struct Element {
    index: Var,
    items: Vec<Var>,
    result: Var,
}

impl Element {
    /// `items[index] = result`, with `index` from 0.
    pub fn new(index: Var, items: Vec<Var>, result: Var) -> Element {
        Element { index, items, result }
    }

    /// Cites, for each item, either that it is not picked or the fact about it.
    fn cite_items(&self, why: &mut Why<'_>, fact: impl Fn(Var) -> Atom) {
        let least = why.min(self.index);
        if why.is_true(self.index.equals(least)) {
            return why.all([self.index.equals(least), fact(self.items[least as usize])]);
        }
        for (at, &item) in (0..).zip(&self.items) {
            why.add(if why.is_true(fact(item)) { fact(item) } else { self.index.differs(at) });
        }
    }

    /// Cites that `item` and the result have no value in common.
    fn cite_disjoint(&self, why: &mut Why<'_>, item: Var) {
        for (low, high) in [(item, self.result), (self.result, item)] {
            if why.max(low) < why.min(high) {
                return why.all([low.at_most(why.max(low)), !high.at_most(why.max(low))]);
            }
        }
        let narrower = [item, self.result]
            .into_iter()
            .min_by_key(|&x| why.max(x).abs_diff(why.min(x)))
            .unwrap_or(item);
        why.bounds(narrower);
        for value in why.min(narrower)..=why.max(narrower) {
            why.add(if why.contains(item, value) {
                self.result.differs(value)
            } else {
                item.differs(value)
            });
        }
    }
}

impl Constraint for Element {
    fn scope(&self) -> Vec<Var> {
        [&self.items[..], &[self.index, self.result]].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let item = usize::try_from(values.value(self.index)).ok().and_then(|at| self.items.get(at));
        item.is_some_and(|&item| values.value(item) == values.value(self.result))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.restrict(self.index, &(0..=self.items.len() as i64 - 1).into());
        let values = self.items.iter().map(|&item| setup.domains().value(item));
        match values.collect::<Option<Vec<i64>>>() {
            Some(values) => lookup::post(self.index, &values, self.result, setup),
            None => _ = setup.add(self.clone(), Wake::Domain, &self.scope()),
        }
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Element(self.index, &self.items, self.result)
    }

    /// Before the index, the residue is the value of each open place. After it, it is the index and
    /// whichever of the picked item and the result has come.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (order, count) = (reading.order().to_vec(), self.items.len());
        let fixed = order.partition_point(|&place| reading.value(place).is_some());
        let (index, values) =
            (reading.turn(count), Vec::from_iter(order.iter().map(|&at| reading.value(at))));
        let (items, result) =
            (Vec::from_iter((0..count).map(|at| reading.turn(at))), reading.turn(count + 1));
        Some(Reader::new(2.max(index.saturating_sub(fixed)), move |turn, value, residue| {
            if turn < index {
                // Beside a fixed result, any two other values are alike.
                let value = values[result].filter(|&it| it != value).map_or(value, |it| !it);
                turn.checked_sub(fixed).inspect(|&word| residue[word] = value as u64);
                return true;
            }
            let picked =
                if turn == index { position(value, 0, count) } else { Some(residue[0] as usize) };
            // Once both have come, no item is picked.
            let Some(&item) = picked.and_then(|at| items.get(at)) else { return turn > index };
            let known = |at: usize| match at {
                _ if at == turn => Some(value),
                _ if at > turn => None,
                _ if turn > index => Some(residue[1] as i64),
                _ => values[at].or_else(|| Some(residue[at - fixed] as i64)),
            };
            let both = [known(item), known(result)];
            residue.fill(0);
            if let [Some(a), Some(b)] = both {
                residue[0] = count as u64;
                return a == b;
            }
            residue[..2].copy_from_slice(&[
                picked.unwrap_or(0) as u64,
                both[0].or(both[1]).unwrap_or(0) as u64,
            ]);
            true
        }))
    }
}

#[doc(hidden)]
impl Propagator for Element {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (index, result) = (self.index, self.result);
        let (from, to) = (domains.min(result), domains.max(result));
        let is_small = to.abs_diff(from) < 64;
        let wanted = if is_small { domains.window(result, from) } else { 0 };
        let (mut low, mut high, mut values) = (i64::MAX, i64::MIN, 0);
        for first in (domains.min(index)..=domains.max(index)).step_by(64) {
            for at in Ones(domains.window(index, first)).map(|bit| first + bit as i64) {
                let item = self.items[at as usize];
                let (min, max) = (domains.min(item), domains.max(item));
                let shared = if is_small { domains.window(item, from) & wanted } else { 0 };
                if shared != 0 || (!is_small && min <= to && from <= max) {
                    (low, high, values) = (low.min(min), high.max(max), values | shared);
                } else {
                    domains.remove(index, at, |why| self.cite_disjoint(why, item))?;
                }
            }
        }
        let is_picked = domains.is_fixed(index);
        if is_picked || !is_creeping(result.mirrored(), !low, domains) {
            domains.set_min(result, low, |why| why.later(BOUND))?;
        }
        if is_picked || !is_creeping(result, high, domains) {
            domains.set_max(result, high, |why| why.later(BOUND))?;
        }
        domains.remove_window(result, from, wanted & !values, |why, value| match u32::try_from(
            value.abs_diff(why.root_min(result)),
        ) {
            Ok(hint) if hint < PICKED => why.later(hint),
            _ => self.cite_items(why, |item| item.differs(value)),
        })?;
        if let Some(at) = domains.value(index) {
            let (item, picked) = (self.items[at as usize], index.equals(at));
            let (min, max) = (domains.min(result), domains.max(result));
            domains.set_min(item, min, |why| why.later(PICKED))?;
            domains.set_max(item, max, |why| why.later(PICKED))?;
            let gone = if is_small {
                domains.window(item, from) & !domains.window(result, from)
            } else {
                0
            };
            for value in Ones(gone).map(|bit| from + bit as i64) {
                domains.remove(item, value, |why| why.all([picked, result.differs(value)]))?;
            }
            if domains.is_fixed(item) && domains.value(item) == domains.value(result) {
                return Ok(Status::Done);
            }
        }
        // A bound that skips a hole can rule out another item.
        Ok(if is_small { Status::Fixpoint } else { Status::Again })
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (index, result, at) = (self.index, self.result, why.min(self.index));
        if hint < PICKED {
            let value = why.root_min(result).wrapping_add(hint.into());
            return self.cite_items(why, |item| item.differs(value));
        }
        let item = self.items[at as usize];
        let (own, other) = if hint == PICKED { (item, result) } else { (result, item) };
        let same = |x: Var| match goal.upper_bound_of(own) {
            Some(high) => x.at_most(high),
            None => !x.at_most((!goal).upper_bound_of(own).expect("only bounds are set")),
        };
        if why.is_true(index.equals(at)) {
            why.add(index.equals(at));
            why.in_step(same(other));
        } else {
            self.cite_items(why, same);
        }
    }

    fn priority(&self) -> Priority {
        if self.items.len() > 8 { Priority::Costly } else { Priority::Cheap }
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        Element::new(case.var(-1..=3), case.vars(0..=3, 0..=4), case.var(0..=4))
    });
    for far in [4, 400] {
        crate::solver::testkit::check(|case| {
            let items =
                case.ints(0..=6, 0..=5).into_iter().chain([far]).map(Var::constant).collect();
            Element::new(case.var(-1..=6), items, case.var(0..=5))
        });
    }
}
