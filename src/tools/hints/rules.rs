//! A puzzle as rules that can be applied one by one, and the candidates that it starts with.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::sums::Arithmetic;
use crate::language::compile::{Claim, Program};
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom, IntSet, Var};
use crate::solver::model::Model;
use crate::solver::run::{Query, Refuter, Run};
use crate::solver::search::Options;

pub(super) struct Rules {
    pub program: Program,
    /// All the claims are required in the first model. In the second, each has a selector.
    pub whole: Model,
    pub guarded: Model,
    pub selectors: Vec<Atom>,
    /// The claims that are not clues.
    pub all: Vec<usize>,
    /// The visible variables of each claim, and the rules of each variable.
    pub scopes: Vec<Vec<usize>>,
    pub about: Vec<Vec<usize>>,
    /// By variable, after the clues.
    pub start: Vec<IntSet>,
    /// For each claim, the first that has the same label. To a person, those are one rule.
    kinds: Vec<usize>,
    pub arithmetic: Arithmetic,
}

impl Rules {
    /// The program must have kept its claims. That each objective is at its best becomes one more.
    pub fn new(mut program: Program, options: &Options) -> Result<Rules, Error> {
        if let Some(objective) = program.model().objective {
            let model = Model { objective: Some(objective), ..program.whole_model()? };
            let best = Run::new(model, options, Query::ONE)?.collect()?.pop();
            best.inspect(|best| program.claim_objectives(best));
        }
        let (whole, (guarded, selectors)) =
            (program.whole_model()?, program.model_with_selectors()?);
        let Model { domains, is_visible, .. } = program.model();
        let (mut start, mut about) = (domains.clone(), vec![Vec::new(); domains.len()]);
        let (mut all, mut scopes) = (Vec::new(), Vec::new());
        for (rule, claim) in program.claims.iter().enumerate() {
            options.stop.check()?;
            let mut scope = program.graph.vars_under(&[claim.condition], &[]);
            scope.retain(|&var| is_visible[var]);
            // A value that the setter has not stated is a part of the answer, and gets its hint.
            let keeps_secret = |(var, values): &(usize, IntSet)| {
                claim.is_outright
                    || start[*var].len() == 1
                    || start[*var].intersection(values).len() != 1
            };
            match program.as_clue(claim).filter(keeps_secret) {
                Some((var, values)) => start[var] = start[var].intersection(&values),
                None => {
                    scope.iter().for_each(|&var| about[var].push(rule));
                    all.push(rule);
                }
            }
            scopes.push(scope);
        }
        let mut firsts = FxHashMap::default();
        let kind = |(rule, claim): (usize, &Claim)| match claim.label.clone() {
            Some(label) => *firsts.entry(label).or_insert(rule),
            None => rule,
        };
        let kinds = program.claims.iter().enumerate().map(kind).collect();
        let parts = |&rule: &usize| (rule, program.graph.conjuncts(program.claims[rule].condition));
        let arithmetic = Arithmetic::new(&program.graph, all.iter().map(parts));
        Ok(Rules {
            program,
            whole,
            guarded,
            selectors,
            all,
            scopes,
            about,
            start,
            kinds,
            arithmetic,
        })
    }

    pub fn kinds_of(&self, rules: &[usize]) -> BTreeSet<usize> {
        rules.iter().map(|&rule| self.kinds[rule]).collect()
    }

    /// Atoms that narrow each visible variable from its declared domain to its candidates.
    pub fn atoms(&self, candidates: &[IntSet]) -> Vec<Atom> {
        let (model, mut atoms) = (self.program.model(), Vec::new());
        for x in model.visible().filter(|x| candidates[x.index()] != model.domains[x.index()]) {
            let set = &candidates[x.index()];
            match set.bounds() {
                None => atoms.push(Atom::FALSE),
                Some((low, high)) if low == high => atoms.push(x.equals(low)),
                Some(_) => {
                    let lost = model.domains[x.index()].intersection(&set.complement());
                    atoms.extend(lost.iter().map(|value| x.differs(value)));
                }
            }
        }
        atoms
    }

    /// A search over the guarded model, which looks near a solution and with no rule applied.
    pub fn refuter(&self, solution: &Assignment, options: &Options) -> Result<Refuter, Error> {
        let mut refuter = Refuter::of_solvable(self.guarded.clone(), options)?;
        refuter.prefer(
            &[&solution.plain[..self.start.len()], &vec![0; self.selectors.len()]].concat(),
        );
        Ok(refuter)
    }

    pub fn visible(&self) -> impl Iterator<Item = Var> + '_ {
        self.program.model().visible()
    }
}

/// The values of a set that an atom about its variable rules out.
pub(super) fn ruled_out(set: &IntSet, atom: Atom) -> IntSet {
    set.intersection(&(!atom).values())
}
