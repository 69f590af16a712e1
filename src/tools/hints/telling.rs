//! Chooses what to tell. A derivation makes many marks, and a hint has only those that its value
//! needs. Each step follows from what has been told before it.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::Link;
use super::derivation::{Deduction, Derivation, Means};
use super::rules::ruled_out;
use super::sums::{Equation, only_value};
use crate::report::Error;
use crate::solver::engine::{Atom, IntSet, Var};
use crate::solver::run::Argument;

/// The most values in one hint.
const MAX_AT_ONCE: usize = 12;

/// The deductions that the same rules make at once.
pub(super) struct Told {
    pub argument: Argument,
    pub facts: Vec<Atom>,
    pub means: Means,
    /// What several of its rules come to, if it is by their sum.
    pub sum: Option<Equation>,
    /// If it is by contradiction, how its first fact is reached. A link too may be by a sum.
    pub chain: Vec<(Link, Option<Equation>)>,
}

/// The next variables to get their values, and the steps to those.
type Advance = (Vec<usize>, Vec<Told>);

pub(super) struct Telling<'a> {
    pub derivation: Derivation<'a>,
    /// The candidates by what has been told, and the same as atoms.
    pub candidates: Vec<IntSet>,
    atoms: Vec<Atom>,
    /// The rest of the round, with the easiest last.
    waiting: Vec<(usize, Option<usize>)>,
    /// Whether to prove that each step needs all its rules.
    pub is_exact: bool,
}

impl<'a> Telling<'a> {
    pub fn new(derivation: Derivation<'a>) -> Telling<'a> {
        let candidates = derivation.candidates.clone();
        let atoms = [&derivation.written[..], &derivation.marks].concat();
        Telling { derivation, candidates, atoms, waiting: Vec::new(), is_exact: true }
    }

    pub fn next(&mut self) -> Result<Option<Advance>, Error> {
        self.derivation.options.stop.check()?;
        if self.waiting.is_empty() {
            let mut round = self.derivation.next_round()?;
            round.sort_by_cached_key(|&found| std::cmp::Reverse((self.cost(found), found)));
            self.waiting = round;
        }
        let Some(&(var, _)) = self.waiting.last() else { return Ok(None) };
        let ways = self.waiting.iter().copied().filter(|found| found.0 == var);
        let found = ways.min_by_key(|&found| (self.cost(found), found)).unwrap_or((var, None));
        let (mut plan, mut vars) = (self.plan(found), BTreeSet::from([var]));
        for (other, at) in self.waiting.iter().rev().filter_map(|&(var, at)| Some((var, at?))) {
            if vars.len() < MAX_AT_ONCE && found.1.is_some_and(|main| self.goes_with(at, main)) {
                plan.extend(vars.insert(other).then_some(at));
            }
        }
        self.waiting.retain(|found| !vars.contains(&found.0));
        let steps = self.tell(plan)?;
        self.atoms.extend(
            vars.iter().map(|&var| Var::new(var).equals(self.derivation.solution.plain[var])),
        );
        Ok(Some((vars.into_iter().collect(), steps)))
    }

    /// Whether a value is seen together with another: by the same rules, from no more premises, and
    /// alike unless both are conditions.
    fn goes_with(&self, other: usize, main: usize) -> bool {
        let Derivation { deductions, solution, rules, .. } = &self.derivation;
        let [other, main] = [other, main].map(|at| &deductions[at]);
        let value = |deduction: &Deduction| {
            let var = deduction.fact.index();
            (rules.program.model().domains[var].len() > 2).then_some(solution.plain[var])
        };
        other.argument.rules == main.argument.rules
            && other.argument.premises.iter().all(|it| main.argument.premises.contains(it))
            && value(other) == value(main)
    }

    /// How many rules a value takes, and then how many premises.
    fn cost(&self, found: (usize, Option<usize>)) -> [usize; 2] {
        let arguments =
            self.plan(found).into_iter().map(|at| &self.derivation.deductions[at].argument);
        let arguments = Vec::from_iter(arguments);
        let rules = BTreeSet::from_iter(arguments.iter().flat_map(|it| &it.rules));
        [rules.len(), arguments.iter().map(|it| it.premises.len()).sum()]
    }

    /// The deductions that a value needs, and that have not been told.
    fn plan(&self, (var, deduction): (usize, Option<usize>)) -> BTreeSet<usize> {
        let Derivation { deductions, solution, .. } = &self.derivation;
        let (mut plan, mut before) = (BTreeSet::from_iter(deduction), deductions.len());
        if deduction.is_none() {
            self.cover(&[Var::new(var).equals(solution.plain[var])], before, &mut plan);
        }
        while let Some(&at) = plan.range(..before).next_back() {
            self.cover(&deductions[at].argument.premises, at, &mut plan);
            before = at;
        }
        plan
    }

    /// Adds earlier deductions until the atoms follow, taking first the rules that do most.
    fn cover(&self, atoms: &[Atom], before: usize, plan: &mut BTreeSet<usize>) {
        let Derivation { deductions, history, .. } = &self.derivation;
        let lost = atoms
            .iter()
            .map(|&atom| (atom.index(), ruled_out(&self.candidates[atom.index()], atom)));
        let mut needed = Vec::from_iter(lost.filter(|it| !it.1.is_empty()));
        while !needed.is_empty() {
            let mut useful = BTreeMap::<&[usize], Vec<usize>>::new();
            for (var, set) in &mut needed {
                let earlier = history[*var].iter().copied().take_while(|&at| at < before);
                for at in earlier.clone().filter(|at| plan.contains(at)) {
                    *set = set.intersection(&deductions[at].fact.values());
                }
                for at in earlier.filter(|&at| !ruled_out(set, deductions[at].fact).is_empty()) {
                    useful.entry(&deductions[at].argument.rules).or_default().push(at);
                }
            }
            let Some(most) = useful.into_values().max_by_key(Vec::len) else { return };
            plan.extend(most);
        }
    }

    fn tell(&mut self, plan: BTreeSet<usize>) -> Result<Vec<Told>, Error> {
        let mut steps = Vec::<Told>::new();
        for at in plan {
            let Deduction { fact, ref argument, means } = self.derivation.deductions[at];
            if ruled_out(&self.candidates[fact.index()], fact).is_empty() {
                continue;
            }
            // Rules that one fact needs are needed for that and more.
            let goes_on = |step: &&mut Told| {
                let is_own = |atom: &Atom| step.facts.iter().any(|it| it.index() == atom.index());
                step.argument.rules == argument.rules
                    && step.means.level() == means.level()
                    && (step.means > Means::Sums) == (means > Means::Sums)
                    && !argument.premises.iter().any(is_own)
            };
            match steps.last_mut().filter(goes_on) {
                Some(step) => {
                    step.argument.premises.extend(&argument.premises);
                    step.facts.push(fact);
                    step.means = step.means.max(means);
                }
                None => steps.push(self.step(argument.clone(), fact, means)?),
            }
            self.candidates[fact.index()] =
                self.candidates[fact.index()].intersection(&fact.values());
            self.atoms.push(fact);
        }
        Ok(steps)
    }

    fn step(&mut self, first: Argument, fact: Atom, means: Means) -> Result<Told, Error> {
        let (mut argument, mut sum, mut chain) =
            (self.minimal(first.clone(), fact)?, None, Vec::new());
        if self.is_exact && means > Means::Sums {
            let mut links = self.derivation.chain(&argument, !fact)?;
            // The fewest rules may take a search by cases, where one more makes a plain chain.
            if links.is_empty() && means < Means::Search {
                links = self.derivation.chain(&first, !fact)?;
                argument.premises.extend(first.premises);
            }
            for link in links {
                let sum = self.sum_of(&link.argument.rules, link.facts.first());
                chain.push((link, sum));
            }
        } else if self.is_exact {
            sum = self.sum_of(&argument.rules, Some(&fact));
        }
        Ok(Told { argument, facts: vec![fact], means, sum, chain })
    }

    fn sum_of(&self, rules: &[usize], fact: Option<&Atom>) -> Option<Equation> {
        let sum = self.derivation.sum_behind(rules, fact.map(|it| it.index()))?;
        let open = sum.equation.folded(|var| only_value(&self.candidates[var]));
        if sum.rules.len() > 1 && open.terms.len() > 1 { Some(open) } else { None }
    }

    /// If the fact does not follow without a rule, it does not follow without that and others.
    fn minimal(&mut self, mut argument: Argument, fact: Atom) -> Result<Argument, Error> {
        for dropped in argument.rules.clone().into_iter().rev().filter(|_| self.is_exact) {
            let rest =
                Vec::from_iter(argument.rules.iter().copied().filter(|&rule| rule != dropped));
            if (1..argument.rules.len()).contains(&rest.len()) {
                argument = self.derivation.prove(&self.atoms, &rest, fact)?.unwrap_or(argument);
            }
        }
        Ok(argument)
    }
}
