//! A setter's checks: which clues a puzzle can spare, or which would make it unique.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::judge::Judge;
use super::puzzle::{Puzzle, text_of};
use super::spare_rules::{spare_claims, telling_values};
use crate::language::compile::{ClueSource, Program, Request, Template, cell_name};
use crate::language::data::{Data, Datum};
use crate::output::printable;
use crate::report::{Error, Report, plural};
use crate::solver::engine::Assignment;
use crate::solver::model::Model;
use crate::solver::random::Rng;
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;
use crate::tools::blame::Blamed;

/// How many sets of new clues are tried for the smallest.
const TRIES: usize = 8;

/// One cell of the clues, one value of a variable, or one statement.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clue {
    /// Such as `r3c5 = 7`.
    pub text: String,
    /// For a cell of the clues: its indices, counted from 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cell: Vec<usize>,
    /// For a variable: its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<serde_json::Value>,
    /// For a statement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Blamed>,
}

/// What a setter should know of a puzzle's clues. It displays as a few lines.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// 0, 1, or 2 for several.
    pub solutions: usize,
    /// With one solution: the clues that could each go, and leave it with one.
    pub redundant: Vec<Clue>,
    /// Some that could all go at once, and then leave none to spare.
    pub removable: Vec<Clue>,
    /// With several: clues that would leave one, and of which none is spare. If no clue in a blank
    /// cell would do, they are values of variables.
    pub missing: Vec<Clue>,
    /// The puzzle without the removable clues or with the missing ones, if they are cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<Puzzle>,
    /// What the compiler warned of.
    #[serde(skip)]
    pub warnings: Vec<Report>,
}

/// Which clues a puzzle has.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Clues<'a> {
    /// Those of the parameter that [`Generator`](super::Generator) would fill, or else the rules.
    Usual,
    /// The cells of a parameter.
    Parameter(&'a str),
    /// Each turn of each constraint statement. A call of a def is one.
    Rules,
}

/// Finds the clues that a puzzle can spare or, if it has several solutions, a few that it lacks.
///
/// ```
/// use cpsolve::{Loader, tools::{Clues, review}};
///
/// let model = "param clues[2] = [1, 2]\nvar x[2] in 1..2\ngiven(x, clues)\nall_different(x)";
/// let template = Loader::new().open_text("model.cp", model);
/// let found = review(&template, Clues::Usual, &Default::default())?;
/// assert_eq!((found.redundant.len(), found.removable.len()), (2, 1));
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub fn review(template: &Template, clues: Clues<'_>, options: &Options) -> Result<Review, Error> {
    let options = options.started();
    let plain = || Request { stop: options.stop.clone(), ..Request::default() }.unseen();
    let program = template.compile_for(plain())?;
    let found = Run::new(program.model().clone(), &options, Query::first(2))?.collect()?;
    let mut review =
        Review { solutions: found.len(), warnings: program.warnings().into(), ..Review::default() };
    let Some(solution) = found.first() else { return Ok(review) };
    let judge = |name| Judge::new(template, name, ClueSource::Supplied, Data::new(), &options);
    let judge = match clues {
        Clues::Parameter(name) => Some(judge(Some(name))?),
        // The model compiles, so the only mistake can be that no parameter holds the clues.
        Clues::Usual => judge(None).map(Some).or_else(|_| options.stop.check().map(|()| None))?,
        Clues::Rules => None,
    };
    match (judge, found.len()) {
        (Some(mut judge), 1) => review.find_spare_cells(&mut judge)?,
        (None, 1) if program.model().objective.is_some() => {
            return Err(Error::Invalid(
                "only the cells of a parameter can be checked under an objective".into(),
            ));
        }
        (None, 1) => {
            let kept = template.compile_for(Request {
                keeps_claims: true,
                keeps_calls_whole: true,
                ..plain()
            })?;
            let clue = |claim| {
                let rule = Blamed::new(&kept, claim);
                let said = Clue::said(rule.to_string());
                Clue { rule: Some(rule), ..said }
            };
            [review.redundant, review.removable] = spare_claims(&kept, solution, &options)?
                .map(|claims| claims.into_iter().map(clue).collect());
        }
        (judge, _) => {
            let fillable = judge.filter(|judge| judge.check_fillable().is_ok());
            fillable.map_or(Ok(()), |mut judge| review.find_missing_cells(&mut judge))?;
            if review.missing.is_empty() {
                review.missing = missing_values(&program, solution, &options)?;
            }
        }
    }
    Ok(review)
}

fn missing_values(
    program: &Program,
    solution: &Assignment,
    options: &Options,
) -> Result<Vec<Clue>, Error> {
    let mut search = Incremental::new(Arc::new(Model::clone(program.model())), options);
    let vars = telling_values(&mut search, &Vec::from_iter(program.model().visible()), solution)?;
    Ok(Vec::from_iter(vars.into_iter().map(|x| {
        let ((name, kind), value) = (program.name_of(x.index()), solution.value(x));
        let clue = Clue::said(format!("{name} = {}", kind.show(value, &program.enums)));
        Clue {
            variable: Some(name),
            value: Some(serde_json::json!(program.value_json(value, kind))),
            ..clue
        }
    })))
}

impl Clue {
    fn said(text: String) -> Clue {
        Clue { text: printable(&text), cell: Vec::new(), variable: None, value: None, rule: None }
    }

    /// Those of the first clues that are not among the second.
    fn extra(judge: &Judge<'_>, more: &[Datum], fewer: &[Datum]) -> Vec<Clue> {
        let clue = |at: usize| {
            let size = |depth: usize| judge.shape[depth..].iter().product::<usize>();
            let cell =
                Vec::from_iter((0..judge.shape.len()).map(|it| at % size(it) / size(it + 1) + 1));
            let name = match cell[..] {
                [row, column] => cell_name([row as i64, column as i64]),
                _ => format!("{}{cell:?}", judge.name),
            };
            Clue {
                cell,
                value: Some(more[at].json()),
                ..Clue::said(format!("{name} = {}", text_of(&more[at])))
            }
        };
        (0..more.len()).filter(|&at| more[at] != fewer[at]).map(clue).collect()
    }
}

impl Review {
    fn find_spare_cells(&mut self, judge: &mut Judge<'_>) -> Result<(), Error> {
        let clues = judge.fixed.clone();
        for cell in 0..clues.len() {
            let rest = judge.without(&clues, &[cell])?;
            self.redundant
                .extend(rest.into_iter().flat_map(|rest| Clue::extra(judge, &clues, &rest)));
        }
        if !self.redundant.is_empty() {
            let cells = Vec::from_iter((0..clues.len()).map(|cell| [cell; 2]));
            let least = judge.reduce(clues.clone(), &cells, |_, _| Ok(true))?;
            (self.removable, self.puzzle) =
                (Clue::extra(judge, &clues, &least), Some(judge.puzzle(least)));
        }
        Ok(())
    }

    fn find_missing_cells(&mut self, judge: &mut Judge<'_>) -> Result<(), Error> {
        let (fixed, mut random) = (judge.fixed.clone(), Rng::with_seed(judge.options.seed));
        let mut blanks = Vec::from_iter(
            (0..fixed.len()).filter(|&at| fixed[at] == Datum::Blank).map(|at| [at; 2]),
        );
        for _ in 0..TRIES {
            let Some(full) = judge.fill(false, &mut random)? else { break };
            if !judge.is_unique(&full)? {
                continue;
            }
            random.shuffle(&mut blanks);
            let least = judge.reduce(full, &blanks, |_, _| Ok(true))?;
            let missing = Clue::extra(judge, &least, &fixed);
            if self.missing.is_empty() || missing.len() < self.missing.len() {
                (self.missing, self.puzzle) = (missing, Some(judge.puzzle(least)));
            }
            if self.missing.len() == 1 {
                break;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, heading: String, clues: &[Clue]| {
            writeln!(f, "{heading}:")?;
            clues.iter().try_for_each(|clue| writeln!(f, "  {}", clue.text))
        };
        match (self.solutions, &self.redundant[..]) {
            (0, _) => return writeln!(f, "no solution"),
            (1, []) => return writeln!(f, "the solution is unique, and every clue is needed"),
            (1, [_]) => {
                list(f, "the solution is unique, even without this clue".into(), &self.redundant)?
            }
            (1, all) => {
                list(
                    f,
                    format!("the solution is unique, even without any one of these {}", all.len()),
                    all,
                )?;
                list(
                    f,
                    format!("{} can go at once", plural(self.removable.len(), "clue")),
                    &self.removable,
                )?;
            }
            _ => {
                let noun = if self.puzzle.is_some() { "more clue" } else { "given value" };
                list(
                    f,
                    format!("not unique; it would be with {}", plural(self.missing.len(), noun)),
                    &self.missing,
                )?;
            }
        }
        self.puzzle.iter().try_for_each(|puzzle| write!(f, "\n{puzzle}"))
    }
}
