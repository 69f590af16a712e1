//! The least value of a parameter for which a model has a solution.
//!
//! It tries the values in order. That one has no solution says nothing of the others: a plan may exist
//! for 6 steps and for 8, but not for 7.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use crate::language::compile::{Program, Request, Template};
use crate::report::Error;
use crate::solver::model::Model;
use crate::solver::run::{Ending, Event, Query, Run};
use crate::solver::search::{Options, Statistics};

/// A search through the values of a parameter, which its caller advances.
///
/// ```
/// use cpsolve::tools::{Least, Sought};
/// use cpsolve::{Loader, Options};
///
/// let model = "param n\nvar coin[n] in {1, 5, 20}\nsum(coin) = 47";
/// let template = Loader::new().open_text("coins.cp", model);
/// let mut least = Least::new(template, "n", 0..=i64::MAX, &Options::default());
/// while matches!(least.step(u64::MAX)?, Sought::Paused) {}
/// assert_eq!(least.value(), 5);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Least {
    template: Template,
    name: String,
    values: RangeInclusive<i64>,
    value: i64,
    options: Options,
    /// For the value in hand, once it has been compiled.
    trial: Option<Trial>,
    /// Of the earlier values.
    statistics: Statistics,
    standing: Standing,
}

struct Trial {
    program: Box<Program>,
    run: Run,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Open,
    Found,
    Exhausted,
}

/// What a step of a [`Least`] came to.
pub enum Sought {
    /// The work allowed has been done, or one more value has been ruled out.
    Paused,
    /// The model has a solution with [`Least::value`].
    Found(Box<Reached>),
    /// No value in the range has one.
    Exhausted,
}

/// The model with the least value, and a solution of it.
pub struct Reached {
    /// The model.
    pub program: Program,
    run: Run,
    statistics: Statistics,
}

/// In the summary of `--json`.
#[derive(Clone, Serialize)]
pub(crate) struct LeastRecord {
    parameter: String,
    value: Option<i64>,
    /// No value in the range below this has a solution. There is none if the range is exhausted.
    bound: Option<i64>,
}

impl Least {
    /// For an open range, end it at `i64::MAX`. A time limit is for all the values together.
    pub fn new(
        template: Template,
        name: &str,
        values: RangeInclusive<i64>,
        options: &Options,
    ) -> Least {
        Least {
            template,
            name: name.into(),
            value: *values.start(),
            standing: if values.is_empty() { Standing::Exhausted } else { Standing::Open },
            values,
            options: options.started(),
            trial: None,
            statistics: Statistics::default(),
        }
    }

    /// Reads `steps=0..` or `steps=0..20`.
    pub(crate) fn parse(text: &str) -> Result<(String, RangeInclusive<i64>), &'static str> {
        let parts = text.split_once('=').and_then(|(name, range)| {
            let (low, high) = range.split_once("..")?;
            let high = if high.trim().is_empty() { i64::MAX } else { high.trim().parse().ok()? };
            Some((name.trim().to_string(), low.trim().parse().ok()?..=high))
        });
        match parts {
            Some((_, values)) if values.is_empty() => Err("a range goes from low to high"),
            Some(parts) => Ok(parts),
            None => Err("write a parameter and a range, as in steps=0.. or steps=1..20"),
        }
    }

    /// The value in hand. No value in the range below it has a solution.
    pub fn value(&self) -> i64 {
        self.value
    }

    /// How much searching all the values have taken.
    pub fn statistics(&self) -> Statistics {
        let current = self.trial.iter().map(|trial| trial.run.summary().statistics);
        current.chain([self.statistics]).sum()
    }

    /// Searches for about this much work. [`Error::Stopped`] if it is cut short.
    pub fn step(&mut self, work: u64) -> Result<Sought, Error> {
        if self.standing == Standing::Exhausted {
            return Ok(Sought::Exhausted);
        }
        let trial = match &mut self.trial {
            Some(trial) => trial,
            None => self.trial.insert(self.start_trial()?),
        };
        let event = trial.run.step(work)?;
        let summary = trial.run.summary();
        if event == Event::Over && summary.ending == Ending::CutShort {
            return Err(Error::Stopped { found: summary.solutions });
        }
        let is_over = matches!(event, Event::Solution | Event::Over);
        let Some(Trial { program, run }) = self.trial.take_if(|_| is_over) else {
            return Ok(Sought::Paused);
        };
        self.statistics += summary.statistics;
        if event == Event::Solution {
            self.standing = Standing::Found;
            let reached = Reached { program: *program, run, statistics: self.statistics };
            return Ok(Sought::Found(Box::new(reached)));
        } else if self.value == *self.values.end() {
            self.standing = Standing::Exhausted;
        } else {
            self.value += 1;
        }
        Ok(Sought::Paused)
    }

    fn start_trial(&self) -> Result<Trial, Error> {
        let (setting, stop) = (Some((self.name.clone(), self.value)), self.options.stop.clone());
        stop.check()?;
        let compiled = self.template.compile_for(Request { setting, stop, ..Request::default() });
        let program = compiled.map_err(|error| match error {
            Error::Source(report) => Error::Source(report.note(self.in_hand())),
            other => other,
        })?;
        let model = Model { objective: None, ..program.model().clone() };
        Ok(Trial { run: Run::new(model, &self.options, Query::ONE)?, program: Box::new(program) })
    }

    fn in_hand(&self) -> String {
        format!("trying {} = {}", self.name, self.value)
    }

    /// How far it has got.
    pub(crate) fn words(&self) -> String {
        let (name, first) = (&self.name, *self.values.start());
        let ruled_out = |last: i64| format!("no solution for {name} in {first}..{last}");
        match self.standing {
            Standing::Found => format!("least {name} with a solution: {}", self.value),
            Standing::Exhausted => ruled_out(*self.values.end()),
            Standing::Open if self.value == first => self.in_hand(),
            Standing::Open => format!("{}; {}", ruled_out(self.value - 1), self.in_hand()),
        }
    }

    pub(crate) fn record(&self) -> LeastRecord {
        LeastRecord {
            parameter: self.name.clone(),
            value: if self.standing == Standing::Found { Some(self.value) } else { None },
            bound: if self.standing == Standing::Exhausted { None } else { Some(self.value) },
        }
    }
}

impl Reached {
    /// A run on the model. If the solution that is known answers the query, it does not search again.
    pub fn start(&self, options: &Options, query: Query) -> Result<Run, Error> {
        let model = self.program.model().clone();
        if query != Query::ONE || model.objective.is_some() {
            return Run::new(model, options, query);
        }
        let found = (Vec::from_iter(self.run.solution()?.cloned()), self.statistics);
        // A solution that has been found is reported, however late it is.
        let options = Options { stop: Default::default(), ..options.clone() };
        Ok(Run::known(Arc::new(model), options, query, found))
    }
}
