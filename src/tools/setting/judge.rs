//! Says which sets of clues leave exactly one solution, by the quickest way that the model allows.

use std::sync::Arc;

use super::puzzle::Puzzle;
use super::turned::Turned;
use crate::language::compile::{Board, ClueSource, Program, Request, Template};
use crate::language::data::{self, Data, Datum};
use crate::report::{Error, Report};
use crate::solver::random::Rng;
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::{Options, Order};

enum Way {
    /// The clues go to `given`, so a solution shows what they may be.
    Given(Board, Box<Incremental>),
    /// It is `None` if no clues give a solution.
    Turned(Option<Box<Turned>>),
    /// Each set of clues must be compiled, and none can be made up, for this reason.
    Neither(Report),
}

pub(super) struct Judge<'a> {
    template: &'a Template,
    pub options: Options,
    /// The parameters that have been made for it.
    layout: Data,
    /// The parameter that holds the clues, and the lengths of its dimensions.
    pub name: String,
    pub shape: Vec<usize>,
    /// Compiled with the clues that are to stay.
    pub program: Program,
    pub fixed: Vec<Datum>,
    way: Box<Way>,
}

impl<'a> Judge<'a> {
    /// `fixed` is blank, or else the user's clues. Without them, the model need not compile.
    pub fn new(
        template: &'a Template,
        name: Option<&str>,
        fixed: ClueSource,
        layout: Data,
        options: &Options,
    ) -> Result<Judge<'a>, Error> {
        let compile = |source| {
            let request = Request::clues(name, source, &options.stop).unseen();
            template.compile_for(Request { data: layout.clone(), ..request })
        };
        let program = compile(fixed)?;
        let clues = program
            .clues
            .as_ref()
            .ok_or(Error::Invalid("the clues must be a list or a grid".into()))?;
        let (name, shape, fixed) = (clues.name.clone(), clues.shape(), program.clue_data());
        let blank =
            fixed.iter().any(|clue| *clue != Datum::Blank).then(|| compile(ClueSource::Blank));
        let blank = blank.as_ref().map_or(Some(&program), |blank| blank.as_ref().ok());
        let way = match blank.and_then(|blank| Some((blank.board()?, blank.model()))) {
            Some((board, model)) => {
                Way::Given(board, Box::new(Incremental::new(Arc::new(model.clone()), options)))
            }
            None if program.model().objective.is_some() => {
                Way::Neither(Error::Invalid("the model has an objective".into()).report())
            }
            None => match compile(ClueSource::Open) {
                Ok(open) => Way::Turned(Turned::new(open, &shape, options).map(Box::new)),
                Err(Error::Source(report)) => Way::Neither(report),
                Err(error) => return Err(error),
            },
        };
        options.stop.check()?;
        Ok(Judge {
            template,
            options: options.clone(),
            layout,
            name,
            shape,
            program,
            fixed,
            way: Box::new(way),
        })
    }

    /// Fails if clues cannot be made up, and says what is missing.
    pub fn check_fillable(&self) -> Result<(), Error> {
        let Way::Neither(cause) = &*self.way else { return Ok(()) };
        Err(Error::Source(cause.clone().note(format!(
            "there is no `given(…, {0})`, so to make puzzles the model must work with `{0}` as variables",
            self.name
        ))))
    }

    pub fn puzzle(&self, clues: Vec<Datum>) -> Puzzle {
        let value = data::nest(&mut clues.into_iter(), &self.shape);
        let mut values = Data::from([(self.name.clone(), value)]);
        values.extend(self.layout.clone());
        Puzzle::new(values, self.program.clues.as_ref().is_some_and(|it| it.allowed.is_some()))
    }

    pub fn request(&self, clues: &[Datum]) -> Request {
        let value = data::nest(&mut clues.iter().cloned(), &self.shape);
        let request =
            Request::clues(Some(&self.name), ClueSource::Value(value), &self.options.stop);
        Request { data: self.layout.clone(), ..request }
    }

    /// As many clues as a random solution allows. `None` if there is no solution.
    pub fn fill(
        &mut self,
        is_symmetric: bool,
        random: &mut Rng,
    ) -> Result<Option<Vec<Datum>>, Error> {
        if let Way::Turned(turned) = &mut *self.way {
            return turned
                .as_mut()
                .map_or(Ok(None), |it| it.fill(&self.fixed, is_symmetric, random));
        }
        let Some(board) = self.program.board() else { return self.check_fillable().map(|()| None) };
        let options = Options { order: Order::Random(random.u64(..)), ..self.options.clone() };
        let found = Run::new(self.program.model().clone(), &options, Query::ONE)?.collect()?;
        let Some(solution) = found.first() else { return Ok(None) };
        let mut clues = board.clues(&self.program, solution);
        for (cell, image) in (0..clues.len()).zip((0..clues.len()).rev()).filter(|_| is_symmetric) {
            if clues[cell] == Datum::Blank {
                clues[image] = Datum::Blank;
            }
        }
        Ok(Some(clues))
    }

    /// Whether a clue that is needed stays needed as others go, as it does if clues only fix cells.
    pub fn is_monotone(&self) -> bool {
        let is_plain = matches!(&*self.way, Way::Given(Board { vars: Some(_), .. }, _));
        is_plain && self.program.model().objective.is_none()
    }

    pub fn is_unique(&mut self, clues: &[Datum]) -> Result<bool, Error> {
        match &mut *self.way {
            Way::Given(board, search) if let Some(atoms) = board.assumptions(clues) => {
                Ok(search.solutions(&atoms, 2)?.len() == 1)
            }
            Way::Turned(Some(turned)) => Ok(turned.solutions(clues)?.len() == 1),
            _ => self.is_unique_afresh(clues),
        }
    }

    /// By an ordinary run of the model on these clues.
    pub fn is_unique_afresh(&self, clues: &[Datum]) -> Result<bool, Error> {
        let model = self.template.compile_for(self.request(clues).unseen())?.graph.model;
        Ok(Run::new(model, &self.options, Query::first(2))?.collect()?.len() == 1)
    }

    /// The clues of a puzzle with one solution, with these cells blank, if it then still has one.
    pub fn without(
        &mut self,
        clues: &[Datum],
        cells: &[usize],
    ) -> Result<Option<Vec<Datum>>, Error> {
        let mut rest = clues.to_vec();
        cells.iter().for_each(|&cell| rest[cell] = Datum::Blank);
        if rest == clues {
            return Ok(None);
        } else if self.is_monotone()
            && let Way::Given(board @ Board { vars: Some(_), .. }, search) = &mut *self.way
            && let Some(atoms) = board.assumptions(&rest)
        {
            // Any other solution must break one of the clues that have gone.
            let gone = (0..clues.len())
                .map(|at| if cells.contains(&at) { clues[at].clone() } else { Datum::Blank });
            for clue in board.assumptions(&Vec::from_iter(gone)).unwrap_or_default() {
                if !search.solutions(&[&atoms[..], &[!clue]].concat(), 1)?.is_empty() {
                    return Ok(None);
                }
            }
            return Ok(Some(rest));
        }
        Ok(self.is_unique(&rest)?.then_some(rest))
    }

    /// Blanks each group of cells in turn, if one solution is left and the rest are `allowed`.
    pub fn reduce(
        &mut self,
        mut clues: Vec<Datum>,
        groups: &[[usize; 2]],
        mut allowed: impl FnMut(&Self, &[Datum]) -> Result<bool, Error>,
    ) -> Result<Vec<Datum>, Error> {
        let mut unchanged = 0;
        let passes = if self.is_monotone() { 1 } else { usize::MAX };
        let mut refused = vec![false; groups.len()];
        for at in (0..groups.len()).cycle().take(groups.len().saturating_mul(passes)) {
            unchanged += 1;
            if !refused[at]
                && let Some(rest) = self.without(&clues, &groups[at])?
            {
                refused[at] = !allowed(self, &rest)?;
                (clues, unchanged) = if refused[at] { (clues, unchanged) } else { (rest, 0) };
            }
            if unchanged == groups.len() {
                break;
            }
        }
        Ok(clues)
    }
}
