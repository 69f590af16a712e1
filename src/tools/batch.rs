//! One model and a file of many puzzles, on several threads, with the results in order.
//!
//! A puzzle that the [`Reusable`] model cannot answer gets an ordinary run.

use std::path::Path;
use std::sync::Arc;

use super::hints::Tutor;
use super::reusable::Reusable;
use crate::language::compile::{ClueSource, Clues, Program, Request, Template};
use crate::language::data::{self, Entries, Entry};
use crate::report::{Error, Report, Stop};
use crate::solver::run::{Query, Run};
use crate::solver::search::Options;
use crate::solver::threads;

/// How many puzzles each thread gets in one round, at first and at most.
const ROUNDS: [usize; 2] = [2, 512];

/// Solves a model for each puzzle in a file. A time limit is for each puzzle.
///
/// ```
/// use cpsolve::{Event, Loader, Query, tools::Batch};
///
/// let puzzles = |_: &std::path::Path| Ok(b"12....1..1......\n11..............".to_vec());
/// let loader = Loader::new().param("box", 2).files(puzzles);
/// let template = loader.open_text("sudoku.cp", std::fs::read_to_string("examples/sudoku.cp")?);
/// let batch = Batch::new(&template, "clues", &Default::default());
/// let mut rounds = batch.map("two.txt".as_ref(), |entry| {
///     let (_program, mut run) = entry.start(Query::COUNT)?;
///     while run.step(u64::MAX)? != Event::Over {}
///     Ok::<_, cpsolve::Error>(run.summary().solutions.to_u64())
/// })?;
/// assert!(matches!(rounds.next().unwrap()?[..], [Ok(Some(6)), Ok(Some(0))]));
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Batch<'a> {
    template: &'a Template,
    name: String,
    threads: usize,
    options: Options,
    /// Compiled with no clues. A model that needs them, if only for their shape, does not compile.
    blank: Result<Arc<Program>, Error>,
    reusable: Option<Reusable>,
}

/// One puzzle of a [`Batch`].
pub struct BatchEntry<'a> {
    batch: &'a Batch<'a>,
    entry: Entry,
    path: &'a Path,
    /// Its place among the puzzles, from 1.
    pub number: usize,
    /// The line of the file on which it starts.
    pub line: usize,
}

impl<'a> Batch<'a> {
    /// Each puzzle is to be the value of the parameter `name`.
    pub fn new(template: &'a Template, name: &str, options: &Options) -> Batch<'a> {
        let blank =
            template.compile_for(Request::clues(Some(name), ClueSource::Sized, &options.stop));
        let (blank, threads) = (blank.map(Arc::new), options.threads.max(1));
        let options = Options { threads: 1, ..options.clone() };
        let reusable = blank.iter().find_map(|blank| Reusable::new(blank.clone(), &options));
        Batch { template, name: name.into(), threads, options, blank, reusable }
    }

    /// What the compiler warns of, whatever the puzzle.
    pub fn warnings(&self) -> &[Report] {
        self.blank.as_ref().map_or(&[], |program| program.warnings())
    }

    /// Calls `solve` on each puzzle, and yields the results in order, a round of them at a time.
    /// It ends early if the stop comes.
    pub fn map<T: Send>(
        &'a self,
        path: &'a Path,
        solve: impl Fn(&BatchEntry<'a>) -> T + Sync,
    ) -> Result<impl Iterator<Item = Result<Vec<T>, Error>>, Error> {
        let shape = self.blank.iter().find_map(|program| program.clues.as_ref()).map(Clues::shape);
        let lines =
            data::read_lines(self.template.loader.own_files(), path).map_err(Error::Invalid)?;
        let entry = move |(number, entry): (usize, Result<Entry, String>)| {
            let entry = entry.map_err(Error::Invalid)?;
            Ok::<_, Error>(BatchEntry { batch: self, path, number, line: entry.line, entry })
        };
        let mut entries = (1..).zip(Entries::new(lines, shape.as_deref())).map(entry).peekable();
        match (entries.peek(), &self.blank) {
            (None, _) => return Err(Error::Invalid(format!("{} holds no puzzle", path.display()))),
            // It is not the puzzle's fault, and would be the same for all the others.
            (Some(Ok(first)), Err(mistake @ Error::Source(_))) => {
                match first.compile(&self.options.started()) {
                    Err(error) if error.to_string() == mistake.to_string() => return Err(error),
                    _ => {}
                }
            }
            _ => {}
        }
        let mut count = 0;
        let mut round = move || {
            let entries = entries.by_ref().take(self.threads * count.clamp(ROUNDS[0], ROUNDS[1]));
            let mut slots: Vec<_> =
                entries.map(|entry| Ok((entry?, None))).collect::<Result<_, Error>>()?;
            count += slots.len();
            threads::for_each(self.threads, slots.iter_mut().collect(), |(entry, result)| {
                *result = Some(solve(entry))
            });
            Ok((!slots.is_empty()).then(|| slots.into_iter().flat_map(|slot| slot.1).collect()))
        };
        Ok(std::iter::from_fn(move || (!self.options.stop.is_due()).then(&mut round)?.transpose()))
    }
}

impl BatchEntry<'_> {
    /// The model with this puzzle as its clues. Only the stop among the options matters.
    pub fn compile(&self, options: &Options) -> Result<Program, Error> {
        self.batch.template.compile_for(self.request(&options.stop))
    }

    /// For this puzzle's hints and grade.
    pub fn tutor(&self) -> Result<Tutor, Error> {
        let Batch { template, options, .. } = self.batch;
        Tutor::compiled(template, self.request(&options.stop), options)
    }

    fn request(&self, stop: &Stop) -> Request {
        let source = ClueSource::Text {
            path: self.path.into(),
            line: self.line,
            text: self.entry.text.clone(),
        };
        Request::clues(Some(&self.batch.name), source, stop)
    }

    /// A run on this puzzle, and the program to print its solutions by.
    pub fn start(&self, query: Query) -> Result<(Arc<Program>, Run), Error> {
        if let Some(answered) = self.quickly(query).transpose() {
            return answered;
        }
        let options = self.batch.options.started();
        let program = self.compile(&options)?;
        let run = Run::new(program.model().clone(), &options, query)?;
        Ok((Arc::new(program), run))
    }

    fn quickly(&self, query: Query) -> Result<Option<(Arc<Program>, Run)>, Error> {
        let Some(reusable) = &self.batch.reusable else { return Ok(None) };
        let Some(clues) = self.entry.cells(reusable.shape()) else { return Ok(None) };
        reusable.start(&clues, query)
    }
}
