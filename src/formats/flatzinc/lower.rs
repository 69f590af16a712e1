//! Restates a draft's items as expressions, and has a [`Graph`] lower them. MiniZinc has shared all
//! that can be shared, so most need not become nodes.

use rustc_hash::FxHashSet;

use super::aliases::{Aliases, restated, substituted};
use super::draft::{Draft, Function, Item, Link};
use super::output::OutputItem;
use super::{grids, polarity};
use crate::report::{Error, Stop};
use crate::solver::constraints::Power;
use crate::solver::engine::{Atom, IntSet, Relation, Var};
use crate::solver::model::{Condition, Graph, Model, Objective, Operation, Sum, Test, TooWide};

struct Restater {
    graph: Graph,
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
    stop: &Stop,
) -> Result<(Model, Vec<OutputItem>), Error> {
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
    let mut this =
        Restater { graph: Graph::new(model), aliases, vars, indices: FxHashSet::default() };
    stop.until_due(draft.items).try_for_each(|item| this.post(item))?;
    stop.check()?;
    grids::tabulate(&mut this.graph.model, &this.indices);
    for x in outputs.iter_mut().flat_map(|output| &mut output.vars) {
        *x = this.var(*x);
        this.graph.model.is_visible[x.index()] = x.index() != 0;
    }
    this.graph.model.objective = draft.objective.map(|objective| Objective {
        value: this.var(objective.value),
        cost: this.var(objective.cost),
        ..objective
    });
    let mut phases = draft.search.phases;
    phases.iter_mut().for_each(|phase| phase.vars = this.vars(&phase.vars));
    if is_free {
        this.graph.model.advice = phases;
    } else {
        (this.graph.model.phases, this.graph.model.restarts) = (phases, draft.search.restarts);
    }
    Ok((this.graph.model, outputs))
}

impl Restater {
    fn var(&mut self, x: Var) -> Var {
        let x = self.aliases.view(x);
        if let (None, Some((meaning, low))) =
            (self.vars[x.index()], self.aliases.meaning(x.index()))
        {
            let (own, meaning) = (self.graph.model.helper(low..=low + 1), self.atom(meaning));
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

    fn post(&mut self, item: Item) -> Result<(), TooWide> {
        match item {
            Item::Linear(terms, relation, total, link) => {
                if let Some(atom) = self.aliases.as_atom(&terms, relation, total) {
                    return self.post(Item::AnyOf(vec![atom], link));
                }
                let sum = Sum::linear(terms.into_iter().map(|(a, x)| (a, self.var(x))));
                let test = if relation == Relation::AtMost { Test::AtMostZero } else { Test::Zero };
                self.linked(
                    test(sum.shifted(-i128::from(total))),
                    relation != Relation::NotEqual,
                    link,
                )?;
            }
            Item::AnyOf(mut atoms, link) => {
                atoms.iter_mut().for_each(|atom| *atom = self.atom(*atom));
                let link = Link { atom: self.atom(link.atom), ..link };
                self.any_of(atoms, link);
            }
            Item::Member(x, set, link) => {
                let sum = Sum::of_view(self.var(x));
                self.linked(Test::In(sum, set), true, link)?;
            }
            Item::Odd(mut atoms) => {
                let (last, mut is_even) = (atoms.pop().unwrap_or(Atom::FALSE), Condition::TRUE);
                for atom in atoms {
                    let atom = self.atom(atom);
                    let holds = self.graph.condition_of(atom);
                    is_even = self.graph.same(is_even, !holds);
                }
                let last = self.atom(last);
                self.graph.equate(is_even, last)?;
            }
            Item::Function(function, arguments, result) => {
                let (arguments, result) = (self.vars(&arguments), self.var(result));
                self.function(function, &arguments, result)?;
            }
            Item::Global(lists, make) => {
                let constraint = make(lists.iter().map(|list| self.vars(list)).collect());
                self.graph.model.constraints.push(constraint.expect("it was made once already"));
            }
        }
        Ok(())
    }

    fn any_of(&mut self, atoms: Vec<Atom>, link: Link) {
        for &atom in atoms.iter().filter(|_| link.is_both_ways) {
            self.graph.clause(vec![!atom, link.atom]);
        }
        self.graph.clause([atoms, vec![!link.atom]].concat());
    }

    fn linked(&mut self, test: Test, holds: bool, link: Link) -> Result<(), TooWide> {
        let atom = self.atom(link.atom);
        if link.is_both_ways {
            self.graph.require_test(!atom, test.clone(), !holds)?;
        }
        self.graph.require_test(atom, test, holds)
    }

    fn function(&mut self, function: Function, xs: &[Var], result: Var) -> Result<(), TooWide> {
        let mut sums = Vec::from_iter(xs.iter().copied().map(Sum::of_view));
        let operation = match function {
            Function::Maximum => Operation::Max(sums),
            Function::Element => {
                self.indices.insert(xs[0].index());
                Operation::Element(sums.remove(0).shifted(-1), sums)
            }
            Function::Product => Operation::Product(sums.remove(0), sums.remove(0)),
            Function::Power if xs[1] == 2.into() => {
                Operation::Product(sums[0].clone(), sums.remove(0))
            }
            Function::Power => {
                self.graph.model.post(Power::new(xs[0], xs[1], result));
                return Ok(());
            }
            Function::Quotient | Function::Remainder => {
                self.graph.restrict(xs[1], IntSet::from([0]).complement());
                return self.divide(function, [sums.remove(0), sums.remove(0)], result);
            }
        };
        self.graph.require_result(operation, result)
    }

    /// FlatZinc rounds toward zero, so the sizes are divided, and the sign is put back.
    fn divide(
        &mut self,
        function: Function,
        operands: [Sum; 2],
        result: Var,
    ) -> Result<(), TooWide> {
        let graph = &mut self.graph;
        let [x_is_negative, y_is_negative] =
            operands.clone().map(|sum| graph.at_most_zero(sum.shifted(1)));
        let [x, y] = operands.map(|sum| graph.max(vec![sum.clone(), sum.negated()]));
        let y = graph.max(vec![y, Sum::constant(1)]);
        let (size, is_negative) = match function {
            Function::Quotient => (graph.quotient(x, y), !graph.same(x_is_negative, y_is_negative)),
            _ => (graph.remainder(x, y), x_is_negative),
        };
        let side = graph.truth(is_negative);
        let value = graph.element(side, vec![size.clone(), size.negated()]);
        let is_result = graph.is_zero(value.minus(Sum::of_view(result)));
        graph.require(is_result)
    }
}
