//! Makes puzzles: takes a random solution, and drops clues for as long as one solution is left.

use std::fmt;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::language::compile::{Board, ClueSource, Dimension, Kind, Program, Request, Template};
use crate::language::data::{self, Datum};
use crate::output::Printed;
use crate::report::{Error, Report};
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::{Options, Order};

/// How many solutions in a row may give no new puzzle.
const MAX_FAILURES: usize = 100;
/// How many symmetric puzzles to try for one that has no single clue to spare, each weighted
/// by its size.
const SYMMETRIC_BUDGET: usize = 50_000;

/// A puzzle with exactly one solution. It displays as a data file.
#[derive(Clone, Debug)]
pub struct Puzzle {
    text: String,
    /// Whether one clue could go, though not together with its image under the half turn.
    pub has_spare_clue: bool,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Makes different puzzles for a model that uses `given`. It makes none if the model has no
/// solution.
///
/// ```
/// use cpsolve::{Loader, tools::Generator};
///
/// let template = Loader::new().param("box", 2).open("examples/sudoku.cp")?;
/// for puzzle in Generator::new(&template, None, &Default::default())?.take(2) {
///     assert_eq!(puzzle?.to_string().lines().count(), 4);
/// }
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Generator<'a> {
    template: &'a Template,
    /// Compiled with no clues, and the parameter that would hold them.
    program: Program,
    name: String,
    board: Board,
    options: Options,
    is_symmetric: bool,
    search: Incremental,
    random: Rng,
    made: FxHashSet<String>,
}

impl Iterator for Generator<'_> {
    type Item = Result<Puzzle, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.make(self.is_symmetric).transpose()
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
        let (options, random) = (options.started(), Rng::with_seed(options.seed));
        let program =
            template.compile_for(Request::clues(clues, ClueSource::Blank, &options.stop))?;
        let name = program.clues.as_ref().map_or(String::new(), |clues| clues.name.clone());
        let board = program.board().ok_or_else(|| {
            Error::Invalid(format!(
                "the model has no `given(…, {name})`, so there is nowhere to put clues"
            ))
        })?;
        let (search, made) =
            (Incremental::new(Arc::new(program.model().clone()), &options), FxHashSet::default());
        Ok(Generator {
            template,
            program,
            name,
            board,
            options,
            is_symmetric: false,
            search,
            random,
            made,
        })
    }

    /// Sets whether a half turn keeps the pattern of clues.
    pub fn symmetric(self, is_symmetric: bool) -> Self {
        Generator { is_symmetric, ..self }
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &[Report] {
        self.program.warnings()
    }

    /// The clues as a grid or, since a grid cannot name the values of an enum, as JSON.
    fn text(&self, clues: &[Datum]) -> String {
        fn json(datum: &Datum) -> serde_json::Value {
            match datum {
                Datum::List(items) => items.iter().map(json).collect(),
                Datum::Word(word) => word.as_str().into(),
                _ => serde_json::Value::Null,
            }
        }
        if clues.iter().any(|clue| matches!(clue, Datum::Word(_))) {
            let nested = data::nest(&mut clues.iter().cloned(), &self.board.shape);
            return format!("{}\n", serde_json::json!({ &self.name: json(&nested) }));
        }
        let mut cells = clues.iter().map(|clue| match clue {
            Datum::Integer(number) => Printed::Cell(number.to_string()),
            Datum::Bool(holds) => Printed::Cell(holds.to_string()),
            _ => Printed::Cell(".".into()),
        });
        let (width, mut text) =
            (self.board.shape.last().map_or(1, |&width| width.max(1)), String::new());
        let shape = [clues.len() / width, width].map(|length| Dimension {
            first: 1,
            length,
            kind: Kind::Integer,
        });
        Printed::array(&shape, &mut cells).write_grid(&mut text, "", &[]);
        text
    }

    fn make(&mut self, is_symmetric: bool) -> Result<Option<Puzzle>, Error> {
        let (mut failures, mut spent, mut fallback) = (0, 0, None);
        while failures < MAX_FAILURES && (fallback.is_none() || spent < SYMMETRIC_BUDGET) {
            let order = Order::Random(self.random.u64(..));
            let options = Options { order, ..self.options.clone() };
            let found = Run::new(self.program.model().clone(), &options, Query::ONE)?.collect()?;
            let Some(solution) = found.first() else { return Ok(None) };
            let clues = self.reduced(self.board.clues(&self.program, solution), is_symmetric)?;
            let Some(clues) = clues.filter(|clues| !self.made.contains(&self.text(clues))) else {
                failures += 1;
                continue;
            };
            // A puzzle takes a search for each cell, each in proportion to the cells: 131 for a
            // sudoku.
            spent += clues.len().pow(2) / 81 + 50;
            let has_spare_clue = is_symmetric && self.has_spare_clue(&clues)?;
            fallback = Some(Puzzle { text: self.text(&clues), has_spare_clue });
            if !has_spare_clue {
                break;
            }
        }
        let puzzle = fallback.ok_or_else(|| {
            Error::Invalid(match self.made.len() {
                0 => format!("in {MAX_FAILURES} tries, even a full grid of clues never left exactly one solution; a cell that equals the blank cannot be a clue, and each other `var` must follow from the cells"),
                count => format!("found no new puzzle after {count}"),
            })
        })?;
        self.made.insert(puzzle.text.clone());
        Ok(Some(puzzle))
    }

    /// `None` if even these clues do not leave exactly one solution.
    fn reduced(
        &mut self,
        mut clues: Vec<Datum>,
        is_symmetric: bool,
    ) -> Result<Option<Vec<Datum>>, Error> {
        let count = clues.len();
        let image = |cell: usize| if is_symmetric { count - 1 - cell } else { cell };
        for cell in 0..count {
            if clues[cell] == Datum::Blank {
                clues[image(cell)] = Datum::Blank;
            }
        }
        if !self.is_unique(&clues)? {
            return Ok(None);
        }
        let mut order: Vec<usize> = (0..count).filter(|&cell| cell <= image(cell)).collect();
        self.random.shuffle(&mut order);
        loop {
            let before = clues.clone();
            for &cell in &order {
                self.try_without(&mut clues, [cell, image(cell)])?;
            }
            // If clues only fix cells, one that was needed stays needed.
            if self.is_monotone() || clues == before {
                return Ok(Some(clues));
            }
        }
    }

    fn has_spare_clue(&mut self, clues: &[Datum]) -> Result<bool, Error> {
        for cell in 0..clues.len() {
            if self.try_without(&mut clues.to_vec(), [cell; 2])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_monotone(&self) -> bool {
        self.board.vars.is_some() && self.program.model().objective.is_none()
    }

    /// Blanks the cells of a puzzle with one solution, if it then still has one. Says whether it
    /// did.
    fn try_without(&mut self, clues: &mut [Datum], cells: [usize; 2]) -> Result<bool, Error> {
        if clues[cells[0]] == Datum::Blank {
            return Ok(false);
        }
        let old = cells.map(|cell| clues[cell].clone());
        cells.iter().for_each(|&cell| clues[cell] = Datum::Blank);
        let mut is_spare = true;
        match (self.board.assumptions(clues).filter(|_| self.is_monotone()), &self.board.vars) {
            // Any other solution must differ in one of these cells.
            (Some(atoms), Some(vars)) => {
                for (cell, clue) in
                    cells.iter().zip(&old).take(1 + usize::from(cells[0] != cells[1]))
                {
                    let Datum::Integer(value) = clue else { continue };
                    let other = vars[*cell].differs(value.try_into().unwrap_or_default());
                    is_spare = is_spare
                        && self.search.solutions(&[&atoms[..], &[other]].concat(), 1)?.is_empty();
                }
            }
            _ => is_spare = self.is_unique(clues)?,
        }
        cells
            .into_iter()
            .zip(old)
            .filter(|_| !is_spare)
            .for_each(|(cell, clue)| clues[cell] = clue);
        Ok(is_spare)
    }

    fn is_unique(&mut self, clues: &[Datum]) -> Result<bool, Error> {
        let found = match self.board.assumptions(clues) {
            Some(atoms) => self.search.solutions(&atoms, 2)?,
            None => {
                let source =
                    ClueSource::Value(data::nest(&mut clues.iter().cloned(), &self.board.shape));
                let program = self.template.compile_for(Request::clues(
                    Some(&self.name),
                    source,
                    &self.options.stop,
                ))?;
                Run::new(program.graph.model, &self.options, Query::first(2))?.collect()?
            }
        };
        Ok(found.len() == 1)
    }
}
