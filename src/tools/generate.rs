//! Makes puzzles: takes a random solution, and drops clues for as long as one solution is left.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::language::compile::{Board, Program};
use crate::language::data::Datum;
use crate::report::error::Error;
use crate::solver::run::{Incremental, solutions};
use crate::solver::search::{Options, Order};

/// How many solutions in a row may give no new puzzle.
const MAX_FAILURES: usize = 100;
/// How many symmetric puzzles to try for one that has no single clue to spare, each weighted
/// by its size.
const SYMMETRIC_BUDGET: usize = 50_000;

/// Compiles the model with these clues, row by row.
pub(crate) type Compile<'a> = &'a dyn Fn(&[Datum]) -> Result<Program, Error>;

pub(crate) struct Puzzle {
    /// Row by row.
    pub clues: Vec<Datum>,
    /// Whether one clue could go, though not together with its image under the half turn.
    pub has_spare_clue: bool,
}

pub(crate) struct Generator<'a> {
    /// Compiled with no clues.
    program: &'a Program,
    board: &'a Board<'a>,
    compile: Compile<'a>,
    options: Options,
    prober: Incremental<'a>,
    random: Rng,
    made: FxHashSet<String>,
}

impl<'a> Generator<'a> {
    pub fn new(
        program: &'a Program,
        board: &'a Board<'a>,
        compile: Compile<'a>,
        options: Options,
    ) -> Self {
        let (prober, random) =
            (Incremental::new(program.model(), &options), Rng::with_seed(options.seed));
        Generator { program, board, compile, options, prober, random, made: FxHashSet::default() }
    }

    /// A puzzle that it has not made before. `None` if the model has no solution.
    pub fn next(&mut self, is_symmetric: bool) -> Result<Option<Puzzle>, Error> {
        let (mut failures, mut spent, mut fallback) = (0, 0, None);
        while failures < MAX_FAILURES && (fallback.is_none() || spent < SYMMETRIC_BUDGET) {
            let order = Order::Random(self.random.u64(..));
            let found =
                solutions(self.program.model(), Options { order, ..self.options.clone() }, 1)?;
            let Some(solution) = found.first() else { return Ok(None) };
            let clues = self.reduced(self.board.clues(solution), is_symmetric)?;
            let Some(clues) = clues.filter(|clues| !self.made.contains(&format!("{clues:?}")))
            else {
                failures += 1;
                continue;
            };
            spent += clues.len().pow(2) / 81 + 50;
            let has_spare_clue = is_symmetric && self.has_spare_clue(&clues)?;
            fallback = Some(Puzzle { clues, has_spare_clue });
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
        self.made.insert(format!("{:?}", puzzle.clues));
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

    /// Blanks the cells of a puzzle with one solution, if it then still has one. Says whether it did.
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
                        && self.prober.solutions(&[&atoms[..], &[other]].concat(), 1)?.is_empty();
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
            Some(atoms) => self.prober.solutions(&atoms, 2)?,
            None => solutions((self.compile)(clues)?.model(), self.options.clone(), 2)?,
        };
        Ok(found.len() == 1)
    }
}
