//! A search that the page advances, a few milliseconds at a time.

use serde::Deserialize;
use serde_json::{Value, json};

use super::project::{Project, options, printed};
use crate::language::compile::Program;
use crate::output::{Emphasis, progress};
use crate::report::{Error, plural};
use crate::solver::engine::Assignment;
use crate::solver::run::{Ending, Event, Query, Run, Solver};

/// The work of one step.
const STEP: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Goal {
    Solve,
    Count,
    Unique,
    /// The solutions after the first.
    #[serde(skip)]
    Others,
}

pub(super) struct Search {
    program: Program,
    warnings: Vec<String>,
    goal: Goal,
    run: Run,
    /// The solutions that have been found, up to the second.
    first: Vec<Assignment>,
    shown: u64,
}

fn start(program: &Program, goal: Goal) -> Result<Run, Error> {
    Solver::new(program.model()).options(options()).start(match goal {
        Goal::Solve => Query::ONE,
        Goal::Count => Query::COUNT,
        Goal::Unique => Query::first(2),
        Goal::Others => Query::ALL,
    })
}

impl Search {
    pub fn new(project: &Project, goal: Goal) -> Result<Search, Error> {
        let program = project.template()?.compile()?;
        let (run, warnings) = (start(&program, goal)?, printed(program.warnings()));
        Ok(Search { program, warnings, goal, run, first: Vec::new(), shown: 0 })
    }

    /// The quickest way to one solution does not go on to the others, so they are listed afresh.
    pub fn next(&mut self) -> Result<Value, Error> {
        if self.goal == Goal::Solve {
            (self.run, self.goal) = (start(&self.program, Goal::Others)?, Goal::Others);
        }
        self.step(0)
    }

    /// The search has so far taken this long.
    pub fn step(&mut self, milliseconds: u32) -> Result<Value, Error> {
        let event = self.run.step(STEP)?;
        let is_news = match (event, self.goal) {
            (Event::Improved, goal) => goal == Goal::Solve,
            (Event::Solution, Goal::Others) => {
                self.differences(self.run.solution()?).next().is_some()
            }
            _ => event == Event::Solution,
        };
        let found = self.run.solution()?.filter(|_| is_news).cloned();
        let is_solution = is_news && event == Event::Solution;
        self.shown += u64::from(is_solution);
        self.first.extend(found.clone().filter(|_| is_solution && self.shown <= 2));
        let is_over = event == Event::Over || is_solution && self.goal == Goal::Others;
        let progress = || progress::line(&self.program, &self.run, f64::from(milliseconds) / 1e3);
        Ok(json!({
            "status": if is_over { self.verdict(event)? } else { progress() },
            "is_over": is_over,
            "solution": found.map(|values| self.solution(&values)),
            "may_have_more": is_solution || self.goal == Goal::Solve && self.shown > 0,
            "warnings": self.warnings,
        }))
    }

    /// The variables in which a solution is not as the first is.
    fn differences(&self, other: Option<&Assignment>) -> impl Iterator<Item = usize> {
        let differs = move |x: &_| {
            self.first.first().zip(other).is_some_and(|(a, b)| a.value(*x) != b.value(*x))
        };
        self.program.model().visible().filter(differs).map(|x| x.index())
    }

    /// The second solution of a check of uniqueness has its differences marked.
    fn solution(&self, values: &Assignment) -> Value {
        let program = &self.program;
        let changed =
            Vec::from_iter(self.differences(Some(values)).map(|var| (var, Emphasis::Reason)));
        let marked =
            (self.goal == Goal::Unique && !changed.is_empty()).then(|| program.picture(values));
        let svg = match marked.flatten() {
            Some(mut picture) => {
                picture.stress(program, &changed, [].into_iter());
                picture.svg()
            }
            None => program.svg(values),
        };
        json!({"svg": svg, "is_drawn": program.drawing.is_some(), "text": program.text(values)})
    }

    fn verdict(&self, event: Event) -> Result<String, Error> {
        let summary = self.run.summary();
        if event == Event::Over && summary.ending == Ending::CutShort {
            return Err(Error::Stopped { found: summary.solutions });
        }
        let verdict = match (self.goal, self.shown) {
            _ if summary.solutions == 0 => "no solution".into(),
            (Goal::Count, _) if summary.solutions == 1 => "1 solution".into(),
            (Goal::Count, _) => format!("{} solutions", summary.solutions),
            (Goal::Solve, _) => "solved".into(),
            (Goal::Others, count) if event != Event::Over => format!("solution {count}"),
            (_, 1) => "the solution is unique".into(),
            (Goal::Others, count) => format!("there are no more: {count} solutions in all"),
            (Goal::Unique, _) => {
                let places = plural(self.differences(self.first.last()).count(), "place");
                format!("several solutions: these two differ in {places}")
            }
        };
        Ok(summary
            .objective_text()
            .iter()
            .fold(verdict, |words, best| format!("{words}; optimal objective: {best}")))
    }
}
