//! The hints from one position, in order.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::derivation::Derivation;
use super::grade::{Grade, Level};
use super::hint::{Fact, Hint, Standing};
use super::rules::Rules;
use super::telling::Telling;
use super::words::Words;
use crate::output::{Emphasis, Known, Picture};
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;

/// The hints that lead on from some entries, the easiest first. See [`Tutor`](super::Tutor).
pub struct Hints<'a> {
    /// Where they lead. There are none unless there is a solution.
    pub standing: Standing,
    telling: Option<Telling<'a>>,
    words: Words<'a>,
    known: Vec<Known>,
}

impl<'a> Hints<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        entries: &[(Var, i64)],
        options: Options,
    ) -> Result<Hints<'a>, Error> {
        let (words, model) = (Words::new(rules), rules.program.model());
        for &(x, _) in entries {
            model.accept(x)?;
            if !model.is_visible[x.index()] || x != Var::new(x.index()) {
                return Err(Error::Invalid(
                    "an entry must be for one of the model's `var`s".into(),
                ));
            }
        }
        let known = rules.start.iter().zip(&model.is_visible);
        let known = known.map(
            |(set, &is_visible)| {
                if is_visible && set.len() == 1 { Known::Given } else { Known::Not }
            },
        );
        let mut hints =
            Hints { standing: Standing::Unique, telling: None, words, known: known.collect() };
        let atoms = Vec::from_iter(entries.iter().map(|&(x, value)| x.equals(value)));
        let assumed = Options { assumptions: atoms.clone(), ..options.clone() };
        let mut found = Run::new(rules.whole.clone(), &assumed, Query::first(2))?.collect()?;
        let search = || Incremental::new(Arc::new(rules.whole.clone()), &options);
        if found.is_empty() {
            hints.standing = hints.mistakes(&mut search(), entries)?;
            return Ok(hints);
        }
        let mut candidates = rules.start.clone();
        for &(x, value) in entries {
            candidates[x.index()] = [value].into();
            hints.known[x.index()] = hints.known[x.index()].min(Known::Found);
        }
        let mut wanted = BTreeSet::from_iter(rules.visible().map(Var::index));
        wanted.retain(|&var| candidates[var].len() > 1);
        let solution = found.swap_remove(0);
        if !found.is_empty() {
            let open = open_variables(&mut search(), &atoms, &solution, &wanted)?;
            wanted.retain(|var| !open.contains(var));
            let open = open.into_iter().map(|var| hints.words.name(var).0).collect();
            hints.standing = Standing::Several { open };
        }
        hints.telling =
            Some(Telling::new(Derivation::new(rules, candidates, (solution, wanted), options)?));
        Ok(hints)
    }

    fn mistakes(
        &self,
        search: &mut Incremental,
        entries: &[(Var, i64)],
    ) -> Result<Standing, Error> {
        let mut solve = |entries: &[(Var, i64)]| {
            let atoms = Vec::from_iter(entries.iter().map(|&(x, value)| x.equals(value)));
            search.solutions(&atoms, 1).map(|mut found| found.pop())
        };
        let Some(solution) = solve(&[])? else { return Ok(Standing::Unsatisfiable) };
        let mut wrong = Vec::new();
        for &entry in entries.iter().filter(|&&(x, value)| solution.value(x) != value) {
            wrong.extend(solve(&[entry])?.is_none().then_some(entry));
        }
        let each = !wrong.is_empty();
        if !each {
            wrong = entries.into();
            for at in (0..entries.len()).rev() {
                let rest = [&wrong[..at], &wrong[at + 1..]].concat();
                wrong = if solve(&rest)?.is_none() { rest } else { wrong };
            }
        }
        let wrong = wrong.into_iter().map(|(x, value)| self.words.fact(x.index(), [value].into()));
        Ok(Standing::Mistaken { wrong: wrong.collect(), each })
    }

    /// The puzzle with the entries and the hints so far, if the model draws and there is a solution.
    /// The cells of a hint are marked: those that it fills, those that it needs, and its rules'.
    pub fn picture(&self, hint: Option<&Hint>) -> Option<Picture> {
        let derivation = &self.telling.as_ref()?.derivation;
        let marked = |facts: &[Fact], emphasis| {
            Vec::from_iter(facts.iter().map(|it| (it.var.index(), emphasis)))
        };
        let mut stressed = hint.map_or(Vec::new(), |hint| marked(&hint.values, Emphasis::Target));
        for step in hint.iter().flat_map(|hint| &hint.steps) {
            // A cell that is only known not to hold something is a part of the rule.
            let filled = step
                .known
                .iter()
                .filter(|it| it.values.len() == 1 || step.is_trial && !it.is_plain);
            stressed.extend(filled.map(|fact| (fact.var.index(), Emphasis::Reason)));
            stressed.extend(step.scope.iter().map(|&var| (var, Emphasis::Rule)));
        }
        let program = &derivation.rules.program;
        let mut picture = program.picture_of(&derivation.solution, &self.known)?;
        let steps = hint.iter().flat_map(|hint| &hint.steps);
        picture.stress(program, &stressed, steps.flat_map(|step| step.cells.iter().copied()));
        Some(picture)
    }

    /// The grade of the whole path, of which no hint may have been taken. `None` if there is no
    /// solution, or it is harder than a level.
    pub(crate) fn grade_up_to(self, level: Level) -> Result<Option<Grade>, Error> {
        let Some(mut telling) = self.telling else { return Ok(None) };
        telling.derivation.hardest_allowed = level.hardest_means();
        Grade::of(telling, matches!(self.standing, Standing::Unique))
    }

    /// A solution that the hints agree with.
    pub fn solution(&self) -> Option<&Assignment> {
        Some(&self.telling.as_ref()?.derivation.solution)
    }
}

/// Those of some variables that differ from a solution in another.
fn open_variables(
    search: &mut Incremental,
    entries: &[Atom],
    solution: &Assignment,
    vars: &BTreeSet<usize>,
) -> Result<BTreeSet<usize>, Error> {
    let (mut open, mut known) = (BTreeSet::new(), entries.to_vec());
    for &var in vars {
        let same = Var::new(var).equals(solution.plain[var]);
        if !open.contains(&var) {
            match search.solutions(&[&known[..], &[!same]].concat(), 1)?.first() {
                Some(other) => {
                    open.extend(vars.iter().filter(|&&it| other.plain[it] != solution.plain[it]))
                }
                None => known.push(same),
            }
        }
    }
    Ok(open)
}

impl Iterator for Hints<'_> {
    type Item = Result<Hint, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let telling = self.telling.as_mut()?;
        Some(telling.next().transpose()?.map(|(vars, steps)| {
            let value = |&var: &usize| {
                self.words.fact(var, [telling.derivation.solution.plain[var]].into())
            };
            let steps = steps.iter().map(|step| self.words.step(step, &self.known)).collect();
            vars.iter().for_each(|&var| self.known[var] = Known::Found);
            Hint { values: vars.iter().map(value).collect(), steps }
        }))
    }
}
