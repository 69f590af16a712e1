//! A search that the page advances, a few milliseconds at a time.

use serde::Deserialize;
use serde_json::{Value, json};

use super::project::{Project, options, printed};
use crate::language::compile::Program;
use crate::output::{Emphasis, progress, scores};
use crate::report::{Error, plural};
use crate::solver::engine::Assignment;
use crate::solver::run::{Ending, Event, Query, Run, Solver};
use crate::tools::{Least, Sought};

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

impl Goal {
    fn query(self) -> Query {
        match self {
            Goal::Solve => Query::ONE,
            Goal::Count => Query::COUNT,
            Goal::Unique => Query::first(2),
            Goal::Others => Query::ALL,
        }
    }
}

pub(super) enum Search {
    /// For the least value of a parameter, with which it goes on to its goal.
    Seeking(Box<Least>, Goal),
    Solving(Box<Solving>),
}

impl Search {
    pub fn new(project: &Project, goal: Goal) -> Result<Search, Error> {
        if let Some(least) = project.least()? {
            return Ok(Search::Seeking(Box::new(least), goal));
        }
        let program = project.template()?.compile()?;
        let run = start(&program, goal)?;
        Ok(Search::Solving(Solving::new(program, run, goal, String::new())))
    }

    pub fn next(&mut self) -> Result<Value, Error> {
        if let Search::Solving(solving) = self { solving.next() } else { self.step(0) }
    }

    /// The search has so far taken this long.
    pub fn step(&mut self, milliseconds: u32) -> Result<Value, Error> {
        let (least, goal) = match self {
            Search::Solving(solving) => return solving.step(milliseconds),
            Search::Seeking(least, goal) => (least, *goal),
        };
        let is_over = match least.step(STEP)? {
            Sought::Paused => false,
            Sought::Exhausted => true,
            Sought::Found(reached) => {
                let (run, lead) = (reached.start(&options(), goal.query())?, least.words() + "; ");
                *self = Search::Solving(Solving::new(reached.program, run, goal, lead));
                return self.step(milliseconds);
            }
        };
        Ok(json!({
            "status": least.words(),
            "is_over": is_over,
            "solution": null,
            "may_have_more": false,
            "warnings": [],
        }))
    }
}

pub(super) struct Solving {
    program: Program,
    warnings: Vec<String>,
    goal: Goal,
    run: Run,
    /// What each status starts with.
    lead: String,
    /// The solutions that have been found, up to the second.
    first: Vec<Assignment>,
    shown: u64,
}

fn start(program: &Program, goal: Goal) -> Result<Run, Error> {
    Solver::new(program.model()).options(options()).start(goal.query())
}

impl Solving {
    fn new(program: Program, run: Run, goal: Goal, lead: String) -> Box<Solving> {
        let warnings = printed(program.warnings());
        Box::new(Solving { program, warnings, goal, run, lead, first: Vec::new(), shown: 0 })
    }

    /// The quickest way to one solution does not go on to the others, so they are listed afresh.
    fn next(&mut self) -> Result<Value, Error> {
        if self.goal == Goal::Solve {
            (self.run, self.goal) = (start(&self.program, Goal::Others)?, Goal::Others);
        }
        self.step(0)
    }

    fn step(&mut self, milliseconds: u32) -> Result<Value, Error> {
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
        let status = if is_over { self.verdict(event)? } else { progress() };
        Ok(json!({
            "status": self.lead.clone() + &status,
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
        Ok(match scores::optimum(&summary) {
            Some(optimum) => format!("{verdict}; {optimum}"),
            None => verdict,
        })
    }
}
