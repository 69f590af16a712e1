//! Makes puzzles. The model's `make`s come first. If they leave a parameter for clues, it starts from a
//! full set of those, and drops them for as long as one solution is left.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::maker::Maker;
use super::puzzle::Puzzle;
use crate::language::compile::{ClueSource, Request, Template};
use crate::language::data::{Data, Datum};
use crate::report::{Error, Report};
use crate::solver::random::Rng;
use crate::solver::search::Options;
use crate::tools::hints::{Level, Tutor};

/// How many solutions in a row may give no new puzzle, or none that is as hard as wanted.
const MAX_FAILURES: usize = 100;
const MAX_MISSES: usize = 1_000;
/// How many symmetric puzzles to try for one that has no single clue to spare, each weighted
/// by its size.
const SYMMETRIC_BUDGET: usize = 50_000;

/// Makes different puzzles for a model. It makes none if the model has no solution.
///
/// The model must pass its clues to `given`, or else list what they may be and work with them as
/// variables. Its other parameters, such as cages, need a `make` or a value.
///
/// ```
/// use cpsolve::{Loader, tools::Generator};
///
/// let template = Loader::new().puzzle_size(4, 4).open("examples/slitherlink.cp")?;
/// for puzzle in Generator::new(&template, None, &Default::default())?.take(2) {
///     assert_eq!(puzzle?.to_string().lines().count(), 4);
/// }
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Generator<'a> {
    template: &'a Template,
    options: Options,
    maker: Option<Maker<'a>>,
    /// For the clues, if there are any. With a maker, there is a new one for each layout.
    judge: Option<Judge<'a>>,
    warnings: Vec<Report>,
    is_symmetric: bool,
    grades: Option<RangeInclusive<f64>>,
    random: Rng,
    made: FxHashSet<String>,
}

/// What one try comes to.
enum Attempt {
    /// With its clues, row by row.
    Made(Box<Puzzle>, Vec<Datum>),
    /// Even a full set of clues, if there were any, left several solutions.
    Failed {
        had_clues: bool,
    },
    NoSolution,
}

impl Iterator for Generator<'_> {
    type Item = Result<Puzzle, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.make().transpose()
    }
}

impl<'a> Generator<'a> {
    /// `clues` names the parameter that holds them, if there could be several. The same seed among
    /// the options makes the same puzzles.
    pub fn new(
        template: &'a Template,
        clues: Option<&str>,
        options: &Options,
    ) -> Result<Self, Error> {
        let options = options.started();
        let maker = Maker::new(template, clues, &options)?;
        let (judge, warnings) = match &maker {
            Some(maker) => (None, maker.warnings.clone()),
            None => {
                let judge = Judge::new(template, clues, ClueSource::Blank, Data::new(), &options)?;
                judge.check_fillable()?;
                let warnings = judge.program.warnings().into();
                (Some(judge), warnings)
            }
        };
        Ok(Generator {
            template,
            random: Rng::with_seed(options.seed),
            options,
            maker,
            judge,
            warnings,
            is_symmetric: false,
            grades: None,
            made: FxHashSet::default(),
        })
    }

    /// Sets whether a half turn keeps the pattern of clues.
    pub fn symmetric(self, is_symmetric: bool) -> Self {
        Generator { is_symmetric, ..self }
    }

    /// Grades each puzzle, and keeps it within a range. A clue stays if the puzzle would be too hard
    /// without it.
    pub fn grades(self, grades: RangeInclusive<f64>) -> Self {
        Generator { grades: Some(grades), ..self }
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// For the hints and the pictures of one of its puzzles.
    pub fn tutor(&self, puzzle: &Puzzle) -> Result<Tutor, Error> {
        let request = match &self.judge {
            Some(judge) => judge.request(&puzzle.values[&judge.name].cells()),
            None => Request::default(),
        };
        Tutor::compiled(
            self.template,
            Request { data: puzzle.values.clone(), ..request },
            &self.options,
        )
    }

    fn attempt(&mut self) -> Result<Attempt, Error> {
        if let Some(maker) = &self.maker {
            if self.is_symmetric && maker.clues.is_none() {
                let cause = "only clues can be kept symmetric, and this model's `make`s leave none";
                return Err(Error::Invalid(cause.into()));
            }
            let layout = maker.make(&mut self.random)?;
            let Some(name) = &maker.clues else {
                return Ok(Attempt::Made(Puzzle::new(layout, true).into(), Vec::new()));
            };
            let judge =
                Judge::new(self.template, Some(name), ClueSource::Blank, layout, &self.options)?;
            judge.check_fillable()?;
            self.judge = Some(judge);
        }
        let mut judge = self.judge.take().expect("without a maker, it has one from the start");
        let attempt = self.choose_clues(&mut judge);
        self.judge = Some(judge);
        attempt
    }

    fn choose_clues(&mut self, judge: &mut Judge<'_>) -> Result<Attempt, Error> {
        let Some(full) = judge.fill(self.is_symmetric, &mut self.random)? else {
            let has_other_layouts = self.maker.is_some();
            return Ok(if has_other_layouts {
                Attempt::Failed { had_clues: true }
            } else {
                Attempt::NoSolution
            });
        };
        let had_clues = full.iter().any(|clue| *clue != Datum::Blank);
        if !had_clues || !judge.is_unique(&full)? {
            return Ok(Attempt::Failed { had_clues });
        }
        let clues = self.reduced(judge, full)?;
        Ok(Attempt::Made(judge.puzzle(clues.clone()).into(), clues))
    }

    fn make(&mut self) -> Result<Option<Puzzle>, Error> {
        let (mut failures, mut spent, mut missed, mut fallback) = (0, 0, Vec::new(), None);
        let mut are_blank = true;
        while failures < MAX_FAILURES
            && missed.len() < MAX_MISSES
            && (fallback.is_none() || spent < SYMMETRIC_BUDGET)
        {
            let attempt = self.attempt()?;
            are_blank &= matches!(attempt, Attempt::Failed { had_clues: false });
            let (mut puzzle, clues) = match attempt {
                Attempt::NoSolution => return Ok(None),
                Attempt::Made(puzzle, clues) if !self.made.contains(&puzzle.text) => {
                    (puzzle, clues)
                }
                _ => {
                    failures += 1;
                    continue;
                }
            };
            if let Some(grades) = &self.grades {
                puzzle.grade = self.tutor(&puzzle)?.grade()?;
                if let Some(grade) = puzzle.grade.as_ref().filter(|it| !grades.contains(&it.grade))
                {
                    missed.push(grade.grade);
                    continue;
                }
            }
            // A puzzle takes a search for each cell, each in proportion to the cells: 131 for a
            // sudoku.
            spent += clues.len().saturating_pow(2) / 81 + 50;
            let mut is_final = true;
            if let Some(judge) = &mut self.judge {
                if !judge.is_monotone() && !judge.is_unique_afresh(&clues)? {
                    return Err(Error::broken("the uniqueness of a new puzzle"));
                }
                puzzle.has_spare_clue = self.is_symmetric && has_spare_clue(judge, &clues)?;
                // Only for `given` is it quick to try again, and an easy puzzle is meant to have more.
                is_final = !puzzle.has_spare_clue
                    || self.grades.is_some()
                    || judge.program.board().is_none();
            }
            fallback = Some(*puzzle);
            if is_final {
                break;
            }
        }
        let puzzle = fallback.ok_or_else(|| self.failure(missed, are_blank))?;
        self.made.insert(puzzle.text.clone());
        Ok(Some(puzzle))
    }

    fn failure(&self, mut missed: Vec<f64>, are_blank: bool) -> Error {
        missed.sort_by(f64::total_cmp);
        Error::Invalid(match (&missed[..], self.made.len()) {
            ([least, ..], _) => format!(
                "none of {} puzzles had the grade that is wanted; they ran from {least} to {}",
                missed.len(),
                missed[missed.len() - 1]
            ),
            (_, 0) if are_blank => format!(
                "with `{0}` blank, no solution has anything that could be a clue; what a cell may hold must not depend on `{0}`",
                self.judge.as_ref().map_or("", |judge| &judge.name)
            ),
            (_, 0) => format!(
                "in {MAX_FAILURES} tries, even a full grid of clues never left exactly one solution; a cell that equals the blank cannot be a clue, and each other `var` must follow from the cells"
            ),
            (_, count) => format!("found no new puzzle after {count}"),
        })
    }

    /// Drops what it can of some clues that leave exactly one solution.
    fn reduced(&mut self, judge: &mut Judge<'_>, full: Vec<Datum>) -> Result<Vec<Datum>, Error> {
        let image = |cell: usize| if self.is_symmetric { full.len() - 1 - cell } else { cell };
        let pairs = (0..full.len()).map(|cell| [cell, image(cell)]);
        let mut groups = Vec::from_iter(pairs.filter(|[cell, image]| cell <= image));
        self.random.shuffle(&mut groups);
        let least = judge.reduce(full.clone(), &groups, |_, _| Ok(true))?;
        let Some(most) = self.grades.as_ref().map(|grades| *grades.end()) else {
            return Ok(least);
        };
        let level =
            Level::ALL.iter().rfind(|level| level.grades().start <= most).unwrap_or(&Level::Easy);
        let is_easy_enough = |judge: &Judge<'_>, clues: &[Datum]| {
            let tutor =
                Tutor::compiled(self.template, judge.request(clues).unseen(), &judge.options)?;
            Ok(tutor.grade_up_to(*level)?.is_some_and(|grade| grade.grade <= most))
        };
        if most >= Level::Extreme.grades().end || is_easy_enough(judge, &least)? {
            return Ok(least);
        }
        judge.reduce(full, &groups, is_easy_enough)
    }
}

fn has_spare_clue(judge: &mut Judge<'_>, clues: &[Datum]) -> Result<bool, Error> {
    for cell in 0..clues.len() {
        if judge.without(clues, &[cell])?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
