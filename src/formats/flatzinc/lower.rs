//! Writes a draft's items as constraints of a [`Model`].

use rustc_hash::FxHashSet;

use super::aliases::{Aliases, restated, substituted};
use super::draft::{Draft, Function, Item, Link, negated};
use super::output::OutputItem;
use super::{grids, polarity};
use crate::solver::constraints::{Clause, Element, Linear, Maximum, Member, Power, Product};
use crate::solver::engine::{Atom, IntSet, Relation, Var};
use crate::solver::model::{Model, Objective};

struct Lowering {
    model: Model,
    aliases: Aliases,
    /// The model's variable for each root that has one so far.
    vars: Vec<Option<Var>>,
    /// The variables that element constraints are indexed by.
    indices: FxHashSet<usize>,
}

pub(super) fn lower(
    mut draft: Draft,
    mut outputs: Vec<OutputItem>,
    is_free: bool,
) -> (Model, Vec<OutputItem>) {
    let (mut aliases, mut model) = (Aliases::find(&mut draft), Model::new());
    let searched = draft.search.phases.iter().map(|phase| &phase.vars);
    let pinned = outputs.iter().map(|output| &output.vars).chain(searched).flatten().copied();
    let pinned: Vec<Var> = pinned.chain(draft.objective.map(|objective| objective.cost)).collect();
    polarity::relax(&mut draft, &mut aliases, &pinned);
    let mut own = |(var, domain): (usize, IntSet)| match var {
        0 => Some(Var::constant(0)),
        _ => aliases.is_own(var).then(|| model.helper(domain)),
    };
    let vars = draft.domains.into_iter().enumerate().map(&mut own).collect();
    let mut this = Lowering { model, aliases, vars, indices: FxHashSet::default() };
    draft.items.into_iter().for_each(|rule| this.post(rule));
    grids::tabulate(&mut this.model, &this.indices);
    for x in outputs.iter_mut().flat_map(|output| &mut output.vars) {
        *x = this.var(*x);
        this.model.is_visible[x.index()] = x.index() != 0;
    }
    this.model.objective = (draft.objective).map(|Objective { value, cost }| Objective {
        value: this.var(value),
        cost: this.var(cost),
    });
    let mut phases = draft.search.phases;
    phases.iter_mut().for_each(|phase| phase.vars = this.vars(&phase.vars));
    if is_free {
        this.model.advice = phases;
    } else {
        (this.model.phases, this.model.restarts) = (phases, draft.search.restarts);
    }
    (this.model, outputs)
}

impl Lowering {
    fn var(&mut self, x: Var) -> Var {
        let x = self.aliases.view(x);
        if let (None, Some((meaning, low))) =
            (self.vars[x.index()], self.aliases.meaning(x.index()))
        {
            let (own, meaning) = (self.model.helper(low..=low + 1), self.atom(meaning));
            self.any_of(vec![meaning], Link { atom: own.at_least(low + 1), is_both_ways: true });
            self.vars[x.index()] = Some(own);
        }
        substituted(x, self.vars[x.index()].expect("a root is its own, or has a meaning"))
    }

    fn vars(&mut self, xs: &[Var]) -> Vec<Var> {
        xs.iter().map(|&x| self.var(x)).collect()
    }

    fn atom(&mut self, atom: Atom) -> Atom {
        let atom = self.aliases.atom(atom);
        restated(atom, self.var(atom.var()))
    }

    fn link(&mut self, link: Link) -> Link {
        Link { atom: self.atom(link.atom), ..link }
    }

    fn post(&mut self, rule: Item) {
        match rule {
            Item::Linear(mut terms, relation, total, link) => {
                if let Some(atom) = self.aliases.as_atom(&terms, relation, total) {
                    return self.post(Item::AnyOf(vec![atom], link));
                }
                terms.iter_mut().for_each(|term| term.1 = self.var(term.1));
                let link = self.link(link);
                self.linear(terms, relation, total, link);
            }
            Item::AnyOf(mut atoms, link) => {
                atoms.iter_mut().for_each(|atom| *atom = self.atom(*atom));
                let link = self.link(link);
                self.any_of(atoms, link);
            }
            Item::Member(x, set, link) => {
                let (x, link) = (self.var(x), self.link(link));
                self.member_if(link.atom, x, &set);
                if link.is_both_ways {
                    self.member_if(!link.atom, x, &set.complement());
                }
            }
            Item::Odd(mut atoms) => {
                atoms.iter_mut().for_each(|atom| *atom = self.atom(*atom));
                self.odd(atoms);
            }
            Item::Function(function, arguments, result) => {
                let (arguments, result) = (self.vars(&arguments), self.var(result));
                self.function(function, arguments, result);
            }
            Item::Global(lists, make) => {
                let constraint = make(lists.iter().map(|list| self.vars(list)).collect());
                self.model.constraints.push(constraint.expect("it was made once already"));
            }
        }
    }

    fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: Vec<Atom> = atoms.into_iter().filter(|&atom| atom != Atom::FALSE).collect();
        match atoms[..] {
            _ if atoms.contains(&Atom::TRUE) => {}
            [atom] => self.model.post(Member::new(atom.var(), atom.values())),
            _ => self.model.post(Clause::new(atoms)),
        }
    }

    fn any_of(&mut self, atoms: Vec<Atom>, link: Link) {
        for &atom in atoms.iter().filter(|_| link.is_both_ways) {
            self.clause([!atom, link.atom]);
        }
        self.clause(atoms.into_iter().chain([!link.atom]));
    }

    fn linear(&mut self, terms: Vec<(i64, Var)>, relation: Relation, total: i64, link: Link) {
        if link.is_both_ways && link.atom != Atom::TRUE {
            let (terms, relation, total) = negated(&terms, relation, total);
            self.model.post(Linear::new(terms, relation, total).only_if(!link.atom));
        }
        if link.atom != Atom::FALSE {
            self.model.post(Linear::new(terms, relation, total).only_if(link.atom));
        }
    }

    fn member_if(&mut self, condition: Atom, x: Var, set: &IntSet) {
        if condition == Atom::TRUE {
            return self.model.post(Member::new(x, set.clone()));
        }
        let domain = self.model.domain(x);
        let (inside, outside) = (domain.intersection(set), domain.intersection(&set.complement()));
        if inside.len() <= 64 {
            self.clause(inside.iter().map(|value| x.equals(value)).chain([!condition]));
        }
        if outside.len() <= 64 {
            return outside.iter().for_each(|value| self.clause([!condition, x.differs(value)]));
        }
        for &(low, high) in outside.ranges() {
            self.clause([!condition, !x.at_least(low), !x.at_most(high)]);
        }
    }

    fn odd(&mut self, mut atoms: Vec<Atom>) {
        while atoms.len() > 4 {
            // One atom stands for the parity of three.
            let parity = self.model.helper(0..=1).at_least(1);
            let three = atoms.splice(atoms.len() - 3.., [parity]).chain([!parity]).collect();
            self.odd(three);
        }
        for truths in (0..1u32 << atoms.len()).filter(|truths| truths.count_ones() % 2 == 0) {
            let differs =
                |(at, &atom): (usize, &Atom)| if truths >> at & 1 == 1 { !atom } else { atom };
            self.clause(atoms.iter().enumerate().map(differs));
        }
    }

    fn function(&mut self, function: Function, mut xs: Vec<Var>, z: Var) {
        match function {
            Function::Maximum => self.model.post(Maximum::new(xs, z)),
            Function::Element => {
                self.indices.insert(xs[0].index());
                self.model.post(Element::new(xs.remove(0) - 1, xs, z));
            }
            Function::Product => self.product(xs[0], xs[1], z),
            Function::Power if xs[1] == 2.into() => self.product(xs[0], xs[0], z),
            Function::Power => self.model.post(Power::new(xs[0], xs[1], z)),
            Function::Quotient => {
                let remainder = self.no_larger_than(&xs);
                self.division(xs[0], xs[1], z, remainder);
            }
            Function::Remainder => {
                let quotient = self.no_larger_than(&xs[..1]);
                self.division(xs[0], xs[1], quotient, z);
            }
        }
    }

    fn product(&mut self, x: Var, y: Var, z: Var) {
        let bounds = |x: Var| self.model.domain(x).bounds().unwrap_or_default();
        for ((low, high), (own, other)) in [(bounds(x), (x, y)), (bounds(y), (y, x))] {
            if low == high {
                return self.model.post(Linear::new([(low, other), (-1, z)], Relation::Equal, 0));
            } else if (low, high) == (0, 1) {
                let copy = Linear::new([(1, other), (-1, z)], Relation::Equal, 0);
                self.model.post(copy.only_if(own.at_least(1)));
                self.clause([own.at_least(1), z.equals(0)]);
                break;
            }
        }
        self.model.post(Product::new(x, y, z));
    }

    /// A helper whose absolute value can be as large as that of the smallest of `xs`.
    fn no_larger_than(&mut self, xs: &[Var]) -> Var {
        let bounds = xs.iter().filter_map(|&x| self.model.domain(x).bounds());
        let size =
            bounds.map(|(low, high)| low.saturating_abs().max(high.abs())).min().unwrap_or(0);
        self.model.helper(-size..=size)
    }

    /// `x = quotient * y + remainder`, where the remainder is smaller than `y` and has `x`'s sign.
    fn division(&mut self, x: Var, y: Var, quotient: Var, remainder: Var) {
        let whole = match y.index() {
            0 => (y.offset, quotient),
            _ => {
                let whole = self.no_larger_than(&[x]);
                self.product(quotient, y, whole);
                (1, whole)
            }
        };
        self.model.post(Linear::new([whole, (1, remainder), (-1, x)], Relation::Equal, 0));
        self.clause([y.differs(0)]);
        self.clause([x.at_most(-1), remainder.at_least(0)]);
        self.clause([x.at_least(1), remainder.at_most(0)]);
        for (sign, has_it) in [(1, y.at_least(1)), (-1, y.at_most(-1))] {
            for side in [1, -1] {
                let smaller = Linear::new([(side, remainder), (-sign, y)], Relation::AtMost, -1);
                self.model.post(smaller.only_if(restated(has_it, has_it.var())));
            }
        }
    }
}
