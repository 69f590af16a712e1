//! The hints from one position, in order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::derivation::{Derivation, MAX_NARROW};
use super::grade::{Grade, Level};
use super::hint::{Fact, Hint, Standing, Step};
use super::rules::Rules;
use super::sums::only_value;
use super::telling::Telling;
use super::words::Words;
use crate::output::{Candidate, Emphasis, Known, Picture};
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom, IntSet, Var};
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;

/// The most lines in a part of a hint, unless one step takes more.
const MAX_LINES: usize = 12;

/// The hints that lead on from some entries, the easiest first. See [`Tutor`](super::Tutor).
pub struct Hints<'a> {
    /// Where they lead. There are none unless there is a solution.
    pub standing: Standing,
    telling: Option<Telling<'a>>,
    words: Words<'a>,
    known: Vec<Known>,
    /// The candidates by what has been given so far, and the variables that have those pencilled in.
    marks: Vec<IntSet>,
    marked: BTreeSet<usize>,
    is_in_parts: bool,
    /// What is left of a hint that is being given in parts.
    in_hand: Option<Hint>,
}

impl<'a> Hints<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        entries: &[(Var, IntSet)],
        options: Options,
    ) -> Result<Hints<'a>, Error> {
        let (words, model) = (Words::new(rules), rules.program.model());
        for &(x, ref values) in entries {
            model.accept(x)?;
            if !model.is_visible[x.index()] || x != Var::new(x.index()) {
                return Err(Error::Invalid(
                    "an entry must be for one of the model's `var`s".into(),
                ));
            } else if values.len() != 1 && model.domain(x).len() > MAX_NARROW {
                let name = rules.program.name_of(x.index()).0;
                return Err(Error::Invalid(format!(
                    "`{name}` has more than {MAX_NARROW} values, which is too many for pencil marks"
                )));
            }
        }
        let known = rules.start.iter().zip(&model.is_visible);
        let known = known.map(
            |(set, &is_visible)| {
                if is_visible && set.len() == 1 { Known::Given } else { Known::Not }
            },
        );
        let marked = entries.iter().filter(|it| it.1.len() > 1).map(|it| it.0.index()).collect();
        let mut hints = Hints {
            standing: Standing::Unique,
            telling: None,
            words,
            known: known.collect(),
            marks: Vec::new(),
            marked,
            is_in_parts: false,
            in_hand: None,
        };
        let atoms = atoms_of(rules, entries);
        let assumed = Options { assumptions: atoms.clone(), ..options.clone() };
        let mut found = Run::new(rules.whole.clone(), &assumed, Query::first(2))?.collect()?;
        let search = || Incremental::new(Arc::new(rules.whole.clone()), &options);
        if found.is_empty() {
            hints.standing = hints.mistakes(rules, &mut search(), entries)?;
            return Ok(hints);
        }
        let mut candidates = rules.start.clone();
        for (x, values) in entries {
            candidates[x.index()] = candidates[x.index()].intersection(values);
            if candidates[x.index()].len() == 1 {
                hints.known[x.index()] = hints.known[x.index()].min(Known::Found);
            }
        }
        let mut wanted = BTreeSet::from_iter(rules.visible().map(Var::index));
        wanted.retain(|&var| candidates[var].len() > 1);
        let solution = found.swap_remove(0);
        if !found.is_empty() {
            let open = open_variables(&mut search(), &atoms, &solution, &wanted)?;
            wanted.retain(|var| !open.contains(var));
            let open = open.into_iter().map(|var| hints.words.names.of(var).0).collect();
            hints.standing = Standing::Several { open };
        }
        hints.marks = candidates.clone();
        hints.telling =
            Some(Telling::new(Derivation::new(rules, candidates, (solution, wanted), options)?));
        Ok(hints)
    }

    fn mistakes(
        &self,
        rules: &Rules,
        search: &mut Incremental,
        entries: &[(Var, IntSet)],
    ) -> Result<Standing, Error> {
        let mut solve = |entries: &[(Var, IntSet)]| {
            search.solutions(&atoms_of(rules, entries), 1).map(|mut found| found.pop())
        };
        let Some(solution) = solve(&[])? else { return Ok(Standing::Unsatisfiable) };
        let mut wrong = Vec::new();
        for entry in entries.iter().filter(|(x, values)| !values.contains(solution.value(*x))) {
            if solve(std::slice::from_ref(entry))?.is_none() {
                wrong.push(entry.clone());
            }
        }
        let each = !wrong.is_empty();
        if !each {
            wrong = entries.into();
            for at in (0..entries.len()).rev() {
                let rest = [&wrong[..at], &wrong[at + 1..]].concat();
                wrong = if solve(&rest)?.is_none() { rest } else { wrong };
            }
        }
        let wrong = wrong.into_iter().map(|(x, values)| self.words.fact(x.index(), values));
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
                .filter(|it| it.values.len() == 1 || step.supposed.is_some() && !it.is_plain);
            stressed.extend(filled.map(|fact| (fact.var.index(), Emphasis::Reason)));
            stressed.extend(step.scope.iter().map(|&var| (var, Emphasis::Rule)));
        }
        let program = &derivation.rules.program;
        let mut picture = program.picture_of(&derivation.solution, &self.known)?;
        picture.pencil(program, &self.pencilled());
        let steps = hint.iter().flat_map(|hint| &hint.steps);
        picture.stress(program, &stressed, steps.flat_map(|step| step.cells.iter().copied()));
        Some(picture)
    }

    /// What is left of the player's own pencil marks, and of those that parts of hints have made.
    fn pencilled(&self) -> Vec<(usize, Vec<Candidate>)> {
        let open = self.marked.iter().filter(|&&var| self.known[var] == Known::Not);
        let marks = |&var: &usize| {
            let values = self.marks[var].iter();
            (var, values.map(|value| Candidate { value, is_deciding: false }).collect())
        };
        open.map(marks).collect()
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

fn atoms_of(rules: &Rules, entries: &[(Var, IntSet)]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for (x, values) in entries {
        match only_value(values) {
            Some(value) => atoms.push(x.equals(value)),
            None => {
                let lost = rules.program.model().domain(*x).intersection(&values.complement());
                atoms.extend(lost.iter().map(|value| x.differs(value)));
            }
        }
    }
    atoms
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

impl Hints<'_> {
    /// From now on, a long hint comes in parts that are quick to read. Each but the last only makes pencil
    /// marks: its values are the candidates that it leaves.
    pub fn in_parts(self) -> Self {
        Hints { is_in_parts: true, ..self }
    }

    /// Takes the first steps off the hint in hand, if it is too long to give at once.
    fn first_part(&mut self) -> Option<Hint> {
        let hint = self.in_hand.as_mut().filter(|_| self.is_in_parts)?;
        if hint.steps.len() < 2 || hint.to_string().lines().count() <= MAX_LINES {
            return None;
        }
        let mut lines = 1;
        let fits = |step: &&Step| {
            lines += step.to_string().lines().count();
            lines <= MAX_LINES
        };
        let count = hint.steps.iter().take_while(fits).count().clamp(1, hint.steps.len() - 1);
        let mut left = BTreeMap::new();
        for fact in hint.steps[..count].iter().flat_map(|step| &step.found) {
            let set = left
                .entry(fact.var.index())
                .or_insert_with(|| self.marks[fact.var.index()].clone());
            *set = set.intersection(&fact.values);
        }
        let domains = &self.telling.as_ref()?.derivation.rules.program.model().domains;
        if left.keys().any(|&var| domains[var].len() > MAX_NARROW)
            || left.values().all(|it| it.len() == 1)
        {
            return None;
        }
        let values = left.into_iter().map(|(var, set)| self.words.fact(var, set)).collect();
        Some(Hint { values, steps: hint.steps.drain(..count).collect() })
    }

    fn next_whole(&mut self) -> Result<Option<Hint>, Error> {
        let Some(telling) = &mut self.telling else { return Ok(None) };
        let Some((vars, steps)) = telling.next()? else { return Ok(None) };
        let value =
            |&var: &usize| self.words.fact(var, [telling.derivation.solution.plain[var]].into());
        let steps = steps.iter().map(|step| self.words.step(step, &self.known)).collect();
        Ok(Some(Hint { values: vars.iter().map(value).collect(), steps }))
    }
}

impl Iterator for Hints<'_> {
    type Item = Result<Hint, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.in_hand.is_none() {
            match self.next_whole() {
                Ok(hint) => self.in_hand = hint,
                Err(error) => return Some(Err(error)),
            }
        }
        let part = self.first_part();
        let is_whole = part.is_none();
        let hint = part.or_else(|| self.in_hand.take())?;
        for fact in hint.steps.iter().flat_map(|step| &step.found) {
            let marks = &mut self.marks[fact.var.index()];
            *marks = marks.intersection(&fact.values);
        }
        for var in hint.values.iter().map(|fact| fact.var.index()) {
            if is_whole {
                self.known[var] = Known::Found;
            } else {
                self.marked.insert(var);
            }
        }
        Some(Ok(hint))
    }
}
