//! The optimum under one inequality, with no regard to any other constraint. It bounds the cost, and is
//! the optimum itself if the others allow it.
//!
//! It starts from the greedy filling, and goes outward from the first item that did not fit, keeping the
//! fillings that no other beats and that might yet be best: Pisinger's expanding core (1997).

use indexmap::IndexMap;

use crate::solver::engine::{Atom, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::Costs;

/// With more changes to remember, it gives up.
const MAX_CHANGES: usize = 4_000_000;
/// The greatest sum of all the weights, or of all the profits.
const MAX_TOTAL: i128 = 1 << 61;

/// To take it moves a variable by so many steps.
struct Item {
    weight: i64,
    profit: i64,
    var: usize,
    steps: i64,
}

#[derive(Clone, Copy)]
struct Filling {
    weight: i64,
    profit: i64,
    /// The last in the chain of its changes to the greedy filling.
    change: Option<u32>,
}

struct Change {
    item: u32,
    earlier: Option<u32>,
}

pub(super) struct Knapsack {
    /// Each variable with its value when nothing is taken, and what is left of the room and the cost then.
    empty: Vec<(Var, i64)>,
    room: i64,
    cost: i128,
    /// The most profit for its weight comes first, and the greedy filling has so many.
    items: Vec<Item>,
    greedy: usize,
    /// The items that have been tried both in and out.
    core: std::ops::Range<usize>,
    /// In ascending order of both weight and profit.
    fillings: Vec<Filling>,
    changes: Vec<Change>,
    best: Filling,
    pub work: u64,
}

/// The terms and the total of the one inequality that has most of the cost's variables, if just one does.
fn only_budget(
    model: &Model,
    weights: &IndexMap<Var, [i128; 2]>,
) -> Option<(Vec<(i64, Var)>, i64)> {
    let mut found = None;
    for constraint in model.stop.until_due(&model.constraints) {
        if let Structure::Linear(terms, Relation::AtMost, total) = constraint.structure()
            && 2 * terms.iter().filter(|term| weights.contains_key(&term.1.parts().0)).count()
                > weights.len()
            && found.replace((terms, total)).is_some()
        {
            return None;
        }
    }
    found
}

impl Knapsack {
    /// It reads the sums from the `stated` model, in which they are whole, and the domains from the other.
    pub fn new(stated: &Model, presolved: &Model) -> Option<Knapsack> {
        let (prices, mut cost) = Costs::new(stated).sum;
        // For each variable, its factor in the cost and in the inequality.
        let mut factors = IndexMap::from_iter(prices.into_iter().map(|(a, x)| (x, [a.into(), 0])));
        let (terms, total) = only_budget(stated, &factors)?;
        let mut room = i128::from(total);
        for (a, x) in terms {
            let (plain, sign, shift) = x.parts();
            room = room.checked_sub(shift.checked_mul(a.into())?)?;
            factors.entry(plain).or_default()[1] += i128::from(a) * i128::from(sign);
        }
        let (mut empty, mut items, mut size) = (Vec::new(), Vec::new(), 0i128);
        for (x, [price, weight]) in factors {
            let (min, max) = presolved.bounds(x.index());
            let starts_high = weight < 0 || weight == 0 && price < 0;
            let (start, direction) = if starts_high { (max, -1) } else { (min, 1) };
            room = room.checked_sub(weight.checked_mul(start.into())?)?;
            cost = cost.checked_add(price.checked_mul(start.into())?)?;
            let (weight, profit) = (weight.abs(), -price * i128::from(direction));
            // Powers of two, and what is left over, make every number of steps.
            let (mut left, mut steps) =
                (if profit > 0 { max.abs_diff(min).into() } else { 0 }, 1i128);
            size = size
                .checked_add(weight.max(profit).checked_mul(left)?)
                .filter(|&it| it < MAX_TOTAL)?;
            while left > 0 {
                steps = steps.min(left);
                let [weight, profit] = [weight, profit].map(|it| (it * steps) as i64);
                items.push(Item {
                    weight,
                    profit,
                    var: empty.len(),
                    steps: direction * steps as i64,
                });
                (left, steps) = (left - steps, 2 * steps);
            }
            empty.push((x, start));
        }
        let room = i64::try_from(room.min(MAX_TOTAL)).ok().filter(|&room| room >= 0)?;
        let cross = |a: &Item, b: &Item| i128::from(a.profit) * i128::from(b.weight);
        items.sort_by(|a, b| cross(b, a).cmp(&cross(a, b)));
        let (mut best, mut greedy) = (Filling { weight: 0, profit: 0, change: None }, 0);
        while let Some(item) = items.get(greedy).filter(|item| best.weight + item.weight <= room) {
            best.weight += item.weight;
            best.profit += item.profit;
            greedy += 1;
        }
        Some(Knapsack {
            work: 40 * items.len() as u64,
            empty,
            room,
            cost,
            items,
            greedy,
            core: greedy..greedy,
            fillings: vec![best],
            changes: Vec::new(),
            best,
        })
    }

    pub fn is_too_large(&self) -> bool {
        self.changes.len() > MAX_CHANGES
    }

    /// Takes one more item into the core, or returns false if the best filling is known.
    pub fn expand(&mut self) -> bool {
        let (can_add, can_drop) = (self.core.end < self.items.len(), self.core.start > 0);
        if self.fillings.is_empty() || !can_add && !can_drop {
            return false;
        }
        let adds = can_add && (!can_drop || self.core.len().is_multiple_of(2));
        let (item, sign) = if adds {
            self.core.end += 1;
            (self.core.end - 1, 1)
        } else {
            self.core.start -= 1;
            (self.core.start, -1)
        };
        let Item { weight, profit, .. } = self.items[item];
        let mut all = Vec::from_iter(self.fillings.iter().map(|&filling| (filling, false)));
        all.extend(self.fillings.drain(..).map(|it| {
            (
                Filling {
                    weight: it.weight + sign * weight,
                    profit: it.profit + sign * profit,
                    ..it
                },
                true,
            )
        }));
        all.sort_by_cached_key(|(filling, _)| (filling.weight, -filling.profit));
        self.work += 10 + 12 * all.len() as u64;
        let mut most = i64::MIN;
        for (mut filling, is_changed) in all {
            let is_beaten = filling.profit <= most;
            most = most.max(filling.profit);
            if is_beaten || self.promise(filling) <= self.best.profit.into() {
                continue;
            }
            if is_changed {
                self.changes.push(Change { item: item as u32, earlier: filling.change });
                filling.change = Some(self.changes.len() as u32 - 1);
            }
            if filling.weight <= self.room && filling.profit > self.best.profit {
                self.best = filling;
            }
            self.fillings.push(filling);
        }
        true
    }

    /// The most profit that a filling could come to, if the nearest item outside the core could be cut.
    fn promise(&self, filling: Filling) -> i128 {
        let spare = i128::from(self.room - filling.weight);
        let nearest = if spare >= 0 { Some(self.core.end) } else { self.core.start.checked_sub(1) };
        let change = match nearest.and_then(|at| self.items.get(at)) {
            Some(item) => (spare * i128::from(item.profit)).div_euclid(item.weight.into()),
            None if spare >= 0 => 0,
            None => return i128::MIN,
        };
        i128::from(filling.profit) + change
    }

    /// Once the best filling is known: its cost, and the values that make it.
    pub fn optimum(&self) -> (i128, Vec<Atom>) {
        let mut is_taken = Vec::from_iter((0..self.items.len()).map(|at| at < self.greedy));
        let earlier = |&at: &u32| self.changes[at as usize].earlier;
        for at in std::iter::successors(self.best.change, earlier) {
            is_taken[self.changes[at as usize].item as usize] ^= true;
        }
        let mut values = self.empty.clone();
        for (item, _) in self.items.iter().zip(is_taken).filter(|&(_, is_taken)| is_taken) {
            values[item.var].1 += item.steps;
        }
        let atoms = values.into_iter().map(|(x, value)| x.equals(value)).collect();
        (self.cost.saturating_sub(self.best.profit.into()), atoms)
    }
}
