//! `items[index] = result`. It prunes every value that it can when the result has at most 64, and
//! otherwise bounds.

use crate::engine::bits::Ones;
use crate::{
    Assignment, Atom, Conflict, Constraint, Domains, Propagator, Setup, Status, Var, Wake, Why,
};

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
        setup.add(self.clone(), Wake::Domain, &self.scope());
    }
}

impl Propagator for Element {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let (index, result) = (self.index, self.result);
        let from = domains.min(result);
        let is_small = domains.max(result).abs_diff(from) < 64;
        let (mut low, mut high, mut values) = (i64::MAX, i64::MIN, 0);
        for at in domains.min(index).max(0)..=domains.max(index).min(self.items.len() as i64 - 1) {
            let item = self.items[at as usize];
            if !domains.contains(index, at) {
                continue;
            }
            let meets = match domains.value(item) {
                Some(value) => domains.contains(result, value),
                None if is_small => domains.window(item, from) & domains.window(result, from) != 0,
                None => {
                    domains.min(item) <= domains.max(result)
                        && domains.min(result) <= domains.max(item)
                }
            };
            if meets {
                (low, high) = (low.min(domains.min(item)), high.max(domains.max(item)));
                values |= if is_small { domains.window(item, from) } else { 0 };
            } else {
                domains.remove(index, at, |why| self.cite_disjoint(why, item))?;
            }
        }
        domains.set_min(result, low, |why| self.cite_items(why, |item| item.at_least(low)))?;
        domains.set_max(result, high, |why| self.cite_items(why, |item| item.at_most(high)))?;
        if is_small {
            domains.remove_window(result, from, !values, |why, value| {
                self.cite_items(why, |item| item.differs(value))
            })?;
        }
        if let Some(at) = domains.value(index) {
            let (item, picked) = (self.items[at as usize], index.equals(at));
            let (min, max) = (domains.min(result), domains.max(result));
            domains.set_min(item, min, |why| why.all([picked, result.at_least(min)]))?;
            domains.set_max(item, max, |why| why.all([picked, result.at_most(max)]))?;
            let gone = if is_small {
                domains.window(item, from) & !domains.window(result, from)
            } else {
                0
            };
            for value in Ones(gone).map(|bit| from + bit as i64) {
                domains.remove(item, value, |why| why.all([picked, result.differs(value)]))?;
            }
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::testkit::check(|case| {
        Element::new(case.var(-1..=3), case.vars(0..=3, 0..=4), case.var(0..=4))
    });
}
