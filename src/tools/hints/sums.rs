//! What a person gets by adding and subtracting rules: the innies and outies of a Killer, the rows
//! that some regions of a Star Battle use up, or two clues of a Minesweeper.
//!
//! A *total* is an equation that one rule states or implies. Totals that come one after another and
//! share no variable are a *family*, as rows are, and some in a row are a *band*. A [`Sum`] is a band
//! less some totals of another family. It is worked out together with the *exclusions* among its
//! variables, which say that some of them differ, or that at most one is true.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::spread::Spread;
use crate::solver::constraints::Linear;
use crate::solver::engine::{
    Atom, Constraint, Differing, IntSet, Knowledge, Relation, Sifted, Var,
};
use crate::solver::model::{Conjunct, Graph};

/// A longer band says the same as the rest of the grid does.
const MAX_BAND: usize = 5;
/// A sum of numbers is worth a look with so few open variables, and any sum that is so near to a bound.
const FEW_OPEN: usize = 4;
const MAX_SLACK: i64 = 3;
const MAX_OPEN: usize = 24;
/// Past this, sums of sums could overflow.
const MAX_VALUE: i64 = 1 << 30;

struct Total {
    rule: usize,
    terms: Vec<(i64, usize)>,
    total: i64,
    /// If not, it is that of variables which take some values once each.
    is_stated: bool,
    family: usize,
}

struct Exclusion {
    rule: usize,
    vars: Vec<usize>,
    is_of_flags: bool,
}

/// What the rules say of totals and exclusions, and which of those each variable is in.
#[derive(Default)]
pub(super) struct Arithmetic {
    totals: Vec<Total>,
    exclusions: Vec<Exclusion>,
    totals_of: Vec<Vec<usize>>,
    exclusions_of: Vec<Vec<usize>>,
}

/// Some variables, each added or subtracted, and what they come to.
#[derive(Clone)]
pub(super) struct Equation {
    pub terms: Vec<(i64, usize)>,
    pub total: i64,
}

pub(super) struct Sum {
    /// The places of its totals, and their rules.
    pub parts: Vec<usize>,
    pub rules: Vec<usize>,
    pub equation: Equation,
    /// The rules of its exclusions.
    pub helpers: Vec<usize>,
}

/// A constraint that holds wherever some rules and some values do.
pub(super) struct Consequence {
    pub rules: Vec<usize>,
    pub values: Vec<Atom>,
    pub constraint: Arc<dyn Constraint>,
}

impl Equation {
    /// Without the variables whose value is known.
    pub fn folded(&self, value_of: impl Fn(usize) -> Option<i64>) -> Equation {
        let (mut terms, mut total) = (Vec::new(), self.total);
        for &(sign, var) in &self.terms {
            match value_of(var) {
                Some(value) => total -= sign * value,
                None => terms.push((sign, var)),
            }
        }
        Equation { terms, total }
    }

    /// How far its total is from the least or the greatest that the candidates can make.
    fn slack(&self, candidates: &[IntSet]) -> i64 {
        let (mut least, mut most) = (0, 0);
        for &(sign, var) in &self.terms {
            let (low, high) = candidates[var].bounds().unwrap_or_default();
            least += (sign * low).min(sign * high);
            most += (sign * low).max(sign * high);
        }
        (self.total - least).min(most - self.total)
    }
}

pub(super) fn only_value(set: &IntSet) -> Option<i64> {
    set.bounds().filter(|(low, high)| low == high).map(|(value, _)| value)
}

impl Arithmetic {
    /// `rules` are places among some conditions, each with its conjuncts.
    pub fn new(graph: &Graph, rules: impl Iterator<Item = (usize, Vec<Conjunct>)>) -> Arithmetic {
        let model = &graph.model;
        let empty = vec![Vec::new(); model.domains.len()];
        let mut all =
            Arithmetic { totals_of: empty.clone(), exclusions_of: empty, ..Arithmetic::default() };
        let is_plain = |&var: &usize| {
            let is_small = |(low, high): (i64, i64)| -MAX_VALUE < low && high < MAX_VALUE;
            model.is_visible[var] && model.domains[var].bounds().is_some_and(is_small)
        };
        let is_flag =
            |&(sign, var): &(i64, usize)| sign == 1 && model.domains[var].ranges() == [(0, 1)];
        for (rule, conjuncts) in rules {
            let mut implied = Vec::new();
            let count = all.totals.len();
            for conjunct in conjuncts {
                match conjunct {
                    Conjunct::Equation(terms, total) if terms.iter().all(|it| is_plain(&it.1)) => {
                        if total == 1 && terms.iter().all(is_flag) {
                            all.exclude(rule, terms.iter().map(|it| it.1).collect(), true);
                        }
                        all.add_total(rule, terms, total, true);
                    }
                    Conjunct::AllDifferent(vars) if vars.iter().all(is_plain) => {
                        let values =
                            model.values_of(&Vec::from_iter(vars.iter().copied().map(Var::new)));
                        if values.len() == vars.len() as u128 && vars.len() > 2 {
                            implied.push((
                                vars.iter().map(|&var| (1, var)).collect(),
                                values.iter().sum(),
                            ));
                        }
                        all.exclude(rule, vars, false);
                    }
                    Conjunct::AtMostOne(vars) if vars.iter().all(is_plain) => {
                        all.exclude(rule, vars, true)
                    }
                    _ => {}
                }
            }
            if all.totals.len() == count {
                implied
                    .into_iter()
                    .for_each(|(terms, total)| all.add_total(rule, terms, total, false));
            }
        }
        if !all.totals.iter().any(|total| total.is_stated) {
            all.totals.clear();
        }
        all
    }

    fn add_total(&mut self, rule: usize, terms: Vec<(i64, usize)>, total: i64, is_stated: bool) {
        let family = self.totals.last().map_or(0, |last| {
            let is_in_family = |&(_, var): &(i64, usize)| {
                self.totals_of[var].last().is_some_and(|&at| self.totals[at].family == last.family)
            };
            last.family + usize::from(terms.iter().any(is_in_family))
        });
        terms.iter().for_each(|&(_, var)| self.totals_of[var].push(self.totals.len()));
        self.totals.push(Total { rule, terms, total, is_stated, family });
    }

    fn exclude(&mut self, rule: usize, vars: Vec<usize>, is_of_flags: bool) {
        vars.iter().for_each(|&var| self.exclusions_of[var].push(self.exclusions.len()));
        self.exclusions.push(Exclusion { rule, vars, is_of_flags });
    }

    /// Each stated total by itself.
    pub fn single_sums(&self) -> impl Iterator<Item = Sum> + '_ {
        (0..self.totals.len())
            .filter(|&at| self.totals[at].is_stated)
            .flat_map(|at| self.sum(&[at], &[]))
    }

    /// Those of several totals that are worth a look, now that these are the candidates.
    pub fn tight_sums(&self, candidates: &[IntSet]) -> Vec<Sum> {
        let is_open = |term: &&(i64, usize)| candidates[term.1].len() > 1;
        let open = |at: usize| self.totals[at].terms.iter().filter(is_open).map(|term| term.1);
        let mut sums = Vec::new();
        for first in (0..self.totals.len()).filter(|&at| open(at).next().is_some()) {
            let (family, mut band) = (self.totals[first].family, Vec::new());
            // For each family, how many open variables each of its totals shares with the band.
            let mut shared = BTreeMap::<usize, BTreeMap<usize, usize>>::new();
            for last in (first..self.totals.len())
                .take(MAX_BAND)
                .take_while(|&at| self.totals[at].family == family)
            {
                if open(last).next().is_none() {
                    continue;
                }
                band.push(last);
                for &other in
                    open(last).flat_map(|var| &self.totals_of[var]).filter(|&&it| it != last)
                {
                    *shared
                        .entry(self.totals[other].family)
                        .or_default()
                        .entry(other)
                        .or_default() += 1;
                }
                let size: usize = band.iter().map(|&at| open(at).count()).sum();
                for others in shared.values() {
                    let those = |keeps: &dyn Fn(usize, usize) -> bool| {
                        Vec::from_iter(
                            others
                                .iter()
                                .filter(|it| keeps(*it.1, open(*it.0).count()))
                                .map(|it| *it.0),
                        )
                    };
                    let mut choices = vec![
                        those(&|within, all| within == all),
                        those(&|within, all| 2 * within > all),
                        those(&|_, _| true),
                    ];
                    if band.len() == 1 {
                        choices.extend(others.keys().map(|&other| vec![other]));
                    }
                    choices.retain(|less| less.iter().map(|it| others[it]).sum::<usize>() > 1);
                    choices.sort_unstable();
                    choices.dedup();
                    let all = choices.iter().filter_map(|less| self.sum(&band, less));
                    sums.extend(all.filter(|sum| is_tight(&sum.equation, size, candidates)));
                }
            }
        }
        sums.sort_by_cached_key(|sum| sum.parts.len());
        sums
    }

    /// `None` if no total is stated, or a variable comes twice over.
    fn sum(&self, more: &[usize], less: &[usize]) -> Option<Sum> {
        let mut parts = [more, less].concat();
        if !parts.iter().any(|&at| self.totals[at].is_stated) {
            return None;
        }
        let (mut factors, mut total) = (BTreeMap::<usize, i64>::new(), 0);
        for (place, part) in parts.iter().map(|&at| &self.totals[at]).enumerate() {
            let factor = if place < more.len() { 1 } else { -1 };
            part.terms
                .iter()
                .for_each(|&(sign, var)| *factors.entry(var).or_default() += factor * sign);
            total += factor * part.total;
        }
        let terms = Vec::from_iter(
            factors.into_iter().filter(|it| it.1 != 0).map(|(var, sign)| (sign, var)),
        );
        if terms.iter().any(|term| term.0.abs() > 1) {
            return None;
        }
        parts.sort_unstable();
        let mut rules = Vec::from_iter(parts.iter().map(|&at| self.totals[at].rule));
        rules.dedup();
        Some(Sum { parts, rules, equation: Equation { terms, total }, helpers: Vec::new() })
    }

    /// Enough exclusions to keep apart each two of some variables that any does. Those of the `own`
    /// rules come first, and then those that do most. Each comes with those of its variables.
    fn exclusions_among(&self, vars: &[usize], own: &[usize]) -> Vec<(&Exclusion, Vec<usize>)> {
        let mut within = BTreeMap::<usize, Vec<usize>>::new();
        for &var in vars {
            self.exclusions_of[var].iter().for_each(|&at| within.entry(at).or_default().push(var));
        }
        let mut all =
            Vec::from_iter(within.into_iter().map(|(at, vars)| (&self.exclusions[at], vars)));
        all.sort_by_cached_key(|(exclusion, vars)| {
            (!own.contains(&exclusion.rule), usize::MAX - vars.len(), exclusion.vars.len())
        });
        let mut pairs = FxHashSet::default();
        all.retain(|(_, vars)| {
            let before = pairs.len();
            pairs.extend(
                vars.iter()
                    .flat_map(|&a| vars.iter().filter(move |&&b| a < b).map(move |&b| (a, b))),
            );
            pairs.len() > before
        });
        all
    }

    /// What follows from a sum, once the `written` values are in it. Its helpers are noted.
    pub fn consequences(
        &self,
        sum: &mut Sum,
        written: impl Fn(usize) -> Option<i64>,
        domains: &[IntSet],
        selectors: &[Atom],
    ) -> Vec<Consequence> {
        let open = sum.equation.folded(&written);
        let known = sum
            .equation
            .terms
            .iter()
            .filter_map(|&(_, var)| Some(Var::new(var).equals(written(var)?)));
        let values = Vec::from_iter(known);
        let terms = open.terms.iter().map(|&(sign, var)| (sign, Var::new(var)));
        let linear: Arc<dyn Constraint> = Arc::new(Linear::new(terms, Relation::Equal, open.total));
        let mut made = Vec::new();
        let mut add = |more: &[usize], constraint: Arc<dyn Constraint>| {
            made.push(Consequence {
                rules: [&sum.rules, more].concat(),
                values: values.clone(),
                constraint,
            })
        };
        if sum.parts.len() > 1 {
            add(&[], linear.clone());
        }
        let side =
            |sign: i64| Vec::from_iter(open.terms.iter().filter(|it| it.0 == sign).map(|it| it.1));
        let mut helpers = Vec::new();
        if open.terms.iter().all(|term| domains[term.1].ranges() == [(0, 1)]) {
            for sign in [1, -1] {
                let (chosen, others, least) = (side(sign), side(-sign), sign * open.total);
                let mut apart = self.exclusions_among(&chosen, &[]);
                apart.retain(|(it, _)| it.is_of_flags && !sum.rules.contains(&it.rule));
                let groups = apart.iter().map(|(it, vars)| (selectors[it.rule].var(), &vars[..]));
                if let Some(spread) = Spread::new(&chosen, &others, least, groups) {
                    helpers.extend(apart.iter().map(|it| it.0.rule));
                    add(&[], Arc::new(spread));
                }
            }
        } else {
            let mut differing = Differing::default();
            for (exclusion, vars) in
                [1, -1].into_iter().flat_map(|it| self.exclusions_among(&side(it), &sum.rules))
            {
                if !exclusion.is_of_flags {
                    differing.add(&Vec::from_iter(vars.into_iter().map(Var::new)));
                    helpers.push(exclusion.rule);
                }
            }
            differing.finish();
            let knowledge =
                Knowledge { domain: &|x| domains[x.index()].clone(), differing: &differing };
            match Sifted::new(&linear, &knowledge) {
                Some(sifted) => add(&helpers, Arc::new(sifted.alone())),
                None => helpers.clear(),
            }
        }
        helpers.retain(|rule| !sum.rules.contains(rule));
        sum.helpers = helpers;
        made
    }
}

/// `size` is how many open variables the band has.
fn is_tight(equation: &Equation, size: usize, candidates: &[IntSet]) -> bool {
    let open = equation.folded(|var| only_value(&candidates[var]));
    let (count, slack) = (open.terms.len(), open.slack(candidates));
    let has_numbers = open.terms.iter().any(|term| candidates[term.1].ranges() != [(0, 1)]);
    count > 0
        && (slack == 0
            || has_numbers && count <= FEW_OPEN
            || slack <= MAX_SLACK && count <= size.min(MAX_OPEN))
}
