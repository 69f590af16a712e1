//! A FlatZinc file, from its text to the solutions that MiniZinc expects.

use std::io::Write;

use super::bounds::Unbounded;
use super::output::OutputItem;
use super::{lower, parser};
use crate::report::{Count, Error, Sources, Stop};
use crate::solver::model::Model;
use crate::solver::run::{Ending, Event, Query, Run, Summary};
use crate::solver::search::{Learning, Options};

/// A FlatZinc file, ready to be solved. Its output variables tell solutions apart.
///
/// ```
/// use cpsolve::{FlatZinc, Query};
///
/// let text = "var 1..3: x :: output_var; constraint int_lt(2, x); solve satisfy;";
/// let instance = FlatZinc::parse("model.fzn", text.into(), false, &Default::default())?;
/// let (mut run, mut out) = (instance.start(&Default::default(), Query::ALL)?, Vec::new());
/// instance.print(&mut run, false, &mut out)?;
/// assert_eq!(out, b"x = 3;\n----------\n==========\n");
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct FlatZinc {
    model: Model,
    outputs: Vec<OutputItem>,
    unbounded: Unbounded,
    ignored: Vec<String>,
}

impl FlatZinc {
    /// `name` is for messages. With `is_free`, the search annotations are only advice.
    pub fn parse(name: &str, text: String, is_free: bool, stop: &Stop) -> Result<FlatZinc, Error> {
        let stop = &stop.started(None);
        let parsed = parser::parse(&text, stop);
        stop.check()?;
        let mut sources = Sources::default();
        sources.add(name, text);
        let mut draft = parsed.map_err(move |mistake| Error::Source(mistake.report(&sources)))?;
        let unbounded = Unbounded::bound(&mut draft);
        let (outputs, ignored) = (std::mem::take(&mut draft.outputs), draft.search.ignored.clone());
        let (model, outputs) = lower::lower(draft, outputs, is_free, stop)?;
        Ok(FlatZinc { model, outputs, unbounded, ignored })
    }

    /// The model, for a [`Solver`](crate::Solver).
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The search annotations that mean nothing here.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// Starts a run as FlatZinc means it: an objective has one optimum, and restarts need learning.
    pub fn start(&self, options: &Options, query: Query) -> Result<Run, Error> {
        let learning = match options.learning {
            Learning::Auto if self.model.restarts.is_some() => Learning::On,
            learning => learning,
        };
        let query = if self.model.objective.is_some() { Query::ONE } else { query };
        Run::new(self.model.clone(), &Options { learning, ..options.clone() }, query)
    }

    /// Takes a run to its end, and prints its solutions and its verdict. With `prints_each`, those
    /// include each improvement of the objective. The summary counts what was printed.
    pub fn print(
        &self,
        run: &mut Run,
        prints_each: bool,
        out: &mut impl Write,
    ) -> Result<Summary, Error> {
        let (mut count, mut is_pending) = (0u64, false);
        loop {
            let event = run.step(1_000_000)?;
            is_pending |= event
                == if self.model.objective.is_some() { Event::Improved } else { Event::Solution };
            if is_pending && (prints_each || matches!(event, Event::Solution | Event::Over)) {
                let values = run.solution()?.expect("it has just found one");
                self.outputs.iter().try_for_each(|output| output.write(values, out))?;
                writeln!(out, "----------")?;
                (count, is_pending) = (count + 1, false);
            }
            match event {
                Event::Over => break,
                Event::Solution => {}
                _ => out.flush()?,
            }
        }
        let mut summary = Summary { solutions: Count(count.into()), ..run.summary() };
        if summary.ending == Ending::Complete && !self.unbounded.covers_all(summary.objective) {
            (summary.ending, summary.bound) = (Ending::Inconclusive, None);
        }
        // A bound within the values that were searched says nothing of the others.
        summary.bound = summary.bound.filter(|&bound| self.unbounded.covers_all(Some(bound)));
        match (summary.ending, count) {
            (Ending::Complete, 0) => writeln!(out, "=====UNSATISFIABLE=====")?,
            (Ending::Complete, _) => writeln!(out, "==========")?,
            (_, 0) => writeln!(out, "=====UNKNOWN=====")?,
            _ => {}
        }
        Ok(summary)
    }
}
