//! A model whose clues only fix cells. It is compiled once with none, and each puzzle is then a question
//! to an [`Incremental`] search.

use std::sync::{Arc, Mutex};

use crate::language::compile::{Board, Program};
use crate::language::data::Datum;
use crate::report::{Error, Stop};
use crate::solver::model::Model;
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;
use crate::solver::threads::lock;

pub(crate) struct Reusable {
    program: Arc<Program>,
    board: Board,
    model: Arc<Model>,
    options: Options,
    /// Those that no thread is using.
    idle: Mutex<Vec<Incremental>>,
}

impl Reusable {
    pub fn new(blank: Arc<Program>, options: &Options) -> Option<Reusable> {
        let board = blank.board().filter(|board| board.vars.is_some())?;
        let (model, options) = (Arc::new(blank.model().clone()), options.clone());
        Some(Reusable { program: blank, board, model, options, idle: Mutex::default() })
    }

    /// The lengths of the clues' dimensions.
    pub fn shape(&self) -> &[usize] {
        &self.board.shape
    }

    /// A run whose assumptions are the clues, if they are soon seen to leave at most one solution.
    pub fn start(
        &self,
        clues: &[Datum],
        query: Query,
    ) -> Result<Option<(Arc<Program>, Run)>, Error> {
        let assumptions = self.board.assumptions(clues).filter(|_| !self.board.doubts(clues));
        let Some(assumptions) = assumptions else { return Ok(None) };
        let idle = lock(&self.idle).pop();
        let mut search =
            idle.unwrap_or_else(|| Incremental::new(self.model.clone(), &self.options));
        let found = search.quickly(&assumptions, 2);
        lock(&self.idle).push(search);
        let Some(found) = found?.filter(|(solutions, _)| solutions.len() < 2) else {
            return Ok(None);
        };
        let options = Options { assumptions, stop: Stop::default(), ..self.options.clone() };
        Ok(Some((self.program.clone(), Run::known(self.model.clone(), options, query, found))))
    }
}
