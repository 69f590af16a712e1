//! Gives variables and atoms their columns.
//!
//! A variable whose values matter one by one is *encoded*, with a column of 0 or 1 for each. One that
//! is a sum, a lookup or another name for an atom needs no column, and stands for a form in others.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::row::{Form, Row};
use crate::report::limits::with_stack;
use crate::solver::engine::{Atom, Domains, Quantity, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::{Costs, Expansion};
use crate::solver::tuning::Route;

enum Definition {
    Sum(Expansion),
    /// A variable, and what each of its values stands for.
    Lookup(Var, Vec<(i64, i64)>),
    /// When a variable with two values has the greater.
    Greater(Atom),
}

/// Each value of the index, with the result's value for it.
pub(super) struct Lookup {
    pub index: Var,
    pub pairs: Vec<(i64, i64)>,
    pub result: Var,
}

pub(super) struct Encoding<'a> {
    pub model: &'a Model,
    pub domains: &'a Domains,
    /// A column without a quantity is 0 or 1, and belongs to the relaxation alone.
    pub columns: Vec<Option<Quantity>>,
    pub bounds: Vec<[i64; 2]>,
    pub rows: Vec<Row>,
    /// The columns and terms made so far.
    pub size: usize,
    pub lookups: Vec<Lookup>,
    definitions: FxHashMap<usize, Definition>,
    /// For each variable, about how often a constraint asks whether it has some value.
    questions: Vec<u32>,
    forms: Vec<Option<Rc<Form>>>,
    atoms: FxHashMap<Atom, Form>,
    is_encoded: Vec<bool>,
}

/// The second column of a table as a function of the first, if it is one. The rows are sorted.
pub(super) fn function(rows: &[Vec<i64>]) -> Option<Vec<(i64, i64)>> {
    let is_function = rows.windows(2).all(|pair| pair[0][0] < pair[1][0]);
    is_function.then(|| rows.iter().map(|row| (row[0], row[1])).collect())
}

impl<'a> Encoding<'a> {
    pub fn new(model: &'a Model, costs: &Costs, domains: &'a Domains) -> Encoding<'a> {
        let count = model.domains.len();
        let sums = costs.definitions.iter().map(|(&var, sum)| (var, Definition::Sum(sum.clone())));
        let mut this = Encoding {
            model,
            domains,
            columns: Vec::new(),
            bounds: Vec::new(),
            rows: Vec::new(),
            size: 0,
            lookups: Vec::new(),
            definitions: sums.collect(),
            questions: vec![0; count],
            forms: vec![None; count],
            atoms: FxHashMap::default(),
            is_encoded: vec![false; count],
        };
        let (mut pairs, mut uses) = (FxHashSet::default(), vec![0u32; count]);
        for constraint in model.stop.until_due(&model.constraints) {
            if !matches!(constraint.structure(), Structure::Member(..)) {
                constraint.scope().iter().for_each(|x| uses[x.index()] += 1);
            }
        }
        for constraint in model.stop.until_due(&model.constraints) {
            let (x, lookup, result) = match constraint.structure() {
                Structure::Clause(atoms) => {
                    atoms.iter().for_each(|&atom| this.note_question(atom));
                    if let [a, b] = *atoms {
                        this.note_pair([a, b].map(|atom| this.canonical(atom)), &mut pairs);
                    }
                    continue;
                }
                Structure::LinearIf(atom, ..) => {
                    this.note_question(atom);
                    continue;
                }
                Structure::Table(&[x, result], rows) => (x, function(rows), result),
                Structure::Element(x, items, result) => (x, this.constants(items), result),
                _ => continue,
            };
            if let Some(lookup) = lookup.filter(|_| uses[result.index()] <= 2)
                && result == Var::new(result.index())
                && this.may_encode(x)
            {
                this.definitions.entry(result.index()).or_insert(Definition::Lookup(x, lookup));
            }
        }
        this
    }

    fn note_question(&mut self, atom: Atom) {
        self.questions[atom.index()] += u32::from(atom.is_equation() || (!atom).is_equation());
    }

    /// Two clauses may say that an atom about a variable with two values is another atom.
    fn note_pair(&mut self, mut pair: [Atom; 2], pairs: &mut FxHashSet<[Atom; 2]>) {
        pair.sort_by_cached_key(|atom| (self.is_flag(atom.var()), atom.index()));
        let [atom, flag] = pair;
        if self.is_flag(flag.var()) && pairs.insert(pair) && pairs.contains(&[!atom, !flag]) {
            let greater = if flag.admits(self.domains.max(flag.var())) { !atom } else { atom };
            self.definitions.insert(flag.index(), Definition::Greater(greater));
        }
    }

    /// Each index with its item, if all the items are fixed.
    pub fn constants(&self, items: &[Var]) -> Option<Vec<(i64, i64)>> {
        (0..).zip(items).map(|(at, &item)| Some((at, self.domains.value(item)?))).collect()
    }

    pub fn is_flag(&self, x: Var) -> bool {
        self.domains.size(x) == 2
    }

    pub fn may_encode(&self, x: Var) -> bool {
        self.domains.max(x).abs_diff(self.domains.min(x)) < 1 << 12
            && self.domains.size(x) <= self.model.tuning.max_encoded
    }

    fn canonical(&self, atom: Atom) -> Atom {
        let (x, domains) = (atom.var(), self.domains);
        let greater = x.at_least(domains.max(x));
        match [domains.min(x), domains.max(x)].map(|value| atom.admits(value)) {
            _ if domains.is_true(atom) => Atom::TRUE,
            _ if domains.is_false(atom) => Atom::FALSE,
            _ if !self.is_flag(x) => atom,
            [false, _] => greater,
            [true, _] => !greater,
        }
    }

    pub fn column(&mut self, quantity: Option<Quantity>) -> Form {
        self.bounds.push(quantity.map_or([0, 1], |it| it.bounds(self.domains)));
        self.columns.push(quantity);
        self.size += 2;
        Form::column(self.columns.len() as u32 - 1)
    }

    pub fn between(&mut self, form: Form, ends: [Option<i64>; 2]) {
        self.size += form.terms.len() / 8;
        if let Some(row) = Row::new(form, ends, &self.bounds) {
            self.size += row.terms.len();
            self.rows.push(row);
        }
    }

    pub fn at_most(&mut self, form: Form, total: i64) {
        self.between(form, [None, Some(total)]);
    }

    pub fn equal(&mut self, form: Form, total: i64) {
        self.between(form, [Some(total); 2]);
    }

    /// `form <= total` if `condition` is 1, with the least big M that lets it be anything if 0.
    pub fn at_most_if(&mut self, condition: &Form, form: Form, total: i64) {
        let form = form.merged();
        if let Some([_, most]) = form.range(&self.bounds) {
            let big = (most + i128::from(form.constant) - i128::from(total)).max(0);
            self.at_most(form.plus(big, condition).plus(-big, &Form::constant(1)), total);
        }
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Var)>) -> Form {
        terms.into_iter().fold(Form::default(), |sum, (a, x)| match self.domains.value(x) {
            Some(value) => sum.plus(a, &Form::constant(value)),
            None => {
                let (plain, sign, shift) = x.parts();
                let form = self.plain(plain);
                sum.plus(i128::from(a) * i128::from(sign), &form).plus(a, &Form::constant(shift))
            }
        })
    }

    /// What each value of `x` stands for, times whether `x` has it.
    pub fn lookup(&mut self, x: Var, pairs: impl IntoIterator<Item = (i64, i64)>) -> Form {
        self.encode(x);
        let add = |sum: Form, (value, worth)| sum.plus(worth, &self.truth(x.equals(value)));
        pairs.into_iter().fold(Form::default(), add)
    }

    fn plain(&mut self, x: Var) -> Rc<Form> {
        if let Some(form) = &self.forms[x.index()] {
            return form.clone();
        }
        let (min, max) = (self.domains.min(x), self.domains.max(x));
        // Taking the definition out ends any circle of them.
        let definition = if self.is_flag(x) { None } else { self.definitions.remove(&x.index()) };
        let form = with_stack(|| match definition {
            Some(Definition::Sum((terms, constant))) => {
                self.sum(terms).plus(1, &Form::constant(constant))
            }
            Some(Definition::Lookup(index, pairs)) => self.lookup(index, pairs),
            _ if self.is_flag(x) => {
                Form::constant(min).plus(max.abs_diff(min), &self.truth(x.at_least(max)))
            }
            _ => self.column(Some(Quantity::Value(x))),
        });
        // A cost's own bounds would make every solution look as good.
        if self.model.objective.is_none_or(|objective| objective.cost.index() != x.index()) {
            self.between(form.clone(), [Some(min), Some(max)]);
        }
        self.forms[x.index()].get_or_insert(Rc::new(form.merged())).clone()
    }

    pub fn is_encoded(&self, x: Var) -> bool {
        self.is_encoded[x.index()] || self.domains.size(x) <= 2
    }

    pub fn encode(&mut self, x: Var) {
        let (x, domains) = (Var::new(x.index()), self.domains);
        if !self.is_encoded(x) && self.may_encode(x) {
            self.is_encoded[x.index()] = true;
            let mut all = Form::default();
            for atom in domains.values(x).map(|value| x.equals(value)) {
                let column = self.column(Some(Quantity::Truth(atom)));
                all = all.plus(1, &column);
                self.atoms.insert(atom, column);
            }
            self.equal(all, 1);
        }
    }

    /// 1 if the atom holds, and 0 if not.
    pub fn truth(&mut self, atom: Atom) -> Form {
        let (atom, domains) = (self.canonical(atom), self.domains);
        let (x, is_bound) = (atom.var(), !atom.is_equation() && !(!atom).is_equation());
        if x.index() == 0 {
            return Form::constant(atom == Atom::TRUE);
        } else if if is_bound { atom.upper_bound_of(x).is_some() } else { !atom.is_equation() } {
            return Form::constant(1).plus(-1, &self.truth(!atom));
        } else if domains.size(x) <= 4 + 2 * u64::from(self.questions[x.index()]) {
            self.encode(x);
        }
        if let Some(form) = self.atoms.get(&atom) {
            return form.clone();
        }
        let form = if self.is_encoded[x.index()] {
            self.lookup(
                x,
                domains.values(x).filter(|&value| atom.admits(value)).map(|value| (value, 1)),
            )
        } else if !self.is_flag(x) {
            let (column, value) = (self.column(Some(Quantity::Truth(atom))), self.sum([(1, x)]));
            let below = Form::constant(atom.value).plus(-1, &value);
            self.at_most_if(&column, below, 0);
            if is_bound {
                self.at_most_if(&Form::constant(1).plus(-1, &column), value, atom.value - 1)
            } else {
                self.at_most_if(&column, value, atom.value)
            }
            column
        } else if let Some(Definition::Greater(meaning)) = self.definitions.remove(&x.index()) {
            with_stack(|| self.truth(meaning))
        } else {
            self.column(Some(Quantity::Truth(atom)))
        };
        self.atoms.entry(atom).or_insert(form).clone()
    }

    /// Where the result of a lookup matters value by value, has each value as often as the indices that
    /// give it. Two lookups of one result then agree on more than their mean.
    fn link_lookups(&mut self) {
        let mut lookups = std::mem::take(&mut self.lookups);
        lookups.sort_by_cached_key(|lookup| lookup.result.index());
        for same in lookups.chunk_by_mut(|a, b| a.result.index() == b.result.index()) {
            if same.len() > 1 {
                self.encode(same[0].result);
            }
            for Lookup { index, pairs, result } in same {
                if !self.is_encoded[result.index()] || self.size > self.model.tuning.max_relaxed {
                    continue;
                }
                self.model.tuning.take(Route::LookupValues);
                pairs.sort_by_cached_key(|&(_, value)| value);
                for group in pairs.chunk_by(|a, b| a.1 == b.1) {
                    let indices = self.lookup(*index, group.iter().map(|&(at, _)| (at, 1)));
                    let difference = indices.plus(-1, &self.truth(result.equals(group[0].1)));
                    self.equal(difference, 0);
                }
            }
        }
    }

    /// Ties each encoded variable that is also used as a number to its values.
    pub fn link(&mut self) {
        self.link_lookups();
        for x in (0..self.forms.len()).map(Var::new) {
            if let (true, Some(form)) = (self.is_encoded[x.index()], self.forms[x.index()].clone())
            {
                let values = self.lookup(x, self.domains.values(x).map(|value| (value, value)));
                self.equal(values.plus(-1, &form), 0);
            }
        }
    }
}
