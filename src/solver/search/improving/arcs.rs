//! The arcs of a model's circuit, and what each adds to the objective.

use rustc_hash::FxHashMap;

use crate::solver::engine::{Assignment, Atom, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::Costs;
use crate::solver::tuning::Route;

/// The cost of an arc that does not exist, which is far more than that of any that does.
const MISSING: i64 = 1 << 48;
const MAX_COST: u64 = 1 << 36;
const MAX_NODES: usize = 4_000;

pub(super) struct Arcs {
    pub next: Vec<Var>,
    first: i64,
    /// By index, the plain variables that the successor of one node decides.
    followers: FxHashMap<usize, Follower>,
    pub costs: Vec<Vec<i64>>,
}

/// A successor itself, or a variable of the model's own that stands for it, as in `routes`.
struct Follower {
    node: usize,
    /// For one that stands for it, its value for each successor.
    values: Option<Vec<i64>>,
}

/// A variable that the successor of one node picks from a list.
pub(super) struct Lookup<'a> {
    pub node: usize,
    pub result: Var,
    index: Var,
    items: Items<'a>,
}

enum Items<'a> {
    List(&'a [Var]),
    /// Sorted pairs of an index and an item.
    Pairs(&'a [Vec<i64>]),
}

impl Arcs {
    /// `None` unless the model has a circuit, and its objective a term for most nodes' successors.
    pub fn new(model: &Model) -> Option<Arcs> {
        let mut constraints = model.stop.until_due(&model.constraints);
        let (next, first) = constraints.find_map(|constraint| match constraint.structure() {
            Structure::Circuit(next, first) if (4..=MAX_NODES).contains(&next.len()) => {
                Some((next, first))
            }
            _ => None,
        })?;
        let values = first..first.checked_add(next.len() as i64)?;
        let row = |&x: &Var| {
            let domain = model.domain(x);
            values.clone().map(|value| if domain.contains(value) { 0 } else { MISSING }).collect()
        };
        let followers = next.iter().enumerate().filter(|(_, x)| x.index() != 0);
        let followers = followers.map(|(node, x)| (x.index(), Follower { node, values: None }));
        let mut arcs = Arcs {
            next: next.into(),
            first,
            followers: followers.collect(),
            costs: next.iter().map(row).collect(),
        };
        if next.iter().all(|x| !model.is_visible[x.index()]) {
            arcs.add_followers(model);
        }
        let terms = arcs.add_costs(model)?;
        if 2 * terms > arcs.len() { Some(arcs) } else { None }
    }

    fn add_followers(&mut self, model: &Model) {
        for lookup in self.lookups(model) {
            let Lookup { node, result, .. } = lookup;
            let value = |to: usize| match self.item(&lookup, to) {
                Some(item) if item.index() == 0 => Some(result.invert(item.apply(0))),
                Some(_) => None,
                None => Some(0),
            };
            if model.is_visible[result.index()]
                && let Some(values) = (0..self.len()).map(value).collect::<Option<Vec<i64>>>()
            {
                model.tuning.take(Route::Followers);
                for (cost, &value) in self.costs[node].iter_mut().zip(&values) {
                    if !model.domains[result.index()].contains(value) {
                        *cost = MISSING;
                    }
                }
                self.followers
                    .entry(result.index())
                    .or_insert(Follower { node, values: Some(values) });
            }
        }
    }

    /// Returns how many terms of the objective it has taken in, or `None` if a cost is too great.
    fn add_costs(&mut self, model: &Model) -> Option<usize> {
        let weights =
            FxHashMap::from_iter(Costs::new(model).sum.0.into_iter().map(|(a, x)| (x, a)));
        let mut terms = 0;
        for lookup in self.lookups(model) {
            let Some(&weight) = weights.get(&lookup.result) else { continue };
            terms += 1;
            for to in 0..self.len() {
                if self.exists(lookup.node, to)
                    && let Some(item) = self.item(&lookup, to)
                {
                    let least = item.apply(model.bounds(item.index()).0);
                    let cost = &mut self.costs[lookup.node][to];
                    *cost = least.checked_mul(weight)?.checked_add(*cost)?;
                    if cost.unsigned_abs() > MAX_COST {
                        return None;
                    }
                }
            }
        }
        Some(terms)
    }

    pub fn len(&self) -> usize {
        self.next.len()
    }

    pub fn exists(&self, from: usize, to: usize) -> bool {
        from != to && self.costs[from][to] != MISSING
    }

    pub fn atom(&self, from: usize, to: usize) -> Atom {
        self.next[from].equals(self.first + to as i64)
    }

    /// The node whose successor an atom is about, and the arcs from it that make the atom true.
    pub fn satisfying(&self, atom: Atom) -> Option<(usize, Vec<usize>)> {
        let follower = self.followers.get(&atom.index())?;
        let from = follower.node;
        let candidates = if atom.is_equation() && follower.values.is_none() {
            let to = self.next[from].apply(atom.value).checked_sub(self.first)?;
            let to = usize::try_from(to).ok().filter(|&to| to < self.len())?;
            to..to + 1
        } else {
            0..self.len()
        };
        let holds = |&to: &usize| self.exists(from, to) && atom.admits(self.plain(follower, to));
        Some((from, candidates.filter(holds).collect()))
    }

    /// The value of a follower if its node goes to `to`.
    fn plain(&self, follower: &Follower, to: usize) -> i64 {
        match &follower.values {
            Some(values) => values[to],
            None => self.next[follower.node].invert(self.first + to as i64),
        }
    }

    pub fn successors(&self, values: &Assignment) -> Vec<usize> {
        self.next.iter().map(|&x| (values.value(x) - self.first) as usize).collect()
    }

    pub fn length(&self, successors: &[usize]) -> i64 {
        successors.iter().zip(&self.costs).map(|(&to, costs)| costs[to]).sum()
    }

    /// Where some of the cheapest arcs from a node lead, the cheapest first.
    pub fn nearest(&self, from: usize, count: usize) -> Vec<usize> {
        let mut others = Vec::from_iter((0..self.len()).filter(|&to| self.exists(from, to)));
        if count < others.len() {
            others.select_nth_unstable_by_key(count, |&to| self.costs[from][to]);
            others.truncate(count);
            others.shrink_to_fit();
        }
        others.sort_by_cached_key(|&to| self.costs[from][to]);
        others
    }

    /// An index that may be out of range is copied, value by value, to a variable that is not. These are
    /// the copies of successors, each with what it equals while that is in range.
    fn copies(&self, model: &Model) -> FxHashMap<Var, Var> {
        let mut counts = FxHashMap::<(Var, Var), u128>::default();
        for constraint in model.stop.until_due(&model.constraints) {
            if let Structure::Clause(&[unless, then]) = constraint.structure()
                && self.followers.contains_key(&unless.index())
                && (!unless).is_equation()
                && then.is_equation()
                && let Some(shift) = then.value.checked_sub(unless.value)
                && shift.unsigned_abs() < MAX_COST
            {
                *counts.entry((then.var(), unless.var() + shift)).or_default() += 1;
            }
        }
        counts.retain(|(copy, _), count| *count > 1 && *count + 1 >= model.domain(*copy).len());
        counts.into_keys().collect()
    }

    pub fn lookups<'a>(&self, model: &'a Model) -> Vec<Lookup<'a>> {
        let (mut lookups, copies) = (Vec::new(), self.copies(model));
        for constraint in model.stop.until_due(&model.constraints) {
            let (index, items, result) = match constraint.structure() {
                Structure::Element(index, items, result) => (index, Items::List(items), result),
                Structure::Table(&[index, result], rows)
                    if rows.windows(2).all(|pair| pair[0][0] < pair[1][0]) =>
                {
                    (index, Items::Pairs(rows), result)
                }
                _ => continue,
            };
            let index = copies.get(&index).copied().unwrap_or(index);
            if let Some(&Follower { node, .. }) = self.followers.get(&index.index()) {
                lookups.push(Lookup { node, result, index, items });
            }
        }
        lookups
    }

    /// What a lookup comes to if its node goes to `to`.
    pub fn item(&self, lookup: &Lookup<'_>, to: usize) -> Option<Var> {
        let index = lookup.index.apply(self.plain(&self.followers[&lookup.index.index()], to));
        match lookup.items {
            Items::List(items) => items.get(usize::try_from(index).ok()?).copied(),
            Items::Pairs(rows) => {
                let at = rows.binary_search_by_key(&index, |row| row[0]).ok()?;
                Some(Var::constant(rows[at][1]))
            }
        }
    }
}
