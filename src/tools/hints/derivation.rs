//! Finds values in rounds, each by the easiest means that gives any.
//!
//! A value that has been found is *written*, and one that has been ruled out is a pencil *mark*. In
//! order of difficulty, a value may follow:
//!
//! 1. from one rule and what is written, with the marks about that one value;
//! 2. as the last candidate of its variable;
//! 3. from the sum of one rule or two, and what is written;
//! 4. from one rule or such a sum, and all the marks;
//! 5. from the sum of more rules;
//! 6. because another value leads, by a chain through several rules, to a contradiction;
//! 7. only by search.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::rules::{Rules, ruled_out};
use super::sums::Sum;
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom, IntSet, Propagation, Var};
use crate::solver::run::{Argument, Prober, Refuter};
use crate::solver::search::Options;
use crate::solver::tuning::Route;

/// The levels of the prober.
pub(super) const WRITTEN: usize = 1;
pub(super) const MARKED: usize = 2;
/// A variable with more values than this is *wide*. It is narrowed by its bounds, and only so often,
/// since bounds may creep.
pub(super) const MAX_NARROW: u128 = 64;
const MAX_NARROWINGS: usize = 20;

/// How a deduction was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Means {
    Sight,
    Marks,
    Sums,
    /// With its weight: the number of rules, or more for a long chain.
    Trial(usize),
    Search,
}

pub(super) struct Deduction {
    pub fact: Atom,
    pub argument: Argument,
    pub means: Means,
}

pub(super) struct Derivation<'a> {
    pub rules: &'a Rules,
    pub options: Options,
    pub solution: Assignment,
    /// The variables that have one value in all solutions, and are not yet written.
    pub wanted: BTreeSet<usize>,
    pub candidates: Vec<IntSet>,
    pub written: Vec<Atom>,
    pub marks: Vec<Atom>,
    pub deductions: Vec<Deduction>,
    /// For each variable, the deductions that have made marks on it.
    pub history: Vec<Vec<usize>>,
    /// The variables of this round, each with a deduction unless it is its last candidate.
    found: Vec<(usize, Option<usize>)>,
    /// How many cells a person would look at, each counted by the weight of what is sought.
    pub effort: f64,
    /// It gives up where this is not enough.
    pub hardest_allowed: Means,
    /// Those that the prober knows of, and the parts of each that has been looked at.
    pub sums: Vec<Sum>,
    sums_seen: FxHashSet<Vec<usize>>,
    pub prober: Prober,
    refuter: Option<Refuter>,
}

impl Means {
    fn weight(self) -> usize {
        match self {
            Means::Sight => 1,
            Means::Marks | Means::Sums => 2,
            Means::Trial(weight) => weight,
            Means::Search => 32,
        }
    }
}

impl<'a> Derivation<'a> {
    pub fn new(
        rules: &'a Rules,
        candidates: Vec<IntSet>,
        (solution, wanted): (Assignment, BTreeSet<usize>),
        options: Options,
    ) -> Result<Derivation<'a>, Error> {
        let mut prober = Prober::new(&rules.guarded, rules.selectors.clone(), &options.stop)?;
        // The player's own pencil marks are marks like any others.
        let as_written = |(own, start): (&IntSet, &IntSet)| {
            if own.len() == 1 { own.clone() } else { start.clone() }
        };
        let written =
            rules.atoms(&Vec::from_iter(candidates.iter().zip(&rules.start).map(as_written)));
        let known = FxHashSet::from_iter(&written);
        let marks = rules.atoms(&candidates).into_iter().filter(|it| !known.contains(it)).collect();
        prober.know(WRITTEN, &written)?;
        let (deductions, found, effort, refuter, sums, sums_seen) = Default::default();
        let (history, hardest_allowed) = (vec![Vec::new(); candidates.len()], Means::Search);
        let mut derivation = Derivation {
            rules,
            options,
            solution,
            wanted,
            candidates,
            written,
            marks,
            deductions,
            history,
            found,
            effort,
            hardest_allowed,
            sums,
            sums_seen,
            prober,
            refuter,
        };
        derivation.add_sums(rules.arithmetic.single_sums().collect())?;
        Ok(derivation)
    }

    /// Tells the prober of those that are new.
    pub fn add_sums(&mut self, sums: Vec<Sum>) -> Result<(), Error> {
        let (rules, count) = (self.rules, self.sums.len());
        let mut values = vec![None; self.candidates.len()];
        for &atom in self.written.iter().filter(|&&atom| self.is_value(atom)) {
            values[atom.index()] = Some(self.solution.plain[atom.index()]);
        }
        for mut sum in sums.into_iter().filter(|sum| self.sums_seen.insert(sum.parts.clone())) {
            let domains = &rules.program.model().domains;
            let all = rules.arithmetic.consequences(
                &mut sum,
                |var| values[var],
                domains,
                &rules.selectors,
            );
            if !all.is_empty() {
                all.into_iter().for_each(|it| {
                    self.prober.add_consequence(&it.rules, &it.values, it.constraint)
                });
                rules.program.model().tuning.take(if sum.parts.len() > 1 {
                    Route::SumOfRules
                } else {
                    Route::WaysToATotal
                });
                self.sums.push(sum);
            }
        }
        if self.sums.len() > count {
            self.prober.know(0, &[])?;
            self.prober.know(WRITTEN, &self.written)?;
        }
        Ok(())
    }

    pub fn refuter(&mut self) -> Result<&mut Refuter, Error> {
        let new = || self.rules.refuter(&self.solution, &self.options);
        let refuter = self.refuter.take().map_or_else(new, Ok)?;
        Ok(self.refuter.insert(refuter))
    }

    /// Goes on until some values are found, and writes them. A variable may come more than once.
    pub fn next_round(&mut self) -> Result<Vec<(usize, Option<usize>)>, Error> {
        if self.wanted.is_empty() {
            return Ok(Vec::new());
        }
        let seen = self.by_one_rule(&[], None, Means::Sight)?;
        self.accept(seen);
        loop {
            self.by_each_value()?;
            if self.found.is_empty() {
                let ripe = self.wanted.iter().filter(|&&var| self.candidates[var].len() == 1);
                self.found.extend(ripe.map(|&var| (var, None)));
            }
            if !self.found.is_empty() {
                self.note_effort(Means::Sight, self.found.iter().map(|it| it.0).collect());
                break;
            }
            let harder = self.harder()?;
            let Some(means) = harder.iter().map(|it| it.means).min() else { break };
            self.note_effort(means, harder.iter().map(|it| it.fact.index()).collect());
            self.accept(harder);
            if !self.found.is_empty() {
                break;
            }
        }
        self.write()
    }

    fn note_effort(&mut self, means: Means, vars: BTreeSet<usize>) {
        self.effort += (means.weight() * self.wanted.len()) as f64 / vars.len() as f64;
    }

    fn write(&mut self) -> Result<Vec<(usize, Option<usize>)>, Error> {
        let before = self.written.len();
        for &(var, _) in self.found.iter().filter(|it| self.wanted.remove(&it.0)) {
            self.candidates[var] = [self.solution.plain[var]].into();
            self.written.push(Var::new(var).equals(self.solution.plain[var]));
        }
        self.marks.retain(|mark| {
            self.wanted.contains(&mark.index()) || self.candidates[mark.index()].len() > 1
        });
        self.prober.know(WRITTEN, &self.written[before..])?;
        Ok(std::mem::take(&mut self.found))
    }

    /// Whether the atom by itself gives its variable a value.
    fn is_value(&self, atom: Atom) -> bool {
        self.rules.program.model().domains[atom.index()].intersection(&atom.values()).len() == 1
    }

    fn accept(&mut self, deductions: Vec<Deduction>) {
        for deduction in deductions {
            let (fact, var) = (deduction.fact, deduction.fact.index());
            if self.is_value(fact) {
                self.found.push((var, Some(self.deductions.len())));
            } else {
                let rest = self.candidates[var].intersection(&fact.values());
                self.marks.extend((rest != self.candidates[var]).then_some(fact));
                self.candidates[var] = rest;
                self.history[var].push(self.deductions.len());
            }
            self.deductions.push(deduction);
        }
    }

    /// Gives the prober these marks, and no others.
    pub fn mark(&mut self, marks: &[Atom]) -> Result<(), Error> {
        self.prober.know(WRITTEN, &[])?;
        self.prober.know(MARKED, marks)
    }

    /// What each rule shows at once. With a `value`, only where that goes.
    fn by_one_rule(
        &mut self,
        marks: &[Atom],
        value: Option<i64>,
        means: Means,
    ) -> Result<Vec<Deduction>, Error> {
        self.by_each(self.rules.all.chunks(1), marks, value, means)
    }

    /// The same for the sums that have so many parts, each with its helpers.
    pub fn by_sums(
        &mut self,
        parts: RangeInclusive<usize>,
        means: Means,
    ) -> Result<Vec<Deduction>, Error> {
        let is_live = |sum: &&Sum| {
            parts.contains(&sum.parts.len())
                && sum.rules.len() + sum.helpers.len() > 1
                && sum.equation.terms.iter().any(|term| self.candidates[term.1].len() > 1)
        };
        let groups = Vec::from_iter(
            self.sums.iter().filter(is_live).map(|it| [&it.rules[..], &it.helpers].concat()),
        );
        if groups.is_empty() {
            return Ok(Vec::new());
        }
        let marks = if means == Means::Sight { Vec::new() } else { self.marks.clone() };
        let mut found = self.by_each(groups.iter().map(Vec::as_slice), &marks, None, means)?;
        // Of all that rules can show together, a person sees only what their sum does.
        let sum_of = |it: &Deduction| {
            self.sum_behind(&it.argument.rules, Some(it.fact.index())).map(|sum| sum.parts.len())
        };
        found.retain(|deduction| sum_of(deduction).is_some_and(|count| count <= *parts.end()));
        let fewest = found.iter().map(sum_of).min().flatten().filter(|_| means == Means::Sums);
        found.retain(|deduction| fewest.is_none() || sum_of(deduction) == fewest);
        Ok(found)
    }

    /// The sum that some rules are the parts and helpers of, and that has any variable that is named.
    pub fn sum_behind(&self, rules: &[usize], var: Option<usize>) -> Option<&Sum> {
        self.sums.iter().find(|sum| {
            sum.rules.iter().all(|rule| rules.contains(rule))
                && rules.iter().all(|rule| sum.rules.contains(rule) || sum.helpers.contains(rule))
                && var.is_none_or(|var| sum.equation.terms.iter().any(|term| term.1 == var))
        })
    }

    fn by_each<'b>(
        &mut self,
        groups: impl Iterator<Item = &'b [usize]>,
        marks: &[Atom],
        value: Option<i64>,
        means: Means,
    ) -> Result<Vec<Deduction>, Error> {
        let mut deductions = Vec::new();
        self.mark(marks)?;
        for group in groups {
            if self.prober.apply(0, group)? == Propagation::Conflict {
                return Err(Error::broken("a rule"));
            }
            for fact in self.prober.news() {
                let (var, set) = (fact.index(), &self.candidates[fact.index()]);
                let is_new = match value {
                    Some(value) => fact == fact.var().equals(value),
                    None if self.is_value(fact) => true,
                    None if set.len() > MAX_NARROW && self.history[var].len() >= MAX_NARROWINGS => {
                        false
                    }
                    None => !ruled_out(set, fact).is_empty(),
                };
                // Of a rule's last two cells, the other may be seen to get its value first.
                let longest = usize::from(value.is_some());
                let argument =
                    is_new.then(|| self.prober.argue(var, Some(fact), longest)).flatten();
                deductions.extend(argument.map(|argument| Deduction { fact, argument, means }));
            }
        }
        Ok(deductions)
    }

    fn by_each_value(&mut self) -> Result<(), Error> {
        let narrow = self.wanted.iter().filter(|&&var| self.candidates[var].len() <= MAX_NARROW);
        for value in BTreeSet::from_iter(narrow.map(|&var| self.solution.plain[var])) {
            let about = self.marks.iter().filter(|mark| !mark.admits(value));
            let marks = Vec::from_iter(about.map(|mark| mark.var().differs(value)));
            if !marks.is_empty() {
                let seen = self.by_one_rule(&marks, Some(value), Means::Sight)?;
                self.accept(seen);
            }
        }
        Ok(())
    }

    /// With all the marks.
    pub fn by_marks(&mut self) -> Result<Vec<Deduction>, Error> {
        let marks = self.marks.clone();
        if marks.is_empty() {
            return self.mark(&[]).map(|()| Vec::new());
        }
        self.by_one_rule(&marks, None, Means::Marks)
    }
}
