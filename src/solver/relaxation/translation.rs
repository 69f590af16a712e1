//! The rows that each [`Structure`] implies. Leaving one out is always sound.

use std::collections::BTreeMap;

use super::cuts::Network;
use super::encoding::{Encoding, Lookup, function};
use super::row::Form;
use crate::solver::engine::{Atom, Relation, Structure, Var};

impl Encoding<'_> {
    pub const PASSES: usize = 3;

    /// The rows of sums and clauses depend on which variables the others have encoded. Those of
    /// conditional sums are the weakest, and the first to be left out.
    pub fn pass(structure: &Structure<'_>) -> usize {
        match structure {
            Structure::LinearIf(..) => 2,
            Structure::Clause(_) | Structure::Linear(..) => 1,
            _ => 0,
        }
    }

    /// Adds the rows, and returns the network if subtours are to be cut off.
    pub fn translate(&mut self, structure: Structure<'_>) -> Option<Network> {
        let domains = self.domains;
        match structure {
            Structure::Linear(terms, relation, total) => {
                self.linear(Atom::TRUE, terms, relation, total)
            }
            Structure::LinearIf(atom, terms, relation, total) => {
                self.linear(atom, terms, relation, total)
            }
            Structure::Clause(atoms) if !atoms.iter().any(|&atom| domains.is_true(atom)) => {
                let sum =
                    atoms.iter().fold(Form::default(), |sum, &atom| sum.plus(1, &self.truth(atom)));
                self.between(sum, [Some(1), None]);
            }
            Structure::AllDifferent(xs) => self.all_different(xs),
            Structure::Table(xs, rows) => self.table(xs, rows),
            Structure::Element(index, items, result) => self.element(index, items, result),
            Structure::Maximum(xs, top) => self.maximum(xs, top),
            Structure::Product(x, y, z) => self.product(x, y, z),
            Structure::Cardinality(xs, counts) if self.encode_all(xs) => {
                for &(value, count) in counts {
                    let add = |sum: Form, x: &Var| sum.plus(1, &self.truth(x.equals(value)));
                    let takers = xs.iter().fold(Form::default(), add);
                    let sum = takers.plus(1, &self.sum([(-1, count)]));
                    self.equal(sum, 0);
                }
            }
            Structure::Inverse([(f, f_first), (g, g_first)])
                if self.encode_all(f) && self.encode_all(g) =>
            {
                for (i, x) in f.iter().enumerate() {
                    for (j, y) in g.iter().enumerate() {
                        let there = self.truth(has_index(*x, g_first, j));
                        let back = self.truth(has_index(*y, f_first, i));
                        self.equal(there.plus(-1, &back), 0);
                    }
                }
            }
            Structure::Circuit(next, first) | Structure::Subcircuit(next, first)
                if self.encode_all(next) =>
            {
                self.all_different(next);
                let pairs =
                    (0..next.len()).flat_map(|from| (0..next.len()).map(move |to| [from, to]));
                let atoms = pairs.map(|[from, to]| ([from, to], has_index(next[from], first, to)));
                let arcs =
                    atoms.filter(|it| !domains.is_false(it.1)).map(|it| (it.0, self.truth(it.1)));
                return Some(Network { nodes: next.len(), arcs: arcs.collect() });
            }
            _ => {}
        }
        None
    }

    fn encode_all(&mut self, xs: &[Var]) -> bool {
        let values = xs.iter().map(|&x| self.domains.size(x)).fold(0, u64::saturating_add);
        let fits = values < self.model.tuning.max_relaxed as u64 / 4;
        let fits = fits && xs.iter().all(|&x| self.is_encoded(x) || self.may_encode(x));
        xs.iter().filter(|_| fits).for_each(|&x| self.encode(x));
        fits
    }

    fn linear(&mut self, atom: Atom, terms: Vec<(i64, Var)>, relation: Relation, total: i64) {
        if self.domains.is_false(atom) {
        } else if relation != Relation::NotEqual {
            let (condition, sum) = (self.truth(atom), self.sum(terms));
            match relation {
                Relation::Equal if atom == Atom::TRUE => self.equal(sum, total),
                Relation::Equal => {
                    self.at_most_if(&condition, Form::constant(total).plus(-1, &sum), 0);
                    self.at_most_if(&condition, sum, total);
                }
                _ => self.at_most_if(&condition, sum, total),
            }
        } else if let [(a @ (1 | -1), x), (b, y)] = terms[..]
            && [x, y].iter().all(|&x| self.is_encoded(x) && self.may_encode(x))
        {
            for value in self.domains.values(y) {
                let rest = i128::from(total) - i128::from(b) * i128::from(value);
                let clash =
                    i64::try_from(i128::from(a) * rest).map_or(Atom::FALSE, |it| x.equals(it));
                let both = self.truth(y.equals(value)).plus(1, &self.truth(clash));
                let all = both.plus(1, &self.truth(atom));
                self.at_most(all, 2);
            }
        }
    }

    fn all_different(&mut self, xs: &[Var]) {
        if !self.encode_all(xs) {
            return;
        }
        let mut takers = BTreeMap::<i64, Form>::new();
        for &x in xs {
            for value in self.values(x) {
                let sum = takers.remove(&value).unwrap_or_default();
                takers.insert(value, sum.plus(1, &self.truth(x.equals(value))));
            }
        }
        let least = (takers.len() == xs.len()).then_some(1);
        takers.into_values().for_each(|sum| self.between(sum, [least, Some(1)]));
    }

    /// Those of an encoded variable, which may be two that lie far apart.
    fn values(&self, x: Var) -> Vec<i64> {
        if self.is_flag(x) {
            vec![self.domains.min(x), self.domains.max(x)]
        } else {
            self.domains.values(x).collect()
        }
    }

    fn defines(&mut self, result: Var, x: Var, pairs: Vec<(i64, i64)>) {
        let difference = self.lookup(x, pairs.iter().copied()).plus(1, &self.sum([(-1, result)]));
        self.equal(difference, 0);
        self.lookups.push(Lookup { index: x, pairs, result });
    }

    /// Unless it is a function or forbids little, each of its rows gets a column, and one of those is 1.
    fn table(&mut self, xs: &[Var], rows: &[Vec<i64>]) {
        if let &[x, result] = xs
            && let Some(pairs) = function(rows).filter(|_| self.may_encode(x))
        {
            return self.defines(result, x, pairs);
        }
        let is_possible = |row: &&Vec<i64>| {
            xs.iter().zip(*row).all(|(&x, &value)| self.domains.contains(x, value))
        };
        let rows = Vec::from_iter(rows.iter().filter(is_possible));
        let count = xs.iter().map(|&x| self.domains.size(x)).fold(1, u64::saturating_mul);
        if count <= 2 * rows.len() as u64
            && count <= 8 * self.model.tuning.max_encoded
            && self.encode_all(xs)
        {
            return self.forbid_others(xs, &rows);
        } else if rows.len() as u64 > 2 * self.model.tuning.max_encoded {
            return;
        }
        let picks = Vec::from_iter(rows.iter().map(|_| self.column(None)));
        self.equal(picks.iter().fold(Form::default(), |sum, pick| sum.plus(1, pick)), 1);
        for (at, &x) in xs.iter().enumerate() {
            let column = |start: Form, worth: &dyn Fn(i64) -> i64| {
                let worths = rows.iter().map(|row| worth(row[at])).zip(&picks);
                worths
                    .filter(|it| it.0 != 0)
                    .fold(start, |sum, it| sum.plus(-i128::from(it.0), it.1))
            };
            // The last is a function's result, whose values seldom matter one by one.
            if at + 1 < xs.len() && self.encode_all(&[x]) || self.is_encoded(x) {
                for value in self.values(x) {
                    let difference =
                        column(self.truth(x.equals(value)), &|it| (it == value).into());
                    self.equal(difference, 0);
                }
            } else {
                let difference = column(self.sum([(1, x)]), &|it| it);
                self.equal(difference, 0);
            }
        }
    }

    /// A clause for each combination of values that is not among some sorted rows.
    fn forbid_others(&mut self, xs: &[Var], rows: &[&Vec<i64>]) {
        let values = Vec::from_iter(xs.iter().map(|&x| self.values(x)));
        for mut number in 0..values.iter().map(Vec::len).product() {
            let digit = |values: &Vec<i64>| {
                let value = values[number % values.len()];
                number /= values.len();
                value
            };
            let row = Vec::from_iter(values.iter().map(digit));
            if rows.binary_search(&&row).is_err() {
                let add =
                    |sum: Form, (x, value): (&Var, i64)| sum.plus(1, &self.truth(x.equals(value)));
                let sum = xs.iter().zip(row).fold(Form::default(), add);
                self.at_most(sum, xs.len() as i64 - 1);
            }
        }
    }

    fn element(&mut self, index: Var, items: &[Var], result: Var) {
        let domains = self.domains;
        if !self.encode_all(&[index]) {
            return;
        } else if let Some(pairs) = self.constants(items) {
            return self.defines(result, index, pairs);
        }
        let options = || (0..).zip(items).filter(|it| domains.contains(index, it.0));
        let least = self.lookup(index, options().map(|(at, &item)| (at, domains.min(item))));
        let most = self.lookup(index, options().map(|(at, &item)| (at, domains.max(item))));
        let value = self.sum([(1, result)]);
        self.at_most(least.plus(-1, &value), 0);
        self.at_most(value.plus(-1, &most), 0);
        for (at, &item) in options().filter(|it| !domains.is_fixed(*it.1)) {
            self.linear(index.equals(at), vec![(1, item), (-1, result)], Relation::Equal, 0);
        }
    }

    /// It is above each item, and above its floor by no more than all of them are above theirs.
    fn maximum(&mut self, xs: &[Var], top: Var) {
        let domains = self.domains;
        xs.iter()
            .for_each(|&x| self.linear(Atom::TRUE, vec![(1, x), (-1, top)], Relation::AtMost, 0));
        let floor = xs.iter().map(|&x| domains.min(x)).max().unwrap_or(0);
        let mut excess = self.sum([(1, top)]);
        for &x in xs.iter().filter(|&&x| domains.max(x) > floor) {
            excess = excess.plus(1, &self.sum([(-1, x), (1, domains.min(x).into())]));
        }
        self.at_most(excess, floor);
    }

    /// McCormick's envelope: `(x - a) * (y - b)` has a known sign when `a` and `b` are bounds. For a
    /// square it has one too when they are neighbours.
    fn product(&mut self, x: Var, y: Var, z: Var) {
        let ([a, b], [c, d]) = ([x, y].map(|x| [self.domains.min(x), self.domains.max(x)])).into();
        let mut corners = vec![(a, c, -1), (b, d, -1), (a, d, 1), (b, c, 1)];
        let stride = usize::try_from(b.abs_diff(a) / 32 + 1).unwrap_or(usize::MAX);
        corners.extend((a..b).step_by(stride).filter(|_| x == y).map(|at| (at, at + 1, -1)));
        for (p, q, sign) in corners {
            let others = self.sum([(q, x), (p, y)]).plus(-i128::from(p), &Form::constant(q));
            let product = self.sum([(1, z)]).plus(-1, &others);
            self.at_most(Form::default().plus(sign, &product), 0);
        }
    }
}

/// That `x` is the index of a place in a list whose indices start at `first`.
fn has_index(x: Var, first: i64, place: usize) -> Atom {
    first.checked_add(place as i64).map_or(Atom::FALSE, |index| x.equals(index))
}
